//! The leaf kernel with a dynamic branching order: each node takes the item with the fewest options.

use std::any::Any;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

use super::found::{Found, Task};
use crate::data::frame::Conflicts;
use crate::data::lanes::{Lanes, blend};
use crate::data::node::Node;
use crate::data::table::{Sizes, grow};
use crate::data::view::{Style, View};
use crate::data::words::{self, Ones, Op};
use dlx_links::reached;

const BATCH: usize = 16;
const STACK: usize = 256;
/// A node's key is its best item's rough count, shifted over the item's number. Unless the move is
/// forced, the count may be scaled by the item's failures, and the rank of its priority stands above both.
const ITEM_BITS: u32 = 8;
const RANK_SHIFT: u32 = 24;
const NO_ITEM: u32 = u32::MAX;

/// 32 options of each of 16 items.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([u32; 16]);

/// A frame's columns, laid out for this kernel. With 16 items to a vector, few items cost little.
#[derive(Default)]
pub(crate) struct Tiles {
    /// For each 16 items, two tiles for each word of options. Empty until the kernel first runs in the frame.
    tiles: Vec<Tile>,
    /// For each 16 items, what their priorities add to their keys. Empty if none has one.
    ranks: Vec<Tile>,
    /// The same for what their counts are multiplied by. Empty unless the style is eager.
    scales: Vec<Tile>,
}

impl Tiles {
    pub fn clear(&mut self) {
        self.tiles.clear();
    }
}

#[derive(Clone, Copy)]
struct OpenNode<const W: usize, const V: usize> {
    live: [u64; W],
    open: [u64; V],
    key: u32,
    node: u32,
}

/// A child's sets again, in the pieces that vector instructions load straight from memory.
#[derive(Clone, Copy)]
struct Halves<const W: usize, const V: usize> {
    live: [[u32; 2]; W],
    open: [[u16; 4]; V],
}

impl<const W: usize, const V: usize> Halves<W, V> {
    #[inline(always)]
    fn of(node: &OpenNode<W, V>) -> Self {
        Self {
            live: node.live.map(|word| [word as u32, (word >> 32) as u32]),
            open: node.open.map(|word| {
                [
                    word as u16,
                    (word >> 16) as u16,
                    (word >> 32) as u16,
                    (word >> 48) as u16,
                ]
            }),
        }
    }
}

/// The working memory of this kernel.
struct Workspace<const W: usize, const V: usize> {
    stack: [OpenNode<W, V>; STACK],
    height: usize,
    /// For each node of the batch: its next option, the child with it, and that child's best keys.
    options: [u32; BATCH],
    /// Whether the node has yet another option.
    more: [bool; BATCH],
    children: [OpenNode<W, V>; BATCH],
    halves: [Halves<W, V>; BATCH],
    best: [Tile; BATCH],
    /// With multiplicities: for each node so far, how many options each item has got since the top.
    taken: Vec<[Lanes; V]>,
}

impl<const W: usize, const V: usize> Workspace<W, V> {
    fn new() -> Self {
        let blank = OpenNode {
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
            halves: [Halves {
                live: [[0; 2]; W],
                open: [[0; 4]; V],
            }; BATCH],
            best: [Tile([0; 16]); BATCH],
            taken: vec![[Lanes::ZERO; V]],
        }
    }
}

/// Whether there is a copy of this kernel for frames of these sizes.
pub(crate) fn suits(Sizes { w, v }: Sizes) -> bool {
    v <= 2 && w * v <= 8 || w == 2 && v <= 4
}

/// The work of one node of this kernel.
pub(crate) fn node_work(w: usize, items: usize) -> u64 {
    (12 + 3 * w + items.div_ceil(16) * (w + 3)) as u64
}

#[derive(Default)]
pub(crate) struct Dynamic {
    /// One for each shape that has been used, since clearing one for each run would take too long.
    spaces: [[Option<Box<dyn Any + Send + Sync>>; 4]; 4],
}

