//! The leaf kernel with a dynamic branching order: each node takes the item with the fewest
//! options.
//!
//! Each open item of a node gets a *key*, and the item with the least key is the one to branch on:
//!
//! ```text
//!   bits 24 and up           bits 8 to 23                       bits 0 to 7
//!   rank of its priority     rough count of its live options    its number
//! ```
//!
//! The count may be scaled by the item's failures. An item with a count of 0 or 1 gets neither a
//! rank nor a scale, so dead ends and forced moves come first.

use std::any::Any;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

use super::found::{LeafSolutions, LeafTask, Link};
use super::tiles::{Tile, Tiles};
use crate::data::frame::ConflictCache;
use crate::data::lanes::{ByteLanes, blend};
use crate::data::node::Node;
use crate::data::table::{Sizes, grow};
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};
use dlx_links::reached;

/// The most nodes that a round takes off the stack.
const BATCH: usize = 16;
/// The most that it takes off a stack that is half full. That brings the search back towards
/// depth-first.
const SMALL_BATCH: usize = 2;
/// The most nodes on the stack.
const STACK: usize = 256;

/// The bits of a key that hold the item.
const ITEM_BITS: u32 = 8;
/// The keys below this have a count of 0, so their nodes are dead ends.
const LEAST_OPEN_KEY: u32 = 1 << ITEM_BITS;
/// The key of a node that has no open item, and so is a solution.
const NO_ITEM: u32 = u32::MAX;

/// The work of starting a run.
const START_WORK: u64 = 200;
/// The further work of a node if not every item is exact.
const INEXACT_WORK: u64 = 20;

/// The item of a key.
#[inline(always)]
fn item_of(key: u32) -> usize {
    key as u8 as usize
}

/// A node that has options left to try.
#[derive(Clone, Copy)]
struct DynamicNode<const W: usize, const V: usize> {
    live: [u64; W],
    open: [u64; V],
    /// The key of the item that it branches on.
    key: u32,
    /// Its number in this run.
    node: u32,
}

/// A child's sets again, in the pieces that vector instructions load straight from memory.
#[derive(Clone, Copy)]
struct SplitNode<const W: usize, const V: usize> {
    live: [[u32; 2]; W],
    open: [[u16; 4]; V],
}

impl<const W: usize, const V: usize> SplitNode<W, V> {
    #[inline(always)]
    fn of(node: &DynamicNode<W, V>) -> Self {
        Self {
            live: node.live.map(halves),
            open: node.open.map(quarters),
        }
    }
}

#[inline(always)]
fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

#[inline(always)]
fn quarters(word: u64) -> [u16; 4] {
    [
        word as u16,
        (word >> 16) as u16,
        (word >> 32) as u16,
        (word >> 48) as u16,
    ]
}

/// The working memory of this kernel.
struct DynamicWorkspace<const W: usize, const V: usize> {
    stack: [DynamicNode<W, V>; STACK],
    height: usize,
    /// For each node of the batch, its next option.
    options: [u32; BATCH],
    /// Whether the node has yet another option.
    more: [bool; BATCH],
    /// The child with that option, in both forms.
    children: [DynamicNode<W, V>; BATCH],
    split_children: [SplitNode<W, V>; BATCH],
    /// The child's least key in each of the 16 lanes.
    best: [Tile; BATCH],
    /// With multiplicities: for each node so far, how many options each item has got since the top.
    taken: Vec<[ByteLanes; V]>,
}

impl<const W: usize, const V: usize> DynamicWorkspace<W, V> {
    fn new() -> Self {
        let blank = DynamicNode {
            live: [0; W],
            open: [0; V],
            key: 0,
            node: 0,
        };
        Self {
            stack: [blank; STACK],
            height: 0,
            options: [0; BATCH],
            more: [false; BATCH],
            children: [blank; BATCH],
            split_children: [SplitNode {
                live: [[0; 2]; W],
                open: [[0; 4]; V],
            }; BATCH],
            best: [Tile::ZERO; BATCH],
            taken: vec![[ByteLanes::ZERO; V]],
        }
    }
}

/// Whether there is a copy of this kernel for frames of these sizes.
pub(crate) fn suits(Sizes { w, v }: Sizes) -> bool {
    (v <= 2 && w * v <= 8) || (w == 2 && v <= 4)
}

/// The work of one node of this kernel.
pub(crate) fn node_work(w: usize, items: usize) -> u64 {
    (12 + 3 * w + items.div_ceil(16) * (w + 3)) as u64
}

/// The kernel, which keeps its memory from one run to the next.
#[derive(Default)]
pub(super) struct DynamicKernel {
    /// A workspace for each shape of frame that has been used. Clearing a new one for each run
    /// would take too long.
    spaces: [[Option<Box<dyn Any + Send + Sync>>; 4]; 4],
}

