//! Solving and checking the puzzles in a text, and making new ones.

use std::fmt::Display;

use dlx_puzzles::{Checkable, Record, Status};
use dlx_solver::text::{Decoded, ReadError};
use dlx_solver::{Error, Solver};
use dlx_sudoku::family::Rows;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudominoku::family::Sudominoku;
use sudominoku::{By, GenerateError, Grade, Request};

use crate::core::SHARED;
use crate::query::Query;

/// For each puzzle, the rows of a solution.
type Grids = Vec<Option<Vec<Vec<usize>>>>;

fn answer_each<P, F: Display, T: Send>(
    py: Python<'_>,
    query: Query,
    puzzles: impl Iterator<Item = Result<P, ReadError<F>>> + Send,
    answer: impl Fn(usize, &P, &mut Solver) -> Result<T, Error> + Send,
) -> PyResult<Vec<T>> {
    query.run(py, &SHARED, move |solver, _| {
        let mut answers = Vec::new();
        for (number, puzzle) in (1..).zip(puzzles) {
            match puzzle {
                Ok(puzzle) => answers.push(answer(number, &puzzle, solver)?),
                Err(error) => return Ok(Err(PyValueError::new_err(format!("puzzle {number}: {error}")))),
            }
        }
        Ok(Ok(answers))
    })?
}

/// Solves the Su-domino-kus in a text.
#[pyfunction]
pub fn solve_sudominoku(py: Python<'_>, query: Query, text: &str) -> PyResult<Grids> {
    answer_each(py, query, sudominoku::parse(Decoded::new(text.as_bytes())?), |_, puzzle, solver| {
        Ok(sudominoku::Encoding::new(puzzle).solve(solver)?.map(|board| Rows::from(board.grid()).grid))
    })
}

/// Checks them. Each record is JSON.
#[pyfunction]
pub fn check_sudominoku(py: Python<'_>, query: Query, text: &str, tilings: bool) -> PyResult<Vec<String>> {
    let mut family = Sudominoku::default();
    family.by = if tilings { By::Tilings } else { By::Grids };
    answer_each(
        py,
        query,
        sudominoku::parse(Decoded::new(text.as_bytes())?),
        move |number, puzzle, solver| {
            let verdict = family.check(&sudominoku::Encoding::new(puzzle), solver)?;
            let record =
                Record::new(number, Status::from(&verdict), family.evidence(puzzle, &verdict, solver)?);
            // The command gives a verdict without its evidence, but here a stop is an exception.
            solver.limits().check(0)?;
            Ok(serde_json::json!(record).to_string())
        },
    )
}

/// The first Su-domino-ku of a seed's series, in the contest's format.
#[pyfunction]
pub fn generate_sudominoku(
    py: Python<'_>,
    query: Query,
    seed: u64,
    dominoes: Option<usize>,
    grade: Option<&str>,
    minimal: bool,
    tilings: bool,
) -> PyResult<String> {
    let mut request = dominoes.into_iter().fold(Request::new(), Request::dominoes);
    if let Some(grade) = grade {
        request =
            request.grade(grade.parse::<Grade>().map_err(|error| PyValueError::new_err(error.to_string()))?);
    }
    let request = if minimal { request.minimal() } else { request };
    let request = if tilings { request.tilings() } else { request };
    // The solver's seed is changed, so it is not the shared one.
    query.run(py, &Default::default(), move |solver, _| {
        match sudominoku::generate(&request, seed, 0, solver) {
            Err(GenerateError::Search(error)) => Err(error),
            made => Ok(made
                .map(|puzzle| puzzle.to_string())
                .map_err(|error| PyValueError::new_err(error.to_string()))),
        }
    })?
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
    answer_each(py, query, entries, |_, entry, solver| {
        Ok(dlx_sudoku::Encoding::new(&entry.puzzle).solve(solver)?.map(|grid| Rows::from(&grid).grid))
    })
}
