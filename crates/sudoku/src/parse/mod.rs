//! Reading puzzles without being told their format.
//!
//! [`line`] works out what one line is. This file hands lines to [`rows`] and [`sheet`], which group
//! them into puzzles, and [`assemble`] turns a group's cells into a puzzle.

mod assemble;
mod entry;
mod field;
mod line;
mod marks;
mod reading;
mod rows;
mod rules;
mod sheet;

use std::collections::VecDeque;
use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, TextError};

use self::assemble::assemble;
use self::entry::Parsed;
pub use self::entry::{Entry, Fault};
use self::field::Column;
use self::line::{Kind, Line};
pub use self::reading::Reading;
pub use self::rules::{RulesFault, parse_cages, parse_regions};
use crate::grid::LARGEST;
use crate::{Arrangement, Digit, Grid, Layout, Shape};

/// Reads puzzles, one at a time, in any of the common formats.
///
/// A puzzle is on one line (other fields on it, such as a rating or the solution, are ignored) or
/// has a line for each row: plain, spaced, framed with `|`, `-` and `+`, or saved from a spreadsheet.
/// Titles, CSV headers and `#` comments are skipped. A blank is `0`, `.`, `*`, `_`, `-`, `-1`, `X`, or a space in a frame. Beyond 9,
/// digits are `A` for 10, or numbers; letters alone and hexadecimal are recognised too.
///
/// Pencil marks are a line with nine characters for each cell of a 9x9, each a blank or the digit of its place; or nine rows of
/// nine groups of digits.
///
/// `shape` is needed only where the size or the boxes are ambiguous. After a [`ReadError::Fault`]
/// reading goes on with the next puzzle; after any other error it ends.
pub fn parse(
    reader: impl BufRead,
    shape: Option<Shape>,
) -> impl Iterator<Item = Result<Entry, ReadError<Fault>>> {
    Reading {
        shape,
        ..Reading::default()
    }
    .parse(reader)
}

impl Reading {
    /// Reads puzzles as [`parse`] does. If there are cages, an input with nothing in it is the empty grid, provided that they
    /// cover it or its size is given.
    pub fn parse<R: BufRead>(
        &self,
        reader: R,
    ) -> impl Iterator<Item = Result<Entry, ReadError<Fault>>> + use<R> {
        Parser {
            lines: Lines::new(reader),
            reading: self.clone(),
            ahead: VecDeque::new(),
            ready: VecDeque::new(),
            column: None,
            failure: None,
            ended: false,
            any: false,
            is_blank: true,
        }
    }
}

struct Parser<R> {
    lines: Lines<R>,
    reading: Reading,
    /// Lines that have been looked at but not used.
    ahead: VecDeque<Line>,
    ready: VecDeque<Parsed>,
    /// The column that a CSV header has named as the puzzles'.
    column: Option<Column>,
    /// A failure to read, which is reported after the puzzles before it.
    failure: Option<TextError>,
    ended: bool,
    /// Whether there has been a puzzle, and whether there has been nothing but white space and comments.
    any: bool,
    is_blank: bool,
}

impl<R: BufRead> Iterator for Parser<R> {
    type Item = Parsed;

