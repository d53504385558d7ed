//! The letter path for a front end: its record, and the comparison of its two searches.

use dlx_puzzles::compare::{Attempt, BASELINE};
use dlx_puzzles::{Error, Worker};
use serde::Serialize;

use crate::{Path, Puzzle, backtrack};

/// A longest path, as the details of a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Longest {
    /// Its number of cells.
    pub length: usize,
    /// Its letters.
    pub letters: String,
    /// The row and the column of each cell, from 0.
    pub path: Vec<(usize, usize)>,
}

fn search(worker: &mut Worker, textbook: bool, puzzle: &Puzzle) -> Result<Path, Error> {
    worker.next_puzzle();
    Ok(match textbook {
        true => worker.watched(BASELINE, |watch| backtrack::solve(puzzle, watch)),
        false => worker.watched("auto", |watch| puzzle.solve(watch)),
    }?)
}

/// A longest path, by the textbook search or the pruned one.
///
/// # Errors
/// If a limit is reached.
pub fn longest(worker: &mut Worker, textbook: bool, puzzle: &Puzzle) -> Result<Longest, Error> {
    let path = search(worker, textbook, puzzle)?.cells().to_vec();
    Ok(Longest {
        length: path.len(),
        letters: path.iter().filter_map(|&cell| puzzle.letter(cell)).collect(),
        path,
    })
}

/// The attempts of both searches.
///
/// # Errors
/// As [`Attempt::time`].
pub fn attempts(worker: &mut Worker, puzzle: &Puzzle) -> Result<Vec<Attempt>, Error> {
    let judge = |path: Path| puzzle.verify(&path).map(|()| path.cells().len() as u64);
    let attempt =
        |name| Attempt::time(name, || (search(worker, name == BASELINE, puzzle), worker.nodes()), judge);
    [BASELINE, "auto"].into_iter().map(attempt).collect()
}
