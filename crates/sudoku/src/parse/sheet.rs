//! Grids saved from a spreadsheet. Blank cells are empty there, so a blank row looks like a gap
//! between grids, and a blank last column like a stray delimiter.

use std::ops::Range;

use super::assemble::assemble;
use super::line::Line;
use super::symbol::{Symbol, Token};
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

/// Reads the grids in a run of delimited rows. Returns the number of rows used, and the grids.
pub(super) fn read(
    rows: &mut [Line],
    reading: &Reading,
    after_puzzle: bool,
) -> (usize, Vec<Parsed>) {
    // Empty rows are a gap, unless they are the first thing in the file and make a square.
    let height = rows.len();
    let width = rows[0].cells.len();
    if rows.iter().all(Line::is_empty) && (after_puzzle || height != width) {
        return (height, Vec::new());
    }

    if let Some(numbered) = numbered_grid(rows, reading) {
        let used = numbered.end;
        let grid = &mut rows[numbered];
        for row in grid.iter_mut() {
            row.cells.remove(0);
        }
        let parsed = assemble(grid, grid.len(), Arrangement::Spaced, reading);
        return (used, vec![parsed]);
    }

    let has_column_numbers = height > 1 && height % width == 1 && count_up(rows[0].cells.iter());
    if has_column_numbers {
        return (1, Vec::new());
    }
    read_unnumbered(rows, reading)
}

/// The rows of the first grid, if they have row numbers beside them, as pandas writes them. Column numbers may stand above them.
fn numbered_grid(rows: &[Line], reading: &Reading) -> Option<Range<usize>> {
    let first = &rows[0].cells;
    let size = first.len().max(2) - 1;
    let has_header = (first[0].is_empty() || first[0].is_stray()) && count_up(first[1..].iter());
    let range = if has_header { 1..size + 1 } else { 0..size };
    let grid = rows.get(range.clone())?;

    if !has_header {
        // The first column might be digits of the grid, and the last a stray delimiter.
        let is_from_0 =
            first[0].symbol == Symbol::Number(0) && grid.iter().any(|row| extent(row) < size);
        let is_wide = is_from_0 || grid.iter().any(|row| extent(row) > size);
        // A grid with numbers is one cell wider than it is high.
        let is_low = rows.len().is_multiple_of(size) && !rows.len().is_multiple_of(size + 1);
        if !is_wide || !is_low {
            return None;
        }
    }

    let is_numbered = reading.allows(size)
        && grid.iter().all(|row| row.cells.len() == size + 1)
        && count_up(grid.iter().map(|row| &row.cells[0]));
    is_numbered.then_some(range)
}

/// As [`read`], for rows that hold nothing but cells.
fn read_unnumbered(rows: &mut [Line], reading: &Reading) -> (usize, Vec<Parsed>) {
    let sizes = match reading.size() {
        Some(size) => vec![size],
        None => {
            drop_indent(rows);
            likely_sizes(rows)
        }
    };
    let is_partial = rows.len() == MOST_ROWS;
    let Some((size, grids)) = find_grids(rows, &sizes, is_partial) else {
        let empty = rows.iter().find(|row| row.is_empty()).unwrap_or(&rows[0]);
        return (rows.len(), vec![Err(empty.fault(Fault::AmbiguousRow))]);
    };

    // Stray delimiters go.
    for row in rows.iter_mut() {
        row.cells.truncate(extent(row).max(size));
    }
    let used = match grids.last() {
        Some(last) if is_partial => last.end,
        _ => rows.len(),
    };
    let parse = |grid| assemble(&rows[grid], size, Arrangement::Spaced, reading);
    (used, grids.into_iter().map(parse).collect())
}

/// The first of these sizes that fits, and the rows of each grid; or `None` if it fits in two ways.
fn find_grids(
    rows: &[Line],
    sizes: &[usize],
    is_partial: bool,
) -> Option<(usize, Vec<Range<usize>>)> {
    for &size in sizes {
        match starts(rows, size, is_partial) {
            Starts::Clear(starts) => {
                let grids = starts.into_iter().map(|start| start..start + size);
                return Some((size, grids.collect()));
            }
            Starts::Ambiguous => return None,
            Starts::Impossible => {}
        }
    }
    let size = sizes.first().copied().unwrap_or(rows[0].cells.len());
    Some((size, damaged_grids(rows, size)))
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
    let last = row.cells.iter().rposition(|cell| !cell.is_empty());
    last.map_or(0, |last| last + 1)
}

