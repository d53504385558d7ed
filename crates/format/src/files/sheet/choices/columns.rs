//! Which columns of a sheet hold the choices, and which name the people.

use foldhash::HashSet;

use super::doubts::{check_header, choosing};
use crate::files::doubt::Doubt;
use crate::files::fault::Fault;
use crate::files::reading::Reading;
use crate::files::sheet::grid::{ColumnKind, Grid};
use crate::files::sheet::things::{key, names_nothing};
use crate::files::table::Table;
use crate::files::table::layout::{Layout, Role};
use crate::files::table::score::Score;
use crate::files::table::vocabulary::{
    describes_a_person, place_in_heading, speaks_of_a_choice, words,
};
use crate::text::ReadError;

/// A column that is headed like a choice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeadedChoice {
    /// Which choice it is, from 1.
    place: u32,
    column: usize,
}

/// The columns that are headed like choices, the first choice first.
fn headed_choices(layout: &Layout<'_>) -> Vec<HeadedChoice> {
    let mut choices = Vec::new();
    for column in 0..layout.roles.len() {
        if let Some(place) = place_in_heading(layout.heading_text(column)) {
            choices.push(HeadedChoice { place, column });
        }
    }
    choices.sort_unstable();

    // Beside `Choice 1`, a bare `First` is a first name.
    let is_bare = |choice: &HeadedChoice| words(layout.heading_text(choice.column)).len() == 1;
    let worded = choices.iter().filter(|choice| !is_bare(choice));
    let worded_places = Vec::from_iter(worded.map(|choice| choice.place));
    choices.retain(|choice| !is_bare(choice) || !worded_places.contains(&choice.place));
    choices
}

/// Whether a table has columns of choices, which hold more than bits or ticks.
pub(in crate::files::sheet) fn is_evident(grid: &Grid<'_>) -> bool {
    let has_names = |column: &usize| {
        grid.cells(*column)
            .any(|cell| cell.is_name() && !Score::of(cell).is_tick())
    };
    let columns = columns_of_choices(&grid.layout);
    columns.len() > 1 && columns.iter().any(has_names)
}

/// The columns whose headings speak of a choice, with its place or without.
pub(in crate::files::sheet) fn columns_of_choices(layout: &Layout<'_>) -> Vec<usize> {
    let headed = headed_choices(layout);
    let is_such = |&column: &usize| {
        headed.iter().any(|choice| choice.column == column)
            || speaks_of_a_choice(layout.heading_text(column))
    };
    (0..layout.roles.len()).filter(is_such).collect()
}

/// The sheet, in which the choices are the items and all else is labels; and the columns of the choices, best first.
pub(in crate::files::sheet) fn laid_out<'a>(
    table: &'a Table,
    reading: &Reading,
) -> Result<(Grid<'a>, Vec<usize>), ReadError<Fault>> {
    let mut grid = Grid::new(table, reading.header.unwrap_or(true))?;
    grid.assign_named(reading)?;
    let choices = match &reading.choices {
        Some(named) => {
            let find = |text: &String| grid.layout.find(text, grid.width());
            let columns: Result<_, _> = named.iter().map(find).collect();
            columns.map_err(|fault| grid.fault(None, fault))?
        }
        None => infer_choices(&grid, reading)?,
    };
    if choices.is_empty() {
        return Err(grid.fault(None, Fault::NoItems));
    }
    check_header(&grid, &choices, reading)?;

    for (column, role) in grid.layout.roles.iter_mut().enumerate() {
        if *role == Role::Spacer {
            continue;
        }
        *role = if choices.contains(&column) {
            Role::Item
        } else {
            Role::Labels
        };
    }
    Ok((grid, choices))
}

