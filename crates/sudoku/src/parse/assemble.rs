//! From the cells of one puzzle to the puzzle: which symbols it uses, and which boxes.

use dlx_solver::{Limits, Solver};

use super::line::{LETTER_X, Line, Symbol, Token};
use super::{Entry, Fault, Parsed, Reading};
use crate::render::Notation;
use crate::{Arrangement, Digit, Digits, Encoding, Flaw, Grid, Layout, Puzzle, Shape, Violation};

/// `lines` are the rows of a grid, or the one line of a whole puzzle.
pub(super) fn assemble(
    lines: &[Line],
    size: usize,
    arrangement: Arrangement,
    reading: &Reading,
) -> Parsed {
    let first = &lines[0];
    let asked = reading.shape();
    let usual = Shape::usual(size)
        .or(asked.filter(|_| reading.allows(size)))
        .ok_or_else(|| first.fault(Fault::Length(size)))?;
    if arrangement != Arrangement::Line {
        if let Some(row) = lines.iter().find(|row| row.cells.len() != size) {
            return Err(row.fault(Fault::RowLength(row.cells.len(), size)));
        }
        if lines.len() != size {
            return Err(first.fault(Fault::RowCount(lines.len(), size)));
        }
    }
    if let Some(asked) = reading.shape.filter(|asked| asked.size() != size) {
        return Err(first.fault(Fault::OtherSize(size, asked)));
    } else if let Some(asked) = asked.filter(|asked| asked.size() != size) {
        return Err(first.fault(Fault::Rules(Flaw::OtherSize(asked.size(), size))));
    } else if let Some(symbols) = reading.symbols.filter(|symbols| symbols.size() != size) {
        return Err(first.fault(Fault::SymbolCount(size, symbols.size())));
    }
    let tokens = || {
        lines
            .iter()
            .flat_map(|line| line.cells.iter().map(move |token| (line, token)))
    };
    let (notation, x_is_letter) = match reading.symbols {
        Some(symbols) => (Notation::Own(symbols), false),
        None if size > 9 => notation(tokens().map(|(_, token)| token), size),
        None => (Notation::Digits, false),
    };
    // Among blanks, several digits in one cell are a slip.
    let is_pencilled = tokens().any(|it| matches!(it.1.symbol, Symbol::Marks(_)))
        && !tokens().any(|it| it.1.symbol.is_blank());
    let mut digits = Vec::with_capacity(size * size);
    let mut marks = Vec::new();
    for (line, token) in tokens() {
        let (value, bits) = match token.symbol {
            Symbol::Marks(bits) if is_pencilled => (
                Some(if bits.is_power_of_two() {
                    bits.ilog2() as usize + 1
                } else {
                    0
                }),
                bits,
            ),
            symbol => (
                value(symbol, notation, x_is_letter).filter(|&value| value <= size),
                u32::MAX,
            ),
        };
        let fault = if reading.symbols.is_some() {
            Fault::OwnSymbol
        } else {
            Fault::Symbol(size)
        };
        digits.push(Digit::new(
            value.ok_or_else(|| line.fault_at(&token.bytes, fault))?,
        ));
        marks.extend(is_pencilled.then_some(bits));
    }
    let with_boxes = |shape: Shape| {
        let mut grid = Grid::new(shape);
        grid.cells.copy_from_slice(&digits);
        let puzzle = reading.puzzle(grid)?;
        Ok(if is_pencilled {
            puzzle.with_marks(|cell| Digits::from_bits(marks[shape.position(cell)]))
        } else {
            puzzle
        })
    };

    let framed = || {
        first
            .box_columns()
            .and_then(|columns| Shape::of_size(size).find(|shape| shape.box_columns() == columns))
    };
    let shape = if usual.box_rows() == usual.box_columns() {
        asked.or(Some(usual))
    } else {
        asked.or_else(framed)
    };
    if shape.is_none() {
        let rival = Shape::of_size(size)
            .skip(1)
            .find(|&shape| with_boxes(shape).is_ok_and(|puzzle| may_be_solvable(&puzzle)));
        if let Some(rival) = rival {
            return Err(first.fault(Fault::AmbiguousBoxes(usual, rival)));
        }
    }
    let shape = shape.unwrap_or(usual);
    let puzzle = with_boxes(shape).map_err(|violation| {
        let (cell, digit) = match violation {
            Violation::Clash(clash) => (Some(clash.cells[1]), Some(clash.digit)),
            Violation::CageClash(digit, _, cell) => (Some(cell), Some(digit)),
            Violation::Rules(
                Flaw::Unreachable { cell, .. } | Flaw::CageSize(cell, _) | Flaw::Overlap(cell),
            ) => (Some(cell), None),
            _ => (None, None),
        };
        let (line, token) = tokens()
            .nth(cell.map_or(0, |cell| shape.position(cell)))
            .expect("the cell is in the grid");
        let symbol = reading
            .symbols
            .zip(digit)
            .and_then(|(symbols, digit)| symbols.of(digit));
        line.fault_at(
            &token.bytes,
            match (violation, symbol) {
                (Violation::Rules(flaw), _) => Fault::Rules(flaw),
                (_, Some(symbol)) => Fault::OwnGivens(symbol, violation),
                _ => Fault::Givens(violation),
            },
        )
    })?;
    Ok(Entry {
        puzzle,
        layout: Layout {
            arrangement,
            notation,
        },
    })
}

