//! A sheet in which each person lists the things that they want, best first. The cost of a thing is its place in that list.

use foldhash::{HashMap, HashSet};

use super::allocation::{Allocation, Offer, separator_of_answers};
use super::grid::{Grid, Kind, Record};
use super::things::{Things, key};
use crate::files::document::{Document, Sheet, csv_row};
use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::files::table::bounds::Sides;
use crate::files::table::layout::{Layout, Role};
use crate::files::table::score::Score;
use crate::files::table::suspects::{self, Line, Scrutiny, Suspect};
use crate::files::table::vocabulary::{
    describes_a_person, place_in_heading, speaks_of_a_choice, words,
};
use crate::files::table::{Table, questions};
use crate::text::{Cell, ReadError};

/// The header is looked for in so many rows.
const MOST_ROWS_ABOVE: usize = 6;

pub(super) fn read(
    table: &Table,
    sides: &Sides<'_>,
    reading: &Reading,
) -> Result<Document, ReadError<Fault>> {
    let (grid, choices) = laid_out(table, reading)?;
    let naming = naming_columns(&grid, &choices, reading);
    if !reading.keeps_other_rows() {
        check_rows(&grid, &naming, &choices, reading)?;
    }
    let names = grid.names(&naming);
    let mut rows = HashMap::default();
    for (later, name) in names.iter().enumerate() {
        if let Some(earlier) = rows.insert(key(name), later) {
            return Err(grid.doubt_of_namesakes([earlier, later], &naming, reading));
        }
    }

    let mut things = Things::new(reading);
    let mut wishes = Vec::new();
    for record in &grid.records {
        wishes.push(wishes_of(record, &choices, &mut things)?);
    }
    things.check(|thing| {
        wishes
            .iter()
            .flatten()
            .any(|wish| wish.thing == thing && wish.place == 0)
    })?;
    if reading.choices.is_none() {
        check_other_columns(&grid, &choices, &naming, &things)?;
    }

    let things = things.names();
    let separator = separator_of_answers(table);
    let mut offers = Vec::new();
    for (person, (record, wishes)) in grid.records.iter().zip(wishes).enumerate() {
        for Wish { place, thing } in wishes {
            // An answer is the person's own row, with just the choice that they get.
            let cell = |column: usize| match choices.iter().position(|&it| it == column) {
                Some(its_place) if its_place == place => &*things[thing],
                Some(_) => "",
                None => &*record.cells[column].text,
            };
            let text = csv_row(separator, (0..grid.width()).map(cell));
            offers.push(Offer {
                person,
                thing,
                cost: Cell::of((place + 1).to_string()),
                row: record.row,
                text,
            });
        }
    }
    let labels = [naming, choices].concat();
    let allocation = Allocation {
        syntax: Syntax::Choices,
        people: names
            .into_iter()
            .zip(grid.records.iter().map(|record| record.row))
            .collect(),
        things,
        columns: None,
        offers,
        has_scores: false,
        answer: Sheet {
            separator,
            header: grid.layout.headings(),
            labels,
            ..Sheet::default()
        },
    };
    allocation.document(table, sides)
}

/// A thing that someone has chosen, and where it stands in their list, from 0.
struct Wish {
    place: usize,
    thing: usize,
}

/// A thing that someone names twice counts at its better place.
fn wishes_of<'a>(
    record: &Record<'a>,
    choices: &[usize],
    things: &mut Things<'a>,
) -> Result<Vec<Wish>, ReadError<Fault>> {
    let mut wishes: Vec<Wish> = Vec::new();
    for (place, cell) in choices
        .iter()
        .map(|&column| &record.cells[column])
        .enumerate()
    {
        if names_nothing(cell) && !things.has(&cell.text) {
            continue;
        }
        let thing = things.number(record.row, cell)?;
        if wishes.iter().all(|wish| wish.thing != thing) {
            wishes.push(Wish { place, thing });
        }
    }
    Ok(wishes)
}

/// Whether a cell is blank, as a dash or `NA` is. A single letter is a name.
pub(super) fn names_nothing(cell: &Cell<'_>) -> bool {
    Score::of(cell) == Score::Blank && !cell.text.eq_ignore_ascii_case("n")
}

