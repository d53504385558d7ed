//! What a relaxation minimises, and the bounds of its rows.

use super::ONE;
use crate::problem::Problem;
use crate::propagate::{Constraints, Row};

pub(crate) struct Objective {
    /// The cost of each option's variable, and what every solution costs.
    pub(super) costs: Vec<i128>,
    pub(super) base: i128,
    pub(super) spans: Vec<Span>,
}

impl Objective {
    /// With a cost for each variable, and no penalties.
    pub fn new(constraints: &Constraints, cost: impl Fn(u32) -> i128) -> Self {
        let spans = constraints
            .rows
            .iter()
            .map(|&row| Span::new(row, row.lo, row.hi, [None; 2]))
            .collect();
        Self {
            costs: (0..constraints.options.len() as u32).map(cost).collect(),
            base: 0,
            spans,
        }
    }

    /// That of the problem, in a unit that divides all its costs and penalties.
    pub fn of(problem: &Problem, constraints: &Constraints, unit: i128) -> Self {
        let in_units = |cost: i128| if unit == 1 { cost } else { cost / unit };
        let mut objective = Self::new(constraints, |at| {
            in_units(problem.signed_cost(constraints.options[at as usize]))
        });
        for ((span, &row), at) in objective.spans.iter_mut().zip(&constraints.rows).zip(0..) {
            if let Some(soft) = constraints.soft(at) {
                let penalties =
                    [soft.short, soft.over].map(|penalty| penalty.map(|it| in_units(it.into())));
                *span = Span::new(row, soft.lo, soft.hi.map_or(u64::MAX, u64::from), penalties);
            }
        }
        Self {
            base: in_units(constraints.base),
            ..objective
        }
    }
}

/// The sums of a row that cost nothing, and the penalty for each unit beyond them on a side that is not hard.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub lo: u64,
    pub hi: u64,
    pub short: Option<i128>,
    pub over: Option<i128>,
}

impl Span {
    fn new(row: Row, lo: u32, hi: u64, [short, over]: [Option<i128>; 2]) -> Self {
        let lo = u64::from(lo);
        // An upper bound that cannot be passed is worth nothing.
        Self {
            lo,
            hi: hi.min(row.reach).max(lo),
            short,
            over: if lo < hi && hi >= row.reach {
                Some(0)
            } else {
                over
            },
        }
    }

    pub fn sums(&self) -> [f64; 2] {
        [self.lo as f64, self.hi as f64]
    }

    /// The nearest price at which breaking a side gains nothing, with each penalty times `unit`.
    #[inline]
    pub fn clamp(&self, price: i128, unit: i128) -> i128 {
        let price = self
            .short
            .map_or(price, |penalty| price.min(penalty * unit));
        self.over
            .map_or(price, |penalty| price.max(-penalty * unit))
    }

    /// By how much a sum costs more, at this price and with its penalty, than the bound takes it to.
    pub fn slack_at(&self, price: i128, sum: f64) -> f64 {
        let [lo, hi] = self.sums();
        let rate = |penalty: Option<i128>| (penalty.unwrap_or(0) * ONE) as f64;
        price as f64 * (sum - if price > 0 { lo } else { hi })
            + rate(self.short) * (lo - sum).max(0.0)
            + rate(self.over) * (sum - hi).max(0.0)
    }
}
