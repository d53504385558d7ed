//! From a puzzle to a cover problem, and from chosen options back to a grid.

use std::sync::{Arc, LazyLock, OnceLock};

use dlx_solver::{Error, OptionId, Problem, Scope, Solver, Subproblem};

use crate::cover::Cover;
use crate::masks::{Candidates, Cells};
use crate::{Grid, Puzzle, Shape};

/// The empty 9x9 grid, with nine options for each cell.
static CLASSIC: LazyLock<Cover> =
    LazyLock::new(|| Cover::new(&Puzzle::new(Grid::new(Shape::CLASSIC)).expect("no givens can clash")));

/// A puzzle as a cover problem: an option for each digit that the givens allow in each empty cell.
///
/// The queries search a plain 9x9 as its digits forced in the problem of the empty grid. So a batch that uses one [`Solver`] has no problem to
/// build or to load. Unless the solver [is plain](Solver::is_plain), they first apply singles and locked candidates, which often leaves nothing
/// to search; and to a killer they add the sums that follow from the totals of its units.
#[derive(Clone, Debug)]
pub struct Encoding {
    puzzle: Puzzle,
    own: OnceLock<Arc<Cover>>,
    with_sums: OnceLock<Arc<Cover>>,
}

/// What a query has left to do.
pub(crate) enum Left<'a> {
    /// Nothing: this is the only solution, if there is one.
    Answer(Option<Grid>),
    Search(Search<'a>),
}

pub(crate) struct Search<'a> {
    pub cover: &'a Cover,
    pub assumed: Subproblem,
    pub known: Grid,
}

impl Search<'_> {
    /// These digits, forced in [`CLASSIC`].
    fn classic(known: Grid) -> Self {
        // Which cells are known cannot be predicted, so each is written down and only some are kept.
        let (mut options, mut count) = ([OptionId::new(0); 81], 0);
        for (position, digit) in known.cells.iter().enumerate() {
            options[count] = OptionId::new(9 * position + digit.map_or(0, |digit| digit.index()));
            count += usize::from(digit.is_some());
        }
        Self { cover: &CLASSIC, assumed: Subproblem::new().force(options[..count].iter().copied()), known }
    }

    pub fn scope(&self) -> Scope<'_> {
        self.cover.problem.assuming(&self.assumed)
    }

    pub fn grid(&self, options: &[OptionId]) -> Grid {
        self.cover.fill(self.known.clone(), options)
    }
}

impl Encoding {
    /// Encodes a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { puzzle: puzzle.clone(), own: OnceLock::new(), with_sums: OnceLock::new() }
    }

    /// Encodes another puzzle in place of this one.
    pub fn load(&mut self, puzzle: &Puzzle) {
        *self = Self::new(puzzle);
    }

    fn own(&self) -> &Cover {
        self.own.get_or_init(|| Arc::new(Cover::new(&self.puzzle)))
    }

    /// It heeds the solver's limits even where there is nothing to search.
    pub(crate) fn left(&self, solver: &Solver) -> Result<Left<'_>, Error> {
        let givens = self.puzzle.givens();
        if !self.puzzle.is_plain() || givens.shape() != Shape::CLASSIC {
            let cover = match self.puzzle.rules().cages().is_empty() || solver.is_plain() {
                true => self.own(),
                false => self.with_sums.get_or_init(|| Arc::new(Cover::with_sums(&self.puzzle))),
            };
            return Ok(Left::Search(Search { cover, assumed: Subproblem::new(), known: givens.clone() }));
        } else if solver.is_plain() {
            return Ok(Left::Search(Search::classic(givens.clone())));
        }
        solver.limits().check(0)?;
        let mut candidates = Candidates::new(givens);
        while candidates.pass() {}
        Ok(match candidates.is_consistent().then(|| candidates.grid()) {
            Some(known) if candidates.settled() != Cells::ALL => Left::Search(Search::classic(known)),
            answer => Left::Answer(answer),
        })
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
