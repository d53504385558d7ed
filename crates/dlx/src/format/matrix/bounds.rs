//! The bounds of a table's columns: one number for all, or a row that has one for each.

use super::layout::{Layout, Role};
use super::row::Row;
use super::table::Table;
use crate::format::fault::Fault;
use crate::format::reading::{Reading, resolve};
use crate::problem::Bounds;
use crate::text::{Cell, ReadError};

enum Side {
    All(u32),
    /// The row, and the label that it was asked for by.
    Each(Row, String),
}

/// The lower side and the upper.
#[derive(Default)]
pub(in crate::format) struct Sides([Option<Side>; 2]);

impl Sides {
    /// Takes the rows of bounds out of a table, since they are no options and would spoil the telling of its layout.
    pub fn take(table: &mut Table, reading: &Reading) -> Result<Self, ReadError<Fault>> {
        let side = |asked: &Option<String>| {
            let Some(asked) = asked else { return Ok(None) };
            if let Ok(number) = asked.trim().parse() {
                return Ok(Some(Side::All(number)));
            }
            let rows = Vec::from_iter(table.rows.iter().map(|row| table.cutter.cells(&row.text)));
            let is_label = |(at, cell): &(usize, &Cell<'_>)| *at == 0 || cell.is_name() && !cell.is_figure();
            // A header may have the same word, so the first row is the last resort.
            let find = |from: usize| {
                let labels = rows[from..]
                    .iter()
                    .map(|cells| cells.iter().enumerate().filter(is_label).map(|it| &*it.1.text));
                resolve(asked, "row", 0..0, labels, &mut Vec::new()).map(|at| at + from)
            };
            let at = find(1)
                .or_else(|_| find(0))
                .map_err(|_| table.rows[0].fault(None, Fault::BoundsRow(asked.clone())))?;
            Ok::<_, ReadError<Fault>>(Some(Side::Each(table.rows[at].clone(), asked.clone())))
        };
        let sides = [side(&reading.at_least)?, side(&reading.at_most)?];
        for side in sides.iter().flatten() {
            if let Side::Each(taken, _) = side {
                table.rows.retain(|row| row.line != taken.line);
                table.rows.first().ok_or_else(|| taken.fault(None, Fault::Empty))?;
            }
        }
        Ok(Self(sides))
    }

    /// The bounds of each column that is an item. They are `usual` unless a side is given.
    pub fn bounds(
        &self,
        table: &Table,
        layout: &Layout<'_>,
        usual: Bounds,
    ) -> Result<Vec<Bounds>, ReadError<Fault>> {
        let items = Vec::from_iter(layout.columns(Role::Item));
        let mut all =
            vec![if self.0.iter().all(Option::is_none) { usual } else { Bounds::at_least(0) }; items.len()];
        for (side, is_upper) in self.0.iter().zip([false, true]) {
            let (row, cells) = match side {
                None => continue,
                Some(Side::All(_)) => (&table.rows[0], Vec::new()),
                Some(Side::Each(row, _)) => (row, table.cutter.cells(&row.text)),
            };
            if let Some(Side::Each(_, asked)) = side {
                let is_asked =
                    |&&at: &&usize| cells.get(at).is_some_and(|cell| cell.text.eq_ignore_ascii_case(asked));
                items
                    .iter()
                    .find(is_asked)
                    .map_or(Ok(()), |_| Err(row.fault(None, Fault::BoundsRow(asked.clone()))))?;
            }
            for (bounds, &column) in all.iter_mut().zip(&items) {
                let bound = match (side, cells.get(column).filter(|cell| !cell.is_empty())) {
                    (Some(Side::All(number)), _) => *number,
                    (_, Some(cell)) => cell.whole().ok_or_else(|| row.fault(Some(cell), Fault::Whole))?,
                    (_, None) => continue,
                };
                if !is_upper {
                    bounds.lo = bound;
                } else if bound < bounds.lo {
                    return Err(row.fault(
                        cells.get(column),
                        crate::BuildError::Multiplicity { lo: bounds.lo, hi: bound }.into(),
                    ));
                } else {
                    bounds.hi = Some(bound);
                }
            }
        }
        Ok(all)
    }
}
