//! A cut for a penalty that dwarfs the costs.
//!
//! Where a rota has to leave 32.4 shifts short, that fraction hides every cost from the bound. So a relaxation of its own finds the most that the
//! rows with the dearest penalty can be covered together, and the cut rounds that down.

use std::sync::Arc;

use super::proving::claim;
use crate::lp::{LpObjective, ONE, Relaxation, Solved};
use crate::propagate::{Constraints, Cut};
use crate::tuning::cuts::{LEAST_VIOLATION, MOST_WORK};

/// `solved` is the relaxation of the constraints, and has these `values`. It adds its work to `work`.
pub(crate) fn fewest_breaches(
    solved: &Relaxation,
    constraints: &Arc<Constraints>,
    values: &[f64],
    work: &mut u64,
) -> Option<Cut> {
    let supplies = supplies(constraints)?;
    let terms = (0..).zip(supplies.iter().copied());
    let mut cut = Cut::at_most(terms.filter(|&(_, supply)| supply > 0).collect(), 0);
    let sum = cut.sum_at(values);
    if (sum - sum.round()).abs() < LEAST_VIOLATION || sum >= u32::MAX.into() {
        return None;
    }
    cut.hi = sum as u64;

    // This relaxation maximises the supply. It is done once it is sure that the next whole number is out of reach.
    let objective = LpObjective::new(constraints, |variable| {
        -i128::from(supplies[variable as usize])
    });
    let mut most = Relaxation::new(constraints.clone(), objective);
    most.start_from_portable(&solved.portable_basis());
    most.enter(|_| None);
    let ceiling = -(i128::from(cut.hi) + 1) * ONE;
    let outcome = most.solve(6 * MOST_WORK, ceiling);
    *work += most.simplex.work;
    if outcome != Solved::Hopeless {
        return None;
    }

    reached!("cut on breaches");
    if let Some(proving) = constraints.proving() {
        let sum = proving.sum((0..).zip(most.prices));
        let lemma = proving.restate(&claim(proving, &cut), ONE, &sum);
        cut.lemma = Some(Arc::new(lemma));
    }
    Some(cut)
}

/// For each option, what it adds to the rows with the dearest penalty for falling short.
/// `None` if no row has such a penalty, or if some option adds too much for a cut.
fn supplies(constraints: &Constraints) -> Option<Vec<u32>> {
    let penalty = |row: u32| constraints.soft(row).filter(|soft| soft.lo > 0)?.short;
    let dearest = (0..constraints.rows.len() as u32)
        .filter_map(penalty)
        .max()?;

    let mut supplies = Vec::with_capacity(constraints.options.len());
    for variable in 0..constraints.options.len() as u32 {
        let mut supply = 0_u32;
        for (row, amount) in constraints.columns.entries(variable) {
            if penalty(row) == Some(dearest) {
                supply = supply.checked_add(amount)?;
            }
        }
        supplies.push(supply);
    }
    Some(supplies)
}
