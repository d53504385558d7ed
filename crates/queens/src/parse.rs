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

/// What a line has of the picture. `None` if it is blank, a comment or a rule.
fn content(line: &str) -> Option<&str> {
    // A `#` with no words after it may be meant for a square, so it is left to be refused.
    let is_of_word = |c: char| c.is_alphanumeric() && !"Qq01".contains(c);
    let content = match line.split_once('#') {
        Some((before, comment)) if comment.contains(is_of_word) => before,
        _ => line,
    };
    let is_blank = content.trim_matches(' ').is_empty();
    let is_comment = content.trim_start().starts_with("//");
    let is_rule = content.contains('+') && content.chars().all(|c| "+-= ".contains(c));
    if is_blank || is_comment || is_rule {
        None
    } else {
        Some(content)
    }
}

/// The squares of a row, as slices of its line.
fn squares(line: &str) -> Vec<&str> {
    let is_between = |c: char| c.is_whitespace() || "|\"'[]".contains(c);
    // Tabs at the ends of a line may be an indent, unless there are many.
    let parts_squares =
        |&separator: &char| line.trim().contains(separator) || line.matches(separator).count() > 2;
    let Some(separator) = [',', ';', '\t'].into_iter().find(parts_squares) else {
        return line.matches(|c| !is_between(c)).collect();
    };
    let fields = line.trim_end_matches(' ').split(separator);
    fields
        .map(|square| square.trim_matches(is_between))
        .collect()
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
        let Some(line) = content(lines.text()) else {
            continue;
        };
        let squares = squares(line);
        let is_stray = |square: &&&str| !QUEENS.contains(square) && !EMPTY.contains(square);
        if let Some(stray) = squares.iter().find(is_stray) {
            return Err(lines.fault(stray, Fault::Mark));
        }

        // The first row tells the size.
        let mut so_far = match board {
            Some(board) => board,
            None => match Puzzle::new(squares.len()) {
                Ok(puzzle) => Completion::from(puzzle),
                Err(error) => return Err(lines.fault(line, Fault::Size(error))),
            },
        };
        let size = so_far.puzzle().size();

        // A spreadsheet may add rows of nothing but separators.
        let is_padding = rows == size && squares.iter().all(|square| square.is_empty());
        if !is_padding {
            if squares.len() != size {
                return Err(lines.fault(line, Fault::RowLength(squares.len(), size)));
            }
            if rows == size {
                return Err(lines.fault(line, Fault::RowCount(size)));
            }
            for (column, square) in squares.iter().enumerate() {
                if QUEENS.contains(square) {
                    let with_queen = so_far.with((rows, column));
                    so_far = with_queen
                        .map_err(|violation| lines.fault(square, Fault::Givens(violation)))?;
                }
            }
            rows += 1;
        }
        board = Some(so_far);
    }

    let board = board.ok_or_else(|| lines.fault("", Fault::Empty))?;
    let size = board.puzzle().size();
    if rows != size {
        return Err(lines.fault("", Fault::RowCount(size)));
    }
    Ok(board)
}