/// A form's export can have lines of several cells above its header.
pub(super) fn drop_rows_above_the_header(table: &mut Table) {
    let is_header = |text: &str| {
        table
            .cutter
            .cells(text)
            .iter()
            .filter(|cell| place_in_heading(&cell.text).is_some())
            .count()
            > 1
    };
    if let Some(header) = table
        .rows
        .iter()
        .take(MOST_ROWS_ABOVE)
        .position(|row| is_header(&row.text))
    {
        table.rows.drain(..header);
    }
}

/// The columns that are headed like choices, each after its place, in that order.
fn headed_columns(layout: &Layout<'_>) -> Vec<(u32, usize)> {
    let placed = |column: usize| Some((place_in_heading(layout.heading_text(column))?, column));
    let mut columns = Vec::from_iter((0..layout.roles.len()).filter_map(placed));
    columns.sort_unstable();
    // Beside `Choice 1`, a bare `First` is a first name.
    let is_bare = |column: usize| words(layout.heading_text(column)).len() == 1;
    let worded = Vec::from_iter(columns.iter().filter(|it| !is_bare(it.1)).map(|it| it.0));
    columns.retain(|&(place, column)| !is_bare(column) || !worded.contains(&place));
    columns
}

/// Whether a table has columns of choices, which hold more than bits or ticks.
pub(super) fn is_evident(grid: &Grid<'_>) -> bool {
    let has_names = |column: &usize| {
        grid.cells(*column)
            .any(|cell| cell.is_name() && !Score::of(cell).is_tick())
    };
    let columns = columns_of_choices(&grid.layout);
    columns.len() > 1 && columns.iter().any(has_names)
}

/// The columns whose headings speak of a choice, with its place or without.
pub(super) fn columns_of_choices(layout: &Layout<'_>) -> Vec<usize> {
    let headed = headed_columns(layout);
    let is_such = |&column: &usize| {
        headed.iter().any(|it| it.1 == column) || speaks_of_a_choice(layout.heading_text(column))
    };
    (0..layout.roles.len()).filter(is_such).collect()
}

/// The sheet, in which the choices are the items and all else is labels; and the columns of the choices, best first.
pub(super) fn laid_out<'a>(
    table: &'a Table,
    reading: &Reading,
) -> Result<(Grid<'a>, Vec<usize>), ReadError<Fault>> {
    let mut grid = Grid::new(table, reading.header.unwrap_or(true))?;
    grid.assign_named(reading)?;
    let choices = match &reading.choices {
        Some(named) => {
            let columns = named
                .iter()
                .map(|text| grid.layout.find(text, grid.width()));
            columns
                .collect::<Result<_, _>>()
                .map_err(|fault| grid.fault(None, fault))?
        }
        None => infer_choices(&grid, reading)?,
    };
    if choices.is_empty() {
        return Err(grid.fault(None, Fault::NoItems));
    }
    check_header(&grid, &choices, reading)?;
    for (column, role) in grid
        .layout
        .roles
        .iter_mut()
        .enumerate()
        .filter(|(_, role)| **role != Role::Spacer)
    {
        *role = if choices.contains(&column) {
            Role::Item
        } else {
            Role::Labels
        };
    }
    Ok((grid, choices))
}

fn infer_choices(grid: &Grid<'_>, reading: &Reading) -> Result<Vec<usize>, ReadError<Fault>> {
    let mut headed = headed_columns(&grid.layout);
    headed.retain(|&(_, column)| grid.layout.roles[column] == Role::Item);
    let clash = headed.windows(2).find(|pair| pair[0].0 == pair[1].0);
    let missing = (1..).zip(&headed).find(|(place, it)| it.0 > *place);
    let (column, cause) = match (clash, missing) {
        (Some(pair), _) => {
            let [a, b] = [pair[0].1, pair[1].1].map(|column| grid.layout.title(column));
            (
                Some(pair[1].1),
                format!("{a} and {b} are headed like the same choice"),
            )
        }
        (None, Some((place, &(_, next)))) => (
            Some(next),
            format!("no column is headed like choice {place}, which comes before this one"),
        ),
        _ if headed.is_empty() => (
            None,
            "no column is headed like `1st choice` or `Preference 1`".to_owned(),
        ),
        _ => return Ok(headed.into_iter().map(|(_, column)| column).collect()),
    };
    let guesses = guesses(grid);
    check_header(grid, &guesses[0], reading)?;
    let doubt = guesses.iter().fold(Doubt::new(cause), |doubt, guess| {
        choosing(doubt, &grid.layout, guess)
    });
    Err(grid.fault(column, doubt))
}

