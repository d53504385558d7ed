//! What can be wrong in a file.

use crate::{Cell, Digit, Flaw};

/// What can be wrong with a puzzle, or an answer, in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input has no puzzle at all.
    #[error(
        "there is no puzzle here: expected the number of dominoes, the dominoes, and the places of the nine singles"
    )]
    Empty,
    /// The input is a grid of digits with no dominoes, as in Sudoku.
    #[error(
        "this looks like a Sudoku: expected the dominoes and the places of the nine singles, or a grid with `-` and `|` joining the halves"
    )]
    Sudoku,
    /// A puzzle does not start with its number of dominoes.
    #[error("expected the number of dominoes, from 0 to 36")]
    Count,
    /// A puzzle announces the first number of dominoes and has the second.
    #[error("this announces {0} dominoes, but {1} follow")]
    CountDiffers(usize, usize),
    /// A token is not a digit.
    #[error("expected a digit from 1 to 9")]
    Digit,
    /// A token is not a place on the board.
    #[error(
        "expected a place on the board: a row from A to I and a column from 1 to 9, such as C5"
    )]
    Place,
    /// A line ends inside a domino, and the next has a start of its own.
    #[error(
        "the line ends here, inside a domino: expected digit, place, digit, place, such as 3 A1 7 A2"
    )]
    ShortLine,
    /// A puzzle ends with this many places.
    #[error("expected the places of the nine singles, but found {0}")]
    Singles(usize),
    /// The input ends inside a puzzle.
    #[error(
        "the file ends inside this puzzle: expected its dominoes and then the places of the nine singles"
    )]
    CutOff,
    /// The pieces break a rule.
    #[error(transparent)]
    Flaw(Flaw),
    /// An answer is not nine rows of nine digits.
    #[error("expected nine rows of nine digits from 1 to 9, or `no solution`")]
    Answer,
    /// A cell of a grid is neither a digit nor a blank.
    #[error("expected a digit from 1 to 9, `.` for a blank, or `-` between the halves of a domino")]
    Cell,
    /// A row of a grid has this many cells.
    #[error("this row has {0} cells: expected 9")]
    RowLength(usize),
    /// A grid has this many rows.
    #[error("the grid that starts here ends after {0} rows: expected 9")]
    RowCount(usize),
    /// A `|` is not in line with one column of a grid.
    #[error(
        "this `|` is not between two cells of one column: put it straight below the upper half of its domino"
    )]
    Bar,
    /// A row of empty cells could be part of a grid, or a gap before it.
    #[error(
        "this empty row could be part of a grid or a gap between grids: write 0 in one of its cells, or remove it"
    )]
    AmbiguousRow,
    /// These two cells of a puzzle are joined, but not both have a digit.
    #[error("{0} and {1} are joined, but a given domino needs both its digits")]
    BlankHalf(Cell, Cell),
    /// The digit is joined to nothing in both these cells.
    #[error(
        "the {0} stands alone at both {1} and {2}: there is one single for each digit, so one of them lacks its `-` or `|`"
    )]
    SingleTwice(Digit, Cell, Cell),
    /// The grid has no single with this digit.
    #[error("the grid that starts here has no single {0}: expected each digit alone once")]
    NoSingle(Digit),
    /// A file of grids goes on in the contest's format.
    #[error(
        "this is in the contest's format, but the file starts with a grid: keep each kind in a file of its own"
    )]
    Mixed,
    /// The input has no grid.
    #[error("expected a grid: nine rows of nine cells, with `.` for a blank")]
    NoGrid,
    /// The input has another grid, where one is expected.
    #[error("a second grid starts here: expected one")]
    SecondGrid,
}
