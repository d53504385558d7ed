//! The cheapest solutions.

use std::sync::Arc;

use crate::problem::Scope;
use crate::search::pool::{End, Goal, Visitors};
use crate::search::{Aim, Error, Priced, Ranking, Solver, Stop};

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
        self.rank(scope.into(), limit, None)
    }

    /// Like [`cheapest`](Self::cheapest). It shows `on_better` each solution that is cheaper than all
    /// before it, with the bound at that time, on the calling thread.
    pub fn cheapest_with<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        limit: usize,
        mut on_better: impl FnMut(&Priced, u128),
    ) -> Result<Cheapest, Error> {
        self.rank(scope.into(), limit, Some(&mut on_better))
    }

    fn rank(
        &mut self,
        scope: Scope<'_>,
        limit: usize,
        mut on_better: Option<OnBetter<'_>>,
    ) -> Result<Cheapest, Error> {
        let Scope { problem, parts } = scope.validated()?;
        let (ranking, start, mut bound) = (Arc::new(Ranking::new(problem, limit)), self.stats.nodes, 0);
        ranking.found().news = on_better.is_some().then(Vec::new);
        // With nothing to search, there are still the engine to check and the statistics to note.
        let parts = if limit > 0 { parts } else { &[] };
        let end = (0..parts.len().max(1)).try_for_each(|at| {
            let (scope, is_last) = (problem.within(parts.get(at..=at).unwrap_or(&[])), at + 1 >= parts.len());
            let earlier = self.stats.nodes - start;
            self.with_pool(scope, Aim::Cheapest { ranking: ranking.clone(), is_last }, |pool, settings| {
                pool.tally.earlier_nodes = earlier;
                loop {
                    let end = pool.run(scope, settings, Goal::ALL, Visitors::None);
                    bound = if is_last { pool.bound().min(ranking.least().unwrap_or(u128::MAX)) } else { 0 };
                    let news = ranking.found().news.as_mut().map(std::mem::take).unwrap_or_default();
                    news.iter().for_each(|priced| on_better.iter_mut().for_each(|show| show(priced, bound)));
                    match end {
                        End::Paused => {}
                        End::Stopped(stop) => return Err(stop.into()),
                        End::Exhausted | End::Satisfied => return Ok(()),
                    }
                }
            })
        });
        self.forget_leftover();
        let solutions = Vec::from_iter(std::mem::take(&mut ranking.found().solutions));
        let stopped = match end {
            Ok(()) => None,
            Err(Error::Stopped(stop)) if !solutions.is_empty() => Some(stop),
            Err(error) => return Err(error),
        };
        let least = solutions.first().map_or(0, |first| first.cost);
        Ok(Cheapest { solutions, stopped, bound: if stopped.is_some() { bound } else { least } })
    }
}

type OnBetter<'a> = &'a mut dyn FnMut(&Priced, u128);
