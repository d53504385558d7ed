//! Dropping the options of a solution that it is cheaper without.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::problem::{ItemId, OptionId, Problem};

/// The solution without the options that it is cheaper without, or `None` if there are none. Forced options stay.
///
/// One pass is enough, since each drop only makes the others less of a gain.
pub(crate) fn thinned(
    problem: &Problem,
    forced: &[OptionId],
    options: &[OptionId],
) -> Option<Vec<OptionId>> {
    let is_loose = |&item: &u32| {
        let bounds = &problem.items[item as usize];
        bounds.hi > bounds.lo.into()
    };
    let may_go = |option: &OptionId| {
        problem.row(option.0).iter().all(is_loose) && forced.binary_search(option).is_err()
    };
    let mut candidates: Vec<OptionId> = options.iter().copied().filter(may_go).collect();
    if candidates.is_empty() {
        return None;
    }
    // The dearest is tried first, and among equals the one with the fewest items.
    candidates.sort_by_key(|&option| {
        let length = problem.span(option.0).len();
        (Reverse(problem.signed_cost(option)), length)
    });

    let mut sums = HashMap::<ItemId, u64>::default();
    for entry in options.iter().flat_map(|&option| problem.entries(option)) {
        *sums.entry(entry.item).or_default() += u64::from(entry.amount);
    }

    let mut dropped = Vec::new();
    for option in candidates {
        if saving(problem, option, &sums).is_some_and(|saving| saving > 0) {
            dropped.push(option);
            for entry in problem.entries(option) {
                *sums.entry(entry.item).or_default() -= u64::from(entry.amount);
            }
        }
    }
    if dropped.is_empty() {
        return None;
    }

    dropped.sort_unstable();
    let stays = |option: &OptionId| dropped.binary_search(option).is_err();
    Some(options.iter().copied().filter(stays).collect())
}

/// What dropping an option saves in cost and penalties, where the items have these sums. `None` if it breaks a hard bound.
fn saving(problem: &Problem, option: OptionId, sums: &HashMap<ItemId, u64>) -> Option<i128> {
    let mut saving = problem.signed_cost(option);
    for entry in problem.entries(option) {
        let sum = sums[&entry.item];
        let left = sum - u64::from(entry.amount);
        if left < problem.items[entry.item.index()].lo.into() {
            return None;
        }
        if let Some(soft) = problem.soft(entry.item.0) {
            saving += soft.penalty(sum) - soft.penalty(left);
        }
    }
    Some(saving)
}
