//! Which item to branch on: the one with the fewest ways, with as much regard for past failures as
//! the size of the subtree justifies.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::data::lanes::{MANY, blend, lane};
use crate::data::node::Node;
use crate::data::table::Sizes;
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};

/// The work of scoring one item.
const SCORE_WORK: u64 = 10;

/// Where the rank and the score lie in the key of an item. Its number takes the bits below the
/// score.
const RANK_SHIFT: u32 = 56;
const SCORE_SHIFT: u32 = 24;

/// How to pick the item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BranchRule {
    /// The first item with the fewest ways.
    Plain,
    /// Of those with the fewest ways, the one that has failed most.
    TieBreak,
    /// An item that fails far more than the others goes first even with more ways. Where failures
    /// are spread evenly, as in tilings, that leaves the plain choice.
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
        let need = if self.table.multiple {
            lane(node.need, item).into()
        } else {
            1
        };
        count + 1 - need
    }

    /// The item to branch on at a settled node with open items.
    #[inline(always)]
    pub fn pick(&mut self, node: &Node<'_>, rule: BranchRule) -> usize {
        if rule != BranchRule::Weighted && self.record.ranks.is_empty() {
            let item = self.fewest_ways(node, rule == BranchRule::TieBreak);
            // Counts too large for a byte all look alike.
            if lane(node.counts, item) != MANY {
                return item;
            }
        }
        self.best_scoring(node, rule == BranchRule::Weighted)
    }

    /// The first item with the fewest ways; or, to break ties, the one of those that has failed
    /// most.
    #[inline(always)]
    fn fewest_ways(&self, node: &Node<'_>, break_ties: bool) -> usize {
        let simd = self.simd;
        let Sizes { v, .. } = self.sizes();
        let mut least = u8x64::splat(simd, MANY);
        for at in 0..v {
            least = least.min(self.slack(node, at));
        }
        let least = least.reduce_min();

        // The greatest key wins. Its low half is the complement of the item, so that the first item
        // wins a tie. Its high half is the failures, since the bits of a positive float order as it
        // does.
        let mut best = 0_u64;
        for at in 0..v {
            let tied = self.slack(node, at).simd_eq(least).to_bitmask();
            if break_ties {
                for bit in Ones(tied) {
                    let item = 64 * at + bit;
                    let failures = self.failures(item).to_bits();
                    let key = (u64::from(failures) << 32) | u64::from(!(item as u32));
                    best = best.max(key);
                }
            } else {
                let first = 64 * at as u32 + tied.trailing_zeros();
                // A product stands in for a branch, which would be unpredictable.
                let key = u64::from(!first) * u64::from(tied != 0);
                best = best.max(key);
            }
        }
        !(best as u32) as usize
    }

    /// For the open items of one vector, how many options each has beyond its need. The others get
    /// [`MANY`].
    #[inline(always)]
    fn slack(&self, node: &Node<'_>, at: usize) -> u8x64<S> {
        let slack = node.counts[at].get(self.simd) - self.need(node, at);
        let many = u8x64::splat(self.simd, MANY);
        blend(self.simd, node.open[at], slack, many)
    }

    /// Of the open items with the first priority, the first with the least `ways / weight`.
    #[inline(always)]
    fn best_scoring(&mut self, node: &Node<'_>, weighted: bool) -> usize {
        let weight_of = self.weighing(node.open);
        let open_items: u32 = node.open.iter().map(|word| word.count_ones()).sum();
        self.record.meter.work += SCORE_WORK * u64::from(open_items);

        // The least key wins. It has the rank, then the score, whose bits order as it does, and
        // then the item.
        let mut least = u64::MAX;
        for (at, &open) in node.open.iter().enumerate() {
            for bit in Ones(open) {
                let item = 64 * at + bit;
                let ways = self.ways(node, item) as f32;
                let weight = if weighted {
                    weight_of(self.failures(item))
                } else {
                    1.0
                };
                let score = u64::from((ways / weight).to_bits());
                let rank = u64::from(self.rank(item));
                let key = (rank << RANK_SHIFT) | (score << SCORE_SHIFT) | item as u64;
                least = least.min(key);
            }
        }
        least as usize % (1 << SCORE_SHIFT)
    }
}
