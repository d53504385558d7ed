//! Reading boards.

use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, Span};

use crate::Puzzle;

/// What can be wrong with a board in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input has no board at all.
    #[error("there is no board here: expected the numbers of rows and columns, then the rows")]
    Empty,
    /// A board does not start with its size.
    #[error("expected the numbers of rows and columns, each at least 1")]
    Size,
    /// A cell is not a letter.
    #[error("expected a letter from A to Z")]
    Letter,
    /// A row has the first number of letters, and the board's size says the second.
    #[error("this row has {0} letters: expected {1}")]
    RowLength(usize, usize),
    /// A board's size says the first number of rows, and it has the second.
    #[error("this announces {0} rows, but {1} follow")]
    RowCount(usize, usize),
}

/// Reads boards, one at a time: `R C`, then `R` rows of `C` letters.
///
/// Case does not matter, and separators between letters, blank lines, `#` comments and titles between
/// boards are skipped. After a [`ReadError::Fault`] reading goes on with the next board;
/// after any other error it ends.
pub fn parse(reader: impl BufRead) -> impl Iterator<Item = Result<Puzzle, ReadError<Fault>>> {
    Parser {
        lines: Lines::new(reader),
        is_at_size: false,
        has_started: false,
        has_failed: false,
    }
}

struct Parser<R> {
    lines: Lines<R>,
    /// Whether the present line is the size of the next board.
    is_at_size: bool,
    has_started: bool,
    /// Whether the input itself could not be read, so that nothing more will come.
    has_failed: bool,
}

/// The rows under the size of a board, up to the first that has a fault.
#[derive(Default)]
struct Body {
    rows: Vec<String>,
    fault: Option<ReadError<Fault>>,
}

impl<R: BufRead> Iterator for Parser<R> {
    type Item = Result<Puzzle, ReadError<Fault>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let board = self.read_board();
        self.has_failed = matches!(board, Err(ReadError::Text(_)));
        board.transpose()
    }
}

/// The words of a line, without any comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let content = line.split('#').next().unwrap_or(line);
    content
        .split(|c: char| c.is_whitespace() || ",;\"".contains(c))
        .filter(|word| !word.is_empty())
}

/// A line that starts with a number is meant as a size, even if it is not one.
fn is_size(line: &str) -> bool {
    let Some(first) = words(line).next() else {
        return false;
    };
    let starts_with_digit = first
        .trim_start_matches('-')
        .starts_with(|c: char| c.is_ascii_digit());
    let letters = first.matches(char::is_alphabetic).count();
    starts_with_digit && letters < 2
}

/// Whether a line after a full board is a title for the next, and not a row too many.
fn is_title(line: &str) -> bool {
    let is_phrase = words(line).count() > 1 && words(line).any(|word| word.len() > 1);
    let is_rule = !line.contains(char::is_alphanumeric);
    is_phrase || is_rule
}

impl<R: BufRead> Parser<R> {
    fn read_board(&mut self) -> Result<Option<Puzzle>, ReadError<Fault>> {
        let has_board = self.skip_to_size()?;
        if !has_board {
            return Ok(None);
        }
        let line = self.lines.text();
        let heading = Box::new(Span::new(self.lines.number(), line, 0..line.len()));
        let size = Vec::from_iter(words(line).map(|word| word.parse().unwrap_or(0)));

        // The rows are read even under a bad size, so that the next board is found.
        let body = self.read_body(&size)?;
        let height = match size[..] {
            [height, width] if height > 0 && width > 0 => height,
            _ => return Err(ReadError::Fault(heading, Fault::Size)),
        };
        if let Some(fault) = body.fault {
            return Err(fault);
        }
        if body.rows.len() != height {
            let fault = Fault::RowCount(height, body.rows.len());
            return Err(ReadError::Fault(heading, fault));
        }
        let puzzle = Puzzle::new(body.rows).expect("the rows have been checked");
        Ok(Some(puzzle))
    }

    /// Goes to the size of the next board, and tells whether there is one. An input with no board at all is a fault.
    fn skip_to_size(&mut self) -> Result<bool, ReadError<Fault>> {
        let is_first = !self.has_started;
        self.has_started = true;
        // If no size comes, the first word should have been one.
        let mut first_word = None;
        while !self.is_at_size {
            if !self.lines.advance()? {
                if is_first {
                    return Err(first_word.unwrap_or_else(|| self.lines.fault("", Fault::Empty)));
                }
                return Ok(false);
            }
            let line = self.lines.text();
            self.is_at_size = is_size(line);
            if first_word.is_none()
                && let Some(word) = words(line).next()
            {
                first_word = Some(self.lines.fault(word, Fault::Size));
            }
        }
        self.is_at_size = false;
        Ok(true)
    }

    /// Reads up to the size of the next board. `size` has the numbers in the heading of this one, which may be too few.
    fn read_body(&mut self, size: &[usize]) -> Result<Body, ReadError<Fault>> {
        let height = size.first().copied();
        let width = size.get(1).copied().unwrap_or(0);
        let mut body = Body::default();
        while self.lines.advance()? {
            let line = self.lines.text();
            if is_size(line) {
                self.is_at_size = true;
                break;
            }
            let is_blank = words(line).next().is_none();
            let is_between_boards = height == Some(body.rows.len()) && is_title(line);
            if is_blank || is_between_boards || body.fault.is_some() {
                continue;
            }
            match self.row(width) {
                Ok(row) => body.rows.push(row),
                Err(fault) => body.fault = Some(fault),
            }
        }
        Ok(body)
    }

    /// The letters of the present line.
    fn row(&self, width: usize) -> Result<String, ReadError<Fault>> {
        let text = self.lines.text();
        let mut row = String::new();
        for word in words(text) {
            if let Some(stray) = word.matches(|c: char| !c.is_ascii_alphabetic()).next() {
                return Err(self.lines.fault(stray, Fault::Letter));
            }
            row.push_str(word);
        }
        if row.len() != width {
            return Err(self.lines.fault(text, Fault::RowLength(row.len(), width)));
        }
        Ok(row)
    }
}
