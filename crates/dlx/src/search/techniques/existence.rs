//! The techniques that ask whether there is a solution: clause learning, local search, a dive on the relaxation, and remainders.

use crate::argument::{FullRows, Fullness, Refutation, Remainder, Remainders};
use crate::engine::steps::Meter;
use crate::learn::{Learner, Order, Outcome};
use crate::local::Repair;
use crate::search::outlook::{Outlook, Record};
use crate::search::strategy::{Standing, Strategy, Turn};
use crate::tree::{Mode, Tree};
use crate::tuning::argument::{MODULI, QUICK};
use crate::tuning::learn::{MOST_REFUSALS, NEARLY_ALL};
use crate::tuning::tree::MOST_JUMPS;

#[derive(Default)]
pub(super) struct Learning {
    learner: Option<Learner>,
    refusals: u32,
    /// How much of what it has fixed for good the others know of.
    shared: usize,
    record: Record,
}

impl Learning {
    fn learn(&mut self, turn: &mut Turn<'_, '_>, order: Order, seed: Option<u64>) -> Standing {
        let before = self.learner.as_ref().map_or(Meter::default(), |learner| learner.state.meter);
        if self.learner.is_none() {
            self.learner = Learner::new(turn.constraints(), order, seed, &turn.settings.tuning);
        }
        let Some(learner) = &mut self.learner else { return Standing::Exhausted };
        learner.rule_out(&turn.ruled_out());
        let outcome = learner.advance(turn.work);
        turn.charge(before, learner.state.meter);
        learner.state.prove_fixed();
        turn.rule_out(learner.state.ruled_out(self.shared));
        self.shared = learner.state.fixed_count();
        match outcome {
            Outcome::Exhausted => return Standing::Exhausted,
            Outcome::Found(solution) => self.refusals += u32::from(turn.offer(&solution)),
            Outcome::Paused => {}
        }
        let outlook = self.record.note(learner.state.meter.work, learner.unassigned());
        if self.refusals < MOST_REFUSALS { Standing::Running(outlook) } else { Standing::Retired }
    }
}

impl Strategy for Learning {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        match self.learn(turn, Order::Activity, turn.settings.seed) {
            // It is on its way to a proof too, which shows in no measure, so it never counts as stalled.
            Standing::Running(outlook) => Standing::Running(outlook.max(Outlook::Fair)),
            standing => standing,
        }
    }
}

/// A sweep that has stalled has made a mistake far behind its front, so another begins, in another order.
#[derive(Default)]
pub(super) struct Sweeping {
    sweep: Learning,
    round: u64,
    work: u64,
    record: Record,
}

impl Strategy for Sweeping {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let seed = turn
            .settings
            .seed
            .or((self.round > 0).then_some(0))
            .map(|seed| seed.wrapping_add(self.round << 32));
        let standing = self.sweep.learn(turn, Order::Sweep, seed);
        let (Standing::Running(own), Some(learner)) = (&standing, &self.sweep.learner) else {
            return standing;
        };
        self.work += turn.report.meter.work;
        let (outlook, all) = (
            self.record.note(self.work, learner.unassigned()),
            learner.state.constraints.columns.len() as u64,
        );
        // One that has crossed nearly all of the problem may well get through the next time.
        let is_near = self.record.least < all / NEARLY_ALL;
        if *own == Outlook::Hopeless
            && self.sweep.refusals == 0
            && learner.state.meter.work > turn.work.saturating_mul(self.round)
        {
            reached!("fresh sweep");
            (self.sweep, self.round) = (Learning::default(), self.round + 1);
            turn.forget_ruled_out();
        }
        Standing::Running(if is_near { outlook.max(Outlook::Fair) } else { outlook })
    }
}

#[derive(Default)]
pub(super) struct Repairing {
    repair: Option<Repair>,
    record: Record,
}

