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

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::columns::Columns;
use super::objective::{Objective, Span};
use super::simplex::{LpStatus, Simplex};
use crate::problem::OptionId;
use crate::propagate::Constraints;
use crate::tuning::lp::{
    ALL_IN_PLAY, FIRST_IN_PLAY, LEAST_NOISE, MOST_NOISE, MOST_REFINEMENTS, NOISE,
};
use crate::tuning::tree::WHOLE;

/// Exact prices and bounds count in units of cost divided by this. Sums stay far below 2^127.
pub(crate) const ONE: i128 = 1 << 24;
const DEAREST: i128 = 1 << 92;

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

/// An option, or the breach of an item's lower or upper bound, or its slack.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Option(OptionId),
    Breach(u32, bool),
    Slack(u32),
}

#[derive(Clone)]
pub(crate) struct Relaxation {
    constraints: Arc<Constraints>,
    pub simplex: Simplex,
    /// The cost of each option's variable, and what every solution costs.
    costs: Vec<i128>,
    base: i128,
    spans: Vec<Span>,
    /// The columns after the options', which break a soft side: its row, the sign of the entry, and the penalty.
    breaches: Vec<(u32, i128, i128)>,
    /// No price is further from 0, so that no sum overflows.
    dearest: i128,
    /// A price is its offset plus `scale` times what the simplex method says, and so is the objective.
    offsets: Vec<i128>,
    objective_offset: i128,
    scale: f64,
    /// The offsets, the cut-off and the scale that each node starts with; and how often this one has changed those.
    scaling: (Vec<i128>, i128, f64),
    refinements: u32,
    /// The variables that are free at this node, and those that are true.
    pub free: Vec<u32>,
    taken: Vec<u32>,
    /// Whether the simplex method sees a variable. The others join it when their reduced costs call for that.
    in_play: Vec<bool>,
    /// The iteration at which to stop waiting for the optimum, in case the method is going round in circles.
    last_iteration: u64,
    /// The bound, the prices that give it, and the reduced costs of the free variables.
    pub bound: i128,
    pub prices: Vec<i128>,
    pub reduced: Vec<i128>,
}

impl Relaxation {
    /// [`enter`](Self::enter) must come next.
    pub fn new(constraints: Arc<Constraints>, Objective { costs, base, spans }: Objective) -> Self {
        let options = constraints.options.len();
        let rows = constraints.rows.len();
        let mut columns = Columns::default();
        for at in 0..options as u32 {
            columns.push(
                constraints
                    .columns
                    .entries(at)
                    .map(|(row, amount)| (row, amount.into())),
            );
        }
        let mut breaches = Vec::new();
        let mut widths = Vec::new();
        for ((span, row), at) in spans.iter().zip(&constraints.rows).zip(0..) {
            for (sign, penalty, width) in [
                (1, span.short, span.lo),
                (-1, span.over, row.reach.saturating_sub(span.hi)),
            ] {
                if let Some(penalty) = penalty.filter(|_| width > 0) {
                    columns.push([(at, sign as f64)]);
                    breaches.push((at, sign, penalty));
                    widths.push(width as f64);
                }
            }
        }
        let mut simplex = Simplex::new(
            Arc::new(columns),
            &Vec::from_iter(spans.iter().map(Span::sums)),
        );
        widths
            .into_iter()
            .zip(options as u32..)
            .for_each(|(width, variable)| simplex.set_range(variable, width));
        let volume: i128 = constraints
            .rows
            .iter()
            .zip(&spans)
            .map(|(row, span)| i128::from(row.reach.max(span.hi)))
            .sum();
        let mut relaxation = Self {
            simplex,
            costs,
            base: base * ONE,
            spans,
            breaches,
            dearest: DEAREST.min((DEAREST << 30) / volume.max(1)),
            offsets: vec![0; rows],
            objective_offset: 0,
            scale: 1.0,
            scaling: Default::default(),
            refinements: 0,
            free: (0..options as u32).collect(),
            taken: Vec::new(),
            in_play: vec![options <= ALL_IN_PLAY * rows + 200; options],
            last_iteration: 0,
            bound: 0,
            prices: vec![0; rows],
            reduced: vec![0; options],
            constraints,
        };
        relaxation.rescale(vec![0; rows], i128::MAX);
        relaxation.simplex.work += relaxation.constraints.work() / 8;
        // To begin with, each row brings the few options that cost least for each of their rows.
        let Self {
            constraints,
            costs,
            in_play,
            spans,
            ..
        } = &mut relaxation;
        if in_play.first() == Some(&false) {
            let rates: Vec<f64> = (costs.iter().zip(0..))
                .map(|(&cost, at)| (cost as f64 + 1.0) / constraints.columns.span(at).len() as f64)
                .collect();
            for (row, at) in spans.iter().zip(0..).filter(|(row, _)| row.lo > 0) {
                let members = constraints
                    .members
                    .get(at)
                    .iter()
                    .map(|&it| (rates[it as usize], it))
                    .collect();
                least(members, FIRST_IN_PLAY.saturating_mul(row.lo as usize))
                    .for_each(|variable| in_play[variable as usize] = true);
            }
        }
        let basis = relaxation.crash();
        if !basis.is_empty() {
            relaxation.start_from(&basis);
        }
        relaxation
    }

