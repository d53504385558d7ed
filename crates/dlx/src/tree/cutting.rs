//! Rounds of cuts at the top of a tree. They go on while they raise the bound, and cuts that have stopped binding are dropped.

use std::sync::Arc;

use super::Tree;
use super::incumbent::Incumbent;
use super::open_nodes::Node;
use crate::cuts::{Point, fewest_breaches};
use crate::lp::{LpObjective, Relaxation, VariableRole};
use crate::problem::Problem;
use crate::propagate::{Constraints, Cut, Propagator};
use crate::tuning::cuts::{IDLE_ROUNDS, LEAST_GAIN, LEAST_WORTH};

/// Gains are measured against the gap, or against one part in this many of the bound if that is less.
const WIDEST_GAP: i128 = 16;
/// A round gains much only if it adds more than one part in this many of what all the rounds have.
const LEAST_SHARE: i128 = 50;
/// A round adds at most one cut for each item's row, and this many more.
const EXTRA_CUTS: usize = 50;
/// A cut is tight if its sum is within this of its bound.
const TIGHT: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cutting {
    /// The tree has yet to show that it is large.
    Later,
    Now(Rounds),
    Done,
}

/// How the rounds of cuts have gone so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rounds {
    /// The bound before the first round.
    first: Option<i128>,
    /// The bound after the last round that gained much.
    latest: Option<i128>,
    /// The rounds since that one.
    idle: u32,
    /// Whether the tree had no cuts before these rounds.
    is_from_scratch: bool,
}

impl Rounds {
    /// Notes the bound at the start of a round, and gives what all the rounds have gained.
    fn note(&mut self, bound: i128, gap: i128) -> i128 {
        let first = *self.first.get_or_insert(bound);
        let total_gain = bound - first;
        let gain = bound - self.latest.unwrap_or(first).max(first);
        if gain > (total_gain / LEAST_SHARE).max(gap / LEAST_GAIN) {
            self.latest = Some(bound);
            self.idle = 0;
        } else {
            self.idle += 1;
        }
        total_gain
    }

    fn is_very_first(&self) -> bool {
        self.is_from_scratch && self.latest.is_none() && self.idle == 1
    }
}

fn is_tight(cut: &Cut, values: &[f64]) -> bool {
    let sum = cut.sum_at(values);
    sum > cut.hi as f64 - TIGHT || (cut.lo > 0 && sum < f64::from(cut.lo) + TIGHT)
}

impl Tree {
    /// Has the tree look for cuts at its top, which it must not have left yet.
    pub fn begin_cutting(&mut self) {
        self.cutting = Cutting::Now(Rounds {
            first: None,
            latest: None,
            idle: 0,
            is_from_scratch: self.state.constraints.cuts == 0,
        });
    }

    /// With the relaxation at the top solved, changes the cuts if that is due, and tells whether it has.
    pub(super) fn cut(&mut self, problem: &Problem, top: &Node, incumbent: &dyn Incumbent) -> bool {
        let Cutting::Now(mut rounds) = self.cutting else {
            return false;
        };
        let old = self.state.constraints.clone();
        let bound = self.relaxation.bound;
        let gap = (incumbent.ceiling() - bound).min(bound.abs() / WIDEST_GAP);
        let total_gain = rounds.note(bound, gap);

        let mut values = vec![0.0; old.options.len()];
        for &(variable, value) in &self.support {
            values[variable as usize] = value;
        }
        let new_cuts = self.separate(&rounds, &values);
        let is_last = new_cuts.is_empty();
        self.cutting = if is_last {
            Cutting::Done
        } else {
            Cutting::Now(rounds)
        };

        // Cuts that have gained next to nothing would only slow the nodes down.
        let are_worthless = is_last && rounds.is_from_scratch && total_gain < gap / LEAST_WORTH;
        let mut cuts = if are_worthless {
            Vec::new()
        } else {
            self.binding_cuts(&values, is_last)
        };
        if is_last && cuts.len() == old.cuts {
            return false;
        }

        let after_last_row = old.rows.last().map_or(0, |row| row.item + 1);
        let next_number = after_last_row.max(problem.item_count() as u32);
        cuts.extend((next_number..).zip(new_cuts));
        self.rebuild(problem, Arc::new(old.with_cuts(cuts)), top, incumbent);
        true
    }

    /// New cuts that the relaxation's `values` break. There are none once too many rounds have been idle.
    fn separate(&mut self, rounds: &Rounds, values: &[f64]) -> Vec<Cut> {
        let constraints = &self.state.constraints;
        let work = &mut self.earlier.work;
        let mut cuts = Vec::new();
        if rounds.idle <= IDLE_ROUNDS {
            let point = Point {
                state: &self.state,
                values,
                reduced: &self.relaxation.reduced,
            };
            cuts = point.separate(constraints.item_rows() + EXTRA_CUTS, work);
        }
        if rounds.is_very_first()
            && let Some(cut) = fewest_breaches(&self.relaxation, constraints, values, work)
        {
            cuts.push(cut);
        }
        cuts
    }

    /// The present cuts that have a price, with their numbers. Until the last round, those that are merely tight stay too.
    fn binding_cuts(&self, values: &[f64], is_last: bool) -> Vec<(u32, Cut)> {
        let constraints = &self.state.constraints;
        let prices = &self.relaxation.prices[constraints.item_rows()..];
        let mut binding = Vec::new();
        for ((number, cut), &price) in constraints.cuts().zip(prices) {
            if price != 0 || (!is_last && is_tight(&cut, values)) {
                binding.push((number, cut));
            }
        }
        binding
    }

    /// Goes on with other cuts, from the same basis.
    fn rebuild(
        &mut self,
        problem: &Problem,
        constraints: Arc<Constraints>,
        top: &Node,
        incumbent: &dyn Incumbent,
    ) {
        self.state.prove_fixed();
        self.earlier.work +=
            self.state.meter.work + self.relaxation.simplex.work + constraints.work();
        self.state.meter.work = 0;
        let objective = LpObjective::of(problem, &constraints, incumbent.unit().unwrap_or(1));
        let relaxation = Relaxation::new(constraints.clone(), objective);
        let old = std::mem::replace(&mut self.relaxation, relaxation);

        let Some(mut state) = Propagator::new(constraints.clone()) else {
            self.replant(None);
            return;
        };
        let is_consistent = state.assume(self.state.trail.iter().copied());
        if !is_consistent {
            self.replant(None);
            return;
        }

        // The slacks of the new cuts join the old basis.
        let mut basis = old.portable_basis();
        for row in &constraints.rows {
            let slack = VariableRole::Slack { item: row.item };
            if old.variable(slack).is_none() {
                basis.push((slack, 1.0));
            }
        }
        self.relaxation.favour(old.in_play());
        self.relaxation.start_from_portable(&basis);
        self.state = state;
        self.replant(Some(top.clone()));
    }
}
