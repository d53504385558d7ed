//! Grids that have a line for each row: how large they are, and where each one ends.

use std::io::BufRead;

use super::assemble::assemble;
use super::line::{Line, LineKind};
use super::{Fault, Parser};
use crate::Arrangement;

/// How far ahead the end of a block of rows is looked for.
const HORIZON: usize = 200;
/// How many lines, blank ones and frames too, are looked at for each row that is wanted.
const LINES_A_ROW: usize = 8;

/// What some lines of about 16 cells are.
pub(super) enum Sixteen {
    /// Each is a 4x4 puzzle.
    Puzzles,
    /// They are the rows of a larger grid.
    Rows,
    /// There is no telling, for the lines ahead up to this position.
    Ambiguous { last: usize },
}

impl<R: BufRead> Parser<R> {
    /// Reads a grid that has a line for each row, or a 4x4 puzzle that looks like such a row.
    pub(super) fn rows(&mut self) {
        let coming = self.coming_rows(3);
        let widths = Vec::from_iter(coming.iter().map(|&at| self.ahead[at].cells.len()));
        let mut size = widths[0];

        let is_near_sixteen = (15..=17).contains(&size) || (size > 9 && widths.contains(&16));
        if is_near_sixteen {
            match self.judge_sixteen() {
                Sixteen::Puzzles => return self.one_line(),
                Sixteen::Ambiguous { last } => return self.reject_as_ambiguous(last),
                Sixteen::Rows => {}
            }
        }

        if let [first, second, third] = widths[..]
            && first != second
            && second == third
            && self.reading.allows(second)
        {
            // An odd line above whole grids is a date or a count. Else it is a first row with a slip in it.
            let rows_below = self.block_length(0) - 1;
            if rows_below.is_multiple_of(second) {
                self.ahead.pop_front();
                return;
            }
            size = second;
        }
        if !self.reading.allows(size) {
            return self.one_line();
        }

        let rows = self.take_rows(size);
        let arrangement = if rows[0].is_spaced() {
            Arrangement::Spaced
        } else {
            Arrangement::Rows
        };
        let parsed = assemble(&rows, size, arrangement, &self.reading);
        self.ready.push_back(parsed);
    }

    /// A row of nothing but `-` or spaces looks like a frame. It is a row if the grid ahead would be short without it.
    pub(super) fn claim_empty_rows(&mut self) {
        let mut rows = Vec::new();
        let mut frames = Vec::new();
        let mut width = None;
        for at in 0..HORIZON {
            let is_short = width.is_none_or(|width| rows.len() + frames.len() < width);
            match self.peek(at) {
                Some(line) if line.kind == LineKind::Number => {}
                Some(line) if line.is_row() => {
                    width.get_or_insert(line.cells.len());
                    rows.push(at);
                }
                Some(line) if line.kind == LineKind::Frame => frames.push(at),
                Some(line) if line.kind == LineKind::Blank && is_short => {}
                _ => break,
            }
        }
        if width.is_none_or(|width| rows.len().is_multiple_of(width)) {
            return;
        }

        for frame in frames {
            let is_beside =
                |&&row: &&usize| self.ahead[frame].is_empty_row_beside(&self.ahead[row]);
            if let Some(&row) = rows.iter().find(is_beside) {
                self.ahead[frame].kind = self.ahead[row].kind;
            }
        }
    }

    /// The positions ahead of up to `most` lines of cells, as far as the next title or whole puzzle.
    fn coming_rows(&mut self, most: usize) -> Vec<usize> {
        let mut rows = Vec::new();
        for at in 0..LINES_A_ROW * most {
            match self.peek(at) {
                _ if rows.len() == most => break,
                Some(line) if matches!(line.kind, LineKind::Blank | LineKind::Frame) => {}
                Some(line) if line.is_row() => rows.push(at),
                _ => break,
            }
        }
        rows
    }

    /// What the lines ahead are, given that they have about 16 cells.
    pub(super) fn judge_sixteen(&mut self) -> Sixteen {
        if let Some(size) = self.reading.size() {
            let are_puzzles = size == 4 || (size < 10 && self.reading.symbols.is_some());
            return if are_puzzles {
                Sixteen::Puzzles
            } else {
                Sixteen::Rows
            };
        }

        let rows = self.coming_rows(16);
        let lines = || rows.iter().map(|&at| &self.ahead[at]);
        let large = lines().filter(|line| line.least_size() > 4).count();
        // A 4x4 puzzle with enough givens to be of use repeats a digit, and a row does not.
        let repeating = lines().filter(|line| line.repeats()).count();
        if large == 0 && repeating == 0 && rows.len() == 16 {
            Sixteen::Ambiguous { last: rows[15] }
        } else if large <= repeating {
            Sixteen::Puzzles
        } else {
            Sixteen::Rows
        }
    }

    /// Gives one fault for the lines ahead, up to the position `last`.
    pub(super) fn reject_as_ambiguous(&mut self, last: usize) {
        let fault = self.ahead[0].fault(Fault::AmbiguousSize);
        self.ahead.drain(..=last);
        self.ready.push_back(Err(fault));
    }

    /// The number of rows from this position ahead to the next blank line, title or whole puzzle.
    fn block_length(&mut self, from: usize) -> usize {
        let mut rows = 0;
        for at in from..from + HORIZON {
            match self.peek(at) {
                Some(line) if line.kind == LineKind::Frame => {}
                Some(line) if line.is_row() => rows += 1,
                _ => break,
            }
        }
        rows
    }

    /// Takes the rows of one grid.
    ///
    /// It goes past a blank line only if the next block of rows fits into what the grid lacks, so a missing row does not steal
    /// one from the next grid. It takes a row or two too many along, so that they do not pass for a grid of their own.
    fn take_rows(&mut self, size: usize) -> Vec<Line> {
        let band = self.block_length(0);
        let wanted = if (size..=size + 2).contains(&band) {
            band
        } else {
            size
        };

        let mut rows = Vec::new();
        while rows.len() < wanted {
            let Some(line) = self.peek(0) else {
                break;
            };
            let is_row = line.is_row();
            match line.kind {
                _ if is_row => rows.push(self.take_line()),
                LineKind::Frame => {
                    self.ahead.pop_front();
                }
                LineKind::Blank => {
                    let next = self.block_length(1);
                    let lacking = size - rows.len();
                    // The last band of one grid may touch the first band of the next.
                    let are_touching_bands =
                        lacking == band && next == 2 * band && 2 * band <= size;
                    if next > lacking && !are_touching_bands {
                        break;
                    }
                    self.ahead.pop_front();
                }
                _ => break,
            }
        }
        rows
    }
}
