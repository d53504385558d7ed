//! The questions that can be asked of the puzzle.

use std::ops::ControlFlow;

use dlx_solver::{Count, Engine, Error, Method, Solve, Solver, Subproblem};

use crate::encode::middle_out;
use crate::{Board, Encoding, Puzzle};

/// From this size on, a count repays the solver's search for symmetries.
const LARGE: usize = 14;

impl Puzzle {
    /// A solution, with default settings. For other settings use an [`Encoding`].
    pub fn solve(&self) -> Option<Board> {
        let encoding = Encoding::new(self);
        let options = encoding.problem().first()?;
        Some(encoding.decode(&options))
    }
}

/// The queries. Each fails as those of [`Solver`] do: at a limit, or if a forced engine refuses.
impl Encoding {
    /// A solution.
    pub fn solve(&self, solver: &mut Solver) -> Result<Option<Board>, Error> {
        let first = solver.first(self.problem())?;
        Ok(first.map(|options| self.decode(&options)))
    }

    /// The number of solutions. With no queen given it searches at most half of them, and doubles that for their mirror images. On a
    /// large board it is worth leaving all eight symmetries to the solver, if that may use them.
    pub fn count(&self, solver: &mut Solver) -> Result<Count, Error> {
        let size = self.size;
        let is_left_to_solver = match solver.method() {
            Method::Auto => solver.engine() == Engine::Auto && size >= LARGE,
            method => method == Method::Symmetry,
        };
        if is_left_to_solver || !self.has_every_square() {
            return solver.count(self.problem());
        }
        let [row, next_row, ..] = middle_out(size)[..] else {
            return solver.count(self.problem());
        };

        // Of a solution and its mirror image, just one has this row's queen on the left. If the queen
        // is on the middle column, the next row decides.
        let on_the_left =
            |row| Subproblem::new().forbid((size / 2..size).map(|column| self.square(row, column)));
        let halves = if size.is_multiple_of(2) {
            vec![on_the_left(row).with_share(1.0)]
        } else {
            let in_the_middle = on_the_left(next_row).force([self.square(row, size / 2)]);
            let middle_share = 1.0 / size as f64;
            vec![
                on_the_left(row).with_share(1.0 - middle_share),
                in_the_middle.with_share(middle_share),
            ]
        };

        let mut count = solver.count(self.problem().within(&halves))?;
        count *= &Count::from(2);
        Ok(count)
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn for_each(
        &self,
        solver: &mut Solver,
        mut visit: impl FnMut(&Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        solver
            .for_each(self.problem(), |options| visit(&self.decode(options)))
            .map(drop)
    }
}
