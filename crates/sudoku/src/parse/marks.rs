//! Pencil marks on one line: for each cell, a character for each digit, which is that digit or a blank.

use super::assemble::assemble;
use super::line::Line;
use super::symbol::{Symbol, Token};
use super::{Fault, Parsed, Reading};
use crate::Arrangement;
use crate::grid::LARGEST;

/// Makes one cell of each group of characters, and then the puzzle of those cells.
pub(super) fn read(line: Line, reading: &Reading) -> Parsed {
    let length = line.cells.len();
    let Some(size) = (4..=LARGEST).find(|size| size.pow(3) == length) else {
        return Err(line.fault(Fault::Length(length)));
    };

    let mut cells = Vec::new();
    for group in line.cells.chunks(size) {
        let mut marks = 0;
        for (token, at) in group.iter().zip(0..) {
            if token.symbol.is_blank() {
                continue;
            }
            if token.symbol != symbol_at(at) {
                return Err(line.fault_at(&token.bytes, Fault::Mark(usize::from(at) + 1)));
            }
            marks |= 1 << at;
        }
        cells.push(Token {
            symbol: Symbol::Marks(marks),
            bytes: group[0].bytes.start..group[size - 1].bytes.end,
        });
    }
    assemble(&[Line { cells, ..line }], size, Arrangement::Line, reading)
}

/// The digit that belongs at a place in a group, counted from 0.
fn symbol_at(at: u8) -> Symbol {
    if at < 9 {
        Symbol::Number(at + 1)
    } else {
        Symbol::Letter(at - 9)
    }
}
