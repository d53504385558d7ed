//! The questions that can be asked of a puzzle.

use std::ops::ControlFlow;

use dlx_puzzles::Verdict;
use dlx_solver::{Count, Error, OptionId, Solver};

use crate::encode::Search;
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
        let search = self.search(solver);
        Ok(solver
            .first(search.scope())?
            .map(|options| search.grid(&options)))
    }

    /// The number of solutions.
    pub fn count(&self, solver: &mut Solver) -> Result<Count, Error> {
        solver.count(self.search(solver).scope())
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn for_each(
        &self,
        solver: &mut Solver,
        mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let search = self.search(solver);
        solver
            .for_each(search.scope(), |options| visit(&search.grid(options)))
            .map(drop)
    }

    /// Whether the solution is unique.
    pub fn check(&self, solver: &mut Solver) -> Result<Verdict<Grid>, Error> {
        let search = self.search(solver);
        let Some(first) = solver.first(search.scope())? else {
            return Ok(Verdict::NoSolution);
        };
        Ok(
            match solver.find(search.scope(), |options| options != first)? {
                None => Verdict::Unique(search.grid(&first)),
                Some(second) => Verdict::Multiple(search.grid(&first), search.grid(&second)),
            },
        )
    }

    /// The solution that comes first when grids are read row by row.
    pub fn smallest(&self, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        let search = self.search(solver);
        let Search {
            cover,
            assumed,
            known,
        } = &search;
        let Some(mut best) = solver.first(search.scope())? else {
            return Ok(None);
        };
        // A solution starts with one option for each cell, in order. Lower each in turn while that is possible.
        for at in 0..best.len() {
            while let Some(&(cell, _)) = cover.moves.get(best[at].index())
                && known[cell].is_none()
            {
                let no_smaller = (best[at].index()..cover.moves.len())
                    .take_while(|&option| cover.moves[option].0 == cell);
                let lower = assumed
                    .clone()
                    .force(best[..at].iter().copied())
                    .forbid(no_smaller.map(OptionId::new));
                match solver.first(cover.problem.assuming(&lower))? {
                    Some(better) => best = better,
                    None => break,
                }
            }
        }
        Ok(Some(search.grid(&best)))
    }
}
