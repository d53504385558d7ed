//! Grids that have a line for each row: how large they are, and where each one ends.

use std::io::BufRead;

use super::assemble::assemble;
use super::line::{Kind, Line};
use super::{Fault, Parser};
use crate::Arrangement;

/// How far ahead the end of a block of rows is looked for.
const HORIZON: usize = 200;

impl<R: BufRead> Parser<R> {
    /// Reads a grid that has a line for each row, or a 4x4 puzzle that looks like such a row.
    pub(super) fn rows(&mut self) {
        let widths: Vec<usize> = self
            .coming_rows(3)
            .iter()
            .map(|&at| self.ahead[at].cells.len())
            .collect();
        let near_sixteen = (15..=17).contains(&widths[0]) || widths[0] > 9 && widths.contains(&16);
        if near_sixteen && self.are_whole_puzzles() {
            return self.one_line();
        }
        if !self.ready.is_empty() {
            return;
        }
        let mut size = widths[0];
        if widths.len() == 3
            && widths[1] == widths[2]
            && widths[1] != size
            && self.reading.allows(widths[1])
        {
            // An odd line above whole grids is a date or a count. Else it is a first row with a slip in it.
            let block = self.block_length(0);
            if (block - 1).is_multiple_of(widths[1]) {
                return drop(self.ahead.pop_front());
            }
            size = widths[1];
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
        self.ready
            .push_back(assemble(&rows, size, arrangement, &self.reading));
    }

    /// A row of nothing but `-` or spaces looks like a frame. It is a row if the grid ahead would be short without it.
    pub(super) fn claim_empty_rows(&mut self) {
        let mut rows = Vec::new();
        let mut frames = Vec::new();
        for at in 0..HORIZON {
            let width = rows
                .first()
                .map_or(usize::MAX, |&first: &usize| self.ahead[first].cells.len());
            match self.peek(at) {
                Some(line) if line.is_row() => {
                    rows.extend((line.kind != Kind::Number).then_some(at))
                }
                Some(line) if line.kind == Kind::Frame => frames.push(at),
                Some(line) if line.kind == Kind::Blank && rows.len() + frames.len() < width => {}
                _ => break,
            }
        }
        if rows
            .first()
            .is_some_and(|&first| !rows.len().is_multiple_of(self.ahead[first].cells.len()))
        {
            for frame in frames {
                let like = rows
                    .iter()
                    .find(|&&row| self.ahead[frame].is_empty_row_beside(&self.ahead[row]));
                self.ahead[frame].kind = like.map_or(Kind::Frame, |&row| self.ahead[row].kind);
            }
        }
    }

    /// The positions ahead of up to `most` lines of cells, as far as the next title or whole puzzle.
    fn coming_rows(&mut self, most: usize) -> Vec<usize> {
        let mut rows = Vec::new();
        for at in 0..8 * most {
            match self.peek(at).filter(|_| rows.len() < most) {
                Some(line) if matches!(line.kind, Kind::Blank | Kind::Frame) => {}
                Some(line) if line.is_row() => rows.push(at),
                _ => break,
            }
        }
        rows
    }

    /// Whether lines of about 16 cells are 4x4 puzzles. If there is no telling, it reports that.
    pub(super) fn are_whole_puzzles(&mut self) -> bool {
        if let Some(size) = self.reading.size() {
            return size == 4 || size < 10 && self.reading.symbols.is_some();
        }
        let rows: Vec<usize> = self.coming_rows(16);
        let lines = || rows.iter().map(|&at| &self.ahead[at]);
        let large = lines().filter(|line| line.highest() > 4).count();
        // A 4x4 puzzle with enough givens to be of use repeats a digit, and a row does not.
        let repeating = lines().filter(|line| line.repeats()).count();
        if large == 0 && repeating == 0 && rows.len() == 16 {
            let fault = self.ahead[0].fault(Fault::AmbiguousSize);
            self.ahead.drain(..=rows[15]);
            self.ready.push_back(Err(fault));
            return false;
        }
        large <= repeating
    }

    /// The number of rows from this position ahead to the next blank line, title or whole puzzle.
    fn block_length(&mut self, from: usize) -> usize {
        let mut rows = 0;
        for at in from..from + HORIZON {
            match self.peek(at) {
                Some(line) if line.kind == Kind::Frame => {}
                Some(line) if line.is_row() => rows += 1,
                _ => break,
            }
        }
        rows
    }

    /// Takes the rows of one grid. It goes past a blank line only if the next block of rows fits
    /// into what the grid lacks, so a missing row does not steal one from the next grid; and it takes
    /// a row or two too many along, so that they do not pass for a grid of their own.
    fn take_rows(&mut self, size: usize) -> Vec<Line> {
        let band = self.block_length(0);
        let mut rows = Vec::new();
        let wanted = if (size..=size + 2).contains(&band) {
            band
        } else {
            size
        };
        while rows.len() < wanted {
            match self.peek(0).map(|line| (line.kind, line.is_row())) {
                Some((_, true)) => rows.extend(self.ahead.pop_front()),
                Some((Kind::Frame, _)) => drop(self.ahead.pop_front()),
                Some((Kind::Blank, _)) => {
                    // The last band of one grid may touch the first band of the next.
                    let next = self.block_length(1);
                    let lacking = size - rows.len();
                    if next > lacking
                        && (next != lacking + band || 2 * band > size || lacking != band)
                    {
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
