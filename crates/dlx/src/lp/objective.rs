//! What a relaxation minimises, and the bounds of its rows.

use super::ONE;
use crate::problem::{Bounds, Problem};
use crate::propagate::{Constraints, Row};

pub(crate) struct LpObjective {
    /// The cost of each option's variable.
    pub(super) costs: Vec<i128>,
    /// What every solution costs.
    pub(super) base: i128,
    /// One for each row.
    pub(super) ranges: Vec<RowRange>,
}

impl LpObjective {
    /// With a cost for each variable, and no penalties.
    pub fn new(constraints: &Constraints, cost: impl Fn(u32) -> i128) -> Self {
        Self {
            costs: (0..constraints.options.len() as u32).map(cost).collect(),
            base: 0,
            ranges: constraints.rows.iter().map(RowRange::hard).collect(),
        }
    }

    /// That of the problem, in a unit that divides all its costs and penalties.
    pub fn of(problem: &Problem, constraints: &Constraints, unit: i128) -> Self {
        // A division of wide numbers is slow, and the unit is usually 1.
        let in_units = |cost: i128| if unit == 1 { cost } else { cost / unit };
        let cost =
            |variable: u32| in_units(problem.signed_cost(constraints.options[variable as usize]));

        let mut objective = Self::new(constraints, cost);
        objective.base = in_units(constraints.base);
        for (at, row) in constraints.rows.iter().enumerate() {
            if let Some(soft) = constraints.soft(at as u32) {
                objective.ranges[at] = RowRange::soft(row, soft, in_units);
            }
        }
        objective
    }
}

/// The sums of a row that cost nothing, and the penalty for each unit beyond them on a side that is not hard.
#[derive(Clone, Copy)]
pub(super) struct RowRange {
    pub lo: u64,
    pub hi: u64,
    pub short: Option<i128>,
    pub over: Option<i128>,
}

impl RowRange {
    fn hard(row: &Row) -> Self {
        let range = Self {
            lo: row.lo.into(),
            hi: row.hi,
            short: None,
            over: None,
        };
        range.within_reach(row)
    }

    fn soft(row: &Row, bounds: Bounds, in_units: impl Fn(i128) -> i128) -> Self {
        let range = Self {
            lo: bounds.lo.into(),
            hi: bounds.hi.map_or(u64::MAX, u64::from),
            short: bounds.short.map(|penalty| in_units(penalty.into())),
            over: bounds.over.map(|penalty| in_units(penalty.into())),
        };
        range.within_reach(row)
    }

    /// Lowers the upper bound to what the row can reach. One that cannot be passed is worth nothing, so it gets a penalty of 0.
    fn within_reach(mut self, row: &Row) -> Self {
        if self.lo < self.hi && self.hi >= row.reach {
            self.over = Some(0);
        }
        self.hi = self.hi.min(row.reach).max(self.lo);
        self
    }

    pub fn sums(&self) -> [f64; 2] {
        [self.lo as f64, self.hi as f64]
    }

    /// The sum at which the row contributes the least, at this price.
    #[inline]
    pub fn cheapest_sum(&self, price: i128) -> u64 {
        if price > 0 { self.lo } else { self.hi }
    }

    /// The nearest price at which breaking a side gains nothing, with each penalty times `unit`.
    #[inline]
    pub fn clamp(&self, mut price: i128, unit: i128) -> i128 {
        if let Some(penalty) = self.short {
            price = price.min(penalty * unit);
        }
        if let Some(penalty) = self.over {
            price = price.max(-penalty * unit);
        }
        price
    }

    /// By how much a sum costs more, at this price and with its penalty, than the bound takes it to.
    pub fn slack_at(&self, price: i128, sum: f64) -> f64 {
        let [lo, hi] = self.sums();
        let rate = |penalty: Option<i128>| (penalty.unwrap_or(0) * ONE) as f64;
        let priced = price as f64 * (sum - self.cheapest_sum(price) as f64);
        let short = rate(self.short) * (lo - sum).max(0.0);
        let over = rate(self.over) * (sum - hi).max(0.0);
        priced + short + over
    }
}
