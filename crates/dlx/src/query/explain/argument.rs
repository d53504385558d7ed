//! Looking for a counting argument that a person can check.

use std::sync::Arc;

use crate::argument::{Refutation, Remainder, Remainders, Shortage};
use crate::propagate::Constraints;
use crate::search::{Settings, Stop};
use crate::tuning::argument::MODULI;

/// Looks for a shortage and then for a remainder with the least modulus, for about this much work each.
pub(super) fn find(
    constraints: &Arc<Constraints>,
    settings: &Settings,
    effort: u64,
) -> Result<Option<Refutation>, Stop> {
    let mut shortage = Shortage::new(constraints.clone());
    while !shortage.advance(settings.tuning.slice) && shortage.work() < effort {
        settings.limits.check(0)?;
    }
    if let Some(weights) = shortage.weights() {
        return Ok(Some(Refutation::new(constraints, weights, None)));
    }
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
