//! A sheet with a row for each person and a column for each thing. Each cell that is not blank is an option, at that cost.

mod doubts;

use foldhash::HashMap;

use super::allocation::{Allocation, Offer, separator_of_answers};
use super::grid::{Grid, Kind};
use crate::files::document::{Document, Sheet, csv_row};
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::files::table::Table;
use crate::files::table::bounds::Sides;
use crate::files::table::layout::Role;
use crate::files::table::score::Score;
use crate::files::table::vocabulary::{PARTIES, describes_a_person};
use crate::text::{Cell, ReadError};

pub(super) fn read(
    table: &Table,
    sides: &Sides<'_>,
    reading: &Reading,
) -> Result<Document, ReadError<Fault>> {
    let grid = laid_out(table, reading)?;
    let naming = naming_columns(&grid, reading);
    doubts::check(&grid, &naming, reading)?;
    let mut rows = HashMap::default();
    for (later, name) in grid.names(&naming).into_iter().enumerate() {
        if let Some(earlier) = rows.insert(name, later) {
            return Err(grid.doubt_of_namesakes([earlier, later], &naming, reading));
        }
    }
    document(&grid, &naming, sides, separator_of_answers(table))
}

/// The sheet with its labels marked: the columns of words, dates or times that come before the scores or after them.
pub(super) fn laid_out<'a>(
    table: &'a Table,
    reading: &Reading,
) -> Result<Grid<'a>, ReadError<Fault>> {
    let mut grid = Grid::new(table, reading.header.unwrap_or(true))?;
    grid.assign_named(reading)?;
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));
    let is_index =
        |at: usize| at == columns[0] && reading.labels.is_none() && numbers_the_rows(&grid, at);
    let is_label = |at: usize| holds_labels(&grid, at, at == columns[0]) || is_index(at);
    // An empty column is a thing that nobody wants, unless it lies beyond the labels, or is meant for notes.
    let is_idle = |at: usize| grid.kinds[at] == Kind::Nothing;
    let is_scored = |&at: &usize| !is_label(at) && !is_idle(at);
    let first = columns
        .iter()
        .copied()
        .find(is_scored)
        .unwrap_or(usize::MAX);
    let last = columns
        .iter()
        .copied()
        .rfind(is_scored)
        .unwrap_or(usize::MAX);
    let last_before = columns
        .iter()
        .copied()
        .rfind(|&at| at < first && is_label(at));
    let first_after = columns
        .iter()
        .copied()
        .find(|&at| at > last && is_label(at));
    let is_outside = |&at: &usize| {
        Some(at) <= last_before
            || first_after.is_some_and(|after| at >= after)
            || is_idle(at)
                && reading.labels.is_none()
                && describes_a_person(grid.layout.heading_text(at))
    };
    for at in Vec::from_iter(columns.iter().copied().filter(is_outside)) {
        grid.layout.roles[at] = Role::Labels;
    }
    Ok(grid)
}

fn holds_labels(grid: &Grid<'_>, column: usize, is_first: bool) -> bool {
    let heading = grid.layout.heading_text(column);
    match grid.kinds[column] {
        Kind::Words | Kind::Times => true,
        Kind::Measures => is_first || describes_a_person(heading),
        Kind::Mixed => {
            let words = grid
                .cells(column)
                .filter(|cell| Score::of(cell) == Score::Words)
                .count();
            is_first && 2 * words >= grid.records.len()
                || describes_a_person(heading)
                || heading.ends_with('?')
        }
        Kind::Nothing | Kind::Scores => false,
    }
}

/// Whether a first column holds labels though they could be scores: it has no heading, or is headed like `id` or `worker`.
fn numbers_the_rows(grid: &Grid<'_>, column: usize) -> bool {
    let is_key = || grid.is_distinct(&[column]) && !grid.cells(column).any(Cell::is_empty);
    match grid.layout.heading(column) {
        None => grid.layout.header.is_some() && grid.width() > 1,
        Some(heading) => {
            (heading.is_index_name() || PARTIES.has(&heading.text.to_lowercase())) && is_key()
        }
    }
}

/// The columns of labels that make a person's name. Times and notes do so only if the caller has named them, or nothing else does.
fn naming_columns(grid: &Grid<'_>, reading: &Reading) -> Vec<usize> {
    let labels = Vec::from_iter(grid.layout.columns(Role::Labels));
    let first_score = grid.layout.columns(Role::Item).next().unwrap_or(usize::MAX);
    let is_named = |at: usize| {
        reading
            .labels
            .iter()
            .flatten()
            .any(|text| grid.layout.find(text, grid.width()) == Ok(at))
    };
    let is_name = |&at: &usize| {
        let is_key = at + 1 == grid.width()
            && grid.is_distinct(&[at])
            && !grid.cells(at).any(Cell::is_empty);
        let is_note =
            at > first_score && (!is_key || describes_a_person(grid.layout.heading_text(at)));
        is_named(at) || !matches!(grid.kinds[at], Kind::Times | Kind::Nothing) && !is_note
    };
    let naming = Vec::from_iter(labels.iter().copied().filter(is_name));
    if naming.is_empty() && grid.is_distinct(&labels) {
        labels
    } else {
        naming
    }
}

/// An answer has this `separator`, and the columns `row`, `column` and `cost`.
pub(in crate::files) fn document(
    grid: &Grid<'_>,
    naming: &[usize],
    sides: &Sides<'_>,
    separator: u8,
) -> Result<Document, ReadError<Fault>> {
    let names = grid.names(naming);
    let things = grid.layout.item_names();
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));
    let mut offers = Vec::new();
    let mut has_scores = false;
    for (person, record) in grid.records.iter().enumerate() {
        if columns.last().is_some_and(|&last| record.written <= last) {
            return Err(record.row.fault(
                None,
                Fault::RowLength {
                    found: record.written,
                    expected: grid.width(),
                },
            ));
        }
        for (thing, cell) in columns
            .iter()
            .map(|&column| &record.cells[column])
            .enumerate()
        {
            let score = Score::of(cell);
            let cost = match score {
                Score::Blank | Score::Cross => continue,
                Score::Number(_) => cell.bare(),
                Score::Place(place) => place.to_string(),
                Score::Tick | Score::Mark => "0".to_owned(),
                Score::Words => return Err(record.row.fault(Some(cell), Fault::Score)),
            };
            has_scores |= matches!(score, Score::Number(_));
            let shown = if separator == b',' {
                cost.replace(',', ".")
            } else {
                cost.clone()
            };
            let text = csv_row(separator, [&names[person], &things[thing], &shown]);
            let cost = Cell {
                text: cost.into(),
                bytes: cell.bytes.clone(),
            };
            offers.push(Offer {
                person,
                thing,
                cost,
                row: record.row,
                text,
            });
        }
    }
    let header = ["row", "column", "cost"].map(String::from).into();
    let allocation = Allocation {
        syntax: Syntax::Assignment,
        people: names
            .into_iter()
            .zip(grid.records.iter().map(|record| record.row))
            .collect(),
        things,
        columns: Some(columns),
        offers,
        has_scores,
        answer: Sheet {
            separator,
            header: Some(header),
            labels: vec![0, 1],
            ..Sheet::default()
        },
    };
    allocation.document(grid.table, sides)
}
