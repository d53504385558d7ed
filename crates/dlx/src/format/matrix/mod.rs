//! The reader of matrices and assignments, as spreadsheets, pandas and NumPy write them.
//!
//! `table` finds the rows, `layout` says what they hold, and this file makes the problem of them.

mod assignment;
pub(super) mod bounds;
pub(super) mod cell;
mod costs;
pub(super) mod layout;
pub(super) mod outline;
pub(super) mod row;
pub(super) mod table;

use std::io::BufRead;

use self::bounds::Sides;
use self::layout::{Layout, Role};
use self::row::{Cutter, Row};
use self::table::Table;
use super::document::{Document, Sheet};
use super::fault::Fault;
use super::reading::{Reading, Syntax};
use crate::problem::{Bounds, ItemId, OptionId};
use crate::text::{Cell, ReadError};

/// Whether a line could be a row of a matrix: with some separator, at least as many of its cells are bits as are not.
pub(super) fn may_be_row(line: &str) -> bool {
    let is_row = |cells: Vec<Cell<'_>>| 2 * cell::names(&cells) <= cells.len();
    b" \t;,".iter().any(|&separator| is_row(Cutter::new(separator).cells(line)))
        || line.trim().bytes().all(|byte| b"01".contains(&byte))
}

pub(super) fn read(reader: impl BufRead, reading: &Reading) -> Result<Document, ReadError<Fault>> {
    let (mut table, is_assignment) =
        (Table::read(reader, reading)?, reading.syntax == Some(Syntax::Assignment));
    if is_assignment && (reading.costs.is_some() || reading.amounts) {
        return Err(table.rows[0].fault(None, Fault::Assignment));
    }
    let sides = Sides::take(&mut table, reading)?;
    let layout = Layout::infer(&table, reading)?;
    if !layout.roles.contains(&Role::Item) {
        return Err(table.rows[0].fault(None, Fault::NoItems));
    }
    if is_assignment {
        assignment::document(&table, &layout, &sides)
    } else {
        document(&table, &layout, &sides)
    }
}

pub(super) fn document(
    table: &Table,
    layout: &Layout<'_>,
    sides: &Sides,
) -> Result<Document, ReadError<Fault>> {
    let (top, separator, width) = (&table.rows[0], table.cutter.separator, layout.roles.len());
    let [items, labels, priced] =
        [Role::Item, Role::Labels, Role::Costs].map(|role| Vec::from_iter(layout.columns(role)));
    let mut document =
        Document { syntax: Some(Syntax::Matrix), warnings: layout.warnings.clone(), ..Document::default() };
    for ((name, heading), bounds) in layout.names().zip(sides.bounds(table, layout, Bounds::exactly(1))?) {
        document.builder.primary_with(bounds).map_err(|error| top.fault(heading, error.into()))?;
        document.name_item(&name).map_err(|fault| top.fault(heading, fault))?;
    }
    let header = layout.header.as_ref().map(|cells| cells.iter().map(|it| it.text.to_string()).collect());

    // A row of empty cells is an option with no items, unless it also lacks what the others have beside their items.
    let is_option = |row: &&Row| {
        !row.is_blank()
            || items.len() == width && (layout.is_bare && separator == b'\t' || !row.text.trim().is_empty())
    };
    let margin = table.margin.iter().filter(|_| layout.is_bare);
    let rows = margin.chain(&table.rows[usize::from(header.is_some())..]);
    let (mut sheet, mut costs) = (Sheet { separator, header, ..Sheet::default() }, Vec::new());
    for row in rows.filter(is_option) {
        let mut cells =
            if row.is_blank() { vec![Cell::default(); width] } else { table.cutter.cells(&row.text) };
        if cells.len() < width {
            return Err(row.fault(None, Fault::RowLength { found: cells.len(), expected: width }));
        }
        let mut ones = Vec::new();
        for (item, cell) in items.iter().map(|&column| &cells[column]).enumerate() {
            let amount = if table.cutter.has_numbers {
                cell.whole().ok_or(Fault::Whole)
            } else {
                cell.bit().map(u32::from).ok_or(Fault::Cell)
            };
            let amount = amount.map_err(|fault| row.fault(Some(cell), fault))?;
            ones.extend((amount > 0).then(|| ItemId::new(item).times(amount)));
        }
        document.builder.option(ones).map_err(|error| row.fault(None, error.into()))?;
        document.record_option(&row.text, row.line);
        sheet.is_packed |= table.cutter.is_packed;
        document.labels.push(labels.iter().map(|&column| cells[column].text.to_string()).collect());
        costs.extend(priced.first().map(|&column| (row, std::mem::take(&mut cells[column]))));
    }
    let (costs, decimals) = costs::read(&costs, separator)?;
    for (option, cost) in costs.into_iter().enumerate() {
        document.builder.set_signed_cost(OptionId::new(option), cost).expect("the option has been added");
    }
    Ok(Document { sheet: Some(Sheet { labels, items, ..sheet }), decimals, ..document })
}
