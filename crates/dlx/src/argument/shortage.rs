//! A shortage in weights that a person can check: as few and as small as can be found.
//!
//! The simplex method's ray has the right direction, but any length and often more rows than it needs.
//! So rows are let go for as long as the relaxation stays infeasible, the ray is rounded at the least scale
//! that keeps it valid, and each weight is then moved towards 0.

use std::sync::Arc;

use super::remainder::gcd;
use crate::lp::{Objective, Relaxation, Solved};
use crate::propagate::Constraints;
use crate::tuning::argument::THINNING;

pub(crate) struct Shortage {
    constraints: Arc<Constraints>,
    relaxation: Relaxation,
    /// A valid ray, once there is one; the row that is being tried without; and when to stop that.
    ray: Option<Vec<i128>>,
    row: usize,
    until: u64,
}

impl Shortage {
    /// It keeps to so many of the longest rows.
    pub fn new(constraints: Arc<Constraints>, longest: usize) -> Self {
        let mut relaxation =
            Relaxation::new(constraints.clone(), Objective::new(&constraints, |_| 0));
        let mut rows = Vec::from_iter(0..constraints.rows.len() as u32);
        rows.sort_by_key(|&row| std::cmp::Reverse(constraints.members.span(row).len()));
        rows.into_iter()
            .skip(longest)
            .for_each(|row| relaxation.bound_row(row, false));
        relaxation.enter(|_| None);
        Self {
            constraints,
            relaxation,
            ray: None,
            row: 0,
            until: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.relaxation.simplex.work
    }

    /// Works for about this long, and tells whether there is no more to do.
    pub fn advance(&mut self, work: u64) -> bool {
        let solved = self.relaxation.solve(work, i128::MAX / 2);
        let is_first = self.ray.is_none();
        match solved {
            Solved::Unfinished => return !is_first && self.work() > self.until,
            Solved::Bounded if is_first => return true,
            Solved::Bounded => self.relaxation.bound_row(self.row as u32, true),
            Solved::Hopeless | Solved::Infeasible => {
                let ray = self.ray.insert(self.relaxation.prices.clone());
                for (row, weight) in ray
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, weight)| weight.abs() < 1 << 16)
                {
                    *weight = 0;
                    self.relaxation.bound_row(row as u32, false);
                }
            }
        }
        self.until = if is_first {
            self.work() + THINNING
        } else {
            self.until
        };
        let mut untried =
            self.ray
                .iter()
                .flatten()
                .enumerate()
                .skip(if is_first { 0 } else { self.row + 1 });
        let Some((row, _)) = untried
            .find(|it| *it.1 != 0)
            .filter(|_| self.work() < self.until)
        else {
            return true;
        };
        self.row = row;
        self.relaxation.bound_row(row as u32, false);
        self.relaxation.enter(|_| None);
        false
    }

    /// A weight for each row, if there is a shortage.
    pub fn weights(&self) -> Option<Vec<i64>> {
        let ray = self.ray.as_ref()?;
        let largest = ray.iter().map(|weight| weight.abs()).max()?.max(1);
        let scaled = |scale: i128| {
            ray.iter()
                .map(|weight| (2 * weight * scale + largest).div_euclid(2 * largest) as i64)
                .collect()
        };
        let mut sums = (1..=64)
            .chain((7..=50).map(|power| 1 << power))
            .map(|scale| Sums::new(&self.constraints, scaled(scale)));
        let mut sums = sums.find(|sums| sums.margin() > 0)?;
        sums.shrink();
        let divisor =
            sums.weights
                .iter()
                .fold(0, |divisor, weight| gcd(weight.unsigned_abs(), divisor)) as i64;
        Some(sums.weights.iter().map(|weight| weight / divisor).collect())
    }
}

/// Weights on the rows, and what each option weighs under them.
struct Sums<'a> {
    constraints: &'a Constraints,
    weights: Vec<i64>,
    options: Vec<i128>,
}

impl<'a> Sums<'a> {
    fn new(constraints: &'a Constraints, weights: Vec<i64>) -> Self {
        let weigh = |variable| {
            constraints
                .columns
                .entries(variable)
                .map(|(row, amount)| i128::from(weights[row as usize]) * i128::from(amount))
                .sum()
        };
        Self {
            constraints,
            options: (0..constraints.options.len() as u32).map(weigh).collect(),
            weights,
        }
    }

    /// The least that a row weighs in a solution.
    fn least(&self, row: usize, weight: i64) -> i128 {
        let bounds = self.constraints.rows[row];
        i128::from(weight)
            * i128::from(if weight > 0 {
                bounds.lo.into()
            } else {
                bounds.hi
            })
    }

    /// The most that the options of a solution weigh.
    fn most(&self) -> i128 {
        self.options.iter().map(|&weight| weight.max(0)).sum()
    }

    /// Positive if the weights show a shortage.
    fn margin(&self) -> i128 {
        self.weights
            .iter()
            .enumerate()
            .map(|(row, &weight)| self.least(row, weight))
            .sum::<i128>()
            - self.most()
    }

    fn shrink(&mut self) {
        let mut margin = self.margin();
        let count = self.options.len() as u32;
        for _ in 0..20 {
            let mut changed = false;
            for row in 0..self.weights.len() {
                let old = self.weights[row];
                let members = || {
                    let options = self
                        .constraints
                        .members
                        .entries(row as u32)
                        .take_while(|it| it.0 < count);
                    options.map(|(variable, amount)| (variable as usize, i128::from(amount)))
                };
                let rise = |new: i64| {
                    let rise = |(at, amount): (usize, i128)| {
                        (self.options[at] + amount * i128::from(new - old)).max(0)
                            - self.options[at].max(0)
                    };
                    members().map(rise).sum::<i128>()
                };
                // A smaller weight is no easier to follow if more options come to weigh something for it.
                let smaller = [0, old / 2, old - old.signum()]
                    .into_iter()
                    .filter(|&new| new != old)
                    .map(|new| (new, rise(new)));
                let mut gains = smaller
                    .filter(|it| it.0 == 0 || it.1 <= 0)
                    .map(|(new, rise)| (new, self.least(row, new) - self.least(row, old) - rise));
                if let Some((new, gain)) = gains.find(|it| margin + it.1 > 0) {
                    members().for_each(|(at, amount)| {
                        self.options[at] += amount * i128::from(new - old)
                    });
                    self.weights[row] = new;
                    margin += gain;
                    changed = true;
                }
            }
            if !changed {
                break;
            }
        }
    }
}
