//! Rows that may fall short of their upper bounds, but that a count shows never do.
//!
//! If 21 pairs are to go in 42 places, every place is taken, and [`remainder`](super::remainder) can treat
//! them as exact. It minimises the summed use of the rows in question. If even that fills them all, every
//! solution does; if not, those that it leaves short are no longer in question.

use std::sync::Arc;

use super::check::Refutation;
use crate::lp::{ONE, Objective, Relaxation, Solved};
use crate::problem::ItemId;
use crate::propagate::Constraints;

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
    relaxation: Option<Relaxation>,
    pub work: u64,
}

impl FullRows {
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let ranged = constraints
            .rows
            .iter()
            .zip(0..)
            .filter(|(row, _)| !row.is_exact() && row.hi < row.reach);
        let rows = ranged.map(|it| it.1).collect();
        Self {
            constraints,
            rows,
            relaxation: None,
            work: 0,
        }
    }

    /// Works for about this long.
    pub fn advance(&mut self, work: u64) -> Fullness {
        let Self {
            constraints, rows, ..
        } = self;
        if rows.is_empty() {
            return Fullness::Known(Vec::new(), Refutation::default());
        }
        let before = self
            .relaxation
            .as_ref()
            .map_or(0, |relaxation| relaxation.simplex.work);
        let relaxation = self.relaxation.get_or_insert_with(|| {
            let uses = |variable| {
                let in_question = constraints
                    .columns
                    .entries(variable)
                    .filter(|it| rows.binary_search(&it.0).is_ok());
                in_question.map(|it| i128::from(it.1)).sum()
            };
            let mut relaxation =
                Relaxation::new(constraints.clone(), Objective::new(constraints, uses));
            relaxation.enter(|_| None);
            relaxation
        });
        let room: i128 = rows
            .iter()
            .map(|&row| i128::from(constraints.rows[row as usize].hi))
            .sum();
        let solved = relaxation.solve(work, (room - 1) * ONE);
        self.work += relaxation.simplex.work - before;
        match solved {
            Solved::Hopeless => {
                reached!("full rows");
                let full = rows
                    .iter()
                    .map(|&row| ItemId(constraints.rows[row as usize].item))
                    .collect();
                let prices = constraints.by_item(relaxation.prices.iter().copied());
                return Fullness::Known(
                    rows.clone(),
                    Refutation {
                        full,
                        prices,
                        ..Refutation::default()
                    },
                );
            }
            Solved::Infeasible => {
                return Fullness::Shortage(Refutation::new(constraints, relaxation.ray(), None));
            }
            Solved::Unfinished => return Fullness::Unfinished,
            Solved::Bounded => {}
        }
        let mut sums = vec![0.0; constraints.rows.len()];
        let count = rows.len();
        for (variable, value) in relaxation.support() {
            constraints
                .columns
                .entries(variable)
                .for_each(|(row, amount)| sums[row as usize] += value * f64::from(amount));
        }
        rows.retain(|&row| sums[row as usize] > constraints.rows[row as usize].hi as f64 - 1e-4);
        if rows.len() == count {
            rows.clear();
        }
        self.relaxation = None;
        Fullness::Unfinished
    }
}
