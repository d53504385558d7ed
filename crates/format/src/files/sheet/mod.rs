//! The readers of sheets that give each person one thing: pupils to clubs, or workers to tasks.
//!
//! The same wishes can be written in three ways:
//!
//! ```text
//! assignment           choices                       pairs
//! Name,Chess,Art       Name,1st choice,2nd choice    Name,Club,Cost
//! Ada,2,1              Ada,Art,Chess                 Ada,Chess,2
//! Ben,1,               Ben,Chess,                    Ada,Art,1
//!                                                    Ben,Chess,1
//! ```
//!
//! Each reader turns its own into an [`Allocation`](allocation::Allocation), which becomes the cover problem: an item for each
//! person and each thing, and an option for each pair that may go together.

mod allocation;
pub(super) mod assignment;
mod choices;
pub(super) mod grid;
mod pairs;
mod quotas;
mod things;

use std::io::BufRead;

pub use self::quotas::read_bounds;
use super::document::Document;
use super::fault::Fault;
use super::reading::{Reading, Syntax};
use super::table::Table;
use super::table::bounds::StatedBounds;
use super::table::layout::Layout;
use super::table::row::Values;
use crate::text::ReadError;

pub(super) fn read(
    reader: impl BufRead,
    syntax: Syntax,
    reading: &Reading,
) -> Result<Document, ReadError<Fault>> {
    let mut table = table(reader, syntax, reading)?;
    if reading.amounts || (reading.costs.is_some() && syntax != Syntax::Pairs) {
        return Err(table.top().fault(None, Fault::Assignment));
    }
    if reading.choices.is_some() && syntax != Syntax::Choices {
        return Err(table.top().fault(None, Fault::NoChoices));
    }
    let stated = StatedBounds::take(&mut table, reading)?;
    match syntax {
        Syntax::Choices => choices::read(&table, &stated, reading),
        Syntax::Pairs => pairs::read(&table, &stated, reading),
        _ => assignment::read(&table, &stated, reading),
    }
}

/// The rows of a sheet or of a matrix.
pub(super) fn table(
    reader: impl BufRead,
    syntax: Syntax,
    reading: &Reading,
) -> Result<Table, ReadError<Fault>> {
    let mut table = Table::read(reader, reading, Values::of(syntax, reading))?;
    if syntax == Syntax::Choices && reading.header != Some(false) {
        choices::drop_rows_above_the_header(&mut table);
    }
    Ok(table)
}

/// What the columns of a sheet are taken to hold, whatever doubts remain.
pub(super) fn layout<'a>(
    table: &'a Table,
    syntax: Syntax,
    reading: &Reading,
) -> Result<Layout<'a>, ReadError<Fault>> {
    let grid = match syntax {
        Syntax::Choices => {
            let (grid, _) = choices::laid_out(table, reading)?;
            grid
        }
        Syntax::Pairs => pairs::laid_out(table, reading)?,
        _ => assignment::laid_out(table, reading)?,
    };
    Ok(grid.layout)
}

/// The kind of sheet that a table plainly is, if it is one of choices or of pairs.
pub(super) fn evident_syntax(text: &str, reading: &Reading) -> Option<Syntax> {
    let table = table(text.as_bytes(), Syntax::Choices, reading).ok()?;
    let grid = grid::Grid::new(&table, true).ok()?;
    if choices::is_evident(&grid) {
        Some(Syntax::Choices)
    } else if pairs::is_evident(&grid) {
        Some(Syntax::Pairs)
    } else {
        None
    }
}
