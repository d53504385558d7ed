//! A table as the reader sees it, to show to someone who has yet to say what its columns hold.

use std::io::BufRead;

use serde::Serialize;

use super::bounds::Sides;
use super::layout::{Layout, Role};
use super::row::Row;
use super::table::Table;
use crate::format::reading::{Reading, Syntax};
use crate::text::Cell;

/// The columns of a table, and the rows at its ends. From [`Reading::outline`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// Whether the first row is taken as the header.
    pub has_header: bool,
    /// The columns.
    pub columns: Vec<Column>,
    /// The cells of the first rows below the header, and those of the last. Rows of bounds are among them.
    pub ends: [Vec<Vec<String>>; 2],
    /// How many rows lie between those.
    pub left_out: usize,
}

/// A column of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// Its heading, which may be empty.
    pub heading: String,
    /// What it is taken to hold.
    pub role: Role,
    /// Whether it is taken as an item, but has a cell that no item can have.
    pub is_misread: bool,
    /// Whether all its cells are numbers or blank.
    pub is_numeric: bool,
}

pub(in crate::format) fn outline(
    reader: impl BufRead,
    reading: &Reading,
    rows_at_each_end: usize,
) -> Option<Outline> {
    let mut table = Table::read(reader, reading).ok()?;
    let mut rows = table.rows.clone();
    // A fault here is for `read` to tell, and the table is then shown with what is known.
    _ = Sides::take(&mut table, reading);
    let first = table.rows.first()?;
    let layout = Layout::infer(&table, reading).unwrap_or_else(|_| unsettled(&table, reading));
    let is_below = |row: &Row| !row.is_blank() && (layout.header.is_none() || row.line != first.line);
    let column = |(at, &role): (usize, &Role)| {
        let heading = layout.header.as_ref().map_or(String::new(), |header| header[at].text.to_string());
        Column { heading, role, is_misread: false, is_numeric: true }
    };
    let mut columns = Vec::from_iter(layout.roles.iter().enumerate().map(column));
    for row in table.rows.iter().filter(|row| is_below(row)) {
        for (column, cell) in columns.iter_mut().zip(table.cutter.cells(&row.text)) {
            let is_numeric = cell.is_empty() || cell.is_figure();
            let fits = match reading.syntax {
                Some(Syntax::Assignment) => is_numeric,
                _ if reading.amounts => cell.whole().is_some(),
                _ => cell.bit().is_some(),
            };
            column.is_numeric &= is_numeric;
            column.is_misread |= column.role == Role::Item && !fits;
        }
    }
    rows.retain(is_below);
    let (top, rest) = rows.split_at(rows_at_each_end.min(rows.len()));
    let (middle, bottom) = rest.split_at(rest.len().saturating_sub(rows_at_each_end));
    let cells =
        |row: &Row| table.cutter.cells(&row.text).into_iter().map(|cell| cell.text.into_owned()).collect();
    let ends = [top, bottom].map(|rows| rows.iter().map(cells).collect());
    Some(Outline { has_header: layout.header.is_some(), columns, ends, left_out: middle.len() })
}

/// For a table whose layout is in doubt: every column is an item, unless the reading says otherwise.
fn unsettled<'a>(table: &'a Table, reading: &Reading) -> Layout<'a> {
    let width = table.rows.iter().map(|row| table.cutter.cells(&row.text).len()).max().unwrap_or(0);
    let mut top = table.cutter.cells(&table.rows[0].text);
    top.resize(width, Cell::default());
    let header = reading.header.unwrap_or_else(|| top.iter().skip(1).any(Cell::is_word)).then_some(top);
    let mut layout = Layout { header, roles: vec![Role::Item; width], ..Layout::default() };
    _ = layout.assign_named(width, reading);
    layout
}
