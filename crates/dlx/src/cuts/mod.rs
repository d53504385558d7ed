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

/// A cut that has been found, and may or may not be used.
struct Proposal {
    cut: Cut,
    origin: Origin,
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

    /// By how much it breaks a cut, divided by the length of the cut's normal among the variables that are not 0.
    fn violation(&self, cut: &Cut) -> f64 {
        let mut sum = 0.0;
        let mut squares = 0.0_f64;
        for &(variable, amount) in &cut.terms {
            let value = self.values[variable as usize];
            let amount = f64::from(amount);
            if value > 0.0 {
                sum += value * amount;
                squares += amount * amount;
            }
        }
        let shortfall = f64::from(cut.lo) - sum;
        let excess = sum - cut.hi as f64;
        shortfall.max(excess) / squares.max(1.0).sqrt()
    }

    /// The cuts that it breaks the most, up to so many. It adds its work to `work`.
    pub fn separate(&self, most: usize, work: &mut u64) -> Vec<Cut> {
        let mut violated = Vec::new();
        for proposal in self.proposals(work) {
            let violation = self.violation(&proposal.cut);
            if violation > LEAST_VIOLATION {
                violated.push((violation, proposal));
            }
        }
        violated.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let mut cuts = Vec::new();
        for (_, proposal) in violated {
            if cuts.len() == most {
                break;
            }
            if let Some(cut) = self.proved(proposal) {
                cuts.push(cut);
            }
        }
        cuts
    }

    /// The cuts of every kind, each only once.
    fn proposals(&self, work: &mut u64) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        let mut propose = |mut cut: Cut, origin| {
            cut.terms.sort_unstable();
            proposals.push(Proposal { cut, origin });
        };
        for cut in cliques::separate(self, work) {
            propose(cut, Origin::Clique);
        }
        for (cut, row) in covers::separate(self, work) {
            propose(cut, Origin::Cover { row });
        }
        for (cut, combination) in modular::separate(self, work) {
            propose(cut, Origin::Rounding(combination));
        }

        let order = |a: &Cut, b: &Cut| (&a.terms, a.lo, a.hi).cmp(&(&b.terms, b.lo, b.hi));
        proposals.sort_by(|a, b| order(&a.cut, &b.cut));
        proposals.dedup_by(|a, b| order(&a.cut, &b.cut).is_eq());
        proposals
    }

    /// The cut, with its lemma if a proof is being written. `None` if its proof would be too long.
    fn proved(&self, Proposal { mut cut, origin }: Proposal) -> Option<Cut> {
        let Some(proving) = self.constraints().proving() else {
            return Some(cut);
        };
        let lemma = match origin {
            Origin::Clique => proving::clique(proving, &cut),
            Origin::Cover { row } => proving::cover(proving, &cut, row)?,
            Origin::Rounding(combination) => proving::rounding(proving, &cut, combination),
        };
        cut.lemma = Some(Arc::new(lemma));
        Some(cut)
    }
}
