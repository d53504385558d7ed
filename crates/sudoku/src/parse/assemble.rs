//! From the cells of one puzzle to the puzzle: which symbols it uses, and which boxes.

use dlx_solver::{Limits, Solver};

use super::line::{LETTER_X, Line, Symbol, Token};
use super::{Entry, Fault, Parsed};
use crate::render::Symbols;
use crate::{Arrangement, Digit, Encoding, Grid, Layout, Puzzle, Shape, Violation};

/// `lines` are the rows of a grid, or the one line of a whole puzzle.
pub(super) fn assemble(
    lines: &[Line],
    size: usize,
    arrangement: Arrangement,
    asked: Option<Shape>,
) -> Parsed {
    let first = &lines[0];
    let usual = Shape::of_size(size).next().ok_or_else(|| first.fault(Fault::Length(size)))?;
    if arrangement != Arrangement::Line {
        if let Some(row) = lines.iter().find(|row| row.cells.len() != size) {
            return Err(row.fault(Fault::RowLength(row.cells.len(), size)));
        }
        if lines.len() != size {
            return Err(first.fault(Fault::RowCount(lines.len(), size)));
        }
    }
    if let Some(asked) = asked.filter(|asked| asked.size() != size) {
        return Err(first.fault(Fault::OtherSize(size, asked)));
    }
    let tokens = || lines.iter().flat_map(|line| line.cells.iter().map(move |token| (line, token)));
    let (symbols, x_is_letter) =
        if size > 9 { symbols(tokens().map(|(_, token)| token), size) } else { (Symbols::Digits, false) };
    let mut digits = Vec::with_capacity(size * size);
    for (line, token) in tokens() {
        let value = value(token.symbol, symbols, x_is_letter).filter(|&value| value <= size);
        digits.push(Digit::new(value.ok_or_else(|| line.fault_at(&token.bytes, Fault::Symbol(size)))?));
    }
    let with_boxes = |shape: Shape| {
        let mut grid = Grid::new(shape);
        shape.cells().for_each(|cell| grid[cell] = digits[shape.position(cell)]);
        Puzzle::new(grid)
    };

    let framed = || {
        first
            .box_columns()
            .and_then(|columns| Shape::of_size(size).find(|shape| shape.box_columns() == columns))
    };
    let shape =
        if usual.box_rows() == usual.box_columns() { asked.or(Some(usual)) } else { asked.or_else(framed) };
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
        let position =
            if let Violation::Clash(clash) = violation { shape.position(clash.cells[1]) } else { 0 };
        let (line, token) = tokens().nth(position).expect("the cell is in the grid");
        line.fault_at(&token.bytes, Fault::Givens(violation))
    })?;
    Ok(Entry { puzzle, layout: Layout { arrangement, symbols } })
}

fn may_be_solvable(puzzle: &Puzzle) -> bool {
    Solver::new().set_limits(Limits::new().nodes(1_000_000)).first(Encoding::new(puzzle).problem())
        != Ok(None)
}

/// The symbols of a grid larger than 9x9, and whether its `X` is a letter and not a blank.
fn symbols<'a>(tokens: impl Iterator<Item = &'a Token> + Clone, size: usize) -> (Symbols, bool) {
    let count = |test: &dyn Fn(Symbol) -> bool| tokens.clone().filter(|token| test(token.symbol)).count();
    let letters = count(&|symbol| matches!(symbol, Symbol::Letter(_)) && symbol != LETTER_X);
    let zeros = count(&|symbol| symbol == Symbol::Number(0));
    let symbols = if count(&|symbol| matches!(symbol, Symbol::Number(10..))) > 0 {
        Symbols::Numbers
    } else if letters > 0 && count(&|symbol| matches!(symbol, Symbol::Number(1..))) == 0 {
        Symbols::Letters
    } else if (1..=size).contains(&zeros)
        && letters > 0
        && count(&|symbol| symbol == Symbol::Letter(size as u8 - 10)) == 0
    {
        // Zeros are digits if other cells are blank, and the letter that they would displace is missing.
        if count(&|symbol| matches!(symbol, Symbol::Blank | Symbol::Empty | LETTER_X)) > 0 {
            Symbols::Hexadecimal
        } else {
            Symbols::Digits
        }
    } else {
        Symbols::Digits
    };
    (symbols, symbols == Symbols::Letters && size >= 24 && count(&|symbol| symbol == LETTER_X) <= size)
}

/// A symbol's digit, or 0 for a blank.
fn value(symbol: Symbol, symbols: Symbols, x_is_letter: bool) -> Option<usize> {
    let zero_based = usize::from(symbols == Symbols::Hexadecimal);
    match (symbol, symbols) {
        (Symbol::Empty | Symbol::Blank, _) => Some(0),
        (LETTER_X, _) if !x_is_letter => Some(0),
        (Symbol::Number(number), _) => Some(usize::from(number) + zero_based),
        (Symbol::Other, _) | (Symbol::Letter(_), Symbols::Numbers) => None,
        (Symbol::Letter(letter), Symbols::Letters) => Some(usize::from(letter) + 1),
        (Symbol::Letter(letter), _) => Some(usize::from(letter) + 10 + zero_based),
    }
}
