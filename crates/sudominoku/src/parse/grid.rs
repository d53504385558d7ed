//! Puzzles, and boards in play, that are written as grids.

use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, TextError};

use super::Fault;
use super::row::{Mark, Row};
use super::tokens::places;
use crate::{Cell, Domino, Flaw, Grid, Progress, Puzzle, SHAPE};

type Read<T> = Result<T, ReadError<Fault>>;

/// A grid as it is written, before any rule is applied to it.
#[derive(Default)]
pub(super) struct Written {
    /// Each cell in reading order, with the position of its line in `lines`.
    marks: Vec<(Mark, usize)>,
    lines: Vec<(usize, String)>,
    /// The cells that share a domino with the one below.
    downward: Vec<usize>,
    is_drawn: bool,
}

/// Reads the grids of a file, one at a time.
pub(super) struct Grids<R> {
    lines: Lines<R>,
    /// Whether the present line has yet to be used, and whether a grid or a title has been read.
    is_pending: bool,
    any: bool,
}

impl<R: BufRead> Grids<R> {
    pub fn new(reader: R) -> Self {
        Self {
            lines: Lines::new(reader),
            is_pending: false,
            any: false,
        }
    }

    fn advance(&mut self) -> Result<bool, TextError> {
        if std::mem::take(&mut self.is_pending) {
            Ok(true)
        } else {
            self.lines.advance()
        }
    }

    /// The next grid. After a slip it reads on to the ninth row, so that the next grid keeps its own.
    pub fn next(&mut self) -> Read<Option<Written>> {
        let mut grid = Written::default();
        let mut rows = 0;
        let mut slip = None;
        let mut bars = Vec::new();
        while rows < 9 && self.advance()? {
            let line = self.lines.text();
            let number = self.lines.number();
            let at = |bytes, fault| Some(ReadError::at(number, line, bytes, fault));
            match Row::new(line) {
                _ if places(line) > 1 && rows == 0 => return Err(self.skip_contest()?),
                Row::Title if rows > 0 && line.contains(char::is_alphabetic) => break,
                Row::Title => self.any = true,
                Row::Nothing => {}
                Row::Bars(_) if rows == 0 => slip = slip.or(at(0..line.len(), Fault::Bar)),
                Row::Bars(found) => bars.extend(
                    found
                        .into_iter()
                        .map(|(column, byte)| (column, at(byte..byte + 1, Fault::Bar))),
                ),
                Row::Strokes(missing) if rows > 0 => {
                    grid.is_drawn = true;
                    grid.downward.extend(
                        (9 * (rows - 1)..)
                            .zip(missing)
                            .filter(|it| it.1)
                            .map(|it| it.0),
                    );
                }
                Row::Strokes(_) => {}
                Row::Slip(bytes, fault) => (slip, rows) = (slip.or(at(bytes, fault)), rows + 1),
                // What came before the row `A` was the numbers of the columns, or a grid that was cut short.
                Row::Cells(_, true) if rows > 0 => {
                    self.is_pending = true;
                    if rows > 1 {
                        break;
                    }
                    grid = Written::default();
                    rows = 0;
                    slip = None;
                    bars = Vec::new();
                }
                Row::Cells(marks, _) => {
                    let is_empty = marks.iter().all(|mark| mark.bytes.is_empty());
                    if is_empty && rows == 0 && self.any {
                        // It may be a gap, or the first row of one more grid.
                        grid.lines.push((number, line.to_owned()));
                        continue;
                    } else if rows == 0
                        && let Some((number, line)) = grid.lines.first()
                    {
                        slip = Some(ReadError::at(
                            *number,
                            line,
                            0..line.len(),
                            Fault::AmbiguousRow,
                        ));
                    } else if marks.len() != 9 && (marks.len() != 81 || rows > 0) {
                        slip = slip.or(at(0..line.len(), Fault::RowLength(marks.len())));
                    }
                    for (column, fault) in bars.drain(..) {
                        // A bar is below a cell or above one, and must not be in two different columns by that.
                        let [upper, lower] = [
                            grid.marks
                                .iter()
                                .rev()
                                .take(9)
                                .position(|it| it.0.column == column)
                                .map(|at| 8 - at),
                            marks.iter().position(|it| it.column == column),
                        ];
                        match upper.or(lower).filter(|_| {
                            upper.zip(lower).is_none_or(|(upper, lower)| upper == lower)
                        }) {
                            Some(column) => grid.downward.push(9 * (rows - 1) + column),
                            None => slip = slip.or(fault),
                        }
                    }
                    rows += if marks.len() > 40 { 9 } else { 1 };
                    grid.marks
                        .extend(marks.into_iter().map(|mark| (mark, grid.lines.len())));
                    grid.lines.push((number, line.to_owned()));
                }
            }
        }
        self.any = true;
        if rows == 9
            && grid
                .marks
                .iter()
                .take(9)
                .all(|(mark, _)| mark.bytes.is_empty())
            && self.advance()?
        {
            self.is_pending = true;
            if slip.is_none() && matches!(Row::new(self.lines.text()), Row::Cells(..)) {
                slip = Some(grid.fault(Cell::new(0, 0), Fault::AmbiguousRow));
            }
        }
        match slip {
            Some(slip) => Err(slip),
            None if rows == 0 => Ok(None),
            None if rows < 9 => Err(grid.fault(Cell::new(0, 0), Fault::RowCount(rows))),
            None => Ok(Some(grid)),
        }
    }

