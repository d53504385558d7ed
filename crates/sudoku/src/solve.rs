//! The questions that can be asked of a puzzle.

use std::ops::ControlFlow;

use dlx_puzzles::Verdict;
use dlx_solver::{Count, Error, OptionId, Scope, Solver};

use crate::{Encoding, Grid, Puzzle};

impl Puzzle {
    /// A solution, with default settings. For other settings, and for batches, use an [`Encoding`].
    pub fn solve(&self) -> Option<Grid> {
        Encoding::new(self).solve(&mut Solver::new()).expect("there are no limits")
    }
}

/// The queries. Each fails as those of [`Solver`] do: at a limit, or if a forced engine refuses.
impl Encoding {
    fn scope(&self) -> Scope<'_> {
        let (cover, givens) = self.searched();
        cover.problem.assuming(givens)
    }

    fn grid(&self, options: &[OptionId]) -> Grid {
        self.searched().0.fill(self.puzzle.givens().clone(), options)
    }

    /// A solution.
    pub fn solve(&self, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        Ok(solver.first(self.scope())?.map(|options| self.grid(&options)))
    }

    /// The number of solutions.
    pub fn count(&self, solver: &mut Solver) -> Result<Count, Error> {
        solver.count(self.scope())
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn for_each(
        &self,
        solver: &mut Solver,
        mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        solver.for_each(self.scope(), |options| visit(&self.grid(options))).map(drop)
    }

    /// Whether the solution is unique.
    pub fn check(&self, solver: &mut Solver) -> Result<Verdict<Grid>, Error> {
        let Some(first) = solver.first(self.scope())? else { return Ok(Verdict::NoSolution) };
        Ok(match solver.find(self.scope(), |options| options != first)? {
            None => Verdict::Unique(self.grid(&first)),
            Some(second) => Verdict::Multiple(self.grid(&first), self.grid(&second)),
        })
    }

    /// The solution that comes first when grids are read row by row.
    pub fn smallest(&self, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        let Some(mut best) = solver.first(self.scope())? else { return Ok(None) };
        let (cover, givens) = self.searched();
        // A solution starts with one option for each cell, in order. Lower each in turn while that is possible.
        for at in 0..best.len() {
            while let Some(&(cell, _)) = cover.moves.get(best[at].index())
                && self.puzzle.givens()[cell].is_none()
            {
                let no_smaller =
                    (best[at].index()..cover.moves.len()).take_while(|&option| cover.moves[option].0 == cell);
                let lower =
                    givens.clone().force(best[..at].iter().copied()).forbid(no_smaller.map(OptionId::new));
                match solver.first(cover.problem.assuming(&lower))? {
                    Some(better) => best = better,
                    None => break,
                }
            }
        }
        Ok(Some(self.grid(&best)))
    }
}
