//! Inferring the layout of a matrix: first its header, then its width, then which columns hold labels.

use super::census::{Census, add_row};
use super::header::FirstRow;
use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::Reading;
use crate::files::table::Table;
use crate::files::table::cell::extent;
use crate::files::table::layout::{Layout, Role};
use crate::text::{Cell, ReadError};

/// The layout of a matrix, as far as the reading leaves it open.
pub(in crate::files) fn infer<'a>(
    table: &'a Table,
    reading: &Reading,
) -> Result<Layout<'a>, ReadError<Fault>> {
    let mut columns = Vec::new();
    for row in table.body(true) {
        add_row(&mut columns, table.cutter.shapes(&row.text));
    }
    let extents = Extents::of(&columns);
    let first = table.cutter.cells(&table.top().text);
    let header = header(table, &first, &columns, extents, reading)?;
    if header.is_none() {
        add_row(&mut columns, table.cutter.shapes(&table.top().text));
    }

    let top = header.as_ref().unwrap_or(&first);
    let mut width = extents.filled.max(extent(top)).max(1);
    // Blank columns may follow those, if every row has them.
    let written_below = extents.written.unwrap_or(usize::MAX);
    let written = written_below.min(top.len()).max(width);
    let is_bare = header.is_none() && columns.iter().all(|column| column.zeros == 0);
    if is_bare && written > width {
        if reading.labels.is_none() {
            let doubt = blank_columns(width..written);
            return Err(table.top().fault(top.get(width), doubt.into()));
        }
        width = written;
    }
    columns.resize_with(width, Census::default);

    let mut layout = Layout {
        header,
        roles: vec![Role::Item; width],
        is_bare,
    };
    if let Some(header) = &mut layout.header {
        header.resize(width, Cell::default());
    }
    mark_spacers(&mut layout, &columns, reading);
    layout
        .assign_named(written, reading)
        .map_err(|fault| table.top().fault(None, fault))?;
    if reading.labels.is_none() {
        if reading.amounts {
            count_measures_as_amounts(&mut columns);
        }
        mark_leading_labels(table, &mut layout, &columns)?;
        mark_trailing_labels(&mut layout, &columns);
    }
    Ok(layout)
}

/// How far the rows below the first reach.
#[derive(Clone, Copy)]
struct Extents {
    /// The columns that every row has, unless there are no rows.
    written: Option<usize>,
    /// The columns up to the last that has something in it.
    filled: usize,
}

impl Extents {
    fn of(columns: &[Census<'_>]) -> Self {
        let reached_by = |rows: usize| {
            columns
                .iter()
                .take_while(|column| column.cells == rows)
                .count()
        };
        Self {
            written: columns.first().map(|first| reached_by(first.cells)),
            filled: columns
                .iter()
                .rposition(|column| column.filled > 0)
                .map_or(0, |last| last + 1),
        }
    }
}

/// The header, if the first row is one. R writes no cell above the labels, and that is then put in.
fn header<'a>(
    table: &Table,
    first: &[Cell<'a>],
    columns: &[Census<'_>],
    extents: Extents,
    reading: &Reading,
) -> Result<Option<Vec<Cell<'a>>>, ReadError<Fault>> {
    let width = extents.filled;
    let starts_with_labels =
        || (columns[0].names > 0 && columns[0].is_distinct()) || columns[0].is_named();
    let lacks_corner = extents.written == Some(width)
        && width == extent(first).max(1) + 1
        && (table.cutter.separator == b' ' || starts_with_labels());
    let mut header = first.to_vec();
    if lacks_corner {
        header.insert(0, Cell::default());
    }

    let is_header = |cells| {
        let row = FirstRow {
            cells,
            columns,
            reading,
        };
        row.is_header()
    };
    let has_header = reading.header.unwrap_or_else(|| {
        reading.names_columns()
            || is_header(first)
            || (lacks_corner && first.len() < width && is_header(&header))
    });
    if has_header && header.len() < width {
        let expected = if lacks_corner { width - 1 } else { width };
        return Err(table.top().wrong_length(first.len(), expected));
    }
    Ok(has_header.then_some(header))
}

/// Where zeros are written as empty cells, a blank column at the end looks just like a spreadsheet's padding.
fn blank_columns(columns: std::ops::Range<usize>) -> Doubt {
    let number = columns.start + 1;
    let positions = columns.map(|column| (column + 1).to_string()).collect();
    Doubt::new(format!(
        "column {number} is blank: it could be an item that no option covers, or no part of the matrix"
    ))
    .or("it is no part of the matrix", Setting::Labels(positions))
    .or("it is an item", Setting::Labels(Vec::new()))
}

/// A spacer is an empty column that the header does not name. Without a header, it is one at the left margin.
fn mark_spacers(layout: &mut Layout<'_>, columns: &[Census<'_>], reading: &Reading) {
    let margin = columns
        .iter()
        .take_while(|column| column.filled == 0)
        .count();
    for (at, column) in columns.iter().enumerate() {
        let is_spacer = match &layout.header {
            Some(header) => header[at].is_empty() && column.filled == 0,
            None => at < margin && !layout.is_bare && reading.labels.is_none(),
        };
        if is_spacer {
            layout.roles[at] = Role::Spacer;
        }
    }
}

/// After the first column, cells such as `3kg` are amounts with a unit. They are then a fault, and not labels.
fn count_measures_as_amounts(columns: &mut [Census<'_>]) {
    for column in columns.iter_mut().skip(1) {
        if column.measures == column.names {
            column.names = 0;
        }
    }
}

/// Labels stand to the left of the items. Only the first of them can be numbers, since others could be costs.
fn mark_leading_labels(
    table: &Table,
    layout: &mut Layout<'_>,
    columns: &[Census<'_>],
) -> Result<(), ReadError<Fault>> {
    let undecided = Vec::from_iter(
        layout
            .columns(Role::Item)
            .filter(|&at| at + 1 < columns.len()),
    );
    for &at in &undecided {
        let column = &columns[at];
        let is_first = at == undecided[0];
        let is_labels = match layout.header.as_ref().map(|header| &header[at]) {
            Some(heading) if heading.is_empty() && !is_first && column.names == 0 => {
                let doubt = unnamed_column(layout, at);
                return Err(table.top().fault(Some(heading), doubt.into()));
            }
            Some(heading) if heading.is_empty() => true,
            Some(heading) if heading.is_index_name() => {
                column.is_named() || (column.cells > 1 && column.is_distinct())
            }
            _ => column.is_labels() && (is_first || column.words > 0),
        };
        if !is_labels {
            break;
        }
        layout.roles[at] = Role::Labels;
    }
    Ok(())
}

fn unnamed_column(layout: &Layout<'_>, at: usize) -> Doubt {
    let number = at + 1;
    let cause = format!("column {number} has no name: it could be an item, or more labels");
    Doubt::new(cause)
        .or(
            "it holds labels",
            Setting::Labels(layout.labels_with(&[at])),
        )
        .or("it is an item", Setting::Labels(layout.labels_with(&[])))
}

/// A last column of distinct words holds labels too.
fn mark_trailing_labels(layout: &mut Layout<'_>, columns: &[Census<'_>]) {
    let last = columns.len() - 1;
    let column = &columns[last];
    let has_distinct_words =
        column.words > 0 && column.names > 1 && column.is_named() && column.is_distinct();
    let follows_items =
        layout.roles[..last].contains(&Role::Item) && layout.roles[last] == Role::Item;
    if follows_items && has_distinct_words && column.is_labels() {
        layout.roles[last] = Role::Labels;
    }
}
