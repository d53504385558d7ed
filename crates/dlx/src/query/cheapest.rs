//! The cheapest solutions, where no cost is negative.

use super::optimise::{Objective, Optimum};
use crate::problem::{OptionId, Problem, Scope};
use crate::search::{Error, Solver, Stop, Valued};

/// A solution with its cost, which is exact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Priced {
    /// The summed cost of the options, and of the soft bounds that they break.
    pub cost: u128,
    /// The options, ascending.
    pub options: Vec<OptionId>,
}

/// The answer of [`Solver::cheapest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cheapest {
    /// The solutions, cheapest first. Empty only if there is none, or none was asked for.
    pub solutions: Vec<Priced>,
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
    pub fn cheapest<'a>(&mut self, scope: impl Into<Scope<'a>>, limit: usize) -> Result<Cheapest, Error> {
        self.optimise(unsigned(scope.into())?, &Objective::minimise().limit(limit)).map(cheapest)
    }

    /// Like [`cheapest`](Self::cheapest). It shows `on_better` each solution that is cheaper than all
    /// before it, with the bound at that time, on the calling thread.
    pub fn cheapest_with<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        limit: usize,
        mut on_better: impl FnMut(&Priced, u128),
    ) -> Result<Cheapest, Error> {
        let show = |better: &Valued, bound: i128| on_better(&priced(better.clone()), bound.unsigned_abs());
        self.optimise_with(unsigned(scope.into())?, &Objective::minimise().limit(limit), show).map(cheapest)
    }
}

fn unsigned(scope: Scope<'_>) -> Result<Scope<'_>, Error> {
    let Problem { costs, constant, .. } = scope.problem;
    if costs.iter().chain([constant]).any(|&cost| cost < 0) { Err(Error::NegativeCost) } else { Ok(scope) }
}

fn priced(Valued { value, options }: Valued) -> Priced {
    Priced { cost: value.unsigned_abs(), options }
}

fn cheapest(Optimum { solutions, stopped, bound }: Optimum) -> Cheapest {
    Cheapest { solutions: solutions.into_iter().map(priced).collect(), stopped, bound: bound.unsigned_abs() }
}
