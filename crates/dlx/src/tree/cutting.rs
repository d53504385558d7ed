//! Rounds of cuts at the top of a tree. They go on while they raise the bound, and cuts that have stopped binding are dropped.

use std::sync::Arc;

use super::Tree;
use super::frontier::Node;
use super::incumbent::Incumbent;
use crate::cuts::{Point, fewest_breaches};
use crate::lp::{Basis, Objective, Relaxation, Role};
use crate::problem::Problem;
use crate::propagate::{Constraints, Cut, Propagator};
use crate::tuning::cuts::{IDLE_ROUNDS, LEAST_GAIN, LEAST_WORTH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cutting {
    /// The tree has yet to show that it is large.
    Later,
    /// The bound before the first round and after the last that gained much, and the rounds since that; and whether it began with no cuts.
    Now {
        first: Option<i128>,
        latest: i128,
        idle: u32,
        is_new: bool,
    },
    Done,
}

impl Tree {
    /// Has it look for cuts at its top, which it must not have left yet.
    pub fn begin_cutting(&mut self) {
        self.cutting = Cutting::Now {
            first: None,
            latest: i128::MIN,
            idle: 0,
            is_new: self.state.constraints.cuts == 0,
        };
    }

    /// With the relaxation at the top solved, changes the cuts if that is due, and tells whether it has.
    pub(super) fn cut(&mut self, problem: &Problem, top: &Node, incumbent: &dyn Incumbent) -> bool {
        let Cutting::Now {
            first,
            latest,
            idle,
            is_new,
        } = self.cutting
        else {
            return false;
        };
        let old = self.state.constraints.clone();
        let bound = self.relaxation.bound;
        let first = first.unwrap_or(bound);
        let gap = (incumbent.ceiling() - bound).min(bound.abs() / 16);
        let has_gained = bound - latest.max(first) > ((bound - first) / 50).max(gap / LEAST_GAIN);
        let (latest, idle) = if has_gained {
            (bound, 0)
        } else {
            (latest, idle + 1)
        };
        let mut values = vec![0.0; old.options.len()];
        self.support
            .iter()
            .for_each(|&(variable, value)| values[variable as usize] = value);
        let point = Point {
            state: &self.state,
            values: &values,
            reduced: &self.relaxation.reduced,
        };
        let most = old.rows.len() - old.cuts + 50;
        let mut new = if idle <= IDLE_ROUNDS {
            point.separate(most, &mut self.earlier.work)
        } else {
            Vec::new()
        };
        if is_new && latest == i128::MIN && idle == 1 {
            new.extend(fewest_breaches(
                &self.relaxation,
                &old,
                &values,
                &mut self.earlier.work,
            ));
        }
        let is_last = new.is_empty();
        self.cutting = if is_last {
            Cutting::Done
        } else {
            Cutting::Now {
                first: Some(first),
                latest,
                idle,
                is_new,
            }
        };

        // Cuts that have gained next to nothing would only slow the nodes down.
        let is_worthless = is_last && is_new && bound - first < gap / LEAST_WORTH;
        let prices = &self.relaxation.prices[old.rows.len() - old.cuts..];
        let binds = |(Cut { terms, lo, hi, .. }, price): (&Cut, &i128)| {
            let sum: f64 = terms
                .iter()
                .map(|it| values[it.0 as usize] * f64::from(it.1))
                .sum();
            *price != 0
                || !is_last && (sum > *hi as f64 - 0.01 || sum < f64::from(*lo) + 0.01 && *lo > 0)
        };
        let mut cuts = Vec::from_iter(
            old.cuts()
                .zip(prices)
                .filter(|(it, price)| !is_worthless && binds((&it.1, price)))
                .map(|it| it.0),
        );
        if is_last && cuts.len() == old.cuts {
            return false;
        }
        let next = old
            .rows
            .last()
            .map_or(0, |row| row.item + 1)
            .max(problem.item_count() as u32);
        cuts.extend((next..).zip(new));
        self.rebuild(problem, Arc::new(old.with_cuts(cuts)), top, incumbent);
        true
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
        let objective = Objective::of(problem, &constraints, incumbent.unit().unwrap_or(1));
        let old = std::mem::replace(
            &mut self.relaxation,
            Relaxation::new(constraints.clone(), objective),
        );
        let fixed = self.state.trail.clone();
        self.state.meter.work = 0;
        let mut state = Propagator::new(constraints.clone());
        let Some(state) = state.take_if(|state| state.assume(fixed)) else {
            return self.replant(None);
        };
        let kept = old
            .simplex
            .basis()
            .into_iter()
            .filter_map(|it| Some((self.relaxation.variable(old.role(it.0))?, it.1)));
        let new = constraints
            .rows
            .iter()
            .map(|row| Role::Slack(row.item))
            .filter(|&it| old.variable(it).is_none());
        let basis: Basis = kept
            .chain(new.filter_map(|it| Some((self.relaxation.variable(it)?, 1.0))))
            .collect();
        self.relaxation.favour(old.in_play());
        self.relaxation.start_from(&basis);
        self.state = state;
        self.replant(Some(top.clone()));
    }
}
