//! From a puzzle to a cover problem, and from chosen options back to a grid.

use std::sync::{Arc, LazyLock, OnceLock};

use dlx_solver::{OptionId, Problem, Scope, Solver, Subproblem};

use crate::cover::Cover;
use crate::{Digits, Grid, Puzzle, Shape};

/// The empty 9x9 grid, with nine options for each cell.
pub(crate) static CLASSIC: LazyLock<Cover> = LazyLock::new(|| {
    Cover::new(&Puzzle::new(Grid::new(Shape::CLASSIC)).expect("no givens can clash"))
});

/// A puzzle as a cover problem: an option for each digit that the givens allow in each empty cell.
///
/// The queries search a plain 9x9 as its digits forced in the problem of the empty grid. So a batch that uses one [`Solver`] has no problem to
/// build or to load. Unless the solver [is plain](Solver::is_plain), they add to a killer the sums that follow from the totals of its units.
#[derive(Clone, Debug)]
pub struct Encoding {
    puzzle: Puzzle,
    /// The puzzle's own problem, and the same with a killer's implied sums. Each is built when it is first needed.
    own: OnceLock<Arc<Cover>>,
    with_sums: OnceLock<Arc<Cover>>,
}

/// What a query searches: a problem, with some of its options forced or forbidden.
pub(crate) struct SearchSpace<'a> {
    pub cover: &'a Cover,
    pub assumed: Subproblem,
    /// The puzzle's givens.
    pub known: &'a Grid,
}

impl SearchSpace<'_> {
    pub fn scope(&self) -> Scope<'_> {
        self.cover.problem.assuming(&self.assumed)
    }

    /// The grid of a solution.
    pub fn grid(&self, options: &[OptionId]) -> Grid {
        self.cover.fill(self.known.clone(), options)
    }
}

impl Encoding {
    /// Encodes a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            puzzle: puzzle.clone(),
            own: OnceLock::new(),
            with_sums: OnceLock::new(),
        }
    }

    /// Encodes another puzzle in place of this one.
    pub fn load(&mut self, puzzle: &Puzzle) {
        *self = Self::new(puzzle);
    }

    pub(crate) fn own(&self) -> &Cover {
        self.own.get_or_init(|| Arc::new(Cover::new(&self.puzzle)))
    }

    pub(crate) fn search_space(&self, solver: &Solver) -> SearchSpace<'_> {
        let known = self.puzzle.givens();
        if self.puzzle.is_plain() && known.shape() == Shape::CLASSIC {
            return SearchSpace {
                cover: &CLASSIC,
                assumed: assumptions(&self.puzzle),
                known,
            };
        }

        let is_killer = !self.puzzle.rules().cages().is_empty();
        let cover = if is_killer && !solver.is_plain() {
            self.with_sums
                .get_or_init(|| Arc::new(Cover::with_sums(&self.puzzle)))
        } else {
            self.own()
        };
        SearchSpace {
            cover,
            assumed: Subproblem::new(),
            known,
        }
    }

    /// The puzzle's own cover problem.
    pub fn problem(&self) -> &Problem {
        &self.own().problem
    }

    /// A short name for each of its items, in order.
    pub fn item_names(&self) -> Vec<String> {
        self.own()
            .constraints
            .iter()
            .map(|constraint| constraint.name())
            .collect()
    }

    /// The givens with these options filled in.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Grid {
        self.own().fill(self.puzzle.givens().clone(), options)
    }
}

/// A puzzle of up to 9x9 with no cages, as a part of the problem of its empty grid: its givens are forced, and what its marks leave out is forbidden.
pub(crate) fn assumptions(puzzle: &Puzzle) -> Subproblem {
    let shape = puzzle.givens().shape();
    let option = |position: usize, digit: usize| OptionId::new(shape.size() * position + digit);

    // Which cells are given cannot be predicted, so there is no branch: each is written down, and only a given one is kept.
    let mut forced = [OptionId::new(0); 81];
    let mut count = 0;
    for (position, digit) in puzzle.givens().cells.iter().enumerate() {
        forced[count] = option(position, digit.map_or(0, |digit| digit.index()));
        count += usize::from(digit.is_some());
    }
    let part = Subproblem::new().force(forced[..count].iter().copied());
    if !puzzle.has_marks() {
        return part;
    }

    let unmarked = shape.cells().enumerate().flat_map(|(position, cell)| {
        let left_out = Digits::from_bits(shape.digits().bits() & !puzzle.marks(cell).bits());
        left_out.map(move |digit| option(position, digit.index()))
    });
    part.forbid(unmarked)
}
