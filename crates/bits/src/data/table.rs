//! The rows and columns of a frame. A row is the items of an option, and a column is the options of
//! an item.

use fearless_simd::Simd;

use super::lanes::{self, ByteLanes, PANEL};
use super::squeeze::{BLOCK, Sets, Squeeze};
use super::words::{self, Ones, Op};

/// How many words a frame's sets take.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// The words in a set of options.
    pub w: usize,
    /// The words in a set of items. A byte for each item takes as many vectors.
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
    pub matrix: Vec<ByteLanes>,
    /// The set of options of each item. If the last vector has room for another item, the set of
    /// all options follows.
    pub columns: Vec<u64>,
    /// For each [`PANEL`], the groups of the matrix that have anything in it. Empty if there is
    /// only one.
    pub panels: Vec<u64>,
    /// Whether some item has a multiplicity, so that nodes keep `need` and `room`.
    pub multiple: bool,
    /// Whether a node can have a count of [`MANY`](lanes::MANY), from which nothing can be
    /// subtracted.
    pub saturates: bool,
    /// The items that take more than one option, but not all of theirs.
    pub bounded: Vec<u64>,
    /// The renumbering of the parent frame's options, and that of its items.
    pub squeeze: Squeeze,
    pub item_squeeze: Squeeze,
}

impl Table {
    #[inline(always)]
    pub fn sizes(&self) -> Sizes {
        Sizes {
            w: self.w,
            v: self.v,
        }
    }

    #[inline(always)]
    pub fn row(&self, option: usize) -> &[u64] {
        &self.rows[option * self.v..][..self.v]
    }

    /// Writes the options that have any of these items.
    #[inline(always)]
    pub fn unite_columns<S: Simd>(&self, simd: S, items: &[u64], out: &mut [u64]) {
        /// Goes by blocks of `N` words, each of which stays in registers.
        #[inline(always)]
        fn by<S: Simd, const N: usize>(simd: S, columns: &[u64], items: &[u64], out: &mut [u64]) {
            let columns = columns.as_chunks::<N>().0;
            let out = out.as_chunks_mut::<N>().0;
            for block in 0..out.len() {
                let mut union = [0; N];
                for (at, &word) in items.iter().enumerate() {
                    for bit in Ones(word) {
                        let column = &columns[(64 * at + bit) * out.len() + block];
                        words::apply(simd, &mut union, Op::Or, column);
                    }
                }
                out[block] = union;
            }
        }

        match self.w {
            1 => by::<S, 1>(simd, &self.columns, items, out),
            2 => by::<S, 2>(simd, &self.columns, items, out),
            4 => by::<S, 4>(simd, &self.columns, items, out),
            8 => by::<S, 8>(simd, &self.columns, items, out),
            16 => by::<S, 16>(simd, &self.columns, items, out),
            w => {
                out.fill(0);
                for item in words::members(items) {
                    words::apply(simd, out, Op::Or, &self.columns[item * w..]);
                }
            }
        }
    }

    /// Sets the sizes, and makes room for the rows, the matrix and the columns.
    pub fn resize(&mut self, options: usize, items: usize) {
        self.w = words::width(options);
        self.v = items.div_ceil(64).max(1);
        grow(&mut self.rows, 64 * self.w * self.v + BLOCK, 0);
        grow(&mut self.columns, 64 * self.v * self.w, 0);
        grow(&mut self.matrix, 8 * self.w * self.v, ByteLanes::ZERO);
        self.bounded.clear();
        self.bounded.resize(self.v, 0);
    }

    /// Becomes the table of some options and items of `parent`, with new numbers.
    #[inline(always)]
    pub fn renumber<S: Simd>(
        &mut self,
        simd: S,
        parent: &Table,
        options: &[u64],
        items: &[u64],
        use_pext: bool,
    ) {
        self.squeeze.keep(simd, options, use_pext);
        self.item_squeeze.keep(simd, items, use_pext);
        self.resize(self.squeeze.kept.len(), self.item_squeeze.kept.len());
        self.multiple = parent.multiple;

        let options = &self.squeeze.kept;
        self.options.clear();
        self.options
            .extend(options.iter().map(|&old| parent.options[old as usize]));
        let items = &self.item_squeeze.kept;
        self.items.clear();
        self.items
            .extend(items.iter().map(|&old| parent.items[old as usize]));

        let from = Sets {
            words: &parent.rows[..],
            stride: parent.v,
        };
        let to = Sets {
            words: &mut self.rows[..],
            stride: self.v,
        };
        self.item_squeeze.apply_to_each(simd, from, options, to);
        self.transpose(simd);
    }

    /// Fills the matrix and the columns from the rows.
    #[inline(always)]
    pub fn transpose<S: Simd>(&mut self, simd: S) {
        let Sizes { w, v } = self.sizes();
        let options = self.options.len();
        let items = self.items.len();
        let groups = options.div_ceil(8);

        // The last group is padded with empty rows. Each `match` gives the compiler the common
        // sizes as constants.
        self.rows[options * v..8 * groups * v].fill(0);
        match v {
            1 => lanes::transpose(simd, &self.rows[..8 * groups], 1, &mut self.matrix),
            v => lanes::transpose(simd, &self.rows[..8 * groups * v], v, &mut self.matrix),
        }
        self.matrix[groups * v..8 * w * v].fill(ByteLanes::ZERO);

        match w {
            1 => lanes::columns::<S, 1>(simd, &self.matrix, 1, v, &mut self.columns),
            2 => lanes::columns::<S, 2>(simd, &self.matrix, 2, v, &mut self.columns),
            4 => lanes::columns::<S, 4>(simd, &self.matrix, 4, v, &mut self.columns),
            w => lanes::columns::<S, 8>(simd, &self.matrix, w, v, &mut self.columns),
        }
        if items < 64 * v {
            words::fill(&mut self.columns[items * w..][..w], options);
        }

        self.panels.clear();
        if v > PANEL {
            lanes::survey(simd, &self.matrix[..8 * w * v], v, &mut self.panels);
        }
    }
}

/// Makes a buffer at least so long. It never shrinks, so its memory serves the next frame too.
pub(crate) fn grow<T: Copy>(buffer: &mut Vec<T>, length: usize, filler: T) {
    if buffer.len() < length {
        buffer.resize(length, filler);
    }
}
