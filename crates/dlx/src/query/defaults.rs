//! The commonest queries, straight on a problem or a model, with default settings.

use std::hash::Hash;

use crate::problem::{Count, Model, OptionId, Problem};
use crate::search::Solver;

const UNLIMITED: &str = "a search with no limits, assumptions or forced engine cannot fail";

impl Problem {
    /// One solution, with default settings. For other settings use a [`Solver`].
    pub fn first(&self) -> Option<Vec<OptionId>> {
        Solver::new().first(self).expect(UNLIMITED)
    }

    /// The number of solutions, with default settings.
    pub fn count(&self) -> Count {
        Solver::new().count(self).expect(UNLIMITED)
    }

    /// Every solution, found as it is asked for, with default settings.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<OptionId>> + '_ {
        Solver::new().solutions(self).expect(UNLIMITED).map(|found| found.expect(UNLIMITED))
    }
}

impl<I: Eq + Hash, P> Model<I, P> {
    /// One solution.
    pub fn first(&self) -> Option<Vec<&P>> {
        self.problem().first().map(|options| self.payloads(&options))
    }

    /// The number of solutions.
    pub fn count(&self) -> Count {
        self.problem().count()
    }

    /// Every solution, found as it is asked for.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<&P>> {
        self.problem().solutions().map(|options| self.payloads(&options))
    }
}
