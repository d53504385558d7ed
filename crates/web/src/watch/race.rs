//! A puzzle under Dancing Links or its textbook solver, up to the first solution.

use dlx_solver::Watch;
use serde::Deserialize;
use sudominoku::Domino;

use super::Reel;
use super::board::{Dance, Film, Need, Piece, Scene, Take, Textbook};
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
    Sudominoku {
        puzzle: String,
        number: Option<usize>,
    },
    Queens {
        size: usize,
    },
    Pentominoes {
        rows: usize,
        columns: usize,
    },
}

impl Request {
    pub fn film(&self, tell: Tell) -> Result<Film, Fault> {
        let take = Take {
            reel: self.reel,
            tell,
        };
        match self.subject {
            Subject::Sudominoku { ref puzzle, number } => sudominoku(
                &play::read(puzzle, number.unwrap_or(1))?,
                self.textbook,
                take,
            ),
            Subject::Queens { size } => queens(dlx_queens::Puzzle::new(size)?, self.textbook, take),
            Subject::Pentominoes { .. } if self.textbook => {
                Err(dlx_puzzles::Error::NoTextbook.into())
            }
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
    let singles = puzzle
        .singles()
        .into_iter()
        .zip(shape.digits())
        .map(|(cell, digit)| Piece {
            cells: vec![shape.position(cell)],
            marks: vec![digit.to_string()],
            tint: None,
            words: String::new(),
        });
    let givens = singles
        .chain(puzzle.dominoes().iter().copied().map(piece))
        .collect();
    let scene = Scene {
        rows: shape.size(),
        columns: shape.size(),
        r#box: Some(shape.box_rows()),
        givens,
    };
    if textbook {
        let next_need = |laid: &[Domino]| {
            let is_laid = |cell| laid.iter().any(|domino| domino.cells().contains(&cell));
            let mut empty = shape
                .cells()
                .filter(|&cell| puzzle.givens()[cell].is_none() && !is_laid(cell));
            let cell = empty
                .next()
                .expect("a board that needs a domino has an empty cell");
            Need {
                name: cell.to_string(),
                goal: format!("cover {cell}"),
                cells: vec![shape.position(cell)],
            }
        };
        let script = Textbook {
            scene,
            piece: &piece,
            rule: "At the first empty cell",
            next_need: &next_need,
        };
        let wanted = sudominoku::Pair::all().count() - puzzle.dominoes().len();
        return take.textbook(script, wanted, |node| {
            sudominoku::backtrack::trace(puzzle, &mut Watch::default(), |laid| {
                node(laid.len(), laid[laid.len() - 1])
            })
        });
    }
    let encoding = sudominoku::Encoding::plain(puzzle);
    let mut needs = Vec::new();
    for ((name, goal), cells) in encoding
        .item_names()
        .into_iter()
        .zip(encoding.item_goals())
        .zip(encoding.item_cells())
    {
        needs.push(Need {
            name,
            goal,
            cells: cells.into_iter().map(|cell| shape.position(cell)).collect(),
        });
    }
    let piece = &|option| piece(encoding.domino(option));
    take.dance(Dance {
        scene,
        problem: encoding.problem(),
        piece,
        needs: &needs,
    })
}

fn queens(puzzle: dlx_queens::Puzzle, textbook: bool, take: Take) -> Result<Film, Fault> {
    let size = puzzle.size();
    let piece = |(row, column): dlx_queens::Square| Piece {
        cells: vec![row * size + column],
        marks: vec!["♛".to_owned()],
        tint: None,
        words: format!("a queen at row {}, column {}", row + 1, column + 1),
    };
    let scene = Scene {
        rows: size,
        columns: size,
        r#box: None,
        givens: Vec::new(),
    };
    // The name of a row or a column is `r` or `c`, and its number. A diagonal is never needed.
    let need = |name: String| {
        let (kind, number) = name.split_at(1);
        let line = number.parse::<usize>().map_or(0, |number| number - 1);
        let (goal, cells) = match kind {
            "r" => (
                format!("fill row {number}"),
                (0..size).map(|column| line * size + column).collect(),
            ),
            "c" => (
                format!("fill column {number}"),
                (0..size).map(|row| row * size + line).collect(),
            ),
            _ => (String::new(), Vec::new()),
        };
        Need { name, goal, cells }
    };
    if textbook {
        let next_need = &|laid: &[dlx_queens::Square]| need(format!("r{}", laid.len() + 1));
        let script = Textbook {
            scene,
            piece: &piece,
            rule: "In the first empty row",
            next_need,
        };
        return take.textbook(script, size, |node| {
            dlx_queens::backtrack::trace(&puzzle, &mut Watch::default(), |columns| {
                node(
                    columns.len(),
                    (columns.len() - 1, columns[columns.len() - 1]),
                )
            })
        });
    }
    let encoding = dlx_queens::Encoding::new(&puzzle);
    let needs = Vec::from_iter(encoding.item_names().into_iter().map(need));
    let piece = &|option| piece(encoding.queen(option));
    take.dance(Dance {
        scene,
        problem: encoding.problem(),
        piece,
        needs: &needs,
    })
}

fn pentominoes(rows: usize, columns: usize, take: Take) -> Result<Film, Fault> {
    use dlx_polyomino::{Encoding, Puzzle, Shape};
    let puzzle = Puzzle::new(
        Shape::rectangle(rows, columns)?,
        dlx_polyomino::Piece::pentominoes(),
    );
    let encoding = Encoding::new(&puzzle)?;
    // The name of a cell is `row.column`.
    let need = |name: String| {
        let numbers = Vec::from_iter(
            name.split('.')
                .filter_map(|number| number.parse::<usize>().ok()),
        );
        let (goal, cells) = match numbers[..] {
            [row, column] => (
                format!("cover row {row}, column {column}"),
                vec![(row - 1) * columns + column - 1],
            ),
            _ => (format!("place the {name}"), Vec::new()),
        };
        Need { name, goal, cells }
    };
    let piece = &|option| {
        let placement = encoding.decode(&[option]).placements()[0].clone();
        let name = puzzle.pieces()[placement.piece].name();
        let places = placement
            .cells
            .iter()
            .map(|(row, column)| format!("{}.{}", row + 1, column + 1));
        Piece {
            cells: placement
                .cells
                .iter()
                .map(|(row, column)| row * columns + column)
                .collect(),
            marks: vec![name.to_owned()],
            tint: Some(placement.piece),
            words: format!("the {name} on {}", Vec::from_iter(places).join(" ")),
        }
    };
    let scene = Scene {
        rows,
        columns,
        r#box: None,
        givens: Vec::new(),
    };
    let needs = Vec::from_iter(encoding.item_names().into_iter().map(need));
    take.dance(Dance {
        scene,
        problem: encoding.problem(),
        piece,
        needs: &needs,
    })
}