fn may_be_solvable(puzzle: &Puzzle) -> bool {
    Encoding::new(puzzle).solve(Solver::new().set_limits(Limits::new().nodes(1_000_000)))
        != Ok(None)
}

/// The notation of a grid larger than 9x9, and whether its `X` is a letter and not a blank.
fn notation<'a>(tokens: impl Iterator<Item = &'a Token> + Clone, size: usize) -> (Notation, bool) {
    let count =
        |test: &dyn Fn(Symbol) -> bool| tokens.clone().filter(|token| test(token.symbol)).count();
    let letters = count(&|symbol| matches!(symbol, Symbol::Letter(_)) && symbol != LETTER_X);
    let zeros = count(&|symbol| symbol == Symbol::Number(0));
    let notation = if count(&|symbol| matches!(symbol, Symbol::Number(10..))) > 0 {
        Notation::Numbers
    } else if letters > 0 && count(&|symbol| matches!(symbol, Symbol::Number(1..))) == 0 {
        Notation::Letters
    } else if (1..=size).contains(&zeros)
        && letters > 0
        && count(&|symbol| symbol == Symbol::Letter(size as u8 - 10)) == 0
    {
        // Zeros are digits if other cells are blank, and the letter that they would displace is missing.
        if count(&|symbol| matches!(symbol, Symbol::Blank | Symbol::Empty | LETTER_X)) > 0 {
            Notation::Hexadecimal
        } else {
            Notation::Digits
        }
    } else {
        Notation::Digits
    };
    (
        notation,
        notation == Notation::Letters && size >= 24 && count(&|symbol| symbol == LETTER_X) <= size,
    )
}

/// A symbol's digit, or 0 for a blank.
fn value(symbol: Symbol, notation: Notation, x_is_letter: bool) -> Option<usize> {
    let zero_based = usize::from(notation == Notation::Hexadecimal);
    match (symbol, notation) {
        (Symbol::Empty | Symbol::Blank, _) => Some(0),
        (LETTER_X, _) if !x_is_letter => Some(0),
        (Symbol::Number(number), _) => Some(usize::from(number) + zero_based),
        (Symbol::Other | Symbol::Marks(_), _) | (Symbol::Letter(_), Notation::Numbers) => None,
        (Symbol::Letter(letter), Notation::Letters) => Some(usize::from(letter) + 1),
        (Symbol::Letter(letter), _) => Some(usize::from(letter) + 10 + zero_based),
    }
}
