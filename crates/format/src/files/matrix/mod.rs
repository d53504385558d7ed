//! The reader of matrices, as spreadsheets, pandas and NumPy write them. A column is an item, and a row is an option.
//!
//! `layout` says what the columns hold, `doubts` refuses what could be meant in another way, and this file makes the problem.

mod census;
mod doubts;
mod header;
pub(super) mod layout;
pub(super) mod remedies;

use std::io::BufRead;

use super::document::{Document, Sheet};
use super::fault::Fault;
use super::reading::{Reading, Syntax};
use super::table::bounds::StatedBounds;
use super::table::layout::{Layout, Role};
use super::table::row::{Cutter, Row, Values};
use super::table::{Table, cell, costs};
use crate::text::{Cell, ReadError};
use dlx_links::{Bounds, Entry, ItemId, OptionId};

/// Whether a line could be a row of a matrix: with some separator, at least as many of its cells are bits as are not.
pub(super) fn may_be_row(line: &str) -> bool {
    let is_row_with = |&separator: &u8| {
        let cells = Cutter::new(separator).cells(line);
        2 * cell::count_names(&cells) <= cells.len()
    };
    let is_packed = line.trim().bytes().all(|byte| b"01".contains(&byte));
    is_packed || b" \t;,".iter().any(is_row_with)
}

pub(super) fn read(reader: impl BufRead, reading: &Reading) -> Result<Document, ReadError<Fault>> {
    let mut table = Table::read(reader, reading, Values::of(Syntax::Matrix, reading))?;
    if reading.choices.is_some() {
        return Err(table.top().fault(None, Fault::NoChoices));
    }
    let stated = StatedBounds::take(&mut table, reading)?;
    let layout = layout::infer(&table, reading)?;
    if !layout.roles.contains(&Role::Item) {
        return Err(table.top().fault(None, Fault::NoItems));
    }
    let document = document(&table, &layout, &stated)
        .map_err(|error| doubts::doubt_behind(error, &table, &layout, reading))?;
    doubts::check(&table, &layout, reading)?;
    Ok(document)
}

/// The problem of a matrix whose layout is known.
pub(super) fn document(
    table: &Table,
    layout: &Layout<'_>,
    stated: &StatedBounds<'_>,
) -> Result<Document, ReadError<Fault>> {
    let sheet = Sheet {
        separator: table.cutter.separator,
        is_packed: table.cutter.is_packed,
        header: layout.headings(),
        labels: layout.columns(Role::Labels).collect(),
        items: layout.columns(Role::Item).collect(),
    };
    let mut document = Document {
        syntax: Some(Syntax::Matrix),
        ..Document::default()
    };
    let names = layout.item_names();
    let bounds = stated.of_items(table, &names, Some(&sheet.items), Bounds::exactly(1))?;
    for ((name, bounds), &column) in names.iter().zip(bounds).zip(&sheet.items) {
        document
            .add_item(name, bounds)
            .map_err(|fault| table.top().fault(layout.heading(column), fault))?;
    }

    let width = layout.roles.len();
    let column_of_costs = layout.columns(Role::Costs).next();
    let mut priced = Vec::new();
    for row in options(table, layout) {
        let mut cells = cells_of(table, row, width)?;
        add_option(&mut document, &sheet, row, &cells, table.cutter.values)?;
        if let Some(column) = column_of_costs {
            priced.push((row, cells.swap_remove(column)));
        }
    }

    let (costs, decimals) = costs::read(&priced, sheet.separator)?;
    for (option, cost) in costs.into_iter().enumerate() {
        document
            .builder
            .set_signed_cost(OptionId::new(option), cost)
            .expect("the option has been added");
    }
    Ok(Document {
        sheet: Some(sheet),
        decimals,
        ..document
    })
}

/// The cells of a row, which must have at least `width`. A blank row has as many as it needs.
fn cells_of<'a>(
    table: &Table,
    row: &'a Row,
    width: usize,
) -> Result<Vec<Cell<'a>>, ReadError<Fault>> {
    if row.is_blank() {
        return Ok(vec![Cell::default(); width]);
    }
    let cells = table.cutter.cells(&row.text);
    if cells.len() < width {
        return Err(row.wrong_length(cells.len(), width));
    }
    Ok(cells)
}

/// Adds the option of a row, with its labels but without its cost.
fn add_option(
    document: &mut Document,
    sheet: &Sheet,
    row: &Row,
    cells: &[Cell<'_>],
    values: Values,
) -> Result<(), ReadError<Fault>> {
    let under_items = sheet.items.iter().map(|&column| &cells[column]);
    let entries = entries(row, under_items, values)?;
    document
        .builder
        .option(entries)
        .map_err(|error| row.fault(None, error.into()))?;
    document.record_option(&row.text, row.line);

    let labels = sheet
        .labels
        .iter()
        .map(|&column| cells[column].text.to_string());
    document.labels.push(labels.collect());
    Ok(())
}

/// The rows that are options. A row of empty cells is one with no items, unless it also lacks what the others have beside their items.
fn options<'t>(table: &'t Table, layout: &Layout<'_>) -> impl Iterator<Item = &'t Row> {
    let has_only_items = layout.roles.iter().all(|&role| role == Role::Item);
    let may_be_all_tabs = layout.is_bare && table.cutter.separator == b'\t';
    let is_option = move |row: &&Row| {
        let has_empty_cells = may_be_all_tabs || !row.text.trim().is_empty();
        !row.is_blank() || (has_only_items && has_empty_cells)
    };
    let margin = if layout.is_bare {
        &table.margin[..]
    } else {
        &[]
    };
    let below_header = table.below_header(layout.header.is_some());
    margin.iter().chain(below_header).filter(is_option)
}

/// The entries of the option that has these cells under the items.
fn entries<'a>(
    row: &Row,
    cells: impl Iterator<Item = &'a Cell<'a>>,
    values: Values,
) -> Result<Vec<Entry>, ReadError<Fault>> {
    let mut entries = Vec::new();
    for (item, cell) in cells.enumerate() {
        let amount = match values {
            Values::Bits => cell.bit().map(u32::from).ok_or(Fault::Cell),
            _ => cell.whole().ok_or(Fault::Whole),
        };
        let amount = amount.map_err(|fault| row.fault(Some(cell), fault))?;
        if amount > 0 {
            entries.push(ItemId::new(item).times(amount));
        }
    }
    Ok(entries)
}
