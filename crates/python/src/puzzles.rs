//! Solving the puzzles in a text.

use std::fmt::Display;

use dlx_solver::text::{Decoded, ReadError};
use dlx_solver::{Error, Solver};
use dlx_sudoku::Grid;
use dlx_sudoku::family::Rows;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::core::SHARED;
use crate::query::Query;

/// For each puzzle, the rows of a solution.
type Grids = Vec<Option<Vec<Vec<usize>>>>;

fn solve_each<P, F: Display>(
    py: Python<'_>,
    query: Query,
    puzzles: impl Iterator<Item = Result<P, ReadError<F>>> + Send,
    solve: impl Fn(&P, &mut Solver) -> Result<Option<Grid>, Error> + Send,
) -> PyResult<Grids> {
    query.run(py, &SHARED, move |solver, _| {
        let mut grids = Vec::new();
        for puzzle in puzzles {
            match puzzle {
                Ok(puzzle) => grids.push(solve(&puzzle, solver)?.map(|grid| Rows::from(&grid).grid)),
                Err(error) => {
                    return Ok(Err(PyValueError::new_err(format!("puzzle {}: {error}", grids.len() + 1))));
                }
            }
        }
        Ok(Ok(grids))
    })?
}

/// Solves the Su-domino-kus in a text.
#[pyfunction]
pub fn solve_sudominoku(py: Python<'_>, query: Query, text: &str) -> PyResult<Grids> {
    solve_each(py, query, sudominoku::parse(Decoded::new(text.as_bytes())?), |puzzle, solver| {
        Ok(sudominoku::Encoding::new(puzzle).solve(solver)?.map(|board| board.grid().clone()))
    })
}

/// Solves the Sudokus in a text, whose boxes may be given.
#[pyfunction]
pub fn solve_sudoku(
    py: Python<'_>,
    query: Query,
    text: &str,
    shape: Option<(usize, usize)>,
) -> PyResult<Grids> {
    let shape = shape.map(|(rows, columns)| dlx_sudoku::Shape::new(rows, columns)).transpose();
    let entries = dlx_sudoku::parse(
        Decoded::new(text.as_bytes())?,
        shape.map_err(|error| PyValueError::new_err(format!("box: {error}")))?,
    );
    solve_each(py, query, entries, |entry, solver| dlx_sudoku::Encoding::new(&entry.puzzle).solve(solver))
}