    /// A basis that saves a pivot for each row in it: the cheapest option that has just that row, unless the prices of those would make many
    /// other options look cheap. A row that shares no option with another always gets its own.
    fn crash(&self) -> Vec<(u32, f32)> {
        let Constraints {
            rows,
            columns,
            members,
            options,
            ..
        } = &*self.constraints;
        let is_single = |variable: &u32| columns.span(*variable).len() == 1;
        let cheapest = |row: u32| {
            let own = members
                .get(row)
                .iter()
                .copied()
                .filter(|_| rows[row as usize].lo > 0 && self.constraints.is_plain(row));
            own.filter(is_single)
                .min_by_key(|&it| self.costs[it as usize])
        };
        let mut basis =
            Vec::from_iter((0..rows.len() as u32).filter_map(|row| Some((cheapest(row)?, 1.0))));
        let mut prices = vec![0; rows.len()];
        basis
            .iter()
            .for_each(|it| prices[columns.get(it.0)[0] as usize] = self.costs[it.0 as usize]);
        let mut cheap =
            (0..options.len() as u32).filter(|&it| self.reduced_cost(it, &prices, 1) < 0);
        if !basis.is_empty() && cheap.nth(basis.len() / 16).is_some() {
            basis.retain(|it| members.get(columns.get(it.0)[0]).iter().all(is_single));
        }
        basis
    }

    /// Gives the simplex method the reduced costs at these prices in place of the costs, cut off at `largest`. That
    /// changes no optimum that matters, and lets it tell apart costs that are huge but close.
    pub fn rescale(&mut self, prices: Vec<i128>, largest: i128) {
        self.set_costs(prices.clone(), largest);
        self.scaling = (prices, largest, self.scale);
        self.refinements = 0;
    }

    /// What a cost of 1 in the simplex method stands for, when a node starts.
    pub fn scale(&self) -> f64 {
        self.scaling.2
    }

    /// That of the simplex method, if it is in the usual scale.
    pub fn objective(&self) -> f64 {
        if self.refinements == 0 {
            self.simplex.objective()
        } else {
            f64::NAN
        }
    }

    /// Where the costs are so wide that the simplex method's error matters to this node, it goes on with just the costs of about the size
    /// of that error (iterative refinement). Tells whether it does.
    fn refine(&mut self, ceiling: i128) -> bool {
        let is_wide =
            self.scale() * LEAST_NOISE * self.constraints.rows.len() as f64 > NOISE * ONE as f64;
        let is_cut_off = self.scaling.1 < i128::MAX;
        if !(is_wide || is_cut_off) || self.refinements == MOST_REFINEMENTS {
            return false;
        }
        let error = self.error();
        if error < ONE / 2 || 4 * error < ceiling - self.bound && 1000 * error < self.bound.abs() {
            return false;
        }
        reached!("refinement");
        self.refinements += 1;
        self.set_costs(self.prices.clone(), 1000 * error);
        self.last_iteration += 100 * self.constraints.rows.len() as u64;
        self.simplex.refresh();
        true
    }

