//! A cut for a penalty that dwarfs the costs.
//!
//! Where a rota has to leave 32.4 shifts short, that fraction hides every cost from the bound. So a relaxation of its own finds the most that the
//! rows with the dearest penalty can be covered together, and the cut rounds that down.

use std::sync::Arc;

use super::proving::claim;
use crate::lp::{ONE, Objective, Relaxation, Solved};
use crate::propagate::{Constraints, Cut};
use crate::tuning::cuts::{LEAST_VIOLATION, MOST_WORK};

/// `solved` is the relaxation of the constraints, and has these `values`.
pub(crate) fn fewest_breaches(
    solved: &Relaxation,
    constraints: &Arc<Constraints>,
    values: &[f64],
    work: &mut u64,
) -> Option<Cut> {
    let short = |row: u32| constraints.soft(row).filter(|soft| soft.lo > 0)?.short;
    let dearest = (0..constraints.rows.len() as u32).filter_map(short).max()?;
    let supply = |variable| {
        constraints
            .columns
            .entries(variable)
            .filter(|it| short(it.0) == Some(dearest))
            .map(|it| u64::from(it.1))
            .sum::<u64>()
    };
    let terms = (0..values.len() as u32)
        .map(|variable| Some((variable, supply(variable).try_into().ok()?)));
    let terms = Vec::from_iter(
        terms
            .collect::<Option<Vec<(u32, u32)>>>()?
            .into_iter()
            .filter(|it| it.1 > 0),
    );
    let sum: f64 = terms
        .iter()
        .map(|it| values[it.0 as usize] * f64::from(it.1))
        .sum();
    if (sum - sum.round()).abs() < LEAST_VIOLATION || sum >= u32::MAX.into() {
        return None;
    }
    let mut most = Relaxation::new(
        constraints.clone(),
        Objective::new(constraints, |variable| -i128::from(supply(variable))),
    );
    most.start_from(
        &solved
            .simplex
            .basis()
            .into_iter()
            .filter_map(|it| Some((most.variable(solved.role(it.0))?, it.1)))
            .collect::<Vec<_>>(),
    );
    most.enter(|_| None);
    // It is done once it is sure that the sum cannot reach the next whole number.
    let hi = sum as u32;
    let end = most.solve(6 * MOST_WORK, -(i128::from(hi) + 1) * ONE);
    *work += most.simplex.work;
    (end == Solved::Hopeless).then(|| {
        reached!("cut on breaches");
        let cut = Cut::new(terms, 0, hi.into());
        let lemma = constraints
            .proving()
            .map(|it| it.restate(&claim(it, &cut), ONE, &it.sum((0..).zip(most.prices))));
        Cut {
            lemma: lemma.map(Arc::new),
            ..cut
        }
    })
}