    fn next(&mut self) -> Option<Parsed> {
        while self.ready.is_empty() {
            if self.ahead.is_empty() && self.advance() {
                match self.plain_line() {
                    Some(entry) => {
                        self.any = true;
                        return Some(Ok(entry));
                    }
                    None => self.look_at_line(),
                }
            }
            let Some(line) = self.peek(0) else {
                let first = !std::mem::replace(&mut self.any, true);
                let empty = first.then(|| self.nothing());
                return self
                    .failure
                    .take()
                    .map(|failure| Err(failure.into()))
                    .or(empty);
            };
            let may_start_grid = line.kind == Kind::Frame || line.is_row();
            let length = line.cells.len();
            let is_whole = length > LARGEST
                || self
                    .reading
                    .size()
                    .is_some_and(|size| size * size == length);
            if may_start_grid && length >= 4 && !is_whole {
                self.claim_empty_rows();
            }
            let kind = self.ahead[0].kind;
            match kind {
                Kind::Blank | Kind::Frame | Kind::Title | Kind::Number => {
                    _ = self.ahead.pop_front()
                }
                Kind::Marks => self.ready.extend(
                    self.ahead
                        .pop_front()
                        .map(|line| marks::read(line, &self.reading)),
                ),
                Kind::Whole | Kind::Several => self.one_line(),
                Kind::Cells if is_whole => self.one_line(),
                Kind::Delimited if is_whole && length > 16 && length.isqrt().pow(2) == length => {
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
    /// Moves to the next line, and tells whether there is one.
    fn advance(&mut self) -> bool {
        self.ended = self.ended
            || !self
                .lines
                .advance()
                .map_err(|failure| self.failure = Some(failure))
                .unwrap_or(false);
        !self.ended
    }

    /// Adds the present line to those ahead, unless it is a comment.
    fn look_at_line(&mut self) {
        let text = self.lines.text();
        if !text.trim_start().starts_with('#')
            || self
                .reading
                .symbols
                .is_some_and(|symbols| symbols.digit('#').is_some())
        {
            self.is_blank &= text.trim().is_empty();
            let header = Column::of_header(text);
            self.ahead.push_back(Line::new(
                self.lines.number(),
                text,
                self.column.filter(|_| header.is_none()),
                &self.reading,
            ));
            self.column = header.or(self.column);
        }
    }

    fn peek(&mut self, at: usize) -> Option<&Line> {
        while self.ahead.len() <= at && self.advance() {
            self.look_at_line();
        }
        self.ahead.get(at)
    }

    /// The present line, if it is a right 9x9 puzzle of digits and dots and nothing else. Large collections are
    /// like that, and this is ten times faster than working out what a line is.
    fn plain_line(&self) -> Option<Entry> {
        let bytes: &[u8; 81] = self.lines.text().as_bytes().try_into().ok()?;
        let is_plain = bytes.iter().fold(true, |all, &byte| {
            all & (byte.is_ascii_digit() | (byte == b'.'))
        });
        if !is_plain
            || self.reading.symbols.is_some()
            || self.reading.size().is_some_and(|size| size != 9)
        {
            return None;
        }
        let mut grid = Grid::new(Shape::CLASSIC);
        grid.cells.copy_from_slice(
            &bytes.map(|byte| Digit::new(byte.saturating_sub(b'0').min(9).into())),
        );
        Some(Entry {
            puzzle: self.reading.puzzle(grid).ok()?,
            layout: Layout::default().arranged(Arrangement::Line),
        })
    }

    /// What an input with no puzzle comes to. Most killer Sudokus have no givens.
    fn nothing(&self) -> Parsed {
        let rules = self
            .reading
            .rules
            .as_deref()
            .filter(|rules| !rules.cages().is_empty() && self.is_blank);
        match rules
            .and_then(|rules| self.reading.size().or(rules.caged_size()))
            .filter(|&size| self.reading.allows(size))
        {
            Some(size) => {
                let blank = Line::new(1, &".".repeat(size * size), None, &self.reading);
                let entry = assemble(&[blank], size, Arrangement::Line, &self.reading)?;
                Ok(Entry {
                    layout: entry.layout.arranged(Arrangement::Rows),
                    ..entry
                })
            }
            None => Err(self.lines.fault("", Fault::Empty)),
        }
    }

    fn one_line(&mut self) {
        let line = self.ahead.pop_front().expect("the line has been looked at");
        let length = line.cells.len();
        let size = line.cells.len().isqrt();
        self.ready.push_back(if line.kind == Kind::Several {
            Err(line.fault(Fault::Several))
        } else if size * size == length && self.reading.allows(size) {
            assemble(&[line], size, Arrangement::Line, &self.reading)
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
        if self.ahead[0].cells.len() == 16 && !self.ahead[0].is_empty() && self.are_whole_puzzles()
        {
            return self.one_line();
        }
        if self.ready.is_empty() {
            let (used, puzzles) = sheet::read(
                &mut self.ahead.make_contiguous()[..length],
                &self.reading,
                self.any,
            );
            self.ahead.drain(..used);
            self.ready.extend(puzzles);
        }
    }
}
