//! A file of bounds: a row for each item, with its name and its most, or with its name, its least and its most.

use std::io::BufRead;

use foldhash::HashSet;

use super::grid::{ColumnKind, Grid};
use crate::files::fault::Fault;
use crate::files::reading::{Quota, Reading};
use crate::files::table::Table;
use crate::files::table::bounds::bound_in;
use crate::files::table::layout::Role;
use crate::files::table::questions::names_lower_bounds;
use crate::files::table::row::Values;
use crate::files::table::vocabulary::{
    CAPACITIES, COSTS, NAMESAKES, PARTIES, TOTALS, describes_a_person,
};
use crate::text::{Cell, ReadError};
use dlx_links::BuildError;

/// Reads the bounds of items by name, for [`Reading::bounds`]. Each row has a name and its most, or a name, its least and its most.
/// There may be a header, and one that says `Min` or `Max` is heeded. A blank leaves its side open.
///
/// ```
/// use dlx_format::files::{Quota, read_bounds};
///
/// let bounds = read_bounds(&b"Club,Places\nChess,12\n"[..])?;
/// assert_eq!(bounds, [Quota::new("Chess", None, Some(12))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The first fault, with its place.
pub fn read_bounds(reader: impl BufRead) -> Result<Vec<Quota>, ReadError<Fault>> {
    let table = Table::read(reader, &Reading::default(), Values::Names)?;
    let grid = Grid::new(&table, has_header(&table))?;
    let QuotaColumns { name, least, most } = QuotaColumns::of(&grid)?;

    let mut quotas = Vec::new();
    let mut names = HashSet::default();
    for record in &grid.records {
        let fault = |column: usize, fault| record.row.fault(Some(&record.cells[column]), fault);
        let bound = |column: Option<usize>| match column {
            Some(at) => bound_in(&record.cells[at]).map_err(|cause| fault(at, cause)),
            None => Ok(None),
        };
        let quota = Quota::new(&*record.cells[name].text, bound(least)?, bound(most)?);
        if is_total(&quota, &quotas) {
            continue;
        }
        if quota.name.is_empty() {
            return Err(fault(name, Fault::Quotas));
        }
        let is_new = names.insert(quota.name.clone());
        if !is_new {
            return Err(fault(name, Fault::RepeatedBound(quota.name)));
        }
        if let (Some(lo), Some(hi), Some(column)) = (quota.least, quota.most, most)
            && lo > hi
        {
            return Err(fault(column, BuildError::Multiplicity { lo, hi }.into()));
        }
        quotas.push(quota);
    }
    Ok(quotas)
}

/// Whether the first row is a header: it has a word where the other rows have bounds, or is as pandas writes it.
///
/// `two` beside `Chess` is a slip and no heading, but nothing tells that. The thing is then missing from the list, which is a
/// fault where it is wanted.
fn has_header(table: &Table) -> bool {
    let first = table.cutter.cells(&table.top().text);
    let is_word = |cell: &Cell<'_>| {
        let starts_like_a_number = cell
            .text
            .starts_with(|c: char| c.is_ascii_digit() || c == '-');
        bound_in(cell).is_err() && !starts_like_a_number
    };
    first.first().is_some_and(Cell::is_empty) || first.iter().skip(1).any(is_word)
}

/// Whether a row only adds up those above it.
fn is_total(quota: &Quota, above: &[Quota]) -> bool {
    let sum: u64 = above
        .iter()
        .filter_map(|quota| quota.most)
        .map(u64::from)
        .sum();
    (quota.name.is_empty() || TOTALS.are_in(&quota.name))
        && above.len() > 1
        && quota.most.map(u64::from) == Some(sum)
}

/// Which columns of a file of bounds hold what.
struct QuotaColumns {
    name: usize,
    least: Option<usize>,
    most: Option<usize>,
}

impl QuotaColumns {
    fn of(grid: &Grid<'_>) -> Result<Self, ReadError<Fault>> {
        let heading = |column: usize| grid.layout.heading_text(column);
        let mut columns = Vec::from_iter(grid.layout.columns(Role::Item));
        // pandas writes an index before the names.
        if columns.len() > 2
            && heading(columns[0]).is_empty()
            && grid.kinds[columns[1]] == ColumnKind::Words
        {
            columns.remove(0);
        }
        let Some((&name, rest)) = columns.split_first() else {
            return Err(grid.fault(None, Fault::Quotas));
        };

        let mut bounds = Vec::from(rest);
        if rest.len() > 1 {
            bounds.retain(|&column| !bounds_nothing(grid, column));
        }

        let is_least = |column: usize| names_lower_bounds(heading(column));
        let is_most = |column: usize| names_upper_bounds(heading(column));
        let is_told = |column: usize| is_least(column) || is_most(column);
        let numeric = rest
            .iter()
            .filter(|&&column| grid.kinds[column] != ColumnKind::Words)
            .count();
        let (least, most) = match bounds[..] {
            [only] if numeric > 1 && !is_told(only) => {
                return Err(grid.fault(Some(only), Fault::Quotas));
            }
            [only] if is_least(only) => (Some(only), None),
            [only] => (None, Some(only)),
            [a, b] if is_most(a) && is_least(b) => (Some(b), Some(a)),
            [a, b] if is_least(a) && !is_least(b) => (Some(a), Some(b)),
            [a, b] if !is_told(a) && !is_told(b) => (Some(a), Some(b)),
            _ => {
                let unclear = bounds.iter().copied().find(|&at| !is_told(at));
                return Err(grid.fault(unclear, Fault::Quotas));
            }
        };
        Ok(Self { name, least, most })
    }
}

/// Whether a heading says that its column holds upper bounds.
fn names_upper_bounds(heading: &str) -> bool {
    !names_lower_bounds(heading) && (CAPACITIES.are_in(heading) || NAMESAKES.are_in(heading))
}

/// Whether a column only describes the items. `Teacher`, `Room` and `Min age` bound nothing, but `Class size` does.
fn bounds_nothing(grid: &Grid<'_>, column: usize) -> bool {
    if grid.kinds[column] == ColumnKind::Words {
        return true;
    }
    let heading = grid.layout.heading_text(column);
    let lower = heading.to_lowercase();

    let is_detail = describes_a_person(heading) || COSTS.are_in(heading);
    let is_about_age = ["age", "year", "grade"]
        .iter()
        .any(|word| lower.ends_with(word));
    let counts_people = (CAPACITIES.are_in(&lower) && !is_about_age) || lower.ends_with(" number");
    if is_detail && !counts_people {
        return true;
    }

    let is_party = PARTIES.are_in(&lower) && !["from", "to"].contains(&&*lower);
    is_party && !names_upper_bounds(heading) && !names_lower_bounds(heading)
}
