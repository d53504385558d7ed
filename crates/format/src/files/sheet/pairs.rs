//! A sheet in which each row is an option: a person, a thing, and perhaps a cost.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::allocation::{Allocation, Offer, separator_of_answers};
use super::choices::names_nothing;
use super::grid::{Grid, Kind, Record};
use super::things::{Things, key};
use crate::files::document::{Document, Sheet, csv_row};
use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::files::table::bounds::Sides;
use crate::files::table::layout::Role;
use crate::files::table::score::Score;
use crate::files::table::suspects::Suspect;
use crate::files::table::vocabulary::{COSTS, IDENTIFIERS, PARTIES, TOTALS, describes_a_person};
use crate::files::table::{Table, questions};
use crate::text::{Cell, ReadError};

pub(super) fn read(
    table: &Table,
    sides: &Sides<'_>,
    reading: &Reading,
) -> Result<Document, ReadError<Fault>> {
    let grid = laid_out(table, reading)?;
    let parties = Vec::from_iter(grid.layout.columns(Role::Item));
    let column_of_costs = grid.layout.columns(Role::Costs).next();
    let separator = separator_of_answers(table);
    let mut people = IndexMap::new();
    let mut things = Things::new(reading);
    let mut offers = Vec::new();
    for record in &grid.records {
        let [who, what] = [parties[0], parties[1]].map(|column| &record.cells[column]);
        check_row(&grid, record, [who, what], reading)?;
        let entry = people.entry(key(&who.text));
        let person = entry.index();
        entry.or_insert_with(|| (who.text.to_string(), record.row));
        let thing = things.number(record.row, what)?;
        let cost =
            column_of_costs.map_or(Ok(Some(Cell::of("0"))), |column| cost(record, column))?;
        if let Some(cost) = cost {
            let text = csv_row(separator, record.cells.iter().map(|cell| &*cell.text));
            offers.push(Offer {
                person,
                thing,
                cost,
                row: record.row,
                text,
            });
        }
    }
    things.check(|_| true)?;
    let has_scores = column_of_costs.is_some_and(|column| grid.cells(column).any(Cell::is_figure));
    let allocation = Allocation {
        syntax: Syntax::Pairs,
        people: people.into_values().collect(),
        things: things.names(),
        columns: None,
        offers,
        has_scores,
        answer: Sheet {
            separator,
            header: grid.layout.headings(),
            labels: parties,
            ..Sheet::default()
        },
    };
    allocation.document(table, sides)
}

/// A row needs both its parties, and must not be one of totals.
fn check_row(
    grid: &Grid<'_>,
    record: &Record<'_>,
    [who, what]: [&Cell<'_>; 2],
    reading: &Reading,
) -> Result<(), ReadError<Fault>> {
    let is_last = grid
        .records
        .last()
        .is_some_and(|last| last.row.line == record.row.line);
    let is_total = |cell: &Cell<'_>| TOTALS.has(&cell.text.to_lowercase());
    let reason = if who.is_empty() || names_nothing(what) {
        "does not name both a person and a thing"
    } else if is_last && !reading.keeps_other_rows() && (is_total(who) || is_total(what)) {
        "is named like a total"
    } else {
        return Ok(());
    };
    let suspect = Suspect {
        at: 0,
        reason,
        may_be_bounds: false,
    };
    let mut error = questions::about_row(grid.table, record.row, Some(who), &suspect, reading);
    if let ReadError::Fault(_, Fault::Doubt(doubt)) = &mut error
        && (who.is_empty() || names_nothing(what))
    {
        // It cannot be kept as it is.
        doubt.answers.pop();
    }
    Err(error)
}

/// The cell with the cost of a pair, unless it says that they do not go together. An empty one could mean that, or 0.
fn cost<'a>(record: &Record<'a>, column: usize) -> Result<Option<Cell<'a>>, ReadError<Fault>> {
    let cell = &record.cells[column];
    let text = match Score::of(cell) {
        Score::Blank | Score::Cross if !cell.is_empty() => return Ok(None),
        Score::Number(_) => cell.bare(),
        Score::Place(place) => place.to_string(),
        _ => return Err(record.row.fault(Some(cell), Fault::PairCost)),
    };
    Ok(Some(Cell {
        text: text.into(),
        bytes: cell.bytes.clone(),
    }))
}

