//! Conflict-driven clause learning (Marques-Silva and Sakallah, 1999), in the order of activity, or as a sweep in one fixed order.

use crate::engine::Meter;
use crate::learn::{Learner, Order, Outcome};
use crate::schedule::{Outlook, Plateau};
use crate::search::{Standing, Strategy, Turn};
use crate::tuning::learn::{MOST_REFUSALS, NEARLY_ALL};

#[derive(Default)]
pub(crate) struct Cdcl {
    learner: Option<Learner>,
    refusals: u32,
    /// How much of what it has fixed for good the others know of.
    shared: usize,
    plateau: Plateau,
}

impl Cdcl {
    fn learn(&mut self, turn: &mut Turn<'_, '_>, order: Order, seed: Option<u64>) -> Standing {
        let before = self
            .learner
            .as_ref()
            .map_or(Meter::default(), |learner| learner.state.meter);
        if self.learner.is_none() {
            self.learner = Learner::new(turn.constraints(), order, seed, &turn.settings.tuning);
        }
        let Some(learner) = &mut self.learner else {
            return Standing::Exhausted;
        };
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
        let outlook = self
            .plateau
            .note(learner.state.meter.work, learner.unassigned());
        if self.refusals < MOST_REFUSALS {
            Standing::Running(outlook)
        } else {
            Standing::Retired
        }
    }
}

impl Strategy for Cdcl {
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
pub(crate) struct Sweep {
    sweep: Cdcl,
    round: u64,
    work: u64,
    plateau: Plateau,
}

impl Strategy for Sweep {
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
        let outlook = self.plateau.note(self.work, learner.unassigned());
        let all = learner.state.constraints.columns.len() as u64;
        // One that has crossed nearly all of the problem may well get through the next time.
        let is_near = self.plateau.least < all / NEARLY_ALL;
        if *own == Outlook::Hopeless
            && self.sweep.refusals == 0
            && learner.state.meter.work > turn.work.saturating_mul(self.round)
        {
            reached!("fresh sweep");
            self.sweep = Cdcl::default();
            self.round += 1;
            turn.forget_ruled_out();
        }
        Standing::Running(if is_near {
            outlook.max(Outlook::Fair)
        } else {
            outlook
        })
    }
}
