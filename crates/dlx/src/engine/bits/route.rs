//! The fixed order in which a [`march`](super::march) takes the items of a frame.

use fearless_simd::Simd;

use super::frame::Set;
use super::node::Kernel;
use super::words::{self, Ones, Op};

/// The largest frame that has a route.
pub(super) const OPTIONS: usize = 256;
pub(super) const ITEMS: usize = 64;

/// Whether a frame of these sizes can have a route.
pub(super) fn suits(w: usize, v: usize) -> bool {
    64 * w <= OPTIONS && 64 * v <= ITEMS
}

/// The work of planning one.
pub(super) fn planning(options: usize, items: usize) -> u64 {
    (options * (40 + 6 * items)) as u64
}

/// A frame's rows and columns, with the items numbered in the order of the route.
#[derive(Default)]
pub(super) struct Route {
    /// The new number of each item. Empty until the frame's first march.
    ranks: Vec<u8>,
    pub rows: Vec<u64>,
    /// There is one more than [`ITEMS`]: an empty one, for a node with no open item.
    pub columns: Vec<u64>,
}

impl Route {
    pub fn clear(&mut self) {
        self.ranks.clear();
    }

    pub fn renumber(&self, items: u64) -> u64 {
        Ones(items).fold(0, |set, item| set | 1 << self.ranks[item])
    }

    /// Plans the route unless that is done, which also puts every conflict set of the frame at hand.
    #[inline(always)]
    pub fn plan<S: Simd, const W: usize>(&mut self, kernel: &mut Kernel<'_, S, W, 1>) {
        if !self.ranks.is_empty() {
            return;
        }
        let (simd, table) = (kernel.simd, kernel.table);
        let (options, items) = (table.options.len(), table.items.len());
        kernel.record.meter.work += planning(options, items);
        self.ranks.resize(items, 0);
        self.columns.clear();
        // The next item is the one that can expect the fewest live options, if each item before it
        // takes one of its own at random.
        let (mut chances, mut left) = ([1.0_f32; OPTIONS], [0]);
        words::fill(&mut left, items);
        for rank in 0..items {
            let (mut next, mut least) = (0, f32::INFINITY);
            for item in Ones(left[0]) {
                let expected: f32 = words::members(kernel.set(Set::Column(item))).map(|at| chances[at]).sum();
                if expected < least {
                    (next, least) = (item, expected);
                }
            }
            words::remove(&mut left, next);
            self.ranks[next] = rank as u8;
            self.columns.extend_from_slice(kernel.set(Set::Column(next)));
            let column = &self.columns[rank * W..][..W];
            let share = 1.0 / words::size(simd, column).max(1) as f32;
            for (option, chance) in chances[..options].iter_mut().enumerate() {
                let spared = words::size_of(simd, column, Op::AndNot, kernel.set(Set::Conflicts(option)));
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
