//! A puzzle under Dancing Links or its textbook solver, up to the first solution.

use dlx_solver::Watch;
use serde::Deserialize;
use sudominoku::Domino;

use super::Reel;
use super::board::{Film, Piece, Race, Scene, Take};
use crate::fault::Fault;
use crate::{Tell, play};

#[derive(Deserialize)]
pub struct Request {
    subject: Subject,
    textbook: bool,
    reel: Reel,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Subject {
    Sudominoku { puzzle: String, number: Option<usize> },
    Queens { size: usize },
    Pentominoes { rows: usize, columns: usize },
}

impl Request {
    pub fn film(&self, tell: Tell) -> Result<Film, Fault> {
        let take = Take { reel: self.reel, tell };
        match self.subject {
            Subject::Sudominoku { ref puzzle, number } => {
                sudominoku(&play::read(puzzle, number.unwrap_or(1))?, self.textbook, take)
            }
            Subject::Queens { size } => queens(dlx_queens::Puzzle::new(size)?, self.textbook, take),
            Subject::Pentominoes { .. } if self.textbook => Err(dlx_puzzles::Error::NoTextbook.into()),
            Subject::Pentominoes { rows, columns } => pentominoes(rows, columns, take),
        }
    }
}

fn sudominoku(puzzle: &sudominoku::Puzzle, textbook: bool, take: Take) -> Result<Film, Fault> {
    let shape = puzzle.givens().shape();
    let piece = |domino: Domino| Piece {
        cells: domino.cells().map(|cell| shape.position(cell)).into(),
        marks: domino.halves().map(|(_, digit)| digit.to_string()).into(),
        tint: None,
        words: domino.to_string(),
    };
    let singles = puzzle.singles().into_iter().zip(shape.digits()).map(|(cell, digit)| Piece {
        cells: vec![shape.position(cell)],
        marks: vec![digit.to_string()],
        tint: None,
        words: String::new(),
    });
    let givens = singles.chain(puzzle.dominoes().iter().copied().map(piece)).collect();
    let scene = Scene { rows: shape.size(), columns: shape.size(), r#box: Some(shape.box_rows()), givens };
    if textbook {
        let wanted = sudominoku::Pair::all().count() - puzzle.dominoes().len();
        take.textbook(Race::new(scene, &piece, &["At the first empty cell".to_owned()]), wanted, |node| {
            sudominoku::backtrack::trace(puzzle, &mut Watch::default(), |laid| {
                node(laid.len(), laid[laid.len() - 1])
            })
        })
    } else {
        let encoding = sudominoku::Encoding::new(puzzle);
        take.dance(
            Race::new(scene, &|option| piece(encoding.domino(option)), &encoding.item_goals()),
            encoding.problem(),
        )
    }
}

fn queens(puzzle: dlx_queens::Puzzle, textbook: bool, take: Take) -> Result<Film, Fault> {
    let size = puzzle.size();
    let piece = |(row, column): dlx_queens::Square| Piece {
        cells: vec![row * size + column],
        marks: vec!["♛".to_owned()],
        tint: None,
        words: format!("a queen at row {}, column {}", row + 1, column + 1),
    };
    let scene = Scene { rows: size, columns: size, r#box: None, givens: Vec::new() };
    if textbook {
        take.textbook(Race::new(scene, &piece, &["In the first empty row".to_owned()]), size, |node| {
            dlx_queens::backtrack::trace(&puzzle, &mut Watch::default(), |columns| {
                node(columns.len(), (columns.len() - 1, columns[columns.len() - 1]))
            })
        })
    } else {
        let encoding = dlx_queens::Encoding::new(&puzzle);
        let goal = |name: &String| name.replace('c', "fill column ").replace('r', "fill row ");
        let goals = Vec::from_iter(encoding.item_names().iter().map(goal));
        take.dance(Race::new(scene, &|option| piece(encoding.queen(option)), &goals), encoding.problem())
    }
}

fn pentominoes(rows: usize, columns: usize, take: Take) -> Result<Film, Fault> {
    use dlx_polyomino::{Encoding, Puzzle, Shape};
    let puzzle = Puzzle::new(Shape::rectangle(rows, columns)?, dlx_polyomino::Piece::pentominoes());
    let encoding = Encoding::new(&puzzle)?;
    let goal = |name: &String| match name.split_once('.') {
        Some((row, column)) => format!("cover row {row}, column {column}"),
        None => format!("place the {name}"),
    };
    let piece = |option| {
        let placement = encoding.decode(&[option]).placements()[0].clone();
        let name = puzzle.pieces()[placement.piece].name();
        Piece {
            cells: placement.cells.iter().map(|(row, column)| row * columns + column).collect(),
            marks: vec![name.to_owned()],
            tint: Some(placement.piece),
            words: format!("the {name}"),
        }
    };
    let scene = Scene { rows, columns, r#box: None, givens: Vec::new() };
    take.dance(
        Race::new(scene, &piece, &Vec::from_iter(encoding.item_names().iter().map(goal))),
        encoding.problem(),
    )
}
