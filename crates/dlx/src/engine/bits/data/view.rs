//! A frame as the search and the leaf kernels use it.

use fearless_simd::Simd;

use super::frame::{Above, Set, Sets};
use super::table::{Sizes, Table};
use crate::engine::steps::Meter;

/// What a search carries from frame to frame.
#[derive(Default)]
pub(crate) struct Record {
    pub chosen: Vec<u32>,
    /// For each item of the root frame, how often it was the dead end.
    pub failures: Vec<f32>,
    /// For each of them, the rank of its priority, 0 being the first; empty if all are alike.
    pub ranks: Vec<u8>,
    pub meter: Meter,
}

/// One frame, with the vector instructions to use on it. `W` and `V` are the table's `w` and `v` when those are
/// known at compile time, which unrolls every loop over a set, and 0 otherwise.
pub(crate) struct View<'a, S, const W: usize, const V: usize> {
    pub simd: S,
    pub table: &'a Table,
    pub sets: &'a mut Sets,
    pub above: Above<'a>,
    pub record: &'a mut Record,
}

impl<S: Simd, const W: usize, const V: usize> View<'_, S, W, V> {
    #[inline(always)]
    pub fn sizes(&self) -> Sizes {
        Sizes { w: if W > 0 { W } else { self.table.w }, v: if V > 0 { V } else { self.table.v } }
    }

    /// The same view, with other knowledge of its sizes.
    #[inline(always)]
    pub fn reshaped<const X: usize, const Y: usize>(&mut self) -> View<'_, S, X, Y> {
        let above = Above { frames: self.above.frames, clashes: self.above.clashes };
        View { simd: self.simd, table: self.table, sets: self.sets, above, record: self.record }
    }

    /// The rank of an item's priority.
    #[inline(always)]
    pub fn rank(&self, item: usize) -> u8 {
        self.record.ranks.get(self.table.items[item] as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn set(&mut self, set: Set) -> &[u64] {
        self.sets.get(self.simd, self.sizes(), self.table, &mut self.above, set)
    }
}
