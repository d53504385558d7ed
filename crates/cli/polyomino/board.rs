//! The flags of `dlx polyomino` that describe a board and its pieces, and the puzzle that they make.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use dlx_polyomino::{Fault, Piece, Point, Puzzle, Shape, Turning};
use dlx_solver::text::ReadError;

use crate::io::diagnostic;
use crate::io::input::{Input, Text};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct BoardAndPieces {
    /// A rectangle such as 6x10, a box such as 3x4x5, or a file with a picture: `#` for a cell, `.` for a hole, a letter for a laid piece
    #[arg(long, value_name = "RxC[xL]|FILE")]
    board: String,
    /// `pentominoes`, `tetrominoes`, `soma`, or a file of pictures, each under a line `NAME [COPIES]`
    #[arg(long, value_name = "SET|FILE", default_value = "pentominoes")]
    pieces: String,
    /// Use this many copies of every piece: a number, a range such as 0-3, or `any`
    #[arg(long, value_parser = dlx_polyomino::parse_copies)]
    copies: Option<RangeInclusive<u32>>,
    /// Turn pieces, but never flip them over; for flat boards
    #[arg(long)]
    no_flip: bool,
    /// Lay pieces as they are drawn, neither turned nor flipped
    #[arg(long)]
    no_turn: bool,
    /// Let any cell stay empty
    #[arg(long)]
    gaps: bool,
    /// Keep this cell empty; rows, columns and layers count from 1; may be repeated
    #[arg(long, value_name = "ROW,COLUMN[,LAYER]", value_parser = parse_cell)]
    leave: Vec<TypedCell>,
}

/// A cell as it was typed, which may have left out its layer.
#[derive(Clone, Copy)]
struct TypedCell {
    point: Point,
    has_layer: bool,
}

fn parse_cell(text: &str) -> Result<TypedCell, &'static str> {
    let from_zero = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
    let numbers: Option<Vec<usize>> = text.split(',').map(from_zero).collect();
    match numbers.as_deref() {
        Some(&[row, column]) => Ok(TypedCell {
            point: [0, row, column],
            has_layer: false,
        }),
        Some(&[row, column, layer]) => Ok(TypedCell {
            point: [layer, row, column],
            has_layer: true,
        }),
        _ => Err("expected a row and a column, counted from 1, such as 2,5"),
    }
}

impl BoardAndPieces {
    /// The files that it reads.
    pub fn inputs(&self) -> Vec<&Path> {
        let mut files = Vec::new();
        if self.sides().is_none() {
            files.push(Path::new(&self.board));
        }
        if self.named_set().is_none() {
            files.push(Path::new(&self.pieces));
        }
        files
    }

    /// Reads the puzzle, and warns of what plainly keeps it from having a tiling.
    pub fn puzzle(&self) -> Result<Puzzle> {
        let mut puzzle = self.on_board(self.read_pieces()?)?;
        let is_flat = puzzle.board().layers() == 1;
        ensure!(
            is_flat || !self.no_flip,
            "--no-flip is for flat boards: in a box, a flip is one of the ways to turn a piece"
        );

        for &cell in &self.leave {
            ensure!(
                is_flat || cell.has_layer,
                "the board has layers, so --leave takes ROW,COLUMN,LAYER"
            );
            puzzle = leave_empty(puzzle, cell)?;
        }
        if self.gaps {
            puzzle = puzzle.with_gaps();
        }

        if is_flat {
            warn_of_solid_piece(&puzzle);
        }
        warn_of_area(&puzzle);
        Ok(puzzle)
    }

    /// The rows, columns and layers of the board, unless it is a file.
    fn sides(&self) -> Option<[usize; 3]> {
        let texts = self.board.split(['x', 'X', '×']);
        let sides: Option<Vec<usize>> = texts.map(|side| side.parse().ok()).collect();
        match sides?[..] {
            [rows, columns] => Some([rows, columns, 1]),
            [rows, columns, layers] => Some([rows, columns, layers]),
            _ => None,
        }
    }

    /// The pieces, unless they are a file.
    fn named_set(&self) -> Option<Vec<Piece>> {
        match self.pieces.as_str() {
            "pentominoes" => Some(Piece::pentominoes()),
            "tetrominoes" => Some(Piece::tetrominoes()),
            "soma" => Some(Piece::soma()),
            _ => None,
        }
    }

    fn read_pieces(&self) -> Result<Vec<Piece>> {
        let pieces = match self.named_set() {
            Some(pieces) => pieces,
            None => read_file(
                &self.pieces,
                dlx_polyomino::parse_pieces,
                "`pentominoes`, `tetrominoes` or `soma`",
            )?,
        };
        let Some(copies) = &self.copies else {
            return Ok(pieces);
        };
        let with_copies = |piece: Piece| piece.with_copies(copies.clone());
        Ok(pieces.into_iter().map(with_copies).collect())
    }

    fn turning(&self) -> Turning {
        if self.no_turn {
            Turning::Never
        } else if self.no_flip {
            Turning::WithoutFlips
        } else {
            Turning::Freely
        }
    }

    /// The puzzle of these pieces on the whole board.
    fn on_board(&self, pieces: Vec<Piece>) -> Result<Puzzle> {
        let Some([rows, columns, layers]) = self.sides() else {
            let parse = |text| dlx_polyomino::parse_puzzle(text, pieces, self.turning());
            return read_file(&self.board, parse, "a rectangle such as 6x10");
        };
        let board = Shape::cuboid(rows, columns, layers)
            .with_context(|| format!("cannot make the board {}", self.board))?;
        Ok(Puzzle::new(board, pieces).with_turning(self.turning()))
    }
}

/// Reads the file that a flag names. If it cannot be opened, the error says what else the flag takes: the `alternative`.
fn read_file<T>(
    path: &str,
    parse: impl FnOnce(Text) -> Result<T, ReadError<Fault>>,
    alternative: &str,
) -> Result<T> {
    let Input { origin, text } =
        Input::open(Path::new(path)).with_context(|| format!("`{path}` is not {alternative}"))?;
    parse(text).map_err(|error| diagnostic::located(&origin, error, None))
}

fn leave_empty(puzzle: Puzzle, cell: TypedCell) -> Result<Puzzle> {
    let [layer, _, _] = cell.point;
    let in_layer = if cell.has_layer {
        format!(" in layer {}", layer + 1)
    } else {
        String::new()
    };
    puzzle
        .leaving(cell.point)
        .with_context(|| format!("cannot leave this cell empty{in_layer}"))
}

/// Whether a shape is more than one cell thick in every direction.
fn is_solid(shape: &Shape) -> bool {
    let (rows, columns) = shape.size();
    shape.layers() > 1 && rows > 1 && columns > 1
}

fn warn_of_solid_piece(flat_puzzle: &Puzzle) {
    let pieces = flat_puzzle.pieces();
    if let Some(piece) = pieces.iter().find(|piece| is_solid(piece.shape())) {
        diagnostic::warn(&format!(
            "the piece `{}` is solid, so it fits nowhere on a flat board",
            piece.name().escape_debug()
        ));
    }
}

fn warn_of_area(puzzle: &Puzzle) {
    let (needed, cells) = puzzle.room().into_inner();
    let (least, most) = puzzle.area().into_inner();
    if cells < least {
        diagnostic::warn(&format!(
            "the board has {cells} cells to cover, but the pieces cover at least {least}"
        ));
    } else if needed > most {
        diagnostic::warn(&format!(
            "the board has {cells} cells to cover, but the pieces cover at most {most}; --gaps lets cells stay empty"
        ));
    }
}
