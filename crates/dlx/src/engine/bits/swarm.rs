//! The innermost kernel: a small subtree, searched many nodes at a time and with no unpredictable branch.
//!
//! Near the leaves a depth-first search spends its time waiting: each node needs the one before it,
//! and the CPU guesses wrong about most dead ends. Here the open nodes lie on a stack. A round takes
//! a batch off the top, makes one child of each, and pushes back whatever is still open. The nodes
//! of a batch do not depend on each other, so the CPU overlaps them, and a push is a store followed
//! by adding 0 or 1 to the height of the stack.
//!
//! Such a search has no single path, so it cannot pause. If it outgrows its budget it is thrown away.

use std::any::Any;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

use super::frame::{Set, Sets};
use super::harvest::Harvest;
use super::node::Kernel;
use super::words;

const BATCH: usize = 16;
const STACK: usize = 256;
/// A node's key is its best item's rough count, shifted over the item's number.
const ITEM_BITS: u32 = 8;
const NO_ITEM: u32 = u32::MAX;

/// 32 options of each of 16 items.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([u32; 16]);

/// A frame's columns, laid out for the swarm. With 16 items to a vector, few items cost little.
#[derive(Default)]
pub(super) struct Tiles {
    /// For each 16 items, two tiles for each word of options. Empty until the frame's first swarm.
    tiles: Vec<Tile>,
}

impl Tiles {
    pub fn clear(&mut self) {
        self.tiles.clear();
    }
}

#[derive(Clone, Copy)]
struct Bee<const W: usize, const V: usize> {
    live: [u64; W],
    open: [u64; V],
    key: u32,
    node: u32,
}

/// A child's sets again, in the pieces that vector instructions load straight from memory.
#[derive(Clone, Copy)]
struct Probe<const W: usize, const V: usize> {
    live: [[u32; 2]; W],
    open: [[u16; 4]; V],
}

/// The working memory of a swarm.
struct Hive<const W: usize, const V: usize> {
    stack: [Bee<W, V>; STACK],
    height: usize,
    /// For each node of the batch: its next option, the child with it, and that child's best keys.
    options: [u32; BATCH],
    /// Whether the node has yet another option.
    more: [bool; BATCH],
    children: [Bee<W, V>; BATCH],
    probes: [Probe<W, V>; BATCH],
    best: [Tile; BATCH],
}

impl<const W: usize, const V: usize> Hive<W, V> {
    fn new() -> Self {
        let bee = Bee { live: [0; W], open: [0; V], key: 0, node: 0 };
        Self {
            stack: [bee; STACK],
            height: 0,
            options: [0; BATCH],
            more: [false; BATCH],
            children: [bee; BATCH],
            probes: [Probe { live: [[0; 2]; W], open: [[0; 4]; V] }; BATCH],
            best: [Tile([0; 16]); BATCH],
        }
    }
}

/// Whether there is a swarm for frames of these sizes.
pub(super) fn suits(w: usize, v: usize) -> bool {
    v <= 2 && w * v <= 8 || w == 2 && v <= 4
}

/// The work of one node of a swarm.
pub(super) fn node_work(w: usize, items: usize) -> u64 {
    (12 + 3 * w + items.div_ceil(16) * (w + 3)) as u64
}

#[derive(Default)]
pub(super) struct Swarms {
    /// A hive for each shape that has been used, since clearing one for each swarm would take too long.
    hives: [[Option<Box<dyn Any + Send + Sync>>; 4]; 4],
}

impl Swarms {
    /// Searches below a settled node, branching on `item` first, and tells whether that took at most
    /// `most_nodes`. Every primary item of the frame must be an exact one.
    #[inline(always)]
    pub fn search<S: Simd, const W: usize, const V: usize>(
        &mut self,
        kernel: &mut Kernel<'_, S, W, V>,
        (live, open): (&[u64], &[u64]),
        item: usize,
        tiles: &mut Tiles,
        harvest: &mut Harvest,
        most_nodes: usize,
    ) -> bool {
        let function = match kernel.sizes() {
            (1, 1) => Self::compiled::<S, 1, 1>,
            (2, 1) => Self::compiled::<S, 2, 1>,
            (4, 1) => Self::compiled::<S, 4, 1>,
            (8, 1) => Self::compiled::<S, 8, 1>,
            (1, 2) => Self::compiled::<S, 1, 2>,
            (2, 2) => Self::compiled::<S, 2, 2>,
            (4, 2) => Self::compiled::<S, 4, 2>,
            (2, 3) => Self::compiled::<S, 2, 3>,
            (2, 4) => Self::compiled::<S, 2, 4>,
            _ => unreachable!("the frame suits a swarm"),
        };
        function(self, kernel.reshaped(), (live, open, item as u32), tiles, harvest, most_nodes)
    }

