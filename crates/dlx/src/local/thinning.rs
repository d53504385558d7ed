//! Dropping the options of a solution that it is cheaper without.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::problem::{ItemId, OptionId, Problem};

/// What is left once no option but a forced one can be dropped for less, if any can. One pass is enough, since
/// each drop only makes the others less of a gain.
pub(crate) fn thinned(
    problem: &Problem,
    forced: &[OptionId],
    options: &[OptionId],
) -> Option<Vec<OptionId>> {
    let is_loose =
        |item: &u32| problem.items[*item as usize].hi > problem.items[*item as usize].lo.into();
    let may_go = |option: &OptionId| {
        problem.row(option.0).iter().all(is_loose) && forced.binary_search(option).is_err()
    };
    let mut spare = Vec::from_iter(options.iter().copied().filter(may_go));
    spare.first()?;
    let mut sums = HashMap::<ItemId, u64>::default();
    for entry in options.iter().flat_map(|&option| problem.entries(option)) {
        *sums.entry(entry.item).or_default() += u64::from(entry.amount);
    }
    spare.sort_by_key(|&option| {
        (
            Reverse(problem.signed_cost(option)),
            problem.span(option.0).len(),
        )
    });
    spare.retain(|&option| {
        let gain = problem
            .entries(option)
            .try_fold(problem.signed_cost(option), |gain, entry| {
                let sum = sums[&entry.item];
                let left = sums[&entry.item] - u64::from(entry.amount);
                let relief = problem
                    .soft(entry.item.0)
                    .map_or(0, |soft| soft.penalty(sum) - soft.penalty(left));
                (left >= problem.items[entry.item.index()].lo.into()).then_some(gain + relief)
            });
        for entry in problem.entries(option).filter(|_| gain > Some(0)) {
            *sums.entry(entry.item).or_default() -= u64::from(entry.amount);
        }
        gain > Some(0)
    });
    spare.sort_unstable();
    spare.first().map(|_| {
        options
            .iter()
            .copied()
            .filter(|it| spare.binary_search(it).is_err())
            .collect()
    })
}
