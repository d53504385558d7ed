//! Telling the checker where to propagate.
//!
//! By itself it takes time that is quadratic in an item's options, each time that one of them is chosen. With hints it reads just the
//! inequalities that are named, but starts from nothing. So they are given where items have many options, and name a superset of what
//! is needed: what is fixed for good, the caller's steps, and every lower bound, one of which may be the conflict.

use indexmap::IndexSet;

use super::claim::{Claim, Name};
use super::log::Id;
use crate::problem::{OPEN, Problem};
use crate::tuning::proof::HINT;

/// Whether the checker would read more for one chosen option, on average, than for the hints of a whole step.
pub(super) fn pay(problem: &Problem) -> bool {
    let lengths = problem
        .uses()
        .into_iter()
        .zip(&problem.items)
        .filter(|it| it.1.hi != OPEN);
    let unhinted: f64 = lengths.map(|it| f64::from(it.0).powi(3) / 2.0).sum();
    unhinted
        > problem.option_count() as f64
            * (problem.entry_count() + HINT * problem.item_count()) as f64
}

/// The literals that hold for good, in a few lemmas.
#[derive(Debug, Default)]
pub(super) struct Facts {
    names: IndexSet<Name, foldhash::fast::FixedState>,
    /// Where each lemma starts among them. Each is less than half as long as the one before.
    lemmas: Vec<(usize, Id)>,
}

impl Facts {
    /// Adds those that are new, by having `derive` make a lemma that may take in the latest ones.
    pub fn extend(
        &mut self,
        names: impl IntoIterator<Item = Name>,
        derive: impl FnOnce(&Claim) -> Id,
    ) {
        let mut start = self.names.len();
        self.names.extend(names);
        let end = self.names.len();
        if start < end {
            while let Some((earlier, _)) = self
                .lemmas
                .pop_if(|last| start - last.0 <= 2 * (end - start))
            {
                start = earlier;
            }
            self.lemmas.push((
                start,
                derive(&Claim::all(self.names[start..].iter().copied())),
            ));
        }
    }

    pub fn lemmas(&self) -> impl Iterator<Item = Id> {
        self.lemmas.iter().map(|it| it.1)
    }
}