    /// By how much the simplex method's solution costs more than the bound.
    fn error(&mut self) -> i128 {
        let exact = |value: f64| {
            if (value - value.round()).abs() < WHOLE {
                value.round()
            } else {
                value
            }
        };
        let mut values = vec![0.0; self.costs.len()];
        let mut sums = vec![0.0; self.prices.len()];
        for (variable, value) in self.support() {
            values[variable as usize] = exact(value);
            self.constraints
                .columns
                .entries(variable)
                .for_each(|(row, amount)| sums[row as usize] += value * f64::from(amount));
        }
        let options =
            self.free.iter().map(|&at| at as usize).map(|at| {
                self.reduced[at] as f64 * (values[at] - f64::from(self.reduced[at] <= 0))
            });
        let rows = self
            .spans
            .iter()
            .zip(&self.prices)
            .zip(sums)
            .map(|((span, &price), sum)| span.slack_at(price, exact(sum)));
        self.simplex.work += 10 * self.costs.len() as u64;
        (options.chain(rows).sum::<f64>() as i128).min(DEAREST)
    }

    /// The options whose values are not 0, ascending.
    pub fn support(&self) -> Vec<(u32, f64)> {
        let mut support = self.simplex.support();
        support.truncate(support.partition_point(|it| (it.0 as usize) < self.costs.len()));
        support
    }

    /// No solution costs less, whatever the prices.
    pub fn floor(&self) -> i128 {
        self.base + ONE * self.costs.iter().map(|&cost| cost.min(0)).sum::<i128>()
    }

    /// What a variable of the simplex method stands for, so that another relaxation can find its own.
    pub fn role(&self, variable: u32) -> Role {
        let Constraints { options, rows, .. } = &*self.constraints;
        let Some(at) = (variable as usize).checked_sub(options.len()) else {
            return Role::Option(options[variable as usize]);
        };
        match self.breaches.get(at) {
            Some(&(row, sign, _)) => Role::Breach(rows[row as usize].item, sign > 0),
            None => Role::Slack(rows[at - self.breaches.len()].item),
        }
    }

    pub fn variable(&self, role: Role) -> Option<u32> {
        let row = |item| {
            self.constraints
                .rows
                .binary_search_by_key(&item, |row| row.item)
                .ok()
        };
        let at = match role {
            Role::Option(option) => return self.constraints.variable(option),
            Role::Breach(item, is_short) => self
                .breaches
                .binary_search_by_key(&(row(item)?, !is_short), |it| (it.0 as usize, it.1 < 0))
                .ok()?,
            Role::Slack(item) => self.breaches.len() + row(item)?,
        };
        Some((self.costs.len() + at) as u32)
    }

    fn set_costs(&mut self, prices: Vec<i128>, largest: i128) {
        self.offsets = prices;
        let constraints = self.constraints.clone();
        let prices = &self.offsets;
        let reduced = (0..self.costs.len() as u32).map(|at| self.reduced_cost(at, prices, ONE));
        let breaches = self
            .breaches
            .iter()
            .map(|&(row, sign, penalty)| penalty * ONE - sign * prices[row as usize]);
        // A slack is minus its row's sum, and one that cannot move needs no cost.
        let slacks = self
            .spans
            .iter()
            .zip(prices)
            .map(|(row, price)| if row.lo < row.hi { -price } else { 0 });
        let costs: Vec<f64> = reduced
            .chain(breaches)
            .chain(slacks)
            .map(|cost| cost.clamp(-largest, largest) as f64)
            .collect();
        let fixed = self
            .spans
            .iter()
            .zip(prices)
            .filter(|(row, _)| row.lo == row.hi);
        self.objective_offset = self.base
            + fixed
                .map(|(row, price)| price * i128::from(row.lo))
                .sum::<i128>();
        self.simplex.work += constraints.work() / 8;
        self.scale = costs
            .iter()
            .fold(ONE as f64, |most, cost| most.max(cost.abs()));
        // Equal costs make the method stall, so each is raised a little: by far less than a unit, if precision allows.
        let noise = (NOISE * ONE as f64 / self.scale / (constraints.rows.len() + 1) as f64)
            .clamp(LEAST_NOISE, MOST_NOISE);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for (at, cost) in costs.into_iter().enumerate() {
            let noise = if at < self.costs.len() {
                noise * random.random_range(0.5..1.0)
            } else {
                0.0
            };
            self.simplex.costs[at] = cost / self.scale + noise;
        }
    }

