//! Items whose amounts have a common divisor that their bounds lack.
//!
//! With shifts of 6 and 8 hours, a contract for 35 is always missed by an hour at least. The relaxation would meet it with fractions.
//! So the item is counted in units of 2 hours, and becomes two items: one with a bound of 17, and one with 18. Each has the penalty
//! for 1 hour. Every solution costs just what it did, and no fraction costs less than the whole sums on each side of it.

use crate::argument::gcd;
use crate::problem::{Bounds, Builder, Entry, ItemId, Problem};

const SOUND: &str = "the items and options are those of a problem that was built";

/// A relaxed problem with the same options and costs, if any item gains.
pub(crate) fn divided(problem: &Problem) -> Option<Problem> {
    if problem.amounts.is_empty() {
        return None;
    }
    let mut divisors = vec![0; problem.item_count()];
    for entry in problem.options().flat_map(|option| problem.entries(option)) {
        let divisor = &mut divisors[entry.item.index()];
        if *divisor != 1 {
            *divisor = gcd(i128::from(*divisor), entry.amount.into()) as u32;
        }
    }
    let pair_of = |item: ItemId| rounded_both_ways(problem.bounds(item)?, divisors[item.index()]);
    problem.items().find_map(pair_of)?;

    let mut builder = Builder::new();
    let mut copies = Vec::new();
    for item in problem.items() {
        let own = match (pair_of(item), problem.bounds(item)) {
            (Some(pair), _) => {
                Vec::from(pair.map(|bounds| builder.primary_with(bounds).expect(SOUND)))
            }
            (None, Some(bounds)) => vec![builder.primary_with(bounds).expect(SOUND)],
            (None, None) => vec![builder.secondary()],
        };
        builder
            .set_priority(own[0], problem.items[item.index()].priority)
            .expect(SOUND);
        copies.push(own);
    }
    for option in problem.options() {
        let copied = |entry: Entry| {
            let own = &copies[entry.item.index()];
            let amount = if own.len() > 1 {
                entry.amount / divisors[entry.item.index()]
            } else {
                entry.amount
            };
            own.iter().map(move |&item| Entry {
                item,
                amount,
                ..entry
            })
        };
        builder
            .option(problem.entries(option).flat_map(copied))
            .ok()?;
    }
    Some(
        builder
            .build()
            .relaxed()
            .with_costs(problem.costs.clone(), problem.constant),
    )
}

/// The bounds in units of the divisor, rounded down and rounded up. The nearer one has the larger part of a unit's penalty.
/// `None` if there is nothing to round, or a penalty would be too large.
fn rounded_both_ways(
    Bounds {
        lo,
        hi,
        short,
        over,
    }: Bounds,
    divisor: u32,
) -> Option<[Bounds; 2]> {
    let lo_rest = lo.checked_rem(divisor)?;
    let hi_rest = hi.map_or(0, |hi| hi % divisor);
    if lo_rest == 0 && hi_rest == 0 {
        return None;
    }
    let times = |penalty: Option<u64>, units: u32| match penalty {
        Some(penalty) => penalty.checked_mul(units.into()).map(Some),
        None => Some(None),
    };
    let down = Bounds {
        lo: lo / divisor,
        hi: hi.map(|hi| hi / divisor),
        short: times(short, divisor - lo_rest)?,
        over: times(over, divisor - hi_rest)?,
    };
    let up = Bounds {
        lo: lo.div_ceil(divisor),
        hi: hi.map(|hi| hi.div_ceil(divisor)),
        short: times(short, lo_rest)?,
        over: times(over, hi_rest)?,
    };
    Some([down, up])
}
