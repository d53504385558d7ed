//! Solutions as a lazy iterator.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::solver::Solver;
use crate::problem::{Held, Names, Numbers, OptionId, Problem, Subject, Subproblem};
use crate::search::{Aim, End, Error, Goal, Search, Settings, Stop, Visitors};

/// The solutions of a problem, from [`Solver::solutions`](crate::Solver::solutions).
///
/// If a limit stops the search, the last item is that [`Stop`]. An iterator that ends without one
/// has given every solution.
pub struct Solutions<'a, N = Numbers> {
    held: Held<'a>,
    names: N,
    search: Search,
    settings: Settings,
    /// The solutions of the latest run, end to end.
    options: Vec<OptionId>,
    /// The length of each of those that has yet to be given.
    lengths: VecDeque<usize>,
    /// Where the next of them starts.
    start: usize,
    /// How many solutions the next run is to find. Resuming has a cost, so the search runs further
    /// ahead each time, up to a slice.
    batch: u64,
    ended: bool,
    /// The limit that has ended the search, until that has been given as the last item.
    stop: Option<Stop>,
}

impl Solver {
    /// An iterator that finds solutions as they are asked for, on the calling thread. It takes a
    /// copy of the settings, and its effort is not in [`stats`](Self::stats).
    pub fn solutions<'a, S: Subject<'a>>(
        &self,
        subject: S,
    ) -> Result<Solutions<'a, S::Names>, Error> {
        let names = subject.names();
        Solutions::new(self, Held::Borrowed(subject.into()), names)
    }

    /// Like [`solutions`](Self::solutions), but the iterator shares ownership of the problem, so it can be
    /// stored or sent to another thread. `Subproblem::new()` assumes nothing.
    pub fn owned_solutions(
        &self,
        problem: impl Into<Arc<Problem>>,
        assumptions: Subproblem,
    ) -> Result<Solutions<'static>, Error> {
        Solutions::new(self, Held::Owned(problem.into(), assumptions), Numbers)
    }
}

impl<'a, N> Solutions<'a, N> {
    fn new(solver: &Solver, held: Held<'a>, names: N) -> Result<Self, Error> {
        let settings = solver.settings.clone();
        let scope = held.scope().validated()?;
        let search = Search::new(scope, &settings, Aim::All, solver.portfolio.clone(), None)?;
        Ok(Self {
            held,
            names,
            search,
            settings,
            options: Vec::new(),
            lengths: VecDeque::new(),
            start: 0,
            batch: 1,
            ended: false,
            stop: None,
        })
    }

    fn search_on(&mut self) {
        self.options.clear();
        self.start = 0;
        let mut keep = |solution: &[OptionId]| {
            self.options.extend_from_slice(solution);
            self.lengths.push_back(solution.len());
            ControlFlow::Continue(())
        };
        let goal = Goal {
            solutions: self.batch,
            work: self.settings.tuning.slice,
        };
        let scope = self.held.scope();
        let visitors = Visitors::One(&mut keep);
        match self.search.run(scope, &self.settings, goal, visitors) {
            End::Satisfied => self.batch = self.batch.saturating_mul(2),
            End::Paused => {}
            End::Exhausted => self.ended = true,
            End::Stopped(stop) => {
                self.ended = true;
                self.stop = Some(stop);
            }
        }
    }
}

impl<N: Names> Iterator for Solutions<'_, N> {
    type Item = Result<Vec<N::Name>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.lengths.is_empty() && !self.ended {
            self.search_on();
        }
        let Some(length) = self.lengths.pop_front() else {
            return self.stop.take().map(Err);
        };
        let end = self.start + length;
        let options = self.options[self.start..end].to_vec();
        self.start = end;
        Some(Ok(self.names.of(options)))
    }

    /// The lower bound is the solutions that have been found already, and so come without a search.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.lengths.len(), None)
    }
}

impl<N: Names> FusedIterator for Solutions<'_, N> {}

impl<N> fmt::Debug for Solutions<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions")
            .field("engine", &self.search.engine())
            .finish_non_exhaustive()
    }
}
