//! From the puzzle to a cover problem, and from chosen options back to a board.

use dlx_solver::{Builder, ItemId, OptionId, Problem};

use crate::{Board, Completion, Puzzle, Square};

/// The puzzle as a cover problem, with an option for each square that no given queen attacks, in reading order.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) size: usize,
    problem: Problem,
    squares: Vec<Square>,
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
        Self::completing(&Completion::from(*puzzle))
    }

    /// Encodes a puzzle that has given queens.
    pub fn completing(completion: &Completion) -> Self {
        let size = completion.puzzle().size();
        let mut builder = Builder::new();
        let mut lines = vec![[ItemId::new(0); 2]; size];
        for line in middle_out(size) {
            lines[line] = [builder.primary(), builder.primary()];
        }
        let diagonals: Vec<_> = (0..2 * size - 1)
            .map(|_| [builder.secondary(), builder.secondary()])
            .collect();
        let items = |(row, column): Square| {
            [
                lines[row][0],
                lines[column][1],
                diagonals[row + column][0],
                diagonals[size - 1 - row + column][1],
            ]
        };
        let mut owners = vec![None; builder.problem().item_count()];
        for &queen in completion.given() {
            items(queen)
                .iter()
                .for_each(|item| owners[item.index()] = Some(queen));
        }
        let is_safe = |square: &Square| {
            items(*square)
                .iter()
                .all(|item| owners[item.index()].is_none_or(|queen| queen == *square))
        };
        let squares = Vec::from_iter(
            (0..size * size)
                .map(|at| (at / size, at % size))
                .filter(is_safe),
        );
        squares.iter().for_each(|&square| {
            _ = builder
                .option(items(square))
                .expect("the four items differ")
        });
        Self {
            size,
            problem: builder.build(),
            squares,
        }
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// A short name for each item, in order: `r1` and `c1` for rows and columns, `a1` and `b1` for
    /// the two kinds of diagonal.
    pub fn item_names(&self) -> Vec<String> {
        let named =
            |kinds: [char; 2]| move |at: usize| kinds.map(|kind| format!("{kind}{}", at + 1));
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
        options.iter().for_each(|option| {
            columns[self.squares[option.index()].0] = self.squares[option.index()].1
        });
        Board { columns }
    }

    /// Where an option puts its queen.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn queen(&self, option: OptionId) -> Square {
        self.squares[option.index()]
    }

    pub(crate) fn has_every_square(&self) -> bool {
        self.squares.len() == self.size * self.size
    }

    /// The option of a square, if every square has one.
    pub(crate) fn square(&self, row: usize, column: usize) -> OptionId {
        OptionId::new(row * self.size + column)
    }
}
