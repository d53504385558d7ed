//! Telling what parts the cells of a table: a tab, a semicolon, a comma or white space.
//!
//! Labels can hold any of those, and a comma can be a decimal mark. So each is tried, and the one that gives the likeliest cells wins.

use super::cell::count_names;
use super::row::{Cutter, Row, Values};
use crate::text::Cell;

/// The separator is told from this many rows at each end of the file.
const SAMPLED: usize = 32;

/// The likeliest separator of these rows. A space stands for any white space.
pub(super) fn infer(rows: &[Row], values: Values) -> u8 {
    let mut sample = Vec::from_iter(rows.iter().filter(|row| !row.is_blank()));
    if sample.len() > 2 * SAMPLED {
        sample.drain(SAMPLED..sample.len() - SAMPLED);
    }
    if values == Values::Names {
        between_names(&sample)
    } else {
        between_values(&sample, values)
    }
}

/// The separator that parts the most rows, if that is over half of them. Of equals, a comma is the likeliest to be within a cell.
fn between_names(sample: &[&Row]) -> u8 {
    let rows = Vec::from_iter(sample.iter().filter(|row| !row.is_hashed()));
    let parted = |separator: &u8| {
        let cutter = Cutter::new(*separator);
        rows.iter()
            .filter(|row| cutter.cells(&row.text).len() > 1)
            .count()
    };
    let best = [b',', b';', b'\t']
        .into_iter()
        .max_by_key(parted)
        .unwrap_or(b',');
    let parts_last = rows
        .last()
        .is_some_and(|row| row.text.as_bytes().contains(&best));
    if parts_last || 2 * parted(&best) > rows.len() {
        best
    } else {
        b' '
    }
}

/// How well a separator does. The fields are in the order of their weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// It parts most rows, and gives some values.
    gives_values: bool,
    /// White space is the last resort, unless nothing else parts the rows.
    is_preferred: bool,
    /// It parts the last row, or over half of all.
    is_common: bool,
    parted_rows: usize,
    /// By how many the values outnumber the names, in the rows that it parts.
    values_less_names: i64,
}

/// The tab, semicolon or comma that parts values in the most rows. White space only parts cells if none of those does, or if
/// it alone leaves nothing but numbers, as in `1,0 0,0 1,0`.
fn between_values(sample: &[&Row], values: Values) -> u8 {
    let is_present =
        |byte: &u8| *byte == b' ' || sample.iter().any(|row| row.text.as_bytes().contains(byte));
    let candidates = [b' ', b'\t', b';', b','].into_iter().filter(is_present);
    let best = candidates
        .max_by_key(|&separator| merit(sample, &Cutter::of(separator, values)))
        .unwrap_or(b' ');
    if are_spaced_numbers(sample, best, values) {
        b' '
    } else {
        best
    }
}

/// Whether white space cuts the rows into equally many numbers, where the `rival` separator leaves white space within cells.
fn are_spaced_numbers(sample: &[&Row], rival: u8, values: Values) -> bool {
    let by_rival = cut(sample, &Cutter::of(rival, values));
    let by_spaces = cut(sample, &Cutter::of(b' ', values));
    let (Some(last_cells), Some(last_words)) = (by_rival.last(), by_spaces.last()) else {
        return false;
    };

    let leaves_runs = last_cells
        .iter()
        .any(|cell| cell.text.contains(char::is_whitespace));
    let are_numbers = last_words.iter().all(|word| word.number().is_some());
    let are_even = by_spaces
        .iter()
        .all(|words| words.len() == last_words.len());
    leaves_runs && are_numbers && are_even && by_spaces.len() == by_rival.len()
}

fn merit(sample: &[&Row], cutter: &Cutter) -> Merit {
    let rows = cut(sample, cutter);
    let parted = Vec::from_iter(rows.iter().filter(|cells| cells.len() > 1));
    let last = sample.iter().rfind(|row| !row.is_hashed());
    let parts_last = last.is_some_and(|row| cutter.shapes(&row.text).len() > 1);
    let is_common = parts_last || 2 * parted.len() > rows.len();
    let is_white_space = cutter.separator == b' ';
    Merit {
        gives_values: is_common && parted.iter().any(|cells| cells.iter().any(is_value)),
        is_preferred: if is_white_space {
            !is_common
        } else {
            is_common
        },
        is_common,
        parted_rows: parted.len(),
        values_less_names: parted
            .iter()
            .map(|cells| cells.len() as i64 - 2 * count_names(cells) as i64)
            .sum(),
    }
}

/// The cells of the rows, but for the rows that are comments with this separator.
fn cut<'a>(sample: &[&'a Row], cutter: &Cutter) -> Vec<Vec<Cell<'a>>> {
    let mut rows = Vec::new();
    for row in sample {
        let cells = cutter.shapes(&row.text);
        let is_comment =
            row.is_hashed() && (cells[0].text == "#" || !cells[1..].iter().any(is_value));
        if !is_comment {
            rows.push(cells);
        }
    }
    rows
}

/// Whether a cell is a value. `1,` reads as a number, but that comma is a separator.
fn is_value(shape: &Cell<'_>) -> bool {
    shape.is_written_bit() && !shape.text.ends_with(',')
}
