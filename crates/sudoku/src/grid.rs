//! Cells, digits, units, and grids of them.

use std::fmt;
use std::num::NonZeroU8;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

/// The largest size, and so the largest digit.
pub(crate) const LARGEST: usize = 25;

/// `QUOTIENTS[d][n]` is `n / d`. Setting up a puzzle finds hundreds of boxes, and division is slow.
const QUOTIENTS: [[u8; LARGEST]; LARGEST + 1] = {
    let mut quotients = [[0; LARGEST]; LARGEST + 1];
    let mut at = LARGEST;
    while at < LARGEST * quotients.len() {
        let divisor = at / LARGEST;
        let number = at % LARGEST;
        quotients[divisor][number] = (number / divisor) as u8;
        at += 1;
    }
    quotients
};

/// A place in a grid. It prints as a row letter and a column number: `A1` is the top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    row: u8,
    column: u8,
}

impl Cell {
    /// The cell in this row and column, counted from 0.
    ///
    /// # Panics
    /// If either is 25 or more, which no grid has.
    #[inline]
    pub const fn new(row: usize, column: usize) -> Self {
        assert!(row < LARGEST && column < LARGEST, "no grid has this cell");
        Self {
            row: row as u8,
            column: column as u8,
        }
    }

    /// Its row, from 0.
    #[inline]
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// Its column, from 0.
    #[inline]
    pub const fn column(self) -> usize {
        self.column as usize
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.row), self.column + 1)
    }
}

/// A digit from 1 to 25.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit(NonZeroU8);

impl Digit {
    /// The digit with this value, if it is from 1 to 25.
    #[inline]
    pub const fn new(value: usize) -> Option<Self> {
        match NonZeroU8::new(value as u8) {
            Some(digit) if value <= LARGEST => Some(Self(digit)),
            _ => None,
        }
    }

    /// Its value.
    #[inline]
    pub const fn get(self) -> usize {
        self.0.get() as usize
    }

    /// Its value less one, for use as a position.
    #[inline]
    pub const fn index(self) -> usize {
        self.get() - 1
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of digits. As an iterator it gives them up, smallest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digits(u32);

impl Digits {
    /// The set that has the digit `d` if bit `d - 1` is set. Bits past the 25th are ignored.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & ((1 << LARGEST) - 1))
    }

    /// The set as bits: bit `d - 1` stands for the digit `d`.
    #[inline]
    pub const fn bits(&self) -> u32 {
        self.0
    }
}

impl Iterator for Digits {
    type Item = Digit;

    #[inline]
    fn next(&mut self) -> Option<Digit> {
        let digit = Digit::new(self.0.trailing_zeros() as usize + 1)?;
        self.0 &= self.0 - 1;
        Some(digit)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let size = self.0.count_ones() as usize;
        (size, Some(size))
    }
}

impl ExactSizeIterator for Digits {}

/// Cells that must hold each digit once. Each kind is counted from 0, boxes in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// A row.
    Row(usize),
    /// A column.
    Column(usize),
    /// A box.
    Box(usize),
    /// A region of a jigsaw Sudoku. Regions are in the reading order of their first cells.
    Region(usize),
    /// A long diagonal: 0 falls from the top left corner, and 1 rises from the bottom left.
    Diagonal(usize),
}

impl Unit {
    /// The three kinds of unit that each cell is in, in the order in which their numbers run.
    pub(crate) fn kinds(has_regions: bool) -> [fn(usize) -> Self; 3] {
        let third = if has_regions { Self::Region } else { Self::Box };
        [Self::Row, Self::Column, third]
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Row(row) => write!(f, "row {}", char::from(b'A' + (row % 26) as u8)),
            Self::Column(column) => write!(f, "column {}", column + 1),
            Self::Box(number) => write!(f, "box {}", number + 1),
            Self::Region(number) => write!(f, "region {}", number + 1),
            Self::Diagonal(0) => f.write_str("the falling diagonal"),
            Self::Diagonal(_) => f.write_str("the rising diagonal"),
        }
    }
}

/// The rows and columns of a box, which fix the size of the grid. It prints and parses as `2x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    rows: u8,
    columns: u8,
}

/// No grid has boxes like that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected ROWSxCOLUMNS such as 2x3, each at least 2, with a product of at most 25")]
#[non_exhaustive]
pub struct ShapeError;

impl Shape {
    /// The 9x9 grid.
    pub const CLASSIC: Self = Self {
        rows: 3,
        columns: 3,
    };

    /// Boxes of this many rows and columns.
    ///
    /// # Errors
    /// Unless each is at least 2 and their product is at most 25.
    pub fn new(rows: usize, columns: usize) -> Result<Self, ShapeError> {
        if rows < 2 || columns < 2 || rows.saturating_mul(columns) > LARGEST {
            return Err(ShapeError);
        }
        Ok(Self {
            rows: rows as u8,
            columns: columns as u8,
        })
    }

