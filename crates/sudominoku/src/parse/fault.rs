//! What can be wrong in a file.

use crate::Flaw;

/// What can be wrong with a puzzle, or an answer, in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input has no puzzle at all.
    #[error(
        "there is no puzzle here: expected the number of dominoes, the dominoes, and the places of the nine singles"
    )]
    Empty,
    /// The input is a grid of cells, as in Sudoku.
    #[error(
        "this looks like a Sudoku: expected the number of dominoes, the dominoes, and the places of the nine singles"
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
    #[error("expected a place on the board: a row from A to I and a column from 1 to 9, such as C5")]
    Place,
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
}
