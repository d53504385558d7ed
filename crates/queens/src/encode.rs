//! From the puzzle to a cover problem, and from chosen options back to a board.

use dlx_solver::{Builder, ItemId, OptionId, Problem};

use crate::{Board, Puzzle};

/// The puzzle as a cover problem, with an option for each square, in reading order.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) size: usize,
    problem: Problem,
}

/// The rows, or the columns, from the middle outwards. A central queen attacks the most squares, so
/// breaking ties in this order makes the tree smaller.
pub(crate) fn middle_out(size: usize) -> Vec<usize> {
    let mut lines: Vec<usize> = (0..size).collect();
    lines.sort_by_key(|line| (2 * line + 1).abs_diff(size));
    lines
}

impl Encoding {
    /// Encodes a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let size = puzzle.size();
        let mut builder = Builder::new();
        let mut lines = vec![[ItemId::new(0); 2]; size];
        for line in middle_out(size) {
            lines[line] = [builder.primary(), builder.primary()];
        }
        let diagonals: Vec<_> =
            (0..2 * size - 1).map(|_| [builder.secondary(), builder.secondary()]).collect();
        for row in 0..size {
            for column in 0..size {
                let square = [
                    lines[row][0],
                    lines[column][1],
                    diagonals[row + column][0],
                    diagonals[size - 1 - row + column][1],
                ];
                builder.option(square).expect("the four items differ");
            }
        }
        Self { size, problem: builder.build() }
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// A short name for each item, in order: `r1` and `c1` for rows and columns, `a1` and `b1` for
    /// the two kinds of diagonal.
    pub fn item_names(&self) -> Vec<String> {
        let named = |kinds: [char; 2]| move |at: usize| kinds.map(|kind| format!("{kind}{}", at + 1));
        middle_out(self.size)
            .into_iter()
            .flat_map(named(['r', 'c']))
            .chain((0..2 * self.size - 1).flat_map(named(['a', 'b'])))
            .collect()
    }

    /// The board of a solution.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Board {
        let mut columns = vec![0; self.size];
        options.iter().for_each(|option| columns[option.index() / self.size] = option.index() % self.size);
        Board { columns }
    }

    pub(crate) fn square(&self, row: usize, column: usize) -> OptionId {
        OptionId::new(row * self.size + column)
    }
}
