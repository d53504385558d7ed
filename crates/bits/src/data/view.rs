//! A frame as the search and the leaf kernels use it.

use fearless_simd::Simd;

use super::frame::{Above, ConflictCache};
use super::table::{Sizes, Table};
use super::words::Ones;
use dlx_links::engine::Meter;

/// How much the choice of an item heeds where the search has failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Style {
    /// Only in large subtrees, and only for items that fail far more than the others.
    #[default]
    Wary,
    /// Down to the leaves, much as Knuth's WTD does.
    Eager,
}

impl Style {
    /// The style to use when the eager one has this lead.
    pub fn leading(lead: f32) -> Self {
        if lead > 0.0 { Self::Eager } else { Self::Wary }
    }

    /// The opposite style.
    pub fn other(self) -> Self {
        match self {
            Self::Wary => Self::Eager,
            Self::Eager => Self::Wary,
        }
    }
}

/// What a search carries from frame to frame.
#[derive(Default)]
pub(crate) struct Record {
    /// The options of the partial solution, by the problem's numbers.
    pub chosen: Vec<u32>,
    /// For each item of the root frame, how often it was the dead end.
    pub failures: Vec<f32>,
    /// For each of them, the rank of its priority, 0 being the first; empty if all are alike.
    pub ranks: Vec<u8>,
    pub meter: Meter,
    pub style: Style,
}

/// One frame, with the vector instructions to use on it.
///
/// `W` and `V` are the table's `w` and `v` if those are known at compile time, which unrolls every
/// loop over a set. Otherwise they are 0.
pub(crate) struct View<'a, S, const W: usize, const V: usize> {
    pub simd: S,
    pub table: &'a Table,
    pub conflicts: &'a mut ConflictCache,
    pub above: Above<'a>,
    pub record: &'a mut Record,
}

impl<'a, S: Simd, const W: usize, const V: usize> View<'a, S, W, V> {
    #[inline(always)]
    pub fn sizes(&self) -> Sizes {
        Sizes {
            w: if W > 0 { W } else { self.table.w },
            v: if V > 0 { V } else { self.table.v },
        }
    }

    /// The same view, with other knowledge of its sizes.
    #[inline(always)]
    pub fn reshaped<const X: usize, const Y: usize>(&mut self) -> View<'_, S, X, Y> {
        let above = Above {
            frames: self.above.frames,
            clashes: self.above.clashes,
        };
        View {
            simd: self.simd,
            table: self.table,
            conflicts: self.conflicts,
            above,
            record: self.record,
        }
    }

    /// The rank of an item's priority.
    #[inline(always)]
    pub fn rank(&self, item: usize) -> u8 {
        let item = self.table.items[item] as usize;
        self.record.ranks.get(item).copied().unwrap_or(0)
    }

    /// How often an item has been the dead end.
    #[inline(always)]
    pub fn failures(&self, item: usize) -> f32 {
        self.record.failures[self.table.items[item] as usize]
    }

    /// A function from the failures of one of these items to its weight. The weight is at least 1,
    /// and the ways of the item are divided by it.
    #[inline(always)]
    pub fn weighing(&self, items: &[u64]) -> impl Fn(f32) -> f32 + use<S, W, V> {
        let mut total = 0.0;
        let mut count = 0_u32;
        for (at, &word) in items.iter().enumerate() {
            for bit in Ones(word) {
                total += self.failures(64 * at + bit);
            }
            count += word.count_ones();
        }

        // An item that fails this many times as often as the average one counts as having half its
        // ways.
        let notorious = match self.record.style {
            Style::Eager => 2.0,
            Style::Wary => 5.0,
        };
        let scale = count as f32 / (notorious * total);
        move |failures| 1.0 + (scale * failures) * (scale * failures)
    }

    /// The options of an item.
    #[inline(always)]
    pub fn column(&self, item: usize) -> &'a [u64] {
        let w = self.sizes().w;
        &self.table.columns[item * w..][..w]
    }

    /// The options that cannot stand beside this one, itself among them. The set may have members
    /// past the last option.
    #[inline(always)]
    pub fn conflicts(&mut self, option: usize) -> &[u64] {
        let w = self.sizes().w;
        let slot = self
            .conflicts
            .find(self.simd, self.table, &mut self.above, option);
        &self.conflicts.words[slot * w..][..w]
    }
}
