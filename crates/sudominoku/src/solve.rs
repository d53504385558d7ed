//! The questions that can be asked of a puzzle.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use dlx_solver::{Count, Error, OptionId, Solver};

use crate::{Board, Encoding, Puzzle, Verdict};

/// What makes two solutions different.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum By {
    /// Their digits. Each grid comes with one of its tilings.
    #[default]
    Grids,
    /// Their dominoes: every exact cover is a solution.
    Tilings,
}

impl By {
    /// Whether a tiling counts as a solution. Where grids count, the first tiling of each stands for it.
    pub(crate) fn admits(self, puzzle: &Puzzle, board: &Board) -> bool {
        self == Self::Tilings || board.is_first_tiling(puzzle)
    }
}

impl Puzzle {
    /// A solution, with default settings. For other settings, and for batches, use an [`Encoding`].
    pub fn solve(&self) -> Option<Board> {
        Encoding::new(self)
            .solve(&mut Solver::new())
            .expect("there are no limits")
    }
}

/// The queries. Each fails as those of [`Solver`] do: at a limit, or if a forced engine refuses.
impl Encoding {
    /// A solution.
    pub fn solve(&self, solver: &mut Solver) -> Result<Option<Board>, Error> {
        let options = solver.first(self.problem())?;
        Ok(options.map(|options| self.decode(&options)))
    }

    /// The number of solutions. It needs no memory for each one.
    pub fn count(&self, solver: &mut Solver, by: By) -> Result<Count, Error> {
        if by == By::Tilings {
            return solver.count(self.problem());
        }

        let count = AtomicU64::new(0);
        let tally = |options: &[OptionId]| {
            if by.admits(&self.puzzle, &self.decode(options)) {
                count.fetch_add(1, Ordering::Relaxed);
            }
            ControlFlow::Continue(())
        };
        solver.par_for_each(self.problem(), || tally)?;
        Ok(count.into_inner().into())
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn for_each(
        &self,
        solver: &mut Solver,
        by: By,
        mut visit: impl FnMut(&Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let show = |options: &[OptionId]| {
            let board = self.decode(options);
            if by.admits(&self.puzzle, &board) {
                visit(&board)
            } else {
                ControlFlow::Continue(())
            }
        };
        solver.for_each(self.problem(), show).map(drop)
    }

    /// Whether there is exactly one solution.
    pub fn check(&self, solver: &mut Solver, by: By) -> Result<Verdict<Board>, Error> {
        let Some(first) = self.solve(solver)? else {
            return Ok(Verdict::NoSolution);
        };
        Ok(match self.other_than(solver, by, &first)? {
            Some(second) => Verdict::Multiple(first, second),
            None => Verdict::Unique(first),
        })
    }

    /// Another solution than this one.
    pub(crate) fn other_than(
        &self,
        solver: &mut Solver,
        by: By,
        board: &Board,
    ) -> Result<Option<Board>, Error> {
        let differs = |options: &[OptionId]| {
            let other = self.decode(options);
            match by {
                By::Grids => other.grid() != board.grid(),
                By::Tilings => other != *board,
            }
        };
        let other = solver.find(self.problem(), differs)?;
        Ok(other.map(|options| self.decode(&options)))
    }
}
