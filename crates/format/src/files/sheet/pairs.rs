//! A sheet in which each row is an option: a person, a thing, and perhaps a cost.

use indexmap::IndexMap;

use super::allocation::{Allocation, Offer, Person, separator_of_answers};
use super::grid::{ColumnKind, Grid, Record};
use super::things::{Things, key, names_nothing};
use crate::files::csv_rows::csv_row;
use crate::files::document::{Document, Sheet};
use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::files::table::bounds::StatedBounds;
use crate::files::table::layout::Role;
use crate::files::table::score::Score;
use crate::files::table::suspects::Suspect;
use crate::files::table::vocabulary::{COSTS, IDENTIFIERS, PARTIES, TOTALS, describes_a_person};
use crate::files::table::{Table, questions};
use crate::text::{Cell, ReadError};

/// A doubt offers at most so many columns as labels, and half as many as the cost.
const MOST_ANSWERS: usize = 6;
/// A pattern in the rows shows a list of pairs only if there are at least so many.
const FEWEST_ROWS: usize = 4;

pub(super) fn read(
    table: &Table,
    stated: &StatedBounds<'_>,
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
        let who = &record.cells[parties[0]];
        let what = &record.cells[parties[1]];
        check_row(&grid, record, who, what, reading)?;

        let entry = people.entry(key(&who.text));
        let person = entry.index();
        entry.or_insert_with(|| Person {
            name: who.text.to_string(),
            row: record.row,
        });
        let thing = things.number(record.row, what)?;
        let cost = match column_of_costs {
            Some(column) => cost(record, column)?,
            None => Some(Cell::of("0")),
        };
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
    // Pairs have no order of preference, so every thing counts as a first choice.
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
    allocation.document(table, stated)
}

/// A row needs both its parties, and must not be one of totals.
fn check_row(
    grid: &Grid<'_>,
    record: &Record<'_>,
    who: &Cell<'_>,
    what: &Cell<'_>,
    reading: &Reading,
) -> Result<(), ReadError<Fault>> {
    let is_last = grid
        .records
        .last()
        .is_some_and(|last| last.row.line == record.row.line);
    let is_total = |cell: &Cell<'_>| TOTALS.has(&cell.text.to_lowercase());
    let lacks_a_party = who.is_empty() || names_nothing(what);
    let reason = if lacks_a_party {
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
    if lacks_a_party && let ReadError::Fault(_, Fault::Doubt(doubt)) = &mut error {
        // The last answer is to keep the row as it is, which cannot be done.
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
    let is_index = |column: usize| column == 0 && grid.layout.heading(0).is_none();
    let counts = |&column: &usize| grid.layout.roles[column] != Role::Spacer && !is_index(column);
    let columns = Vec::from_iter((0..grid.width()).filter(counts));
    let has_words =
        |column: usize| matches!(grid.kinds[column], ColumnKind::Words | ColumnKind::Measures);
    let are_bits = |column: usize| !grid.cells(column).any(Cell::is_name);

    if let [who, what] = columns[..] {
        return has_words(who) && has_words(what) && !grid.is_distinct(&[who]);
    }
    let [who, what, cost, ref rest @ ..] = columns[..] else {
        return false;
    };
    if grid.kinds[cost] != ColumnKind::Scores || are_bits(what) {
        return false;
    }

    let is_headed_cost = COSTS.are_in(grid.layout.heading_text(cost));
    let do_people_repeat = !grid.is_distinct(&[who]) && grid.is_distinct(&[who, what]);
    let has_more_scores = rest
        .iter()
        .any(|&column| grid.kinds[column] == ColumnKind::Scores);
    if has_more_scores {
        return is_headed_cost && do_people_repeat && !rest.iter().any(|&column| are_bits(column));
    }
    let is_sorted = grid.cells(who).map(Cell::figure).is_sorted();
    let is_grouped_by_person = do_people_repeat && is_sorted && grid.records.len() >= FEWEST_ROWS;
    is_headed_cost || (has_words(what) && !are_bits(cost)) || is_grouped_by_person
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
        COSTS.are_in(heading) && !PARTIES.are_in(heading) && grid.kinds[*at] != ColumnKind::Words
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
    let is_numeric = matches!(grid.kinds[third], ColumnKind::Scores | ColumnKind::Mixed);
    let may_be_id = grid.kinds[first] == ColumnKind::Scores
        && grid.is_distinct(&[first])
        && grid.layout.heading_text(first).eq_ignore_ascii_case("id");
    let is_detail = describes_a_person(heading) && !heading.eq_ignore_ascii_case("time");
    let may_be_other = may_be_id || PARTIES.has(&heading.to_lowercase()) || is_detail;
    is_numeric && (reading.labels.is_some() || COSTS.are_in(heading) || !may_be_other)
}

/// Marks as labels the index of pandas, times, empty columns, and words that come after the costs. Two columns are always left.
fn mark_evident_labels(grid: &mut Grid<'_>) {
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));
    let first_scores_after_pair = columns
        .iter()
        .copied()
        .skip(2)
        .find(|&at| grid.kinds[at] == ColumnKind::Scores);
    let costs = grid
        .layout
        .columns(Role::Costs)
        .next()
        .or(first_scores_after_pair);

    let mut spare = columns.len().saturating_sub(2);
    for (position, &column) in columns.iter().enumerate() {
        if spare == 0 {
            break;
        }
        let heading = grid.layout.heading_text(column);
        let is_index = column == 0
            && grid.layout.header.is_some()
            && (heading.is_empty() || heading.starts_with("Unnamed"));
        let is_time_stamp =
            position == 0 && grid.kinds[column] == ColumnKind::Times && columns.len() > 3;

        let is_after_pair = position >= 2;
        let is_after_costs = costs.is_some_and(|costs| column > costs);
        let is_detail = describes_a_person(heading) && !IDENTIFIERS.are_in(heading);
        let is_note = matches!(grid.kinds[column], ColumnKind::Words | ColumnKind::Times)
            && (is_after_costs || is_detail);
        let is_blank = grid.cells(column).all(Cell::is_empty);

        if is_index || is_time_stamp || (is_after_pair && (is_note || is_blank)) {
            grid.layout.roles[column] = Role::Labels;
            spare -= 1;
        }
    }
}