impl Dynamic {
    /// Searches a subtree, and tells whether it finished.
    /// Unless every item is an exact one, the frame must have room for another item.
    #[inline(always)]
    pub fn search<S: Simd, const W: usize, const V: usize>(
        &mut self,
        view: &mut View<'_, S, W, V>,
        task: Task<'_>,
        tiles: &mut Tiles,
        found: &mut Found,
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

    #[inline(never)]
    fn compiled<S: Simd, const W: usize, const V: usize>(
        &mut self,
        mut view: View<'_, S, 0, 0>,
        task: Task<'_>,
        tiles: &mut Tiles,
        found: &mut Found,
    ) -> bool {
        let space = self.spaces[W.ilog2() as usize][V - 1]
            .get_or_insert_with(|| Box::new(Workspace::<W, V>::new()));
        let space: &mut Workspace<W, V> = space
            .downcast_mut()
            .expect("each shape has a place of its own");
        space.stack[0] = OpenNode {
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
    #[inline(always)]
    fn run_batches(
        &mut self,
        tiles: &mut Tiles,
        space: &mut Workspace<W, V>,
        found: &mut Found,
        Task {
            node: top,
            exact,
            most_nodes,
            ..
        }: Task<'_>,
    ) -> bool {
        if tiles.tiles.is_empty() {
            self.lay_tiles(tiles);
        }
        reached!("dynamic kernel");
        found.start();
        let mut nodes = 1;
        space.height = 1;
        while space.height > 0 && nodes + BATCH <= most_nodes && space.height + BATCH <= STACK {
            // A tall stack takes smaller batches, which brings the search back towards depth-first.
            let batch = space
                .height
                .min(if space.height < STACK / 2 { BATCH } else { 2 });
            if !space.pick_options(self.simd, batch, &self.table.columns, &self.conflicts.tags) {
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
            // One node speaks for its batch in the record of failures.
            if let Some(&item) = self.table.items.get(keys[0] as u8 as usize) {
                self.record.failures[item as usize] +=
                    (batch * usize::from(keys[0] >> ITEM_BITS == 0)) as f32;
            }
        }
        let surcharge = if exact { 0 } else { 20 } + 2 * tiles.scales.len() as u64;
        self.record.meter.nodes += nodes as u64 - 1;
        self.record.meter.work +=
            200 + nodes as u64 * (node_work(W, self.table.items.len()) + surcharge);
        space.height == 0
    }

    /// Mends the children of a batch for multiplicities: an item stays open until it has what it needs, and loses
    /// its options once it has no more room.
    #[inline(always)]
    fn tally(&self, space: &mut Workspace<W, V>, top: &Node<'_>, links: &[u32], first_node: usize) {
        reached!("multiplicities in a leaf kernel");
        let simd = self.simd;
        grow(&mut space.taken, first_node + BATCH, [Lanes::ZERO; V]);
        for (at, &link) in links.iter().enumerate().take(BATCH) {
            let (parent, option) = Found::unlink(link);
            let child = &mut space.children[at];
            for (vector, &row) in self.table.rows[option * V..][..V].iter().enumerate() {
                let taken = space.taken[parent][vector].get(simd);
                let taken = blend(simd, row, taken.saturating_add(1), taken);
                space.taken[first_node + at][vector].set(taken);
                child.open[vector] = taken.simd_lt(top.need[vector].get(simd)).to_bitmask();
                let full = taken.simd_eq(top.room[vector].get(simd)).to_bitmask();
                for item in Ones(full & row & self.table.bounded[vector]) {
                    words::apply(
                        simd,
                        &mut child.live,
                        Op::AndNot,
                        self.column(64 * vector + item),
                    );
                }
            }
            space.halves[at] = Halves::of(child);
        }
    }

    #[inline(always)]
    fn lay_tiles(
        &mut self,
        Tiles {
            tiles,
            ranks,
            scales,
        }: &mut Tiles,
    ) {
        let items = self.table.items.len();
        self.record.meter.work += (items * (30 + 4 * W)) as u64;
        tiles.resize(items.div_ceil(16) * 2 * W, Tile([0; 16]));
        ranks.clear();
        ranks.resize(
            if self.record.ranks.is_empty() {
                0
            } else {
                items.div_ceil(16)
            },
            Tile([0; 16]),
        );
        scales.clear();
        if self.record.style == Style::Eager {
            reached!("weights in a leaf kernel");
            let mut all = [0; V];
            words::fill(&mut all, items);
            let weight = self.weighing(&all);
            scales.resize(items.div_ceil(16), Tile([0; 16]));
            (0..items).for_each(|item| {
                scales[item / 16].0[item % 16] = 1 + (255.0 / weight(self.failures(item))) as u32
            });
        }
        for item in 0..items {
            if let Some(ranks) = ranks.get_mut(item / 16) {
                reached!("priorities in a leaf kernel");
                ranks.0[item % 16] = u32::from(self.rank(item)) << RANK_SHIFT;
            }
            let column = self.column(item);
            let tiles = &mut tiles[item / 16 * 2 * W..][..2 * W];
            for (half, tile) in tiles.iter_mut().enumerate() {
                tile.0[item % 16] = (column[half / 2] >> (half % 2 * 32)) as u32;
            }
        }
    }
}

// These loops index arrays of known length on purpose: that leaves no bounds check and no call.
#[expect(clippy::needless_range_loop)]
impl<const W: usize, const V: usize> Workspace<W, V> {
    /// Finds the next option of each node of the batch. Tells whether all their conflicts are at hand.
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
            let column = &columns[(parent.key as u8 as usize) % (64 * V)];
            let words = if W == 1 {
                1
            } else {
                words::meeting(simd, &parent.live, column, 0)
            };
            let word = words.trailing_zeros() as usize % W;
            let bits = parent.live[word] & column[word];
            let option = 64 * word + bits.trailing_zeros() as usize % 64;
            self.more[at] = words & words.wrapping_sub(1) | bits & bits.wrapping_sub(1) != 0;
            self.options[at] = option as u32;
            missing |= tags[option] ^ option as u32;
        }
        missing == 0
    }

    /// Makes the child with that option, and keeps the parent if it has another.
    #[inline(always)]
    fn make_children(
        &mut self,
        batch: usize,
        conflicts: &Conflicts,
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
            trail[at] = Found::link(parent.node, option);
            let child = &mut self.children[at];
            let halves = &mut self.halves[at];
            for word in 0..W {
                let live = parent.live[word] & !conflicts[word];
                child.live[word] = live;
                halves.live[word] = [live as u32, (live >> 32) as u32];
            }
            for word in 0..V {
                let open = parent.open[word] & !row[word];
                child.open[word] = open;
                halves.open[word] = [
                    open as u16,
                    (open >> 16) as u16,
                    (open >> 32) as u16,
                    (open >> 48) as u16,
                ];
            }
            let kept = &mut self.stack[height % STACK];
            *kept = parent;
            kept.live[option / 64] &= !(1 << (option % 64));
            height += usize::from(self.more[at]);
        }
        self.height = height;
    }

    /// For each child, the key of the open item with the fewest live options, or [`NO_ITEM`].
    #[inline(always)]
    fn keys<S: Simd>(
        &mut self,
        simd: S,
        batch: usize,
        Tiles {
            tiles,
            ranks,
            scales,
        }: &Tiles,
    ) -> [u32; BATCH] {
        for at in 0..batch.min(BATCH) {
            let Halves { live, open } = &self.halves[at];
            let mut items = u32x16::from_fn(simd, |lane| lane as u32);
            let mut best = u32x16::splat(simd, NO_ITEM);
            let groups = tiles.as_chunks::<2>().0.as_chunks::<W>().0;
            for group in 0..groups.len().min(4 * V) {
                let is_open = mask32x16::from_bitmask(simd, open.as_flattened()[group].into());
                let counts = counts(simd, &groups[group], live);
                let mut keys = counts << ITEM_BITS | items;
                if let Some(scales) = scales.get(group) {
                    keys = counts.simd_gt(1).select(
                        (counts * u32x16::load_array_ref(simd, &scales.0)) << ITEM_BITS | items,
                        keys,
                    );
                }
                if let Some(ranks) = ranks.get(group) {
                    keys = counts
                        .simd_gt(1)
                        .select(keys | u32x16::load_array_ref(simd, &ranks.0), keys);
                }
                best = is_open.select(best.min(keys), best);
                items += 16;
            }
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
            leaves[solved % BATCH] = node as u16;
            solved += usize::from(key == NO_ITEM);
            self.stack[height % STACK] = OpenNode {
                key,
                node,
                ..self.children[at]
            };
            height += usize::from(key.wrapping_sub(1 << ITEM_BITS) < NO_ITEM - (1 << ITEM_BITS));
        }
        self.height = height;
        solved
    }

    /// Pushes the solutions that can take further options. They branch on the column of all options, which has this number.
    #[inline(always)]
    fn push_extras(&mut self, batch: usize, keys: &[u32; BATCH], first_node: usize, all: usize) {
        for at in 0..batch.min(BATCH) {
            if keys[at] == NO_ITEM && !words::is_empty(&self.children[at].live) {
                reached!("extras in a leaf kernel");
                self.stack[self.height % STACK] = OpenNode {
                    key: all as u32,
                    node: (first_node + at) as u32,
                    ..self.children[at]
                };
                self.height += 1;
            }
        }
    }
}

/// About how many live options each of 16 items has. Options whose numbers differ by a multiple of 32
/// count as one, which saves most of the counting. Zero is exact, and the rest only guides the search.
#[inline(always)]
fn counts<S: Simd, const W: usize>(
    simd: S,
    tiles: &[[Tile; 2]; W],
    live: &[[u32; 2]; W],
) -> u32x16<S> {
    let mut folded = u32x16::splat(simd, 0);
    for half in 0..2 * W {
        folded |=
            u32x16::load_array_ref(simd, &tiles[half / 2][half % 2].0) & live[half / 2][half % 2];
    }
    folded.count_ones()
}