    /// Moves to the node at which the variables have these values.
    pub fn enter(&mut self, value: impl Fn(u32) -> Option<bool>) {
        if std::mem::take(&mut self.refinements) > 0 {
            self.set_costs(self.scaling.0.clone(), self.scaling.1);
        }
        self.free.clear();
        self.taken.clear();
        for variable in 0..self.costs.len() as u32 {
            let value = value(variable);
            self.free.extend(value.is_none().then_some(variable));
            self.taken.extend((value == Some(true)).then_some(variable));
            self.simplex.set(
                variable,
                value.or((!self.in_play[variable as usize]).then_some(false)),
            );
        }
        self.last_iteration =
            self.simplex.iterations + 1000 + 100 * self.constraints.rows.len() as u64;
        self.simplex.work += 6 * self.costs.len() as u64;
        self.simplex.refresh();
    }

    /// Starts the simplex method from this basis. `enter` must follow.
    pub fn start_from(&mut self, basis: &[(u32, f32)]) {
        basis.iter().for_each(|it| {
            self.in_play
                .get_mut(it.0 as usize)
                .into_iter()
                .for_each(|it| *it = true)
        });
        self.simplex.set_basis(basis);
    }

    /// Holds a row to its bounds, or lets it have any sum. `enter` must follow.
    pub fn bound_row(&mut self, row: u32, is_held: bool) {
        let any = [0.0, self.constraints.rows[row as usize].reach as f64];
        self.simplex.bound_row(
            row,
            if is_held {
                self.spans[row as usize].sums()
            } else {
                any
            },
        );
    }

    /// After [`Solved::Infeasible`], the weight of each row in a shortage.
    pub fn ray(&self) -> impl Iterator<Item = i64> {
        self.prices.iter().map(|&weight| weight as i64)
    }