/// The doubt when too many columns are left. An answer makes one of them the cost, or a label.
fn doubt_of_columns(grid: &Grid<'_>, columns: &[usize]) -> ReadError<Fault> {
    let layout = &grid.layout;
    let mut doubt = Doubt::new(format!(
        "there are {} columns, where a pair is a person, a thing and perhaps a cost",
        columns.len()
    ));
    if !layout.roles.contains(&Role::Costs) {
        let scored = columns
            .iter()
            .filter(|&&column| grid.kinds[column] == ColumnKind::Scores);
        for &column in scored.rev().take(MOST_ANSWERS / 2) {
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

/// Whether the first row is a header. A header has a word above a column of numbers, or words such as `worker` and `task`.
/// A row like the others names someone or something that they name too.
fn infer_header(table: &Table) -> Result<bool, ReadError<Fault>> {
    let first = table.cutter.cells(&table.top().text);
    let below = Grid::under(table, Some(first.clone()));
    let columns =
        || (0..below.width().min(first.len())).filter(|&column| !first[column].is_empty());
    let is_word_above_scores = |column: usize| {
        Score::of(&first[column]) == Score::Words && below.kinds[column] == ColumnKind::Scores
    };
    let has_number = first.iter().any(Cell::is_figure);
    let comes_again = |column: usize| {
        let name = key(&first[column].text);
        below.cells(column).any(|cell| key(&cell.text) == name)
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
    let has_words = columns().any(|column| below.kinds[column] == ColumnKind::Words);

    if columns().any(is_word_above_scores) || (is_numbered && has_words) {
        Ok(true)
    } else if !is_numbered && (has_number || columns().any(comes_again)) {
        Ok(false)
    } else if !is_numbered && columns().any(is_heading) {
        Ok(true)
    } else {
        let doubt = Doubt::of_header("the first row could be a pair, or the names of the columns");
        Err(table.top().fault(None, doubt.into()))
    }
}
