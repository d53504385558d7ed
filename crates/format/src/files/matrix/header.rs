//! Whether the first row of a matrix names its columns.
//!
//! Names above bits leave no doubt. The rest of this file is about headers that are numbers, as pandas writes them, and about
//! first rows that have a label, or a slip.

use foldhash::HashSet;

use super::census::Census;
use crate::files::names::position;
use crate::files::reading::Reading;
use crate::files::table::cell::count_names;
use crate::text::Cell;

/// The first row of a matrix, and the census of the rows below it.
pub(super) struct FirstRow<'a> {
    pub cells: &'a [Cell<'a>],
    pub columns: &'a [Census<'a>],
    pub reading: &'a Reading,
}

impl FirstRow<'_> {
    pub fn is_header(&self) -> bool {
        if self.reading.amounts {
            self.heads_amounts()
        } else {
            self.heads_bits()
        }
    }

    /// Whether the rows below reach this column, and its census passes a test.
    fn column_is(&self, at: usize, is: impl Fn(&Census<'_>) -> bool) -> bool {
        self.columns.get(at).is_some_and(is)
    }

    /// Any number can be an amount, so a header has words above those, or is as pandas writes it.
    fn heads_amounts(&self) -> bool {
        let is_given_as_labels = |at: usize| {
            let mut labels = self.reading.labels.iter().flatten();
            labels.any(|text| position(text) == Some(at))
        };
        let is_word_above_amounts = |(at, cell): (usize, &Cell<'_>)| {
            let is_above_labels =
                || is_given_as_labels(at) || self.column_is(at, |column| column.is_labels());
            cell.is_name() && !cell.is_figure() && !is_above_labels()
        };
        if self.cells.iter().enumerate().any(is_word_above_amounts) {
            return true;
        }

        let [corner, rest @ ..] = self.cells else {
            return false;
        };
        let has_corner =
            !rest.is_empty() && corner.is_empty() && self.column_is(0, |column| column.is_full());
        has_corner && (self.columns[0].is_named() || counts_from(rest, 0))
    }

    fn heads_bits(&self) -> bool {
        let above_costs = self
            .reading
            .costs
            .as_deref()
            .and_then(position)
            .and_then(|at| self.cells.get(at));
        let starts_with_hash = self.cells.len() > 1 && self.cells[0].text == "#";
        if above_costs.is_some_and(Cell::is_word) || starts_with_hash {
            return true;
        }

        let headings = self.above_bits();
        // `x` is a one, but beside a name it is a name too.
        let may_be_name = |cell: &Cell<'_>| cell.is_name() || cell.is_mark() || cell.is_empty();
        match count_names(&headings) {
            0 => self.are_bits_a_header(&headings),
            _ if headings.iter().all(may_be_name) => true,
            // A single name beside 0s and 1s may be a slip.
            1 => {
                are_distinct(&headings) && (is_numbered(&headings) || self.has_corner_above_names())
            }
            _ => are_distinct(&headings),
        }
    }

    /// Cells that could be bits are a header beside a word such as `id`, or if the bits below are written in another way.
    fn are_bits_a_header(&self, headings: &[Cell<'_>]) -> bool {
        let has_word = self.cells.iter().any(Cell::is_word);
        if headings.is_empty() {
            return has_word;
        }
        if is_numbered(headings) && self.cells.iter().any(Cell::is_index_name) {
            return true;
        }
        if !are_distinct(headings) {
            return false;
        }

        let labels = if self.has_corner() { 1 } else { 0 };
        let below = self.columns.get(labels..).unwrap_or(&[]);
        if counts_from(headings, 0) {
            let are_zeros_written = below.iter().any(|column| column.zeros > 0);
            let is_written_otherwise = if are_zeros_written {
                below.iter().all(|column| column.digits == 0)
            } else {
                self.cells[0].is_empty() && count_names(self.cells) == 0
            };
            return self.has_corner() || is_written_otherwise;
        }

        // A lone `x` is a name if no column below has an `x` for a one.
        if let [only] = headings {
            let uses_marks = |column: &Census<'_>| column.marks > 0 && column.names == 0;
            return only.is_mark() && has_word && !below.iter().any(uses_marks);
        }
        self.has_corner_above_names()
    }

    /// The cells that stand above columns of bits.
    fn above_bits(&self) -> Vec<Cell<'_>> {
        let named = HashSet::from_iter(self.reading.columns().filter_map(|text| position(text)));
        let is_lone_labelled_row =
            self.columns.is_empty() && self.cells.len() > 2 && count_names(&self.cells[1..]) == 0;
        let is_first_labels = self.has_corner() || is_lone_labelled_row;
        let holds_bits = |&at: &usize| {
            let is_labels = (at == 0 && is_first_labels)
                || named.contains(&at)
                || self.column_is(at, |column| column.is_labels());
            let is_spacer =
                self.cells[at].is_empty() && !self.column_is(at, |column| column.filled > 0);
            !is_labels && !is_spacer
        };
        (0..self.cells.len())
            .filter(holds_bits)
            .map(|at| self.cells[at].clone())
            .collect()
    }

    /// Whether the first cell is a blank or a word such as `id`, above a full column. That column then surely numbers the rows.
    fn has_corner(&self) -> bool {
        let numbers_the_rows =
            |column: &Census<'_>| column.is_full() && (column.is_labels() || column.is_distinct());
        self.cells.len() > 1
            && (self.cells[0].is_empty() || self.cells[0].is_index_name())
            && self.columns.first().is_none_or(numbers_the_rows)
    }

    fn has_corner_above_names(&self) -> bool {
        self.has_corner() && self.column_is(0, |column| column.names > 0)
    }
}

/// Whether the cells count up from 0 or from 1.
fn is_numbered(cells: &[Cell<'_>]) -> bool {
    counts_from(cells, 0) || counts_from(cells, 1)
}

fn counts_from(cells: &[Cell<'_>], first: usize) -> bool {
    cells
        .iter()
        .zip(first..)
        .all(|(cell, number)| cell.text.parse() == Ok(number))
}

/// Whether the cells all differ, and none is empty.
fn are_distinct(cells: &[Cell<'_>]) -> bool {
    HashSet::from_iter(cells.iter().map(|cell| &cell.text)).len() == cells.len()
        && !cells.iter().any(Cell::is_empty)
}