    /// The usual boxes for a grid of this size: the squarest that are not taller than wide. A prime size has none.
    pub fn usual(size: usize) -> Option<Self> {
        Self::of_size(size).next()
    }

    /// A grid whose only boxes are its rows, for jigsaw rules.
    pub(crate) fn unboxed(size: usize) -> Option<Self> {
        (4..=LARGEST).contains(&size).then_some(Self {
            rows: 1,
            columns: size as u8,
        })
    }

    /// Every shape of a size. The usual one comes first.
    pub(crate) fn of_size(size: usize) -> impl Iterator<Item = Self> {
        let root = size.min(LARGEST).isqrt();
        let wide = (2..=root).rev();
        let tall = root + 1..=LARGEST / 2;
        wide.chain(tall)
            .filter(move |rows| size.is_multiple_of(*rows))
            .filter_map(move |rows| Self::new(rows, size / rows).ok())
    }

    /// The rows of a box.
    #[inline]
    pub const fn box_rows(self) -> usize {
        self.rows as usize
    }

    /// The columns of a box.
    #[inline]
    pub const fn box_columns(self) -> usize {
        self.columns as usize
    }

    /// The number of rows, of columns, of boxes and of digits.
    #[inline]
    pub const fn size(self) -> usize {
        self.box_rows() * self.box_columns()
    }

    /// Every digit.
    #[inline]
    pub const fn digits(self) -> Digits {
        Digits((1 << self.size()) - 1)
    }

    /// Every cell, in reading order.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        let size = self.size() as u8;
        let after = move |&Cell { row, column }: &Cell| {
            let next = if column + 1 < size {
                Cell {
                    row,
                    column: column + 1,
                }
            } else {
                Cell {
                    row: row + 1,
                    column: 0,
                }
            };
            (next.row < size).then_some(next)
        };
        std::iter::successors(Some(Cell { row: 0, column: 0 }), after)
    }

    /// The position of a cell in reading order.
    #[inline]
    pub const fn position(self, cell: Cell) -> usize {
        cell.row() * self.size() + cell.column()
    }

    /// Whether the grid has this cell.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        cell.row() < self.size() && cell.column() < self.size()
    }

    /// The row, the column and the box of a cell.
    #[inline]
    pub const fn units(self, cell: Cell) -> [Unit; 3] {
        [
            Unit::Row(cell.row()),
            Unit::Column(cell.column()),
            Unit::Box(self.box_of(cell)),
        ]
    }

    /// The number of a cell's box.
    #[inline]
    pub const fn box_of(self, cell: Cell) -> usize {
        let band = QUOTIENTS[self.box_rows()][cell.row()] as usize;
        let stack = QUOTIENTS[self.box_columns()][cell.column()] as usize;
        // A band has as many boxes as a box has rows.
        band * self.box_rows() + stack
    }

    /// The units of a cell as numbers below three times the size: rows, then columns, then boxes.
    #[inline]
    pub(crate) const fn unit_numbers(self, cell: Cell) -> [usize; 3] {
        [
            cell.row(),
            self.size() + cell.column(),
            2 * self.size() + self.box_of(cell),
        ]
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for Shape {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let (rows, columns) = text.split_once(['x', 'X', '×']).ok_or(ShapeError)?;
        let rows = rows.parse().map_err(|_| ShapeError)?;
        let columns = columns.parse().map_err(|_| ShapeError)?;
        Self::new(rows, columns)
    }
}

/// A grid whose cells may hold digits, rightly or wrongly. Index it by [`Cell`], which panics for a
/// cell outside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    shape: Shape,
    /// In reading order.
    pub(crate) cells: Vec<Option<Digit>>,
}

impl Grid {
    /// An empty grid.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            cells: vec![None; shape.size() * shape.size()],
        }
    }

    /// Its shape.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The rows, top to bottom.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Option<Digit>]> {
        self.cells.chunks_exact(self.shape.size())
    }

    /// The cells that hold a digit, in reading order.
    #[inline]
    pub fn filled(&self) -> impl Iterator<Item = (Cell, Digit)> {
        self.shape
            .cells()
            .filter_map(|cell| Some((cell, self[cell]?)))
    }
}

impl Index<Cell> for Grid {
    type Output = Option<Digit>;

    #[inline]
    fn index(&self, cell: Cell) -> &Option<Digit> {
        assert!(self.shape.contains(cell), "the cell is outside the grid");
        &self.cells[self.shape.position(cell)]
    }
}

impl IndexMut<Cell> for Grid {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut Option<Digit> {
        assert!(self.shape.contains(cell), "the cell is outside the grid");
        &mut self.cells[self.shape.position(cell)]
    }
}
