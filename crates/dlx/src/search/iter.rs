//! Solutions as a lazy iterator.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::crew::{Audience, Crew, End, Goal};
use crate::solver::Settings;
use crate::{OptionId, Stop};

/// The solutions of a problem, from [`Solver::solutions`](crate::Solver::solutions).
///
/// If a limit stops the search, the last item is that [`Stop`]. An iterator that ends without one
/// has given every solution.
pub struct Solutions<'a> {
    crew: Crew<'a>,
    settings: Settings,
    ready: VecDeque<Result<Vec<OptionId>, Stop>>,
    /// Resuming has a cost, so the search runs a little further ahead each time.
    batch: u64,
    ended: bool,
}

impl<'a> Solutions<'a> {
    pub(crate) fn new(crew: Crew<'a>, settings: Settings) -> Self {
        Self { crew, settings, ready: VecDeque::new(), batch: 1, ended: false }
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
            match self.crew.run(&self.settings, goal, Audience::One(&mut keep)) {
                End::Satisfied => self.batch = (2 * self.batch).min(256),
                End::Tired => {}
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
        f.debug_struct("Solutions").field("engine", &self.crew.engine()).finish_non_exhaustive()
    }
}
