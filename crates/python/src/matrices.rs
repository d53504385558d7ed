//! A puzzle as a matrix and back, and the comparison of the engines on it.

use std::fmt::Display;

use dlx_puzzles::compare::{Comparison, Group, engines};
use dlx_puzzles::{Exportable, Family, Matrix, Worker};
use dlx_solver::text::{Decoded, ReadError};
use dlx_sudoku::family::Sudoku;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudominoku::family::Sudominoku;

use crate::core::SHARED;
use crate::puzzles::{raise_for_puzzle, sudokus, unreadable};
use crate::query::{Query, raise, value_error};

/// The puzzles in a text. Python gives it as a tuple.
#[derive(Debug, FromPyObject)]
pub struct Puzzles(
    /// The text.
    String,
    /// Whether they are Su-domino-kus, and not Sudokus.
    bool,
    /// The rows and columns of a Sudoku's box, if they are given.
    Option<(usize, usize)>,
);

/// Evaluates an expression for whichever family the puzzles are of. It is a macro because a closure cannot be generic.
///
/// The expression gets the family, the numbered puzzles, and a function that gives the size of one.
macro_rules! with_puzzles {
    ($puzzles:expr, |$family:ident, $read:ident, $size:ident| $body:expr) => {{
        let Puzzles(text, has_dominoes, shape) = $puzzles;
        if has_dominoes {
            let $family = &Sudominoku::default();
            let $read = numbered(sudominoku::parse(Decoded::new(text.as_bytes())?))?;
            let $size = |puzzle: &sudominoku::Puzzle| puzzle.dominoes().len();
            $body
        } else {
            let $family = &Sudoku::default();
            let $read = numbered(sudokus(&text, shape)?)?;
            let $size = |entry: &dlx_sudoku::Entry| entry.puzzle.givens().filled().count();
            $body
        }
    }};
}

fn numbered<P>(
    puzzles: impl Iterator<Item = Result<P, ReadError<impl Display>>>,
) -> PyResult<Vec<(usize, P)>> {
    let mut read = Vec::new();
    for (number, puzzle) in (1..).zip(puzzles) {
        let puzzle = puzzle.map_err(|error| unreadable(number, error))?;
        read.push((number, puzzle));
    }
    Ok(read)
}

/// The matrix of the one puzzle that there must be.
fn matrix<'a, F: Exportable>(
    family: &'a F,
    puzzles: &[(usize, F::Puzzle)],
) -> PyResult<Matrix<'a, F>> {
    let [(_, puzzle)] = puzzles else {
        return Err(PyValueError::new_err(format!(
            "a matrix is of one puzzle, but the text has {}",
            puzzles.len()
        )));
    };
    Matrix::new(family, puzzle).map_err(raise_for_puzzle)
}

/// The matrix of one puzzle, as CSV or as DLX text.
#[pyfunction]
pub fn export_puzzle(puzzles: Puzzles, is_csv: bool) -> PyResult<String> {
    let mut bytes = Vec::new();
    with_puzzles!(puzzles, |family, read, _size| {
        let matrix = matrix(family, &read)?;
        if is_csv {
            matrix.write_csv(&mut bytes)?
        } else {
            matrix.write_dlx(&mut bytes)?
        }
    });
    Ok(String::from_utf8(bytes)?)
}

/// The first solution that some rows of that matrix stand for, as JSON.
#[pyfunction]
pub fn decode_puzzle(puzzles: Puzzles, rows: &str) -> PyResult<String> {
    with_puzzles!(puzzles, |family, read, _size| {
        let solutions = matrix(family, &read)?.decode(rows).map_err(value_error)?;
        let (_, puzzle) = &read[0];
        let details = family.details(puzzle, &solutions[0]);
        Ok(serde_json::json!(details).to_string())
    })
}

/// The rows of a comparison, as JSON.
#[pyfunction]
pub fn compare_engines(
    py: Python<'_>,
    query: Query,
    puzzles: Puzzles,
    by_size: bool,
) -> PyResult<String> {
    with_puzzles!(puzzles, |family, read, size| {
        let (measured, within_limits) = query.run(py, &SHARED, |solver, _| {
            let groups = Group::all(&read, |puzzle| by_size.then(|| size(puzzle)));
            let mut contenders = engines(family, &|| Worker::keeping_limits(solver.clone()));
            let measured = Comparison::measure(&groups, &mut contenders);
            Ok((measured, solver.limits().check(0)))
        })?;
        // A comparison only records a timeout, but in Python that is an exception.
        within_limits.map_err(raise)?;
        let comparison = measured.map_err(raise_for_puzzle)?;
        Ok(serde_json::json!(comparison.rows()).to_string())
    })
}
