//! Including an option, and making the moves that this forces.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::data::lanes::{self, MANY, PANEL, Recount, blend, lane_mut};
use crate::data::node::Node;
use crate::data::table::{Sizes, Table};
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};
use dlx_links::engine::Status;
use dlx_links::reached;

/// With up to so many saturated counts in a panel, it is cheaper to take those from their columns
/// than to start afresh.
const FEW_SATURATED: u32 = 16;

impl<S: Simd, const W: usize, const V: usize> View<'_, S, W, V> {
    /// Whether reading the whole matrix is cheaper than deciding what to skip.
    #[inline(always)]
    fn is_dense(&self) -> bool {
        let Sizes { w, v } = self.sizes();
        w * v <= 4
    }

    /// Copies a node, but for the parts that this frame does not read.
    #[inline(always)]
    pub fn copy(&self, from: &Node<'_>, to: &mut Node<'_>) {
        words::apply(self.simd, to.live, Op::Copy, from.live);
        to.open.copy_from_slice(from.open);
        to.checked.copy_from_slice(from.checked);
        if !self.is_dense() {
            words::apply(self.simd, to.counted, Op::Copy, from.counted);
            to.counts.copy_from_slice(from.counts);
        }
        if self.table.multiple {
            to.need.copy_from_slice(from.need);
            to.room.copy_from_slice(from.room);
        }
    }

    /// Adds a live option to the solution, and removes the options that conflict with it.
    #[inline(always)]
    pub fn include(&mut self, node: &mut Node<'_>, option: usize) {
        let simd = self.simd;
        let table = self.table;
        let Sizes { w, v } = self.sizes();
        debug_assert!(
            words::contains(node.live, option),
            "only a live option can be included"
        );
        self.record.chosen.push(table.options[option]);
        self.record.meter.nodes += 1;
        self.record.meter.work += 20 + w as u64 / 2;

        words::apply(simd, node.live, Op::AndNot, self.conflicts(option));
        let row = &table.rows[option * v..][..v];
        if table.multiple {
            self.count_down(node, row);
        } else {
            #[expect(
                clippy::needless_range_loop,
                reason = "loops over sets index, as in `words`"
            )]
            for at in 0..v {
                node.open[at] &= !row[at];
            }
        }
    }

    /// Takes one from the need and the room of each item in a row. An item with no room left loses
    /// its options.
    #[inline(always)]
    fn count_down(&self, node: &mut Node<'_>, row: &[u64]) {
        let simd = self.simd;
        for (at, &items) in row.iter().enumerate() {
            let need = node.need[at].get(simd);
            let room = node.room[at].get(simd);
            let need = blend(simd, items, need.saturating_sub(1), need);
            node.need[at].set(need);
            node.open[at] = need.simd_ne(0).to_bitmask();

            let bounded = items & self.table.bounded[at];
            node.room[at].set(blend(simd, bounded, room - 1, room));
            let filled = bounded & room.simd_eq(1).to_bitmask();
            for bit in Ones(filled) {
                words::apply(simd, node.live, Op::AndNot, self.column(64 * at + bit));
            }
        }
    }

    /// The first live option of an item.
    #[inline(always)]
    pub fn first(&self, node: &Node<'_>, item: usize) -> Option<usize> {
        words::first_common(self.simd, node.live, self.column(item))
    }

    /// Brings the counts of a node up to date.
    #[inline(always)]
    fn recount(&mut self, node: &mut Node<'_>) {
        let Sizes { w, v } = self.sizes();
        if self.is_dense() {
            self.record.meter.work += 40 + (8 * w * v) as u64;
            lanes::count_all(self.simd, &self.table.matrix, node.live, node.counts);
        } else {
            self.recount_by_panels(node);
        }
    }

    /// Counts each panel afresh, or subtracts the options that have gone, whichever reads less.
    #[inline(always)]
    fn recount_by_panels(&mut self, node: &mut Node<'_>) {
        let simd = self.simd;
        let Sizes { w, v } = self.sizes();
        let fewer_gone_than_live =
            words::size(simd, node.counted) < 2 * words::size(simd, node.live);
        let Table { matrix, panels, .. } = self.table;
        let mut recount = Recount {
            simd,
            matrix,
            panels,
            live: node.live,
            counted: None,
        };

        let mut work = 60 + 2 * w;
        for panel in 0..v.div_ceil(PANEL) {
            let vectors = PANEL * panel..v.min(PANEL * panel + PANEL);
            if v > PANEL && !self.is_any_wanted(node, vectors.clone()) {
                continue;
            }

            // Nothing can be subtracted from a saturated count.
            let mut saturated = [0; PANEL];
            let mut saturated_count = 0;
            if self.table.saturates {
                for at in vectors {
                    let is_many = node.counts[at].get(simd).simd_eq(MANY).to_bitmask();
                    saturated[at % PANEL] = self.wanted(node, at) & is_many;
                    saturated_count += saturated[at % PANEL].count_ones();
                }
            }

            let subtracts = fewer_gone_than_live && saturated_count <= FEW_SATURATED;
            recount.counted = subtracts.then_some(node.counted);
            work += recount.panel(panel, node.counts);

            if subtracts && saturated_count > 0 {
                reached!("saturated count");
                for member in words::members(&saturated) {
                    let item = 64 * PANEL * panel + member;
                    let count = words::size_of(simd, node.live, Op::And, self.column(item));
                    *lane_mut(node.counts, item) = count.min(MANY.into()) as u8;
                    work += 10 + w / 4;
                }
            }
        }
        words::apply(simd, node.counted, Op::Copy, node.live);
        self.record.meter.work += work as u64;
    }

    /// The items of one vector whose counts will be read again.
    #[inline(always)]
    fn wanted(&self, node: &Node<'_>, at: usize) -> u64 {
        let bounded = if self.table.multiple {
            self.table.bounded[at]
        } else {
            0
        };
        node.open[at] | bounded
    }

    /// Whether these vectors have any such item.
    #[inline(always)]
    fn is_any_wanted(&self, node: &Node<'_>, vectors: Range<usize>) -> bool {
        let mut any = 0;
        for at in vectors {
            any |= self.wanted(node, at);
        }
        any != 0
    }

    /// How many options the items of one vector need, where they are open.
    #[inline(always)]
    pub fn need(&self, node: &Node<'_>, at: usize) -> u8x64<S> {
        if self.table.multiple {
            node.need[at].get(self.simd)
        } else {
            u8x64::splat(self.simd, 1)
        }
    }

    /// Notes that an item has too few options.
    #[inline(always)]
    fn dead_end(&mut self, item: usize) -> Status {
        self.record.failures[self.table.items[item] as usize] += 1.0;
        Status::Dead
    }

    /// Makes every forced move. All the moves that one recount shows are made before the next.
    #[inline(always)]
    pub fn settle(&mut self, node: &mut Node<'_>) -> Status {
        let simd = self.simd;
        let Sizes { v, .. } = self.sizes();
        loop {
            if words::is_empty(node.open) {
                return if words::is_empty(node.live) {
                    Status::Solved
                } else {
                    Status::Open
                };
            }

            self.recount(node);
            let mut short = 0;
            let mut forced = 0;
            for at in 0..v {
                let counts = node.counts[at].get(simd);
                let need = self.need(node, at);
                short |= counts.simd_lt(need).to_bitmask() & node.open[at];
                forced |= counts.simd_eq(need).to_bitmask() & node.open[at];
            }

            if short != 0 {
                let item = self.first_short(node);
                return self.dead_end(item);
            }
            if forced == 0 {
                return Status::Open;
            }
            if let Err(item) = self.make_forced_moves(node) {
                return self.dead_end(item);
            }
        }
    }

    /// The first open item with fewer options than it needs. There must be one.
    #[inline(always)]
    fn first_short(&self, node: &Node<'_>) -> usize {
        let mut first = 0;
        // Going backwards lets the earliest vector win without a branch.
        for at in (0..self.sizes().v).rev() {
            let counts = node.counts[at].get(self.simd);
            let short = counts.simd_lt(self.need(node, at)).to_bitmask() & node.open[at];
            let here = 64 * at + short.trailing_zeros() as usize;
            first = std::hint::select_unpredictable(short != 0, here, first);
        }
        first
    }

    /// Includes the first option of each item that has none to spare. The error is an item that has
    /// lost its last option meanwhile.
    #[inline(always)]
    fn make_forced_moves(&mut self, node: &mut Node<'_>) -> Result<(), usize> {
        for at in 0..self.sizes().v {
            // These counts go stale as moves are made, but only ever err on the high side.
            let counts = node.counts[at].get(self.simd);
            let mut forced = counts.simd_le(self.need(node, at)).to_bitmask();
            while forced & node.open[at] != 0 {
                // An earlier move may have covered some of these items.
                forced &= node.open[at];
                let item = 64 * at + forced.trailing_zeros() as usize;
                forced &= forced - 1;
                let Some(option) = self.first(node, item) else {
                    return Err(item);
                };
                self.include(node, option);
            }
        }
        Ok(())
    }
}
