//! Clause learning, the relaxation and remainders, as rivals in the race.

use super::rival::{Rival, Standing, Turn};
use crate::argument::{FullRows, Remainder, Remainders};
use crate::engine::steps::Meter;
use crate::learn::{Learner, Outcome};
use crate::problem::OptionId;
use crate::tree::{Incumbent, Mode, Tree};
use crate::tuning::argument::MODULI;
use crate::tuning::learn::MOST_REFUSALS;
use crate::tuning::tree::MOST_JUMPS;

#[derive(Default)]
pub(crate) struct Learning {
    learner: Option<Learner>,
    refusals: u32,
    /// How many of the options that it has ruled out the others know of.
    shared: usize,
}

impl Rival for Learning {
    fn advance(&mut self, mut turn: Turn<'_, '_>) -> Standing {
        let before = self.learner.as_ref().map_or(Meter::default(), |learner| learner.state.meter);
        if self.learner.is_none() {
            self.learner = Learner::new(turn.constraints(), turn.settings.seed, &turn.settings.tuning);
        }
        let Some(learner) = &mut self.learner else { return Standing::Exhausted };
        learner.rule_out(&std::mem::take(turn.ruled_out));
        let outcome = learner.advance(turn.work);
        turn.charge(before, learner.state.meter);
        turn.ruled_out.extend(learner.ruled_out().skip(self.shared));
        self.shared += turn.ruled_out.len();
        match outcome {
            Outcome::Exhausted => return Standing::Exhausted,
            Outcome::Found(solution) => self.refusals += u32::from(turn.offer(&solution)),
            Outcome::Paused => {}
        }
        if self.refusals < MOST_REFUSALS { Standing::Running } else { Standing::Retired }
    }
}

#[derive(Default)]
pub(crate) struct Relaxing {
    tree: Option<Tree>,
}

/// Any solution will do, so nothing costs anything.
impl Incumbent for Turn<'_, '_> {
    fn cost(&self, _: usize) -> u64 {
        0
    }

    fn cutoff(&self) -> Option<u128> {
        self.sink.is_full().then_some(0)
    }

    fn offer(&mut self, options: &[OptionId]) {
        Turn::offer(self, options);
    }
}

impl Rival for Relaxing {
    fn advance(&mut self, mut turn: Turn<'_, '_>) -> Standing {
        let before = self.tree.as_ref().map_or(Meter::default(), Tree::meter);
        if self.tree.is_none() {
            self.tree = Tree::new(turn.problem, turn.constraints(), Mode::Dive, &turn.settings.tuning, &turn);
        }
        let Some(tree) = &mut self.tree else { return Standing::Exhausted };
        tree.rule_out(&std::mem::take(turn.ruled_out));
        let exhausted = tree.advance(turn.problem, turn.work, &mut turn);
        turn.charge(before, tree.meter());
        let fractional = tree.support.iter().filter(|it| it.1 < 0.99).count();
        if exhausted {
            Standing::Exhausted
        } else if tree.jumps > MOST_JUMPS || 3 * fractional > 2 * tree.support.len() {
            Standing::Struggling
        } else {
            Standing::Running
        }
    }
}

/// Tries each modulus on the exact rows, and then again with the rows that turn out to be full.
#[derive(Default)]
pub(crate) struct Dividing {
    /// How many of the moduli have been started, and the work on the last of those.
    started: usize,
    remainders: Option<Remainders>,
    full_rows: Option<FullRows>,
    full: Vec<u32>,
}

impl Rival for Dividing {
    fn advance(&mut self, mut turn: Turn<'_, '_>) -> Standing {
        if let Some(remainders) = &mut self.remainders {
            let before = remainders.work;
            let remainder = remainders.advance(turn.work);
            turn.meter.work += remainders.work - before;
            match remainder {
                Remainder::Found(_) => return Standing::Exhausted,
                Remainder::Missing => self.remainders = None,
                Remainder::Unfinished => {}
            }
        } else if let Some(&modulus) = MODULI.get(self.started) {
            (self.started, self.remainders) =
                (self.started + 1, Some(Remainders::new(turn.constraints(), modulus, &self.full)));
        } else {
            let rows = self.full_rows.get_or_insert_with(|| FullRows::new(turn.constraints()));
            let before = rows.work;
            let full = if self.full.is_empty() {
                rows.advance(turn.work).map(<[u32]>::to_vec)
            } else {
                Some(Vec::new())
            };
            turn.meter.work += rows.work - before;
            match full {
                Some(full) if full.is_empty() => return Standing::Retired,
                Some(full) => (self.full, self.started) = (full, 0),
                None => {}
            }
        }
        // An argument that exists is mostly found at once, with the first modulus.
        if self.started > 1 || self.full_rows.is_some() { Standing::Struggling } else { Standing::Running }
    }
}
