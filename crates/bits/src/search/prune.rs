//! Removing doomed options: those in conflict with every live option of some open item.
//!
//! One node of search would refute each of them, but it would do so over and over. And while a
//! doomed option is live, it inflates the counts, which hides forced moves.
//!
//! With pruning, what all of an item's options have in common holds at once. For example, a digit
//! prunes its peers before its domino is known. In Sudoku terms this finds locked candidates. Run
//! to a fixed point, it is domain consistency.

use fearless_simd::prelude::*;

use crate::data::lanes::{lane, lane_mut};
use crate::data::node::Node;
use crate::data::table::Sizes;
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};
use dlx_links::reached;

impl<S: Simd, const W: usize, const V: usize> View<'_, S, W, V> {
    /// Makes one pass over the items of a settled node, and tells whether it removed anything.
    ///
    /// It looks at an item that has up to `most` options, if its count has changed since the last
    /// pass. `scratch` has room for two sets.
    #[inline(always)]
    pub fn prune(&mut self, node: &mut Node<'_>, most: u8, scratch: &mut [u64]) -> bool {
        let simd = self.simd;
        let Sizes { w, v } = self.sizes();
        let (own, doomed) = scratch[..2 * w].split_at_mut(w);
        let mut removed = false;
        for at in 0..v {
            let counts = node.counts[at].get(simd);
            let has_changed = counts.simd_ne(node.checked[at].get(simd));
            let due = has_changed & counts.simd_le(most);
            for bit in Ones(due.to_bitmask() & node.open[at]) {
                let item = 64 * at + bit;
                *lane_mut(node.checked, item) = lane(node.counts, item);

                // Divide the live options into the item's own and the others, which may be doomed.
                let column = self.column(item);
                words::apply(simd, own, Op::Copy, column);
                words::apply(simd, doomed, Op::Copy, node.live);
                words::apply(simd, doomed, Op::AndNot, column);
                words::apply(simd, own, Op::And, node.live);
                self.record.meter.work += 40 + w as u64;

                let is_any_doomed = self.keep_common_conflicts(own, doomed);
                if is_any_doomed {
                    // An item that lost its last option in this pass dooms everything, which is
                    // right.
                    words::apply(simd, node.live, Op::AndNot, doomed);
                    reached!("pruning");
                    removed = true;
                }
            }
        }
        removed
    }

    /// Keeps in `doomed` only what conflicts with every option of `own`. It gives `false` as soon
    /// as one of those leaves nothing.
    #[inline(always)]
    fn keep_common_conflicts(&mut self, own: &[u64], doomed: &mut [u64]) -> bool {
        let simd = self.simd;
        let w = self.sizes().w;
        for block in 0..w.div_ceil(8) {
            let nonempty_words = words::meeting(simd, own, own, block);
            for in_block in Ones(nonempty_words) {
                let word = 8 * block + in_block;
                for bit in Ones(own[word]) {
                    self.record.meter.work += 10 + w as u64 / 2;
                    let conflicts = self.conflicts(64 * word + bit);
                    let is_any_left = words::apply(simd, doomed, Op::And, conflicts);
                    if !is_any_left {
                        return false;
                    }
                }
            }
        }
        true
    }
}
