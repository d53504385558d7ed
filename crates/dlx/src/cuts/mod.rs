//! Cuts: rows that every solution keeps to, but that a fractional one breaks. All are in whole numbers, and follow from one or two
//! of the problem's own rules at a time, so floating point only picks them.

mod breaches;
mod cliques;
mod covers;
mod proving;

use std::sync::Arc;

pub(crate) use self::breaches::fewest_breaches;
use crate::propagate::{Constraints, Cut, Propagator};
use crate::tuning::cuts::LEAST_VIOLATION;

/// A fractional solution.
pub(crate) struct Point<'a> {
    pub state: &'a Propagator,
    /// The value and the reduced cost of each option's variable.
    pub values: &'a [f64],
    pub reduced: &'a [i128],
}

impl Point<'_> {
    fn constraints(&self) -> &Constraints {
        &self.state.constraints
    }

    /// By how much it breaks a cut, for the length of the cut's normal among the variables that are not 0.
    fn violation(&self, Cut { terms, lo, hi, .. }: &Cut) -> f64 {
        let terms =
            terms.iter().map(|&(variable, amount)| (self.values[variable as usize], f64::from(amount)));
        let (sum, norm) = terms
            .filter(|it| it.0 > 0.0)
            .fold((0.0, 0.0), |(sum, norm), (value, amount)| (sum + value * amount, norm + amount * amount));
        (f64::from(*lo) - sum).max(sum - *hi as f64) / f64::max(norm, 1.0).sqrt()
    }

    /// The cuts that it breaks the most, up to so many. It adds its work to `work`.
    pub fn separate(&self, most: usize, work: &mut u64) -> Vec<Cut> {
        let mut cuts = Vec::from_iter(cliques::separate(self, work).into_iter().map(|cut| (cut, None)));
        cuts.extend(covers::separate(self, work).into_iter().map(|(cut, row)| (cut, Some(row))));
        cuts.iter_mut().for_each(|it| it.0.terms.sort_unstable());
        let order = |a: &Cut, b: &Cut| (&a.terms, a.lo, a.hi).cmp(&(&b.terms, b.lo, b.hi));
        cuts.sort_by(|a, b| order(&a.0, &b.0));
        cuts.dedup_by(|a, b| order(&a.0, &b.0).is_eq());
        let mut cuts = Vec::from_iter(
            cuts.into_iter().map(|it| (self.violation(&it.0), it)).filter(|it| it.0 > LEAST_VIOLATION),
        );
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        cuts.into_iter().filter_map(|(_, (cut, row))| self.proved(cut, row)).take(most).collect()
    }

    /// A clique, or the cover of a row, with its lemma if it needs one.
    fn proved(&self, cut: Cut, row: Option<u32>) -> Option<Cut> {
        let Some(proving) = self.constraints().proving() else { return Some(cut) };
        let lemma = match row {
            Some(row) => proving::cover(proving, &cut, row)?,
            None => proving::clique(proving, &cut),
        };
        Some(Cut { lemma: Some(Arc::new(lemma)), ..cut })
    }
}
