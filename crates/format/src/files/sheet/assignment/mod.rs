//! A sheet with a row for each person and a column for each thing. Each cell that is not blank is an option, at that cost.

mod doubts;

use super::allocation::{Allocation, Offer, separator_of_answers};
use super::grid::{ColumnKind, Grid};
use crate::files::csv_rows::csv_row;
use crate::files::document::{Document, Sheet};
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::files::table::Table;
use crate::files::table::bounds::StatedBounds;
use crate::files::table::layout::Role;
use crate::files::table::score::Score;
use crate::files::table::vocabulary::{PARTIES, describes_a_person};
use crate::text::{Cell, ReadError};

pub(super) fn read(
    table: &Table,
    stated: &StatedBounds<'_>,
    reading: &Reading,
) -> Result<Document, ReadError<Fault>> {
    let grid = laid_out(table, reading)?;
    let naming = naming_columns(&grid, reading);
    doubts::check(&grid, &naming, reading)?;
    let names = grid.people(&naming).into_iter().map(|person| person.name);
    grid.check_namesakes(names, &naming, reading)?;
    document(&grid, &naming, stated, separator_of_answers(table))
}

/// The sheet with its labels marked: the columns of words, dates or times that come before the scores or after them.
pub(super) fn laid_out<'a>(
    table: &'a Table,
    reading: &Reading,
) -> Result<Grid<'a>, ReadError<Fault>> {
    let mut grid = Grid::new(table, reading.header.unwrap_or(true))?;
    grid.assign_named(reading)?;
    for column in inferred_labels(&grid, reading) {
        grid.layout.roles[column] = Role::Labels;
    }
    Ok(grid)
}

/// The columns that hold labels, among those that have no role yet.
fn inferred_labels(grid: &Grid<'_>, reading: &Reading) -> Vec<usize> {
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));
    let is_label = |at: usize| {
        let is_first = at == columns[0];
        let may_be_index = is_first && reading.labels.is_none();
        holds_labels(grid, at, is_first) || (may_be_index && numbers_the_rows(grid, at))
    };
    let is_idle = |at: usize| grid.kinds[at] == ColumnKind::Nothing;
    let is_scored = |&at: &usize| !is_label(at) && !is_idle(at);

    // The labels reach from each end up to the last column of labels on that side of the scores.
    let candidates = || columns.iter().copied();
    let first_scored = candidates().find(is_scored).unwrap_or(usize::MAX);
    let last_scored = candidates().rfind(is_scored).unwrap_or(usize::MAX);
    let last_before = candidates().rfind(|&at| at < first_scored && is_label(at));
    let first_after = candidates().find(|&at| at > last_scored && is_label(at));

    // An empty column is a thing that nobody wants, unless it lies beyond the labels, or is meant for notes.
    let is_outside = |&at: &usize| {
        let is_before = last_before.is_some_and(|before| at <= before);
        let is_after = first_after.is_some_and(|after| at >= after);
        let is_for_notes = is_idle(at)
            && reading.labels.is_none()
            && describes_a_person(grid.layout.heading_text(at));
        is_before || is_after || is_for_notes
    };
    candidates().filter(is_outside).collect()
}

/// Whether the cells of a column show it to hold labels.
fn holds_labels(grid: &Grid<'_>, column: usize, is_first: bool) -> bool {
    let heading = grid.layout.heading_text(column);
    match grid.kinds[column] {
        ColumnKind::Words | ColumnKind::Times => true,
        ColumnKind::Measures => is_first || describes_a_person(heading),
        ColumnKind::Mixed => {
            let words = grid
                .cells(column)
                .filter(|cell| Score::of(cell) == Score::Words)
                .count();
            let is_mostly_words = 2 * words >= grid.records.len();
            (is_first && is_mostly_words) || describes_a_person(heading) || heading.ends_with('?')
        }
        ColumnKind::Nothing | ColumnKind::Scores => false,
    }
}

/// Whether a first column holds labels though they could be scores: it has no heading, or is headed like `id` or `worker`.
fn numbers_the_rows(grid: &Grid<'_>, column: usize) -> bool {
    match grid.layout.heading(column) {
        None => grid.layout.header.is_some() && grid.width() > 1,
        Some(heading) => {
            (heading.is_index_name() || PARTIES.has(&heading.text.to_lowercase()))
                && grid.is_key(column)
        }
    }
}

/// The columns of labels that make a person's name. Times and notes do so only if the caller has named them, or nothing else does.
fn naming_columns(grid: &Grid<'_>, reading: &Reading) -> Vec<usize> {
    let labels = Vec::from_iter(grid.layout.columns(Role::Labels));
    let first_score = grid.layout.columns(Role::Item).next().unwrap_or(usize::MAX);
    let given = grid.given_labels(reading);
    let is_name = |&at: &usize| {
        let is_final_key = at + 1 == grid.width() && grid.is_key(at);
        let is_note =
            at > first_score && (!is_final_key || describes_a_person(grid.layout.heading_text(at)));
        let may_be_name =
            !matches!(grid.kinds[at], ColumnKind::Times | ColumnKind::Nothing) && !is_note;
        given.contains(&at) || may_be_name
    };

    let naming = Vec::from_iter(labels.iter().copied().filter(is_name));
    if naming.is_empty() && grid.is_distinct(&labels) {
        labels
    } else {
        naming
    }
}

/// The problem of a sheet whose columns have their roles. An answer has this `separator`, and the columns `row`, `column` and `cost`.
pub(in crate::files) fn document(
    grid: &Grid<'_>,
    naming: &[usize],
    stated: &StatedBounds<'_>,
    separator: u8,
) -> Result<Document, ReadError<Fault>> {
    let people = grid.people(naming);
    let things = grid.layout.item_names();
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));

    let mut offers = Vec::new();
    let mut has_scores = false;
    for (person, record) in grid.records.iter().enumerate() {
        if columns.last().is_some_and(|&last| record.written <= last) {
            return Err(record.row.wrong_length(record.written, grid.width()));
        }
        for (thing, &column) in columns.iter().enumerate() {
            let cell = &record.cells[column];
            let score = Score::of(cell);
            let cost = match score {
                Score::Blank | Score::Cross => continue,
                Score::Number(_) => cell.bare(),
                Score::Place(place) => place.to_string(),
                Score::Tick | Score::Mark => "0".to_owned(),
                Score::Words => return Err(record.row.fault(Some(cell), Fault::Score)),
            };
            has_scores |= matches!(score, Score::Number(_));

            let text = answer_row(separator, &people[person].name, &things[thing], &cost);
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
        people,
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
    allocation.document(grid.table, stated)
}

/// A row of an answer. Where commas part the cells, the cost has a decimal point.
fn answer_row(separator: u8, person: &str, thing: &str, cost: &str) -> String {
    if separator == b',' {
        csv_row(separator, [person, thing, &cost.replace(',', ".")])
    } else {
        csv_row(separator, [person, thing, cost])
    }
}
