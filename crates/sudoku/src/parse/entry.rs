//! What reading a puzzle comes to.

use dlx_solver::text::ReadError;

use crate::{Flaw, Layout, Puzzle, Shape, Violation};

/// A puzzle, and the way in which it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The layout in which to answer it.
    pub layout: Layout,
}

/// What can be wrong with a puzzle in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input has no puzzle at all.
    #[error("there is no puzzle here: expected 81 cells on a line, or 9 rows of 9")]
    Empty,
    /// A line has this many cells, which is neither a row nor a whole puzzle.
    #[error("there are {0} cells here: expected a whole puzzle, such as 81, or one row, such as 9")]
    Length(usize),
    /// A line has more than one whole puzzle.
    #[error("this line has several puzzles: expected each on a line of its own")]
    Several,
    /// A row has the first number of cells in a grid whose size is the second.
    #[error("this row has {0} cells: expected {1}")]
    RowLength(usize, usize),
    /// A grid has the first number of rows, and its size is the second.
    #[error("the grid that starts here ends after {0} rows: expected {1}")]
    RowCount(usize, usize),
    /// A cell is neither blank nor a digit of a grid of this size.
    #[error("expected a digit of a {0}x{0} grid, or a blank: `0`, `.`, `*`, `_` or `X`")]
    Symbol(usize),
    /// The givens break the rules.
    #[error("the givens clash: {0}")]
    Givens(Violation),
    /// The grid has this size, but the caller asked for boxes of that shape.
    #[error("this grid is {0}x{0}, which boxes of {1} do not fit")]
    OtherSize(usize, Shape),
    /// The givens suit the second shape, so the usual one, the first, cannot be taken for granted.
    #[error("the boxes could be {0} or {1}: say which")]
    AmbiguousBoxes(Shape, Shape),
    /// Sixteen lines of sixteen cells suit two readings.
    #[error(
        "these lines could be one 16x16 grid or sixteen 4x4 puzzles: say whether the boxes are 4x4 or 2x2"
    )]
    AmbiguousSize,
    /// A row of empty cells suits two readings.
    #[error(
        "this empty row could be part of a grid or a gap between grids: write 0 in a blank cell of each empty row of a grid"
    )]
    AmbiguousRow,
    /// The rules of the variant do not fit this puzzle.
    #[error(transparent)]
    Rules(Flaw),
    /// In a line of pencil marks, the place of this digit holds something else.
    #[error("in a line of pencil marks, this place is for the digit {0} or a blank")]
    Mark(usize),
    /// The grid has the first size, but the caller gave the second number of symbols.
    #[error("this grid is {0}x{0}, but there are {1} symbols")]
    SymbolCount(usize, usize),
    /// A cell is neither blank nor one of the caller's symbols.
    #[error("expected one of the symbols, or a blank such as `.`")]
    OwnSymbol,
    /// The givens of this symbol break the rules.
    #[error("the givens clash on `{0}`: its digit {1}")]
    OwnGivens(char, Violation),
}

pub(super) type Parsed = Result<Entry, ReadError<Fault>>;
