//! Restarts: short depth-first probes that start afresh on shuffled options.
//!
//! The time to one solution has a heavy tail: one poor choice near the top can cost a huge subtree with
//! no solution in it. The main search is never restarted, which bounds the loss when there is none.

use super::rival::{Rival, Standing, Turn};
use super::searcher::Searcher;
use crate::engine::steps::{Meter, Steps};
use crate::learn::luby;
use crate::problem::{OptionId, Problem};
use crate::tuning::Tuning;

#[derive(Default)]
pub(crate) struct Restarts {
    searcher: Searcher,
    ruled_out: Vec<OptionId>,
    round: u64,
    /// The work left in this round.
    left: u64,
}

impl Rival for Restarts {
    fn advance(&mut self, mut turn: Turn<'_, '_>) -> Standing {
        let (Self { searcher, ruled_out, round, left }, &Turn { problem, settings, .. }) = (self, &turn);
        let mut before = searcher.engines.meter();
        ruled_out.append(turn.ruled_out);
        if *left == 0 {
            reached!("restart");
            (*round, before) = (*round + 1, Meter::default());
            *left = shortest(problem, &settings.tuning).saturating_mul(luby(*round));
            let seed = settings.seed.unwrap_or(0).wrapping_add(*round);
            let loaded = searcher.engines.load(problem, settings.engine, Some(seed), &settings.tuning);
            loaded.expect("the main search took the problem on this engine");
            searcher.start(problem, turn.part.clone().forbid(ruled_out.iter().copied()));
        }
        searcher.advance(turn.work.min(*left), turn.sink);
        turn.charge(before, searcher.engines.meter());
        *left = left.saturating_sub(turn.meter.work);
        if searcher.is_busy() { Standing::Running } else { Standing::Exhausted }
    }
}

/// The work in the shortest restart. Each loads the problem anew, and that should stay a small part of it.
pub(crate) fn shortest(problem: &Problem, tuning: &Tuning) -> u64 {
    tuning.restart.max(tuning.restart / 10_000 * (problem.entry_count() + problem.item_count()) as u64)
}
