//! Depth-first search on one thread, in slices that can be resumed.

use super::path::{Path, Side, Step};
use super::sink::Sink;
use crate::engine::{Choice, Engines, Sprint, Status, Steps};
use crate::{Engine, Problem, Subproblem};

/// An engine and its place in the tree. The stack is the path, so depth is bounded by memory alone.
#[derive(Default)]
pub(crate) struct Walk {
    pub engines: Engines,
    pub path: Path,
    /// How many steps of the path the engine has taken. A sprint leaves the engine behind, and it
    /// only catches up if the search goes on.
    taken: usize,
    busy: bool,
}

impl Walk {
    pub fn start(&mut self, problem: &Problem, part: Subproblem) {
        self.engines.steps().enter(problem, &part);
        self.abandon();
        self.path.top = part;
        self.path.pending = true;
        self.busy = true;
    }

    pub fn abandon(&mut self) {
        self.path.steps.clear();
        self.path.pending = false;
        self.taken = 0;
        self.busy = false;
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// Searches until the subproblem is exhausted, the sink is full or `work` has been spent.
    pub fn advance(&mut self, work: u64, sink: &mut Sink<'_>) {
        // A copy of the loop for each engine lets its steps be inlined.
        let Self { engines, path, taken, .. } = self;
        let exhausted = match engines.loaded() {
            Engine::Bits => Self::run(&mut engines.bits, path, taken, work, sink),
            _ => Self::run(&mut engines.links, path, taken, work, sink),
        };
        if exhausted {
            self.abandon();
        }
    }

    /// Tells whether the subproblem is exhausted.
    fn run(
        engine: &mut impl Steps,
        path: &mut Path,
        taken: &mut usize,
        work: u64,
        sink: &mut Sink<'_>,
    ) -> bool {
        for step in &path.steps[*taken..] {
            take(engine, step);
        }
        let until = engine.meter().work.saturating_add(work);
        // Work done for the visitor, which the engine's own clock does not see.
        let mut visits = 0;
        // Whether the node is settled already, and only its next branch is wanted.
        let mut settled = false;
        loop {
            if !path.pending {
                if !backtrack(engine, &mut path.steps) {
                    return true;
                }
                (path.pending, settled) = (true, true);
            }
            *taken = path.steps.len();
            match engine.sprint(until, &mut path.steps, sink) {
                Sprint::Unsupported => {}
                Sprint::Finished => {
                    path.pending = false;
                    continue;
                }
                end @ (Sprint::Paused | Sprint::Full) => {
                    path.pending = end == Sprint::Paused;
                    return false;
                }
            }
            // A settled node is never the place to pause, because the next call would settle it again.
            if !settled && engine.meter().work + visits >= until {
                return false;
            }
            let status = if std::mem::take(&mut settled) { Status::Open } else { engine.settle() };
            let choice = match status {
                Status::Dead => None,
                Status::Solved => Some(Choice::Solved),
                Status::Open => Some(engine.choose()),
            };
            if let Some(Choice::Branch { option, ways }) = choice {
                path.steps.push(Step::with(option, ways));
                take(engine, &Step::with(option, ways));
                continue;
            }
            path.pending = false;
            if choice.is_some() && sink.take(engine.chosen(), &mut visits) {
                return false;
            }
        }
    }
}

fn take(engine: &mut (impl Steps + ?Sized), step: &Step) {
    if step.side == Side::Without {
        engine.exclude(step.option);
    } else {
        engine.save();
        engine.include(step.option);
    }
}

/// Goes up to the nearest branch whose other side is still to do, and turns to that side.
pub(crate) fn backtrack(engine: &mut (impl Steps + ?Sized), steps: &mut Vec<Step>) -> bool {
    while let Some(step) = steps.last_mut() {
        if step.side != Side::Without {
            engine.back();
        }
        if step.side == Side::With {
            step.side = Side::Without;
            engine.exclude(step.option);
            return true;
        }
        steps.pop();
    }
    false
}
