//! From a puzzle to a cover problem, and from chosen options back to a board.

use std::sync::OnceLock;

use dlx_solver::{OptionId, Problem, Solver};
use dlx_sudoku::Constraint;

use crate::cover::Cover;
use crate::{Board, Domino, Pair, Puzzle};

/// What an item asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Sudoku(Constraint),
    Domino(Pair),
}

impl Need {
    pub fn goal(self) -> String {
        match self {
            Self::Domino(pair) => format!("lay the {pair} domino"),
            Self::Sudoku(constraint) => constraint.to_string(),
        }
    }
}

/// A puzzle as a cover problem, whose solutions are the puzzle's tilings.
///
/// The queries first apply the puzzle's rules on masks, and search a smaller problem: what those leave open. A solver that
/// [is plain](Solver::is_plain) searches [`problem`](Self::problem) itself. Each of the two is built when it is first needed.
///
/// For a batch, [`load`](Self::load) each puzzle into the same encoding, which reuses its memory.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) puzzle: Puzzle,
    is_plain: bool,
    whole: OnceLock<Box<Cover>>,
    rest: OnceLock<Box<Cover>>,
}

impl Encoding {
    /// Encodes a puzzle for solving. Unless it is nearly done, placements that a matching argument rules out are left out,
    /// which settles at once many puzzles that would stall a search.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { puzzle: puzzle.clone(), is_plain: false, whole: OnceLock::new(), rest: OnceLock::new() }
    }

    /// Encodes a puzzle with every placement that does not clash with a given. The queries search just that.
    pub fn plain(puzzle: &Puzzle) -> Self {
        Self { is_plain: true, ..Self::new(puzzle) }
    }

    /// Encodes another puzzle in place of this one, as [`new`](Self::new) does.
    pub fn load(&mut self, puzzle: &Puzzle) {
        self.puzzle.clone_from(puzzle);
        self.is_plain = false;
        // What was needed of one puzzle will be of the next.
        self.whole.get_mut().into_iter().for_each(|whole| whole.encode_whole(puzzle, true));
        self.rest.get_mut().into_iter().for_each(|rest| rest.encode_rest(puzzle));
    }

    pub(crate) fn whole(&self) -> &Cover {
        self.whole.get_or_init(|| Cover::by(|cover| cover.encode_whole(&self.puzzle, !self.is_plain)))
    }

    /// What the queries of this solver search.
    pub(crate) fn searched(&self, solver: &Solver) -> &Cover {
        if self.is_plain || solver.is_plain() {
            return self.whole();
        }
        self.rest.get_or_init(|| Cover::by(|cover| cover.encode_rest(&self.puzzle)))
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        self.whole().problem()
    }

    /// A short name for each item, in order: those of [`Constraint::name`], and `d3-7` for a domino.
    pub fn item_names(&self) -> Vec<String> {
        let name = |need| match need {
            Need::Sudoku(constraint) => Constraint::name(constraint),
            Need::Domino(pair) => format!("d{pair}"),
        };
        self.needs().map(name).collect()
    }

    /// What each item asks for, in order and in words, such as `cover A1` or `lay the 3-7 domino`.
    pub fn item_goals(&self) -> Vec<String> {
        self.needs().map(Need::goal).collect()
    }

    /// The puzzle with the dominoes of a solution added.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Board {
        self.whole().decode(&self.puzzle, options)
    }

    /// The domino that an option lays.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn domino(&self, option: OptionId) -> Domino {
        self.whole().placements[option.index()]
    }

    pub(crate) fn needs(&self) -> impl Iterator<Item = Need> {
        self.whole().items.constraints().map(Need::Sudoku).chain(free_pairs(&self.puzzle).map(Need::Domino))
    }
}

fn free_pairs(puzzle: &Puzzle) -> impl Iterator<Item = Pair> + use<> {
    let taken = puzzle.taken().1;
    Pair::all().filter(move |pair| taken & pair.bit() == 0)
}
