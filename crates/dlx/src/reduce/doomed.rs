//! Options that would leave some item with no option at all, as in Knuth's DLX-PRE.
//!
//! For an item with few options, it intersects the sets of options that conflict with each. That is mostly empty after two.

use super::presolve::RuleContext;
use crate::propagate::{Constraints, Literal};
use crate::tuning::reduce::FEW_OPTIONS;

/// The work of looking at an option that conflicts with the first.
const WORK_PER_CONFLICT: u64 = 6;
/// The work of taking up another option of the row, and of marking each of its rows.
const WORK_PER_MEMBER: u64 = 20;
const WORK_PER_MARK: u64 = 4;
/// The work of looking at one row of a suspect.
const WORK_PER_LOOK: u64 = 5;

/// Rules out the options that conflict with every option of this row.
pub(super) fn find(context: &mut RuleContext<'_>, row: u32) {
    let constraints = context.constraints;
    let state = context.state;
    let members = constraints.members.get(row);
    if constraints.rows[row as usize].lo == 0 || members.len() > FEW_OPTIONS {
        return;
    }
    let live = members
        .iter()
        .copied()
        .filter(|&member| state.value(member) != Some(false));
    let length = |member: &u32| constraints.columns.span(*member).len();
    let Some(shortest) = live.clone().min_by_key(length) else {
        return;
    };

    let mut suspects = conflicting(context, row, shortest);
    for member in live.rev() {
        if suspects.is_empty() {
            break;
        }
        keep_conflicting(context, row, member, &mut suspects);
    }
    for suspect in suspects {
        reached!("doomed option");
        context.found.push(Literal::new(suspect, false));
    }
}

/// The rows of an option that take only one use, apart from `row`. Any other option of those conflicts with it.
fn exclusive_rows(constraints: &Constraints, option: u32, row: u32) -> impl Iterator<Item = u32> {
    let rows = constraints.columns.get(option).iter().copied();
    rows.filter(move |&other| other != row && constraints.rows[other as usize].hi == 1)
}

/// The free variables outside a row that conflict with one of its members.
fn conflicting(context: &mut RuleContext<'_>, row: u32, member: u32) -> Vec<u32> {
    let constraints = context.constraints;
    // Here the marks are on variables that must not be listed, or not again.
    context.marks.clear();
    for &variable in constraints.members.get(row) {
        context.marks.insert(variable);
    }

    let mut conflicting = Vec::new();
    for other_row in exclusive_rows(constraints, member, row) {
        for &variable in constraints.members.get(other_row) {
            context.work += WORK_PER_CONFLICT;
            if context.state.value(variable).is_none() && !context.marks.contains(variable) {
                context.marks.insert(variable);
                conflicting.push(variable);
            }
        }
    }
    conflicting
}

/// Keeps the suspects that also conflict with this member of the row.
fn keep_conflicting(context: &mut RuleContext<'_>, row: u32, member: u32, suspects: &mut Vec<u32>) {
    let constraints = context.constraints;
    // Here the marks are on rows.
    context.marks.clear();
    for other_row in exclusive_rows(constraints, member, row) {
        context.marks.insert(other_row);
    }
    context.work += WORK_PER_MEMBER + WORK_PER_MARK * constraints.columns.span(member).len() as u64;

    suspects.retain(|&suspect| {
        for &its_row in constraints.columns.get(suspect) {
            context.work += WORK_PER_LOOK;
            if context.marks.contains(its_row) {
                return true;
            }
        }
        false
    });
}
