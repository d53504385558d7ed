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
    ruled_out: Vec<OptionId>,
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
}

impl Strategy for Restarts {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let Self {
            is_trusted,
            searcher,
            ruled_out,
            round,
            left,
        } = self;
        let Turn {
            problem, settings, ..
        } = *turn;
        let mut before = searcher.engines.meter();
        ruled_out.append(&mut turn.ruled_out());
        if *left == 0 {
            reached!("restart");
            *round += 1;
            before = Meter::default();
            *left = shortest(problem, &settings.tuning).saturating_mul(luby(*round));
            let seed = turn.seed().wrapping_add(*round);
            let loaded =
                searcher
                    .engines
                    .load(problem, settings.engine, Some(seed), &settings.tuning);
            loaded.expect("the main search took the problem on this engine");
            searcher.start(problem, turn.part.clone().forbid(ruled_out.iter().copied()));
        }
        let tick = Engines::tick(problem, searcher.engines.loaded());
        let work = ((turn.work as f64 / tick) as u64).clamp(1, *left);
        let is_priced = turn.aim.ranking().is_some();
        let mut offer = |options: &[OptionId]| {
            if turn.offer(options) && !is_priced {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let mut sink = Sink::visiting(&mut offer);
        searcher.advance(work, &mut sink);
        let is_cut_short = sink.is_full();
        turn.charge(before, searcher.engines.meter());
        *left = left.saturating_sub(turn.report.meter.work);
        turn.report.meter.work = (turn.report.meter.work as f64 * tick) as u64;
        match (is_cut_short, searcher.is_busy()) {
            (true, _) => Standing::Retired,
            (false, false) if !*is_trusted => Standing::Retired,
            (false, false) => Standing::Exhausted,
            // The longer that restarts fail, the less likely it is that there is anything to find.
            (false, true) => Standing::Running(if *round <= FIRST_RESTARTS {
                Outlook::Fair
            } else {
                Outlook::Poor
            }),
        }
    }
}

/// The work in the shortest restart. Each loads the problem anew, and that should stay a small part of it.
fn shortest(problem: &Problem, tuning: &Tuning) -> u64 {
    tuning.restart.max(tuning.restart / 10_000 * problem.size())
}
