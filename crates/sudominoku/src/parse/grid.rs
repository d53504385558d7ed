//! Finding the grids in a file: which lines are the nine rows of each, and which cells they join.

use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, TextError};

use super::Fault;
use super::row::{Bar, GridLine, WrittenCell};
use super::tokens::count_places;
use super::written::WrittenGrid;
use crate::Progress;
use crate::domino::CELLS;

/// Reads a board in play: one grid, written as for [`parse`](super::parse), in which any digits and joins may be left out.
/// Two blank cells may be joined too.
///
/// # Errors
/// If the input is not one grid. Whether its entries are right is for [`Puzzle::review`](crate::Puzzle::review) to say.
pub fn parse_progress(reader: impl BufRead) -> Result<Progress, ReadError<Fault>> {
    let mut grids = GridReader::new(reader);
    let Some(written) = grids.next()? else {
        return Err(grids.lines.fault("", Fault::NoGrid));
    };
    if let Some(second) = grids.next()? {
        return Err(second.fault_at_start(Fault::SecondGrid));
    }
    Ok(Progress::new(written.digits(), written.joins()?))
}

/// Reads the grids of a file, one at a time.
pub(super) struct GridReader<R> {
    lines: Lines<R>,
    /// Whether the present line has yet to be used.
    is_pending: bool,
    /// Whether a grid or a title has been read.
    has_started: bool,
}

impl<R: BufRead> GridReader<R> {
    pub fn new(reader: R) -> Self {
        Self {
            lines: Lines::new(reader),
            is_pending: false,
            has_started: false,
        }
    }

    /// Moves to the next line that has not been used, and tells whether there is one.
    fn advance(&mut self) -> Result<bool, TextError> {
        if self.is_pending {
            self.is_pending = false;
            return Ok(true);
        }
        self.lines.advance()
    }

    /// The next grid. After a slip it reads on to the ninth row, so that the next grid keeps its own.
    pub fn next(&mut self) -> Result<Option<WrittenGrid>, ReadError<Fault>> {
        let mut draft = self.read_rows()?;
        self.has_started = true;

        // If one more row follows, an empty first row may have been a gap.
        if draft.rows == 9 && draft.grid.starts_with_empty_row() && self.advance()? {
            self.is_pending = true;
            let has_tenth_row = matches!(GridLine::new(self.lines.text()), GridLine::Cells { .. });
            if has_tenth_row && draft.slip.is_none() {
                draft.slip = Some(draft.grid.fault_at_start(Fault::AmbiguousRow));
            }
        }

        let Draft {
            grid, rows, slip, ..
        } = draft;
        match slip {
            Some(slip) => Err(slip),
            None if rows == 0 => Ok(None),
            None if rows < 9 => Err(grid.fault_at_start(Fault::RowCount(rows))),
            None => Ok(Some(grid)),
        }
    }

    /// Reads up to the ninth row, or to where something else plainly starts.
    fn read_rows(&mut self) -> Result<Draft, ReadError<Fault>> {
        let mut draft = Draft::default();
        while draft.rows < 9 && self.advance()? {
            let line = self.lines.text();
            let number = self.lines.number();
            let is_inside = draft.rows > 0;
            if !is_inside && count_places(line) > 1 {
                return Err(self.skip_contest()?);
            }

            match GridLine::new(line) {
                GridLine::Title if is_inside && line.contains(char::is_alphabetic) => break,
                GridLine::Title => self.has_started = true,
                GridLine::Bars(bars) if is_inside => draft.add_bars(&bars, number, line),
                GridLine::Bars(_) => {
                    draft.note(ReadError::at(number, line, 0..line.len(), Fault::Bar))
                }
                GridLine::Strokes { is_missing } if is_inside => draft.add_strokes(&is_missing),
                GridLine::Strokes { .. } | GridLine::Nothing => {}
                GridLine::Slip(bytes, fault) => {
                    draft.note(ReadError::at(number, line, bytes, fault));
                    draft.rows += 1;
                }
                // What came before the row `A` was a grid that was cut short, or else the numbers of the columns.
                GridLine::Cells { is_row_a: true, .. } if is_inside => {
                    self.is_pending = true;
                    if draft.rows > 1 {
                        break;
                    }
                    draft = Draft::default();
                }
                GridLine::Cells { cells, .. } => {
                    let may_be_gap =
                        self.has_started && !is_inside && cells.iter().all(WrittenCell::is_empty);
                    if may_be_gap {
                        draft.add_gap(number, line);
                    } else {
                        draft.add_row(cells, number, line);
                    }
                }
            }
        }
        Ok(draft)
    }

