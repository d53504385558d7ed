//! Counting arguments that show, by one sum, that there is no solution.

use std::sync::Arc;

use crate::argument::{Remainder, Remainders, Shortage, Sums};
use crate::problem::ItemId;
use crate::propagate::Constraints;
use crate::search::{Settings, Stop};
use crate::tuning::argument::MODULI;

/// Whole-number weights on the items, under which no solution can add up.
///
/// An option weighs the sum over its uncoloured items. An item needs `lo` to `hi`, which for a secondary
/// one is 0 to 1, less what forced options supply. The options that count are those with a primary item
/// that are not forced, forbidden or in conflict with a forced one.
///
/// - With no modulus it is a *shortage*: `need > room + surplus`.
/// - With one it is a *remainder*: only items with `lo = hi` have weights, every option weighs 0 modulo
///   that, and `need` does not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// The items whose weights are not 0, ascending.
    pub weights: Vec<(ItemId, i64)>,
    /// The modulus of a remainder.
    pub modulus: Option<u32>,
    /// The sum of `weight * lo` over the items of positive weight.
    pub need: u128,
    /// The sum of `-weight * hi` over the items of negative weight.
    pub room: u128,
    /// In a shortage, the summed weight of the options that weigh more than 0.
    pub surplus: u128,
}

impl Argument {
    /// Looks for a shortage and then for a remainder, for about this much work each.
    pub(super) fn find(
        constraints: &Arc<Constraints>,
        settings: &Settings,
        effort: u64,
    ) -> Result<Option<Self>, Stop> {
        let mut shortage = Shortage::new(constraints.clone());
        while !shortage.advance(settings.tuning.slice) && shortage.work() < effort {
            settings.limits.check(0)?;
        }
        if let Some(weights) = shortage.weights() {
            return Ok(Some(Self::new(constraints, weights, None)));
        }
        let mut spent = 0;
        let mut remainder = |modulus: u8| {
            let mut remainders = Remainders::new(constraints.clone(), modulus, &[]);
            loop {
                settings.limits.check(0)?;
                match remainders.advance(settings.tuning.slice) {
                    Remainder::Unfinished if spent + remainders.work < effort => {}
                    Remainder::Found(weights) => {
                        return Ok(Some(weights.into_iter().map(i64::from).collect()));
                    }
                    _ => break spent += remainders.work,
                }
            }
            Ok::<_, Stop>(None)
        };
        for largest in MODULI {
            if remainder(largest)?.is_some() {
                for modulus in (2..=largest).filter(|&modulus| largest.is_multiple_of(modulus)) {
                    if let Some(weights) = remainder(modulus)? {
                        return Ok(Some(Self::new(constraints, weights, Some(modulus.into()))));
                    }
                }
            }
        }
        Ok(None)
    }

    fn new(constraints: &Constraints, weights: Vec<i64>, modulus: Option<u32>) -> Self {
        let sums = Sums::new(constraints, weights.clone());
        let total = |sign: i64| {
            let rows = weights.iter().enumerate().filter(|it| it.1.signum() == sign);
            rows.map(|(row, &weight)| sums.least(row, weight).unsigned_abs()).sum()
        };
        let weighed = constraints.rows.iter().zip(&weights).filter(|it| *it.1 != 0);
        Self {
            weights: weighed.map(|(row, &weight)| (ItemId(row.item), weight)).collect(),
            modulus,
            need: total(1),
            room: total(-1),
            surplus: if modulus.is_none() { sums.most() as u128 } else { 0 },
        }
    }
}
