//! Reading puzzles without being told their format.
//!
//! [`line`] works out what one line is, with the help of [`field`] and [`cut`]. This file hands lines to [`rows`] and
//! [`sheet`], which group them into puzzles, and [`assemble`] turns a group's cells into a puzzle.

mod assemble;
mod cut;
mod entry;
mod field;
mod line;
mod marks;
mod reading;
mod rows;
mod rules;
mod sheet;
mod symbol;

use std::collections::VecDeque;
use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, TextError};

use self::assemble::assemble;
use self::cut::SHORTEST_ROW;
use self::entry::Parsed;
pub use self::entry::{Entry, Fault};
use self::field::PuzzleColumn;
use self::line::{Line, LineKind};
pub use self::reading::Reading;
use self::rows::Sixteen;
pub use self::rules::{RulesFault, parse_cages, parse_regions};
use crate::grid::LARGEST;
use crate::{Arrangement, Digit, Grid, Layout, Shape, Symbols};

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
            has_ended: false,
            has_yielded: false,
            is_blank: true,
        }
    }
}

struct Parser<R> {
    lines: Lines<R>,
    reading: Reading,
    /// Lines that have been looked at but not used.
    ahead: VecDeque<Line>,
    /// Puzzles that have been read but not given out.
    ready: VecDeque<Parsed>,
    /// The column that a CSV header has named as the puzzles'.
    column: Option<PuzzleColumn>,
    /// A failure to read, which is reported after the puzzles before it.
    failure: Option<TextError>,
    /// Whether there is no further line to read.
    has_ended: bool,
    /// Whether a puzzle or a fault has been given out.
    has_yielded: bool,
    /// Whether there has been nothing but white space and comments.
    is_blank: bool,
}

impl<R: BufRead> Iterator for Parser<R> {
    type Item = Parsed;

    fn next(&mut self) -> Option<Parsed> {
        while self.ready.is_empty() {
            if self.ahead.is_empty() && self.advance() {
                match self.plain_line() {
                    Some(entry) => {
                        self.has_yielded = true;
                        return Some(Ok(entry));
                    }
                    None => self.look_at_line(),
                }
            }
            if self.peek(0).is_none() {
                return self.finish();
            }
            self.use_first_line();
        }
        self.has_yielded = true;
        self.ready.pop_front()
    }
}

impl<R: BufRead> Parser<R> {
    /// Moves to the next line, and tells whether there is one.
    fn advance(&mut self) -> bool {
        if self.has_ended {
            return false;
        }
        match self.lines.advance() {
            Ok(has_line) => self.has_ended = !has_line,
            Err(failure) => {
                self.failure = Some(failure);
                self.has_ended = true;
            }
        }
        !self.has_ended
    }

    /// Adds the present line to those ahead, unless it is a comment.
    fn look_at_line(&mut self) {
        let text = self.lines.text();
        let has_hash = |symbols: Symbols| symbols.digit('#').is_some();
        if text.trim_start().starts_with('#') && !self.reading.symbols.is_some_and(has_hash) {
            return;
        }
        self.is_blank &= text.trim().is_empty();

        // A header is no row of the table before it.
        let header = PuzzleColumn::of_header(text);
        let column = if header.is_some() { None } else { self.column };
        let line = Line::new(self.lines.number(), text, column, &self.reading);
        self.ahead.push_back(line);
        self.column = header.or(self.column);
    }

    /// The line so far ahead, which is read if need be.
    fn peek(&mut self, at: usize) -> Option<&Line> {
        while self.ahead.len() <= at && self.advance() {
            self.look_at_line();
        }
        self.ahead.get(at)
    }

    fn take_line(&mut self) -> Line {
        self.ahead.pop_front().expect("the line has been looked at")
    }

