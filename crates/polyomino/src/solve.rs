//! The questions that can be asked of a puzzle.

use std::ops::ControlFlow;

use dlx_solver::{Count, Error, OptionId, Solver};

use crate::symmetry::Symmetries;
use crate::{Encoding, Tiling};

/// What makes two solutions different.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum By {
    /// Any difference.
    #[default]
    Tilings,
    /// A difference that turning or mirroring the board does not remove. A symmetry counts only if it keeps the
    /// laid pieces and the cells to be left, and turns the allowed orientations of each piece into those of some piece.
    Symmetry,
}

/// The queries. Each fails as those of [`Solver`] do: at a limit, or if a forced engine refuses.
impl Encoding {
    /// A solution.
    pub fn solve(&self, solver: &mut Solver) -> Result<Option<Tiling>, Error> {
        let first = solver.first(self.problem())?;
        Ok(first.map(|options| self.decode(&options)))
    }

    /// The number of solutions.
    pub fn count(&self, solver: &mut Solver, by: By) -> Result<Count, Error> {
        match by {
            By::Tilings => solver.count(self.problem()),
            By::Symmetry => Symmetries::of(self).count_classes(self, solver),
        }
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn for_each(
        &self,
        solver: &mut Solver,
        by: By,
        mut visit: impl FnMut(&Tiling) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let symmetries = if by == By::Symmetry {
            Symmetries::of(self)
        } else {
            Symmetries::default()
        };
        let mut image = Vec::new();
        let show = |options: &[OptionId]| {
            if symmetries.is_least(options, &mut image) {
                visit(&self.decode(options))
            } else {
                ControlFlow::Continue(())
            }
        };
        solver.for_each(self.problem(), show).map(drop)
    }
}
