//! Cuts: rows that every solution keeps to, but that a fractional one breaks. All are in whole numbers, and follow from one or two
//! of the problem's own rules at a time, so floating point only picks them.

mod breaches;
mod cliques;
mod covers;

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
    fn violation(&self, Cut { terms, lo, hi }: &Cut) -> f64 {
        let terms =
            terms.iter().map(|&(variable, amount)| (self.values[variable as usize], f64::from(amount)));
        let (sum, norm) = terms
            .filter(|it| it.0 > 0.0)
            .fold((0.0, 0.0), |(sum, norm), (value, amount)| (sum + value * amount, norm + amount * amount));
        (f64::from(*lo) - sum).max(sum - *hi as f64) / f64::max(norm, 1.0).sqrt()
    }

    /// The cuts that it breaks the most, up to so many. It adds its work to `work`.
    pub fn separate(&self, most: usize, work: &mut u64) -> Vec<Cut> {
        let mut cuts = cliques::separate(self, work);
        cuts.extend(covers::separate(self, work));
        cuts.iter_mut().for_each(|cut| cut.terms.sort_unstable());
        cuts.sort_unstable();
        cuts.dedup();
        let mut cuts = Vec::from_iter(
            cuts.into_iter().map(|cut| (self.violation(&cut), cut)).filter(|it| it.0 > LEAST_VIOLATION),
        );
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        cuts.into_iter().take(most).map(|it| it.1).collect()
    }
}
