//! From a puzzle to a cover problem, and from chosen options back to a board.

use dlx_solver::{OptionId, Problem};
use dlx_sudoku::Constraint;

use crate::cover::Cover;
use crate::{Board, Cell, Domino, Pair, Puzzle, SHAPE};

/// What an item asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Sudoku(Constraint),
    Domino(Pair),
}

impl Need {
    /// It in words, as a task.
    pub fn goal(self) -> String {
        match self {
            Self::Domino(pair) => format!("lay the {pair} domino"),
            Self::Sudoku(constraint) => constraint.to_string(),
        }
    }
}

/// A puzzle as a cover problem, whose solutions are the puzzle's tilings.
///
/// For a batch, [`load`](Self::load) each puzzle into the same encoding, which reuses its memory.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) puzzle: Puzzle,
    pub(crate) cover: Cover,
}

impl Encoding {
    /// Encodes a puzzle for solving. Unless it is nearly done, placements that a matching argument rules out are left out,
    /// which settles at once many puzzles that would stall a search.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, true)
    }

    /// Encodes a puzzle with every placement that does not clash with a given.
    pub fn plain(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, false)
    }

    fn with(puzzle: &Puzzle, with_matchings: bool) -> Self {
        let mut cover = Cover::default();
        cover.encode(puzzle, with_matchings);
        Self {
            puzzle: puzzle.clone(),
            cover,
        }
    }

    /// Encodes another puzzle in place of this one, as [`new`](Self::new) does.
    pub fn load(&mut self, puzzle: &Puzzle) {
        self.puzzle.clone_from(puzzle);
        self.cover.encode(puzzle, true);
    }

    /// The same, as [`plain`](Self::plain) does.
    pub fn load_plain(&mut self, puzzle: &Puzzle) {
        self.puzzle.clone_from(puzzle);
        self.cover.encode(puzzle, false);
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        self.cover.problem()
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

    /// For each item, in order, the cells of the board that it is about: one, a row, a column, a box, or none for a domino.
    pub fn item_cells(&self) -> Vec<Vec<Cell>> {
        let cells = |need| match need {
            Need::Sudoku(Constraint::Cell(cell)) => vec![cell],
            Need::Sudoku(Constraint::Digit(unit, _)) => SHAPE
                .cells()
                .filter(|&cell| SHAPE.units(cell).contains(&unit))
                .collect(),
            _ => Vec::new(),
        };
        self.needs().map(cells).collect()
    }

    /// The puzzle with the dominoes of a solution added.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Board {
        self.cover.decode(&self.puzzle, options)
    }

    /// The domino that an option lays.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn domino(&self, option: OptionId) -> Domino {
        self.cover.placements[option.index()]
    }

    /// What each item asks for, in order.
    pub(crate) fn needs(&self) -> impl Iterator<Item = Need> {
        let sudoku = self.cover.items.constraints().map(Need::Sudoku);
        let dominoes = self.puzzle.unused_pairs().map(Need::Domino);
        sudoku.chain(dominoes)
    }
}
