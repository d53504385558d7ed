//! A shortage in weights that a person can check: as few and as small as can be found.
//!
//! The simplex method's ray has the right direction, but any length and often more rows than it needs.
//! So rows are let go for as long as the relaxation stays infeasible, the ray is rounded at the least scale
//! that keeps it valid, and each weight is then moved towards 0.

use std::cmp::Reverse;
use std::sync::Arc;

use super::remainder::gcd;
use crate::lp::{LpObjective, Relaxation, Solved};
use crate::propagate::Constraints;
use crate::tuning::argument::THINNING;

/// A weight of a ray that is smaller than this is rounding error.
const NEGLIGIBLE: i128 = 1 << 16;
/// The most passes in which the weights are moved towards 0.
const MOST_PASSES: usize = 20;

pub(crate) struct Shortage {
    constraints: Arc<Constraints>,
    relaxation: Relaxation,
    /// A valid ray, once there is one.
    ray: Option<Vec<i128>>,
    /// From then on, the row that is being done without on trial.
    trial_row: usize,
    /// The work at which those trials stop.
    until: u64,
}

impl Shortage {
    /// It keeps to so many of the longest rows.
    pub fn new(constraints: Arc<Constraints>, longest: usize) -> Self {
        let objective = LpObjective::new(&constraints, |_| 0);
        let mut relaxation = Relaxation::new(constraints.clone(), objective);
        let mut rows: Vec<u32> = (0..constraints.rows.len() as u32).collect();
        rows.sort_by_key(|&row| Reverse(constraints.members.span(row).len()));
        for row in rows.into_iter().skip(longest) {
            relaxation.release_row(row);
        }
        relaxation.enter(|_| None);
        Self {
            constraints,
            relaxation,
            ray: None,
            trial_row: 0,
            until: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.relaxation.simplex.work
    }

    /// Goes on for about this much work, and tells whether there is no more to do.
    pub fn advance(&mut self, work: u64) -> bool {
        let solved = self.relaxation.solve(work, i128::MAX / 2);
        let is_trial = self.ray.is_some();
        match solved {
            Solved::Unfinished => return is_trial && self.work() > self.until,
            // There is no shortage.
            Solved::Bounded if !is_trial => return true,
            // The shortage needs this row.
            Solved::Bounded => self.relaxation.hold_row(self.trial_row as u32),
            Solved::Hopeless | Solved::Infeasible => self.take_ray(),
        }
        if !is_trial {
            self.until = self.work() + THINNING;
        }
        if self.work() >= self.until {
            return true;
        }

        let first_untried = if is_trial { self.trial_row + 1 } else { 0 };
        let Some(row) = self.next_weighted_row(first_untried) else {
            return true;
        };
        self.trial_row = row;
        self.relaxation.release_row(row as u32);
        self.relaxation.enter(|_| None);
        false
    }

    /// Keeps the relaxation's ray, and lets go of the rows that it does not need.
    fn take_ray(&mut self) {
        let mut ray = self.relaxation.prices.clone();
        for (row, weight) in (0..).zip(&mut ray) {
            if weight.abs() < NEGLIGIBLE {
                *weight = 0;
                self.relaxation.release_row(row);
            }
        }
        self.ray = Some(ray);
    }

    /// The first row from this one on that has a weight in the ray.
    fn next_weighted_row(&self, first: usize) -> Option<usize> {
        let ray = self.ray.as_ref()?;
        (first..ray.len()).find(|&row| ray[row] != 0)
    }

    /// A weight for each row, if there is a shortage.
    pub fn weights(&self) -> Option<Vec<i64>> {
        let ray = self.ray.as_ref()?;
        let largest = ray.iter().map(|weight| weight.abs()).max()?.max(1);
        let rounded_at = |scale: i128| {
            let nearest =
                |weight: &i128| (2 * weight * scale + largest).div_euclid(2 * largest) as i64;
            RowWeights::new(&self.constraints, ray.iter().map(nearest).collect())
        };

        // The largest weight is tried at every small size, and then at powers of two up to that of the ray itself.
        let scales = (1..=64).chain((7..=50).map(|power| 1 << power));
        let mut weights = scales
            .map(rounded_at)
            .find(|weights| weights.margin() > 0)?;
        weights.shrink();

        let sizes = weights.of_rows.iter().map(|weight| weight.unsigned_abs());
        let divisor = sizes.fold(0, gcd) as i64;
        Some(
            weights
                .of_rows
                .iter()
                .map(|weight| weight / divisor)
                .collect(),
        )
    }
}

/// Weights on the rows, and what each option weighs under them.
struct RowWeights<'a> {
    constraints: &'a Constraints,
    of_rows: Vec<i64>,
    of_options: Vec<i128>,
}

