//! A table of assignments: each filled cell is an option that covers its row and its column, at that cost.

use foldhash::HashSet;

use super::bounds::Sides;
use super::costs;
use super::layout::{Layout, Role};
use super::table::Table;
use crate::format::document::{Document, Sheet, csv_line};
use crate::format::fault::Fault;
use crate::format::reading::Syntax;
use crate::problem::{Bounds, ItemId};
use crate::text::ReadError;

pub(super) fn document(
    table: &Table,
    layout: &Layout<'_>,
    sides: &Sides,
) -> Result<Document, ReadError<Fault>> {
    let (top, width, columns) = (&table.rows[0], layout.roles.len(), Vec::from_iter(layout.names()));
    let (mut rows, mut filled, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for row in table.rows[usize::from(layout.header.is_some())..].iter().filter(|row| !row.is_blank()) {
        let cells = table.cutter.cells(&row.text);
        if cells.len() < width {
            return Err(row.fault(None, Fault::RowLength { found: cells.len(), expected: width }));
        }
        for (column, at) in layout.columns(Role::Item).enumerate().filter(|it| !cells[it.1].is_empty()) {
            filled.push((row, cells[at].clone()));
            places.push((rows.len(), column));
        }
        let label = Vec::from_iter(layout.columns(Role::Labels).map(|at| &*cells[at].text)).join("/");
        rows.push((if label.is_empty() { format!("r{}", rows.len() + 1) } else { label }, row));
    }
    let (costs, decimals) = costs::read(&filled, table.cutter.separator)?;
    let header = Some(["row", "column", "cost"].map(String::from).into());
    let sheet = Some(Sheet { separator: b',', header, labels: vec![0, 1], ..Sheet::default() });
    let mut document = Document {
        syntax: Some(Syntax::Assignment),
        sheet,
        decimals,
        warnings: layout.warnings.clone(),
        ..Document::default()
    };

    // In a table such as one of people against people, the items need telling apart.
    let headings = HashSet::from_iter(columns.iter().map(|it| &it.0));
    let [row_prefix, column_prefix] =
        if rows.iter().any(|it| headings.contains(&it.0)) { ["row.", "column."] } else { ["", ""] };
    for (name, row) in &rows {
        document.builder.primary();
        document.name_item(&format!("{row_prefix}{name}")).map_err(|fault| row.fault(None, fault))?;
    }
    for ((name, heading), bounds) in columns.iter().zip(sides.bounds(table, layout, Bounds::at_most(1))?) {
        document.builder.primary_with(bounds).map_err(|error| top.fault(*heading, error.into()))?;
        document.name_item(&format!("{column_prefix}{name}")).map_err(|fault| top.fault(*heading, fault))?;
    }
    for (((row, column), cost), (_, cell)) in places.into_iter().zip(costs).zip(&filled) {
        let ((name, line), builder) = (&rows[row], &mut document.builder);
        let added = builder.option([row, rows.len() + column].map(ItemId::new));
        added
            .and_then(|option| builder.set_signed_cost(option, cost))
            .map_err(|error| line.fault(None, error.into()))?;
        let (labels, written) = ([name, &columns[column].0], cell.bare().replace(',', "."));
        document.record_option(csv_line(b',', labels.into_iter().chain([&written])).trim_end(), line.line);
        document.labels.push(labels.map(String::clone).into());
    }
    Ok(document)
}
