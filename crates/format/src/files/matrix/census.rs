//! What kinds of cell each column of a matrix has. That is what tells a column of labels from one of bits with a slip in it.

use std::borrow::Cow;

use foldhash::HashSet;

use crate::text::Cell;

/// A column whose cells all differ has no more bits than this: `0`, `1`, `x`, `true` and so on.
const SPELLINGS_OF_BITS: usize = 8;
/// In a column of names, one cell in so many may pass for a bit.
const NAMES_TO_A_BIT: usize = 20;

/// How many cells of each kind a column has.
#[derive(Clone, Default)]
pub(super) struct Census<'a> {
    /// The rows that reach it.
    pub cells: usize,
    /// Those in which it is not empty.
    pub filled: usize,
    /// The bits that are written as numbers.
    numeric_bits: usize,
    /// The bits that are written as just `0` or `1`.
    pub digits: usize,
    /// The bits that are written as `x`.
    pub marks: usize,
    /// The zeros that are written out.
    pub zeros: usize,
    /// The cells that are no bits.
    pub names: usize,
    /// Those of them that are numbers.
    numbers: usize,
    /// Those with letters.
    pub words: usize,
    /// Those such as `yes`.
    answers: usize,
    /// Those that start with a digit, as `3kg` does.
    pub measures: usize,
    /// Its cells, for as long as they may all differ.
    seen: Vec<Cow<'a, str>>,
    /// Whether it is known that they do not.
    repeats: bool,
}

/// Counts a row into the census of each column.
pub(super) fn add_row<'a>(columns: &mut Vec<Census<'a>>, cells: Vec<Cell<'a>>) {
    columns.resize_with(columns.len().max(cells.len()), Census::default);
    for (column, cell) in columns.iter_mut().zip(cells) {
        column.add(cell);
    }
}

impl<'a> Census<'a> {
    fn add(&mut self, cell: Cell<'a>) {
        self.cells += 1;
        if !cell.is_empty() {
            self.filled += 1;
        }
        match cell.bit() {
            Some(bit) => self.add_bit(&cell, bit),
            None => self.add_name(&cell),
        }

        let bits = self.cells - self.names;
        if cell.is_empty() || bits > SPELLINGS_OF_BITS {
            self.repeats = true;
        }
        if !self.repeats {
            self.seen.push(cell.text);
        }
    }

    fn add_bit(&mut self, cell: &Cell<'_>, bit: bool) {
        let is_digit = cell.text == "0" || cell.text == "1";
        if is_digit {
            self.digits += 1;
        }
        if is_digit || cell.number().is_some() {
            self.numeric_bits += 1;
        }
        if cell.is_mark() {
            self.marks += 1;
        }
        if !bit && !cell.is_empty() {
            self.zeros += 1;
        }
    }

    fn add_name(&mut self, cell: &Cell<'_>) {
        self.names += 1;
        if cell.number().is_some() {
            self.numbers += 1;
        }
        if cell.is_word() {
            self.words += 1;
        }
        if cell.text.starts_with(|c: char| c.is_ascii_digit()) {
            self.measures += 1;
        }
        if cell.is_answer() {
            self.answers += 1;
        }
    }

    pub fn is_full(&self) -> bool {
        self.filled == self.cells
    }

    pub fn is_distinct(&self) -> bool {
        !self.repeats && HashSet::from_iter(&self.seen).len() == self.cells
    }

    /// Whether its cells are names. A few among words may be `x` or empty, which could be bits too, but none a 0 or a 1.
    pub fn is_named(&self) -> bool {
        let has_only_names = self.names > 0 && self.names == self.cells;
        let has_few_bits = self.cells - self.names <= 1 + self.cells / NAMES_TO_A_BIT;
        let has_words = self.names > self.numbers;
        has_only_names || (has_words && self.numeric_bits == 0 && has_few_bits)
    }

    /// Whether it holds labels, and not bits with a slip among them.
    pub fn is_labels(&self) -> bool {
        let has_distinct_names = || self.names > 1 && self.is_distinct();
        self.names > self.answers && (self.is_named() || has_distinct_names())
    }
}
