//! The plain search of one subproblem, on one thread, in slices that can be resumed.

use std::ops::ControlFlow;

use super::driver::{Driver, Guide};
use super::nogoods::Nogoods;
use crate::engine::Engines;
use crate::engine::path::Step;
use crate::engine::sink::Sink;
use crate::engine::steps::{Descent, Steps, Subtree};
use crate::problem::{Problem, Subproblem};
use crate::proof::{Lemma, Prover};

/// An engine and its place in the tree.
#[derive(Default)]
pub(crate) struct Searcher {
    pub engines: Engines,
    pub driver: Driver,
    busy: bool,
    nogoods: Vec<(usize, Lemma)>,
    /// Whether the engine holds the problem of the pool that it is in.
    pub is_loaded: bool,
}

impl Searcher {
    pub fn start(&mut self, problem: &Problem, part: Subproblem) {
        self.engines.enter(problem, &part);
        self.driver.reset();
        (self.driver.path.top, self.busy) = (part, true);
    }

    pub fn abandon(&mut self) {
        self.nogoods.clear();
        self.driver.reset();
        (self.driver.path.pending, self.busy) = (false, false);
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// Searches until the subproblem is exhausted, the sink is full or `work` has been spent.
    pub fn advance(&mut self, work: u64, sink: &mut Sink<'_>) {
        if self.driver.run(&mut self.engines, work, sink) {
            self.abandon();
        }
    }

    /// The same, until the first solution, with a proof if there is none.
    pub fn advance_proving(&mut self, work: u64, sink: &mut Sink<'_>, problem: &Problem, prover: &Prover) {
        if self.driver.run(
            &mut self.engines,
            work,
            &mut Nogoods { problem, prover, lemmas: &mut self.nogoods, sink },
        ) {
            prover.refute();
            self.abandon();
        }
    }
}

/// A sink wants every solution, so it leaves all the steering to the engine.
impl Guide for Sink<'_> {
    #[inline]
    fn delegate(&mut self, engine: &mut Engines, until: u64, path: &mut Vec<Step>) -> Option<Subtree> {
        engine.search_subtree(Descent { until, path, sink: self, budget: None })
    }

    #[inline]
    fn solution(&mut self, engine: &mut Engines) -> ControlFlow<()> {
        let mut work = 0;
        let _ = self.take(engine.chosen(), &mut work);
        engine.charge(work);
        if self.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
