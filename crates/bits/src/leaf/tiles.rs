//! A frame's columns, laid out for the [`dynamic`](super::dynamic) kernel.
//!
//! That kernel takes 16 items to a vector instead of 64, so a frame with few items costs little.

use fearless_simd::Simd;

use crate::data::view::{Style, View};
use crate::data::words;
use dlx_links::reached;

/// Where the rank of an item's priority lies in its key.
const RANK_SHIFT: u32 = 24;

/// A number for each of 16 items, such as 32 bits of its column.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Tile(pub [u32; 16]);

impl Tile {
    pub const ZERO: Self = Self([0; 16]);
}

/// The tiles of one frame.
#[derive(Default)]
pub(super) struct Tiles {
    /// For each 16 items, two tiles for each word of options. Empty until the kernel first runs in
    /// the frame.
    pub columns: Vec<Tile>,
    /// For each 16 items, what their priorities add to their keys. Empty if none has one.
    pub ranks: Vec<Tile>,
    /// For each 16 items, what their counts are multiplied by. Empty unless the style is eager.
    pub scales: Vec<Tile>,
}

impl Tiles {
    pub fn clear(&mut self) {
        self.columns.clear();
    }

    /// Makes the tiles of a frame.
    #[inline(always)]
    pub fn lay<S: Simd, const W: usize, const V: usize>(&mut self, view: &mut View<'_, S, W, V>) {
        let items = view.table.items.len();
        let groups = items.div_ceil(16);
        view.record.meter.work += (items * (30 + 4 * W)) as u64;

        self.columns.resize(groups * 2 * W, Tile::ZERO);
        self.ranks.clear();
        if !view.record.ranks.is_empty() {
            self.ranks.resize(groups, Tile::ZERO);
        }
        self.scales.clear();
        if view.record.style == Style::Eager {
            self.lay_scales(view);
        }

        for item in 0..items {
            if let Some(ranks) = self.ranks.get_mut(item / 16) {
                reached!("priorities in a leaf kernel");
                ranks.0[item % 16] = u32::from(view.rank(item)) << RANK_SHIFT;
            }
            let column = view.column(item);
            let tiles = &mut self.columns[item / 16 * 2 * W..][..2 * W];
            for (half, tile) in tiles.iter_mut().enumerate() {
                tile.0[item % 16] = (column[half / 2] >> (half % 2 * 32)) as u32;
            }
        }
    }

    /// Gives each item a scale from 1 to 256. The more it has failed, the smaller that is.
    #[inline(always)]
    fn lay_scales<S: Simd, const W: usize, const V: usize>(&mut self, view: &View<'_, S, W, V>) {
        reached!("weights in a leaf kernel");
        let items = view.table.items.len();
        let mut all = [0; V];
        words::fill(&mut all, items);
        let weight_of = view.weighing(&all);

        self.scales.resize(items.div_ceil(16), Tile::ZERO);
        for item in 0..items {
            let weight = weight_of(view.failures(item));
            self.scales[item / 16].0[item % 16] = 1 + (255.0 / weight) as u32;
        }
    }
}
