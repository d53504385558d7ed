//! The questions that can be asked of a puzzle.

use std::ops::ControlFlow;

use dlx_puzzles::Verdict;
use dlx_solver::{Count, Error, OptionId, Solver};

use crate::encode::SearchSpace;
use crate::{Encoding, Grid, Puzzle};

impl Puzzle {
    /// A solution, with default settings. For other settings, and for batches, use an [`Encoding`].
    pub fn solve(&self) -> Option<Grid> {
        Encoding::new(self)
            .solve(&mut Solver::new())
            .expect("there are no limits")
    }
}

/// The queries. Each fails as those of [`Solver`] do: at a limit, or if a forced engine refuses.
impl Encoding {
    /// A solution.
    pub fn solve(&self, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        let space = self.search_space(solver);
        let options = solver.first(space.scope())?;
        Ok(options.map(|options| space.grid(&options)))
    }

    /// The number of solutions.
    pub fn count(&self, solver: &mut Solver) -> Result<Count, Error> {
        let space = self.search_space(solver);
        solver.count(space.scope())
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn for_each(
        &self,
        solver: &mut Solver,
        mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let space = self.search_space(solver);
        solver
            .for_each(space.scope(), |options| visit(&space.grid(options)))
            .map(drop)
    }

    /// Whether the solution is unique.
    pub fn check(&self, solver: &mut Solver) -> Result<Verdict<Grid>, Error> {
        let space = self.search_space(solver);
        let Some(first) = solver.first(space.scope())? else {
            return Ok(Verdict::NoSolution);
        };
        match solver.find(space.scope(), |options| options != first)? {
            None => Ok(Verdict::Unique(space.grid(&first))),
            Some(second) => Ok(Verdict::Multiple(space.grid(&first), space.grid(&second))),
        }
    }

    /// The solution that comes first when grids are read row by row.
    pub fn smallest(&self, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        let space = self.search_space(solver);
        let Some(mut best) = solver.first(space.scope())? else {
            return Ok(None);
        };
        // A solution starts with one option for each cell, in order. Each is lowered in turn, for as long as that is possible.
        for at in 0..best.len() {
            while let Some(lower) = space.lower_at(&best, at, solver)? {
                best = lower;
            }
        }
        Ok(Some(space.grid(&best)))
    }
}

impl SearchSpace<'_> {
    /// A solution that has the same options as this one before position `at`, and a smaller digit there.
    fn lower_at(
        &self,
        solution: &[OptionId],
        at: usize,
        solver: &mut Solver,
    ) -> Result<Option<Vec<OptionId>>, Error> {
        let moves = &self.cover.moves;
        let present = solution[at].index();
        let cell = match moves.get(present) {
            Some(&(cell, _)) if self.known[cell].is_none() => cell,
            // The option is a given, or it belongs to a cage or a sum.
            _ => return Ok(None),
        };

        // The options of a cell follow one another, in the order of their digits.
        let no_smaller = moves[present..]
            .iter()
            .take_while(|&&(other, _)| other == cell)
            .count();
        let lower = self
            .assumed
            .clone()
            .force(solution[..at].iter().copied())
            .forbid((present..present + no_smaller).map(OptionId::new));
        solver.first(self.cover.problem.assuming(&lower))
    }
}
