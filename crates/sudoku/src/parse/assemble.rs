//! From the cells of one puzzle to the puzzle: which symbols it uses, and which boxes.

use dlx_solver::text::ReadError;
use dlx_solver::{Limits, Solver};

use super::line::Line;
use super::symbol::{LETTER_X, Symbol, Token};
use super::{Entry, Fault, Parsed, Reading};
use crate::render::Notation;
use crate::{Arrangement, Digit, Digits, Encoding, Flaw, Grid, Layout, Puzzle, Shape, Violation};

/// The nodes for showing that the givens have no solution with some other boxes.
const RIVAL_NODES: u64 = 1_000_000;
/// Where `A` is 1, `X` is this digit.
const X_AS_DIGIT: usize = 24;

/// `lines` are the rows of a grid, or the one line of a whole puzzle.
pub(super) fn assemble(
    lines: &[Line],
    size: usize,
    arrangement: Arrangement,
    reading: &Reading,
) -> Parsed {
    let written = WrittenGrid {
        lines,
        size,
        reading,
    };
    let usual = written.usual_shape()?;
    if arrangement != Arrangement::Line {
        written.check_rows()?;
    }
    written.check_size()?;

    let notation = written.notation();
    let cells = written.cells(notation)?;
    let shape = written.shape(usual, &cells)?;
    match cells.puzzle(shape, reading) {
        Ok(puzzle) => Ok(Entry {
            puzzle,
            layout: Layout {
                arrangement,
                notation,
            },
        }),
        Err(violation) => Err(written.locate(violation, shape)),
    }
}

/// The lines of one puzzle.
struct WrittenGrid<'a> {
    lines: &'a [Line],
    size: usize,
    reading: &'a Reading,
}

impl WrittenGrid<'_> {
    /// Each cell in reading order, with its line.
    fn tokens(&self) -> impl Iterator<Item = (&Line, &Token)> {
        self.lines
            .iter()
            .flat_map(|line| line.cells.iter().map(move |token| (line, token)))
    }

    fn has(&self, test: impl Fn(Symbol) -> bool) -> bool {
        self.tokens().any(|(_, token)| test(token.symbol))
    }

    fn count(&self, symbol: Symbol) -> usize {
        self.tokens()
            .filter(|(_, token)| token.symbol == symbol)
            .count()
    }

    /// A fault of the whole puzzle, which is reported at its first line.
    fn fault(&self, fault: Fault) -> ReadError<Fault> {
        self.lines[0].fault(fault)
    }

    /// The usual boxes at this size. A prime size has none, and needs the shape of a jigsaw's regions.
    fn usual_shape(&self) -> Result<Shape, ReadError<Fault>> {
        let asked = self
            .reading
            .shape()
            .filter(|asked| asked.size() == self.size);
        let usual = Shape::usual(self.size).or(asked);
        usual.ok_or_else(|| self.fault(Fault::Length(self.size)))
    }

    fn check_rows(&self) -> Result<(), ReadError<Fault>> {
        let Self { lines, size, .. } = *self;
        if let Some(row) = lines.iter().find(|row| row.cells.len() != size) {
            return Err(row.fault(Fault::RowLength(row.cells.len(), size)));
        }
        if lines.len() != size {
            return Err(self.fault(Fault::RowCount(lines.len(), size)));
        }
        Ok(())
    }

    /// Checks the size against the boxes, the regions and the symbols that the caller has given.
    fn check_size(&self) -> Result<(), ReadError<Fault>> {
        let Self { size, reading, .. } = *self;
        if let Some(boxes) = reading.shape
            && boxes.size() != size
        {
            return Err(self.fault(Fault::OtherSize(size, boxes)));
        }
        if let Some(regions) = reading.shape()
            && regions.size() != size
        {
            return Err(self.fault(Fault::Rules(Flaw::OtherSize(regions.size(), size))));
        }
        if let Some(symbols) = reading.symbols
            && symbols.size() != size
        {
            return Err(self.fault(Fault::SymbolCount(size, symbols.size())));
        }
        Ok(())
    }

    fn notation(&self) -> Notation {
        if let Some(symbols) = self.reading.symbols {
            return Notation::Own(symbols);
        }
        if self.size <= 9 {
            return Notation::Digits;
        }

        if self.has(|symbol| matches!(symbol, Symbol::Number(10..))) {
            Notation::Numbers
        } else if !self.has(|symbol| matches!(symbol, Symbol::Letter(_)) && symbol != LETTER_X) {
            Notation::Digits
        } else if !self.has(|symbol| matches!(symbol, Symbol::Number(1..))) {
            Notation::Letters
        } else if self.are_zeros_digits() {
            Notation::Hexadecimal
        } else {
            Notation::Digits
        }
    }

    /// Zeros are digits if they are few enough, other cells are blank, and the letter that they would displace is missing.
    fn are_zeros_digits(&self) -> bool {
        let zeros = self.count(Symbol::Number(0));
        let last_letter = Symbol::Letter(self.size as u8 - 10);
        (1..=self.size).contains(&zeros)
            && self.count(last_letter) == 0
            && self.has(|symbol| matches!(symbol, Symbol::Blank | Symbol::Empty | LETTER_X))
    }

    /// What each cell holds.
    fn cells(&self, notation: Notation) -> Result<CellValues, ReadError<Fault>> {
        let size = self.size;
        // An `X` is a blank unless the grid needs that letter, and has no more of them than of any digit.
        let x_is_letter =
            notation == Notation::Letters && size >= X_AS_DIGIT && self.count(LETTER_X) <= size;
        // Among blanks, several digits in one cell are a slip.
        let is_pencilled =
            self.has(|symbol| matches!(symbol, Symbol::Marks(_))) && !self.has(Symbol::is_blank);

        let mut digits = Vec::with_capacity(size * size);
        let mut marks = Vec::new();
        for (line, token) in self.tokens() {
            if is_pencilled && let Symbol::Marks(bits) = token.symbol {
                digits.push(only_mark(bits));
                marks.push(bits);
                continue;
            }
            match value(token.symbol, notation, x_is_letter) {
                Some(value) if value <= size => digits.push(Digit::new(value)),
                _ if self.reading.symbols.is_some() => {
                    return Err(line.fault_at(&token.bytes, Fault::OwnSymbol));
                }
                _ => return Err(line.fault_at(&token.bytes, Fault::Symbol(size))),
            }
            if is_pencilled {
                marks.push(u32::MAX);
            }
        }
        Ok(CellValues { digits, marks })
    }

    /// The boxes: those that were asked for, or square ones, or those of the frame. Else they are the usual ones, if no others could be meant.
    fn shape(&self, usual: Shape, cells: &CellValues) -> Result<Shape, ReadError<Fault>> {
        if let Some(asked) = self.reading.shape() {
            return Ok(asked);
        }
        if usual.box_rows() == usual.box_columns() {
            return Ok(usual);
        }
        if let Some(columns) = self.lines[0].box_columns()
            && let Some(framed) =
                Shape::of_size(self.size).find(|shape| shape.box_columns() == columns)
        {
            return Ok(framed);
        }

        for rival in Shape::of_size(self.size).skip(1) {
            if let Ok(puzzle) = cells.puzzle(rival, self.reading)
                && may_be_solvable(&puzzle)
            {
                return Err(self.fault(Fault::AmbiguousBoxes(usual, rival)));
            }
        }
        Ok(usual)
    }

    /// The fault of givens that break a rule, at the cell where that comes to light.
    fn locate(&self, violation: Violation, shape: Shape) -> ReadError<Fault> {
        let (position, digit) = match violation {
            Violation::Clash(clash) => (shape.position(clash.cells[1]), Some(clash.digit)),
            Violation::CageClash(digit, _, cell) => (shape.position(cell), Some(digit)),
            Violation::Rules(
                Flaw::Unreachable { cell, .. } | Flaw::CageSize(cell, _) | Flaw::Overlap(cell),
            ) => (shape.position(cell), None),
            _ => (0, None),
        };
        let own_symbol = digit.and_then(|digit| self.reading.symbols?.of(digit));
        let fault = match (violation, own_symbol) {
            (Violation::Rules(flaw), _) => Fault::Rules(flaw),
            (_, Some(symbol)) => Fault::OwnGivens(symbol, violation),
            (_, None) => Fault::Givens(violation),
        };
        let (line, token) = self
            .tokens()
            .nth(position)
            .expect("the cell is in the grid");
        line.fault_at(&token.bytes, fault)
    }
}