impl DynamicKernel {
    /// Searches a subtree, and tells whether it finished.
    /// Unless every item is an exact one, the frame must have room for another item.
    #[inline(always)]
    pub fn search<S: Simd, const W: usize, const V: usize>(
        &mut self,
        view: &mut View<'_, S, W, V>,
        task: LeafTask<'_>,
        tiles: &mut Tiles,
        found: &mut LeafSolutions,
    ) -> bool {
        let function = match (view.sizes().w, view.sizes().v) {
            (1, 1) => Self::compiled::<S, 1, 1>,
            (2, 1) => Self::compiled::<S, 2, 1>,
            (4, 1) => Self::compiled::<S, 4, 1>,
            (8, 1) => Self::compiled::<S, 8, 1>,
            (1, 2) => Self::compiled::<S, 1, 2>,
            (2, 2) => Self::compiled::<S, 2, 2>,
            (4, 2) => Self::compiled::<S, 4, 2>,
            (2, 3) => Self::compiled::<S, 2, 3>,
            (2, 4) => Self::compiled::<S, 2, 4>,
            _ => unreachable!("the frame suits this kernel"),
        };
        function(self, view.reshaped(), task, tiles, found)
    }

    /// The copy of the kernel for one shape of frame.
    #[inline(never)]
    fn compiled<S: Simd, const W: usize, const V: usize>(
        &mut self,
        mut view: View<'_, S, 0, 0>,
        task: LeafTask<'_>,
        tiles: &mut Tiles,
        found: &mut LeafSolutions,
    ) -> bool {
        let place = &mut self.spaces[W.ilog2() as usize][V - 1];
        let space = place.get_or_insert_with(|| Box::new(DynamicWorkspace::<W, V>::new()));
        let space: &mut DynamicWorkspace<W, V> = space
            .downcast_mut()
            .expect("each shape has a place of its own");

        space.stack[0] = DynamicNode {
            live: std::array::from_fn(|at| task.node.live[at]),
            open: std::array::from_fn(|at| task.node.open[at]),
            key: task.item as u32,
            node: 0,
        };
        view.simd.vectorize(
            #[inline(always)]
            || {
                view.reshaped::<W, V>()
                    .run_batches(tiles, space, found, task)
            },
        )
    }
}

impl<S: Simd, const W: usize, const V: usize> View<'_, S, W, V> {
    /// Searches from the node at the bottom of the stack, and tells whether it finished.
    #[inline(always)]
    fn run_batches(
        &mut self,
        tiles: &mut Tiles,
        space: &mut DynamicWorkspace<W, V>,
        found: &mut LeafSolutions,
        task: LeafTask<'_>,
    ) -> bool {
        let LeafTask {
            node: top,
            exact,
            most_nodes,
            ..
        } = task;
        if tiles.columns.is_empty() {
            tiles.lay(self);
        }
        reached!("dynamic kernel");
        found.start();

        let mut nodes = 1;
        space.height = 1;
        while space.height > 0 && nodes + BATCH <= most_nodes && space.height + BATCH <= STACK {
            let most = if space.height < STACK / 2 {
                BATCH
            } else {
                SMALL_BATCH
            };
            let batch = space.height.min(most);
            let has_conflicts =
                space.pick_options(self.simd, batch, &self.table.columns, &self.conflicts.tags);
            if !has_conflicts {
                // Asking for a set makes it.
                for at in 0..batch {
                    self.conflicts(space.options[at] as usize);
                }
            }

            let (trail, leaves) = found.room(nodes);
            space.make_children(batch, self.conflicts, &self.table.rows, trail);
            if self.table.multiple {
                self.tally(space, top, &trail[..batch], nodes);
            }

            let keys = space.keys(self.simd, batch, tiles);
            found.count += space.push_children(batch, &keys, nodes, leaves);
            if !exact {
                space.push_extras(batch, &keys, nodes, self.table.items.len());
            }
            nodes += batch;
            self.note_failures(keys[0], batch);
        }

        let inexact_work = if exact { 0 } else { INEXACT_WORK };
        let surcharge = inexact_work + 2 * tiles.scales.len() as u64;
        let work_per_node = node_work(W, self.table.items.len()) + surcharge;
        self.record.meter.nodes += nodes as u64 - 1;
        self.record.meter.work += START_WORK + nodes as u64 * work_per_node;
        space.height == 0
    }

    /// Lets the child with this key speak for its whole batch in the record of failures.
    #[inline(always)]
    fn note_failures(&mut self, key: u32, batch: usize) {
        if let Some(&item) = self.table.items.get(item_of(key)) {
            // A product stands in for a branch, which would be unpredictable.
            let is_dead = key >> ITEM_BITS == 0;
            self.record.failures[item as usize] += (batch * usize::from(is_dead)) as f32;
        }
    }

    /// Mends the children of a batch for multiplicities: an item stays open until it has what it
    /// needs, and loses its options once it has no more room.
    #[inline(always)]
    fn tally(
        &self,
        space: &mut DynamicWorkspace<W, V>,
        top: &Node<'_>,
        links: &[u32],
        first_node: usize,
    ) {
        reached!("multiplicities in a leaf kernel");
        let simd = self.simd;
        grow(&mut space.taken, first_node + BATCH, [ByteLanes::ZERO; V]);
        for (at, &link) in links.iter().enumerate().take(BATCH) {
            let Link { parent, option } = Link::unpack(link);
            let child = &mut space.children[at];
            for (vector, &row) in self.table.rows[option * V..][..V].iter().enumerate() {
                let taken = space.taken[parent][vector].get(simd);
                let taken = blend(simd, row, taken.saturating_add(1), taken);
                space.taken[first_node + at][vector].set(taken);

                child.open[vector] = taken.simd_lt(top.need[vector].get(simd)).to_bitmask();
                let full = taken.simd_eq(top.room[vector].get(simd)).to_bitmask();
                for bit in Ones(full & row & self.table.bounded[vector]) {
                    let column = self.column(64 * vector + bit);
                    words::apply(simd, &mut child.live, Op::AndNot, column);
                }
            }
            space.split_children[at] = SplitNode::of(child);
        }
    }
}