    #[inline(never)]
    fn compiled<S: Simd, const W: usize, const V: usize>(
        &mut self,
        mut kernel: Kernel<'_, S, 0, 0>,
        (live, open, key): (&[u64], &[u64], u32),
        tiles: &mut Tiles,
        harvest: &mut Harvest,
        most_nodes: usize,
    ) -> bool {
        let hive = self.hives[W.ilog2() as usize][V - 1].get_or_insert_with(|| Box::new(Hive::<W, V>::new()));
        let hive: &mut Hive<W, V> = hive.downcast_mut().expect("each shape has a place of its own");
        hive.stack[0] = Bee {
            live: std::array::from_fn(|at| live[at]),
            open: std::array::from_fn(|at| open[at]),
            key,
            node: 0,
        };
        kernel.simd.vectorize(
            #[inline(always)]
            || kernel.reshaped::<W, V>().swarm(tiles, hive, harvest, most_nodes),
        )
    }
}

impl<S: Simd, const W: usize, const V: usize> Kernel<'_, S, W, V> {
    #[inline(always)]
    fn swarm(
        &mut self,
        tiles: &mut Tiles,
        hive: &mut Hive<W, V>,
        harvest: &mut Harvest,
        most_nodes: usize,
    ) -> bool {
        if tiles.tiles.is_empty() {
            self.lay_tiles(&mut tiles.tiles);
        }
        harvest.start();
        let mut nodes = 1;
        hive.height = 1;
        while hive.height > 0 && nodes + BATCH <= most_nodes && hive.height + BATCH <= STACK {
            // A tall stack takes smaller batches, which brings the search back towards depth-first.
            let batch = hive.height.min(if hive.height < STACK / 2 { BATCH } else { 2 });
            if !hive.pick_options(self.simd, batch, self.sets) {
                for at in 0..batch {
                    self.set(Set::Conflicts(hive.options[at] as usize));
                }
            }
            let (trail, leaves) = harvest.room(nodes);
            hive.make_children(batch, self.sets, &self.table.rows, trail);
            let keys = hive.keys(self.simd, batch, &tiles.tiles);
            harvest.count += hive.push_children(batch, &keys, nodes, leaves);
            nodes += batch;
            // One node speaks for its batch in the record of failures.
            if let Some(&item) = self.table.items.get(keys[0] as u8 as usize) {
                self.record.failures[item as usize] +=
                    (batch * usize::from(keys[0] >> ITEM_BITS == 0)) as f32;
            }
        }
        self.record.meter.nodes += nodes as u64 - 1;
        self.record.meter.work += 200 + nodes as u64 * node_work(W, self.table.items.len());
        hive.height == 0
    }

    #[inline(always)]
    fn lay_tiles(&mut self, tiles: &mut Vec<Tile>) {
        let items = self.table.items.len();
        self.record.meter.work += (items * (30 + 4 * W)) as u64;
        tiles.resize(items.div_ceil(16) * 2 * W, Tile([0; 16]));
        for item in 0..items {
            let (column, tiles) = (self.set(Set::Column(item)), &mut tiles[item / 16 * 2 * W..][..2 * W]);
            for (half, tile) in tiles.iter_mut().enumerate() {
                tile.0[item % 16] = (column[half / 2] >> (half % 2 * 32)) as u32;
            }
        }
    }
}

