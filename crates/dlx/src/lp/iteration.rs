//! One iteration of the dual simplex method.
//!
//! Steepest-edge pricing (Forrest and Goldfarb) picks the variable that leaves. The bound-flipping ratio test picks the one that enters:
//! it steps past every variable that can be moved to its other bound while the objective still rises.

use std::cmp::Ordering;

use super::simplex::{LpStatus, Simplex};
use super::vertex::{DOWN, STILL, UP, Vertex};
use crate::tuning::lp::{PIVOT, PRIMAL};

/// The factors are worn if a pivot differs by this share between its row and its column.
const PIVOT_DRIFT: f64 = 1e-6;
/// The ratio test takes no pivot below this share of the largest that it has passed.
const LEAST_PIVOT_SHARE: f64 = 0.1;
/// Rounding error may not take a steepest-edge weight below this.
const LEAST_WEIGHT: f64 = 1e-4;

/// A variable whose reduced cost reaches zero after a dual step of `ratio`.
#[derive(Clone, Copy, Default)]
pub(super) struct Breakpoint {
    ratio: f64,
    /// The size of its entry in the row of the tableau.
    pivot: f64,
    variable: u32,
}

impl Breakpoint {
    fn order(&self, other: &Self) -> Ordering {
        self.ratio
            .total_cmp(&other.ratio)
            .then(self.variable.cmp(&other.variable))
    }
}

impl Simplex {
    /// One pivot, or the reason why there is none.
    pub(super) fn iterate(&mut self, cutoff: f64) -> Option<LpStatus> {
        if self.vertex.objective > cutoff {
            return Some(LpStatus::Cutoff);
        }

        // A basic variable that is out of bounds leaves.
        self.work += 500 + 10 * self.vertex.suspects.len() as u64;
        let Some(position) = self.vertex.leaving() else {
            return Some(LpStatus::Optimal);
        };
        let excess = self.vertex.excess(position);
        self.sign = excess.signum();
        self.iterations += 1;

        // Its row of the tableau tells which variable enters.
        self.find_rows(position);
        let Some(passed) = self.ratio_test(excess.abs()) else {
            return Some(LpStatus::Infeasible);
        };
        let Breakpoint {
            variable, pivot, ..
        } = self.breakpoints[passed];
        self.find_entering_column(variable);

        // The pivot has now been worked out from its row and from its column. If they differ, the factors are worn.
        let drift = (self.entering.values[position].abs() - pivot).abs();
        if drift > PIVOT_DRIFT * pivot && self.factor.updates() > 0 {
            // This makes `run` factor again.
            self.updating = u64::MAX / 2;
            return None;
        }

        self.flip(passed);
        self.update_weights(position);
        self.pivot(position, variable as usize);
        None
    }

    /// Works out the rows of the inverse and of the tableau at a position.
    fn find_rows(&mut self, position: usize) {
        self.inverse_row.clear();
        self.inverse_row.add_at(position as u32, 1.0);
        self.work += self.factor.backward(&mut self.inverse_row);

        // The row of the tableau is taken to be dense if rows of average length would fill a third of it.
        let is_dense = self.inverse_row.count() * self.by_row.size()
            > self.costs.len() * self.vertex.basis.len() / 3;
        self.tableau_row.reset(is_dense);
        let first_slack = self.first_slack();
        self.inverse_row.for_each(|at, value| {
            let row = self.factor.rows[at];
            let length = self.by_row.add_to(&mut self.tableau_row, value, row);
            self.tableau_row.add_at(first_slack + row, value);
            self.work += 30 + 2 * length as u64;
        });
        self.work += 6 * self.tableau_row.count() as u64 + self.costs.len() as u64 / 8;
    }

    fn find_entering_column(&mut self, variable: u32) {
        let mut column = std::mem::take(&mut self.entering);
        column.clear();
        self.add_column(&mut column, 1.0, variable);
        self.work += self.factor.forward(&mut column);
        self.entering = column;
    }

    /// Puts the breakpoints that a step may reach at the start of `breakpoints`, in no order, and gives their number.
    fn find_breakpoints(&mut self, excess: f64) -> usize {
        let Vertex {
            reduced,
            directions,
            ..
        } = &self.vertex;
        let breakpoints = &mut self.breakpoints;
        breakpoints.resize(self.costs.len() + 1, Breakpoint::default());
        let sign = self.sign;

        // No step passes a variable that can take up the whole excess by itself.
        let mut longest_step = f64::MAX;
        let mut count = 0;
        self.tableau_row.for_each(|at, value| {
            let direction = f64::from(directions[at]);
            let pivot = sign * direction * value;
            let distance = direction * reduced[at];
            // This is branch-free, since `is_near` cannot be predicted: each variable is stored, and then counted or not.
            let is_near = (pivot > PIVOT) & (distance <= longest_step * pivot);
            breakpoints[count] = Breakpoint {
                ratio: distance,
                pivot,
                variable: at as u32,
            };
            count += usize::from(is_near);
            if is_near & (pivot >= excess) {
                longest_step = distance.max(0.0) / pivot;
            }
        });

        // Only those that are kept are worth a division.
        for breakpoint in &mut breakpoints[..count] {
            breakpoint.ratio = breakpoint.ratio.max(0.0) / breakpoint.pivot;
        }
        self.work += 20 * count as u64;
        count
    }