    /// Moves past a puzzle in the contest's format, and gives the fault of its first line.
    fn skip_contest(&mut self) -> Result<ReadError<Fault>, TextError> {
        let fault = self.lines.fault(self.lines.text(), Fault::Mixed);
        while (2..9).contains(&places(self.lines.text())) && self.advance()? {}
        self.is_pending = places(self.lines.text()) < 2;
        Ok(fault)
    }
}

impl Written {
    fn mark(&self, cell: Cell) -> &Mark {
        &self.marks[SHAPE.position(cell)].0
    }

    fn fault(&self, cell: Cell, fault: Fault) -> ReadError<Fault> {
        let (mark, line) = &self.marks[SHAPE.position(cell)];
        ReadError::at(
            self.lines[*line].0,
            &self.lines[*line].1,
            mark.bytes.clone(),
            fault,
        )
    }

    /// The pairs of cells that share a domino, in reading order.
    fn joins(&self) -> Read<Vec<[Cell; 2]>> {
        let mut joins = Vec::new();
        let mut joined = Vec::new();
        for cell in SHAPE.cells() {
            let right = self
                .mark(cell)
                .joins
                .then(|| Cell::new(cell.row(), cell.column() + 1));
            let below = self
                .downward
                .contains(&SHAPE.position(cell))
                .then(|| Cell::new(cell.row() + 1, cell.column()));
            for other in right.into_iter().chain(below) {
                if !SHAPE.contains(other) {
                    return Err(self.fault(cell, Fault::Flaw(Flaw::OffBoard(other))));
                } else if let Some(twice) =
                    [cell, other].into_iter().find(|cell| joined.contains(cell))
                {
                    return Err(self.fault(twice, Fault::Flaw(Flaw::Overlap(twice))));
                }
                joined.extend([cell, other]);
                joins.push([cell, other]);
            }
        }
        Ok(joins)
    }

    /// Whether it has too many digits for singles, and nothing that joins them.
    pub fn is_sudoku(&self) -> bool {
        let digits = self
            .marks
            .iter()
            .filter(|(mark, _)| mark.digit.is_some())
            .count();
        digits > 12 && self.downward.is_empty() && self.marks.iter().all(|(mark, _)| !mark.joins)
    }

    pub fn puzzle(&self) -> Read<Puzzle> {
        if self.is_sudoku() {
            return Err(self.fault(Cell::new(0, 0), Fault::Sudoku));
        }
        let given = |cell| self.mark(cell).digit.filter(|_| self.mark(cell).is_given);
        let mut dominoes = Vec::new();
        for [a, b] in self.joins()? {
            match (given(a), given(b)) {
                (Some(x), Some(y)) => dominoes.push(
                    Domino::new((a, x), (b, y)).map_err(|flaw| self.fault(b, Fault::Flaw(flaw)))?,
                ),
                (None, None) if self.is_drawn => {}
                (x, _) => {
                    return Err(self.fault(if x.is_none() { a } else { b }, Fault::BlankHalf(a, b)));
                }
            }
        }
        let mut singles = [None; 9];
        for cell in SHAPE
            .cells()
            .filter(|cell| dominoes.iter().all(|domino| !domino.cells.contains(cell)))
        {
            if let Some(digit) = given(cell)
                && let Some(first) = singles[digit.index()].replace(cell)
            {
                return Err(self.fault(cell, Fault::SingleTwice(digit, first, cell)));
            }
        }
        if let Some(digit) = SHAPE
            .digits()
            .find(|digit| singles[digit.index()].is_none())
        {
            return Err(self.fault(Cell::new(0, 0), Fault::NoSingle(digit)));
        }
        Puzzle::new(
            singles.map(|cell| cell.expect("each digit has its single")),
            dominoes.iter().copied(),
        )
        .map_err(|flaw| {
            let cell = match flaw {
                Flaw::Clash(clash) => Some(clash.cells[1]),
                Flaw::Repeated(pair) => dominoes
                    .iter()
                    .filter(|domino| domino.pair() == pair)
                    .nth(1)
                    .map(|domino| domino.cells[0]),
                _ => None,
            };
            self.fault(cell.unwrap_or(Cell::new(0, 0)), Fault::Flaw(flaw))
        })
    }
}

/// Reads a board in play: one grid, written as for [`parse`](super::parse), in which any digits and joins may be left out.
/// Two blank cells may be joined too.
///
/// # Errors
/// If the input is not one grid. Whether its entries are right is for [`Puzzle::review`] to say.
pub fn parse_progress(reader: impl BufRead) -> Result<Progress, ReadError<Fault>> {
    let mut grids = Grids::new(reader);
    let written = grids
        .next()?
        .ok_or_else(|| grids.lines.fault("", Fault::NoGrid))?;
    if let Some(second) = grids.next()? {
        return Err(second.fault(Cell::new(0, 0), Fault::SecondGrid));
    }
    let mut digits = Grid::new(SHAPE);
    SHAPE
        .cells()
        .for_each(|cell| digits[cell] = written.mark(cell).digit);
    Ok(Progress::new(digits, written.joins()?))
}
