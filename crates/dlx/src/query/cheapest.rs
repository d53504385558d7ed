//! The cheapest solutions, where no cost is negative.

use super::objective::Objective;
use crate::problem::{Name, Names, OptionId, Subject};
use crate::query::solver::Solver;
use crate::search::{Error, Stop, Valued};

/// A solution with its cost, which is exact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Priced<O = OptionId> {
    /// The summed cost of the options, and of the soft bounds that they break.
    pub cost: u128,
    /// The options, in the order in which they were added.
    pub options: Vec<O>,
}

/// The answer of [`Solver::cheapest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cheapest<O = OptionId> {
    /// The solutions, cheapest first. Empty only if there is none, or none was asked for.
    pub solutions: Vec<Priced<O>>,
    /// `None` if no solution that was left out is cheaper than one of these. Otherwise the limit
    /// that ended the search, and the solutions are only the best so far.
    pub stopped: Option<Stop>,
    /// No solution costs less. Unless the search was stopped, it is the cost of the first.
    pub bound: u128,
}

impl Solver {
    /// The `limit` cheapest solutions, or all if there are fewer, by the costs from
    /// [`Builder::set_cost`](crate::Builder::set_cost) and the penalties of soft [`Bounds`](crate::Bounds). A negative cost
    /// is an error here, and takes [`optimise`](Self::optimise).
    ///
    /// A search that is stopped after it has found a solution still has something to show, so that is
    /// not an error here: look at [`Cheapest::stopped`].
    pub fn cheapest<'a, S: Subject<'a>>(
        &mut self,
        subject: S,
        limit: usize,
    ) -> Result<Cheapest<Name<'a, S>>, Error> {
        let names = subject.names();
        let scope = subject.into();
        if scope.problem.constant < 0 || scope.problem.costs.iter().any(|&cost| cost < 0) {
            return Err(Error::NegativeCost);
        }
        let optimum = self.optimise(scope, &Objective::minimise().limit(limit))?;
        let priced = |Valued { value, options }| Priced {
            cost: value.unsigned_abs(),
            options: names.of(options),
        };
        Ok(Cheapest {
            solutions: optimum.solutions.into_iter().map(priced).collect(),
            stopped: optimum.stopped,
            bound: optimum.bound.unsigned_abs(),
        })
    }
}
