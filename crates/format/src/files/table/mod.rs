//! What matrices and sheets have in common: from the lines of a file to the rows of its table.
//!
//! A table is read in four steps, and each can end in a [`Doubt`](super::Doubt):
//!
//! 1. This file finds the rows. `separator` says what parts their cells, and titles and comments are dropped.
//! 2. `bounds` takes out the rows that the caller has named: those of bounds, and those to skip.
//! 3. The reader of a matrix or of a sheet infers a [`Layout`](layout::Layout): the header, and what each column holds.
//! 4. `suspects` and `edges` look for a row or a column that does not belong with the others, such as one of totals.

pub(super) mod bounds;
pub(super) mod cell;
pub(super) mod costs;
mod edges;
pub(super) mod layout;
pub(super) mod questions;
pub(super) mod row;
pub(super) mod score;
mod separator;
pub(super) mod suspects;
pub(super) mod vocabulary;

use std::io::BufRead;

use self::cell::{count_filled, count_names, extent};
use self::row::{Cutter, Row, Values};
use super::fault::Fault;
use super::reading::Reading;
use crate::text::{Lines, ReadError};

/// The rows of a table, from its header or its first option to its last.
pub(super) struct Table {
    pub cutter: Cutter,
    /// The blank rows above it, if nothing else is there.
    pub margin: Vec<Row>,
    /// Its rows, of which there is at least one.
    pub rows: Vec<Row>,
}

impl Table {
    /// Finds the table in a file whose cells hold such `values`.
    pub fn read(
        reader: impl BufRead,
        reading: &Reading,
        values: Values,
    ) -> Result<Self, ReadError<Fault>> {
        let mut lines = Lines::new(reader);
        let mut rows = Vec::new();
        let mut stated = None;
        while lines.advance()? {
            let text = lines.text();
            // Excel takes a line such as `sep=;` to give the separator.
            if let Some(rest) = text.strip_prefix("sep=") {
                stated = rest.bytes().next().filter(u8::is_ascii);
            } else if !text.trim().is_empty() || text.contains('\t') {
                rows.push(Row {
                    line: lines.number(),
                    text: text.to_owned(),
                });
            }
        }

        let is_there = |byte: &u8| {
            rows.iter()
                .any(|row| row.text.trim().as_bytes().contains(byte))
        };
        let stated = stated
            .or(reading.separator)
            .filter(u8::is_ascii)
            .filter(is_there);
        let separator = stated.unwrap_or_else(|| separator::infer(&rows, values));
        let mut cutter = Cutter::of(separator, values);

        let mut rows = cutter.join_quoted(rows);
        let expects_header = reading.header.unwrap_or(reading.names_columns());
        drop_comments(&cutter, &mut rows, expects_header);
        let Some(last) = rows.iter().rposition(|row| !row.is_blank()) else {
            return Err(lines.fault("", Fault::Empty));
        };
        rows.truncate(last + 1);
        cutter.is_packed = values == Values::Bits && rows.iter().all(Row::is_packed);
        Ok(Self::below_titles(cutter, rows, reading))
    }

    /// The table that is left without the titles, and without a line of sizes.
    pub fn below_titles(cutter: Cutter, mut rows: Vec<Row>, reading: &Reading) -> Self {
        let mut above = titles(&cutter, &rows, reading);
        if cutter.values == Values::Bits && starts_with_sizes(&cutter, &rows[above..]) {
            above += 1;
            above += rows[above..]
                .iter()
                .take_while(|row| row.is_blank())
                .count();
        }
        let mut margin = Vec::from_iter(rows.drain(..above));
        if !margin.iter().all(Row::is_blank) {
            margin.clear();
        }
        Self {
            cutter,
            margin,
            rows,
        }
    }

    /// The first row, which is the header if there is one.
    pub fn top(&self) -> &Row {
        &self.rows[0]
    }

    /// The rows below any header, blank ones included.
    pub fn below_header(&self, has_header: bool) -> &[Row] {
        if has_header {
            &self.rows[1..]
        } else {
            &self.rows
        }
    }

    /// The rows below any header that have something in them.
    pub fn body(&self, has_header: bool) -> impl Iterator<Item = &Row> + Clone {
        self.below_header(has_header)
            .iter()
            .filter(|row| !row.is_blank())
    }
}