/// Whether a table with a header is plainly a list of pairs: two columns that repeat, and one of costs.
pub(super) fn is_evident(grid: &Grid<'_>) -> bool {
    let is_index = |column: &usize| *column == 0 && grid.layout.heading(0).is_none();
    let columns = Vec::from_iter(
        (0..grid.width()).filter(|it| grid.layout.roles[*it] != Role::Spacer && !is_index(it)),
    );
    let has_words = |column: usize| matches!(grid.kinds[column], Kind::Words | Kind::Measures);
    let is_headed_cost = |column: usize| COSTS.are_in(grid.layout.heading_text(column));
    let are_bits = |column: usize| !grid.cells(column).any(Cell::is_name);
    match columns[..] {
        [who, what] => has_words(who) && has_words(what) && !grid.is_distinct(&[who]),
        [who, what, cost, ref rest @ ..] if grid.kinds[cost] == Kind::Scores && !are_bits(what) => {
            let is_one_score = rest
                .iter()
                .all(|&column| grid.kinds[column] != Kind::Scores);
            let does_repeat = !grid.is_distinct(&[who]) && grid.is_distinct(&[who, what]);
            let is_sorted = Vec::from_iter(grid.cells(who).map(Cell::figure)).is_sorted();
            if is_one_score {
                is_headed_cost(cost)
                    || (has_words(what) && !are_bits(cost))
                    || does_repeat && is_sorted && grid.records.len() > 3
            } else {
                is_headed_cost(cost) && does_repeat && !rest.iter().any(|&column| are_bits(column))
            }
        }
        _ => false,
    }
}

/// The sheet, in which the two parties are the items.
pub(super) fn laid_out<'a>(
    table: &'a Table,
    reading: &Reading,
) -> Result<Grid<'a>, ReadError<Fault>> {
    let has_header = match reading.header {
        Some(said) => said,
        None => reading.names_columns() || infer_header(table)?,
    };
    let mut grid = Grid::new(table, has_header)?;
    grid.assign_named(reading)?;
    if reading.labels.is_none() {
        mark_evident_labels(&mut grid);
    }
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));
    let has_costs = grid.layout.roles.contains(&Role::Costs);
    let is_headed_cost = |at: &usize| {
        let heading = grid.layout.heading_text(*at);
        COSTS.are_in(heading) && !PARTIES.are_in(heading) && grid.kinds[*at] != Kind::Words
    };
    let headed = Vec::from_iter(columns.iter().copied().filter(is_headed_cost));
    match columns[..] {
        [] | [_] => return Err(grid.fault(None, Fault::NoPair)),
        [_, _] => {}
        [_, _, _] if !has_costs && headed.len() == 1 => grid.layout.roles[headed[0]] = Role::Costs,
        [first, _, third] if !has_costs && is_costs(&grid, first, third, reading) => {
            grid.layout.roles[third] = Role::Costs
        }
        _ => return Err(doubt_of_columns(&grid, &columns)),
    }
    Ok(grid)
}

/// Whether the third of three columns holds the costs. It does not if the first may only number the rows, or if it is
/// headed like a thing.
fn is_costs(grid: &Grid<'_>, first: usize, third: usize, reading: &Reading) -> bool {
    let heading = grid.layout.heading_text(third);
    let is_numeric = matches!(grid.kinds[third], Kind::Scores | Kind::Mixed);
    let may_be_id = grid.kinds[first] == Kind::Scores
        && grid.is_distinct(&[first])
        && grid.layout.heading_text(first).eq_ignore_ascii_case("id");
    let may_be_other = may_be_id
        || PARTIES.has(&heading.to_lowercase())
        || describes_a_person(heading) && !heading.eq_ignore_ascii_case("time");
    is_numeric && (reading.labels.is_some() || COSTS.are_in(heading) || !may_be_other)
}