/// Lists of columns that could be the choices, the likeliest first.
fn guesses(grid: &Grid<'_>) -> Vec<Vec<usize>> {
    let is_detail = |column: usize| describes_a_person(grid.layout.heading_text(column));
    let spoken_of = columns_of_choices(&grid.layout);
    let mut columns = Vec::from_iter(grid.layout.columns(Role::Item));
    columns
        .retain(|&at| spoken_of.contains(&at) || grid.kinds[at] != Kind::Times && !is_detail(at));
    // Columns of choices name the same things.
    let names_in = |&column: &usize| {
        HashSet::from_iter(
            grid.cells(column)
                .filter(|it| !names_nothing(it))
                .map(|it| key(&it.text)),
        )
    };
    let names = Vec::from_iter(columns.iter().map(names_in));
    let shares_names = |at: usize| {
        (0..columns.len()).any(|other| other != at && !names[at].is_disjoint(&names[other]))
    };
    let is_likely = |&at: &usize| shares_names(at) || spoken_of.contains(&columns[at]);
    let likely = Vec::from_iter((0..columns.len()).filter(is_likely).map(|at| columns[at]));
    let after_the_name =
        Vec::from_iter(columns.iter().copied().skip(usize::from(columns.len() > 1)));
    let are_shared = (0..columns.len()).any(shares_names);
    let mut guesses = if are_shared {
        vec![likely, after_the_name]
    } else {
        vec![after_the_name, likely]
    };
    guesses.retain(|guess| !guess.is_empty());
    guesses.dedup();
    if guesses.is_empty() {
        guesses.push(vec![grid.width() - 1]);
    }
    guesses
}

/// Adds the answer that these columns are the choices.
fn choosing(doubt: Doubt, layout: &Layout<'_>, columns: &[usize]) -> Doubt {
    let titles = Vec::from_iter(columns.iter().map(|&column| layout.title(column)));
    let reference = |&column: &usize| layout.reference(column);
    doubt.or(
        format!("the choices are {}", titles.join(", then ")),
        Setting::Choices(columns.iter().map(reference).collect()),
    )
}

/// A header names no thing that someone has chosen.
fn check_header(
    grid: &Grid<'_>,
    choices: &[usize],
    reading: &Reading,
) -> Result<(), ReadError<Fault>> {
    if reading.header.is_some() || reading.names_columns() {
        return Ok(());
    }
    let chosen = HashSet::from_iter(
        choices
            .iter()
            .flat_map(|&column| grid.cells(column))
            .map(|cell| key(&cell.text)),
    );
    let is_chosen = |&column: &usize| {
        grid.layout.heading(column).is_some_and(|it| {
            place_in_heading(&it.text).is_none() && chosen.contains(&key(&it.text))
        })
    };
    match choices.iter().copied().find(is_chosen) {
        Some(column) => Err(grid.fault(
            Some(column),
            Doubt::of_header("the first row names a thing that others have chosen"),
        )),
        None => Ok(()),
    }
}

/// The columns that name the people: those that the reading gives, or else the words before the choices. The first of those is
/// enough if it tells everyone apart. Numbers serve only where there are no words, since a form numbers each time that it is sent.
fn naming_columns(grid: &Grid<'_>, choices: &[usize], reading: &Reading) -> Vec<usize> {
    let given = Vec::from_iter(
        reading
            .labels
            .iter()
            .flatten()
            .filter_map(|text| grid.layout.find(text, grid.width()).ok()),
    );
    if !given.is_empty() {
        return given;
    }
    let labels = Vec::from_iter(grid.layout.columns(Role::Labels));
    let is_before = |at: &usize| choices.iter().all(|choice| at < choice);
    let has_words =
        |at: &usize| matches!(grid.kinds[*at], Kind::Words | Kind::Measures | Kind::Mixed);
    let is_key = |at: &usize| grid.is_distinct(&[*at]) && !grid.cells(*at).any(Cell::is_empty);
    let words = Vec::from_iter(labels.iter().copied().filter(is_before).filter(has_words));
    let is_headed_name = |at: &usize| grid.layout.heading_text(*at).eq_ignore_ascii_case("name");
    if let Some(only) = words
        .iter()
        .copied()
        .find(is_headed_name)
        .or(words.first().copied())
        .filter(is_key)
    {
        return vec![only];
    }
    let is_only_details = words
        .iter()
        .all(|&at| describes_a_person(grid.layout.heading_text(at)));
    let numbers = labels
        .iter()
        .copied()
        .filter(|&at| grid.kinds[at] != Kind::Times)
        .find(is_key);
    match numbers {
        Some(only) if is_only_details && (words.is_empty() || !grid.is_distinct(&words)) => {
            vec![only]
        }
        _ => words,
    }
}

