//! Rows that may fall short of their upper bounds, but that a count shows never do.
//!
//! If 21 pairs are to go in 42 places, every place is taken, and [`remainder`](super::remainder) can treat them as exact.
//!
//! A relaxation minimises the summed use of the rows in question. If even that fills them all, every solution does.
//! If not, those that it leaves short are no longer in question, and the rest are tried again.

use std::sync::Arc;

use super::check::Refutation;
use crate::lp::{LpObjective, ONE, Relaxation, Solved};
use crate::problem::ItemId;
use crate::propagate::{Constraints, Row};

/// The relaxation fills a row if its sum is within this of the upper bound.
const FULL: f64 = 1e-4;

pub(crate) enum Fullness {
    Unfinished,
    /// The rows, which may be none, and a refutation that lacks only its weights.
    Known(Vec<u32>, Refutation),
    /// The relaxation has no solution at all.
    Shortage(Refutation),
}

pub(crate) struct FullRows {
    constraints: Arc<Constraints>,
    /// The rows in question, ascending.
    rows: Vec<u32>,
    /// The relaxation for those rows, while it is unfinished.
    relaxation: Option<Relaxation>,
    pub work: u64,
}

impl FullRows {
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let may_be_full = |row: Row| !row.is_exact() && row.hi < row.reach;
        let rows = (0..constraints.rows.len() as u32)
            .filter(|&row| may_be_full(constraints.rows[row as usize]))
            .collect();
        Self {
            constraints,
            rows,
            relaxation: None,
            work: 0,
        }
    }

    /// Goes on for about this much work.
    pub fn advance(&mut self, work: u64) -> Fullness {
        if self.rows.is_empty() {
            return Fullness::Known(Vec::new(), Refutation::default());
        }
        let work_before = self
            .relaxation
            .as_ref()
            .map_or(0, |relaxation| relaxation.simplex.work);
        let mut relaxation = self.relaxation.take().unwrap_or_else(|| self.least_use());
        let capacity: i128 = self
            .rows
            .iter()
            .map(|&row| i128::from(self.row(row).hi))
            .sum();
        let solved = relaxation.solve(work, (capacity - 1) * ONE);
        self.work += relaxation.simplex.work - work_before;

        let fullness = match solved {
            Solved::Hopeless => {
                reached!("full rows");
                Fullness::Known(self.rows.clone(), self.premise(&relaxation))
            }
            Solved::Infeasible => {
                Fullness::Shortage(Refutation::new(&self.constraints, relaxation.ray(), None))
            }
            Solved::Unfinished => Fullness::Unfinished,
            Solved::Bounded => {
                self.drop_short_rows(&relaxation);
                return Fullness::Unfinished;
            }
        };
        self.relaxation = Some(relaxation);
        fullness
    }

    fn row(&self, row: u32) -> Row {
        self.constraints.rows[row as usize]
    }

    /// A relaxation in which each option costs what it adds to the rows in question.
    fn least_use(&self) -> Relaxation {
        let uses = |variable| {
            let entries = self.constraints.columns.entries(variable);
            entries
                .filter(|(row, _)| self.rows.binary_search(row).is_ok())
                .map(|(_, amount)| i128::from(amount))
                .sum()
        };
        let objective = LpObjective::new(&self.constraints, uses);
        let mut relaxation = Relaxation::new(self.constraints.clone(), objective);
        relaxation.enter(|_| None);
        relaxation
    }

    /// The rows in question, with the prices which show that they are full.
    fn premise(&self, relaxation: &Relaxation) -> Refutation {
        Refutation {
            full: self
                .rows
                .iter()
                .map(|&row| ItemId(self.row(row).item))
                .collect(),
            prices: self.constraints.by_item(relaxation.prices.iter().copied()),
            ..Refutation::default()
        }
    }

    /// Keeps only the rows that the relaxation fills. If it seems to fill all, trying again would show no more, so none is kept.
    fn drop_short_rows(&mut self, relaxation: &Relaxation) {
        let bounds = &self.constraints.rows;
        let sums = self.constraints.row_sums(&relaxation.support());
        let count = self.rows.len();
        self.rows
            .retain(|&row| sums[row as usize] > bounds[row as usize].hi as f64 - FULL);
        if self.rows.len() == count {
            self.rows.clear();
        }
    }
}