// These loops index arrays of known length on purpose, which leaves no bounds check and no call.
// For the same reason, many an index is taken modulo a length that it is below already.
#[expect(clippy::needless_range_loop)]
impl<const W: usize, const V: usize> DynamicWorkspace<W, V> {
    /// Finds the next option of each node of the batch. Tells whether all their conflicts are at
    /// hand.
    #[inline(always)]
    fn pick_options<S: Simd>(
        &mut self,
        simd: S,
        batch: usize,
        columns: &[u64],
        tags: &[u32],
    ) -> bool {
        let columns = &columns.as_chunks::<W>().0[..64 * V];
        let tags = &tags[..64 * W];
        let mut missing = 0;
        for at in 0..batch.min(BATCH) {
            let parent = &self.stack[(self.height - batch + at) % STACK];
            let column = &columns[item_of(parent.key) % (64 * V)];

            // The words that have live options of the item, and those options in the first such
            // word.
            let words = if W == 1 {
                1
            } else {
                words::meeting(simd, &parent.live, column, 0)
            };
            let word = words.trailing_zeros() as usize % W;
            let bits = parent.live[word] & column[word];
            let option = 64 * word + bits.trailing_zeros() as usize % 64;

            let later_words = words & words.wrapping_sub(1);
            let later_bits = bits & bits.wrapping_sub(1);
            self.more[at] = (later_words | later_bits) != 0;
            self.options[at] = option as u32;
            // This stays 0 for as long as each tag is its option, and needs no branch.
            missing |= tags[option] ^ option as u32;
        }
        missing == 0
    }

    /// Makes the child with that option, and keeps the parent if it has another.
    #[inline(always)]
    fn make_children(
        &mut self,
        batch: usize,
        conflicts: &ConflictCache,
        rows: &[u64],
        trail: &mut [u32; BATCH],
    ) {
        let conflicts = &conflicts.words.as_chunks::<W>().0[..64 * W];
        let rows = &rows.as_chunks::<V>().0[..64 * W];
        let base = self.height - batch;
        let mut height = base;
        for at in 0..batch.min(BATCH) {
            let parent = self.stack[(base + at) % STACK];
            let option = self.options[at] as usize % (64 * W);
            let conflicts = conflicts[option];
            let row = rows[option];
            trail[at] = Link::pack(parent.node, option);

            let child = &mut self.children[at];
            let split = &mut self.split_children[at];
            for word in 0..W {
                let live = parent.live[word] & !conflicts[word];
                child.live[word] = live;
                split.live[word] = halves(live);
            }
            for word in 0..V {
                let open = parent.open[word] & !row[word];
                child.open[word] = open;
                split.open[word] = quarters(open);
            }

            // The parent is always stored, and counts only if it has more. That needs no branch.
            let kept = &mut self.stack[height % STACK];
            *kept = parent;
            kept.live[option / 64] &= !(1 << (option % 64));
            height += usize::from(self.more[at]);
        }
        self.height = height;
    }

