//! Boards up to symmetry: those that a turn or a flip maps to each other count as one.

use std::fmt::Display;
use std::ops::ControlFlow;

use dlx_puzzles::{Family, Visit};
use dlx_solver::{Count, Error, Limits, Solver, Stop, Subproblem, Watch};
use serde::Serialize;

use crate::family::Queens;
use crate::{Board, Completion, Encoding, Square};

/// The eight symmetries of a board: whether to swap rows with columns, and then whether to reverse each.
fn symmetries(size: usize) -> impl Iterator<Item = impl Fn(Square) -> Square> {
    (0..8).map(move |bits| {
        move |(row, column)| {
            let (row, column) = if bits & 1 == 0 {
                (row, column)
            } else {
                (column, row)
            };
            let reversed = |at: usize, bit| if bits & bit == 0 { at } else { size - 1 - at };
            (reversed(row, 2), reversed(column, 4))
        }
    })
}

impl Completion {
    /// The images of a solution under those symmetries of the board that keep the given queens: itself among them, and each once.
    pub fn images(&self, board: &Board) -> Vec<Board> {
        let size = board.columns.len();
        let kept = symmetries(size).filter(|map| {
            self.given()
                .iter()
                .all(|&queen| self.given().contains(&map(queen)))
        });
        let mut images = Vec::from_iter(kept.map(|map| {
            let mut columns = vec![0; size];
            board
                .columns
                .iter()
                .copied()
                .enumerate()
                .map(map)
                .for_each(|(row, column)| columns[row] = column);
            Board { columns }
        }));
        images.sort_by(|a, b| a.columns.cmp(&b.columns));
        images.dedup();
        images
    }
}

/// N-Queens as a [`Family`] that gives one board of each set of [`images`](Completion::images).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DistinctQueens;

#[derive(Serialize)]
struct Class<'a> {
    columns: &'a [usize],
    orbit: String,
}

impl Family for DistinctQueens {
    type Puzzle = Completion;
    /// The whole board with the givens forced. Without the squares that they attack, it could have symmetries that no board has.
    type Encoding = (Encoding, Subproblem);
    type Solution = Board;

    fn encode(
        &self,
        puzzle: &Completion,
        _: Option<Self::Encoding>,
        _: &Limits,
    ) -> Result<Self::Encoding, dlx_puzzles::Error> {
        let whole = Encoding::new(&puzzle.puzzle());
        let given = Subproblem::new().force(
            puzzle
                .given()
                .iter()
                .map(|&(row, column)| whole.square(row, column)),
        );
        Ok((whole, given))
    }

    fn first(
        &self,
        (whole, given): &Self::Encoding,
        solver: &mut Solver,
    ) -> Result<Option<Board>, Error> {
        Ok(solver
            .first(whole.problem().assuming(given))?
            .map(|options| whole.decode(&options)))
    }

    fn count(&self, (whole, given): &Self::Encoding, solver: &mut Solver) -> Result<Count, Error> {
        solver
            .for_each_distinct(whole.problem(), given, |_| ControlFlow::Continue(()))
            .map(Count::from)
    }

    fn for_each(
        &self,
        (whole, given): &Self::Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Board>,
    ) -> Result<(), Error> {
        solver
            .for_each_distinct(whole.problem(), given, |class| {
                visit(&whole.decode(&class.options))
            })
            .map(drop)
    }

    fn backtrack(
        &self,
        puzzle: &Completion,
        watch: &mut Watch,
        visit: Visit<'_, Board>,
    ) -> Option<Result<(), Stop>> {
        Queens.backtrack(puzzle, watch, &mut |board| {
            if puzzle.images(board)[0] == *board {
                visit(board)
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    fn verify(&self, puzzle: &Completion, board: &Board) -> Result<(), impl Display> {
        puzzle.verify(board)
    }

    fn text(&self, puzzle: &Completion, board: &Board) -> String {
        Queens.text(puzzle, board)
    }

    fn details(&self, puzzle: &Completion, board: &Board) -> impl Serialize {
        Class {
            columns: board.columns(),
            orbit: puzzle.images(board).len().to_string(),
        }
    }
}