impl Strategy for Repairing {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        if turn.constraints().columns.has_amounts() {
            return Standing::Retired;
        }
        let before = self.repair.as_ref().map_or(Meter::default(), |repair| repair.meter);
        let repair = self.repair.get_or_insert_with(|| {
            Repair::new(
                turn.constraints(),
                turn.aim.ranking().map_or(&[], |it| &it.start),
                turn.settings.seed.unwrap_or(0),
            )
        });
        repair.rule_out(&turn.ruled_out());
        let found = repair.advance(turn.work);
        turn.charge(before, repair.meter);
        let Some(solution) = found else {
            return Standing::Running(self.record.note(repair.meter.work, repair.least_shortfall));
        };
        turn.offer(&solution);
        Standing::Retired
    }
}

#[derive(Default)]
pub(super) struct Diving {
    tree: Option<Tree>,
}

impl Strategy for Diving {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let before = self.tree.as_ref().map_or(Meter::default(), Tree::meter);
        if self.tree.is_none() {
            self.tree = Tree::new(turn.problem, turn.constraints(), Mode::Dive, &turn.settings.tuning, turn);
        }
        let Some(tree) = &mut self.tree else { return Standing::Exhausted };
        if tree.has_root() {
            tree.rule_out(&turn.ruled_out());
        }
        let exhausted = tree.advance(turn.problem, turn.work, turn);
        turn.charge(before, tree.meter());
        let fractional = tree.support.iter().filter(|it| it.1 < 0.99).count();
        if exhausted {
            exhaust(tree, turn)
        } else if tree.jumps > MOST_JUMPS || 3 * fractional > 2 * tree.support.len() {
            Standing::Running(Outlook::Poor)
        } else {
            Standing::Running(Outlook::Fair)
        }
    }
}

/// Ends with the tree's shortage, if it was one that has exhausted it.
pub(super) fn exhaust(tree: &Tree, turn: &mut Turn<'_, '_>) -> Standing {
    let Some((weights, constraints)) = tree.shortage(turn.problem) else { return Standing::Exhausted };
    turn.refute(Refutation { weights, ..Refutation::default() }, constraints.assumptions(turn.problem))
}

fn refute(refutation: Refutation, turn: &mut Turn<'_, '_>) -> Standing {
    refutation.prove(&turn.constraints());
    turn.refute(refutation, turn.part.clone())
}

/// Tries each modulus on the exact rows, and then again with the rows that turn out to be full.
#[derive(Default)]
pub(super) struct Dividing {
    /// How many of the moduli have been started, and the work on the last of those.
    started: usize,
    remainders: Option<Remainders>,
    full_rows: Option<FullRows>,
    full: Vec<u32>,
    /// Why those are full.
    premise: Refutation,
}

impl Strategy for Dividing {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        if let Some(remainders) = &mut self.remainders {
            let before = remainders.work;
            let remainder = remainders.advance(turn.work);
            turn.report.meter.work += remainders.work - before;
            match remainder {
                Remainder::Found(Refutation { weights, modulus, .. }) => {
                    return refute(Refutation { weights, modulus, ..self.premise.clone() }, turn);
                }
                Remainder::Missing => self.remainders = None,
                Remainder::Unfinished => {}
            }
        } else if let Some(&modulus) = MODULI.get(self.started) {
            (self.started, self.remainders) =
                (self.started + 1, Some(Remainders::new(turn.constraints(), modulus, &self.full)));
        } else if self.full.is_empty() {
            let rows = self.full_rows.get_or_insert_with(|| FullRows::new(turn.constraints()));
            let before = rows.work;
            let fullness = rows.advance(turn.work);
            turn.report.meter.work += rows.work - before;
            match fullness {
                Fullness::Known(full, _) if full.is_empty() => return Standing::Retired,
                Fullness::Known(full, premise) => {
                    (self.full, self.premise, self.started) = (full, premise, 0)
                }
                Fullness::Shortage(shortage) => return refute(shortage, turn),
                Fullness::Unfinished => {}
            }
        } else {
            return Standing::Retired;
        }
        // An argument that exists is mostly found at once, with the first modulus.
        let first = self.remainders.as_ref().filter(|_| self.started == 1 && self.full_rows.is_none());
        let outlook = first.map_or(Outlook::Poor, |it| {
            if it.work < QUICK * turn.settings.tuning.building * turn.problem.size() {
                Outlook::Fair
            } else {
                Outlook::Poor
            }
        });
        Standing::Running(outlook)
    }
}
