//! Items whose amounts have a common divisor that their bounds lack.
//!
//! With shifts of 6 and 8 hours, a contract for 35 is always missed by an hour at least. The relaxation would meet it with fractions.
//! So the item is counted in units of 2 hours, and becomes two items: one with a bound of 17, and one with 18. Each has the penalty
//! for 1 hour. Every solution costs just what it did, and no fraction costs less than the whole sums on each side of it.

use crate::argument::gcd;
use crate::problem::{Bounds, Builder, Entry, ItemId, Problem};

/// Why the builder cannot refuse an item.
const SOUND: &str = "the items and options are those of a problem that was built";

/// A relaxed problem with the same options and costs, if any item gains.
pub(crate) fn divided(problem: &Problem) -> Option<Problem> {
    if problem.amounts.is_empty() {
        return None;
    }
    let divisors = common_divisors(problem);
    let pair_of = |item: ItemId| rounded_both_ways(problem.bounds(item)?, divisors[item.index()]);
    if problem.items().all(|item| pair_of(item).is_none()) {
        return None;
    }

    // For each item, the one or two that take its place.
    let mut copies = Vec::new();
    let mut builder = Builder::new();
    for item in problem.items() {
        let mut primary = |bounds| builder.primary_with(bounds).expect(SOUND);
        let own = match (pair_of(item), problem.bounds(item)) {
            (Some([down, up]), _) => vec![primary(down), primary(up)],
            (None, Some(bounds)) => vec![primary(bounds)],
            (None, None) => vec![builder.secondary()],
        };
        let priority = problem.items[item.index()].priority;
        builder.set_priority(own[0], priority).expect(SOUND);
        copies.push(own);
    }

    let copied = |entry: Entry| {
        let own = &copies[entry.item.index()];
        let is_divided = own.len() > 1;
        let amount = if is_divided {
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
    for option in problem.options() {
        let entries = problem.entries(option).flat_map(copied);
        builder.option(entries).ok()?;
    }

    let relaxed = builder.build().relaxed();
    Some(relaxed.with_costs(problem.costs.clone(), problem.constant))
}

/// For each item, the greatest common divisor of its amounts. It is 0 for an item that no option has.
fn common_divisors(problem: &Problem) -> Vec<u32> {
    let mut divisors = vec![0; problem.item_count()];
    for entry in problem.options().flat_map(|option| problem.entries(option)) {
        let divisor = &mut divisors[entry.item.index()];
        if *divisor != 1 {
            *divisor = gcd(i128::from(*divisor), entry.amount.into()) as u32;
        }
    }
    divisors
}

/// The bounds in units of the divisor, rounded down and rounded up. The nearer one has the larger part of a unit's penalty.
/// `None` if there is nothing to round, or a penalty would be too large.
fn rounded_both_ways(bounds: Bounds, divisor: u32) -> Option<[Bounds; 2]> {
    let Bounds {
        lo,
        hi,
        short,
        over,
    } = bounds;
    let lo_rest = lo.checked_rem(divisor)?;
    let hi_rest = hi.map_or(0, |hi| hi % divisor);
    if lo_rest == 0 && hi_rest == 0 {
        return None;
    }

    // This gives `None` on overflow, and `Some(None)` for a bound that is hard.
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
