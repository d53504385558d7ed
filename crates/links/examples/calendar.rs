//! A calendar puzzle: eight pieces cover a board of months and days, all but one month and one day.
//!
//! `cargo run --release --example calendar 12 26`

use std::collections::BTreeSet;

use dlx_links::Model;

/// A row and a column.
type Cell = (i32, i32);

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

/// Each way to turn or flip a piece, with its first cell at the origin.
fn orientations(picture: &str) -> BTreeSet<Vec<Cell>> {
    let mut cells = Vec::new();
    for (row, marks) in (0..).zip(picture.split('/')) {
        cells.extend(
            (0..)
                .zip(marks.chars())
                .filter(|&(_, mark)| mark == '#')
                .map(|(column, _)| (row, column)),
        );
    }
    let mut shapes = BTreeSet::new();
    for step in 0..8 {
        // Swapping the axes and flipping one, in turn, goes through all eight.
        for (row, column) in &mut cells {
            if step % 2 == 0 {
                std::mem::swap(row, column)
            } else {
                *row = -*row
            }
        }
        cells.sort_unstable();
        shapes.insert(
            cells
                .iter()
                .map(|(row, column)| (row - cells[0].0, column - cells[0].1))
                .collect(),
        );
    }
    shapes
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |at, usual| {
        std::env::args()
            .nth(at)
            .map_or(Ok(usual), |it| it.parse::<i32>())
    };
    let month = argument(1, 12)?;
    let day = argument(2, 26)?;
    let months = (0..12)
        .filter(|at| at + 1 != month)
        .map(|at| (at / 6, at % 6));
    let days = (0..31)
        .filter(|at| at + 1 != day)
        .map(|at| (2 + at / 7, at % 7));
    let board = Vec::from_iter(months.chain(days));

    let mut model = Model::new();
    for &cell in &board {
        model.primary(Item::Cell(cell))?;
    }
    for (name, picture) in PIECES {
        model.primary(Item::Piece(name))?;
        for shape in orientations(picture) {
            for (top, left) in &board {
                let cells =
                    Vec::from_iter(shape.iter().map(|(row, column)| (top + row, left + column)));
                if cells.iter().all(|cell| board.contains(cell)) {
                    let items = cells
                        .iter()
                        .map(|&cell| Item::Cell(cell))
                        .chain([Item::Piece(name)]);
                    model.option((name, cells.clone()), items)?;
                }
            }
        }
    }

    let mut picture = [[' '; 7]; 7];
    for (name, cells) in model.first().ok_or("there is no such date")? {
        for &(row, column) in cells {
            picture[row as usize][column as usize] = *name;
        }
    }
    picture
        .iter()
        .for_each(|row| println!("{}", String::from_iter(row)));
    println!("That is one of {} solutions.", model.count());
    Ok(())
}
