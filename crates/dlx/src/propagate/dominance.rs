//! Items that say nothing new, because all the options of one also cover another.
//!
//! If the narrower item always fills the wider, the wider one's other options are in no solution, and its row is implied.
//! Otherwise one of the two rows may still follow from the other.

use std::sync::Arc;

use super::{Constraints, Literal, Propagator, Row};
use crate::problem::Problem;
use crate::proof::Claim;

/// Building again has to pay for itself. It does once more than one option in so many is fixed, or one row in so many is implied.
const FEW_FIXED: usize = 16;
const FEW_IMPLIED: usize = 32;
/// The wider rows are looked for in the shortest column of this many members of a row.
const MEMBERS_TRIED: usize = 8;

/// Constraints with the same solutions, by propagation and this one rule, and their propagator; `None` if there is no solution.
pub(crate) fn tightened(
    problem: &Problem,
    mut constraints: Arc<Constraints>,
    work: &mut u64,
) -> Option<Propagator> {
    let mut implied = vec![false; problem.item_count()];
    loop {
        *work += 2 * constraints.work();
        let mut state = Propagator::new(constraints.clone())?;

        let mut doomed = Vec::new();
        let until = *work + 4 * constraints.work();
        for (at, row) in (0..).zip(&constraints.rows) {
            if row.lo > 0 && *work < until {
                *work += dominate(&constraints, at, &mut implied, &mut doomed);
            }
        }
        let is_consistent = state.assume(doomed);
        if !is_consistent {
            return None;
        }

        let is_implied = |row: &&Row| implied.get(row.item as usize) == Some(&true);
        let implied_rows = constraints.rows.iter().filter(is_implied).count();
        let has_shrunk = FEW_FIXED * state.trail.len() > constraints.options.len()
            || FEW_IMPLIED * implied_rows > constraints.rows.len();
        if !has_shrunk {
            return Some(state);
        }
        constraints = state.narrowed(problem, &implied);
    }
}

/// Compares a row with the wider ones that hold all its variables. It marks the items that are implied, adds the literals on which
/// that depends, and gives its work.
fn dominate(
    constraints: &Constraints,
    at: u32,
    implied: &mut [bool],
    doomed: &mut Vec<Literal>,
) -> u64 {
    let Constraints {
        rows,
        columns,
        members,
        ..
    } = constraints;
    let narrow = rows[at as usize];
    let own = members.get(at);
    if own.is_empty() || !constraints.is_plain(at) || implied[narrow.item as usize] {
        return 10;
    }
    let tried = own.iter().take(MEMBERS_TRIED);
    let shortest = tried.min_by_key(|&&member| columns.span(member).len());
    let shortest = *shortest.expect("the row has a member");

    let mut work = 50;
    for &other in columns.get(shortest) {
        if other == at || !constraints.is_plain(other) {
            continue;
        }
        work += 5;
        let wide = rows[other as usize];
        // The least that the narrow row takes is all that the wide one can.
        let fills = wide.hi == u64::from(narrow.lo) && narrow.hi >= wide.hi;
        // The bounds of one row follow from those of the other.
        let narrow_follows = narrow.lo == 0 && wide.hi <= narrow.hi;
        let wide_follows = wide.lo <= narrow.lo && wide.hi >= wide.reach;
        if !(fills || narrow_follows || wide_follows)
            || implied[wide.item as usize]
            || members.span(other).len() < own.len()
            || !is_subset(own, members.get(other), &mut work)
        {
            continue;
        }

        reached!("row dominance");
        if fills {
            work += doom_the_rest(constraints, at, other, doomed);
        }
        // Where the narrower may be covered more often, it is the wider that has to stay.
        let drops_wide = if fills {
            narrow.hi == wide.hi
        } else {
            wide_follows
        };
        if drops_wide {
            implied[wide.item as usize] = true;
        } else if narrow_follows {
            implied[narrow.item as usize] = true;
            break;
        }
    }
    work
}

/// Whether one ascending list is within another. It adds to `work`.
fn is_subset(narrow: &[u32], wide: &[u32], work: &mut u64) -> bool {
    for member in narrow.iter().rev() {
        *work += 20;
        if wide.binary_search(member).is_err() {
            return false;
        }
    }
    true
}

/// A narrow row fills a wide one, so the other variables of the wide one are false. Adds and proves those literals, and gives the work.
fn doom_the_rest(
    constraints: &Constraints,
    narrow: u32,
    wide: u32,
    doomed: &mut Vec<Literal>,
) -> u64 {
    let own = constraints.members.get(narrow);
    let all = constraints.members.get(wide);
    let first_new = doomed.len();
    for &variable in all {
        if own.binary_search(&variable).is_err() {
            doomed.push(Literal::new(variable, false));
        }
    }

    if doomed.len() > first_new
        && let Some(proving) = constraints.proving()
    {
        let claim = Claim::all(proving.literals(&doomed[first_new..]));
        let difference = proving.sum([(narrow, 1), (wide, -1)]);
        proving.imply(&claim, &difference).keep();
    }
    20 * all.len() as u64
}
