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

    // The first shortage that is met may have no item to spare, and yet be long. A short one has to
    // lie in the rows that say the most, so ever more of the longest rows are tried.
    let mut rows = FEW_ITEMS;
    while rows < constraints.rows.len() && rows / 2 < best.weights.len() {
        if let Some(other) = shortage(constraints, settings, effort / 4, rows)? {
            best = shorter(best, other);
            break;
        }
        rows += rows / 2;
    }

    if best.weights.len() > FEW_ITEMS
        && let Some(other) = remainder(constraints, settings, effort / 16)?
    {
        best = shorter(best, other);
    }
    Ok(Some(best))
}

/// The refutation with fewer items, or the first if they have as many.
fn shorter(first: Refutation, second: Refutation) -> Refutation {
    std::cmp::min_by_key(first, second, |refutation| refutation.weights.len())
}

/// Looks for a shortage within so many of the longest rows.
fn shortage(
    constraints: &Arc<Constraints>,
    settings: &Settings,
    effort: u64,
    rows: usize,
) -> Result<Option<Refutation>, Stop> {
    settings.limits.check(0)?;
    let mut shortage = Shortage::new(constraints.clone(), rows);
    loop {
        let is_done = shortage.advance(settings.tuning.slice);
        if is_done || shortage.work() >= effort {
            break;
        }
        settings.limits.check(0)?;
    }
    let weights = shortage.weights();
    Ok(weights.map(|weights| Refutation::new(constraints, weights, None)))
}

/// Looks for a remainder, with the least modulus that gives one. The effort is for all moduli together.
fn remainder(
    constraints: &Arc<Constraints>,
    settings: &Settings,
    effort: u64,
) -> Result<Option<Refutation>, Stop> {
    let mut spent = 0;
    let mut try_modulus = |modulus: u8| -> Result<Option<Refutation>, Stop> {
        let mut remainders = Remainders::new(constraints.clone(), modulus, &[]);
        loop {
            settings.limits.check(0)?;
            match remainders.advance(settings.tuning.slice) {
                Remainder::Found(refutation) => return Ok(Some(refutation)),
                Remainder::Unfinished if spent + remainders.work < effort => {}
                Remainder::Unfinished | Remainder::Missing => {
                    spent += remainders.work;
                    return Ok(None);
                }
            }
        }
    };

    for largest in MODULI {
        let Some(found) = try_modulus(largest)? else {
            continue;
        };
        // An argument is easier to check with a divisor of that modulus, if one will do.
        for divisor in (2..largest).filter(|&divisor| largest.is_multiple_of(divisor)) {
            if let Some(smaller) = try_modulus(divisor)? {
                return Ok(Some(smaller));
            }
        }
        return Ok(Some(found));
    }
    Ok(None)
}