/// The columns of the choices by their headings, which must give each place once. Otherwise it fails with a doubt that offers guesses.
fn infer_choices(grid: &Grid<'_>, reading: &Reading) -> Result<Vec<usize>, ReadError<Fault>> {
    let mut headed = headed_choices(&grid.layout);
    headed.retain(|choice| grid.layout.roles[choice.column] == Role::Item);
    let clash = headed
        .windows(2)
        .find(|pair| pair[0].place == pair[1].place);
    let gap = (1..)
        .zip(&headed)
        .find(|(place, choice)| choice.place > *place);

    let (column, cause) = if let Some(&[first, second]) = clash {
        let a = grid.layout.title(first.column);
        let b = grid.layout.title(second.column);
        let cause = format!("{a} and {b} are headed like the same choice");
        (Some(second.column), cause)
    } else if let Some((place, next)) = gap {
        let cause = format!("no column is headed like choice {place}, which comes before this one");
        (Some(next.column), cause)
    } else if headed.is_empty() {
        let cause = "no column is headed like `1st choice` or `Preference 1`";
        (None, cause.to_owned())
    } else {
        return Ok(headed.iter().map(|choice| choice.column).collect());
    };

    let guesses = guesses(grid);
    check_header(grid, &guesses[0], reading)?;
    let mut doubt = Doubt::new(cause);
    for guess in &guesses {
        doubt = choosing(doubt, &grid.layout, guess);
    }
    Err(grid.fault(column, doubt))
}

/// Lists of columns that could be the choices, the likeliest first.
fn guesses(grid: &Grid<'_>) -> Vec<Vec<usize>> {
    let is_detail = |column: usize| describes_a_person(grid.layout.heading_text(column));
    let spoken_of = columns_of_choices(&grid.layout);
    let mut columns = Vec::from_iter(grid.layout.columns(Role::Item));
    columns.retain(|&at| {
        spoken_of.contains(&at) || (grid.kinds[at] != ColumnKind::Times && !is_detail(at))
    });

    // Columns of choices name the same things.
    let names_in = |&column: &usize| {
        let cells = grid.cells(column).filter(|cell| !names_nothing(cell));
        HashSet::from_iter(cells.map(|cell| key(&cell.text)))
    };
    let names = Vec::from_iter(columns.iter().map(names_in));
    let shares_names = |at: usize| {
        (0..columns.len()).any(|other| other != at && !names[at].is_disjoint(&names[other]))
    };
    let is_likely = |&at: &usize| shares_names(at) || spoken_of.contains(&columns[at]);
    let likely = Vec::from_iter((0..columns.len()).filter(is_likely).map(|at| columns[at]));

    // The other guess is that the first column has the people, and all the rest have choices.
    let mut after_the_name = columns.clone();
    if after_the_name.len() > 1 {
        after_the_name.remove(0);
    }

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

/// The columns that name the people: those that the reading gives, or else the words before the choices. The first of those is
/// enough if it tells everyone apart. Numbers serve only where there are no words, since a form numbers each time that it is sent.
pub(super) fn naming_columns(grid: &Grid<'_>, choices: &[usize], reading: &Reading) -> Vec<usize> {
    let given = grid.given_labels(reading);
    if !given.is_empty() {
        return given;
    }

    let labels = Vec::from_iter(grid.layout.columns(Role::Labels));
    let is_before = |at: &usize| choices.iter().all(|choice| at < choice);
    let has_words = |at: &usize| {
        matches!(
            grid.kinds[*at],
            ColumnKind::Words | ColumnKind::Measures | ColumnKind::Mixed
        )
    };
    let words = Vec::from_iter(labels.iter().copied().filter(is_before).filter(has_words));
    let is_headed_name = |at: &usize| grid.layout.heading_text(*at).eq_ignore_ascii_case("name");
    let likeliest = words
        .iter()
        .copied()
        .find(is_headed_name)
        .or(words.first().copied());
    if let Some(only) = likeliest
        && grid.is_key(only)
    {
        return vec![only];
    }

    let is_only_details = words
        .iter()
        .all(|&at| describes_a_person(grid.layout.heading_text(at)));
    let numbers = labels
        .iter()
        .copied()
        .filter(|&at| grid.kinds[at] != ColumnKind::Times)
        .find(|&at| grid.is_key(at));
    match numbers {
        Some(only) if is_only_details && (words.is_empty() || !grid.is_distinct(&words)) => {
            vec![only]
        }
        _ => words,
    }
}
