//! Reading puzzles without being told their format.
//!
//! [`line`] works out what one line is. This file hands lines to [`rows`] and [`sheet`], which group
//! them into puzzles, and [`assemble`] turns a group's cells into a puzzle.

mod assemble;
mod entry;
mod field;
mod line;
mod rows;
mod sheet;

use std::collections::VecDeque;
use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, TextError};

use self::assemble::assemble;
use self::entry::Parsed;
pub use self::entry::{Entry, Fault};
use self::field::Column;
use self::line::{Kind, Line};
use crate::grid::LARGEST;
use crate::{Arrangement, Shape};

/// Reads puzzles, one at a time, in any of the common formats.
///
/// A puzzle is on one line (other fields on it, such as a rating or the solution, are ignored) or
/// has a line for each row: plain, spaced, framed with `|`, `-` and `+`, or saved from a spreadsheet.
/// Titles, CSV headers and `#` comments are skipped. A blank is `0`, `.`, `*`, `_` or `X`. Beyond 9,
/// digits are `A` for 10, or numbers; letters alone and hexadecimal are recognised too.
///
/// `shape` is needed only where the size or the boxes are ambiguous. After a [`ReadError::Fault`]
/// reading goes on with the next puzzle; after any other error it ends.
pub fn parse(
    reader: impl BufRead,
    shape: Option<Shape>,
) -> impl Iterator<Item = Result<Entry, ReadError<Fault>>> {
    Parser {
        lines: Lines::new(reader),
        shape,
        ahead: VecDeque::new(),
        ready: VecDeque::new(),
        column: None,
        failure: None,
        ended: false,
        any: false,
    }
}

struct Parser<R> {
    lines: Lines<R>,
    shape: Option<Shape>,
    /// Lines that have been looked at but not used.
    ahead: VecDeque<Line>,
    ready: VecDeque<Parsed>,
    /// The column that a CSV header has named as the puzzles'.
    column: Option<Column>,
    /// A failure to read, which is reported after the puzzles before it.
    failure: Option<TextError>,
    ended: bool,
    any: bool,
}

impl<R: BufRead> Iterator for Parser<R> {
    type Item = Parsed;

    fn next(&mut self) -> Option<Parsed> {
        while self.ready.is_empty() {
            let Some(line) = self.peek(0) else {
                let first = !std::mem::replace(&mut self.any, true);
                let empty = first.then(|| Err(self.lines.fault("", Fault::Empty)));
                return self.failure.take().map(|failure| Err(failure.into())).or(empty);
            };
            match line.kind {
                Kind::Blank | Kind::Frame | Kind::Title | Kind::Number => _ = self.ahead.pop_front(),
                Kind::Whole | Kind::Several => self.one_line(),
                Kind::Cells if line.cells.len() > LARGEST => self.one_line(),
                Kind::Delimited
                    if line.cells.len() > LARGEST && line.cells.len().isqrt().pow(2) == line.cells.len() =>
                {
                    self.one_line()
                }
                Kind::Cells => self.rows(),
                Kind::Delimited => self.sheet(),
            }
        }
        self.any = true;
        self.ready.pop_front()
    }
}

impl<R: BufRead> Parser<R> {
    fn peek(&mut self, at: usize) -> Option<&Line> {
        while self.ahead.len() <= at && !self.ended {
            match self.lines.advance() {
                Ok(true) if self.lines.text().trim_start().starts_with('#') => {}
                Ok(true) => {
                    let header = Column::of_header(self.lines.text());
                    let line = Line::new(
                        self.lines.number(),
                        self.lines.text(),
                        self.column.filter(|_| header.is_none()),
                    );
                    self.column = header.or(self.column);
                    self.ahead.push_back(line);
                }
                Ok(false) => self.ended = true,
                Err(failure) => (self.ended, self.failure) = (true, Some(failure)),
            }
        }
        self.ahead.get(at)
    }

    fn one_line(&mut self) {
        let line = self.ahead.pop_front().expect("the line has been looked at");
        let (length, size) = (line.cells.len(), line.cells.len().isqrt());
        self.ready.push_back(if line.kind == Kind::Several {
            Err(line.fault(Fault::Several))
        } else if size * size == length && Shape::of_size(size).next().is_some() {
            assemble(&[line], size, Arrangement::Line, self.shape)
        } else {
            Err(line.fault(Fault::Length(length)))
        });
    }

    /// Reads a run of delimited rows.
    fn sheet(&mut self) {
        let is_row = |line: &Line| line.kind == Kind::Delimited;
        let mut length = 0;
        while length < sheet::MOST_ROWS && self.peek(length).is_some_and(is_row) {
            length += 1;
        }
        if self.ahead[0].cells.len() == 16 && !self.ahead[0].is_empty() && self.are_whole_puzzles() {
            return self.one_line();
        }
        if self.ready.is_empty() {
            let (used, puzzles) =
                sheet::read(&mut self.ahead.make_contiguous()[..length], self.shape, self.any);
            self.ahead.drain(..used);
            self.ready.extend(puzzles);
        }
    }
}