fn widest(rows: &[Line]) -> usize {
    rows.iter().map(extent).max().unwrap_or(0)
}

/// The least size of grid that can hold all their symbols.
fn least_size(rows: &[Line]) -> usize {
    rows.iter().map(Line::least_size).max().unwrap_or(0)
}

/// Drops empty columns to the left of a 9x9 grid.
fn drop_indent(rows: &mut [Line]) {
    let first_written = |row: &Line| row.cells.iter().position(|cell| !cell.is_empty());
    let indent = rows.iter().filter_map(first_written).min().unwrap_or(0);
    if least_size(rows) > 9 || widest(rows) != indent + 9 {
        return;
    }
    for row in rows {
        if row.cells.len() > indent {
            row.cells.drain(..indent);
        }
    }
}

/// The sizes that the grids could have, likeliest first.
fn likely_sizes(rows: &[Line]) -> Vec<usize> {
    // A larger grid would have a larger digit.
    let largest = if least_size(rows) == 9 {
        9
    } else {
        rows[0].cells.len()
    };
    let smallest = widest(rows).min(largest);
    (smallest..=largest)
        .rev()
        .filter(|&size| Shape::usual(size).is_some())
        .collect()
}

/// Where no reading fits, some grid has a row too few or too many. Empty rows then part the grids, so
/// that the others keep their rows; but a run too short for two grids is one.
fn damaged_grids(rows: &[Line], size: usize) -> Vec<Range<usize>> {
    let tallest = size + 2;
    let mut grids = Vec::new();
    let mut start = 0;
    for block in rows.split(|row| row.is_empty() && rows.len() > tallest) {
        let end = start + block.len();
        let height = if block.len() <= tallest {
            tallest
        } else {
            size
        };
        for first in (start..end).step_by(height) {
            grids.push(first..end.min(first + height));
        }
        start = end + 1;
    }
    grids
}

/// Either every row is part of a grid, or the empty ones before each grid are gaps. If both fit and
/// they differ, or the second fits only with a grid that might as well start a row earlier, there
/// is no telling. If the run `is_partial`, rows may be left over at its end.
fn starts(rows: &[Line], size: usize, is_partial: bool) -> Starts {
    let packed = packed_starts(rows, size, is_partial);
    let gapped = gapped_starts(rows, size, is_partial);
    match (packed, gapped) {
        (Some(packed), Some(gapped)) if packed != gapped => Starts::Ambiguous,
        (None, Some(gapped)) if can_slide(rows, size, &gapped) => Starts::Ambiguous,
        (Some(starts), _) | (_, Some(starts)) => Starts::Clear(starts),
        (None, None) => Starts::Impossible,
    }
}

/// Where the grids start if every row is part of one. Of several grids, none may be wholly empty.
fn packed_starts(rows: &[Line], size: usize, is_partial: bool) -> Option<Vec<usize>> {
    let whole = rows.len() / size * size;
    let is_hollow = |grid: &[Line]| grid.iter().all(Line::is_empty);
    let has_hollow_grid = rows.len() > size && rows.chunks_exact(size).any(is_hollow);
    let fits = (is_partial || whole == rows.len()) && !has_hollow_grid;
    fits.then(|| (0..whole).step_by(size).collect())
}

/// Where the grids start if the empty rows before each are gaps.
fn gapped_starts(rows: &[Line], size: usize, is_partial: bool) -> Option<Vec<usize>> {
    let mut starts = Vec::new();
    let mut at = 0;
    loop {
        at += rows[at..].iter().take_while(|row| row.is_empty()).count();
        if at + size > rows.len() {
            break;
        }
        starts.push(at);
        at += size;
    }
    let fits = (is_partial || at == rows.len()) && !starts.is_empty();
    fits.then_some(starts)
}

/// Whether some grid follows a gap and ends with an empty row, so that it might as well start a row earlier.
fn can_slide(rows: &[Line], size: usize, starts: &[usize]) -> bool {
    let mut previous_end = 0;
    for &start in starts {
        if start > previous_end && rows[start + size - 1].is_empty() {
            return true;
        }
        previous_end = start + size;
    }
    false
}
