//! Solutions as a lazy iterator.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::error::Error;
use super::limits::Stop;
use super::pool::{End, Goal, Pool, Visitors};
use super::searcher::Searcher;
use super::settings::Settings;
use super::strategy::Aim;
use crate::problem::{Held, OptionId};

/// The solutions of a problem, from [`Solver::solutions`](crate::Solver::solutions).
///
/// If a limit stops the search, the last item is that [`Stop`]. An iterator that ends without one
/// has given every solution.
pub struct Solutions<'a> {
    held: Held<'a>,
    pool: Pool,
    settings: Settings,
    /// The solutions of the latest run, end to end; the length of each that has not been given; and where the next starts.
    options: Vec<OptionId>,
    lengths: VecDeque<usize>,
    start: usize,
    /// Resuming has a cost, so the search runs further ahead each time, up to a slice.
    batch: u64,
    ended: bool,
    stop: Option<Stop>,
}

impl<'a> Solutions<'a> {
    pub(crate) fn new(held: Held<'a>, settings: Settings) -> Result<Self, Error> {
        let pool = Pool::new(held.scope().validated()?, &settings, Aim::All, Searcher::default())?;
        let (options, lengths) = (Vec::new(), VecDeque::new());
        Ok(Self { held, pool, settings, options, lengths, start: 0, batch: 1, ended: false, stop: None })
    }

    fn search_on(&mut self) {
        self.options.clear();
        self.start = 0;
        let mut keep = |solution: &[OptionId]| {
            self.options.extend_from_slice(solution);
            self.lengths.push_back(solution.len());
            ControlFlow::Continue(())
        };
        let goal = Goal { solutions: self.batch, work: self.settings.tuning.slice };
        match self.pool.run(self.held.scope(), &self.settings, goal, Visitors::One(&mut keep)) {
            End::Satisfied => self.batch = self.batch.saturating_mul(2),
            End::Paused => {}
            End::Exhausted => self.ended = true,
            End::Stopped(stop) => (self.ended, self.stop) = (true, Some(stop)),
        }
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Vec<OptionId>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.lengths.is_empty() && !self.ended {
            self.search_on();
        }
        let Some(length) = self.lengths.pop_front() else { return self.stop.take().map(Err) };
        self.start += length;
        Some(Ok(self.options[self.start - length..self.start].to_vec()))
    }

    /// The lower bound is the solutions that have been found already, and so come without a search.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.lengths.len(), None)
    }
}

impl FusedIterator for Solutions<'_> {}

impl fmt::Debug for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("engine", &self.pool.engine()).finish_non_exhaustive()
    }
}
