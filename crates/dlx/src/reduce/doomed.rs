//! Options that would leave some item with no option at all, as in Knuth's DLX-PRE.
//!
//! For an item with few options, it intersects the sets of options that conflict with each. That is mostly empty after two.

use super::presolve::Pass;
use crate::propagate::{Constraints, Literal};
use crate::tuning::reduce::FEW_OPTIONS;

pub(super) fn find(
    Pass {
        constraints,
        state,
        found,
        marks,
        work,
        ..
    }: &mut Pass<'_>,
    row: u32,
) {
    let Constraints {
        rows,
        columns,
        members,
        ..
    } = constraints;
    let own = members.get(row);
    if rows[row as usize].lo == 0 || own.len() > FEW_OPTIONS {
        return;
    }
    let single = |member: u32| {
        columns
            .get(member)
            .iter()
            .filter(|&&it| it != row && rows[it as usize].hi == 1)
    };
    let mut live = own
        .iter()
        .copied()
        .filter(|&member| state.value(member) != Some(false));
    let Some(first) = live
        .clone()
        .min_by_key(|&member| columns.span(member).len())
    else {
        return;
    };
    marks.clear();
    own.iter().for_each(|&member| _ = marks.insert(member));
    let conflicting = single(first)
        .flat_map(|&other| members.get(other))
        .inspect(|_| *work += 6);
    let mut suspects = Vec::from_iter(
        conflicting
            .copied()
            .filter(|&it| state.value(it).is_none() && marks.insert(it)),
    );
    while let Some(member) = live.next_back().filter(|_| !suspects.is_empty()) {
        marks.clear();
        single(member).for_each(|&other| _ = marks.insert(other));
        *work += 20 + 4 * columns.span(member).len() as u64;
        suspects.retain(|&it| {
            columns
                .get(it)
                .iter()
                .inspect(|_| *work += 5)
                .any(|&other| marks.contains(other))
        });
    }
    for suspect in suspects {
        reached!("doomed option");
        found.push(Literal::new(suspect, false));
    }
}
