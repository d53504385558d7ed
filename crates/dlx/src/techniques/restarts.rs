//! Restarts: short depth-first probes that start afresh on shuffled options (Gomes, Selman and Kautz, 1998).
//!
//! The time to one solution has a heavy tail: one poor choice near the top can cost a huge subtree with
//! no solution in it. The main search is never restarted, which bounds the loss when there is none.

use std::ops::ControlFlow;

use crate::engine::{Engines, Meter, Searcher, Sink, Steps};
use crate::learn::luby;
use crate::problem::{OptionId, Problem};
use crate::schedule::Outlook;
use crate::search::{Standing, Strategy, Turn};
use crate::tuning::Tuning;
use crate::tuning::schedule::FIRST_RESTARTS;

#[derive(Default)]
pub(crate) struct Restarts {
    /// Whether a probe that gets to its end may settle the query.
    is_trusted: bool,
    searcher: Searcher,
    /// All the options that have been ruled out. Each probe starts without them.
    ruled_out: Vec<OptionId>,
    /// How many probes have been started.
    round: u64,
    /// The work left in this round.
    left: u64,
}

impl Restarts {
    pub fn new(is_trusted: bool) -> Self {
        Self {
            is_trusted,
            ..Self::default()
        }
    }

    /// Starts a probe on a new order of the options. Its length follows Luby's sequence.
    fn restart(&mut self, turn: &Turn<'_, '_>) {
        reached!("restart");
        let problem = turn.problem;
        let settings = turn.settings;
        self.round += 1;
        self.left = shortest(problem, &settings.tuning).saturating_mul(luby(self.round));

        let seed = turn.seed().wrapping_add(self.round);
        self.searcher
            .engines
            .load(problem, settings.engine, Some(seed), &settings.tuning)
            .expect("the main search took the problem on this engine");
        let part = turn.part.clone().forbid(self.ruled_out.iter().copied());
        self.searcher.start(problem, part);
    }

    /// Searches for so much work, and tells whether a solution has ended the need for probes. Where
    /// costs matter, any solution does.
    fn probe(&mut self, work: u64, turn: &mut Turn<'_, '_>) -> bool {
        let is_priced = turn.aim.ranking().is_some();
        let mut offer = |options: &[OptionId]| {
            let wants_another = turn.offer(options);
            if wants_another && !is_priced {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let mut sink = Sink::visiting(&mut offer);
        self.searcher.advance(work, &mut sink);
        sink.is_full()
    }
}

impl Strategy for Restarts {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        self.ruled_out.append(&mut turn.ruled_out());
        let before = if self.left == 0 {
            self.restart(turn);
            // Loading has reset the engine's meter.
            Meter::default()
        } else {
            self.searcher.engines.meter()
        };

        // The engine counts in its own ticks, and the schedule in standard ones.
        let tick = Engines::tick(turn.problem, self.searcher.engines.loaded());
        let work = ((turn.work as f64 / tick) as u64).clamp(1, self.left);
        let has_found_enough = self.probe(work, turn);
        turn.charge(before, self.searcher.engines.meter());
        let spent = turn.report.meter.work;
        self.left = self.left.saturating_sub(spent);
        turn.report.meter.work = (spent as f64 * tick) as u64;

        if has_found_enough {
            return Standing::Retired;
        }
        if !self.searcher.is_busy() {
            return if self.is_trusted {
                Standing::Exhausted
            } else {
                Standing::Retired
            };
        }
        // The longer that restarts fail, the less likely it is that there is anything to find.
        if self.round <= FIRST_RESTARTS {
            Standing::Running(Outlook::Fair)
        } else {
            Standing::Running(Outlook::Poor)
        }
    }
}

/// The work in the shortest restart. Each loads the problem anew, and that should stay a small part of it.
fn shortest(problem: &Problem, tuning: &Tuning) -> u64 {
    /// Beyond this size of problem, the work grows in proportion.
    const LARGE: u64 = 10_000;

    tuning.restart.max(tuning.restart / LARGE * problem.size())
}
