//! The order in which the [`fixed`](super::fixed) kernel takes the items of a frame.
//!
//! Priorities apart, the next item is the one that can expect the fewest live options, if each item
//! before it takes one of its own at random.

use fearless_simd::Simd;

use crate::data::table::Sizes;
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};

/// The most options, and the most items, in a frame that has an order.
pub(crate) const OPTIONS: usize = 256;
pub(crate) const ITEMS: usize = 64;

/// Whether a frame of these sizes can have an order.
pub(crate) fn suits(Sizes { w, v }: Sizes) -> bool {
    64 * w <= OPTIONS && 64 * v <= ITEMS
}

/// The work of planning an order.
pub(crate) fn planning(options: usize, items: usize) -> u64 {
    (options * (40 + 6 * items)) as u64
}

/// A frame's rows and columns, with the items numbered in that order.
#[derive(Default)]
pub(crate) struct ItemOrder {
    /// The new number of each item. Empty until it is planned.
    places: Vec<u8>,
    /// The items of each option.
    pub rows: Vec<u64>,
    /// The options of each item. After [`ITEMS`] of those comes an empty column, for a node with no
    /// open item.
    pub columns: Vec<u64>,
}

impl ItemOrder {
    pub fn clear(&mut self) {
        self.places.clear();
    }

    /// A set of items in the new numbering.
    pub fn renumber(&self, items: u64) -> u64 {
        let mut renumbered = 0;
        for item in Ones(items) {
            renumbered |= 1 << self.places[item];
        }
        renumbered
    }

    /// Plans the order unless that is done, which also puts every conflict set of the frame at
    /// hand.
    #[inline(always)]
    pub fn plan<S: Simd, const W: usize>(&mut self, view: &mut View<'_, S, W, 1>) {
        if !self.places.is_empty() {
            return;
        }
        let simd = view.simd;
        let table = view.table;
        let options = table.options.len();
        let items = table.items.len();
        view.record.meter.work += planning(options, items);
        self.places.resize(items, 0);
        self.columns.clear();

        // For each option, the chance that it is still live after the items that have their places.
        let mut chances = [1.0_f32; OPTIONS];
        let mut left = [0];
        words::fill(&mut left, items);
        for place in 0..items {
            let next = scarcest(view, left[0], &chances);
            words::remove(&mut left, next);
            self.places[next] = place as u8;
            self.columns.extend_from_slice(view.column(next));

            // An option survives this item if the item takes one that does not conflict with it.
            let column = &self.columns[place * W..][..W];
            let share = 1.0 / words::size(simd, column).max(1) as f32;
            for (option, chance) in chances[..options].iter_mut().enumerate() {
                let spared = words::size_of(simd, column, Op::AndNot, view.conflicts(option));
                *chance *= spared as f32 * share;
            }
        }

        self.columns.resize((ITEMS + 1) * W, 0);
        self.rows.resize(OPTIONS, 0);
        for option in 0..options {
            self.rows[option] = self.renumber(table.rows[option]);
        }
    }
}

/// Of these items, the one with the first priority that can expect the fewest live options.
#[inline(always)]
fn scarcest<S: Simd, const W: usize>(
    view: &View<'_, S, W, 1>,
    items: u64,
    chances: &[f32; OPTIONS],
) -> usize {
    let mut best = 0;
    let mut best_score = (u8::MAX, f32::INFINITY);
    for item in Ones(items) {
        let options = words::members(view.column(item));
        let expected: f32 = options.map(|option| chances[option]).sum();
        let score = (view.rank(item), expected);
        if score < best_score {
            best = item;
            best_score = score;
        }
    }
    best
}