impl<'a> RowWeights<'a> {
    fn new(constraints: &'a Constraints, of_rows: Vec<i64>) -> Self {
        let weigh = |variable| {
            constraints
                .columns
                .entries(variable)
                .map(|(row, amount)| i128::from(of_rows[row as usize]) * i128::from(amount))
                .sum()
        };
        Self {
            constraints,
            of_options: (0..constraints.options.len() as u32).map(weigh).collect(),
            of_rows,
        }
    }

    /// The least that a row weighs in a solution, if it has this weight.
    fn least(&self, row: usize, weight: i64) -> i128 {
        let bounds = self.constraints.rows[row];
        let sum = if weight > 0 {
            bounds.lo.into()
        } else {
            bounds.hi
        };
        i128::from(weight) * i128::from(sum)
    }

    /// The least that the rows weigh in a solution, less the most that its options can. It is positive if the weights show a shortage.
    fn margin(&self) -> i128 {
        let rows = self.of_rows.iter().enumerate();
        let need: i128 = rows.map(|(row, &weight)| self.least(row, weight)).sum();
        let surplus: i128 = self.of_options.iter().map(|&weight| weight.max(0)).sum();
        need - surplus
    }

    /// The options of a row, each with what it gains if the row takes this weight.
    fn changes(&self, row: usize, weight: i64) -> impl Iterator<Item = (usize, i128)> + use<'a> {
        let constraints = self.constraints;
        let step = i128::from(weight - self.of_rows[row]);
        constraints
            .members
            .entries(row as u32)
            .take_while(|&(variable, _)| constraints.is_option(variable))
            .map(move |(variable, amount)| (variable as usize, i128::from(amount) * step))
    }

    /// By how much more the options can weigh if a row takes this weight.
    fn surplus_rise(&self, row: usize, weight: i64) -> i128 {
        let rise = |(option, change): (usize, i128)| {
            let old = self.of_options[option];
            (old + change).max(0) - old.max(0)
        };
        self.changes(row, weight).map(rise).sum()
    }

    /// A smaller weight for a row that keeps the margin positive, and the margin that it leaves.
    fn smaller_weight(&self, row: usize, margin: i128) -> Option<(i64, i128)> {
        let old = self.of_rows[row];
        if old == 0 {
            return None;
        }
        for new in [0, old / 2, old - old.signum()] {
            let rise = self.surplus_rise(row, new);
            // A smaller weight is no easier to follow if more options come to weigh something for it.
            if new != 0 && rise > 0 {
                continue;
            }
            let new_margin = margin + self.least(row, new) - self.least(row, old) - rise;
            if new_margin > 0 {
                return Some((new, new_margin));
            }
        }
        None
    }

    /// Moves the weights towards 0, for as long as they still show a shortage.
    fn shrink(&mut self) {
        let mut margin = self.margin();
        for _ in 0..MOST_PASSES {
            let mut has_changed = false;
            for row in 0..self.of_rows.len() {
                let Some((weight, new_margin)) = self.smaller_weight(row, margin) else {
                    continue;
                };
                for (option, change) in self.changes(row, weight) {
                    self.of_options[option] += change;
                }
                self.of_rows[row] = weight;
                margin = new_margin;
                has_changed = true;
            }
            if !has_changed {
                break;
            }
        }
    }
}
