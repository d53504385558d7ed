//! A grid as it is written, and the puzzle that it stands for.

use dlx_solver::text::ReadError;

use super::Fault;
use super::row::WrittenCell;
use crate::{Cell, Digit, Domino, Flaw, Grid, Puzzle, SHAPE};

/// A grid with more digits than this and no joins is taken for a Sudoku, and not for singles with a slip.
const MOST_LONE_DIGITS: usize = 12;

/// A line of the file, kept for messages.
struct SourceLine {
    number: usize,
    text: String,
}

/// A grid as it is written, before any rule is applied to it.
#[derive(Default)]
pub(super) struct WrittenGrid {
    /// Each cell in reading order, with the position of its line in `lines`.
    cells: Vec<(WrittenCell, usize)>,
    lines: Vec<SourceLine>,
    /// The positions of the cells that share a domino with the one below.
    pub downward: Vec<usize>,
    /// Whether it is a drawing, which may show the dominoes of a solution too.
    pub is_drawn: bool,
}

impl WrittenGrid {
    pub fn add_line(&mut self, cells: Vec<WrittenCell>, number: usize, text: &str) {
        let line = self.lines.len();
        self.cells
            .extend(cells.into_iter().map(|cell| (cell, line)));
        self.lines.push(SourceLine {
            number,
            text: text.to_owned(),
        });
    }

    /// The cells so far, in reading order.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &WrittenCell> {
        self.cells.iter().map(|(cell, _)| cell)
    }

    pub fn starts_with_empty_row(&self) -> bool {
        self.cells().take(9).all(WrittenCell::is_empty)
    }

    fn at(&self, cell: Cell) -> &WrittenCell {
        let (written, _) = &self.cells[SHAPE.position(cell)];
        written
    }

    fn fault(&self, cell: Cell, fault: Fault) -> ReadError<Fault> {
        let (written, line) = &self.cells[SHAPE.position(cell)];
        let line = &self.lines[*line];
        ReadError::at(line.number, &line.text, written.bytes.clone(), fault)
    }

    /// A fault of the whole grid, which is reported at its first cell.
    pub fn fault_at_start(&self, fault: Fault) -> ReadError<Fault> {
        self.fault(Cell::new(0, 0), fault)
    }

    /// All the digits, given or not.
    pub fn digits(&self) -> Grid {
        let mut digits = Grid::new(SHAPE);
        for cell in SHAPE.cells() {
            digits[cell] = self.at(cell).digit;
        }
        digits
    }

    /// The pairs of cells that share a domino, in reading order.
    pub fn joins(&self) -> Result<Vec<[Cell; 2]>, ReadError<Fault>> {
        let mut joins = Vec::new();
        for cell in SHAPE.cells() {
            if self.at(cell).joins_next {
                let right = Cell::new(cell.row(), cell.column() + 1);
                self.add_join(&mut joins, cell, right)?;
            }
            if self.downward.contains(&SHAPE.position(cell)) {
                let below = Cell::new(cell.row() + 1, cell.column());
                self.add_join(&mut joins, cell, below)?;
            }
        }
        Ok(joins)
    }

    fn add_join(
        &self,
        joins: &mut Vec<[Cell; 2]>,
        cell: Cell,
        other: Cell,
    ) -> Result<(), ReadError<Fault>> {
        if !SHAPE.contains(other) {
            return Err(self.fault(cell, Fault::Flaw(Flaw::OffBoard(other))));
        }
        for half in [cell, other] {
            if joins.as_flattened().contains(&half) {
                return Err(self.fault(half, Fault::Flaw(Flaw::Overlap(half))));
            }
        }
        joins.push([cell, other]);
        Ok(())
    }

    /// Whether it has too many digits for singles, and nothing that joins them.
    pub fn is_sudoku(&self) -> bool {
        let digits = self.cells().filter(|cell| cell.digit.is_some()).count();
        let has_joins = !self.downward.is_empty() || self.cells().any(|cell| cell.joins_next);
        digits > MOST_LONE_DIGITS && !has_joins
    }

    pub fn puzzle(&self) -> Result<Puzzle, ReadError<Fault>> {
        if self.is_sudoku() {
            return Err(self.fault_at_start(Fault::Sudoku));
        }
        let dominoes = self.dominoes()?;
        let singles = self.singles(&dominoes)?;
        Puzzle::new(singles, dominoes.iter().copied()).map_err(|flaw| {
            match locate(flaw, &dominoes) {
                Some(cell) => self.fault(cell, Fault::Flaw(flaw)),
                None => self.fault_at_start(Fault::Flaw(flaw)),
            }
        })
    }

    /// The digit of a cell, if it belongs to the puzzle.
    fn given(&self, cell: Cell) -> Option<Digit> {
        let written = self.at(cell);
        if written.is_given {
            written.digit
        } else {
            None
        }
    }

    /// The given dominoes.
    fn dominoes(&self) -> Result<Vec<Domino>, ReadError<Fault>> {
        let mut dominoes = Vec::new();
        for [a, b] in self.joins()? {
            match (self.given(a), self.given(b)) {
                (Some(x), Some(y)) => match Domino::new((a, x), (b, y)) {
                    Ok(domino) => dominoes.push(domino),
                    Err(flaw) => return Err(self.fault(b, Fault::Flaw(flaw))),
                },
                // This domino is part of a drawn solution.
                (None, None) if self.is_drawn => {}
                (None, _) => return Err(self.fault(a, Fault::BlankHalf(a, b))),
                (_, None) => return Err(self.fault(b, Fault::BlankHalf(a, b))),
            }
        }
        Ok(dominoes)
    }

    /// The places of the singles, which are the given digits outside these dominoes.
    fn singles(&self, dominoes: &[Domino]) -> Result<[Cell; 9], ReadError<Fault>> {
        let mut singles = [None; 9];
        for cell in SHAPE.cells() {
            let Some(digit) = self.given(cell) else {
                continue;
            };
            if dominoes.iter().any(|domino| domino.cells.contains(&cell)) {
                continue;
            }
            if let Some(first) = singles[digit.index()] {
                return Err(self.fault(cell, Fault::SingleTwice(digit, first, cell)));
            }
            singles[digit.index()] = Some(cell);
        }

        match SHAPE
            .digits()
            .find(|digit| singles[digit.index()].is_none())
        {
            Some(digit) => Err(self.fault_at_start(Fault::NoSingle(digit))),
            None => Ok(singles.map(|cell| cell.expect("each digit has its single"))),
        }
    }
}

/// The cell at which a flaw comes to light.
fn locate(flaw: Flaw, dominoes: &[Domino]) -> Option<Cell> {
    match flaw {
        Flaw::Clash(clash) => Some(clash.cells[1]),
        Flaw::Repeated(pair) => {
            let mut uses = dominoes.iter().filter(|domino| domino.pair() == pair);
            let second = uses.nth(1)?;
            Some(second.cells[0])
        }
        _ => None,
    }
}
