//! Boards up to symmetry: those that a turn or a flip maps to each other count as one.

use std::fmt::Display;
use std::ops::ControlFlow;

use dlx_puzzles::{Family, Visit};
use dlx_solver::{Count, Error, Limits, Solver, Stop, Subproblem, Watch};
use serde::Serialize;

use crate::family::Queens;
use crate::{Board, Completion, Encoding, Square};

/// A symmetry of a board. It may swap rows with columns, and then reverse either.
#[derive(Clone, Copy)]
struct Symmetry {
    transposes: bool,
    reverses_rows: bool,
    reverses_columns: bool,
}

impl Symmetry {
    /// All eight.
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            transposes: bits & 1 != 0,
            reverses_rows: bits & 2 != 0,
            reverses_columns: bits & 4 != 0,
        })
    }

    fn apply(self, (mut row, mut column): Square, size: usize) -> Square {
        if self.transposes {
            std::mem::swap(&mut row, &mut column);
        }
        if self.reverses_rows {
            row = size - 1 - row;
        }
        if self.reverses_columns {
            column = size - 1 - column;
        }
        (row, column)
    }

    fn image(self, board: &Board) -> Board {
        let size = board.columns.len();
        let mut columns = vec![0; size];
        for queen in board.columns.iter().copied().enumerate() {
            let (row, column) = self.apply(queen, size);
            columns[row] = column;
        }
        Board { columns }
    }
}

impl Completion {
    /// The images of a solution under those symmetries of the board that keep the given queens: itself among them, and each once.
    pub fn images(&self, board: &Board) -> Vec<Board> {
        let size = board.columns.len();
        let given = self.given();
        let mut images = Vec::new();
        for symmetry in Symmetry::all() {
            let stays_given = |&queen: &Square| given.contains(&symmetry.apply(queen, size));
            if given.iter().all(stays_given) {
                images.push(symmetry.image(board));
            }
        }
        images.sort_by(|a, b| a.columns.cmp(&b.columns));
        images.dedup();
        images
    }
}

/// N-Queens as a [`Family`] that gives one board of each set of [`images`](Completion::images).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DistinctQueens;

/// A board and the number of its images, as the details of a record.
#[derive(Serialize)]
struct ClassDetails<'a> {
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
        let queens = puzzle.given().iter();
        let options = queens.map(|&(row, column)| whole.square(row, column));
        let given = Subproblem::new().force(options);
        Ok((whole, given))
    }

    fn first(
        &self,
        (whole, given): &Self::Encoding,
        solver: &mut Solver,
    ) -> Result<Option<Board>, Error> {
        let first = solver.first(whole.problem().assuming(given))?;
        Ok(first.map(|options| whole.decode(&options)))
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
            let is_least = puzzle.images(board)[0] == *board;
            if is_least {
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
        ClassDetails {
            columns: board.columns(),
            orbit: puzzle.images(board).len().to_string(),
        }
    }
}
