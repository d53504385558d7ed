//! Where a new relaxation starts: the options that are first in play, and a crash basis.

use super::{Basis, Relaxation, least};
use crate::propagate::Constraints;
use crate::tuning::lp::FIRST_IN_PLAY;

/// A crash basis is kept whole if it makes at most one option look cheap for each so many of its own.
const FEW_CHEAP: usize = 16;

impl Relaxation {
    /// Each row that must be covered brings the few options that cost least for each of their rows.
    pub(super) fn choose_first_in_play(&mut self) {
        let Constraints {
            columns, members, ..
        } = &*self.constraints;
        let mut rates = Vec::with_capacity(self.costs.len());
        for (variable, &cost) in (0..).zip(&self.costs) {
            rates.push((cost as f64 + 1.0) / columns.span(variable).len() as f64);
        }

        for (row, range) in (0..).zip(&self.ranges) {
            if range.lo == 0 {
                continue;
            }
            let keyed = members
                .get(row)
                .iter()
                .map(|&variable| (rates[variable as usize], variable));
            let count = FIRST_IN_PLAY.saturating_mul(range.lo as usize);
            for variable in least(keyed.collect(), count) {
                self.in_play[variable as usize] = true;
            }
        }
    }

    /// A basis that saves a pivot for each row in it. A row gets the cheapest option that has no other row.
    ///
    /// If the prices of that basis would make many other options look cheap, only the rows that share no option with another get theirs.
    pub(super) fn crash(&self) -> Basis {
        let Constraints {
            rows,
            columns,
            members,
            options,
            ..
        } = &*self.constraints;
        let is_singleton = |&variable: &u32| columns.span(variable).len() == 1;
        let mut basis = Basis::new();
        let mut prices = vec![0; rows.len()];
        for row in 0..rows.len() as u32 {
            if rows[row as usize].lo == 0 || !self.constraints.is_plain(row) {
                continue;
            }
            let singletons = members.get(row).iter().copied().filter(is_singleton);
            if let Some(cheapest) = singletons.min_by_key(|&variable| self.costs[variable as usize])
            {
                basis.push((cheapest, 1.0));
                prices[row as usize] = self.costs[cheapest as usize];
            }
        }
        if basis.is_empty() {
            return basis;
        }

        let most_cheap = basis.len() / FEW_CHEAP;
        let looks_cheap = |&variable: &u32| self.reduced_cost(variable, &prices, 1) < 0;
        let cheap = (0..options.len() as u32).filter(looks_cheap);
        if cheap.take(most_cheap + 1).count() > most_cheap {
            basis.retain(|&(variable, _)| {
                let row = columns.get(variable)[0];
                members.get(row).iter().all(is_singleton)
            });
        }
        basis
    }
}
