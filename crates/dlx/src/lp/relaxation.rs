//! The linear relaxation of one node, with its bound worked out in integers.
//!
//! Give each row any price `u`, and call an option's cost less the prices of its rows its *reduced cost*.
//! A solution costs the sum of its reduced costs, plus each row's price for each use. So none costs less than
//!
//! ```text
//! sum over rows of min(u * lo, u * hi)  +  sum of the negative reduced costs.
//! ```
//!
//! That holds for any prices, so the simplex method only has to suggest good ones. With no costs, a
//! positive bound shows that there is no solution. Coloured uses are left out, which only weakens it.
//! A soft side holds too, for prices up to its penalty: the simplex method has a column for breaking it.
//!
//! Where options are many, the simplex method sees only those that are *in play*. The others join them when their reduced costs
//! call for that, which is known as sifting.

use std::sync::Arc;

use super::columns::Columns;
use super::objective::{LpObjective, RowRange};
use super::scaling::Scaling;
use super::simplex::{LpStatus, Simplex};
use crate::propagate::Constraints;
use crate::tuning::lp::ALL_IN_PLAY;

/// Exact prices and bounds count in units of cost divided by this. Sums stay far below 2^127.
pub(crate) const ONE: i128 = 1 << 24;
/// No price is ever further from 0 than this.
pub(super) const DEAREST: i128 = 1 << 92;
/// A ray is rounded to whole numbers, of which this is the largest. A reduced cost within the tolerance is then rounding error.
const RAY_LENGTH: f64 = (1_u64 << 50) as f64;
const RAY_TOLERANCE: i128 = 1 << 20;
/// The same for other prices, as a share of the scale.
const PRICING_TOLERANCE: f64 = 1e-9;
/// A node may take this many iterations, and so many more for each row each time that the method is set going.
const FIRST_ITERATIONS: u64 = 1000;
const ITERATIONS_PER_ROW: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solved {
    /// The node has no solution below the cutoff.
    Hopeless,
    /// It has none at all, as [`Relaxation::ray`] shows.
    Infeasible,
    /// The bound and the reduced costs are as good as they will get.
    Bounded,
    Unfinished,
}

/// A column that breaks a soft side of a row, at a penalty for each unit.
#[derive(Clone, Copy)]
pub(super) struct Breach {
    pub row: u32,
    /// Whether it makes up for a sum that is too low, rather than too high.
    pub is_short: bool,
    pub penalty: i128,
    /// By how much the side can be broken.
    width: u64,
}

impl Breach {
    /// Its entry in its row.
    pub fn sign(&self) -> i128 {
        if self.is_short { 1 } else { -1 }
    }
}

/// The breaches that can happen, by row, and the lower side first.
fn breaches(constraints: &Constraints, ranges: &[RowRange]) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for (row, range) in (0..).zip(ranges) {
        let mut add = |is_short, penalty: Option<i128>, width| {
            if let Some(penalty) = penalty
                && width > 0
            {
                breaches.push(Breach {
                    row,
                    is_short,
                    penalty,
                    width,
                });
            }
        };
        let reach = constraints.rows[row as usize].reach;
        add(true, range.short, range.lo);
        add(false, range.over, reach.saturating_sub(range.hi));
    }
    breaches
}

/// The linear program: a column for each option, and then one for each breach.
fn simplex(constraints: &Constraints, ranges: &[RowRange], breaches: &[Breach]) -> Simplex {
    let options = constraints.options.len() as u32;
    let mut columns = Columns::default();
    for variable in 0..options {
        let entries = constraints.columns.entries(variable);
        columns.push(entries.map(|(row, amount)| (row, amount.into())));
    }
    for breach in breaches {
        columns.push([(breach.row, breach.sign() as f64)]);
    }

    let sums: Vec<[f64; 2]> = ranges.iter().map(RowRange::sums).collect();
    let mut simplex = Simplex::new(Arc::new(columns), &sums);
    for (variable, breach) in (options..).zip(breaches) {
        simplex.set_range(variable, breach.width as f64);
    }
    simplex
}

