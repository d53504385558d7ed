//! Grids saved from a spreadsheet. Blank cells are empty there, so a blank row looks like a gap
//! between grids, and a blank last column like a stray delimiter.

use std::ops::Range;

use super::assemble::assemble;
use super::line::{Line, Symbol, Token};
use super::{Fault, Parsed, Reading};
use crate::{Arrangement, Shape};

/// How many rows are weighed together. A longer run is taken a part at a time.
pub(super) const MOST_ROWS: usize = 4096;

/// Where the grids start in a run of rows.
enum Starts {
    Clear(Vec<usize>),
    Ambiguous,
    Impossible,
}

/// Reads the grids in a run of delimited rows. Returns them, and the number of rows used.
pub(super) fn read(
    rows: &mut [Line],
    reading: &Reading,
    after_puzzle: bool,
) -> (usize, Vec<Parsed>) {
    if rows.iter().all(Line::is_empty) && (after_puzzle || rows.len() != rows[0].cells.len()) {
        return (rows.len(), Vec::new());
    }
    // Row numbers beside a grid, with or without column numbers above it, as pandas writes them.
    let size = rows[0].cells.len().max(2) - 1;
    let height = rows.len();
    let has_header = matches!(rows[0].cells[0].symbol, Symbol::Empty | Symbol::Other)
        && count_up(rows[0].cells[1..].iter());
    let numbered = |grid: &&mut [Line]| {
        let is_from_0 = grid[0].cells[0].symbol == Symbol::Number(0)
            && grid.iter().any(|row| extent(row) < size);
        let is_wide = has_header || is_from_0 || grid.iter().any(|row| extent(row) > size);
        // A grid with numbers is one cell wider than it is high.
        is_wide
            && (has_header || height.is_multiple_of(size) && !height.is_multiple_of(size + 1))
            && reading.allows(size)
            && grid.iter().all(|row| row.cells.len() == size + 1)
            && count_up(grid.iter().map(|row| &row.cells[0]))
    };
    if let Some(grid) = rows[usize::from(has_header)..]
        .get_mut(..size)
        .filter(numbered)
    {
        grid.iter_mut().for_each(|row| _ = row.cells.remove(0));
        return (
            usize::from(has_header) + size,
            vec![assemble(grid, size, Arrangement::Spaced, reading)],
        );
    }
    // Column numbers alone.
    if rows.len() % rows[0].cells.len() == 1 && rows.len() > 1 && count_up(rows[0].cells.iter()) {
        return (1, Vec::new());
    }
    let sizes = reading
        .size()
        .map_or_else(|| sizes(rows), |size| vec![size]);
    let partial = rows.len() == MOST_ROWS;
    let mut readings = sizes
        .iter()
        .map(|&size| (size, starts(rows, size, partial)));
    let (size, grids): (_, Vec<_>) =
        match readings.find(|(_, starts)| !matches!(starts, Starts::Impossible)) {
            Some((size, Starts::Clear(starts))) => (
                size,
                starts
                    .into_iter()
                    .map(|start| start..start + size)
                    .collect(),
            ),
            Some(_) => {
                let empty = rows.iter().find(|row| row.is_empty()).unwrap_or(&rows[0]);
                return (rows.len(), vec![Err(empty.fault(Fault::AmbiguousRow))]);
            }
            None => {
                let size = sizes.first().copied().unwrap_or(rows[0].cells.len());
                (size, damaged_grids(rows, size))
            }
        };
    for row in rows.iter_mut() {
        row.cells.truncate(extent(row).max(size));
    }
    let used = grids
        .last()
        .filter(|_| partial)
        .map_or(rows.len(), |last| last.end);
    (
        used,
        grids
            .into_iter()
            .map(|grid| assemble(&rows[grid], size, Arrangement::Spaced, reading))
            .collect(),
    )
}

/// Whether the cells count up from 0, 1 or `A`.
fn count_up<'a>(cells: impl Iterator<Item = &'a Token> + Clone) -> bool {
    let counts = |from: u8, symbol: fn(u8) -> Symbol| {
        cells
            .clone()
            .zip(from..=u8::MAX)
            .all(|(cell, n)| cell.symbol == symbol(n))
    };
    counts(0, Symbol::Number) || counts(1, Symbol::Number) || counts(0, Symbol::Letter)
}

/// The number of cells up to the last one that is not empty.
fn extent(row: &Line) -> usize {
    row.cells
        .iter()
        .rposition(|cell| cell.symbol != Symbol::Empty)
        .map_or(0, |last| last + 1)
}

/// The sizes that the grids could have, likeliest first. Empty columns to the left of a 9x9 grid are dropped.
fn sizes(rows: &mut [Line]) -> Vec<usize> {
    let widest = |rows: &[Line]| rows.iter().map(extent).max().unwrap_or(0);
    let highest = rows.iter().map(Line::highest).max().unwrap_or(0);
    let indent = rows
        .iter()
        .filter_map(|row| {
            row.cells
                .iter()
                .position(|cell| cell.symbol != Symbol::Empty)
        })
        .min()
        .unwrap_or(0);
    if highest <= 9 && widest(rows) == indent + 9 {
        rows.iter_mut()
            .filter(|row| row.cells.len() > indent)
            .for_each(|row| drop(row.cells.drain(..indent)));
    }
    // A larger grid would have a larger digit.
    let largest = if highest == 9 { 9 } else { rows[0].cells.len() };
    (widest(rows).min(largest)..=largest)
        .rev()
        .filter(|&size| Shape::usual(size).is_some())
        .collect()
}

/// Where no reading fits, some grid has a row too few or too many. Empty rows then part the grids, so
/// that the others keep their rows; but a run too short for two grids is one.
fn damaged_grids(rows: &[Line], size: usize) -> Vec<Range<usize>> {
    let mut grids = Vec::new();
    let mut start = 0;
    for block in rows.split(|row| row.is_empty() && rows.len() > size + 2) {
        let end = start + block.len();
        let step = if block.len() <= size + 2 {
            size + 2
        } else {
            size
        };
        grids.extend(
            (start..end)
                .step_by(step)
                .map(|first| first..end.min(first + step)),
        );
        start = end + 1;
    }
    grids
}

/// Either every row is part of a grid, or the empty ones before each grid are gaps. If both fit and
/// they differ, or the second fits only with a grid that might as well start a row earlier, there
/// is no telling.
fn starts(rows: &[Line], size: usize, partial: bool) -> Starts {
    let whole = rows.len() / size * size;
    let hollow = rows.len() > size
        && rows
            .chunks_exact(size)
            .any(|grid| grid.iter().all(Line::is_empty));
    let packed = ((partial || whole == rows.len()) && !hollow)
        .then(|| (0..whole).step_by(size).collect::<Vec<_>>());
    let mut starts = Vec::new();
    let mut at = 0;
    let mut slides = false;
    let gapped = loop {
        let gap = rows[at..].iter().take_while(|row| row.is_empty()).count();
        at += gap;
        if at + size > rows.len() {
            break ((partial || at == rows.len()) && !starts.is_empty()).then_some(starts);
        }
        slides |= gap > 0 && rows[at + size - 1].is_empty();
        starts.push(at);
        at += size;
    };
    match (packed, gapped) {
        (Some(packed), Some(gapped)) if packed != gapped => Starts::Ambiguous,
        (None, Some(_)) if slides => Starts::Ambiguous,
        (Some(starts), _) | (_, Some(starts)) => Starts::Clear(starts),
        (None, None) => Starts::Impossible,
    }
}
