//! From a puzzle to a cover problem, and from chosen options back to a grid.

use std::sync::{Arc, LazyLock, OnceLock};

use dlx_solver::{OptionId, Problem, Subproblem};

use crate::cover::Cover;
use crate::{Grid, Puzzle, Shape};

/// The empty 9x9 grid, with nine options for each cell.
static CLASSIC: LazyLock<Cover> =
    LazyLock::new(|| Cover::new(&Puzzle::new(Grid::new(Shape::CLASSIC)).expect("no givens can clash")));

/// A puzzle as a cover problem: an option for each digit that the givens allow in each empty cell.
///
/// The queries search a plain 9x9 as its givens forced in the problem of the empty grid. So a batch that uses one
/// [`Solver`](dlx_solver::Solver) has no problem to build or to load.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) puzzle: Puzzle,
    own: OnceLock<Arc<Cover>>,
    /// The givens as options of [`CLASSIC`], if that is what is searched.
    forced: Option<Subproblem>,
}

impl Encoding {
    /// Encodes a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let forced = (puzzle.is_plain() && puzzle.givens().shape() == Shape::CLASSIC).then(|| {
            // Which cells are given cannot be predicted, so each is written down and only some are kept.
            let (mut options, mut count) = ([OptionId::new(0); 81], 0);
            for (position, digit) in puzzle.givens().cells.iter().enumerate() {
                options[count] = OptionId::new(9 * position + digit.map_or(0, |digit| digit.index()));
                count += usize::from(digit.is_some());
            }
            Subproblem::new().force(options[..count].iter().copied())
        });
        Self { puzzle: puzzle.clone(), own: OnceLock::new(), forced }
    }

    /// Encodes another puzzle in place of this one.
    pub fn load(&mut self, puzzle: &Puzzle) {
        *self = Self::new(puzzle);
    }

    fn own(&self) -> &Cover {
        self.own.get_or_init(|| Arc::new(Cover::new(&self.puzzle)))
    }

    /// What the queries search, and under which assumptions.
    pub(crate) fn searched(&self) -> (&Cover, &Subproblem) {
        static NONE: Subproblem = Subproblem::new();
        self.forced.as_ref().map_or_else(|| (self.own(), &NONE), |forced| (&*CLASSIC, forced))
    }

    /// The puzzle's own cover problem.
    pub fn problem(&self) -> &Problem {
        &self.own().problem
    }

    /// A short name for each of its items, in order.
    pub fn item_names(&self) -> Vec<String> {
        self.own().constraints.iter().map(|constraint| constraint.name()).collect()
    }

    /// The givens with these options filled in.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Grid {
        self.own().fill(self.puzzle.givens().clone(), options)
    }
}