// These loops index arrays of known length on purpose: that leaves no bounds check and no call.
#[expect(clippy::needless_range_loop)]
impl<const W: usize, const V: usize> Hive<W, V> {
    /// Finds the next option of each node of the batch. Tells whether all their conflicts are at hand.
    #[inline(always)]
    fn pick_options<S: Simd>(&mut self, simd: S, batch: usize, sets: &Sets) -> bool {
        let (columns, tags) = (&sets.words.as_chunks::<W>().0[..64 * V], &sets.tags[64 * V..][..64 * W]);
        let mut missing = 0;
        for at in 0..batch.min(BATCH) {
            let bee = &self.stack[(self.height - batch + at) % STACK];
            let column = &columns[(bee.key as u8 as usize) % (64 * V)];
            let words = if W == 1 { 1 } else { words::meeting(simd, &bee.live, column, 0) };
            let word = words.trailing_zeros() as usize % W;
            let bits = bee.live[word] & column[word];
            let option = 64 * word + bits.trailing_zeros() as usize % 64;
            self.more[at] = words & words.wrapping_sub(1) | bits & bits.wrapping_sub(1) != 0;
            self.options[at] = option as u32;
            missing |= tags[option] ^ option as u32;
        }
        missing == 0
    }

    /// Makes the child with that option, and keeps the parent if it has another.
    #[inline(always)]
    fn make_children(&mut self, batch: usize, sets: &Sets, rows: &[u64], trail: &mut [u32; BATCH]) {
        let (conflicts, rows) =
            (&sets.words.as_chunks::<W>().0[64 * V..][..64 * W], &rows.as_chunks::<V>().0[..64 * W]);
        let base = self.height - batch;
        let mut height = base;
        for at in 0..batch.min(BATCH) {
            let (bee, option) = (self.stack[(base + at) % STACK], self.options[at] as usize % (64 * W));
            let (conflicts, row) = (conflicts[option], rows[option]);
            trail[at] = Harvest::link(bee.node, option);
            let (child, probe) = (&mut self.children[at], &mut self.probes[at]);
            for word in 0..W {
                let live = bee.live[word] & !conflicts[word];
                (child.live[word], probe.live[word]) = (live, [live as u32, (live >> 32) as u32]);
            }
            for word in 0..V {
                let open = bee.open[word] & !row[word];
                (child.open[word], probe.open[word]) =
                    (open, [open as u16, (open >> 16) as u16, (open >> 32) as u16, (open >> 48) as u16]);
            }
            let kept = &mut self.stack[height % STACK];
            *kept = bee;
            kept.live[option / 64] &= !(1 << (option % 64));
            height += usize::from(self.more[at]);
        }
        self.height = height;
    }

    /// For each child, the key of the open item with the fewest live options, or [`NO_ITEM`].
    #[inline(always)]
    fn keys<S: Simd>(&mut self, simd: S, batch: usize, tiles: &[Tile]) -> [u32; BATCH] {
        for at in 0..batch.min(BATCH) {
            let Probe { live, open } = &self.probes[at];
            let mut items = u32x16::from_fn(simd, |lane| lane as u32);
            let mut best = u32x16::splat(simd, NO_ITEM);
            let groups = tiles.as_chunks::<2>().0.as_chunks::<W>().0;
            for group in 0..groups.len().min(4 * V) {
                let is_open = mask32x16::from_bitmask(simd, open.as_flattened()[group].into());
                best =
                    is_open.select(best.min(counts(simd, &groups[group], live) << ITEM_BITS | items), best);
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
        let (mut height, mut found) = (self.height, 0);
        for at in 0..batch.min(BATCH) {
            let (key, node) = (keys[at], (first_node + at) as u32);
            leaves[found % BATCH] = node as u16;
            found += usize::from(key == NO_ITEM);
            self.stack[height % STACK] = Bee { key, node, ..self.children[at] };
            height += usize::from(key.wrapping_sub(1 << ITEM_BITS) < NO_ITEM - (1 << ITEM_BITS));
        }
        self.height = height;
        found
    }
}

/// About how many live options each of 16 items has. Options whose numbers differ by a multiple of 32
/// count as one, which saves most of the counting. Zero is exact, and the rest only guides the search.
#[inline(always)]
fn counts<S: Simd, const W: usize>(simd: S, tiles: &[[Tile; 2]; W], live: &[[u32; 2]; W]) -> u32x16<S> {
    let mut folded = u32x16::splat(simd, 0);
    for half in 0..2 * W {
        folded |= u32x16::load_array_ref(simd, &tiles[half / 2][half % 2].0) & live[half / 2][half % 2];
    }
    folded.count_ones()
}