    /// For each child, the key of the open item with the fewest live options, or [`NO_ITEM`].
    #[inline(always)]
    fn keys<S: Simd>(&mut self, simd: S, batch: usize, tiles: &Tiles) -> [u32; BATCH] {
        for at in 0..batch.min(BATCH) {
            let best = least_keys(simd, &self.split_children[at], tiles);
            best.store_array(&mut self.best[at].0);
        }

        // Halving pairs of vectors finds all sixteen minima for the price of five.
        let mut best = [u32x16::splat(simd, 0); BATCH];
        for at in 0..BATCH {
            best[at] = u32x16::load_array_ref(simd, &self.best[at].0);
        }
        for pairs in [8, 4, 2, 1] {
            for at in 0..pairs {
                let (even, odd) = best[2 * at].deinterleave(best[2 * at + 1]);
                best[at] = even.min(odd);
            }
        }
        best[0].to_array()
    }

    /// Pushes the children that are open, lists those that are solutions, and gives their number.
    #[inline(always)]
    fn push_children(
        &mut self,
        batch: usize,
        keys: &[u32; BATCH],
        first_node: usize,
        leaves: &mut [u16; BATCH],
    ) -> usize {
        let mut height = self.height;
        let mut solved = 0;
        for at in 0..batch.min(BATCH) {
            let key = keys[at];
            let node = (first_node + at) as u32;

            // The child is stored in both lists, and counts only where it belongs. That needs no
            // branch.
            leaves[solved % BATCH] = node as u16;
            solved += usize::from(key == NO_ITEM);
            self.stack[height % STACK] = DynamicNode {
                key,
                node,
                ..self.children[at]
            };
            // One comparison tests that the key is in `LEAST_OPEN_KEY..NO_ITEM`.
            let is_open = key.wrapping_sub(LEAST_OPEN_KEY) < NO_ITEM - LEAST_OPEN_KEY;
            height += usize::from(is_open);
        }
        self.height = height;
        solved
    }

    /// Pushes the solutions that can take further options. They branch on the column of all
    /// options, whose number is `all`.
    #[inline(always)]
    fn push_extras(&mut self, batch: usize, keys: &[u32; BATCH], first_node: usize, all: usize) {
        for at in 0..batch.min(BATCH) {
            if keys[at] == NO_ITEM && !words::is_empty(&self.children[at].live) {
                reached!("extras in a leaf kernel");
                self.stack[self.height % STACK] = DynamicNode {
                    key: all as u32,
                    node: (first_node + at) as u32,
                    ..self.children[at]
                };
                self.height += 1;
            }
        }
    }
}

/// The least key of a child in each of 16 lanes. Lane `k` has the open items whose numbers are `k`
/// modulo 16.
#[inline(always)]
fn least_keys<S: Simd, const W: usize, const V: usize>(
    simd: S,
    child: &SplitNode<W, V>,
    tiles: &Tiles,
) -> u32x16<S> {
    let mut items = u32x16::from_fn(simd, |lane| lane as u32);
    let mut best = u32x16::splat(simd, NO_ITEM);
    let (words, _) = tiles.columns.as_chunks::<2>();
    let (groups, _) = words.as_chunks::<W>();
    #[expect(
        clippy::needless_range_loop,
        reason = "the known bound unrolls the loop"
    )]
    for group in 0..groups.len().min(4 * V) {
        let is_open = mask32x16::from_bitmask(simd, child.open.as_flattened()[group].into());
        let counts = counts(simd, &groups[group], &child.live);
        let mut keys = (counts << ITEM_BITS) | items;
        if let Some(scales) = tiles.scales.get(group) {
            let scaled = counts * u32x16::load_array_ref(simd, &scales.0);
            keys = counts
                .simd_gt(1)
                .select((scaled << ITEM_BITS) | items, keys);
        }
        if let Some(ranks) = tiles.ranks.get(group) {
            let ranked = keys | u32x16::load_array_ref(simd, &ranks.0);
            keys = counts.simd_gt(1).select(ranked, keys);
        }
        best = is_open.select(best.min(keys), best);
        items += 16;
    }
    best
}

/// About how many live options each of 16 items has. Options whose numbers differ by a multiple of
/// 32 count as one, which saves most of the counting. Zero is exact, and the rest only guides the
/// search.
#[inline(always)]
fn counts<S: Simd, const W: usize>(
    simd: S,
    tiles: &[[Tile; 2]; W],
    live: &[[u32; 2]; W],
) -> u32x16<S> {
    let mut folded = u32x16::splat(simd, 0);
    for half in 0..2 * W {
        let options = u32x16::load_array_ref(simd, &tiles[half / 2][half % 2].0);
        folded |= options & live[half / 2][half % 2];
    }
    folded.count_ones()
}
