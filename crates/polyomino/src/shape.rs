//! Sets of cells, and the eight ways to turn and flip them.

/// A row and a column, counted from 0.
pub type Cell = (usize, usize);

/// The most cells in a shape, and the most rows or columns that it may span.
const MOST_CELLS: usize = 1_000_000;
pub(crate) const LONGEST_SIDE: usize = 10_000;

/// The cells do not make a shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shape has from 1 to {MOST_CELLS} cells, within {LONGEST_SIDE} rows and columns")]
#[non_exhaustive]
pub struct ShapeError;

/// One of the eight symmetries of the square: an optional mirror, then some quarter turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub mirror: bool,
    turns: u8,
}

impl Motion {
    pub const MIRROR: Self = Self { mirror: true, turns: 0 };

    /// The identity comes first.
    pub fn all(with_mirrors: bool) -> impl Iterator<Item = Self> {
        (0..if with_mirrors { 8 } else { 4 }).map(|at| Self { mirror: at >= 4, turns: at % 4 })
    }

    /// Where a cell of a frame with this many rows and columns goes.
    pub fn apply(self, (mut row, mut column): Cell, (mut rows, mut columns): (usize, usize)) -> Cell {
        if self.mirror {
            column = columns - 1 - column;
        }
        for _ in 0..self.turns {
            (row, column, rows, columns) = (column, rows - 1 - row, columns, rows);
        }
        (row, column)
    }
}

/// A set of cells, moved so that it touches row 0 and column 0. It may have holes, or be in parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    /// In reading order.
    cells: Vec<Cell>,
    size: (usize, usize),
}

impl Shape {
    /// The shape of these cells.
    ///
    /// # Errors
    /// If there are none or more than a million, or they span more than 10,000 rows or columns.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Result<Self, ShapeError> {
        let mut cells: Vec<Cell> = cells.into_iter().take(MOST_CELLS + 1).collect();
        let too_many = cells.len() > MOST_CELLS;
        cells.sort_unstable();
        cells.dedup();
        let (top, bottom) = (cells.first().ok_or(ShapeError)?.0, cells[cells.len() - 1].0);
        let (left, right) =
            cells.iter().fold((usize::MAX, 0), |(left, right), cell| (left.min(cell.1), right.max(cell.1)));
        if too_many || (bottom - top).max(right - left) >= LONGEST_SIDE {
            return Err(ShapeError);
        }
        cells.iter_mut().for_each(|cell| *cell = (cell.0 - top, cell.1 - left));
        Ok(Self { cells, size: (bottom - top + 1, right - left + 1) })
    }

    /// A full rectangle.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn rectangle(rows: usize, columns: usize) -> Result<Self, ShapeError> {
        Self::new(
            (0..rows.min(LONGEST_SIDE + 1)).flat_map(|row| (0..columns).map(move |column| (row, column))),
        )
    }

    /// The cells, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The rows and the columns that it spans.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The position of a cell in [`cells`](Self::cells).
    pub(crate) fn position(&self, cell: Cell) -> Option<usize> {
        self.cells.binary_search(&cell).ok()
    }

    pub(crate) fn moved(&self, motion: Motion) -> Self {
        Self::new(self.cells.iter().map(|&cell| motion.apply(cell, self.size)))
            .expect("a motion keeps the size")
    }

    /// The different shapes that it can be turned, and perhaps flipped, into. They are sorted, so two
    /// shapes are alike if their lists are equal.
    pub(crate) fn orientations(&self, flip: bool) -> Vec<Self> {
        let mut all: Vec<Self> = Motion::all(flip).map(|motion| self.moved(motion)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}
