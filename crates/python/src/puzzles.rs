//! Solving and checking the puzzles in a text, and making new ones.

use std::fmt::Display;

use dlx_puzzles::{Family, Question, Runner, Worker};
use dlx_solver::Error;
use dlx_solver::text::{Decoded, ReadError};
use dlx_sudoku::Grid;
use dlx_sudoku::family::{Rows, Sudoku};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudominoku::family::Sudominoku;
use sudominoku::{Board, By, GenerateError, Grade, Request};

use crate::core::SHARED;
use crate::query::{Query, raise};

/// For each puzzle, the rows of a solution.
type Grids = Vec<Option<Vec<Vec<usize>>>>;

/// So many puzzles are answered together.
const BATCH: usize = 4096;

/// Asks a question of each puzzle, of which lanes may answer many at once.
fn answer_each<F: Family, E: Display, T: Send>(
    py: Python<'_>,
    query: Query,
    family: &F,
    question: Question,
    puzzles: impl Iterator<Item = Result<F::Puzzle, ReadError<E>>> + Send,
    answer: impl Fn(&mut Runner<'_, F>, usize, &F::Puzzle) -> Result<T, dlx_puzzles::Error> + Send,
) -> PyResult<Vec<T>> {
    let answer_all = move |runner: &mut Runner<'_, F>| {
        let mut read = (1..).zip(puzzles).map(|(number, puzzle)| {
            puzzle.map_err(|error| PyValueError::new_err(format!("puzzle {number}: {error}")))
        });
        let mut answers = Vec::new();
        loop {
            let batch = read.by_ref().take(BATCH).collect::<PyResult<Vec<_>>>()?;
            for (puzzle, foresight) in batch
                .iter()
                .zip(runner.foresee(&Vec::from_iter(&batch), question))
            {
                runner.foresight = foresight;
                answers.push(answer(runner, answers.len() + 1, puzzle).map_err(raise_for_puzzle)?);
            }
            if batch.len() < BATCH {
                return Ok(answers);
            }
        }
    };
    query.run(py, &SHARED, move |solver, _| {
        let mut runner = Runner::new(family, Worker::keeping_limits(std::mem::take(solver)));
        let answers = answer_all(&mut runner);
        std::mem::swap(solver, &mut runner.worker.solver);
        Ok(answers)
    })?
}

pub fn raise_for_puzzle(error: dlx_puzzles::Error) -> PyErr {
    error
        .into_stop()
        .map_or_else(|error| PyValueError::new_err(error.to_string()), raise)
}

fn solve_each<F: Family, E: Display>(
    py: Python<'_>,
    query: Query,
    family: &F,
    puzzles: impl Iterator<Item = Result<F::Puzzle, ReadError<E>>> + Send,
    grid: fn(&F::Solution) -> &Grid,
) -> PyResult<Grids> {
    answer_each(
        py,
        query,
        family,
        Question::Solve(1),
        puzzles,
        move |runner, _, puzzle| {
            Ok(runner
                .first(puzzle)?
                .map(|solution| Rows::from(grid(&solution)).grid))
        },
    )
}

/// Solves the Su-domino-kus in a text.
#[pyfunction]
pub fn solve_sudominoku(py: Python<'_>, query: Query, text: &str) -> PyResult<Grids> {
    solve_each(
        py,
        query,
        &Sudominoku::default(),
        sudominoku::parse(Decoded::new(text.as_bytes())?),
        Board::grid,
    )
}

/// Checks them. Each record is JSON.
#[pyfunction]
pub fn check_sudominoku(
    py: Python<'_>,
    query: Query,
    text: &str,
    tilings: bool,
) -> PyResult<Vec<String>> {
    let mut family = Sudominoku::default();
    family.by = if tilings { By::Tilings } else { By::Grids };
    let puzzles = sudominoku::parse(Decoded::new(text.as_bytes())?);
    answer_each(
        py,
        query,
        &family,
        Question::Check,
        puzzles,
        |runner, number, puzzle| {
            let record = runner.check(number, puzzle)?;
            // The command gives a verdict without its evidence, but here a stop is an exception.
            runner
                .worker
                .solver
                .limits()
                .check(0)
                .map_err(Error::from)?;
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
        request = request.grade(
            grade
                .parse::<Grade>()
                .map_err(|error| PyValueError::new_err(error.to_string()))?,
        );
    }
    let request = if minimal { request.minimal() } else { request };
    let request = if tilings { request.tilings() } else { request };
    // The solver's seed is changed, so it is not the shared one.
    query.run(
        py,
        &Default::default(),
        move |solver, _| match sudominoku::generate(&request, seed, 0, solver) {
            Err(GenerateError::Search(error)) => Err(error),
            made => Ok(made
                .map(|puzzle| puzzle.to_string())
                .map_err(|error| PyValueError::new_err(error.to_string()))),
        },
    )?
}

/// Solves the Sudokus in a text, whose boxes may be given.
#[pyfunction]
pub fn solve_sudoku(
    py: Python<'_>,
    query: Query,
    text: &str,
    shape: Option<(usize, usize)>,
) -> PyResult<Grids> {
    solve_each(
        py,
        query,
        &Sudoku::default(),
        sudokus(text, shape)?,
        |grid| grid,
    )
}

pub fn sudokus(
    text: &str,
    shape: Option<(usize, usize)>,
) -> PyResult<impl Iterator<Item = Result<dlx_sudoku::Entry, ReadError<dlx_sudoku::Fault>>> + Send>
{
    let shape = shape
        .map(|(rows, columns)| dlx_sudoku::Shape::new(rows, columns))
        .transpose();
    let shape = shape.map_err(|error| PyValueError::new_err(format!("box: {error}")))?;
    Ok(dlx_sudoku::parse(Decoded::new(text.as_bytes())?, shape))
}
