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
    /// How many options it has ruled out.
    removed: usize,
    /// How the number of options that are left is falling.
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
        // The first turn only looks whether the problem is in parts already.
        if !self.has_begun {
            self.has_begun = true;
            let is_asked = self.handover == Handover::Always && Parts::new(whole.clone()).len() > 1;
            let handed_over = self.handover.offer(&whole, turn, is_asked);
            return handed_over.unwrap_or(Standing::Running(Outlook::Fair));
        }

        if self.presolve.is_none() {
            self.presolve = Presolve::new(whole.clone(), turn.aim.keep(), self.rules);
        }
        let Some(presolve) = &mut self.presolve else {
            return Standing::Exhausted;
        };
        let is_consistent = presolve.rule_out(&turn.ruled_out());
        if !is_consistent {
            return Standing::Exhausted;
        }
        let before = presolve.work;
        let presolved = presolve.advance(problem, turn.work);
        turn.report.meter.work += presolve.work - before;
        self.removed += presolve.ruled_out.len();
        turn.rule_out(presolve.ruled_out.drain(..));

        let left = presolve.constraints();
        let all = whole.options.len();
        let remaining = all.saturating_sub(self.removed) as u64;
        let outlook = self.plateau.note(presolve.work, remaining);
        let running = Standing::Running(outlook.max(Outlook::Poor));
        match presolved {
            Presolved::Infeasible => Standing::Exhausted,
            Presolved::Paused => running,
            Presolved::Narrowed => {
                let is_solved = left.options.is_empty();
                self.handover
                    .offer(left, turn, is_solved)
                    .unwrap_or(running)
            }
            Presolved::Finished => {
                let has_lost_a_quarter = 4 * left.options.len() < 3 * all;
                let is_worth_a_fresh_start = has_lost_a_quarter && turn.aim.ranking().is_none();
                let anyway = is_worth_a_fresh_start || self.handover == Handover::Always;
                self.handover
                    .offer(left, turn, anyway)
                    .unwrap_or(Standing::Retired)
            }
        }
    }
}

impl Handover {
    /// The standing that hands these constraints over, if that is allowed and due. It is due if there
    /// are parts to gain by it, or if the caller wants it `anyway`.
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
