//! Dominoes, the pairs of digits on them, and the rules that pieces can break.

use std::fmt;

use dlx_sudoku::{Cell, Clash, Digit, Shape};

/// The shape of every Su-domino-ku grid.
pub(crate) const SHAPE: Shape = Shape::CLASSIC;
/// The number of cells on the board.
pub(crate) const CELLS: usize = 81;
/// The number of dominoes: one for each two different digits.
pub(crate) const DOMINOES: usize = 36;

/// Why some pieces are not a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The cell is outside the 9x9 board.
    #[error("{0} is off the board: expected a row from A to I and a column from 1 to 9")]
    OffBoard(Cell),
    /// The digit is above 9.
    #[error("{0} is out of range: expected a digit from 1 to 9")]
    TooLarge(Digit),
    /// Both halves of a domino have this digit.
    #[error("there is no {0}-{0} domino: expected two different digits")]
    Double(Digit),
    /// The halves of a domino are not side by side.
    #[error("{0} and {1} do not touch: expected the halves of a domino side by side")]
    Apart(Cell, Cell),
    /// Two pieces cover the cell.
    #[error("two pieces overlap at {0}")]
    Overlap(Cell),
    /// The domino is given twice.
    #[error("the {0} domino is used twice")]
    Repeated(Pair),
    /// A digit is given twice in a row, a column or a box.
    #[error("the givens clash: {0}")]
    Clash(Clash),
}

/// Two different digits from 1 to 9: one of the 36 dominoes, wherever it lies. It prints as `3-7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair(Digit, Digit);

impl Pair {
    /// The digits, the smaller first.
    pub fn digits(self) -> [Digit; 2] {
        [self.0, self.1]
    }

    /// All 36, ascending.
    pub fn all() -> impl Iterator<Item = Self> {
        SHAPE.digits().flat_map(|low| {
            let higher = SHAPE.digits().skip(low.get());
            higher.map(move |high| Self(low, high))
        })
    }

    /// Its bit in a set of pairs.
    pub(crate) fn bit(self) -> u128 {
        let Self(low, high) = self;
        1 << (9 * low.index() + high.index())
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.0, self.1)
    }
}

/// A domino in a place on the board. It prints as `7-3 at E4-E5`, with the digits in the order of
/// their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Domino {
    pub(crate) cells: [Cell; 2],
    pub(crate) digits: [Digit; 2],
}

impl Domino {
    /// The domino with these two halves, in either order.
    ///
    /// # Errors
    /// If a half is off the board or above 9, the digits are equal, or the cells do not touch.
    #[inline]
    pub fn new(one: (Cell, Digit), other: (Cell, Digit)) -> Result<Self, Flaw> {
        // Which half comes first in reading order cannot be predicted, so an index picks it, and not a branch.
        let rank = |(cell, _): (Cell, Digit)| 256 * cell.row() + cell.column();
        let halves = [one, other];
        let first = usize::from(rank(one) > rank(other));
        let (a, x) = halves[first];
        let (b, y) = halves[1 - first];

        if let Some(cell) = [a, b].into_iter().find(|&cell| !SHAPE.contains(cell)) {
            Err(Flaw::OffBoard(cell))
        } else if x.max(y).get() > 9 {
            Err(Flaw::TooLarge(x.max(y)))
        } else if x == y {
            Err(Flaw::Double(x))
        } else if a.row().abs_diff(b.row()) + a.column().abs_diff(b.column()) != 1 {
            Err(Flaw::Apart(one.0, other.0))
        } else {
            Ok(Self {
                cells: [a, b],
                digits: [x, y],
            })
        }
    }

    /// Its halves: the left or upper one first.
    pub fn halves(self) -> [(Cell, Digit); 2] {
        [0, 1].map(|half| (self.cells[half], self.digits[half]))
    }

    /// Its cells: the left or upper one first.
    pub fn cells(self) -> [Cell; 2] {
        self.cells
    }

    /// Which of the 36 dominoes it is.
    pub fn pair(self) -> Pair {
        let [x, y] = self.digits;
        Pair(x.min(y), x.max(y))
    }

    /// The digit that it puts in a cell, if it covers that cell.
    pub(crate) fn digit_at(self, cell: Cell) -> Option<Digit> {
        self.halves()
            .into_iter()
            .find(|&(its, _)| its == cell)
            .map(|(_, digit)| digit)
    }
}

impl fmt::Display for Domino {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [(a, x), (b, y)] = self.halves();
        write!(f, "{x}-{y} at {a}-{b}")
    }
}

/// The cells to the right of and below a cell.
#[inline]
pub(crate) fn later_neighbours(cell: Cell) -> impl Iterator<Item = Cell> {
    let row = cell.row();
    let column = cell.column();
    let right = Cell::new(row, column + 1);
    let below = Cell::new(row + 1, column);
    [right, below]
        .into_iter()
        .filter(|&next| SHAPE.contains(next))
}

/// A cell's bit in a set of cells.
#[inline]
pub(crate) fn cell_bit(cell: Cell) -> u128 {
    1 << SHAPE.position(cell)
}

/// The cell at a position in reading order.
#[inline]
pub(crate) fn cell_at(position: usize) -> Cell {
    Cell::new(position / 9, position % 9)
}
