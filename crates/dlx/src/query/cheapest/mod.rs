//! The cheapest solutions, by branch and bound on the linear relaxation.

mod best;
mod improve;
mod search;

use self::best::Best;
pub use self::best::Priced;
use self::search::Search;
use crate::engine::Engines;
use crate::problem::Scope;
use crate::search::{Error, Reporter, Solver, Stop, Technique};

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
    /// [`Builder::set_cost`](crate::Builder::set_cost).
    ///
    /// A search that is stopped after it has found a solution still has something to show, so that is
    /// not an error here: look at [`Cheapest::stopped`].
    pub fn cheapest<'a>(&mut self, scope: impl Into<Scope<'a>>, limit: usize) -> Result<Cheapest, Error> {
        self.cheapest_with(scope, limit, |_, _| {})
    }

    /// Like [`cheapest`](Self::cheapest). It shows `on_better` each solution that is cheaper than all
    /// before it, with the bound at that time, on the calling thread.
    pub fn cheapest_with<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        limit: usize,
        mut on_better: impl FnMut(&Priced, u128),
    ) -> Result<Cheapest, Error> {
        let (scope, settings) = (scope.into().validated()?, self.settings.clone());
        let engine = Engines::pick(scope.problem, settings.engine)?;
        self.forget_leftover();
        let best = Best::new(scope.problem, limit);
        let mut search = Search {
            settings: &settings,
            best: &best,
            on_better: &mut on_better,
            reporter: Reporter::default(),
            bound: 0,
            nodes: 0,
            threads: 1,
        };
        let mut parts = scope.parts.iter().zip(1..).filter(|_| limit > 0);
        let end = parts.try_for_each(|(part, number)| {
            search.run(scope.problem.assuming(part), number == scope.parts.len())
        });
        let (bound, solutions) = (search.bound, Vec::from_iter(std::mem::take(&mut best.found().solutions)));
        self.stats.note(scope.problem, engine, search.threads, search.nodes);
        let stopped = match end {
            Ok(()) => None,
            Err(Error::Stopped(stop)) if !solutions.is_empty() => Some(stop),
            Err(error) => return Err(error),
        };
        self.stats.answered_by = stopped.is_none().then_some(Technique::Relaxation);
        let least = solutions.first().map_or(0, |first| first.cost);
        Ok(Cheapest { solutions, stopped, bound: if stopped.is_some() { bound.min(least) } else { least } })
    }
}
