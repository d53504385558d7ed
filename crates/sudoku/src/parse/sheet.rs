//! Grids saved from a spreadsheet. Blank cells are empty there, so a blank row looks like a gap
//! between grids, and a blank last column like a stray delimiter.

use super::assemble::assemble;
use super::line::{Line, Symbol};
use super::{Fault, Parsed};
use crate::{Arrangement, Shape};

/// How many rows are weighed together. A longer run is taken a part at a time.
pub(super) const MOST_ROWS: usize = 4096;

/// Where the grids start in a run of rows.
enum Reading {
    Clear(Vec<usize>),
    Ambiguous,
    Impossible,
}

/// Reads the grids in a run of delimited rows. Returns them, and the number of rows used.
pub(super) fn read(rows: &mut [Line], shape: Option<Shape>, after_puzzle: bool) -> (usize, Vec<Parsed>) {
    if rows.iter().all(Line::is_empty) && (after_puzzle || rows.len() != rows[0].cells.len()) {
        return (rows.len(), Vec::new());
    }
    let extent = |row: &Line| {
        row.cells.iter().rposition(|cell| cell.symbol != Symbol::Empty).map_or(0, |last| last + 1)
    };
    let (width, least) = (rows[0].cells.len(), rows.iter().map(extent).max().unwrap_or(0));
    let nine = rows.iter().map(Line::highest).max() == Some(9);
    let mut sizes: Vec<usize> =
        (least..=width).rev().filter(|&size| Shape::of_size(size).next().is_some()).collect();
    sizes.sort_by_key(|&size| !(nine && size == 9));
    if let Some(shape) = shape {
        sizes = vec![shape.size()];
    }
    let partial = rows.len() == MOST_ROWS;
    let mut readings = sizes.iter().map(|&size| (size, reading(rows, size, partial)));
    let (size, starts) = match readings.find(|(_, reading)| !matches!(reading, Reading::Impossible)) {
        Some((size, Reading::Clear(starts))) => (size, starts),
        ambiguous => {
            if let Some(empty) =
                rows.iter().find(|row| row.is_empty()).filter(|_| ambiguous.is_some() || rows.len() > width)
            {
                return (rows.len(), vec![Err(empty.fault(Fault::AmbiguousRow))]);
            }
            let size = sizes.first().copied().unwrap_or(width);
            (size, (0..rows.len()).step_by(size).collect())
        }
    };
    for row in rows.iter_mut() {
        row.cells.truncate(extent(row).max(size));
    }
    let grid = |&start: &usize| {
        assemble(&rows[start..rows.len().min(start + size)], size, Arrangement::Spaced, shape)
    };
    let used = starts.last().filter(|_| partial).map_or(rows.len(), |last| last + size);
    (used, starts.iter().map(grid).collect())
}

/// Either every row is part of a grid, or the empty ones before each grid are gaps. If both fit and
/// they differ, or the second fits only with a grid that might as well start a row earlier, there
/// is no telling.
fn reading(rows: &[Line], size: usize, partial: bool) -> Reading {
    let whole = rows.len() / size * size;
    let hollow = rows.len() > size && rows.chunks_exact(size).any(|grid| grid.iter().all(Line::is_empty));
    let packed =
        ((partial || whole == rows.len()) && !hollow).then(|| (0..whole).step_by(size).collect::<Vec<_>>());
    let (mut starts, mut at, mut slides) = (Vec::new(), 0, false);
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
        (Some(packed), Some(gapped)) if packed != gapped => Reading::Ambiguous,
        (None, Some(_)) if slides => Reading::Ambiguous,
        (Some(starts), _) | (_, Some(starts)) => Reading::Clear(starts),
        (None, None) => Reading::Impossible,
    }
}
