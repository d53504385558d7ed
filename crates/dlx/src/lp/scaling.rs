//! Fitting exact costs, which can be huge, into the precision of the simplex method.
//!
//! The method is given the reduced costs at some prices in place of the costs. That changes no optimum, and lets it tell apart costs that
//! are huge but close. Where its error still matters, a node does that again at its own prices (iterative refinement).

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::relaxation::DEAREST;
use super::{ONE, Relaxation};
use crate::tuning::lp::{LEAST_NOISE, MOST_NOISE, MOST_REFINEMENTS, NOISE};
use crate::tuning::tree::WHOLE;

/// A refinement keeps the reduced costs of up to this many times the error.
const REFINED_ERRORS: i128 = 1000;
/// The simplex method stops only once it is past the ceiling by this share of a unit, and by a tolerance in its own scale.
const CUTOFF_MARGIN: f64 = 0.05;
const CUTOFF_TOLERANCE: f64 = 1e-7;

/// How the numbers of the simplex method stand for exact ones. A price is its offset plus `scale` times what the method says,
/// and so is the objective.
#[derive(Clone, Default)]
pub(super) struct Scaling {
    pub offsets: Vec<i128>,
    objective_offset: i128,
    pub scale: f64,
    /// The reduced costs at the offsets are cut off here, which changes no optimum that matters.
    largest: i128,
}

impl Relaxation {
    /// From now on, gives the simplex method the reduced costs at these prices, cut off at `largest`.
    pub fn rescale(&mut self, prices: Vec<i128>, largest: i128) {
        self.set_costs(prices, largest);
        self.usual_scaling = self.scaling.clone();
        self.refinements = 0;
    }

    /// What a cost of 1 in the simplex method stands for, when a node starts.
    pub fn scale(&self) -> f64 {
        self.usual_scaling.scale
    }

    /// The objective of the simplex method. After a refinement it cannot be compared with that of other nodes, and is not a number.
    pub fn objective(&self) -> f64 {
        if self.refinements == 0 {
            self.simplex.objective()
        } else {
            f64::NAN
        }
    }

    /// The objective at which the simplex method can stop, if solutions must cost at most `ceiling`.
    pub fn cutoff(&self, ceiling: i128) -> f64 {
        let above_offset = (ceiling - self.scaling.objective_offset) as f64;
        (above_offset + CUTOFF_MARGIN * ONE as f64) / self.scaling.scale + CUTOFF_TOLERANCE
    }

    /// If the simplex method's error matters to this node, has it go on with just the costs of about that size. Tells whether it does.
    pub(super) fn refine(&mut self, ceiling: i128) -> bool {
        let least_noise = self.scale() * LEAST_NOISE * self.constraints.rows.len() as f64;
        let is_wide = least_noise > NOISE * ONE as f64;
        let is_cut_off = self.usual_scaling.largest < i128::MAX;
        if !(is_wide || is_cut_off) || self.refinements == MOST_REFINEMENTS {
            return false;
        }

        let error = self.error();
        let is_slight = 4 * error < ceiling - self.bound && 1000 * error < self.bound.abs();
        if error < ONE / 2 || is_slight {
            return false;
        }

        reached!("refinement");
        self.refinements += 1;
        self.set_costs(self.prices.clone(), REFINED_ERRORS * error);
        self.resume();
        true
    }

    pub(super) fn undo_refinements(&mut self) {
        if self.refinements > 0 {
            self.refinements = 0;
            self.set_costs(
                self.usual_scaling.offsets.clone(),
                self.usual_scaling.largest,
            );
        }
    }

    /// By how much the simplex method's solution costs more than the bound.
    fn error(&mut self) -> i128 {
        let support = self.support();
        let mut values = vec![0.0; self.costs.len()];
        for &(variable, value) in &support {
            values[variable as usize] = snapped(value);
        }

        // The bound takes each option as its reduced cost favours, and each row at its cheapest sum.
        let mut error = 0.0;
        for (variable, reduced) in self.reduced_costs() {
            let favoured = if reduced <= 0 { 1.0 } else { 0.0 };
            error += reduced as f64 * (values[variable as usize] - favoured);
        }
        for (row, sum) in self.constraints.row_sums(&support).into_iter().enumerate() {
            error += self.ranges[row].slack_at(self.prices[row], snapped(sum));
        }
        self.simplex.work += 10 * self.costs.len() as u64;
        (error as i128).min(DEAREST)
    }

    /// The reduced cost of every variable of the simplex method at these prices: the options, the breaches and the slacks.
    fn all_reduced_costs(&self, prices: &[i128]) -> impl Iterator<Item = i128> {
        let options =
            (0..self.costs.len() as u32).map(|variable| self.reduced_cost(variable, prices, ONE));
        let breaches = self
            .breaches
            .iter()
            .map(|breach| breach.penalty * ONE - breach.sign() * prices[breach.row as usize]);
        // A slack is minus its row's sum, and one that cannot move needs no cost.
        let slacks = self
            .ranges
            .iter()
            .zip(prices)
            .map(|(range, price)| if range.lo < range.hi { -price } else { 0 });
        options.chain(breaches).chain(slacks)
    }

    /// Gives the simplex method the reduced costs at these offsets, cut off at `largest` and scaled to at most 1.
    fn set_costs(&mut self, offsets: Vec<i128>, largest: i128) {
        let costs: Vec<f64> = self
            .all_reduced_costs(&offsets)
            .map(|cost| cost.clamp(-largest, largest) as f64)
            .collect();
        let scale = costs
            .iter()
            .fold(ONE as f64, |most, cost| most.max(cost.abs()));
        for (scaled, cost) in self.simplex.costs.iter_mut().zip(costs) {
            *scaled = cost / scale;
        }
        self.perturb_costs(scale);
        self.simplex.work += self.constraints.work() / 8;

        let mut objective_offset = self.base;
        for (range, price) in self.ranges.iter().zip(&offsets) {
            if range.lo == range.hi {
                objective_offset += price * i128::from(range.lo);
            }
        }
        self.scaling = Scaling {
            offsets,
            objective_offset,
            scale,
            largest,
        };
    }

    /// Equal costs make the method stall, so that of each option is raised a little: by far less than a unit, if precision allows.
    fn perturb_costs(&mut self, scale: f64) {
        let per_row = NOISE * ONE as f64 / scale / (self.constraints.rows.len() + 1) as f64;
        let noise = per_row.clamp(LEAST_NOISE, MOST_NOISE);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for cost in &mut self.simplex.costs[..self.costs.len()] {
            *cost += noise * random.random_range(0.5..1.0);
        }
    }
}

/// A value, or the whole number that it is within rounding error of.
fn snapped(value: f64) -> f64 {
    let whole = value.round();
    if (value - whole).abs() < WHOLE {
        whole
    } else {
        value
    }
}
