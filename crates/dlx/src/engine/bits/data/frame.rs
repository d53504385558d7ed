//! A frame: what is left of the problem at some node, renumbered to fit fewer words and vectors.

use fearless_simd::Simd;

use super::clashes::Clashes;
use super::lanes::{lane, lane_mut};
use super::node::{Node, Stack};
use super::table::{Sizes, Table};
use super::words::{self, Ones, Op};
use crate::tuning::Tuning;

#[derive(Default)]
pub(crate) struct Frame {
    pub table: Table,
    pub sets: Sets,
    pub stack: Stack,
}

/// A set of options that belongs to a frame.
#[derive(Clone, Copy)]
pub(crate) enum Set {
    /// The options of this item.
    Column(usize),
    /// The options that cannot stand beside this one, itself among them.
    Conflicts(usize),
}

/// A frame's sets. Most subtrees touch few of them, so each is made when first asked for, from the
/// parent frame's. Only the root has to know of secondary items and colours: below it, they live
/// on as conflicts.
#[derive(Default)]
pub(crate) struct Sets {
    pub words: Vec<u64>,
    /// The item or option whose set each slot holds.
    pub tags: Vec<u32>,
    /// Conflict sets share slots when there are too many to keep them all, which up to 512 never are.
    slot_mask: usize,
}

impl Sets {
    pub fn reset(&mut self, table: &Table, tuning: &Tuning) {
        let affordable = 1 << (tuning.conflict_bytes / (8 * table.w)).max(512).ilog2();
        self.slot_mask = table.options.len().next_power_of_two().min(affordable) - 1;
        let slots = 64 * table.v + (64 * table.w).min(affordable);
        self.tags.clear();
        self.tags.resize(slots, u32::MAX);
        if self.words.len() < slots * table.w {
            // A fresh allocation of zeros takes no memory until it is written to.
            self.words = vec![0; slots * table.w];
        }
    }

    #[inline(always)]
    pub fn get<'a, S: Simd>(
        &'a mut self,
        simd: S,
        Sizes { w, v }: Sizes,
        table: &Table,
        above: &mut Above<'_>,
        set: Set,
    ) -> &'a [u64] {
        let (slot, tag) = match set {
            Set::Column(item) => (item, item as u32),
            Set::Conflicts(option) => (64 * v + (option & self.slot_mask), option as u32),
        };
        if self.tags[slot] != tag {
            self.tags[slot] = tag;
            self.make(simd, table, above, set, slot);
        }
        &self.words[slot * w..][..w]
    }

    #[inline(never)]
    fn make<S: Simd>(&mut self, simd: S, table: &Table, above: &mut Above<'_>, set: Set, slot: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                if let Set::Conflicts(option) = set
                    && above.clashes.in_columns
                    && table.w >= 4
                {
                    return self.unite_columns(simd, table, above, option, slot);
                }
                let (earlier, rest) = self.words.split_at_mut(slot * table.w);
                let made = &mut rest[..table.w];
                let Some((parent, frames)) = above.frames.split_last_mut() else {
                    let Set::Conflicts(option) = set else { unreachable!("the root has every column") };
                    return above.clashes.conflicts(simd, table, earlier, option, made);
                };
                let in_parent = match set {
                    Set::Column(item) => Set::Column(table.parent_items[item] as usize),
                    Set::Conflicts(option) => Set::Conflicts(table.parent_options[option] as usize),
                };
                let mut above = Above { frames, clashes: above.clashes };
                let source =
                    parent.sets.get(simd, parent.table.sizes(), &parent.table, &mut above, in_parent);
                table.squeeze.apply(simd, source, made);
            },
        );
    }

    /// Makes an option's conflicts from its columns, which takes fewer steps than renumbering a wide set.
    #[inline(always)]
    fn unite_columns<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        above: &mut Above<'_>,
        option: usize,
        slot: usize,
    ) {
        let (w, v) = (table.w, table.v);
        let mut op = Op::Copy;
        for (at, &row) in table.rows[option * v..][..v].iter().enumerate() {
            for bit in Ones(row) {
                let item = 64 * at + bit;
                self.get(simd, table.sizes(), table, above, Set::Column(item));
                let (columns, made) = self.words.split_at_mut(slot * w);
                match op {
                    Op::Copy => words::apply(simd, &mut made[..w], Op::Copy, &columns[item * w..]),
                    _ => words::apply(simd, &mut made[..w], Op::Or, &columns[item * w..]),
                };
                op = Op::Or;
            }
        }
    }
}

/// What a frame makes its sets from.
pub(crate) struct Above<'a> {
    /// Its ancestors, the root first.
    pub frames: &'a mut [Frame],
    pub clashes: &'a Clashes,
}

impl Frame {
    /// Becomes the frame of a settled node of `parent`, with the items in `kept`.
    #[inline(always)]
    pub fn shrink<S: Simd>(
        &mut self,
        simd: S,
        parent: &Table,
        node: &Node<'_>,
        kept: &[u64],
        tuning: &Tuning,
    ) {
        reached!("renumbering");
        let table = &mut self.table;
        list(node.live, &mut table.parent_options);
        list(kept, &mut table.parent_items);
        table.resize(table.parent_options.len(), table.parent_items.len());
        table.multiple = parent.multiple;
        table.squeeze.keep(node.live, tuning.pext);
        table.item_squeeze.keep(kept, tuning.pext);
        table.options.clear();
        table.options.extend(table.parent_options.iter().map(|&at| parent.options[at as usize]));
        table.items.clear();
        table.items.extend(table.parent_items.iter().map(|&at| parent.items[at as usize]));
        for (row, &option) in table.rows.chunks_exact_mut(table.v).zip(&table.parent_options) {
            table.item_squeeze.apply(simd, &parent.rows[option as usize * parent.v..], row);
        }
        table.transpose(simd);
        self.sets.reset(table, tuning);

        self.stack.reset(table);
        let top = self.stack.node(table.sizes(), 0);
        words::fill(top.live, table.options.len());
        words::fill(top.counted, table.options.len());
        table.item_squeeze.apply(simd, node.open, top.open);
        for (new, &old) in table.parent_items.iter().enumerate() {
            *lane_mut(top.counts, new) = lane(node.counts, old as usize);
            *lane_mut(top.checked, new) = lane(node.checked, old as usize);
        }
        if table.multiple {
            table.item_squeeze.apply(simd, &parent.bounded, &mut table.bounded);
            for (new, &old) in table.parent_items.iter().enumerate() {
                *lane_mut(top.need, new) = lane(node.need, old as usize);
                *lane_mut(top.room, new) = lane(node.room, old as usize);
            }
        }
    }
}

#[inline(always)]
fn list(set: &[u64], out: &mut Vec<u32>) {
    out.clear();
    for (at, &word) in set.iter().enumerate() {
        let mut ones = Ones(word);
        out.extend((0..word.count_ones()).map(|_| (64 * at + ones.next().unwrap_or(0)) as u32));
    }
}
