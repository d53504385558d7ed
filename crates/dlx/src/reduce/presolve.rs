//! The rules, and the passes that apply them until none finds anything.
//!
//! A rule looks at one row or one option at a time, so presolve can pause anywhere. It sees the constraints as they were when its pass
//! began, which is sound since what holds of some options holds of fewer. Forced options follow by unit propagation.

use std::sync::Arc;

use super::{colours, doomed, options};
use crate::problem::{OptionId, Problem};
use crate::proof::Claim;
use crate::propagate::{Constraints, Literal, Propagator};

/// The work of applying a rule once, apart from what the rule counts.
const WORK_PER_STEP: u64 = 20;
/// In the middle of a round, the constraints are narrowed only if more than one in this many variables are fixed.
const WORTH_NARROWING: usize = 16;

/// What must be left of a problem's solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Any one, if there is one.
    One,
    /// This many, such that no solution which is lost is cheaper.
    Cheapest(usize),
    Every,
}

/// The rules, in the order in which they are tried. The cheapest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// Equal and dominated options.
    Options,
    /// Options that conflict with every option of some item.
    Doomed,
    /// The same, where the conflicts are of colours.
    Colours,
    /// Options from which propagation reaches a conflict.
    Probing,
}

impl Rule {
    pub const ALL: &[Self] = &[Self::Options, Self::Doomed, Self::Colours, Self::Probing];

    /// Whether the rule leaves the solutions that must be kept.
    fn keeps(self, keep: Keep) -> bool {
        self != Self::Options || keep != Keep::Every
    }
}

/// Where presolve has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presolved {
    Paused,
    /// The constraints are new and smaller, and there may be more to find.
    Narrowed,
    Finished,
    Infeasible,
}

/// What a rule works with.
pub(super) struct RuleContext<'a> {
    pub problem: &'a Problem,
    pub constraints: &'a Constraints,
    pub state: &'a Propagator,
    /// The literals that it has found to hold.
    pub found: Vec<Literal>,
    pub marks: &'a mut Marks,
    pub work: u64,
}

/// A set of variables or rows that is emptied at no cost.
#[derive(Default)]
pub(super) struct Marks {
    /// The members are those whose stamp is `now`.
    stamps: Vec<u64>,
    now: u64,
}

impl Marks {
    pub fn clear(&mut self) {
        self.now += 1;
    }

    pub fn insert(&mut self, at: u32) {
        self.stamps[at as usize] = self.now;
    }

    pub fn contains(&self, at: u32) -> bool {
        self.stamps[at as usize] == self.now
    }
}

/// A *pass* applies one rule everywhere. A *round* is a pass of each rule.
pub(crate) struct Presolve {
    keep: Keep,
    rules: Vec<Rule>,
    state: Propagator,
    /// The place in `rules` of the one whose pass it is.
    rule: usize,
    /// The row or the option that it looks at next.
    next: u32,
    /// Whether any pass has found something since the first rule's began.
    has_found: bool,
    dominance: options::Dominance,
    marks: Marks,
    /// The options that are out, and have not been taken by the caller.
    pub ruled_out: Vec<OptionId>,
    /// How much of the trail has been searched for such options.
    trail_noted: usize,
    pub work: u64,
}

impl Presolve {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(constraints: Arc<Constraints>, keep: Keep, rules: &[Rule]) -> Option<Self> {
        let stamps = vec![0; constraints.columns.len().max(constraints.rows.len())];
        // A proof cannot say that one option will do in place of another.
        let keep = if constraints.proving().is_some() {
            Keep::Every
        } else {
            keep
        };
        Some(Self {
            keep,
            rules: rules
                .iter()
                .copied()
                .filter(|rule| rule.keeps(keep))
                .collect(),
            rule: 0,
            next: 0,
            has_found: false,
            dominance: options::Dominance::default(),
            marks: Marks { stamps, now: 0 },
            ruled_out: Vec::new(),
            trail_noted: 0,
            work: 0,
            state: Propagator::new(constraints)?,
        })
    }

    /// The constraints as they were when they were last narrowed.
    pub fn constraints(&self) -> &Arc<Constraints> {
        &self.state.constraints
    }

    /// Takes in options that another technique has ruled out, and tells whether any solution may be left.
    pub fn rule_out(&mut self, options: &[OptionId]) -> bool {
        let constraints = self.state.constraints.clone();
        let variables = options
            .iter()
            .filter_map(|&option| constraints.variable(option));
        self.state
            .assume(variables.map(|variable| Literal::new(variable, false)))
    }