/// Labels are the index of pandas, times, empty columns, and words that come after the costs.
fn mark_evident_labels(grid: &mut Grid<'_>) {
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));
    let mut spare = columns.len().saturating_sub(2);
    let third_on = columns
        .iter()
        .copied()
        .skip(2)
        .find(|&at| grid.kinds[at] == Kind::Scores);
    let costs = grid.layout.columns(Role::Costs).next().or(third_on);
    for &column in &columns {
        let heading = grid.layout.heading_text(column);
        let is_index = column == 0
            && grid.layout.header.is_some()
            && (heading.is_empty() || heading.starts_with("Unnamed"));
        let is_stamp =
            column == columns[0] && grid.kinds[column] == Kind::Times && columns.len() > 3;
        let is_after_pair = column > columns[1.min(columns.len() - 1)];
        let is_note = is_after_pair
            && matches!(grid.kinds[column], Kind::Words | Kind::Times)
            && (costs.is_some_and(|costs| column > costs)
                || describes_a_person(heading) && !IDENTIFIERS.are_in(heading));
        if spare > 0
            && (is_index
                || is_stamp
                || is_note
                || is_after_pair && grid.cells(column).all(Cell::is_empty))
        {
            grid.layout.roles[column] = Role::Labels;
            spare -= 1;
        }
    }
}

/// Too many columns are left. An answer makes one of them the cost, or a label.
fn doubt_of_columns(grid: &Grid<'_>, columns: &[usize]) -> ReadError<Fault> {
    const MOST_ANSWERS: usize = 6;
    let layout = &grid.layout;
    let mut doubt = Doubt::new(format!(
        "there are {} columns, where a pair is a person, a thing and perhaps a cost",
        columns.len()
    ));
    if !layout.roles.contains(&Role::Costs) {
        for &column in columns
            .iter()
            .filter(|&&column| grid.kinds[column] == Kind::Scores)
            .rev()
            .take(MOST_ANSWERS / 2)
        {
            doubt = doubt.or(
                format!("{} is the cost", layout.title(column)),
                Setting::Costs(layout.reference(column)),
            );
        }
    }
    for &column in columns.iter().take(MOST_ANSWERS) {
        doubt = doubt.or(
            format!("{} is none of those", layout.title(column)),
            Setting::Labels(layout.labels_with(&[column])),
        );
    }
    grid.fault(Some(columns[2]), doubt)
}

/// A header has a word above a column of numbers, or words such as `worker` and `task`. A row like the others names someone or
/// something that they name too.
fn infer_header(table: &Table) -> Result<bool, ReadError<Fault>> {
    let first = table.cutter.cells(&table.top().text);
    let below = Grid::under(table, Some(first.clone()));
    let columns =
        || (0..below.width().min(first.len())).filter(|&column| !first[column].is_empty());
    let is_word_above_scores = |column: usize| {
        Score::of(&first[column]) == Score::Words && below.kinds[column] == Kind::Scores
    };
    let has_number = first.iter().any(Cell::is_figure);
    let comes_again = |column: usize| {
        HashSet::from_iter(below.cells(column).map(|cell| key(&cell.text)))
            .contains(&key(&first[column].text))
    };
    let is_heading = |column: usize| {
        let text = &*first[column].text;
        (PARTIES.are_in(text) || COSTS.are_in(text) || IDENTIFIERS.are_in(text))
            && !text.contains(|c: char| c.is_ascii_digit())
    };
    // pandas heads its columns with 0, 1 and 2.
    let is_numbered = first
        .iter()
        .filter(|cell| !cell.is_empty())
        .zip(0..)
        .all(|(cell, number)| cell.text.parse() == Ok(number));
    let has_words = columns().any(|column| below.kinds[column] == Kind::Words);
    if columns().any(is_word_above_scores) || is_numbered && has_words {
        Ok(true)
    } else if !is_numbered && (has_number || columns().any(comes_again)) {
        Ok(false)
    } else if !is_numbered && columns().any(is_heading) {
        Ok(true)
    } else {
        Err(table.top().fault(
            None,
            Doubt::of_header("the first row could be a pair, or the names of the columns").into(),
        ))
    }
}
