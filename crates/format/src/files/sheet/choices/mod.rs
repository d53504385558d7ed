//! A sheet in which each person lists the things that they want, best first. The cost of a thing is its place in that list.
//!
//! `columns` finds the choices and the names, `doubts` refuses what could be meant in another way, and this file makes the offers.

mod columns;
mod doubts;

pub(super) use self::columns::{columns_of_choices, is_evident, laid_out};
use super::allocation::{Allocation, Offer, separator_of_answers};
use super::grid::Record;
use super::things::{Things, key, names_nothing};
use crate::files::csv_rows::csv_row;
use crate::files::document::{Document, Sheet};
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::files::table::Table;
use crate::files::table::bounds::StatedBounds;
use crate::files::table::row::Row;
use crate::files::table::vocabulary::place_in_heading;
use crate::text::{Cell, ReadError};

/// The header is looked for in so many rows.
const MOST_ROWS_ABOVE: usize = 6;

pub(super) fn read(
    table: &Table,
    stated: &StatedBounds<'_>,
    reading: &Reading,
) -> Result<Document, ReadError<Fault>> {
    let (grid, choices) = laid_out(table, reading)?;
    let naming = columns::naming_columns(&grid, &choices, reading);
    if !reading.keeps_other_rows() {
        doubts::check_rows(&grid, &naming, &choices, reading)?;
    }
    let people = grid.people(&naming);
    grid.check_namesakes(
        people.iter().map(|person| key(&person.name)),
        &naming,
        reading,
    )?;

    let mut things = Things::new(reading);
    let mut wishes = Vec::new();
    for record in &grid.records {
        wishes.push(wishes_of(record, &choices, &mut things)?);
    }
    let is_ever_first = |thing: usize| {
        wishes
            .iter()
            .flatten()
            .any(|wish| wish.thing == thing && wish.place == 0)
    };
    things.check(is_ever_first)?;
    if reading.choices.is_none() {
        doubts::check_other_columns(&grid, &choices, &naming, &things)?;
    }

    let things = things.names();
    let separator = separator_of_answers(table);
    let mut offers = Vec::new();
    for (person, (record, wishes)) in grid.records.iter().zip(wishes).enumerate() {
        for Wish { place, thing } in wishes {
            let cells = answer_cells(record, &choices, place, &things[thing]);
            offers.push(Offer {
                person,
                thing,
                cost: Cell::of((place + 1).to_string()),
                row: record.row,
                text: csv_row(separator, cells),
            });
        }
    }

    let allocation = Allocation {
        syntax: Syntax::Choices,
        people,
        things,
        columns: None,
        offers,
        has_scores: false,
        answer: Sheet {
            separator,
            header: grid.layout.headings(),
            labels: [naming, choices].concat(),
            ..Sheet::default()
        },
    };
    allocation.document(table, stated)
}

/// A thing that someone has chosen, and where it stands in their list, from 0.
struct Wish {
    place: usize,
    thing: usize,
}

/// The wishes of one person. A thing that they name twice counts at its better place.
fn wishes_of<'a>(
    record: &Record<'a>,
    choices: &[usize],
    things: &mut Things<'a>,
) -> Result<Vec<Wish>, ReadError<Fault>> {
    let mut wishes: Vec<Wish> = Vec::new();
    for (place, &column) in choices.iter().enumerate() {
        let cell = &record.cells[column];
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

/// A row of an answer. It is the person's own row, with just the `thing` that they get, at its `place` among the choices.
fn answer_cells<'a>(
    record: &'a Record<'_>,
    choices: &'a [usize],
    place: usize,
    thing: &'a str,
) -> impl Iterator<Item = &'a str> {
    record.cells.iter().enumerate().map(move |(column, cell)| {
        match choices.iter().position(|&choice| choice == column) {
            Some(its_place) if its_place == place => thing,
            Some(_) => "",
            None => &*cell.text,
        }
    })
}

/// A form's export can have lines of several cells above its header.
pub(super) fn drop_rows_above_the_header(table: &mut Table) {
    let is_header = |row: &Row| {
        let cells = table.cutter.cells(&row.text);
        let headed = cells
            .iter()
            .filter(|cell| place_in_heading(&cell.text).is_some());
        headed.count() > 1
    };
    let header = table.rows.iter().take(MOST_ROWS_ABOVE).position(is_header);
    if let Some(header) = header {
        table.rows.drain(..header);
    }
}
