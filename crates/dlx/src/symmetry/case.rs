//! A subproblem that stands for several.

use super::graph::Form;
use crate::problem::{Count, Subproblem};

/// A subproblem that stands for others which are just like it, so that its solutions count several times.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// The one to search.
    pub subproblem: Subproblem,
    /// How many times each of its solutions counts.
    pub weight: Count,
}

impl Case {
    /// A subproblem with its weight.
    pub fn new(subproblem: Subproblem, weight: Count) -> Self {
        Self { subproblem, weight }
    }
}

/// A subproblem that stands for itself alone.
impl From<Subproblem> for Case {
    fn from(subproblem: Subproblem) -> Self {
        Self::new(subproblem, Count::ONE)
    }
}

/// A case that has been examined.
pub(crate) struct ExaminedCase {
    pub case: Case,
    pub form: Form,
    /// How many options it has left.
    pub size: usize,
    /// About how many symmetries it has.
    pub order: f64,
    /// What its forced options cost, if that matters.
    pub cost: i128,
    /// The work that examining it took.
    pub effort: u64,
}

impl ExaminedCase {
    /// Takes in a case of the same form. The cheaper of the two stands for both.
    pub fn merge(&mut self, mut other: Self) {
        if other.cost < self.cost {
            std::mem::swap(self, &mut other);
        }
        self.case.weight += &other.case.weight;
        let share = self.case.subproblem.share() + other.case.subproblem.share();
        self.case.subproblem.set_share(share);
    }
}
