//! From a puzzle to a cover problem, and from chosen options back to a grid.

use dlx_solver::{Builder, OptionId, Problem};

use crate::{Cell, Constraint, Digit, Grid, Items, Puzzle};

/// A puzzle as a cover problem: an option for each digit that the givens allow in each empty cell.
///
/// For a batch, [`load`](Self::load) each puzzle into the same encoding, which reuses its memory.
#[derive(Clone, Debug)]
pub struct Encoding {
    builder: Builder,
    items: Items,
    givens: Grid,
    /// What each option does. They are in the order of their cells, then of their digits.
    pub(crate) moves: Vec<(Cell, Digit)>,
}

impl Encoding {
    /// Encodes a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let givens = puzzle.givens().clone();
        let mut encoding =
            Self { builder: Builder::new(), items: Items::default(), givens, moves: Vec::new() };
        encoding.load(puzzle);
        encoding
    }

    /// Encodes another puzzle in place of this one.
    pub fn load(&mut self, puzzle: &Puzzle) {
        self.builder.clear();
        self.moves.clear();
        self.givens.clone_from(puzzle.givens());
        self.items.declare(&mut self.builder, puzzle);
        self.givens.shape().cells().for_each(|cell| {
            for digit in self.items.candidates(cell) {
                self.builder.option(self.items.covered_by(cell, digit)).expect("the four items differ");
                self.moves.push((cell, digit));
            }
        });
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        self.builder.problem()
    }

    /// A short name for each item, in order.
    pub fn item_names(&self) -> Vec<String> {
        self.items.constraints().map(Constraint::name).collect()
    }

    /// The givens with these options filled in.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Grid {
        let mut grid = self.givens.clone();
        for option in options {
            let (cell, digit) = self.moves[option.index()];
            grid[cell] = Some(digit);
        }
        grid
    }
}
