//! Conflict-driven clause learning (Marques-Silva and Sakallah, 1999), in the order of activity, or as a sweep in one fixed order.

use crate::engine::Meter;
use crate::learn::{DecisionOrder, Learner, LearnerOutcome};
use crate::schedule::{Outlook, Plateau};
use crate::search::{Standing, Strategy, Turn};
use crate::tuning::learn::{MOST_REFUSALS, NEARLY_ALL};

/// A learner that branches on the variables of its recent conflicts.
#[derive(Default)]
pub(crate) struct Cdcl {
    learner: Option<Learner>,
    /// How many of its solutions have not ended the search.
    refusals: u32,
    /// How many of the variables that it has fixed for good the others have been told of.
    shared: usize,
    plateau: Plateau,
}

impl Cdcl {
    /// Takes a turn. The `order` and the `seed` only matter in the first.
    fn learn(
        &mut self,
        turn: &mut Turn<'_, '_>,
        order: DecisionOrder,
        seed: Option<u64>,
    ) -> Standing {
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
            LearnerOutcome::Exhausted => return Standing::Exhausted,
            LearnerOutcome::Found(solution) => {
                let wants_another = turn.offer(&solution);
                if wants_another {
                    self.refusals += 1;
                }
            }
            LearnerOutcome::Paused => {}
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
        match self.learn(turn, DecisionOrder::Activity, turn.settings.seed) {
            // It is on its way to a proof too, which shows in no measure, so it never counts as stalled.
            Standing::Running(outlook) => Standing::Running(outlook.max(Outlook::Fair)),
            standing => standing,
        }
    }
}

/// A learner that branches in one fixed order, across the problem.
///
/// A sweep that has stalled has made a mistake far behind its front, so another begins, in another order.
#[derive(Default)]
pub(crate) struct Sweep {
    /// The present sweep.
    sweep: Cdcl,
    /// How many sweeps have been given up.
    round: u64,
    /// The work of all the sweeps.
    work: u64,
    /// The progress of all the sweeps.
    plateau: Plateau,
}

impl Sweep {
    /// Each round has a seed of its own. The first has none unless the caller has set one.
    fn seed(&self, turn: &Turn<'_, '_>) -> Option<u64> {
        if self.round == 0 {
            turn.settings.seed
        } else {
            Some(turn.seed().wrapping_add(self.round << 32))
        }
    }
}

impl Strategy for Sweep {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let seed = self.seed(turn);
        let standing = self.sweep.learn(turn, DecisionOrder::Sweep, seed);
        let Standing::Running(outlook_of_round) = standing else {
            return standing;
        };
        let learner = self
            .sweep
            .learner
            .as_ref()
            .expect("a sweep that runs has a learner");

        self.work += turn.report.meter.work;
        let mut outlook = self.plateau.note(self.work, learner.unassigned());
        // A sweep that has crossed nearly all of the problem may well get through the next time.
        let variables = learner.state.constraints.columns.len() as u64;
        if self.plateau.least < variables / NEARLY_ALL {
            outlook = outlook.max(Outlook::Fair);
        }

        // Each round gets one more turn than the last before it may be given up. A fresh learner would
        // forget which solutions have been refused.
        let has_had_its_time = learner.state.meter.work > turn.work.saturating_mul(self.round);
        if outlook_of_round == Outlook::Hopeless && has_had_its_time && self.sweep.refusals == 0 {
            reached!("fresh sweep");
            self.sweep = Cdcl::default();
            self.round += 1;
            turn.forget_ruled_out();
        }
        Standing::Running(outlook)
    }
}
