//! The rows of a frame.

use fearless_simd::Simd;

use super::lanes::{self, Lanes};
use super::words::{self, Squeeze};

/// How many words a frame's sets take.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// In a set of options.
    pub w: usize,
    /// In a set of items, which is also the vectors in a count for each item.
    pub v: usize,
}

/// The options and primary items of a frame. It does not change while the frame is in use.
#[derive(Default)]
pub(crate) struct Table {
    /// Its [`Sizes`].
    pub w: usize,
    pub v: usize,
    /// The problem's number for each option.
    pub options: Vec<u32>,
    /// The root frame's number for each item.
    pub items: Vec<u32>,
    /// The set of items of each option.
    pub rows: Vec<u64>,
    /// The same, laid out for counting: see [`lanes::transpose`].
    pub matrix: Vec<Lanes>,
    /// Whether some item has a multiplicity, so that nodes keep `need` and `room`.
    pub multiple: bool,
    /// The items that take more than one option, but not all of theirs.
    pub bounded: Vec<u64>,
    /// The parent frame's number for each item and each option, and the way back for whole sets.
    pub parent_items: Vec<u32>,
    pub parent_options: Vec<u32>,
    pub squeeze: Squeeze,
    pub item_squeeze: Squeeze,
}

impl Table {
    #[inline(always)]
    pub fn sizes(&self) -> Sizes {
        Sizes { w: self.w, v: self.v }
    }

    /// Sets the sizes, and makes room for the rows and the matrix.
    pub fn resize(&mut self, options: usize, items: usize) {
        (self.w, self.v) = (words::width(options), items.div_ceil(64).max(1));
        grow(&mut self.rows, 64 * self.w * self.v, 0);
        grow(&mut self.matrix, 8 * self.w * self.v, Lanes::ZERO);
        self.bounded.clear();
        self.bounded.resize(self.v, 0);
    }

    /// Fills the matrix from the rows. What lies past the last option is never live, so it may be stale.
    #[inline(always)]
    pub fn transpose<S: Simd>(&mut self, simd: S) {
        let rows = &self.rows[..self.options.len().next_multiple_of(8) * self.v];
        match self.v {
            1 => lanes::transpose(simd, rows, 1, &mut self.matrix),
            v => lanes::transpose(simd, rows, v, &mut self.matrix),
        }
    }
}

pub(crate) fn grow<T: Copy>(buffer: &mut Vec<T>, length: usize, filler: T) {
    if buffer.len() < length {
        buffer.resize(length, filler);
    }
}
