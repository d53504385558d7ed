//! The letter path for a front end: its record, and the comparison of its two searches.

use dlx_puzzles::compare::{BASELINE, Contender};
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
    let path = if textbook {
        worker.watched(BASELINE, |watch| backtrack::solve(puzzle, watch))?
    } else {
        worker.watched("auto", |watch| puzzle.solve(watch))?
    };
    Ok(path)
}

/// A longest path, by the textbook search or the pruned one.
///
/// # Errors
/// If a limit is reached.
pub fn longest(worker: &mut Worker, textbook: bool, puzzle: &Puzzle) -> Result<Longest, Error> {
    worker.next_puzzle();
    let path = search(worker, textbook, puzzle)?.cells().to_vec();
    Ok(Longest {
        length: path.len(),
        letters: path
            .iter()
            .filter_map(|&cell| puzzle.letter(cell))
            .collect(),
        path,
    })
}

/// Both searches, to be compared.
pub fn contenders(new_worker: &dyn Fn() -> Worker) -> Vec<Contender<'static, Puzzle>> {
    let judge =
        |puzzle: &Puzzle, path: Path| puzzle.verify(&path).map(|()| path.cells().len() as u64);
    let contender = |name| {
        let search =
            move |worker: &mut Worker, puzzle: &Puzzle| search(worker, name == BASELINE, puzzle);
        Contender::one_by_one(name, new_worker(), search, judge)
    };
    [BASELINE, "auto"].map(contender).into()
}
