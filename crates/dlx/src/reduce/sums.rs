//! The cheapest ways to take one solution from each of some parts.
//!
//! The parts are put in order of what their second solutions cost more than their first. Each way then follows from just one other that
//! costs no more, by a change to the last part in which it is not the cheapest, or to the part after that.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// For each part, which of its solutions to take. Each part has some, whose costs ascend.
pub(crate) fn cheapest_sums(costs: &[Vec<i128>]) -> impl Iterator<Item = Vec<usize>> {
    let more = |part: usize, rank: usize| costs[part][rank] - costs[part][0];
    let mut order = Vec::from_iter((0..costs.len()).filter(|&part| costs[part].len() > 1));
    order.sort_by_key(|&part| more(part, 1));
    // A way is the places in that order, and the ranks, at which it does not take the cheapest.
    let mut ways = BinaryHeap::from([Reverse((0, Vec::<(usize, usize)>::new()))]);
    std::iter::from_fn(move || {
        let Reverse((_, way)) = ways.pop()?;
        let mut ranks = vec![0; costs.len()];
        way.iter()
            .for_each(|&(place, rank)| ranks[order[place]] = rank);
        let mut follow = |kept: usize, place: usize, rank: usize| {
            if order
                .get(place)
                .is_some_and(|&part| rank < costs[part].len())
            {
                let next = [&way[..kept], &[(place, rank)]].concat();
                ways.push(Reverse((
                    next.iter()
                        .map(|&(place, rank)| more(order[place], rank))
                        .sum::<i128>(),
                    next,
                )));
            }
        };
        follow(way.len(), way.last().map_or(0, |last| last.0 + 1), 1);
        if let Some(&(place, rank)) = way.last() {
            follow(way.len() - 1, place, rank + 1);
            if rank == 1 {
                follow(way.len() - 1, place + 1, 1);
            }
        }
        Some(ranks)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_way_comes_once_and_in_order() {
        let costs = [vec![5, 9, 9], vec![1], vec![0, 1, 20], vec![3, 3]];
        let mut ways = Vec::from_iter(super::cheapest_sums(&costs));
        assert!(ways.is_sorted_by_key(|ranks| {
            ranks
                .iter()
                .zip(&costs)
                .map(|(&rank, own)| own[rank])
                .sum::<i128>()
        }));
        ways.sort();
        ways.dedup();
        assert_eq!((ways.len(), super::cheapest_sums(&costs).count()), (18, 18));
    }
}
