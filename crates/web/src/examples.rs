//! The examples that are written on demand. The page carries the others as files.

use dlx_polyomino::{Piece, Shape};
use dlx_solver::{Problem, format};

use crate::fault::Fault;

pub fn text(name: &str) -> Result<String, Fault> {
    match name {
        "pentominoes.dlx" => tiling(
            "The twelve pentominoes in 6 rows of 10.",
            6,
            10,
            Piece::pentominoes(),
        ),
        "tetrominoes.dlx" => tiling(
            "The five tetrominoes in 4 rows of 5.",
            4,
            5,
            Piece::tetrominoes(),
        ),
        "queens.dlx" => {
            let encoding = dlx_queens::Encoding::new(&dlx_queens::Puzzle::new(16)?);
            written(
                "Sixteen queens: an option is a row, a column and two diagonals.",
                encoding.problem(),
                &encoding.item_names(),
            )
        }
        _ => Err(Fault::new(format!("there is no example `{name}`"))),
    }
}

fn tiling(title: &str, rows: usize, columns: usize, pieces: Vec<Piece>) -> Result<String, Fault> {
    let puzzle = dlx_polyomino::Puzzle::new(Shape::rectangle(rows, columns)?, pieces);
    let encoding = dlx_polyomino::Encoding::new(&puzzle)?;
    written(
        &format!("{title} An option is a piece and its cells."),
        encoding.problem(),
        &encoding.item_names(),
    )
}

/// A problem as DLX text, under a comment.
fn written(title: &str, problem: &Problem, names: &[String]) -> Result<String, Fault> {
    let mut text = format!("| {title}\n").into_bytes();
    format::write(&mut text, problem, |item| names[item.index()].clone())?;
    Ok(String::from_utf8(text)?)
}
