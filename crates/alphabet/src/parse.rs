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
    let mut parser = Parser {
        lines: Lines::new(reader),
        held: false,
        any: false,
    };
    let mut failed = false;
    std::iter::from_fn(move || {
        let next = if failed {
            None
        } else {
            parser.next().transpose()
        };
        failed |= matches!(next, Some(Err(ReadError::Text(_))));
        next
    })
}

struct Parser<R> {
    lines: Lines<R>,
    /// Whether the present line is the size of the next board.
    held: bool,
    any: bool,
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let content = line.split('#').next().unwrap_or(line);
    content
        .split(|c: char| c.is_whitespace() || ",;\"".contains(c))
        .filter(|word| !word.is_empty())
}

impl<R: BufRead> Parser<R> {
    /// A line that starts with a number is meant as a size, even if it is not one.
    fn at_size(&self) -> bool {
        let mut words = words(self.lines.text());
        let is_number = |word: &str| {
            word.trim_start_matches('-')
                .starts_with(|c: char| c.is_ascii_digit())
        };
        words.next().is_some_and(|first| {
            is_number(first) && (first.matches(char::is_alphabetic).count() < 2)
        })
    }

    /// Whether a line after a full board is a title for the next, and not a row too many.
    fn at_title(&self) -> bool {
        let text = self.lines.text();
        let mut words = words(self.lines.text());
        words.clone().any(|word| word.len() > 1) && words.nth(1).is_some()
            || !text.contains(char::is_alphanumeric)
    }

    fn next(&mut self) -> Result<Option<Puzzle>, ReadError<Fault>> {
        let first = !std::mem::replace(&mut self.any, true);
        let mut title = None;
        while !std::mem::take(&mut self.held) {
            if !self.lines.advance()? {
                return if first {
                    Err(title.unwrap_or_else(|| self.lines.fault("", Fault::Empty)))
                } else {
                    Ok(None)
                };
            }
            self.held = self.at_size();
            if title.is_none() {
                title = words(self.lines.text())
                    .next()
                    .map(|word| self.lines.fault(word, Fault::Size));
            }
        }
        let heading = Box::new(Span::new(
            self.lines.number(),
            self.lines.text(),
            0..self.lines.text().len(),
        ));
        let size: Vec<usize> = words(self.lines.text())
            .map(|word| word.parse().unwrap_or(0))
            .collect();
        let mut rows = Vec::new();
        let mut fault = None;
        while !self.held && self.lines.advance()? {
            self.held = self.at_size();
            let between_boards = size.first() == Some(&rows.len()) && self.at_title();
            if !self.held
                && !between_boards
                && fault.is_none()
                && words(self.lines.text()).next().is_some()
            {
                fault = self
                    .row(size.get(1).copied().unwrap_or(0))
                    .map(|row| rows.push(row))
                    .err();
            }
        }
        let height = match size[..] {
            [height, width] if height > 0 && width > 0 => height,
            _ => return Err(ReadError::Fault(heading, Fault::Size)),
        };
        match fault {
            Some(fault) => Err(fault),
            None if height != rows.len() => Err(ReadError::Fault(
                heading,
                Fault::RowCount(height, rows.len()),
            )),
            None => Ok(Some(Puzzle::new(rows).expect("the rows have been checked"))),
        }
    }

    fn row(&self, width: usize) -> Result<String, ReadError<Fault>> {
        let text = self.lines.text();
        if let Some(stray) =
            words(text).find_map(|word| word.matches(|c: char| !c.is_ascii_alphabetic()).next())
        {
            return Err(self.lines.fault(stray, Fault::Letter));
        }
        let row: String = words(text).collect();
        if row.len() == width {
            Ok(row)
        } else {
            Err(self.lines.fault(text, Fault::RowLength(row.len(), width)))
        }
    }
}