    /// Finds the breakpoint at which the objective stops rising, if it ever does. Those before it are to be flipped.
    fn ratio_test(&mut self, excess: f64) -> Option<usize> {
        let count = self.find_breakpoints(excess);
        let breakpoints = &mut self.breakpoints[..count];
        let mut slope = excess;
        let mut sorted = 0;
        let mut largest_pivot = 0.0_f64;
        for at in 0..count {
            // Most steps end early, so the breakpoints are sorted only in batches, which grow.
            if at == sorted {
                sorted = (4 * sorted + 8).min(count);
                breakpoints[at..].select_nth_unstable_by(sorted - at - 1, Breakpoint::order);
                breakpoints[at..sorted].sort_unstable_by(Breakpoint::order);
            }

            let Breakpoint {
                pivot, variable, ..
            } = breakpoints[at];
            let [lower, upper] = self.vertex.bounds[variable as usize];
            slope -= pivot * (upper - lower);
            largest_pivot = largest_pivot.max(pivot);
            if slope <= PRIMAL {
                // A shorter step is better than a small pivot.
                let is_stable =
                    |breakpoint: &Breakpoint| breakpoint.pivot >= LEAST_PIVOT_SHARE * largest_pivot;
                return breakpoints[..=at].iter().rposition(is_stable);
            }
        }
        None
    }

    /// Moves the variables of the first `count` breakpoints to their other bounds.
    fn flip(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let mut sum = std::mem::take(&mut self.column_sum);
        sum.clear();
        for breakpoint in &self.breakpoints[..count] {
            let variable = breakpoint.variable as usize;
            let before = self.vertex.resting(variable);
            self.vertex.directions[variable] *= -1;
            let change = self.vertex.resting(variable) - before;
            self.vertex.objective += self.vertex.reduced[variable] * change;
            self.add_column(&mut sum, change, breakpoint.variable);
        }
        self.work += self.factor.forward(&mut sum);
        self.work += 100 * count as u64;
        self.vertex.shift(1.0, &sum);
        self.column_sum = sum;
    }

    /// Updates the steepest-edge weights for a pivot at this position of `entering`.
    fn update_weights(&mut self, position: usize) {
        let products = &mut self.scratch;
        products.clear();
        let mut own_weight = 0.0;
        self.inverse_row.for_each(|at, value| {
            own_weight += value * value;
            products.add_at(at as u32, value);
        });
        self.work += self.factor.forward(products);
        self.work += 25 * self.entering.count() as u64;

        let weights = &mut self.vertex.weights;
        let pivot = self.entering.values[position];
        self.entering.for_each(|at, value| {
            let ratio = value / pivot;
            let change = ratio * (ratio * own_weight - 2.0 * products.values[at]);
            weights[at] = (weights[at] + change).max(LEAST_WEIGHT);
        });
        weights[position] = (own_weight / (pivot * pivot)).max(LEAST_WEIGHT);
    }

    /// Exchanges the variable at a position for the one whose column is in `entering`.
    fn pivot(&mut self, position: usize, variable: usize) {
        let vertex = &mut self.vertex;
        let pivot = self.entering.values[position];
        let leaving = vertex.basis[position] as usize;
        let [lower, upper] = vertex.bounds[leaving];
        let is_above = self.sign > 0.0;

        // The primal step takes the variable that leaves to the bound that it has broken.
        let target = if is_above { upper } else { lower };
        let primal_step = (vertex.values[position] - target) / pivot;
        vertex.objective += vertex.reduced[variable] * primal_step;
        vertex.shift(primal_step, &self.entering);
        vertex.values[position] = vertex.resting(variable) + primal_step;

        // The dual step takes the reduced cost of the variable that enters to 0.
        let dual_step = vertex.reduced[variable] / pivot;
        self.tableau_row.take_from(dual_step, &mut vertex.reduced);
        vertex.reduced[leaving] = -dual_step;

        vertex.directions[leaving] = if lower == upper {
            STILL
        } else if is_above {
            DOWN
        } else {
            UP
        };
        vertex.directions[variable] = STILL;
        vertex.basis[position] = variable as u32;
        self.factor.update(position, &self.entering);
        self.updating += 5 * self.factor.update_work();
    }
}