    /// The present line, if it is a right 9x9 puzzle of digits and dots and nothing else. Large collections are
    /// like that, and this is ten times faster than working out what a line is.
    fn plain_line(&self) -> Option<Entry> {
        let bytes: &[u8; 81] = self.lines.text().as_bytes().try_into().ok()?;
        // This is a hot path, so neither pass over the bytes has a branch.
        let is_plain = bytes.iter().fold(true, |all, &byte| {
            all & (byte.is_ascii_digit() | (byte == b'.'))
        });
        if !is_plain
            || self.reading.symbols.is_some()
            || self.reading.size().is_some_and(|size| size != 9)
        {
            return None;
        }

        // A dot comes before `0` in ASCII, so it becomes 0 too.
        let mut grid = Grid::new(Shape::CLASSIC);
        let digits = bytes.map(|byte| Digit::new(byte.saturating_sub(b'0').min(9).into()));
        grid.cells.copy_from_slice(&digits);
        Some(Entry {
            puzzle: self.reading.puzzle(grid).ok()?,
            layout: Layout::default().arranged(Arrangement::Line),
        })
    }

    /// Skips the first line ahead, or reads what starts there.
    fn use_first_line(&mut self) {
        let line = &self.ahead[0];
        let length = line.cells.len();
        let is_whole = length > LARGEST
            || self
                .reading
                .size()
                .is_some_and(|size| size * size == length);
        let may_start_grid = line.kind == LineKind::Frame || line.is_row();
        if may_start_grid && length >= SHORTEST_ROW && !is_whole {
            // This may change the kind of the line.
            self.claim_empty_rows();
        }

        let is_square = length.isqrt().pow(2) == length;
        match self.ahead[0].kind {
            LineKind::Blank | LineKind::Frame | LineKind::Title | LineKind::Number => {
                self.ahead.pop_front();
            }
            LineKind::Marks => {
                let line = self.take_line();
                self.ready.push_back(marks::read(line, &self.reading));
            }
            LineKind::Whole | LineKind::Several => self.one_line(),
            LineKind::Cells if is_whole => self.one_line(),
            LineKind::Delimited if is_whole && is_square && length > 16 => self.one_line(),
            LineKind::Cells => self.rows(),
            LineKind::Delimited => self.sheet(),
        }
    }

    /// What is left to give out after the last line.
    fn finish(&mut self) -> Option<Parsed> {
        let had_nothing = !self.has_yielded;
        self.has_yielded = true;
        match self.failure.take() {
            Some(failure) => Some(Err(failure.into())),
            None if had_nothing => Some(self.nothing()),
            None => None,
        }
    }

    /// What an input with no puzzle comes to. Most killer Sudokus have no givens, so for them it is the empty grid.
    fn nothing(&self) -> Parsed {
        let size = match self.reading.killer_size() {
            Some(size) if self.is_blank => size,
            _ => return Err(self.lines.fault("", Fault::Empty)),
        };
        let blank = Line::new(1, &".".repeat(size * size), None, &self.reading);
        let mut entry = assemble(&[blank], size, Arrangement::Line, &self.reading)?;
        entry.layout = entry.layout.arranged(Arrangement::Rows);
        Ok(entry)
    }

    /// Reads the first line ahead as a whole puzzle.
    fn one_line(&mut self) {
        let line = self.take_line();
        let length = line.cells.len();
        let size = length.isqrt();
        let parsed = if line.kind == LineKind::Several {
            Err(line.fault(Fault::Several))
        } else if size * size == length && self.reading.allows(size) {
            assemble(&[line], size, Arrangement::Line, &self.reading)
        } else {
            Err(line.fault(Fault::Length(length)))
        };
        self.ready.push_back(parsed);
    }

    /// Reads a run of delimited rows.
    fn sheet(&mut self) {
        let is_row = |line: &Line| line.kind == LineKind::Delimited;
        let mut length = 0;
        while length < sheet::MOST_ROWS && self.peek(length).is_some_and(is_row) {
            length += 1;
        }

        if self.ahead[0].cells.len() == 16 && !self.ahead[0].is_empty() {
            match self.judge_sixteen() {
                Sixteen::Puzzles => return self.one_line(),
                Sixteen::Ambiguous { last } => return self.reject_as_ambiguous(last),
                Sixteen::Rows => {}
            }
        }

        let rows = &mut self.ahead.make_contiguous()[..length];
        let (used, puzzles) = sheet::read(rows, &self.reading, self.has_yielded);
        self.ahead.drain(..used);
        self.ready.extend(puzzles);
    }
}
