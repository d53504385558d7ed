//! Removing doomed options: those in conflict with every live option of some open item.
//!
//! Each would be refuted by one node of search, but over and over, and while it is live it inflates
//! the counts that hide forced moves. So what all of an item's options have in common holds at once: a digit prunes its peers before
//! its domino is known. In Sudoku terms this finds locked candidates; run to a fixed
//! point it is domain consistency.

use fearless_simd::prelude::*;

use crate::data::lanes::{lane, lane_mut};
use crate::data::node::Node;
use crate::data::table::Sizes;
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};
use dlx_links::reached;

impl<S: Simd, const W: usize, const V: usize> View<'_, S, W, V> {
    /// One pass over the items of a settled node that have at `most` so many options, and whose counts have changed since the last pass.
    /// Returns whether it removed anything. `scratch` holds two sets.
    #[inline(always)]
    pub fn prune(&mut self, node: &mut Node<'_>, most: u8, scratch: &mut [u64]) -> bool {
        let simd = self.simd;
        let Sizes { w, v } = self.sizes();
        let (own, doomed) = scratch[..2 * w].split_at_mut(w);
        let mut removed = false;
        for at in 0..v {
            let counts = node.counts[at].get(simd);
            let due = counts.simd_ne(node.checked[at].get(simd)) & counts.simd_le(most);
            'items: for item in Ones(due.to_bitmask() & node.open[at]).map(|bit| 64 * at + bit) {
                *lane_mut(node.checked, item) = lane(node.counts, item);
                let column = self.column(item);
                words::apply(simd, own, Op::Copy, column);
                words::apply(simd, doomed, Op::Copy, node.live);
                words::apply(simd, doomed, Op::AndNot, column);
                words::apply(simd, own, Op::And, node.live);
                self.record.meter.work += 40 + w as u64;
                for block in 0..w.div_ceil(8) {
                    for word in
                        Ones(words::meeting(simd, own, own, block)).map(|bit| 8 * block + bit)
                    {
                        for option in Ones(own[word]).map(|bit| 64 * word + bit) {
                            self.record.meter.work += 10 + w as u64 / 2;
                            if !words::apply(simd, doomed, Op::And, self.conflicts(option)) {
                                continue 'items;
                            }
                        }
                    }
                }
                // An item that lost its last option in this pass dooms everything, which is right.
                words::apply(simd, node.live, Op::AndNot, doomed);
                reached!("pruning");
                removed = true;
            }
        }
        removed
    }
}
