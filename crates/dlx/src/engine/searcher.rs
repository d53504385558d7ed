//! The plain search of one subproblem, on one thread, in slices that can be resumed.

use std::ops::ControlFlow;

use super::{Descent, Driver, Engines, Guide, Sink, Step, Steps, Subtree};
use crate::problem::{Problem, Subproblem};

/// An engine and its place in the tree.
#[derive(Default)]
pub(crate) struct Searcher {
    pub engines: Engines,
    pub driver: Driver,
    busy: bool,
}

impl Searcher {
    pub fn start(&mut self, problem: &Problem, part: Subproblem) {
        self.engines.enter(problem, &part);
        self.driver.reset();
        self.driver.path.top = part;
        self.busy = true;
    }

    pub fn abandon(&mut self) {
        self.driver.reset();
        self.driver.path.pending = false;
        self.busy = false;
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// Searches until the subproblem is exhausted, the guide breaks or `work` has been spent.
    pub fn advance(&mut self, work: u64, guide: &mut impl Guide<Engines>) {
        let is_exhausted = self.driver.run(&mut self.engines, work, guide);
        if is_exhausted {
            self.abandon();
        }
    }
}

/// A sink wants every solution, so it leaves all the steering to the engine.
impl Guide<Engines> for Sink<'_> {
    #[inline]
    fn delegate(
        &mut self,
        engine: &mut Engines,
        until: u64,
        path: &mut Vec<Step>,
    ) -> Option<Subtree> {
        engine.search_subtree(Descent {
            until,
            path,
            sink: self,
            budget: None,
        })
    }

    #[inline]
    fn solution(&mut self, engine: &mut Engines) -> ControlFlow<()> {
        let mut work = 0;
        let _ = self.take(engine.chosen(), &mut work);
        engine.charge(work);
        if self.is_full() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
