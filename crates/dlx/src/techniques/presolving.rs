//! Presolve as a technique. It tells the others what it rules out, and once the problem has fallen into parts or is much smaller, a search of
//! what is left takes over.

use std::sync::Arc;

use crate::propagate::Constraints;
use crate::reduce::{Parts, Presolve, Presolved, Rule};
use crate::schedule::{Outlook, Plateau};
use crate::search::{Standing, Strategy, Turn};

/// When the search of what is left takes over. The others then lose what they have done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handover {
    Never,
    /// If there are parts to gain by it, or the problem is much smaller.
    IfWorthwhile,
    /// If there are parts, or else at the end.
    Always,
}

pub(crate) struct Presolving {
    rules: &'static [Rule],
    handover: Handover,
    has_begun: bool,
    presolve: Option<Presolve>,
    /// How many options it has ruled out, and how that is going.
    removed: usize,
    plateau: Plateau,
}

impl Presolving {
    pub fn new(rules: &'static [Rule], handover: Handover) -> Self {
        Self {
            rules,
            handover,
            has_begun: false,
            presolve: None,
            removed: 0,
            plateau: Plateau::default(),
        }
    }
}

impl Strategy for Presolving {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let problem = turn.problem;
        let whole = turn.constraints();
        if !std::mem::replace(&mut self.has_begun, true) {
            let is_asked = self.handover == Handover::Always && Parts::new(whole.clone()).len() > 1;
            return self
                .handover
                .offer(&whole, turn, is_asked)
                .unwrap_or(Standing::Running(Outlook::Fair));
        }
        if self.presolve.is_none() {
            self.presolve = Presolve::new(whole.clone(), turn.aim.keep(), self.rules);
        }
        let Some(presolve) = &mut self.presolve else {
            return Standing::Exhausted;
        };
        if !presolve.rule_out(&turn.ruled_out()) {
            return Standing::Exhausted;
        }
        let before = presolve.work;
        let presolved = presolve.advance(problem, turn.work);
        turn.report.meter.work += presolve.work - before;
        self.removed += presolve.ruled_out.len();
        turn.rule_out(presolve.ruled_out.drain(..));

        let left = presolve.constraints();
        let all = whole.options.len();
        let outlook = self
            .plateau
            .note(presolve.work, all.saturating_sub(self.removed) as u64)
            .max(Outlook::Poor);
        match presolved {
            Presolved::Infeasible => Standing::Exhausted,
            Presolved::Paused => Standing::Running(outlook),
            Presolved::Narrowed => self
                .handover
                .offer(left, turn, left.options.is_empty())
                .unwrap_or(Standing::Running(outlook)),
            Presolved::Finished => {
                let is_smaller = turn.aim.ranking().is_none() && 4 * left.options.len() < 3 * all;
                self.handover
                    .offer(left, turn, is_smaller || self.handover == Handover::Always)
                    .unwrap_or(Standing::Retired)
            }
        }
    }
}

impl Handover {
    /// Unless it is to be `anyway`, there must be parts to gain by it.
    fn offer(
        self,
        constraints: &Arc<Constraints>,
        turn: &mut Turn<'_, '_>,
        anyway: bool,
    ) -> Option<Standing> {
        turn.report.meter.work += constraints.work() / 8;
        let is_due = self != Self::Never && (anyway || Parts::would_divide(constraints, |_| true));
        is_due.then(|| Standing::Reduced(constraints.clone()))
    }
}
