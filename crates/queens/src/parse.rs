//! Reading a board that has some queens on it.

use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError};

use crate::{Completion, Puzzle, SizeError, Violation};

const QUEENS: [&str; 5] = ["Q", "q", "1", "♛", "♕"];
const EMPTY: [&str; 6] = [".", "_", "-", "0", "·", ""];

/// What can be wrong in the picture of a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input has no picture.
    #[error("expected a square picture, with `Q` for a queen and `.` for an empty square")]
    Empty,
    /// A character is neither a queen nor an empty square.
    #[error("expected `Q` for a queen or `.` for an empty square")]
    Mark,
    /// A row has the first number of squares, and the first row has the second.
    #[error("this row has {0} squares, but the first has {1}")]
    RowLength(usize, usize),
    /// The rows have this many squares, and are not as many.
    #[error("the rows have {0} squares, so expected {0} rows")]
    RowCount(usize),
    /// The board is too large.
    #[error(transparent)]
    Size(SizeError),
    /// Two queens attack each other.
    #[error(transparent)]
    Givens(Violation),
}

/// The squares of a row, as slices of its line.
fn squares(line: &str) -> Vec<&str> {
    let is_between = |c: char| c.is_whitespace() || "|\"'[]".contains(c);
    match [',', ';', '\t']
        .into_iter()
        .find(|&separator| line.trim().contains(separator) || line.matches(separator).count() > 2)
    {
        Some(separator) => line
            .trim_end_matches(' ')
            .split(separator)
            .map(|square| square.trim_matches(is_between))
            .collect(),
        None => line.matches(|c| !is_between(c)).collect(),
    }
}

/// Reads the picture of a board, as a [`Board`](crate::Board) prints: `Q` for a queen and `.` for an empty square.
///
/// `1` and `♛` are queens too, and `0`, `_` and `-` empty. Squares may be parted by spaces, bars, commas, semicolons or tabs.
/// Blank lines, rules of `+` and `-`, and comments that start with `#` or `//` are skipped.
///
/// # Errors
/// The first fault, with its place.
pub fn parse(reader: impl BufRead) -> Result<Completion, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut board = None::<Completion>;
    let mut rows = 0;
    while lines.advance()? {
        // A `#` with no words after it may be meant for a square, so it is left to be refused.
        let has_words =
            |rest: &str| rest.contains(|c: char| c.is_alphanumeric() && !"Qq01".contains(c));
        let line = lines
            .text()
            .split_once('#')
            .filter(|it| has_words(it.1))
            .map_or(lines.text(), |it| it.0);
        let is_rule = line.contains('+') && line.chars().all(|c| "+-= ".contains(c));
        if line.trim_matches(' ').is_empty() || line.trim_start().starts_with("//") || is_rule {
            continue;
        }
        let mut squares = squares(line);
        if let Some(stray) = squares
            .iter()
            .find(|square| !QUEENS.contains(square) && !EMPTY.contains(square))
        {
            return Err(lines.fault(stray, Fault::Mark));
        }
        let first = || {
            Puzzle::new(squares.len())
                .map(Completion::from)
                .map_err(|error| lines.fault(line, Fault::Size(error)))
        };
        let mut next = board.map_or_else(first, Ok)?;
        let size = next.puzzle().size();
        if rows == size && squares.iter().all(|square| square.is_empty()) {
            squares.clear();
        } else if squares.len() != size {
            return Err(lines.fault(line, Fault::RowLength(squares.len(), size)));
        } else if rows == size {
            return Err(lines.fault(line, Fault::RowCount(size)));
        }
        for (column, square) in squares
            .iter()
            .enumerate()
            .filter(|(_, square)| QUEENS.contains(square))
        {
            next = next
                .with((rows, column))
                .map_err(|violation| lines.fault(square, Fault::Givens(violation)))?;
        }
        board = Some(next);
        rows = size.min(rows + 1);
    }
    let board = board.ok_or_else(|| lines.fault("", Fault::Empty))?;
    if rows == board.puzzle().size() {
        Ok(board)
    } else {
        Err(lines.fault("", Fault::RowCount(board.puzzle().size())))
    }
}
