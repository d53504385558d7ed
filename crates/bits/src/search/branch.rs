//! Which item to branch on: the one with the fewest ways, with as much regard for past failures as
//! the size of the subtree justifies.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::data::lanes::{MANY, blend, lane};
use crate::data::node::Node;
use crate::data::table::Sizes;
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The first item with the fewest ways.
    Plain,
    /// Of those with the fewest ways, the one that has failed most.
    TieBreak,
    /// An item that fails far more than the others goes first even with more ways. Where failures are
    /// spread evenly, as in tilings, that leaves the plain choice.
    Weighted,
}

impl<S: Simd, const W: usize, const V: usize> View<'_, S, W, V> {
    /// The number of branches on an open item of a settled node.
    #[inline(always)]
    pub fn ways(&self, node: &Node<'_>, item: usize) -> u32 {
        let count = match lane(node.counts, item) {
            MANY => words::size_of(self.simd, node.live, Op::And, self.column(item)),
            count => count.into(),
        };
        count + 1
            - if self.table.multiple {
                lane(node.need, item).into()
            } else {
                1
            }
    }

    /// The item to branch on at a settled node with open items.
    #[inline(always)]
    pub fn pick(&mut self, node: &Node<'_>, rule: Rule) -> usize {
        if rule != Rule::Weighted && self.record.ranks.is_empty() {
            let item = self.fewest_ways(node, rule == Rule::TieBreak);
            // Counts too large for a byte all look alike.
            if lane(node.counts, item) != MANY {
                return item;
            }
        }
        self.best_scoring(node, rule == Rule::Weighted)
    }

    #[inline(always)]
    fn fewest_ways(&self, node: &Node<'_>, break_ties: bool) -> usize {
        let simd = self.simd;
        let Sizes { v, .. } = self.sizes();
        let mut least = u8x64::splat(simd, MANY);
        for at in 0..v {
            least = least.min(self.slack(node, at));
        }
        let least = least.reduce_min();
        // Failures above the complement of the item: the bits of a positive float order as it does.
        let mut best = 0_u64;
        for at in 0..v {
            let tied = self.slack(node, at).simd_eq(least).to_bitmask();
            if break_ties {
                for bit in Ones(tied) {
                    best = best.max(
                        u64::from(self.failures(64 * at + bit).to_bits()) << 32
                            | u64::from(!(64 * at + bit) as u32),
                    );
                }
            } else {
                let first = u64::from(!(64 * at as u32 + tied.trailing_zeros()));
                best = best.max(first * u64::from(tied != 0));
            }
        }
        !(best as u32) as usize
    }

    /// Count less need for the open items of one vector, and [`MANY`] for the others.
    #[inline(always)]
    fn slack(&self, node: &Node<'_>, at: usize) -> u8x64<S> {
        let slack = node.counts[at].get(self.simd) - self.need(node, at);
        blend(
            self.simd,
            node.open[at],
            slack,
            u8x64::splat(self.simd, MANY),
        )
    }

    /// Of the open items with the first priority, the first with the least `ways / weight`.
    #[inline(always)]
    fn best_scoring(&mut self, node: &Node<'_>, weighted: bool) -> usize {
        let weight = self.weighing(node.open);
        self.record.meter.work +=
            10 * u64::from(node.open.iter().map(|word| word.count_ones()).sum::<u32>());
        // The rank, then the score, whose bits order as it does, then the item.
        let mut least = u64::MAX;
        for (at, &open) in node.open.iter().enumerate() {
            for item in Ones(open).map(|bit| 64 * at + bit) {
                let score = self.ways(node, item) as f32
                    / if weighted {
                        weight(self.failures(item))
                    } else {
                        1.0
                    };
                least = least.min(
                    u64::from(self.rank(item)) << 56
                        | u64::from(score.to_bits()) << 24
                        | item as u64,
                );
            }
        }
        least as usize % (1 << 24)
    }
}