/// The largest price at which no sum over these rows overflows.
fn dearest_price(constraints: &Constraints, ranges: &[RowRange]) -> i128 {
    let mut volume = 0;
    for (row, range) in constraints.rows.iter().zip(ranges) {
        volume += i128::from(row.reach.max(range.hi));
    }
    DEAREST.min((DEAREST << 30) / volume.max(1))
}

/// What the present prices are.
#[derive(Clone, Copy)]
enum Prices {
    OfBound,
    OfRay,
}

#[derive(Clone)]
pub(crate) struct Relaxation {
    pub(super) constraints: Arc<Constraints>,
    pub simplex: Simplex,
    /// The cost of each option's variable.
    pub(super) costs: Vec<i128>,
    /// What every solution costs, times [`ONE`].
    pub(super) base: i128,
    pub(super) ranges: Vec<RowRange>,
    pub(super) breaches: Vec<Breach>,
    /// No price is further from 0, so that no sum overflows.
    dearest: i128,
    /// How the simplex method sees the costs now, and how it does at the start of each node.
    pub(super) scaling: Scaling,
    pub(super) usual_scaling: Scaling,
    /// How often this node has changed the scaling.
    pub(super) refinements: u32,
    /// The variables that are free at this node, and those that are true.
    pub free: Vec<u32>,
    taken: Vec<u32>,
    /// For each option's variable, whether the simplex method sees it.
    pub(super) in_play: Vec<bool>,
    /// The iteration at which to stop waiting for the optimum, in case the method is going round in circles.
    last_iteration: u64,
    /// The bound, the prices that give it, and the reduced costs of the free variables.
    pub bound: i128,
    pub prices: Vec<i128>,
    pub reduced: Vec<i128>,
}

impl Relaxation {
    /// [`enter`](Self::enter) must come next.
    pub fn new(
        constraints: Arc<Constraints>,
        LpObjective {
            costs,
            base,
            ranges,
        }: LpObjective,
    ) -> Self {
        let options = constraints.options.len();
        let rows = constraints.rows.len();
        let breaches = breaches(&constraints, &ranges);
        let are_all_in_play = options <= ALL_IN_PLAY * rows + 200;
        let mut relaxation = Self {
            simplex: simplex(&constraints, &ranges, &breaches),
            costs,
            base: base * ONE,
            dearest: dearest_price(&constraints, &ranges),
            ranges,
            breaches,
            scaling: Scaling::default(),
            usual_scaling: Scaling::default(),
            refinements: 0,
            free: (0..options as u32).collect(),
            taken: Vec::new(),
            in_play: vec![are_all_in_play; options],
            last_iteration: 0,
            bound: 0,
            prices: vec![0; rows],
            reduced: vec![0; options],
            constraints,
        };
        relaxation.rescale(vec![0; rows], i128::MAX);
        relaxation.simplex.work += relaxation.constraints.work() / 8;

        if !are_all_in_play {
            relaxation.choose_first_in_play();
        }
        let basis = relaxation.crash();
        if !basis.is_empty() {
            relaxation.start_from(&basis);
        }
        relaxation
    }

    /// The options whose values are not 0, ascending, with those values.
    pub fn support(&self) -> Vec<(u32, f64)> {
        let mut support = self.simplex.support();
        let options =
            support.partition_point(|&(variable, _)| self.constraints.is_option(variable));
        support.truncate(options);
        support
    }

    /// Each free variable with its reduced cost.
    pub fn reduced_costs(&self) -> impl Iterator<Item = (u32, i128)> {
        self.free
            .iter()
            .map(|&variable| (variable, self.reduced[variable as usize]))
    }

    /// No solution costs less, whatever the prices.
    pub fn floor(&self) -> i128 {
        self.base + ONE * self.costs.iter().map(|&cost| cost.min(0)).sum::<i128>()
    }