    /// Moves past a puzzle in the contest's format, and gives the fault of its first line.
    fn skip_contest(&mut self) -> Result<ReadError<Fault>, TextError> {
        let fault = self.lines.fault(self.lines.text(), Fault::Mixed);
        // The line of a domino has two places, and that of the singles has nine.
        while (2..9).contains(&count_places(self.lines.text())) {
            if !self.advance()? {
                break;
            }
        }
        self.is_pending = count_places(self.lines.text()) < 2;
        Ok(fault)
    }
}

/// A `|` that waits for the row below it.
struct WaitingBar {
    column: usize,
    /// What to report if it is in line with no cell.
    fault: ReadError<Fault>,
}

/// A grid while it is being read.
#[derive(Default)]
struct Draft {
    grid: WrittenGrid,
    /// The rows so far, those with a slip too.
    rows: usize,
    /// The fault to report once the grid has ended.
    slip: Option<ReadError<Fault>>,
    bars: Vec<WaitingBar>,
    /// What to report if a grid follows a row of empty cells, which may then be a gap or its first row.
    gap: Option<ReadError<Fault>>,
}

impl Draft {
    /// Keeps a fault, unless there is an earlier one.
    fn note(&mut self, fault: ReadError<Fault>) {
        self.slip.get_or_insert(fault);
    }

    fn add_gap(&mut self, number: usize, line: &str) {
        let fault = ReadError::at(number, line, 0..line.len(), Fault::AmbiguousRow);
        self.gap.get_or_insert(fault);
    }

    fn add_bars(&mut self, bars: &[Bar], number: usize, line: &str) {
        for &Bar { byte, column } in bars {
            let fault = ReadError::at(number, line, byte..byte + 1, Fault::Bar);
            self.bars.push(WaitingBar { column, fault });
        }
    }

    /// In a drawing, a cell with no stroke below it shares a domino with the cell there.
    fn add_strokes(&mut self, is_missing: &[bool]) {
        self.grid.is_drawn = true;
        for (column, &is_missing) in is_missing.iter().enumerate() {
            if is_missing {
                self.join_downward(column);
            }
        }
    }

    /// Joins a cell of the last row to the one below it.
    fn join_downward(&mut self, column: usize) {
        self.grid.downward.push(9 * (self.rows - 1) + column);
    }

    /// Adds the cells of a line, which is one row or the whole grid.
    fn add_row(&mut self, cells: Vec<WrittenCell>, number: usize, line: &str) {
        let is_first = self.rows == 0;
        let has_right_length = cells.len() == 9 || (is_first && cells.len() == CELLS);
        if is_first && self.gap.is_some() {
            self.slip = self.gap.take();
        } else if !has_right_length {
            let fault = Fault::RowLength(cells.len());
            self.note(ReadError::at(number, line, 0..line.len(), fault));
        }

        for bar in std::mem::take(&mut self.bars) {
            match self.column_of_bar(&bar, &cells) {
                Some(column) => self.join_downward(column),
                None => self.note(bar.fault),
            }
        }

        let is_whole_grid = cells.len() > CELLS / 2;
        self.rows += if is_whole_grid { 9 } else { 1 };
        self.grid.add_line(cells, number, line);
    }

    /// The column of the grid that a bar is in. It must be below a cell or above one, and not be in two different columns by that.
    fn column_of_bar(&self, bar: &WaitingBar, next_row: &[WrittenCell]) -> Option<usize> {
        let is_in_line = |cell: &WrittenCell| cell.column == bar.column;
        let from_right = self.grid.cells().rev().take(9).position(is_in_line);
        let upper = from_right.map(|at| 8 - at);
        let lower = next_row.iter().position(is_in_line);
        match (upper, lower) {
            (Some(upper), Some(lower)) if upper != lower => None,
            _ => upper.or(lower),
        }
    }
}
