//! The cheapest ways to take one solution from each of some parts.
//!
//! The parts are put in order of what their second solutions cost more than their first. Each way then follows from just one other that
//! costs no more, by a change to the last part in which it is not the cheapest, or to the part after that.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A part in which a way does not take the cheapest solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Deviation {
    /// The part's place in the order.
    place: usize,
    /// Which of its solutions is taken.
    rank: usize,
}

/// A way to take one solution from each part.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Combination {
    /// What it costs more than the cheapest way.
    extra_cost: i128,
    /// Their places ascend.
    deviations: Vec<Deviation>,
}

/// The ways, from the cheapest up.
struct CheapestSums<'a> {
    costs: &'a [Vec<i128>],
    /// The parts that have several solutions.
    order: Vec<usize>,
    queue: BinaryHeap<Reverse<Combination>>,
}

/// Gives the ways from the cheapest up: for each part, which of its solutions to take. Each part has some, and their costs ascend.
pub(crate) fn cheapest_sums(costs: &[Vec<i128>]) -> impl Iterator<Item = Vec<usize>> {
    let mut order = Vec::from_iter((0..costs.len()).filter(|&part| costs[part].len() > 1));
    order.sort_by_key(|&part| costs[part][1] - costs[part][0]);
    CheapestSums {
        costs,
        order,
        queue: BinaryHeap::from([Reverse(Combination::default())]),
    }
}

impl CheapestSums<'_> {
    /// Queues the way with the `kept` deviations and one more, if there is such a solution of such a part.
    fn offer(&mut self, kept: &[Deviation], place: usize, rank: usize) {
        if place >= self.order.len() || rank >= self.costs[self.order[place]].len() {
            return;
        }
        let deviations = [kept, &[Deviation { place, rank }]].concat();
        let mut extra_cost = 0;
        for deviation in &deviations {
            let costs = &self.costs[self.order[deviation.place]];
            extra_cost += costs[deviation.rank] - costs[0];
        }
        self.queue.push(Reverse(Combination {
            extra_cost,
            deviations,
        }));
    }
}

impl Iterator for CheapestSums<'_> {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        let Reverse(Combination { deviations, .. }) = self.queue.pop()?;
        if let Some((last, before_last)) = deviations.split_last() {
            // The next part deviates too; or the last goes a rank further; or the next deviates in its stead.
            self.offer(&deviations, last.place + 1, 1);
            self.offer(before_last, last.place, last.rank + 1);
            if last.rank == 1 {
                self.offer(before_last, last.place + 1, 1);
            }
        } else {
            self.offer(&[], 0, 1);
        }

        let mut ranks = vec![0; self.costs.len()];
        for deviation in deviations {
            ranks[self.order[deviation.place]] = deviation.rank;
        }
        Some(ranks)
    }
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
