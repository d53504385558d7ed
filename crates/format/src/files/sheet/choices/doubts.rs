//! Sheets of choices that could be meant in another way. Any word can name a thing, so such a sheet has no fault to give it away.

use foldhash::{HashMap, HashSet};

use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::Reading;
use crate::files::sheet::grid::{ColumnKind, Grid, Record};
use crate::files::sheet::things::{Things, key, names_nothing};
use crate::files::table::layout::{Layout, Role};
use crate::files::table::questions;
use crate::files::table::suspects::{self, Line, Scrutiny, Suspect};
use crate::files::table::vocabulary::{describes_a_person, place_in_heading, speaks_of_a_choice};
use crate::text::{Cell, ReadError};

/// Adds the answer that these columns are the choices.
pub(super) fn choosing(doubt: Doubt, layout: &Layout<'_>, columns: &[usize]) -> Doubt {
    let titles = Vec::from_iter(columns.iter().map(|&column| layout.title(column)));
    let reference = |&column: &usize| layout.reference(column);
    doubt.or(
        format!("the choices are {}", titles.join(", then ")),
        Setting::Choices(columns.iter().map(reference).collect()),
    )
}

/// Fails if the first row names a thing that someone has chosen, which no header would.
pub(super) fn check_header(
    grid: &Grid<'_>,
    choices: &[usize],
    reading: &Reading,
) -> Result<(), ReadError<Fault>> {
    if reading.header.is_some() || reading.names_columns() {
        return Ok(());
    }

    let cells = choices.iter().flat_map(|&column| grid.cells(column));
    let chosen = HashSet::from_iter(cells.map(|cell| key(&cell.text)));
    for &column in choices {
        if let Some(heading) = grid.layout.heading(column)
            && place_in_heading(&heading.text).is_none()
            && chosen.contains(&key(&heading.text))
        {
            let doubt = Doubt::of_header("the first row names a thing that others have chosen");
            return Err(grid.fault(Some(column), doubt));
        }
    }
    Ok(())
}

/// Fails if a row may be one of totals, or the header again. It would be read as someone who wants things of their own.
pub(super) fn check_rows(
    grid: &Grid<'_>,
    naming: &[usize],
    choices: &[usize],
    reading: &Reading,
) -> Result<(), ReadError<Fault>> {
    let rows = ChosenThings::new(grid, choices);
    let Some(suspect) = rows
        .suspect_by_cells()
        .or_else(|| rows.suspect_by_name(naming))
    else {
        return Ok(());
    };
    let record = &grid.records[suspect.at];
    let label = naming.first().map(|&column| &record.cells[column]);
    Err(questions::about_row(
        grid.table, record.row, label, &suspect, reading,
    ))
}

/// What the rows of a sheet have in their columns of choices.
struct ChosenThings<'a> {
    grid: &'a Grid<'a>,
    choices: &'a [usize],
    /// How many rows name each thing.
    rows_naming: HashMap<String, usize>,
    /// Whether the things go by words, and not by numbers.
    are_words: bool,
}

impl<'a> ChosenThings<'a> {
    fn new(grid: &'a Grid<'a>, choices: &'a [usize]) -> Self {
        let mut rows_naming = HashMap::default();
        for record in &grid.records {
            for name in things_in(record, choices) {
                *rows_naming.entry(name).or_default() += 1;
            }
        }
        let are_words = choices
            .iter()
            .all(|&at| grid.kinds[at] != ColumnKind::Scores);
        Self {
            grid,
            choices,
            rows_naming,
            are_words,
        }
    }

    /// Whether no other row names any of the things that this one does.
    fn shares_nothing(&self, record: &Record<'_>) -> bool {
        things_in(record, self.choices)
            .iter()
            .all(|name| self.rows_naming[name] == 1)
    }

    /// The first row whose choices give it away.
    fn suspect_by_cells(&self) -> Option<Suspect> {
        (0..self.grid.records.len()).find_map(|at| {
            let reason = self.oddity(at)?;
            Some(Suspect {
                at,
                reason,
                may_be_bounds: false,
            })
        })
    }

    /// What is odd about the choices of a row.
    fn oddity(&self, at: usize) -> Option<&'static str> {
        let grid = self.grid;
        let record = &grid.records[at];
        let cells = || self.choices.iter().map(|&column| &record.cells[column]);
        let is_heading =
            |&column: &usize| record.cells[column].text == grid.layout.heading_text(column);
        let is_blank = cells().all(Cell::is_empty);
        let is_last = at + 1 == grid.records.len() && at > 0;

        if !is_blank && self.choices.iter().all(is_heading) {
            Some("repeats the header")
        } else if is_last && is_blank {
            Some("has no choices")
        } else if is_last
            && self.are_words
            && cells().all(Cell::is_figure)
            && self.shares_nothing(record)
        {
            Some("has numbers where the others have names")
        } else {
            None
        }
    }

    /// A row whose name gives it away.
    fn suspect_by_name(&self, naming: &[usize]) -> Option<Suspect> {
        let line = |record: &Record<'_>| {
            let name = naming
                .first()
                .map_or("", |&column| &record.cells[column].text);
            Line::new(name, Vec::new())
        };
        let lines = Vec::from_iter(self.grid.records.iter().map(line));
        let suspect = suspects::row(&lines, Scrutiny::Names)?;

        // A person has chosen what others have. Where the things are numbers, so may a row of totals, and only Max is let through.
        let record = &self.grid.records[suspect.at];
        let is_max = record.joined(naming).eq_ignore_ascii_case("max");
        let is_person = !self.shares_nothing(record) && (self.are_words || is_max);
        if is_person {
            return None;
        }
        Some(Suspect {
            may_be_bounds: false,
            ..suspect
        })
    }
}

/// The [keys](key) of the things that a row names.
fn things_in(record: &Record<'_>, choices: &[usize]) -> HashSet<String> {
    choices
        .iter()
        .map(|&column| &record.cells[column])
        .filter(|cell| !names_nothing(cell))
        .map(|cell| key(&cell.text))
        .collect()
}

/// Fails if a column may be a further choice: one such as `Reserve`, or one that names nothing but things.
pub(super) fn check_other_columns(
    grid: &Grid<'_>,
    choices: &[usize],
    naming: &[usize],
    things: &Things<'_>,
) -> Result<(), ReadError<Fault>> {
    let may_be_choice = |&column: &usize| {
        let heading = grid.layout.heading_text(column);
        let follows_a_choice = choices.iter().any(|&choice| choice + 1 == column);
        let is_placed_like_one = grid.kinds[column] == ColumnKind::Words || follows_a_choice;
        let filled = || grid.cells(column).filter(|cell| !names_nothing(cell));
        if !is_placed_like_one || filled().next().is_none() || describes_a_person(heading) {
            return false;
        }
        let names_only_things =
            !naming.contains(&column) && filled().all(|cell| things.has(&cell.text));
        speaks_of_a_choice(heading) || names_only_things
    };
    let others = Vec::from_iter(grid.layout.columns(Role::Labels).filter(may_be_choice));
    let Some(&other) = others.first() else {
        return Ok(());
    };

    let mut all = [choices, &others].concat();
    if other < choices[0] {
        all.sort_unstable();
    }
    let doubt = Doubt::new(format!(
        "{} may name things, but is not headed like `3rd choice`",
        grid.layout.title(other)
    ));
    let doubt = choosing(doubt, &grid.layout, &all);
    let doubt = choosing(doubt, &grid.layout, choices);
    Err(grid.fault(Some(other), doubt))
}
