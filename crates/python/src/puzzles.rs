//! Solving and checking the puzzles in a text, and making new ones.

use std::fmt::Display;
use std::sync::Mutex;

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
use crate::query::{Query, raise, value_error};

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
        let mut read = (1..)
            .zip(puzzles)
            .map(|(number, puzzle)| puzzle.map_err(|error| unreadable(number, error)));
        let mut answers = Vec::new();
        loop {
            let batch = read.by_ref().take(BATCH).collect::<PyResult<Vec<_>>>()?;
            let foresights = runner.foresee(&Vec::from_iter(&batch), question);
            for (puzzle, foresight) in batch.iter().zip(foresights) {
                runner.foresight = foresight;
                let number = answers.len() + 1;
                answers.push(answer(runner, number, puzzle).map_err(raise_for_puzzle)?);
            }
            if batch.len() < BATCH {
                return Ok(answers);
            }
        }
    };
    query.run(py, &SHARED, move |solver, _| {
        // A runner owns its solver, so the shared one is lent to it and then taken back.
        let worker = Worker::keeping_limits(std::mem::take(solver));
        let mut runner = Runner::new(family, worker);
        let answers = answer_all(&mut runner);
        std::mem::swap(solver, &mut runner.worker.solver);
        Ok(answers)
    })?
}

/// Python's exception for a puzzle that cannot be read.
pub fn unreadable(number: usize, error: impl Display) -> PyErr {
    PyValueError::new_err(format!("puzzle {number}: {error}"))
}

/// Python's exception for an error in answering a puzzle.
pub fn raise_for_puzzle(error: dlx_puzzles::Error) -> PyErr {
    match error.into_stop() {
        Ok(stop) => raise(stop),
        Err(error) => value_error(error),
    }
}

fn solve_each<F: Family, E: Display>(
    py: Python<'_>,
    query: Query,
    family: &F,
    puzzles: impl Iterator<Item = Result<F::Puzzle, ReadError<E>>> + Send,
    grid: fn(&F::Solution) -> &Grid,
) -> PyResult<Grids> {
    let solve = move |runner: &mut Runner<'_, F>, _, puzzle: &F::Puzzle| {
        let solution = runner.first(puzzle)?;
        Ok(solution.map(|solution| Rows::from(grid(&solution)).grid))
    };
    answer_each(py, query, family, Question::Solve(1), puzzles, solve)
}

/// Solves the Su-domino-kus in a text.
#[pyfunction]
pub fn solve_sudominoku(py: Python<'_>, query: Query, text: &str) -> PyResult<Grids> {
    let puzzles = sudominoku::parse(Decoded::new(text.as_bytes())?);
    solve_each(py, query, &Sudominoku::default(), puzzles, Board::grid)
}

/// Checks the Su-domino-kus in a text. Each record is JSON.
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
            let limits = runner.worker.solver.limits();
            limits.check(0).map_err(Error::from)?;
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
    let mut request = Request::new();
    if let Some(dominoes) = dominoes {
        request = request.dominoes(dominoes);
    }
    if let Some(grade) = grade {
        let grade: Grade = grade.parse().map_err(value_error)?;
        request = request.grade(grade);
    }
    if minimal {
        request = request.minimal();
    }
    if tilings {
        request = request.tilings();
    }

    // Generating changes the solver's seed, so it does not get the shared one.
    let own_solver = Mutex::new(None);
    let made = query.run(py, &own_solver, move |solver, _| {
        Ok(sudominoku::generate(&request, seed, 0, solver))
    })?;
    match made {
        Ok(puzzle) => Ok(puzzle.to_string()),
        Err(GenerateError::Search(error)) => Err(raise(error)),
        Err(error) => Err(value_error(error)),
    }
}

/// Solves the Sudokus in a text, whose boxes may be given.
#[pyfunction]
pub fn solve_sudoku(
    py: Python<'_>,
    query: Query,
    text: &str,
    shape: Option<(usize, usize)>,
) -> PyResult<Grids> {
    let puzzles = sudokus(text, shape)?;
    solve_each(py, query, &Sudoku::default(), puzzles, |grid| grid)
}

/// Reads the Sudokus in a text, given the rows and columns of a box if those are known.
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
