//! The puzzles that can be watched on a board, each under Dancing Links or under its textbook solver.

use dlx_queens::Square;
use dlx_solver::Watch;
use serde::Deserialize;
use sudominoku::{Cell, Domino};

use super::Reel;
use super::board::{BoardFilm, BoardScene, Need, Piece};
use super::dance::Dance;
use super::textbook::Textbook;
use crate::fault::Fault;
use crate::{Tell, game};

#[derive(Deserialize)]
pub struct RaceRequest {
    subject: Subject,
    /// Whether to film the textbook solver, in place of Dancing Links.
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

impl RaceRequest {
    pub fn film(&self, tell: Tell) -> Result<BoardFilm, Fault> {
        match self.subject {
            Subject::Sudominoku { ref puzzle, number } => {
                let puzzle = game::read(puzzle, number.unwrap_or(1))?;
                if self.textbook {
                    sudominoku_by_textbook(&puzzle, self.reel, tell)
                } else {
                    sudominoku_by_links(&puzzle, self.reel, tell)
                }
            }
            Subject::Queens { size } => {
                let puzzle = dlx_queens::Puzzle::new(size)?;
                if self.textbook {
                    queens_by_textbook(&puzzle, self.reel, tell)
                } else {
                    queens_by_links(&puzzle, self.reel, tell)
                }
            }
            Subject::Pentominoes { rows, columns } => {
                if self.textbook {
                    Err(dlx_puzzles::Error::NoTextbook.into())
                } else {
                    pentominoes_by_links(rows, columns, self.reel, tell)
                }
            }
        }
    }
}

fn position(puzzle: &sudominoku::Puzzle, cell: Cell) -> usize {
    puzzle.givens().shape().position(cell)
}

fn domino_piece(puzzle: &sudominoku::Puzzle, domino: Domino) -> Piece {
    Piece {
        cells: domino.cells().map(|cell| position(puzzle, cell)).into(),
        marks: domino.halves().map(|(_, digit)| digit.to_string()).into(),
        tint: None,
        words: domino.to_string(),
    }
}

fn sudominoku_scene(puzzle: &sudominoku::Puzzle) -> BoardScene {
    let shape = puzzle.givens().shape();
    let mut givens = Vec::new();
    for (cell, digit) in puzzle.singles().into_iter().zip(shape.digits()) {
        givens.push(Piece {
            cells: vec![shape.position(cell)],
            marks: vec![digit.to_string()],
            tint: None,
            words: String::new(),
        });
    }
    for &domino in puzzle.dominoes() {
        givens.push(domino_piece(puzzle, domino));
    }
    BoardScene {
        rows: shape.size(),
        columns: shape.size(),
        r#box: Some(shape.box_rows()),
        givens,
    }
}

fn sudominoku_by_textbook(
    puzzle: &sudominoku::Puzzle,
    reel: Reel,
    tell: Tell,
) -> Result<BoardFilm, Fault> {
    let givens = puzzle.givens();
    let next_need = |laid: &[Domino]| {
        let is_laid = |cell| laid.iter().any(|domino| domino.cells().contains(&cell));
        let cell = givens
            .shape()
            .cells()
            .find(|&cell| givens[cell].is_none() && !is_laid(cell))
            .expect("a board that needs a domino has an empty cell");
        Need {
            name: cell.to_string(),
            goal: format!("cover {cell}"),
            cells: vec![position(puzzle, cell)],
        }
    };
    let textbook = Textbook {
        scene: sudominoku_scene(puzzle),
        piece: &|domino| domino_piece(puzzle, domino),
        rule: "At the first empty cell",
        next_need: &next_need,
        piece_count: sudominoku::Pair::all().count() - puzzle.dominoes().len(),
    };
    textbook.film(reel, tell, |on_node| {
        sudominoku::backtrack::trace(puzzle, &mut Watch::default(), |laid| {
            on_node(laid.len(), laid[laid.len() - 1])
        })
    })
}

fn sudominoku_by_links(
    puzzle: &sudominoku::Puzzle,
    reel: Reel,
    tell: Tell,
) -> Result<BoardFilm, Fault> {
    let encoding = sudominoku::Encoding::plain(puzzle);
    let names_and_goals = encoding.item_names().into_iter().zip(encoding.item_goals());
    let mut needs = Vec::new();
    for ((name, goal), cells) in names_and_goals.zip(encoding.item_cells()) {
        let cells = cells.iter().map(|&cell| position(puzzle, cell)).collect();
        needs.push(Need { name, goal, cells });
    }
    let dance = Dance {
        scene: sudominoku_scene(puzzle),
        problem: encoding.problem(),
        piece: &|option| domino_piece(puzzle, encoding.domino(option)),
        needs: &needs,
    };
    dance.film(reel, tell)
}

fn queen_piece(size: usize, (row, column): Square) -> Piece {
    Piece {
        cells: vec![row * size + column],
        marks: vec!["♛".to_owned()],
        tint: None,
        words: format!("a queen at row {}, column {}", row + 1, column + 1),
    }
}

/// The name of a row or a column is `r` or `c`, and its number. Any other item is a diagonal, which is never needed.
fn queens_need(size: usize, name: String) -> Need {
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
}

fn queens_by_textbook(
    puzzle: &dlx_queens::Puzzle,
    reel: Reel,
    tell: Tell,
) -> Result<BoardFilm, Fault> {
    let size = puzzle.size();
    let textbook = Textbook {
        scene: BoardScene::empty(size, size),
        piece: &|square| queen_piece(size, square),
        rule: "In the first empty row",
        next_need: &|laid: &[Square]| queens_need(size, format!("r{}", laid.len() + 1)),
        piece_count: size,
    };
    textbook.film(reel, tell, |on_node| {
        dlx_queens::backtrack::trace(puzzle, &mut Watch::default(), |columns| {
            let row = columns.len() - 1;
            on_node(columns.len(), (row, columns[row]))
        })
    })
}

fn queens_by_links(
    puzzle: &dlx_queens::Puzzle,
    reel: Reel,
    tell: Tell,
) -> Result<BoardFilm, Fault> {
    let size = puzzle.size();
    let encoding = dlx_queens::Encoding::new(puzzle);
    let names = encoding.item_names().into_iter();
    let needs = Vec::from_iter(names.map(|name| queens_need(size, name)));
    let dance = Dance {
        scene: BoardScene::empty(size, size),
        problem: encoding.problem(),
        piece: &|option| queen_piece(size, encoding.queen(option)),
        needs: &needs,
    };
    dance.film(reel, tell)
}

/// The name of a cell is `row.column`. Any other item is a piece.
fn pentominoes_need(columns: usize, name: String) -> Need {
    let parts = name.split('.');
    let numbers = Vec::from_iter(parts.filter_map(|part| part.parse::<usize>().ok()));
    let (goal, cells) = match numbers[..] {
        [row, column] => (
            format!("cover row {row}, column {column}"),
            vec![(row - 1) * columns + column - 1],
        ),
        _ => (format!("place the {name}"), Vec::new()),
    };
    Need { name, goal, cells }
}

fn pentominoes_by_links(
    rows: usize,
    columns: usize,
    reel: Reel,
    tell: Tell,
) -> Result<BoardFilm, Fault> {
    let board = dlx_polyomino::Shape::rectangle(rows, columns)?;
    let puzzle = dlx_polyomino::Puzzle::new(board, dlx_polyomino::Piece::pentominoes());
    let encoding = dlx_polyomino::Encoding::new(&puzzle)?;
    let piece = |option| {
        let tiling = encoding.decode(&[option]);
        let placement = &tiling.placements()[0];
        let name = puzzle.pieces()[placement.piece].name();
        let mut cells = Vec::new();
        let mut cell_names = Vec::new();
        for (row, column) in &placement.cells {
            cells.push(row * columns + column);
            cell_names.push(format!("{}.{}", row + 1, column + 1));
        }
        Piece {
            cells,
            marks: vec![name.to_owned()],
            tint: Some(placement.piece),
            words: format!("the {name} on {}", cell_names.join(" ")),
        }
    };

    let names = encoding.item_names().into_iter();
    let needs = Vec::from_iter(names.map(|name| pentominoes_need(columns, name)));
    let dance = Dance {
        scene: BoardScene::empty(rows, columns),
        problem: encoding.problem(),
        piece: &piece,
        needs: &needs,
    };
    dance.film(reel, tell)
}