/// A row of totals, or the header again, would be someone who wants things of their own.
fn check_rows(
    grid: &Grid<'_>,
    naming: &[usize],
    choices: &[usize],
    reading: &Reading,
) -> Result<(), ReadError<Fault>> {
    let label = naming.first().copied();
    let line = |record: &Record<'_>| {
        Line::new(
            label.map_or("", |column| &record.cells[column].text),
            Vec::new(),
        )
    };
    let mentions = |record: &Record<'_>| {
        Vec::from_iter(
            choices
                .iter()
                .map(|&at| &record.cells[at])
                .filter(|it| !names_nothing(it))
                .map(|it| key(&it.text)),
        )
    };
    let mut rows_naming = HashMap::<String, usize>::default();
    for name in grid
        .records
        .iter()
        .flat_map(|record| HashSet::from_iter(mentions(record)))
    {
        *rows_naming.entry(name).or_default() += 1;
    }
    let shares_nothing = |at: usize| {
        mentions(&grid.records[at])
            .iter()
            .all(|name| rows_naming[name] == 1)
    };
    let are_things_words = choices.iter().all(|&at| grid.kinds[at] != Kind::Scores);
    let reason = |at: usize| {
        let record = &grid.records[at];
        let cells = || choices.iter().map(|&column| &record.cells[column]);
        let is_last = at + 1 == grid.records.len() && at > 0;
        if choices
            .iter()
            .all(|&column| record.cells[column].text == grid.layout.heading_text(column))
            && !cells().all(Cell::is_empty)
        {
            Some("repeats the header")
        } else if is_last && cells().all(Cell::is_empty) {
            Some("has no choices")
        } else if is_last && are_things_words && cells().all(Cell::is_figure) && shares_nothing(at)
        {
            Some("has numbers where the others have names")
        } else {
            None
        }
    };
    let by_cells = (0..grid.records.len()).find_map(|at| {
        Some(Suspect {
            at,
            reason: reason(at)?,
            may_be_bounds: false,
        })
    });
    // Someone called Max has chosen what others have.
    let by_name = suspects::row(
        &Vec::from_iter(grid.records.iter().map(line)),
        Scrutiny::Names,
    )
    .filter(|suspect| {
        shares_nothing(suspect.at)
            || !are_things_words
                && !grid.records[suspect.at]
                    .joined(naming)
                    .eq_ignore_ascii_case("max")
    });
    let Some(suspect) = by_cells.or(by_name) else {
        return Ok(());
    };
    let record = &grid.records[suspect.at];
    let suspect = Suspect {
        may_be_bounds: false,
        ..suspect
    };
    Err(questions::about_row(
        grid.table,
        record.row,
        label.map(|column| &record.cells[column]),
        &suspect,
        reading,
    ))
}

/// A column such as `Reserve`, or one that names nothing but things, may be a further choice.
fn check_other_columns(
    grid: &Grid<'_>,
    choices: &[usize],
    naming: &[usize],
    things: &Things<'_>,
) -> Result<(), ReadError<Fault>> {
    let names_only_things = |&column: &usize| {
        let is_placed_like_one =
            grid.kinds[column] == Kind::Words || choices.iter().any(|&choice| choice + 1 == column);
        let mut cells = grid
            .cells(column)
            .filter(|cell| !names_nothing(cell))
            .peekable();
        let is_headed_like_one = speaks_of_a_choice(grid.layout.heading_text(column));
        is_placed_like_one
            && cells.peek().is_some()
            && (is_headed_like_one
                || !naming.contains(&column) && cells.all(|cell| things.has(&cell.text)))
    };
    let is_detail = |column: &usize| describes_a_person(grid.layout.heading_text(*column));
    let others = Vec::from_iter(
        grid.layout
            .columns(Role::Labels)
            .filter(names_only_things)
            .filter(|it| !is_detail(it)),
    );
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
    Err(grid.fault(
        Some(other),
        choosing(choosing(doubt, &grid.layout, &all), &grid.layout, choices),
    ))
}
