//! The state of one node, and the steps on it. Nothing is ever undone: a child is a copy.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::frame::{Above, Set, Sets, Table, grow};
use super::lanes::{self, Lanes, MANY, blend};
use super::words::{self, Ones, Op};
use crate::engine::{Meter, Status};

pub(super) struct Node<'a> {
    /// The live options.
    pub live: &'a mut [u64],
    /// The options that were live when `counts` was last brought up to date.
    pub counted: &'a mut [u64],
    /// The items that need another option.
    pub open: &'a mut [u64],
    /// How many options of `counted` each item has, up to [`MANY`].
    pub counts: &'a mut [Lanes],
    /// Each item's count when the pruning pass last looked at it.
    pub checked: &'a mut [Lanes],
    /// With multiplicities, how many more options each item needs, and how many it can take.
    pub need: &'a mut [Lanes],
    pub room: &'a mut [Lanes],
}

impl<'a> Node<'a> {
    #[inline(always)]
    fn new((w, v): (usize, usize), words: &'a mut [u64], lanes: &'a mut [Lanes]) -> Self {
        let (live, words) = words[..2 * w + v].split_at_mut(w);
        let (counted, open) = words.split_at_mut(w);
        let (counts, lanes) = lanes[..4 * v].split_at_mut(v);
        let (checked, lanes) = lanes.split_at_mut(v);
        let (need, room) = lanes.split_at_mut(v);
        Self { live, counted, open, counts, checked, need, room }
    }
}

/// The nodes from the top of a frame down to the present one.
#[derive(Default)]
pub(super) struct Stack {
    words: Vec<u64>,
    lanes: Vec<Lanes>,
}

impl Stack {
    /// Makes room for the top node, and clears its lanes.
    pub fn reset(&mut self, table: &Table) {
        self.reserve((table.w, table.v), 0);
        self.lanes[..4 * table.v].fill(Lanes::ZERO);
    }

    #[inline(always)]
    fn reserve(&mut self, (w, v): (usize, usize), depth: usize) {
        grow(&mut self.words, (depth + 1) * (2 * w + v), 0);
        grow(&mut self.lanes, (depth + 1) * 4 * v, Lanes::ZERO);
    }

    #[inline(always)]
    pub fn node(&mut self, (w, v): (usize, usize), depth: usize) -> Node<'_> {
        Node::new((w, v), &mut self.words[depth * (2 * w + v)..], &mut self.lanes[depth * 4 * v..])
    }

    /// The node at `depth`, and the place for its child.
    #[inline(always)]
    pub fn pair(&mut self, (w, v): (usize, usize), depth: usize) -> (Node<'_>, Node<'_>) {
        self.reserve((w, v), depth + 1);
        let (words, child_words) = self.words[depth * (2 * w + v)..].split_at_mut(2 * w + v);
        let (lanes, child_lanes) = self.lanes[depth * 4 * v..].split_at_mut(4 * v);
        (Node::new((w, v), words, lanes), Node::new((w, v), child_words, child_lanes))
    }

    /// Makes the node below `depth` a whole copy of it.
    pub fn duplicate(&mut self, (w, v): (usize, usize), depth: usize) {
        self.reserve((w, v), depth + 1);
        let (words, lanes) = (2 * w + v, 4 * v);
        self.words.copy_within(depth * words..(depth + 1) * words, (depth + 1) * words);
        self.lanes.copy_within(depth * lanes..(depth + 1) * lanes, (depth + 1) * lanes);
    }

    /// The live options, the open items, and the lanes in the order of [`Node`].
    pub fn peek(&self, (w, v): (usize, usize), depth: usize) -> (&[u64], &[u64], &[Lanes]) {
        let words = &self.words[depth * (2 * w + v)..];
        (&words[..w], &words[2 * w..][..v], &self.lanes[depth * 4 * v..][..4 * v])
    }
}

/// What a search carries from frame to frame.
#[derive(Default)]
pub(super) struct Record {
    pub chosen: Vec<u32>,
    /// For each item of the root frame, how often it was the dead end.
    pub failures: Vec<f32>,
    pub meter: Meter,
}

/// The steps on the nodes of one frame. `W` and `V` are the table's `w` and `v` when those are
/// known at compile time, which unrolls every loop here, and 0 otherwise.
pub(super) struct Kernel<'a, S, const W: usize, const V: usize> {
    pub simd: S,
    pub table: &'a Table,
    pub sets: &'a mut Sets,
    pub above: Above<'a>,
    pub record: &'a mut Record,
}

