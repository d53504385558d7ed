//! A frame: what is left of the problem at some node, renumbered to fit fewer words and vectors.

use fearless_simd::prelude::*;

use super::clashes::Clashes;
use super::lanes::{MANY, lane, lane_mut};
use super::node::{Node, NodeStack};
use super::squeeze::{BLOCK, Sets};
use super::table::Table;
use super::words;
use crate::tuning::Tuning;
use dlx_links::reached;

/// The tag of a slot that holds no set.
const EMPTY: u32 = u32::MAX;

/// A frame with up to so many options has a slot for each of their sets, whatever memory that
/// takes.
const FEWEST_SLOTS: usize = 512;

/// A table, with the conflicts of its options and the nodes that are being searched in it.
#[derive(Default)]
pub(crate) struct Frame {
    pub table: Table,
    pub conflicts: ConflictCache,
    pub stack: NodeStack,
}

/// For each option of a frame, the set of those that cannot stand beside it, itself among them.
///
/// Most subtrees touch few of these sets, so in a wide frame each is made when it is first asked
/// for. Only the root has to know of secondary items and colours. Below it, they live on as
/// conflicts.
#[derive(Default)]
pub(crate) struct ConflictCache {
    /// The slots, each with room for one set.
    pub words: Vec<u64>,
    /// The option whose set each slot holds.
    pub tags: Vec<u32>,
    /// Turns an option into its slot. Options share slots if there are too many sets to keep them
    /// all.
    slot_mask: usize,
}

impl ConflictCache {
    /// Empties the slots, and makes as many as the table needs or the memory allows.
    pub fn reset(&mut self, table: &Table, tuning: &Tuning) {
        let set_bytes = 8 * table.w;
        let sets = (tuning.conflict_bytes / set_bytes).max(FEWEST_SLOTS);
        // The slots are a power of two, so that a mask can pick one.
        let affordable = 1 << sets.ilog2();
        self.slot_mask = table.options.len().next_power_of_two().min(affordable) - 1;

        let slots = (64 * table.w).min(affordable);
        self.tags.clear();
        self.tags.resize(slots, EMPTY);
        if self.words.len() < slots * table.w + BLOCK {
            // A fresh allocation of zeros takes no memory until it is written to.
            self.words = vec![0; slots * table.w + BLOCK];
        }
    }

    /// Whether no two options of the table share a slot.
    #[inline(always)]
    fn has_slot_for_each(&self, table: &Table) -> bool {
        self.slot_mask + 1 >= table.options.len()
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

    /// Makes an option's set: from the frame's own columns if those say it all, and else from the
    /// set that the parent frame has.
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
                    table.unite_columns(simd, table.row(option), made);
                    return;
                }
                let Some((parent, frames)) = above.frames.split_last_mut() else {
                    clashes.conflicts(simd, table, option, made);
                    return;
                };

                let old_option = table.squeeze.kept[option] as usize;
                let further_up = &mut Above { frames, clashes };
                let old_slot = parent
                    .conflicts
                    .find(simd, &parent.table, further_up, old_option);
                let old_set = &parent.conflicts.words[old_slot * parent.table.w..];
                table.squeeze.apply(simd, old_set, made);
            },
        );
    }

    /// Takes over all the sets that the parent has. In a narrow frame that costs less than the
    /// mispredicted branches of asking for a part of them.
    #[inline(always)]
    fn inherit<S: Simd>(&mut self, simd: S, table: &Table, parent: &Self, parent_width: usize) {
        let options = &table.squeeze.kept;
        let from = Sets {
            words: &parent.words[..],
            stride: parent_width,
        };
        let to = Sets {
            words: &mut self.words[..],
            stride: table.w,
        };
        table.squeeze.apply_to_each(simd, from, options, to);

        for ((tag, &old), new) in self.tags.iter_mut().zip(options).zip(0..) {
            let was_made = parent.tags[old as usize] == old;
            *tag = if was_made { new } else { EMPTY };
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
        parent_conflicts: &ConflictCache,
        node: &Node<'_>,
        kept: &[u64],
        tuning: &Tuning,
    ) {
        reached!("renumbering");
        let table = &mut self.table;
        table.renumber(simd, parent, node.live, kept, tuning.pext);

        self.conflicts.reset(table, tuning);
        let is_narrow = table.w <= BLOCK && parent.w <= 3 * BLOCK;
        if is_narrow && parent_conflicts.has_slot_for_each(parent) {
            self.conflicts
                .inherit(simd, table, parent_conflicts, parent.w);
        }

        self.copy_top(simd, parent, node);
    }

    /// Makes the top node a renumbered copy of a node of `parent`.
    #[inline(always)]
    fn copy_top<S: Simd>(&mut self, simd: S, parent: &Table, node: &Node<'_>) {
        let table = &mut self.table;
        self.stack.reset(table);
        let top = self.stack.node(table.sizes(), 0);
        words::fill(top.live, table.options.len());
        words::fill(top.counted, table.options.len());

        top.open.fill(0);
        for (new, &old) in table.item_squeeze.kept.iter().enumerate() {
            let old = old as usize;
            words::insert_if(top.open, new, words::contains(node.open, old));
            *lane_mut(top.counts, new) = lane(node.counts, old);
            *lane_mut(top.checked, new) = lane(node.checked, old);
            if table.multiple {
                let is_bounded = words::contains(&parent.bounded, old);
                words::insert_if(&mut table.bounded, new, is_bounded);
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