/// How many of the first rows are blank, or are titles. A title has one cell, which is no value, above rows that have more.
fn titles(cutter: &Cutter, rows: &[Row], reading: &Reading) -> usize {
    let mut from_the_end = rows.iter().rev().map(|row| cutter.shapes(&row.text));
    // The last row of a sheet may be that of someone who has filled nothing in.
    let is_sheet = matches!(cutter.values, Values::Scores | Values::Names);
    let example = from_the_end
        .find(|cells| !is_sheet || count_filled(cells) > 1)
        .unwrap_or_default();

    let is_title = |row: &Row| {
        let cells = cutter.shapes(&row.text);
        // A caller who says that there is no header vouches for any row of the full length.
        let is_vouched_for = reading.header == Some(false) && cells.len() == example.len();
        cutter.separator != b' '
            && !is_vouched_for
            && count_filled(&cells) == 1
            && cells[0].is_name()
            && count_filled(&example) > 1
    };
    rows[..rows.len() - 1]
        .iter()
        .take_while(|row| row.is_blank() || is_title(row))
        .count()
}

/// Programs for contests start a matrix with the number of its columns, or with both its sizes.
fn starts_with_sizes(cutter: &Cutter, rows: &[Row]) -> bool {
    let [first, .., last] = rows else {
        return false;
    };
    let last = cutter.cells(&last.text);
    let words = first
        .text
        .split([' ', '\t', ',', ';'])
        .filter(|word| !word.is_empty());
    let Ok(sizes) = words.map(str::parse).collect::<Result<Vec<usize>, _>>() else {
        return false;
    };

    let width = last.len();
    let height = rows.len() - 1;
    let do_fit = sizes == [width] || sizes == [width, height] || sizes == [height, width];
    do_fit && sizes.len() < width && count_names(&last) == 0
}

/// A line that starts with `#` is a comment, unless it has the cells of a row, or is the header.
fn drop_comments(cutter: &Cutter, rows: &mut Vec<Row>, expects_header: bool) {
    let mut written = rows.iter().rev().filter(|row| !row.is_blank());
    let example = written
        .clone()
        .find(|row| !row.is_hashed())
        .or_else(|| written.next());
    let width = example.map_or(0, |row| cutter.shapes(&row.text).len());
    let is_comment = |row: &Row| row.is_hashed() && !has_values(cutter, row, width);

    let first = rows
        .iter()
        .position(|row| !row.is_blank() && !is_comment(row))
        .unwrap_or(rows.len());
    let starts_with_values = rows
        .get(first)
        .is_none_or(|row| has_values(cutter, row, width));

    // The comment just above the values may be their header.
    let mut header_line = None;
    if starts_with_values && let Some(above) = rows[..first].iter_mut().rfind(|row| !row.is_blank())
    {
        // People head a column of row numbers with `#`, and NumPy writes a header as a comment.
        let cells = cutter.shapes(&above.text);
        let heads_row_numbers = cutter.separator != b' '
            && cells[0].text == "#"
            && cells.len() == width
            && extent(&cells) > 1;
        let uncommented = above.text.replacen('#', " ", 1);
        if heads_row_numbers {
            header_line = Some(above.line);
        } else if expects_header && cutter.shapes(&uncommented).len() == width {
            above.text = uncommented;
        }
    }
    rows.retain(|row| !is_comment(row) || header_line == Some(row.line));
}

/// Whether a row has values after its first cell. `0, 1` and `,,x` are bits, and `2.50,,` is a cost beside zeros; but `,,,` only
/// pads a comment.
fn has_values(cutter: &Cutter, row: &Row, width: usize) -> bool {
    let cells = cutter.shapes(&row.text);
    let Some((first, rest)) = cells.split_first() else {
        return false;
    };
    if cutter.separator == b' ' && first.text == "#" {
        return false;
    }
    if cutter.values == Values::Names {
        let is_prose = first.text.starts_with("# ") && row.text.contains(", ");
        return cells.len() == width && count_filled(rest) > 0 && !is_prose;
    }

    let has_figures = rest
        .iter()
        .any(|cell| cell.is_written_bit() || cell.number().is_some());
    let are_all_bits = count_names(rest) == 0;
    let is_full_with_bits = cells.len() == width && count_names(rest) < rest.len();
    has_figures && (are_all_bits || is_full_with_bits)
}