    pub fn in_play(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.in_play).filter(|it| *it.1).map(|it| it.0)
    }

    /// Puts these variables in play. `enter` must follow.
    pub fn favour(&mut self, variables: impl Iterator<Item = u32>) {
        variables.for_each(|variable| self.in_play[variable as usize] = true);
    }

    /// The objective at which the simplex method can stop, if solutions must cost at most `ceiling`.
    pub fn cutoff(&self, ceiling: i128) -> f64 {
        ((ceiling - self.objective_offset) as f64 + 0.05 * ONE as f64) / self.scale + 1e-7
    }

    /// Works on the node, for solutions that cost at most `ceiling`.
    pub fn solve(&mut self, work: u64, ceiling: i128) -> Solved {
        let until = self.simplex.work.saturating_add(work);
        let mut cutoff = self.cutoff(ceiling);
        loop {
            let end = self
                .simplex
                .run(until.saturating_sub(self.simplex.work), cutoff);
            if end == LpStatus::Unfinished && self.simplex.iterations < self.last_iteration {
                return Solved::Unfinished;
            }
            if end == LpStatus::Infeasible {
                let ray = self.simplex.ray();
                let largest = ray.iter().fold(0.0, |most, weight| weight.abs().max(most));
                if self.price(
                    ray.iter()
                        .map(|weight| (weight / largest * (1_u64 << 50) as f64) as i128)
                        .collect(),
                    0,
                ) > 0
                {
                    reached!("infeasible relaxation");
                    return Solved::Infeasible;
                } else if self.widen(true) {
                    continue;
                }
            }
            if self.update_bound() > ceiling {
                return Solved::Hopeless;
            } else if end == LpStatus::Unfinished || !self.widen(false) {
                if end == LpStatus::Cutoff {
                    cutoff = f64::INFINITY;
                } else if end == LpStatus::Optimal && self.refine(ceiling) {
                    cutoff = self.cutoff(ceiling);
                } else {
                    return Solved::Bounded;
                }
            }
        }
    }

    /// Works out the bound from the simplex method's present prices.
    pub fn update_bound(&mut self) -> i128 {
        let prices = self.simplex.prices().into_iter().zip(&self.offsets);
        let prices = prices
            .map(|(price, &offset)| {
                offset
                    .saturating_add((price * self.scale) as i128)
                    .clamp(-self.dearest, self.dearest)
            })
            .collect();
        self.bound = self.base + self.price(prices, ONE);
        self.bound
    }

    #[inline]
    fn reduced_cost(&self, variable: u32, prices: &[i128], unit: i128) -> i128 {
        let columns = &self.constraints.columns;
        let paid: i128 = match columns.has_amounts() {
            true => columns
                .entries(variable)
                .map(|(row, amount)| prices[row as usize] * i128::from(amount))
                .sum(),
            false => columns
                .get(variable)
                .iter()
                .map(|&row| prices[row as usize])
                .sum(),
        };
        self.costs[variable as usize] * unit - paid
    }

    /// The sum in the heading, with each cost times `unit`. It keeps the prices and the reduced costs.
    fn price(&mut self, mut prices: Vec<i128>, unit: i128) -> i128 {
        let mut bound = 0;
        for (price, span) in prices.iter_mut().zip(&self.spans) {
            *price = span.clamp(*price, unit);
            bound += *price * i128::from(if *price > 0 { span.lo } else { span.hi });
        }
        bound += self
            .taken
            .iter()
            .map(|&variable| self.reduced_cost(variable, &prices, unit))
            .sum::<i128>();
        for &variable in &self.free {
            self.reduced[variable as usize] = self.reduced_cost(variable, &prices, unit);
            bound += self.reduced[variable as usize].min(0);
        }
        self.simplex.work += (self.free.len()
            * (25 + 3 * self.constraints.columns.size() / (self.costs.len() + 1))
            + 40 * prices.len()) as u64;
        self.prices = prices;
        bound
    }

    /// Puts in play the free variables with the most negative reduced costs, and tells whether there are any.
    /// Against a ray, it is the cheapest for their weight.
    fn widen(&mut self, ray: bool) -> bool {
        let tolerance = if ray {
            1 << 20
        } else {
            (1e-9 * self.scale) as i128
        };
        let wanted = self
            .free
            .iter()
            .filter(|&&it| !self.in_play[it as usize] && self.reduced[it as usize] < -tolerance);
        let rank = |&variable: &u32| {
            let cost = if ray {
                self.costs[variable as usize].max(0) as f64 + 1.0
            } else {
                1.0
            };
            (self.reduced[variable as usize] as f64 / cost, variable)
        };
        let wanted: Vec<(f64, u32)> = wanted.map(rank).collect();
        if wanted.is_empty() {
            return false;
        }
        reached!("pricing");
        for variable in least(wanted, 2 * self.constraints.rows.len() + 100) {
            self.in_play[variable as usize] = true;
            self.simplex.set(variable, None);
        }
        self.last_iteration += 100 * self.constraints.rows.len() as u64;
        self.simplex.refresh();
        true
    }
}

/// The variables with the least keys, in no order.
pub(crate) fn least(mut keyed: Vec<(f64, u32)>, count: usize) -> impl Iterator<Item = u32> {
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
    keyed.into_iter().take(count).map(|(_, variable)| variable)
}
