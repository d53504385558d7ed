//! A calendar puzzle: eight pieces cover a board of months and days, all but one month and one day.
//!
//! `cargo run --release --example calendar 12 26`

use std::collections::BTreeSet;
use std::num::ParseIntError;

use dlx_links::Model;

/// A row and a column.
type Cell = (i32, i32);

/// Each piece is used exactly once, and each cell is covered exactly once.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    Piece(char),
    Cell(Cell),
}

const PIECES: [(char, &str); 8] = [
    ('O', "###/###"),
    ('L', "####/#..."),
    ('N', "###./..##"),
    ('P', "###/##."),
    ('U', "#.#/###"),
    ('V', "#../#../###"),
    ('Y', "####/.#.."),
    ('Z', "##./.#./.##"),
];

/// The cells that are marked in a picture, whose rows are divided by slashes.
fn cells_of(picture: &str) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (row, marks) in (0..).zip(picture.split('/')) {
        for (column, mark) in (0..).zip(marks.chars()) {
            if mark == '#' {
                cells.push((row, column));
            }
        }
    }
    cells
}

/// The same shape, so many rows down and so many columns to the right.
fn moved(cells: &[Cell], down: i32, right: i32) -> Vec<Cell> {
    cells
        .iter()
        .map(|(row, column)| (row + down, column + right))
        .collect()
}

/// Each way to turn or flip a piece, with its first cell at the origin.
fn orientations(picture: &str) -> BTreeSet<Vec<Cell>> {
    let mut cells = cells_of(picture);
    let mut shapes = BTreeSet::new();
    for step in 0..8 {
        // Swapping the axes and flipping one, in turn, goes through all eight.
        for (row, column) in &mut cells {
            if step % 2 == 0 {
                std::mem::swap(row, column);
            } else {
                *row = -*row;
            }
        }
        cells.sort_unstable();
        let (top, left) = cells[0];
        shapes.insert(moved(&cells, -top, -left));
    }
    shapes
}

/// The cells to cover: two rows of six months, and then rows of seven days, all but those of the
/// date.
fn board(month: i32, day: i32) -> Vec<Cell> {
    let mut cells = Vec::new();
    for at in 0..12 {
        if at + 1 != month {
            cells.push((at / 6, at % 6));
        }
    }
    for at in 0..31 {
        if at + 1 != day {
            cells.push((2 + at / 7, at % 7));
        }
    }
    cells
}

/// The number at this position of the command line, if there is one.
fn argument(position: usize, default: i32) -> Result<i32, ParseIntError> {
    match std::env::args().nth(position) {
        Some(text) => text.parse(),
        None => Ok(default),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let month = argument(1, 12)?;
    let day = argument(2, 26)?;
    let board = board(month, day);

    let mut model = Model::new();
    for &cell in &board {
        model.primary(Item::Cell(cell))?;
    }
    for (name, picture) in PIECES {
        model.primary(Item::Piece(name))?;
        // Each way to lay the piece on the board is an option.
        for shape in orientations(picture) {
            for &(top, left) in &board {
                let cells = moved(&shape, top, left);
                if cells.iter().all(|cell| board.contains(cell)) {
                    let mut items = Vec::from_iter(cells.iter().copied().map(Item::Cell));
                    items.push(Item::Piece(name));
                    model.option((name, cells), items)?;
                }
            }
        }
    }

    let solution = model.first().ok_or("there is no such date")?;
    let mut picture = [[' '; 7]; 7];
    for (name, cells) in solution {
        for &(row, column) in cells {
            picture[row as usize][column as usize] = *name;
        }
    }
    for row in picture {
        println!("{}", String::from_iter(row));
    }
    println!("That is one of {} solutions.", model.count());
    Ok(())
}
