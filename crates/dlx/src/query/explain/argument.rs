//! Looking for a counting argument that a person can check.

use std::sync::Arc;

use crate::argument::{Refutation, Remainder, Remainders, Shortage};
use crate::propagate::Constraints;
use crate::search::{Settings, Stop};
use crate::tuning::argument::{FEW_ITEMS, MODULI};

/// Looks for a shortage and for a remainder, for about this much work each, and gives the one with the fewest items.
pub(super) fn find(
    constraints: &Arc<Constraints>,
    settings: &Settings,
    effort: u64,
) -> Result<Option<Refutation>, Stop> {
    let Some(mut best) = shortage(constraints, settings, effort, usize::MAX)? else {
        return remainder(constraints, settings, effort);
    };
    // The first that is met may have none to spare, and yet be long. A short one has to lie in the rows that say the most.
    let mut longest = FEW_ITEMS;
    while longest < constraints.rows.len() && longest / 2 < best.weights.len() {
        if let Some(other) = shortage(constraints, settings, effort / 4, longest)? {
            best = std::cmp::min_by_key(best, other, |it| it.weights.len());
            break;
        }
        longest += longest / 2;
    }
    let other = if best.weights.len() > FEW_ITEMS {
        remainder(constraints, settings, effort / 16)?
    } else {
        None
    };
    Ok([best]
        .into_iter()
        .chain(other)
        .min_by_key(|it| it.weights.len()))
}

/// One within so many of the longest rows.
fn shortage(
    constraints: &Arc<Constraints>,
    settings: &Settings,
    effort: u64,
    rows: usize,
) -> Result<Option<Refutation>, Stop> {
    settings.limits.check(0)?;
    let mut shortage = Shortage::new(constraints.clone(), rows);
    while !shortage.advance(settings.tuning.slice) && shortage.work() < effort {
        settings.limits.check(0)?;
    }
    Ok(shortage
        .weights()
        .map(|weights| Refutation::new(constraints, weights, None)))
}

/// One with the least modulus.
fn remainder(
    constraints: &Arc<Constraints>,
    settings: &Settings,
    effort: u64,
) -> Result<Option<Refutation>, Stop> {
    let mut spent = 0;
    let mut remainder = |modulus: u8| {
        let mut remainders = Remainders::new(constraints.clone(), modulus, &[]);
        loop {
            settings.limits.check(0)?;
            match remainders.advance(settings.tuning.slice) {
                Remainder::Unfinished if spent + remainders.work < effort => {}
                Remainder::Found(refutation) => return Ok(Some(refutation)),
                _ => break spent += remainders.work,
            }
        }
        Ok::<_, Stop>(None)
    };
    for largest in MODULI {
        if let Some(found) = remainder(largest)? {
            for modulus in (2..largest).filter(|&modulus| largest.is_multiple_of(modulus)) {
                if let smaller @ Some(_) = remainder(modulus)? {
                    return Ok(smaller);
                }
            }
            return Ok(Some(found));
        }
    }
    Ok(None)
}