    /// Works for about this long.
    pub fn advance(&mut self, problem: &Problem, work: u64) -> Presolved {
        let presolved = self.run(problem, self.work.saturating_add(work));
        self.note_ruled_out();
        presolved
    }

    fn run(&mut self, problem: &Problem, until: u64) -> Presolved {
        loop {
            self.work += std::mem::take(&mut self.state.meter.work);
            let Some(rule) = self.rule_with_steps_left() else {
                match self.end_pass(problem) {
                    Some(presolved) => return presolved,
                    None => continue,
                }
            };
            if self.work >= until {
                return Presolved::Paused;
            }
            let is_feasible = self.apply(rule, problem);
            if !is_feasible {
                return Presolved::Infeasible;
            }
            self.next += 1;
        }
    }

    /// The rule whose pass it is, unless that pass is over.
    fn rule_with_steps_left(&self) -> Option<Rule> {
        let rule = *self.rules.get(self.rule)?;
        let steps = match rule {
            Rule::Options | Rule::Probing => self.constraints().options.len(),
            Rule::Doomed | Rule::Colours => self.constraints().rows.len(),
        };
        ((self.next as usize) < steps).then_some(rule)
    }

    /// Applies a rule to the next row or option, and tells whether any solution may be left.
    fn apply(&mut self, rule: Rule, problem: &Problem) -> bool {
        let mut context = RuleContext {
            problem,
            constraints: &self.state.constraints,
            state: &self.state,
            found: Vec::new(),
            marks: &mut self.marks,
            work: WORK_PER_STEP,
        };
        match rule {
            Rule::Options => self.dominance.find(&mut context, self.next, self.keep),
            Rule::Doomed => doomed::find(&mut context, self.next),
            Rule::Colours => colours::find(&mut context, self.next),
            // Probing changes the state, which the context only lends for reading.
            Rule::Probing => {}
        }
        self.work += context.work;
        let mut found = context.found;
        if rule == Rule::Probing && self.probe_fails(self.next) {
            reached!("failed probe");
            found.push(Literal::new(self.next, false));
        }

        // With any option that is found, propagation reaches a conflict.
        if let Some(proving) = self.state.constraints.proving() {
            for name in proving.literals(&found) {
                proving.propagate(&Claim::any([name])).keep();
            }
        }
        found.is_empty() || self.state.assume(found)
    }

    /// Whether an option is free, and taking it leads to a conflict.
    fn probe_fails(&mut self, option: u32) -> bool {
        if self.state.value(option).is_some() {
            return false;
        }
        self.state.open_level();
        let is_consistent = self.state.assume([Literal::new(option, true)]);
        self.state.backtrack(0);
        !is_consistent
    }

    /// Turns to the next rule, and narrows the constraints if enough has been found. `None` if there is nothing to tell the caller.
    fn end_pass(&mut self, problem: &Problem) -> Option<Presolved> {
        self.rule += 1;
        self.next = 0;
        self.dominance = options::Dominance::default();

        // Probing waits until a round of the other rules finds nothing.
        let ends_round = matches!(self.rules.get(self.rule), None | Some(Rule::Probing));
        let fixed = self.state.trail.len();
        let is_much_fixed = WORTH_NARROWING * fixed > self.constraints().columns.len();
        let narrows = fixed > 0 && (ends_round || is_much_fixed);
        self.has_found |= narrows;
        if ends_round && self.has_found {
            self.has_found = false;
            self.rule = 0;
        }

        if narrows {
            Some(self.narrow(problem))
        } else if self.rule < self.rules.len() {
            None
        } else {
            Some(Presolved::Finished)
        }
    }

    /// Starts afresh on the constraints that the fixed variables leave.
    fn narrow(&mut self, problem: &Problem) -> Presolved {
        self.note_ruled_out();
        let narrowed = self.state.narrowed(problem, &[]);
        self.work += narrowed.work();
        self.trail_noted = 0;
        let Some(state) = Propagator::new(narrowed) else {
            return Presolved::Infeasible;
        };
        self.state = state;
        Presolved::Narrowed
    }

    fn note_ruled_out(&mut self) {
        self.ruled_out
            .extend(self.state.ruled_out(self.trail_noted));
        self.trail_noted = self.state.trail.len();
    }
}
