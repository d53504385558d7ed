//! The reader of 0/1 matrices, as spreadsheets, pandas and NumPy write them.

mod cell;
mod costs;
pub(super) mod first_edition;
mod rows;
mod survey;

use std::io::BufRead;

use self::rows::{Cutter, Rows};
use self::survey::Survey;
use super::document::{Document, Table};
use super::fault::Fault;
use super::reading::Reading;
use crate::problem::{ItemId, OptionId};
use crate::text::{Cell, ReadError};

/// Whether a line could be a row of a matrix: at least as many of its cells are bits as are not.
pub(super) fn may_be_row(line: &str) -> bool {
    let cells = Cutter::for_row(line).cells(line);
    2 * cell::names(&cells) <= cells.len() || line.trim().bytes().all(|byte| b"01".contains(&byte))
}

pub(super) fn read(reader: impl BufRead, reading: &Reading) -> Result<Document, ReadError<Fault>> {
    let table = Rows::read(reader, reading)?;
    let layout = Survey::new(&table, reading).layout()?;
    let (top, separator) = (&table.rows[0], table.cutter.separator);
    let items: Vec<usize> = (0..layout.width).filter(|&column| layout.is_item(column)).collect();
    if items.is_empty() {
        return Err(top.fault(None, Fault::NoItems));
    }
    let mut document = Document { warnings: layout.warnings.clone(), ..Document::default() };
    for (&column, number) in items.iter().zip(1..) {
        document.builder.primary();
        let heading = layout.header.as_ref().map(|header| &header[column]).filter(|cell| !cell.is_empty());
        let name = heading.map_or_else(|| format!("c{number}"), |cell| cell.text.to_string());
        document.name_item(&name).map_err(|fault| top.fault(heading, fault))?;
    }
    let texts = |cells: &[Cell<'_>]| cells.iter().map(|cell| cell.text.to_string()).collect::<Vec<String>>();
    let header = layout.header.as_deref().map(texts);
    if header.is_none() && reading.header.is_none() && texts(&table.cutter.cells(&top.text)) == ["0", "1"] {
        document.warnings.push(format!(
            "line {} is taken as an option, though pandas writes the same as a header",
            top.line
        ));
    }

    // A row of empty cells is an option with no items, unless it also lacks what the others have beside their items.
    let is_plain = items.len() == layout.width;
    let margin = table.margin.iter().filter(|_| layout.is_bare);
    let rows = margin.chain(&table.rows[usize::from(header.is_some())..]);
    let (mut kept, mut costs) = (Table { separator, header, ..Table::default() }, Vec::new());
    for row in rows.filter(|row| {
        !row.is_blank() || is_plain && (layout.is_bare && separator == b'\t' || !row.text.trim().is_empty())
    }) {
        let mut cells =
            if row.is_blank() { vec![Cell::default(); layout.width] } else { table.cutter.cells(&row.text) };
        if cells.len() < layout.width {
            return Err(row.fault(None, Fault::RowLength { found: cells.len(), expected: layout.width }));
        }
        let mut ones = Vec::new();
        for (item, cell) in items.iter().map(|&column| &cells[column]).enumerate() {
            ones.extend(
                cell.bit().ok_or_else(|| row.fault(Some(cell), Fault::Cell))?.then_some(ItemId::new(item)),
            );
        }
        document.builder.option(ones).map_err(|error| row.fault(None, error.into()))?;
        let is_packed =
            separator == b' ' && layout.width > 1 && !row.text.trim().contains(char::is_whitespace);
        kept.is_packed |= is_packed;
        document.record_option(&row.text, row.line);
        kept.labels.push(
            layout.labels.iter().filter_map(|&column| Some(cells.get(column)?.text.to_string())).collect(),
        );
        costs.extend(
            layout.costs.map(|column| (row, cells.get_mut(column).map(std::mem::take).unwrap_or_default())),
        );
    }
    let (costs, decimals) = costs::read(&costs, separator)?;
    for (option, cost) in costs.into_iter().enumerate() {
        document.builder.set_cost(OptionId::new(option), cost).expect("the option has been added");
    }
    Ok(Document { table: Some(kept), decimals, ..document })
}
