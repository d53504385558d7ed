//! N-Queens for the verbs of [`dlx_puzzles`].

use std::fmt::Display;

use dlx_puzzles::{Family, Visit};
use dlx_solver::{Count, Error, Limits, Solver, Stop, Watch};
use serde::Serialize;

use crate::backtrack::{self, Pruning};
pub use crate::distinct::DistinctQueens;
use crate::{Board, Completion, Encoding};

/// N-Queens as a [`Family`]. Its puzzle is a [`Completion`], which may have no queens given.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Queens;

/// A board, as the details of a record.
#[derive(Serialize)]
struct BoardDetails<'a> {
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
        // The textbook solver starts from an empty board.
        if !puzzle.given().is_empty() {
            return None;
        }
        Some(backtrack::for_each(
            &puzzle.puzzle(),
            Pruning::Full,
            watch,
            visit,
        ))
    }

    fn verify(&self, puzzle: &Completion, board: &Board) -> Result<(), impl Display> {
        puzzle.verify(board)
    }

    fn text(&self, _: &Completion, board: &Board) -> String {
        board.to_string()
    }

    fn details(&self, _: &Completion, board: &Board) -> impl Serialize {
        BoardDetails {
            columns: board.columns(),
        }
    }
}
