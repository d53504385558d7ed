//! Pencil marks on one line: for each cell, a character for each digit, which is that digit or a blank.

use super::assemble::assemble;
use super::line::{Line, Symbol, Token};
use super::{Fault, Parsed, Reading};
use crate::Arrangement;
use crate::grid::LARGEST;

pub(super) fn read(line: Line, reading: &Reading) -> Parsed {
    let size = (4..=LARGEST).find(|size| size.pow(3) == line.cells.len());
    let size = size.ok_or_else(|| line.fault(Fault::Length(line.cells.len())))?;
    let mut cells = Vec::new();
    for group in line.cells.chunks(size) {
        let mut marks = 0;
        for (token, at) in group
            .iter()
            .zip(0..)
            .filter(|(token, _)| !token.symbol.is_blank())
        {
            if token.symbol
                != if at < 9 {
                    Symbol::Number(at + 1)
                } else {
                    Symbol::Letter(at - 9)
                }
            {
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