/// What the cells of a grid hold, in reading order, whatever its boxes are.
struct CellValues {
    digits: Vec<Option<Digit>>,
    /// The pencil marks, as bits; empty if there are none.
    marks: Vec<u32>,
}

impl CellValues {
    fn puzzle(&self, shape: Shape, reading: &Reading) -> Result<Puzzle, Violation> {
        let mut grid = Grid::new(shape);
        grid.cells.copy_from_slice(&self.digits);
        let puzzle = reading.puzzle(grid)?;
        if self.marks.is_empty() {
            return Ok(puzzle);
        }
        Ok(puzzle.with_marks(|cell| Digits::from_bits(self.marks[shape.position(cell)])))
    }
}

/// A cell with just one pencil mark is given.
fn only_mark(bits: u32) -> Option<Digit> {
    if bits.is_power_of_two() {
        Digit::new(bits.ilog2() as usize + 1)
    } else {
        None
    }
}

/// Whether a bounded search fails to refute a puzzle.
fn may_be_solvable(puzzle: &Puzzle) -> bool {
    let mut solver = Solver::new();
    solver.set_limits(Limits::new().nodes(RIVAL_NODES));
    Encoding::new(puzzle).solve(&mut solver) != Ok(None)
}

/// A symbol's digit, or 0 for a blank.
fn value(symbol: Symbol, notation: Notation, x_is_letter: bool) -> Option<usize> {
    // Hexadecimal writes the digit 1 as `0`.
    let shift = if notation == Notation::Hexadecimal {
        1
    } else {
        0
    };
    match symbol {
        Symbol::Empty | Symbol::Blank => Some(0),
        LETTER_X if !x_is_letter => Some(0),
        Symbol::Number(number) => Some(usize::from(number) + shift),
        Symbol::Letter(letter) => match notation {
            Notation::Numbers => None,
            Notation::Letters => Some(usize::from(letter) + 1),
            _ => Some(usize::from(letter) + 10 + shift),
        },
        Symbol::Marks(_) | Symbol::Other => None,
    }
}
