//! A table as the reader sees it, to show to someone who has yet to say what its columns hold.

use serde::Serialize;

use super::doubt::Doubt;
use super::fault::Fault;
use super::reading::{Reading, Syntax};
use super::table::Table;
use super::table::bounds::{StatedBounds, row_reference};
use super::table::layout::{Layout, Role};
use super::table::row::Row;
use super::table::score::Score;
use super::{matrix, sheet};
use crate::text::{Cell, ReadError};

/// The columns of a table, and the rows at its ends. From [`Reading::outline`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// What it is read as.
    pub syntax: Syntax,
    /// Whether the first row is taken as the header.
    pub has_header: bool,
    /// The columns.
    pub columns: Vec<Column>,
    /// The first rows below the header, and the last. Rows of bounds and skipped rows are among them.
    pub ends: [Vec<OutlinedRow>; 2],
    /// How many rows lie between those.
    pub left_out: usize,
    /// What must be settled before it can be read.
    pub doubt: Option<Doubt>,
    /// The things of a sheet, once it reads without a fault.
    pub things: Vec<String>,
    /// Whether that sheet has scores, of which a high one may be good as well as a low one. Places and ticks are no such scores.
    pub has_scores: bool,
}

/// A column of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// Its heading, which may be empty.
    pub heading: String,
    /// How a [`Reading`] can give it.
    pub reference: String,
    /// What it is taken to hold.
    pub role: Role,
    /// Whether it is taken as an item, but has a cell that no item can have.
    pub is_misread: bool,
    /// Whether all its cells are numbers or blank.
    pub is_numeric: bool,
}

/// A row of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlinedRow {
    /// Its cells.
    pub cells: Vec<String>,
    /// How a [`Reading`] can give it.
    pub reference: String,
}

pub(super) fn outline(
    text: &str,
    syntax: Syntax,
    reading: &Reading,
    rows_at_each_end: usize,
) -> Option<Outline> {
    let mut table = sheet::table(text.as_bytes(), syntax, reading).ok()?;
    let header_line = table.top().line;
    // One more is kept, since the first row may turn out to be the header.
    let (ends, left_out) = ends(&table, rows_at_each_end + 1);

    // A fault here is for `read` to tell, and the table is then shown with what is known.
    _ = StatedBounds::take(&mut table, reading);
    let layout = if syntax.is_sheet() {
        sheet::layout(&table, syntax, reading)
    } else {
        matrix::layout::infer(&table, reading)
    };
    let layout = layout.unwrap_or_else(|_| unsettled(&table, reading));
    let has_header = layout.header.is_some();

    let mut outline = Outline {
        syntax,
        has_header,
        columns: columns(&table, &layout),
        ends,
        left_out,
        doubt: None,
        things: Vec::new(),
        has_scores: false,
    };
    let starts_with_header = has_header && table.top().line == header_line;
    outline.trim(starts_with_header, rows_at_each_end);

    match reading.read(text.as_bytes()) {
        Ok(document) => {
            outline.things = document.summary.things;
            outline.has_scores = document.summary.has_scores;
        }
        Err(ReadError::Fault(_, Fault::Doubt(doubt))) => outline.doubt = Some(*doubt),
        Err(_) if syntax == Syntax::Matrix => {
            let (misread, doubt) = matrix::remedies::misread(&table, &layout, reading);
            for column in misread {
                outline.columns[column].is_misread = true;
            }
            outline.doubt = doubt;
        }
        Err(_) => {}
    }
    Some(outline)
}

impl Outline {
    /// Takes the header out of the first rows, and leaves so many at each end.
    fn trim(&mut self, starts_with_header: bool, rows_at_each_end: usize) {
        let [top, bottom] = &mut self.ends;
        let mut rows = std::mem::take(top);
        rows.append(bottom);
        if starts_with_header && !rows.is_empty() {
            rows.remove(0);
        }

        let top_end = rows_at_each_end.min(rows.len());
        *top = rows.drain(..top_end).collect();
        let bottom_start = rows.len().saturating_sub(rows_at_each_end);
        *bottom = rows.split_off(bottom_start);
        self.left_out += rows.len();
    }
}

/// So many rows from each end of a table, and how many lie between.
fn ends(table: &Table, count: usize) -> ([Vec<OutlinedRow>; 2], usize) {
    let rows = Vec::from_iter(table.body(false));
    let (top, rest) = rows.split_at(count.min(rows.len()));
    let (middle, bottom) = rest.split_at(rest.len().saturating_sub(count));
    let outlined = |row: &&Row| {
        let cells = table.cutter.cells(&row.text);
        let label = cells
            .iter()
            .find(|cell| cell.is_word() && Score::of(cell) == Score::Words);
        OutlinedRow {
            reference: row_reference(table, row, label.map_or("", |cell| &cell.text)),
            cells: cells.iter().map(|cell| cell.text.to_string()).collect(),
        }
    };
    let top = top.iter().map(outlined).collect();
    let bottom = bottom.iter().map(outlined).collect();
    ([top, bottom], middle.len())
}

fn columns(table: &Table, layout: &Layout<'_>) -> Vec<Column> {
    let column = |(at, &role): (usize, &Role)| Column {
        heading: layout.heading_text(at).to_owned(),
        reference: layout.reference(at),
        role,
        is_misread: false,
        is_numeric: true,
    };
    let mut columns = Vec::from_iter(layout.roles.iter().enumerate().map(column));
    for row in table.body(layout.header.is_some()) {
        for (column, cell) in columns.iter_mut().zip(table.cutter.cells(&row.text)) {
            if !cell.is_empty() && !cell.is_figure() {
                column.is_numeric = false;
            }
        }
    }
    columns
}

/// For a table whose layout is in doubt: every column is an item, unless the reading says otherwise.
fn unsettled<'a>(table: &'a Table, reading: &Reading) -> Layout<'a> {
    let width = table
        .rows
        .iter()
        .map(|row| table.cutter.cells(&row.text).len())
        .max()
        .unwrap_or(0);
    let mut top = table.cutter.cells(&table.top().text);
    top.resize(width, Cell::default());
    let has_header = reading
        .header
        .unwrap_or_else(|| top.iter().skip(1).any(Cell::is_word));
    let mut layout = Layout {
        header: has_header.then_some(top),
        roles: vec![Role::Item; width],
        is_bare: false,
    };
    _ = layout.assign_named(width, reading);
    layout
}
