//! The questions that can be asked of a puzzle.

use std::ops::ControlFlow;

use dlx_puzzles::Verdict;
use dlx_solver::{Count, Error, OptionId, Solver, Subproblem};

use crate::{Encoding, Grid, Puzzle};

impl Puzzle {
    /// A solution, with default settings. For other settings, and for batches, use an [`Encoding`].
    pub fn solve(&self) -> Option<Grid> {
        let encoding = Encoding::new(self);
        encoding.problem().first().map(|options| encoding.decode(&options))
    }
}

/// The queries. Each fails as those of [`Solver`] do: at a limit, or if a forced engine refuses.
impl Encoding {
    /// A solution.
    pub fn solve(&self, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        Ok(solver.first(self.problem())?.map(|options| self.decode(&options)))
    }

    /// The number of solutions.
    pub fn count(&self, solver: &mut Solver) -> Result<Count, Error> {
        solver.count(self.problem())
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn for_each(
        &self,
        solver: &mut Solver,
        mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        solver.for_each(self.problem(), |options| visit(&self.decode(options))).map(drop)
    }

    /// Whether the solution is unique.
    pub fn check(&self, solver: &mut Solver) -> Result<Verdict<Grid>, Error> {
        let Some(first) = solver.first(self.problem())? else { return Ok(Verdict::NoSolution) };
        Ok(match solver.find(self.problem(), |options| options != first)? {
            None => Verdict::Unique(self.decode(&first)),
            Some(second) => Verdict::Multiple(self.decode(&first), self.decode(&second)),
        })
    }

    /// The solution that comes first when grids are read row by row.
    pub fn smallest(&self, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        let Some(mut best) = solver.first(self.problem())? else { return Ok(None) };
        // A solution has one option for each empty cell, in order. Lower each in turn while that is possible.
        for at in 0..best.len() {
            loop {
                let cell = self.moves[best[at].index()].0;
                let no_smaller =
                    (best[at].index()..self.moves.len()).take_while(|&option| self.moves[option].0 == cell);
                let lower =
                    Subproblem::new().force(best[..at].iter().copied()).forbid(no_smaller.map(OptionId::new));
                match solver.first(self.problem().assuming(&lower))? {
                    Some(better) => best = better,
                    None => break,
                }
            }
        }
        Ok(Some(self.decode(&best)))
    }
}
