//! Cuts: rows that every solution keeps to, but that a fractional one breaks. All are in whole numbers, and follow from
//! the problem's own rules, so floating point only picks them.

mod breaches;
mod cliques;
mod covers;
mod modular;
mod proving;

use std::sync::Arc;

pub(crate) use self::breaches::fewest_breaches;
use self::modular::Combination;
use crate::propagate::{Constraints, Cut, Propagator};
use crate::tuning::cuts::LEAST_VIOLATION;

/// What a cut follows from.
enum Origin {
    Clique,
    Cover { row: u32 },
    Rounding(Combination),
}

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
        let terms = terms
            .iter()
            .map(|&(variable, amount)| (self.values[variable as usize], f64::from(amount)));
        let (sum, norm) = terms
            .filter(|it| it.0 > 0.0)
            .fold((0.0, 0.0), |(sum, norm), (value, amount)| {
                (sum + value * amount, norm + amount * amount)
            });
        (f64::from(*lo) - sum).max(sum - *hi as f64) / f64::max(norm, 1.0).sqrt()
    }

    /// The cuts that it breaks the most, up to so many. It adds its work to `work`.
    pub fn separate(&self, most: usize, work: &mut u64) -> Vec<Cut> {
        let mut cuts = Vec::from_iter(
            cliques::separate(self, work)
                .into_iter()
                .map(|cut| (cut, Origin::Clique)),
        );
        cuts.extend(
            covers::separate(self, work)
                .into_iter()
                .map(|(cut, row)| (cut, Origin::Cover { row })),
        );
        cuts.extend(
            modular::separate(self, work)
                .into_iter()
                .map(|(cut, sum)| (cut, Origin::Rounding(sum))),
        );
        cuts.iter_mut().for_each(|it| it.0.terms.sort_unstable());
        let order = |a: &Cut, b: &Cut| (&a.terms, a.lo, a.hi).cmp(&(&b.terms, b.lo, b.hi));
        cuts.sort_by(|a, b| order(&a.0, &b.0));
        cuts.dedup_by(|a, b| order(&a.0, &b.0).is_eq());
        let mut cuts = Vec::from_iter(
            cuts.into_iter()
                .map(|it| (self.violation(&it.0), it))
                .filter(|it| it.0 > LEAST_VIOLATION),
        );
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        cuts.into_iter()
            .filter_map(|(_, (cut, origin))| self.proved(cut, origin))
            .take(most)
            .collect()
    }

    /// A cut with its lemma, if it needs one.
    fn proved(&self, cut: Cut, origin: Origin) -> Option<Cut> {
        let Some(proving) = self.constraints().proving() else {
            return Some(cut);
        };
        let lemma = match origin {
            Origin::Clique => proving::clique(proving, &cut),
            Origin::Cover { row } => proving::cover(proving, &cut, row)?,
            Origin::Rounding(Combination { multiples, prime }) => proving.restate(
                &proving::claim(proving, &cut),
                prime.into(),
                &proving.sum(multiples),
            ),
        };
        Some(Cut {
            lemma: Some(Arc::new(lemma)),
            ..cut
        })
    }
}
