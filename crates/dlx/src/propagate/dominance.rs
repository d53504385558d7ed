//! Making a subproblem smaller before its relaxation is built.
//!
//! Besides propagation there is one rule. If every option of an exact row also covers another row, and
//! that fills the other, then the other's remaining options are in no solution, and its row says nothing new.

use std::sync::Arc;

use super::Constraints;
use super::{Literal, Propagator};
use crate::problem::Problem;

/// Constraints with the same solutions, and their propagator; `None` if there is no solution.
pub(crate) fn presolve(
    problem: &Problem,
    mut constraints: Arc<Constraints>,
    work: &mut u64,
) -> Option<Propagator> {
    let mut implied = Vec::new();
    loop {
        *work += 2 * constraints.work();
        let mut state = Propagator::new(constraints)?;
        let (known, old) = (implied.len(), state.constraints.clone());
        let doomed = dominate(&old, &mut implied);
        if !state.assume(doomed) {
            return None;
        }
        // Building again has to pay for itself.
        if 16 * state.trail.len() <= old.options.len() && 32 * (implied.len() - known) <= old.rows.len() {
            return Some(state);
        }
        implied.sort_unstable();
        constraints = narrowed(problem, &old, |variable| state.value(variable), &implied);
    }
}

/// What is left of some constraints when variables have these values.
pub(crate) fn narrowed(
    problem: &Problem,
    old: &Constraints,
    value: impl Fn(u32) -> Option<bool>,
    implied: &[u32],
) -> Arc<Constraints> {
    let free = old.options.iter().zip(0..).filter(|&(_, variable)| value(variable).is_none());
    Arc::new(Constraints::among(
        problem,
        old.chosen(|variable| value(variable) == Some(true)),
        free.map(|it| *it.0),
        implied,
    ))
}

/// Adds the items whose rows another implies, and gives the literals on which that depends.
fn dominate(
    Constraints { rows, columns, members, .. }: &Constraints,
    implied: &mut Vec<u32>,
) -> Vec<Literal> {
    let (mut doomed, mut dropped, mut wider) = (Vec::new(), vec![false; rows.len()], Vec::new());
    for (row, at) in rows.iter().zip(0..).filter(|(row, _)| row.lo == row.hi) {
        let Some((&first, rest)) = members.get(at).split_first().filter(|_| !dropped[at as usize]) else {
            continue;
        };
        wider.clear();
        wider.extend(
            columns
                .get(first)
                .iter()
                .filter(|&&it| it != at && !dropped[it as usize] && rows[it as usize].hi == row.hi),
        );
        for &member in rest.iter().rev() {
            wider.retain(|other| columns.get(member).contains(other));
            if wider.is_empty() {
                break;
            }
        }
        for &other in &wider {
            reached!("row dominance");
            dropped[other as usize] = true;
            implied.push(rows[other as usize].item);
            let others = members.get(other).iter().filter(|it| members.get(at).binary_search(it).is_err());
            doomed.extend(others.map(|&variable| Literal::new(variable, false)));
        }
    }
    doomed
}
