//! Presolve as a technique. It tells the others what it rules out, and once the problem has fallen into parts or is much smaller, a search of
//! what is left takes over.

use std::sync::Arc;

use super::parts::InParts;
use crate::propagate::Constraints;
use crate::reduce::{Parts, Presolve, Presolved};
use crate::search::outlook::{Outlook, Record};
use crate::search::strategy::{Standing, Strategy, Turn};

#[derive(Default)]
pub(super) struct Presolving {
    has_begun: bool,
    presolve: Option<Presolve>,
    /// How many options it has ruled out, and how that is going.
    removed: usize,
    record: Record,
}

impl Strategy for Presolving {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let (problem, whole) = (turn.problem, turn.constraints());
        if !std::mem::replace(&mut self.has_begun, true) {
            let is_asked = turn.settings.only.is_some() && Parts::new(whole.clone()).len() > 1;
            return take_over(&whole, turn, is_asked).unwrap_or(Standing::Running(Outlook::Fair));
        }
        if self.presolve.is_none() {
            self.presolve =
                Presolve::new(problem, whole.clone(), turn.aim.keep(), turn.settings.tuning.rules);
        }
        let Some(presolve) = &mut self.presolve else { return Standing::Exhausted };
        if !presolve.rule_out(&turn.ruled_out()) {
            return Standing::Exhausted;
        }
        let before = presolve.work;
        let presolved = presolve.advance(problem, turn.work);
        turn.report.meter.work += presolve.work - before;
        self.removed += presolve.ruled_out.len();
        turn.rule_out(presolve.ruled_out.drain(..));

        let (left, all) = (presolve.constraints(), whole.options.len());
        let outlook =
            self.record.note(presolve.work, all.saturating_sub(self.removed) as u64).max(Outlook::Poor);
        match presolved {
            Presolved::Infeasible => Standing::Exhausted,
            Presolved::Paused => Standing::Running(outlook),
            Presolved::Narrowed => {
                take_over(left, turn, left.options.is_empty()).unwrap_or(Standing::Running(outlook))
            }
            Presolved::Finished => {
                let is_smaller = turn.aim.ranking().is_none() && 4 * left.options.len() < 3 * all;
                take_over(left, turn, is_smaller || turn.settings.only.is_some()).unwrap_or(Standing::Retired)
            }
        }
    }
}

/// The others lose what they have done, so unless it is to be `anyway`, there must be parts to gain by it.
fn take_over(constraints: &Arc<Constraints>, turn: &mut Turn<'_, '_>, anyway: bool) -> Option<Standing> {
    turn.report.meter.work += constraints.work() / 8;
    (turn.may_divide() && (anyway || Parts::would_divide(constraints, |_| true)))
        .then(|| Standing::Superseded(Box::new(InParts::new(constraints.clone(), turn))))
}
