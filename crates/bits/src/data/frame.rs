//! A frame: what is left of the problem at some node, renumbered to fit fewer words and vectors.

use fearless_simd::prelude::*;

use super::clashes::Clashes;
use super::lanes::{MANY, lane, lane_mut};
use super::node::{Node, Stack};
use super::squeeze::BLOCK;
use super::table::Table;
use super::words;
use crate::tuning::Tuning;
use dlx_links::reached;

#[derive(Default)]
pub(crate) struct Frame {
    pub table: Table,
    pub conflicts: Conflicts,
    pub stack: Stack,
}

/// For each option of a frame, those that cannot stand beside it, itself among them. Most subtrees
/// touch few of these sets, so in a wide frame each is made when first asked for. Only the root has to
/// know of secondary items and colours: below it, they live on as conflicts.
#[derive(Default)]
pub(crate) struct Conflicts {
    pub words: Vec<u64>,
    /// The option whose set each slot holds.
    pub tags: Vec<u32>,
    /// Sets share slots when there are too many to keep them all, which up to 512 never are.
    slot_mask: usize,
}

impl Conflicts {
    pub fn reset(&mut self, table: &Table, tuning: &Tuning) {
        let affordable = 1 << (tuning.conflict_bytes / (8 * table.w)).max(512).ilog2();
        self.slot_mask = table.options.len().next_power_of_two().min(affordable) - 1;
        let slots = (64 * table.w).min(affordable);
        self.tags.clear();
        self.tags.resize(slots, u32::MAX);
        if self.words.len() < slots * table.w + BLOCK {
            // A fresh allocation of zeros takes no memory until it is written to.
            self.words = vec![0; slots * table.w + BLOCK];
        }
    }

    /// Makes an option's set unless it is at hand, and gives its slot.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        above: &mut Above<'_>,
        option: usize,
    ) -> usize {
        let slot = option & self.slot_mask;
        if self.tags[slot] != option as u32 {
            self.make(simd, table, above, option);
        }
        slot
    }

    #[inline(never)]
    fn make<S: Simd>(&mut self, simd: S, table: &Table, above: &mut Above<'_>, option: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let slot = option & self.slot_mask;
                let clashes = above.clashes;
                self.tags[slot] = option as u32;
                let made = &mut self.words[slot * table.w..][..table.w];
                if clashes.in_columns && (table.w >= 4 || above.frames.is_empty()) {
                    return table.unite_columns(simd, table.row(option), made);
                }
                let Some((parent, frames)) = above.frames.split_last_mut() else {
                    return clashes.conflicts(simd, table, option, made);
                };
                let option = table.squeeze.kept[option] as usize;
                let slot = parent.conflicts.find(
                    simd,
                    &parent.table,
                    &mut Above { frames, clashes },
                    option,
                );
                table
                    .squeeze
                    .apply(simd, &parent.conflicts.words[slot * parent.table.w..], made);
            },
        );
    }

    /// Takes over all the sets that the parent has. In a narrow frame that costs less than the mispredicted
    /// branches of asking for a part of them.
    #[inline(always)]
    fn inherit<S: Simd>(&mut self, simd: S, table: &Table, parent: &Self, parent_width: usize) {
        let options = &table.squeeze.kept;
        table.squeeze.apply_to_each(
            simd,
            (&parent.words, parent_width),
            options,
            (&mut self.words, table.w),
        );
        for ((tag, &option), number) in self.tags.iter_mut().zip(options).zip(0..) {
            *tag = if parent.tags[option as usize] == option {
                number
            } else {
                u32::MAX
            };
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
        (parent, parent_conflicts): (&Table, &Conflicts),
        node: &Node<'_>,
        kept: &[u64],
        tuning: &Tuning,
    ) {
        reached!("renumbering");
        let table = &mut self.table;
        table.squeeze.keep(simd, node.live, tuning.pext);
        table.item_squeeze.keep(simd, kept, tuning.pext);
        table.resize(table.squeeze.kept.len(), table.item_squeeze.kept.len());
        let options = &table.squeeze.kept;
        let items = &table.item_squeeze.kept;
        table.multiple = parent.multiple;
        table.options.clear();
        table
            .options
            .extend(options.iter().map(|&at| parent.options[at as usize]));
        table.items.clear();
        table
            .items
            .extend(items.iter().map(|&at| parent.items[at as usize]));
        table.item_squeeze.apply_to_each(
            simd,
            (&parent.rows, parent.v),
            options,
            (&mut table.rows, table.v),
        );
        table.transpose(simd);
        self.conflicts.reset(table, tuning);
        if table.w <= BLOCK
            && parent.w <= 3 * BLOCK
            && parent_conflicts.slot_mask + 1 >= parent.options.len()
        {
            self.conflicts
                .inherit(simd, table, parent_conflicts, parent.w);
        }

        self.stack.reset(table);
        let top = self.stack.node(table.sizes(), 0);
        words::fill(top.live, table.options.len());
        words::fill(top.counted, table.options.len());
        top.open.fill(0);
        for (new, old) in table
            .item_squeeze
            .kept
            .iter()
            .map(|&old| old as usize)
            .enumerate()
        {
            top.open[new / 64] |= u64::from(words::contains(node.open, old)) << (new % 64);
            *lane_mut(top.counts, new) = lane(node.counts, old);
            *lane_mut(top.checked, new) = lane(node.checked, old);
            if table.multiple {
                table.bounded[new / 64] |=
                    u64::from(words::contains(&parent.bounded, old)) << (new % 64);
                *lane_mut(top.need, new) = lane(node.need, old);
                *lane_mut(top.room, new) = lane(node.room, old);
            }
        }
        table.saturates = false;
        for counts in &*top.counts {
            table.saturates |= counts.get(simd).simd_eq(MANY).any_true();
        }
    }
}