    /// Moves to the node at which the variables have these values.
    pub fn enter(&mut self, value: impl Fn(u32) -> Option<bool>) {
        self.undo_refinements();
        self.free.clear();
        self.taken.clear();
        for variable in 0..self.costs.len() as u32 {
            let mut value = value(variable);
            match value {
                None => self.free.push(variable),
                Some(true) => self.taken.push(variable),
                Some(false) => {}
            }
            if value.is_none() && !self.in_play[variable as usize] {
                value = Some(false);
            }
            self.simplex.set(variable, value);
        }
        self.simplex.work += 6 * self.costs.len() as u64;
        self.last_iteration = self.simplex.iterations + FIRST_ITERATIONS;
        self.resume();
    }

    /// Readies the simplex method after a change of bounds or costs, and allows it more iterations.
    pub(super) fn resume(&mut self) {
        self.last_iteration += ITERATIONS_PER_ROW * self.constraints.rows.len() as u64;
        self.simplex.refresh();
    }

    /// Starts the simplex method from this basis, whose options come into play. `enter` must follow.
    pub fn start_from(&mut self, basis: &[(u32, f32)]) {
        for &(variable, _) in basis {
            if self.constraints.is_option(variable) {
                self.in_play[variable as usize] = true;
            }
        }
        self.simplex.set_basis(basis);
    }

    /// Holds a row to its bounds. `enter` must follow.
    pub fn hold_row(&mut self, row: u32) {
        self.simplex
            .bound_row(row, self.ranges[row as usize].sums());
    }

    /// Lets a row have any sum. `enter` must follow.
    pub fn release_row(&mut self, row: u32) {
        let reach = self.constraints.rows[row as usize].reach;
        self.simplex.bound_row(row, [0.0, reach as f64]);
    }

    /// After [`Solved::Infeasible`], the weight of each row in a shortage.
    pub fn ray(&self) -> impl Iterator<Item = i64> {
        self.prices.iter().map(|&weight| weight as i64)
    }

    pub fn in_play(&self) -> impl Iterator<Item = u32> {
        (0..self.in_play.len() as u32).filter(|&variable| self.in_play[variable as usize])
    }

    /// Puts these variables in play. `enter` must follow.
    pub fn favour(&mut self, variables: impl Iterator<Item = u32>) {
        for variable in variables {
            self.in_play[variable as usize] = true;
        }
    }

    /// Works on the node, for solutions that cost at most `ceiling`.
    pub fn solve(&mut self, work: u64, ceiling: i128) -> Solved {
        let until = self.simplex.work.saturating_add(work);
        let mut cutoff = self.cutoff(ceiling);
        loop {
            let work_left = until.saturating_sub(self.simplex.work);
            let status = self.simplex.run(work_left, cutoff);
            if status == LpStatus::Unfinished && self.simplex.iterations < self.last_iteration {
                return Solved::Unfinished;
            }

            if status == LpStatus::Infeasible {
                let margin = self.evaluate_ray();
                if margin > 0 {
                    reached!("infeasible relaxation");
                    return Solved::Infeasible;
                }
                let has_widened = self.widen(Prices::OfRay);
                if has_widened {
                    continue;
                }
            }

            let bound = self.update_bound();
            if bound > ceiling {
                return Solved::Hopeless;
            }
            // The method has run out of iterations, so this bound has to do.
            if status == LpStatus::Unfinished {
                return Solved::Bounded;
            }
            let has_widened = self.widen(Prices::OfBound);
            if has_widened {
                continue;
            }

            match status {
                // The exact bound does not bear the cutoff out, so the method goes on to its optimum.
                LpStatus::Cutoff => cutoff = f64::INFINITY,
                LpStatus::Optimal => {
                    let has_refined = self.refine(ceiling);
                    if !has_refined {
                        return Solved::Bounded;
                    }
                    cutoff = self.cutoff(ceiling);
                }
                LpStatus::Infeasible | LpStatus::Unfinished => return Solved::Bounded,
            }
        }
    }

