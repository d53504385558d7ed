//! The rules, and the passes that apply them until none finds anything.
//!
//! A rule looks at one row or one option at a time, so presolve can pause anywhere. It sees the constraints as they were when its pass
//! began, which is sound since what holds of some options holds of fewer. Forced options follow by unit propagation.

use std::sync::Arc;

use super::{colours, doomed, options};
use crate::problem::{OptionId, Problem};
use crate::proof::Claim;
use crate::propagate::{Constraints, Literal, Propagator};

/// What must be left of a problem's solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Any one, if there is one.
    One,
    /// So many that none which is lost is cheaper.
    Cheapest(usize),
    Every,
}

/// In the order in which they are tried, the cheapest first.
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
pub(super) struct Pass<'a> {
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
    stamps: Vec<u64>,
    now: u64,
}

impl Marks {
    pub fn clear(&mut self) {
        self.now += 1;
    }

    pub fn insert(&mut self, at: u32) -> bool {
        std::mem::replace(&mut self.stamps[at as usize], self.now) != self.now
    }

    pub fn contains(&self, at: u32) -> bool {
        self.stamps[at as usize] == self.now
    }
}

pub(crate) struct Presolve {
    keep: Keep,
    rules: Vec<Rule>,
    state: Propagator,
    /// The rule whose pass it is, and the row or the option that is next.
    rule: usize,
    next: u32,
    /// Whether any pass has found something since the first rule's began.
    has_found: bool,
    groups: options::Groups,
    marks: Marks,
    /// The options that are out, and have not been taken by the caller; and how much of the trail those account for.
    pub ruled_out: Vec<OptionId>,
    seen: usize,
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
            groups: options::Groups::default(),
            marks: Marks { stamps, now: 0 },
            ruled_out: Vec::new(),
            seen: 0,
            work: 0,
            state: Propagator::new(constraints)?,
        })
    }

    /// As they were when they were last narrowed.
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
        let until = self.work.saturating_add(work);
        let presolved = loop {
            self.work += std::mem::take(&mut self.state.meter.work);
            let Constraints { rows, options, .. } = &*self.state.constraints;
            let rule = self.rules.get(self.rule).copied();
            let count = if matches!(rule, Some(Rule::Options | Rule::Probing)) {
                options.len()
            } else {
                rows.len()
            };
            match rule.filter(|_| (self.next as usize) < count) {
                Some(_) if self.work >= until => break Presolved::Paused,
                Some(rule) if self.apply(rule, problem) => self.next += 1,
                Some(_) => break Presolved::Infeasible,
                None => match self.end_pass(problem) {
                    Presolved::Paused => {}
                    presolved => break presolved,
                },
            }
        };
        self.note_ruled_out();
        presolved
    }

    /// Tells whether any solution may be left.
    fn apply(&mut self, rule: Rule, problem: &Problem) -> bool {
        let Self {
            state,
            marks,
            next: at,
            ..
        } = self;
        let mut pass = Pass {
            problem,
            constraints: &state.constraints,
            state,
            found: Vec::new(),
            marks,
            work: 20,
        };
        match rule {
            Rule::Options => self.groups.dominate(&mut pass, *at, self.keep),
            Rule::Doomed => doomed::find(&mut pass, *at),
            Rule::Colours => colours::find(&mut pass, *at),
            Rule::Probing => {}
        }
        let Pass {
            mut found, work, ..
        } = pass;
        if rule == Rule::Probing && state.value(*at).is_none() {
            state.open_level();
            let fails = !state.assume([Literal::new(*at, true)]);
            state.backtrack(0);
            if fails {
                reached!("failed probe");
                found.push(Literal::new(*at, false));
            }
        }
        self.work += work;
        // With any option that is found, propagation reaches a conflict.
        if let Some(proving) = state.constraints.proving() {
            proving
                .literals(&found)
                .for_each(|name| _ = proving.propagate(&Claim::any([name])).keep());
        }
        found.is_empty() || state.assume(found)
    }

    /// Narrows the constraints if enough has been found, and turns to the next rule. Probing waits until the others are done.
    fn end_pass(&mut self, problem: &Problem) -> Presolved {
        let old = self.state.constraints.clone();
        let fixed = self.state.trail.len();
        self.rule += 1;
        self.next = 0;
        self.groups = options::Groups::default();
        let ends_round = self
            .rules
            .get(self.rule)
            .is_none_or(|&rule| rule == Rule::Probing);
        let narrows = fixed > 0 && (ends_round || 16 * fixed > old.columns.len());
        self.has_found |= narrows;
        if ends_round && std::mem::take(&mut self.has_found) {
            self.rule = 0;
        }
        if !narrows {
            return if self.rule < self.rules.len() {
                Presolved::Paused
            } else {
                Presolved::Finished
            };
        }
        self.note_ruled_out();
        let narrowed = self.state.narrowed(problem, &[]);
        self.work += narrowed.work();
        self.seen = 0;
        Propagator::new(narrowed).map_or(Presolved::Infeasible, |state| {
            self.state = state;
            Presolved::Narrowed
        })
    }

    fn note_ruled_out(&mut self) {
        self.ruled_out.extend(self.state.ruled_out(self.seen));
        self.seen = self.state.trail.len();
    }
}
