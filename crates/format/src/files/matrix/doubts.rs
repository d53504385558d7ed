//! Matrices that read without a fault, but that could as well be meant in another way.

use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::Reading;
use crate::files::table::layout::{Layout, Role};
use crate::files::table::suspects::{self, Line, Scrutiny};
use crate::files::table::{Table, questions};
use crate::text::{Cell, ReadError};

type Checked = Result<(), ReadError<Fault>>;

/// Fails with the first doubt that the reading has not settled.
pub(super) fn check(table: &Table, layout: &Layout<'_>, reading: &Reading) -> Checked {
    if reading.header.is_none() {
        check_header(table, layout)?;
    }
    if !reading.keeps_other_rows() {
        check_rows(table, layout, reading)?;
    }
    if reading.labels.is_none() {
        check_first_column(table, layout)?;
        if reading.amounts {
            check_columns_of_amounts(table, layout)?;
        }
    }
    Ok(())
}

/// A row of totals or of bounds often has a cell that no option can have, such as a 2. If that is
/// the `error`, this gives the doubt about the row, which says what to do. Any other error stays.
pub(super) fn doubt_behind(
    error: ReadError<Fault>,
    table: &Table,
    layout: &Layout<'_>,
    reading: &Reading,
) -> ReadError<Fault> {
    // While the syntax is still being guessed, a doubt would count as a sign of a matrix.
    let is_known_matrix = reading.syntax.is_some() || reading.is_described();
    if let ReadError::Fault(cell, _) = &error
        && is_known_matrix
        && !reading.keeps_other_rows()
        && let Err(ReadError::Fault(row, doubt)) = check_rows(table, layout, reading)
        && row.line == cell.line
    {
        return ReadError::Fault(row, doubt);
    }
    error
}

/// Fails if a first row of `0,1` may be a header, or if a heading looks like an item of DLX text with bounds.
fn check_header(table: &Table, layout: &Layout<'_>) -> Checked {
    let first = table.cutter.cells(&table.top().text);
    if layout.header.is_none() && first.iter().map(|cell| &cell.text).eq(["0", "1"]) {
        let doubt = Doubt::of_header(
            "this could be an option, or the header that pandas writes for two columns",
        );
        return Err(table.top().fault(None, doubt.into()));
    }

    let has_bounds = |heading: &&Cell<'_>| {
        let Some((before, _)) = heading.text.split_once('|') else {
            return false;
        };
        before
            .trim()
            .chars()
            .all(|c| c == ':' || c.is_ascii_digit())
    };
    let Some(heading) = layout
        .columns(Role::Item)
        .filter_map(|at| layout.heading(at))
        .find(has_bounds)
    else {
        return Ok(());
    };
    let cause = format!(
        "the heading `{}` is written like an item with bounds, but `|` has no meaning in a matrix: give the bounds in a row or a file of their own",
        heading.text
    );
    let doubt = Doubt::new(cause).or("it is only a name", Setting::Header(true));
    Err(table.top().fault(Some(heading), doubt.into()))
}

/// A row of totals or of bounds would pass for an option.
fn check_rows(table: &Table, layout: &Layout<'_>, reading: &Reading) -> Checked {
    let Some(label) = layout.columns(Role::Labels).next() else {
        return Ok(());
    };
    let rows = Vec::from_iter(table.body(layout.header.is_some()));
    // The numbers of a matrix of bits tell nothing, and there may be very many.
    let (items, scrutiny) = if reading.amounts {
        (Vec::from_iter(layout.columns(Role::Item)), Scrutiny::Sums)
    } else {
        (Vec::new(), Scrutiny::Names)
    };
    let line = |cells: Vec<Cell<'_>>| {
        let scores = items.iter().map(|&at| cells.get(at)?.figure()).collect();
        Line::new(cells.get(label).map_or("", |cell| &cell.text), scores)
    };
    let lines = Vec::from_iter(rows.iter().map(|row| line(table.cutter.cells(&row.text))));

    let Some(suspect) = suspects::row(&lines, scrutiny) else {
        return Ok(());
    };
    let row = rows[suspect.at];
    let cells = table.cutter.cells(&row.text);
    Err(questions::about_row(
        table,
        row,
        cells.get(label),
        &suspect,
        reading,
    ))
}

/// Where the bits are `True` and `False`, a first column of 0 and 1 may be the index of two rows.
fn check_first_column(table: &Table, layout: &Layout<'_>) -> Checked {
    let Some(first) = layout.columns(Role::Item).next() else {
        return Ok(());
    };
    let last_row = table.cutter.cells(&table.rows[table.rows.len() - 1].text);
    let is_spelt =
        |cell: &Cell<'_>| !cell.is_name() && cell.number().is_none() && cell.text.len() > 1;
    let starts_with_number = last_row
        .get(first)
        .is_some_and(|cell| cell.number().is_some());
    let ends_with_word = last_row.get(layout.roles.len() - 1).is_some_and(is_spelt);
    if starts_with_number && ends_with_word {
        let reason = "has numbers where other columns have words";
        return Err(questions::about_columns(table, layout, &[first], reason));
    }
    Ok(())
}

/// IDs and totals would pass for amounts.
fn check_columns_of_amounts(table: &Table, layout: &Layout<'_>) -> Checked {
    let items = Vec::from_iter(layout.columns(Role::Item));
    let rows = Vec::from_iter(
        table
            .body(layout.header.is_some())
            .map(|row| table.cutter.cells(&row.text)),
    );
    let line = |&at: &usize| {
        let scores = rows.iter().map(|cells| cells.get(at)?.figure()).collect();
        Line::new(layout.heading_text(at), scores)
    };
    let lines = Vec::from_iter(items.iter().map(line));

    let suspects = suspects::columns(&lines, Scrutiny::Sums);
    let Some(first) = suspects.first() else {
        return Ok(());
    };
    let columns = Vec::from_iter(suspects.iter().map(|suspect| items[suspect.at]));
    Err(questions::about_columns(
        table,
        layout,
        &columns,
        first.reason,
    ))
}