    /// Takes the simplex method's ray as the prices, and gives their bound with no costs. If that is positive, there is no solution.
    fn evaluate_ray(&mut self) -> i128 {
        let ray = self.simplex.ray();
        let largest = ray.iter().fold(0.0, |most, weight| weight.abs().max(most));
        let rounded = |weight: &f64| (weight / largest * RAY_LENGTH) as i128;
        self.evaluate(ray.iter().map(rounded).collect(), 0)
    }

    /// Works out the bound from the simplex method's present prices.
    pub fn update_bound(&mut self) -> i128 {
        let Scaling { offsets, scale, .. } = &self.scaling;
        let exact = |(price, &offset): (f64, &i128)| {
            let price = offset.saturating_add((price * scale) as i128);
            price.clamp(-self.dearest, self.dearest)
        };
        let prices = self
            .simplex
            .prices()
            .into_iter()
            .zip(offsets)
            .map(exact)
            .collect();
        self.bound = self.base + self.evaluate(prices, ONE);
        self.bound
    }

    /// The cost of a variable times `unit`, less the prices of its rows.
    #[inline]
    pub(super) fn reduced_cost(&self, variable: u32, prices: &[i128], unit: i128) -> i128 {
        let columns = &self.constraints.columns;
        let paid: i128 = if columns.has_amounts() {
            let entries = columns.entries(variable);
            entries
                .map(|(row, amount)| prices[row as usize] * i128::from(amount))
                .sum()
        } else {
            let rows = columns.get(variable);
            rows.iter().map(|&row| prices[row as usize]).sum()
        };
        self.costs[variable as usize] * unit - paid
    }

    /// The sum at the top of this file, with each cost times `unit`. It keeps the prices and the reduced costs.
    fn evaluate(&mut self, mut prices: Vec<i128>, unit: i128) -> i128 {
        let mut bound = 0;
        for (price, range) in prices.iter_mut().zip(&self.ranges) {
            *price = range.clamp(*price, unit);
            bound += *price * i128::from(range.cheapest_sum(*price));
        }
        for &variable in &self.taken {
            bound += self.reduced_cost(variable, &prices, unit);
        }
        for &variable in &self.free {
            let reduced = self.reduced_cost(variable, &prices, unit);
            self.reduced[variable as usize] = reduced;
            bound += reduced.min(0);
        }

        let per_variable = 25 + 3 * self.constraints.columns.size() / (self.costs.len() + 1);
        self.simplex.work += (self.free.len() * per_variable + 40 * prices.len()) as u64;
        self.prices = prices;
        bound
    }

    /// Puts in play the free variables with the most negative reduced costs, and tells whether there are any.
    /// Against a ray, it takes those that are cheapest for their weight.
    fn widen(&mut self, prices: Prices) -> bool {
        let tolerance = match prices {
            Prices::OfBound => (PRICING_TOLERANCE * self.scaling.scale) as i128,
            Prices::OfRay => RAY_TOLERANCE,
        };
        let mut wanted = Vec::new();
        for (variable, reduced) in self.reduced_costs() {
            if self.in_play[variable as usize] || reduced >= -tolerance {
                continue;
            }
            let cost = match prices {
                Prices::OfBound => 1.0,
                Prices::OfRay => self.costs[variable as usize].max(0) as f64 + 1.0,
            };
            wanted.push((reduced as f64 / cost, variable));
        }
        if wanted.is_empty() {
            return false;
        }

        reached!("pricing");
        let most = 2 * self.constraints.rows.len() + 100;
        for variable in least(wanted, most) {
            self.in_play[variable as usize] = true;
            self.simplex.set(variable, None);
        }
        self.resume();
        true
    }
}

/// The `count` variables with the least keys, in no order. Ties go to the lower variable.
pub(crate) fn least(mut keyed: Vec<(f64, u32)>, count: usize) -> impl Iterator<Item = u32> {
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, |(key, variable), (other_key, other)| {
            key.total_cmp(other_key).then(variable.cmp(other))
        });
    }
    keyed.into_iter().take(count).map(|(_, variable)| variable)
}