impl<S: Simd, const W: usize, const V: usize> Kernel<'_, S, W, V> {
    #[inline(always)]
    pub fn sizes(&self) -> (usize, usize) {
        (if W > 0 { W } else { self.table.w }, if V > 0 { V } else { self.table.v })
    }

    /// The same kernel, with other knowledge of its sizes.
    #[inline(always)]
    pub fn reshaped<const X: usize, const Y: usize>(&mut self) -> Kernel<'_, S, X, Y> {
        let above = Above { frames: self.above.frames, clashes: self.above.clashes };
        Kernel { simd: self.simd, table: self.table, sets: self.sets, above, record: self.record }
    }

    /// Whether reading the whole matrix is cheaper than deciding what to skip.
    #[inline(always)]
    fn is_dense(&self) -> bool {
        let (w, v) = self.sizes();
        w * v <= 4
    }

    #[inline(always)]
    pub fn set(&mut self, set: Set) -> &[u64] {
        self.sets.get(self.simd, self.sizes(), self.table, &mut self.above, set)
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
        let (simd, table, (w, v)) = (self.simd, self.table, self.sizes());
        self.record.chosen.push(table.options[option]);
        self.record.meter.nodes += 1;
        self.record.meter.work += 20 + w as u64 / 2;
        words::apply(simd, node.live, Op::AndNot, self.set(Set::Conflicts(option)));
        let row = &table.rows[option * v..][..v];
        if !table.multiple {
            return (0..v).for_each(|at| node.open[at] &= !row[at]);
        }
        for (at, &row) in row.iter().enumerate() {
            let (need, room) = (node.need[at].get(simd), node.room[at].get(simd));
            let need = blend(simd, row, need.saturating_sub(1), need);
            node.need[at].set(need);
            node.open[at] = need.simd_ne(0).to_bitmask();
            let used = row & table.bounded[at];
            node.room[at].set(blend(simd, used, room - 1, room));
            for full in Ones(used & room.simd_eq(1).to_bitmask()) {
                words::apply(simd, node.live, Op::AndNot, self.set(Set::Column(64 * at + full)));
            }
        }
    }

    /// The first live option of an item.
    #[inline(always)]
    pub fn first(&mut self, node: &Node<'_>, item: usize) -> Option<usize> {
        words::first_common(self.simd, node.live, self.set(Set::Column(item)))
    }

    #[inline(always)]
    fn recount(&mut self, node: &mut Node<'_>) {
        let (simd, (w, v)) = (self.simd, self.sizes());
        if self.is_dense() {
            self.record.meter.work += 40 + (8 * w * v) as u64;
            return lanes::count_all(simd, &self.table.matrix, node.live, node.counts);
        }
        let mut highest = u8x64::splat(simd, 0);
        for counts in &*node.counts {
            highest = highest.max(counts.get(simd));
        }
        let exact = highest.simd_eq(MANY).all_false();
        let fewer_gone = words::size(simd, node.counted) < 2 * words::size(simd, node.live);
        let counted = (exact && fewer_gone).then_some(&*node.counted);
        let groups = lanes::count_some(simd, &self.table.matrix, node.live, counted, node.counts);
        words::apply(simd, node.counted, Op::Copy, node.live);
        self.record.meter.work += (60 + 2 * w + groups as usize * (v + 1)) as u64;
    }

    /// How many options the items of one vector need, where they are open.
    #[inline(always)]
    pub fn need(&self, node: &Node<'_>, at: usize) -> u8x64<S> {
        if self.table.multiple { node.need[at].get(self.simd) } else { u8x64::splat(self.simd, 1) }
    }

    #[inline(always)]
    fn dead_end(&mut self, item: usize) -> Status {
        self.record.failures[self.table.items[item] as usize] += 1.0;
        Status::Dead
    }

    /// Makes every forced move. All the moves that one recount shows are made before the next.
    #[inline(always)]
    pub fn settle(&mut self, node: &mut Node<'_>) -> Status {
        let (simd, (_, v)) = (self.simd, self.sizes());
        loop {
            if words::is_empty(node.open) {
                return if words::is_empty(node.live) { Status::Solved } else { Status::Open };
            }
            self.recount(node);
            let (mut short, mut forced) = (0, 0);
            for at in 0..v {
                let (counts, need) = (node.counts[at].get(simd), self.need(node, at));
                short |= counts.simd_lt(need).to_bitmask() & node.open[at];
                forced |= counts.simd_eq(need).to_bitmask() & node.open[at];
            }
            if short != 0 {
                let mut culprit = 0;
                for at in (0..v).rev() {
                    let short =
                        node.counts[at].get(simd).simd_lt(self.need(node, at)).to_bitmask() & node.open[at];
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
                let mut forced = node.counts[at].get(simd).simd_le(self.need(node, at)).to_bitmask();
                while forced & node.open[at] != 0 {
                    forced &= node.open[at];
                    let item = 64 * at + forced.trailing_zeros() as usize;
                    forced &= forced - 1;
                    let Some(option) = self.first(node, item) else { return self.dead_end(item) };
                    self.include(node, option);
                }
            }
        }
    }
}
