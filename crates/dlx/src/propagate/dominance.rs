//! Items that say nothing new, because all the options of one also cover another.
//!
//! If the narrower item always fills the wider, the wider one's other options are in no solution, and its row is implied.
//! Otherwise one of the two rows may still follow from the other.

use std::sync::Arc;

use super::{Constraints, Literal, Propagator};
use crate::problem::Problem;
use crate::proof::Claim;

/// Constraints with the same solutions, by propagation and this one rule, and their propagator; `None` if there is no solution.
pub(crate) fn tightened(
    problem: &Problem,
    mut constraints: Arc<Constraints>,
    work: &mut u64,
) -> Option<Propagator> {
    let mut implied = vec![false; problem.item_count()];
    loop {
        *work += 2 * constraints.work();
        let mut state = Propagator::new(constraints)?;
        let mut doomed = Vec::new();
        let old = state.constraints.clone();
        let until = *work + 4 * state.constraints.work();
        for row in (0..old.rows.len() as u32).filter(|&row| old.rows[row as usize].lo > 0) {
            if *work < until {
                *work += dominate(&old, row, &mut implied, &mut doomed);
            }
        }
        if !state.assume(doomed) {
            return None;
        }
        // Building again has to pay for itself.
        let dropped = old
            .rows
            .iter()
            .filter(|row| implied.get(row.item as usize) == Some(&true))
            .count();
        if 16 * state.trail.len() <= old.options.len() && 32 * dropped <= old.rows.len() {
            return Some(state);
        }
        constraints = state.narrowed(problem, &implied);
    }
}

/// Compares a row with those that hold all its variables. It marks the items that are implied, adds the literals on which
/// that depends, and gives its work.
fn dominate(
    constraints @ Constraints {
        rows,
        columns,
        members,
        ..
    }: &Constraints,
    at: u32,
    implied: &mut [bool],
    doomed: &mut Vec<Literal>,
) -> u64 {
    let narrow = rows[at as usize];
    let own = members.get(at);
    let shortest = own
        .iter()
        .take(8)
        .min_by_key(|&&member| columns.span(member).len());
    let Some(&shortest) =
        shortest.filter(|_| constraints.is_plain(at) && !implied[narrow.item as usize])
    else {
        return 10;
    };
    let mut work = 50;
    for &other in columns
        .get(shortest)
        .iter()
        .filter(|&&other| other != at && constraints.is_plain(other))
    {
        let wide = rows[other as usize];
        let length = members.span(other).len();
        let fills = wide.hi == u64::from(narrow.lo) && narrow.hi >= wide.hi;
        let is_loose = narrow.lo == 0 && wide.hi <= narrow.hi;
        let follows = wide.lo <= narrow.lo && wide.hi >= wide.reach;
        work += 5;
        if !(fills || is_loose || follows) || implied[wide.item as usize] || length < own.len() {
            continue;
        }
        let its = members.get(other);
        if !own
            .iter()
            .rev()
            .inspect(|_| work += 20)
            .all(|member| its.binary_search(member).is_ok())
        {
            continue;
        }
        reached!("row dominance");
        if fills {
            let others = its.iter().filter(|it| own.binary_search(it).is_err());
            let known = doomed.len();
            doomed.extend(others.map(|&variable| Literal::new(variable, false)));
            work += 20 * its.len() as u64;
            if let Some(proving) = constraints.proving().filter(|_| doomed.len() > known) {
                let claim = Claim::all(proving.literals(&doomed[known..]));
                proving
                    .imply(&claim, &proving.sum([(at, 1), (other, -1)]))
                    .keep();
            }
        }
        // Where the narrower may be covered more often, it is the wider that has to stay.
        let gone = if follows && !fills || fills && narrow.hi == wide.hi {
            wide
        } else {
            narrow
        };
        if gone.item == wide.item || is_loose {
            implied[gone.item as usize] = true;
        }
        if implied[narrow.item as usize] {
            break;
        }
    }
    work
}
