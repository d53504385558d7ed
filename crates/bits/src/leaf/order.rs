//! The order in which the [`fixed`](super::fixed) kernel takes the items of a frame.

use fearless_simd::Simd;

use crate::data::table::Sizes;
use crate::data::view::View;
use crate::data::words::{self, Ones, Op};

/// The largest frame that has an order.
pub(crate) const OPTIONS: usize = 256;
pub(crate) const ITEMS: usize = 64;

/// Whether a frame of these sizes can have an order.
pub(crate) fn suits(Sizes { w, v }: Sizes) -> bool {
    64 * w <= OPTIONS && 64 * v <= ITEMS
}

/// The work of planning one.
pub(crate) fn planning(options: usize, items: usize) -> u64 {
    (options * (40 + 6 * items)) as u64
}

/// A frame's rows and columns, with the items numbered in that order.
#[derive(Default)]
pub(crate) struct Order {
    /// The new number of each item. Empty until it is planned.
    places: Vec<u8>,
    pub rows: Vec<u64>,
    /// There is one more than [`ITEMS`]: an empty one, for a node with no open item.
    pub columns: Vec<u64>,
}

impl Order {
    pub fn clear(&mut self) {
        self.places.clear();
    }

    pub fn renumber(&self, items: u64) -> u64 {
        Ones(items).fold(0, |set, item| set | 1 << self.places[item])
    }

    /// Plans the order unless that is done, which also puts every conflict set of the frame at hand.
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
        // Priorities apart, the next item is the one that can expect the fewest live options, if each
        // item before it takes one of its own at random.
        let mut chances = [1.0_f32; OPTIONS];
        let mut left = [0];
        words::fill(&mut left, items);
        for place in 0..items {
            let mut next = 0;
            let mut least = (u8::MAX, f32::INFINITY);
            for item in Ones(left[0]) {
                let expected: f32 = words::members(view.column(item))
                    .map(|at| chances[at])
                    .sum();
                if (view.rank(item), expected) < least {
                    next = item;
                    least = (view.rank(item), expected);
                }
            }
            words::remove(&mut left, next);
            self.places[next] = place as u8;
            self.columns.extend_from_slice(view.column(next));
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
