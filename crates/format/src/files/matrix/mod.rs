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
use super::table::bounds::Sides;
use super::table::layout::{Layout, Role};
use super::table::row::{Cutter, Row, Values};
use super::table::{Table, cell, costs};
use crate::text::{Cell, ReadError};
use dlx_links::{Bounds, Entry, ItemId, OptionId};

/// Whether a line could be a row of a matrix: with some separator, at least as many of its cells are bits as are not.
pub(super) fn may_be_row(line: &str) -> bool {
    let is_row = |cells: Vec<Cell<'_>>| 2 * cell::names(&cells) <= cells.len();
    b" \t;,"
        .iter()
        .any(|&separator| is_row(Cutter::new(separator).cells(line)))
        || line.trim().bytes().all(|byte| b"01".contains(&byte))
}

pub(super) fn read(reader: impl BufRead, reading: &Reading) -> Result<Document, ReadError<Fault>> {
    let mut table = Table::read(reader, reading, Values::of(Syntax::Matrix, reading))?;
    if reading.choices.is_some() {
        return Err(table.top().fault(None, Fault::NoChoices));
    }
    let sides = Sides::take(&mut table, reading)?;
    let layout = layout::infer(&table, reading)?;
    if !layout.roles.contains(&Role::Item) {
        return Err(table.top().fault(None, Fault::NoItems));
    }
    let document = document(&table, &layout, &sides)?;
    doubts::check(&table, &layout, reading)?;
    Ok(document)
}

pub(super) fn document(
    table: &Table,
    layout: &Layout<'_>,
    sides: &Sides<'_>,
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
    let bounds = sides.of_items(table, &names, Some(&sheet.items), Bounds::exactly(1))?;
    for ((name, bounds), &column) in names.iter().zip(bounds).zip(&sheet.items) {
        document
            .add_item(name, bounds)
            .map_err(|fault| table.top().fault(layout.heading(column), fault))?;
    }

    let width = layout.roles.len();
    let column_of_costs = layout.columns(Role::Costs).next();
    let mut priced = Vec::new();
    for row in options(table, layout) {
        let mut cells = if row.is_blank() {
            vec![Cell::default(); width]
        } else {
            table.cutter.cells(&row.text)
        };
        if cells.len() < width {
            return Err(row.fault(
                None,
                Fault::RowLength {
                    found: cells.len(),
                    expected: width,
                },
            ));
        }
        let entries = entries(
            row,
            sheet.items.iter().map(|&column| &cells[column]),
            table.cutter.values,
        )?;
        document
            .builder
            .option(entries)
            .map_err(|error| row.fault(None, error.into()))?;
        document.record_option(&row.text, row.line);
        document.labels.push(
            sheet
                .labels
                .iter()
                .map(|&column| cells[column].text.to_string())
                .collect(),
        );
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

/// The rows that are options. A row of empty cells is one with no items, unless it also lacks what the others have beside their items.
fn options<'t>(table: &'t Table, layout: &Layout<'_>) -> impl Iterator<Item = &'t Row> {
    let has_only_items = layout.roles.iter().all(|&role| role == Role::Item);
    let may_be_all_tabs = layout.is_bare && table.cutter.separator == b'\t';
    let is_option = move |row: &&Row| {
        !row.is_blank() || has_only_items && (may_be_all_tabs || !row.text.trim().is_empty())
    };
    let margin = if layout.is_bare {
        &table.margin[..]
    } else {
        &[]
    };
    margin
        .iter()
        .chain(&table.rows[usize::from(layout.header.is_some())..])
        .filter(is_option)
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
