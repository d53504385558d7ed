//! Solutions as a lazy iterator.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::error::Error;
use super::limits::Stop;
use super::pool::{End, Goal, Pool, Visitors};
use super::race::Aim;
use super::searcher::Searcher;
use super::settings::Settings;
use crate::problem::{Held, OptionId};

/// The solutions of a problem, from [`Solver::solutions`](crate::Solver::solutions).
///
/// If a limit stops the search, the last item is that [`Stop`]. An iterator that ends without one
/// has given every solution.
pub struct Solutions<'a> {
    held: Held<'a>,
    pool: Pool,
    settings: Settings,
    ready: VecDeque<Result<Vec<OptionId>, Stop>>,
    /// Resuming has a cost, so the search runs a little further ahead each time.
    batch: u64,
    ended: bool,
}

impl<'a> Solutions<'a> {
    pub(crate) fn new(held: Held<'a>, settings: Settings) -> Result<Self, Error> {
        let pool = Pool::new(held.scope().validated()?, &settings, Aim::All, Searcher::default())?;
        Ok(Self { held, pool, settings, ready: VecDeque::new(), batch: 1, ended: false })
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Vec<OptionId>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.ended {
            let mut keep = |solution: &[OptionId]| {
                self.ready.push_back(Ok(solution.to_vec()));
                ControlFlow::Continue(())
            };
            let goal = Goal { solutions: self.batch, work: self.settings.tuning.slice };
            match self.pool.run(self.held.scope(), &self.settings, goal, Visitors::One(&mut keep)) {
                End::Satisfied => self.batch = (2 * self.batch).min(256),
                End::OutOfWork => {}
                End::Exhausted => self.ended = true,
                End::Stopped(stop) => {
                    self.ready.push_back(Err(stop));
                    self.ended = true;
                }
            }
        }
        self.ready.pop_front()
    }
}

impl FusedIterator for Solutions<'_> {}

impl fmt::Debug for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("engine", &self.pool.engine()).finish_non_exhaustive()
    }
}
