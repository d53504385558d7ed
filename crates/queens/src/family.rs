//! N-Queens for the verbs of [`dlx_puzzles`].

use std::fmt::Display;
use std::ops::ControlFlow;

use dlx_puzzles::compare::{Attempt, BASELINE};
use dlx_puzzles::{Family, Runner, Visit};
use dlx_solver::{Count, Error, Limits, Solver, Stop, Watch};
use serde::Serialize;

use crate::backtrack::{self, Pruning};
pub use crate::distinct::DistinctQueens;
use crate::{Board, Completion, Encoding, Puzzle, Violation};

/// The searches that are compared with the engines, each up to the size at which it takes about a second.
const BACKTRACKERS: [(&str, Pruning, usize); 3] = [
    ("brute-force", Pruning::None, 8),
    ("permutations", Pruning::Columns, 10),
    (BASELINE, Pruning::Full, usize::MAX),
];

/// N-Queens as a [`Family`]. Its puzzle is a [`Completion`], which may have no queens given.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Queens;

#[derive(Serialize)]
struct Columns<'a> {
    columns: &'a [usize],
}

impl Family for Queens {
    type Puzzle = Completion;
    type Encoding = Encoding;
    type Solution = Board;

    fn encode(
        &self,
        puzzle: &Completion,
        _: Option<Encoding>,
        _: &Limits,
    ) -> Result<Encoding, dlx_puzzles::Error> {
        Ok(Encoding::completing(puzzle))
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Board>, Error> {
        encoding.solve(solver)
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Board>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, visit)
    }

    fn backtrack(
        &self,
        puzzle: &Completion,
        watch: &mut Watch,
        visit: Visit<'_, Board>,
    ) -> Option<Result<(), Stop>> {
        puzzle.given().is_empty().then(|| backtrack::for_each(&puzzle.puzzle(), Pruning::Full, watch, visit))
    }

    fn verify(&self, puzzle: &Completion, board: &Board) -> Result<(), impl Display> {
        puzzle.verify(board)
    }

    fn text(&self, _: &Completion, board: &Board) -> String {
        board.to_string()
    }

    fn details(&self, _: &Completion, board: &Board) -> impl Serialize {
        Columns { columns: board.columns() }
    }
}

/// The attempts of each search to visit every solution, with no use of symmetry, so that their nodes can be compared.
///
/// # Errors
/// As [`Attempt::time`].
pub fn attempts(
    runner: &mut Runner<'_, Queens>,
    puzzle: &Puzzle,
) -> Result<Vec<Attempt>, dlx_puzzles::Error> {
    let (mut attempts, judge) = (Vec::new(), |sample: Sample| sample.judge(puzzle));
    for (name, pruning, _) in BACKTRACKERS.into_iter().filter(|&(.., largest)| puzzle.size() <= largest) {
        let search = || {
            let (mut sample, worker) = (Sample::default(), &mut runner.worker);
            worker.next_puzzle();
            let end = worker.watched(name, |watch| {
                backtrack::for_each(puzzle, pruning, watch, |board| sample.add(|| board.clone()))
            });
            (end.map(|()| sample).map_err(Into::into), worker.nodes())
        };
        attempts.push(Attempt::time(name, search, judge)?);
    }
    attempts.extend(runner.on_each_engine(|runner, name| {
        let search = || {
            let mut sample = Sample::default();
            let end = runner.encode(&Completion::from(*puzzle)).and_then(|(encoding, solver)| {
                Ok(solver.for_each(encoding.problem(), |options| sample.add(|| encoding.decode(options)))?)
            });
            (end.map(|_| sample), runner.worker.nodes())
        };
        Attempt::time(name, search, judge)
    })?);
    Ok(attempts)
}

/// The number of solutions, and the first few thousand to be checked by the rules afterwards.
#[derive(Default)]
struct Sample {
    count: u64,
    boards: Vec<Board>,
}

impl Sample {
    fn add(&mut self, board: impl FnOnce() -> Board) -> ControlFlow<()> {
        self.count += 1;
        if self.boards.len() < 4096 {
            self.boards.push(board());
        }
        ControlFlow::Continue(())
    }

    fn judge(self, puzzle: &Puzzle) -> Result<u64, Violation> {
        self.boards.iter().try_for_each(|board| puzzle.verify(board)).map(|()| self.count)
    }
}
