//! Including an option, and making the moves that this forces.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::data::lanes::{self, MANY, PANEL, Recount, blend, lane_mut};
use crate::data::node::Node;
use crate::data::table::{Sizes, Table};
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};
use dlx_links::engine::Status;
use dlx_links::reached;

/// With up to so many saturated counts in a panel, it is cheaper to take those from their columns than to start afresh.
const FEW: u32 = 16;

impl<S: Simd, const W: usize, const V: usize> View<'_, S, W, V> {
    /// Whether reading the whole matrix is cheaper than deciding what to skip.
    #[inline(always)]
    fn is_dense(&self) -> bool {
        let Sizes { w, v } = self.sizes();
        w * v <= 4
    }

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
        if !table.multiple {
            return (0..v).for_each(|at| node.open[at] &= !row[at]);
        }
        for (at, &row) in row.iter().enumerate() {
            let need = node.need[at].get(simd);
            let room = node.room[at].get(simd);
            let need = blend(simd, row, need.saturating_sub(1), need);
            node.need[at].set(need);
            node.open[at] = need.simd_ne(0).to_bitmask();
            let used = row & table.bounded[at];
            node.room[at].set(blend(simd, used, room - 1, room));
            for full in Ones(used & room.simd_eq(1).to_bitmask()) {
                words::apply(simd, node.live, Op::AndNot, self.column(64 * at + full));
            }
        }
    }

    /// The first live option of an item.
    #[inline(always)]
    pub fn first(&self, node: &Node<'_>, item: usize) -> Option<usize> {
        words::first_common(self.simd, node.live, self.column(item))
    }

    #[inline(always)]
    fn recount(&mut self, node: &mut Node<'_>) {
        let simd = self.simd;
        let Sizes { w, v } = self.sizes();
        if self.is_dense() {
            self.record.meter.work += 40 + (8 * w * v) as u64;
            return lanes::count_all(simd, &self.table.matrix, node.live, node.counts);
        }
        let fewer_gone = words::size(simd, node.counted) < 2 * words::size(simd, node.live);
        let Table { matrix, panels, .. } = self.table;
        let mut job = Recount {
            simd,
            matrix,
            panels,
            live: node.live,
            counted: None,
        };
        let mut work = 60 + 2 * w;
        for panel in 0..v.div_ceil(PANEL) {
            let vectors = PANEL * panel..v.min(PANEL * panel + PANEL);
            // The items whose counts will be read again.
            let wanted = |at: usize| {
                node.open[at]
                    | if self.table.multiple {
                        self.table.bounded[at]
                    } else {
                        0
                    }
            };
            if v > PANEL && vectors.clone().fold(0, |any, at| any | wanted(at)) == 0 {
                continue;
            }
            let mut saturated = [0; PANEL];
            let mut count = 0;
            for at in vectors.filter(|_| self.table.saturates) {
                saturated[at % PANEL] =
                    wanted(at) & node.counts[at].get(simd).simd_eq(MANY).to_bitmask();
                count += saturated[at % PANEL].count_ones();
            }
            job.counted = (fewer_gone && count <= FEW).then_some(node.counted);
            work += job.panel(panel, node.counts);
            if count > 0 && job.counted.is_some() {
                reached!("saturated count");
                for item in words::members(&saturated).map(|item| 64 * PANEL * panel + item) {
                    let count = words::size_of(simd, node.live, Op::And, self.column(item));
                    *lane_mut(node.counts, item) = count.min(MANY.into()) as u8;
                    work += 10 + w / 4;
                }
            }
        }
        words::apply(simd, node.counted, Op::Copy, node.live);
        self.record.meter.work += work as u64;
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
                let mut culprit = 0;
                for at in (0..v).rev() {
                    let short = node.counts[at]
                        .get(simd)
                        .simd_lt(self.need(node, at))
                        .to_bitmask()
                        & node.open[at];
                    let here = 64 * at + short.trailing_zeros() as usize;
                    culprit = std::hint::select_unpredictable(short != 0, here, culprit);
                }
                return self.dead_end(culprit);
            }
            if forced == 0 {
                return Status::Open;
            }
            for at in 0..v {
                // These counts go stale as moves are made, but only ever err on the high side.
                let mut forced = node.counts[at]
                    .get(simd)
                    .simd_le(self.need(node, at))
                    .to_bitmask();
                while forced & node.open[at] != 0 {
                    forced &= node.open[at];
                    let item = 64 * at + forced.trailing_zeros() as usize;
                    forced &= forced - 1;
                    let Some(option) = self.first(node, item) else {
                        return self.dead_end(item);
                    };
                    self.include(node, option);
                }
            }
        }
    }
}
