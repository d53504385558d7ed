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

/// The item of each line of the board.
struct LineItems {
    rows: Vec<ItemId>,
    columns: Vec<ItemId>,
    rising: Vec<ItemId>,
    falling: Vec<ItemId>,
}

impl LineItems {
    /// Each row and each column needs a queen, so those are primary. A diagonal may have none, so it is secondary.
    fn new(builder: &mut Builder, size: usize) -> Self {
        let mut rows = vec![ItemId::new(0); size];
        let mut columns = vec![ItemId::new(0); size];
        for line in middle_out(size) {
            rows[line] = builder.primary();
            columns[line] = builder.primary();
        }

        let mut rising = Vec::with_capacity(2 * size - 1);
        let mut falling = Vec::with_capacity(2 * size - 1);
        for _ in 0..2 * size - 1 {
            rising.push(builder.secondary());
            falling.push(builder.secondary());
        }
        Self {
            rows,
            columns,
            rising,
            falling,
        }
    }

    /// The four lines through a square.
    fn through(&self, (row, column): Square) -> [ItemId; 4] {
        let last_row = self.rows.len() - 1;
        [
            self.rows[row],
            self.columns[column],
            self.rising[row + column],
            self.falling[last_row - row + column],
        ]
    }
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
        let lines = LineItems::new(&mut builder, size);

        // For each line, the given queen that stands on it.
        let mut owners = vec![None; builder.problem().item_count()];
        for &queen in completion.given() {
            for item in lines.through(queen) {
                owners[item.index()] = Some(queen);
            }
        }

        let mut squares = Vec::new();
        for row in 0..size {
            for column in 0..size {
                let square = (row, column);
                let items = lines.through(square);
                let is_attacked =
                    |item: &ItemId| owners[item.index()].is_some_and(|queen| queen != square);
                if !items.iter().any(is_attacked) {
                    builder.option(items).expect("the four items differ");
                    squares.push(square);
                }
            }
        }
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
        let mut names = Vec::new();
        for line in middle_out(self.size) {
            names.push(format!("r{}", line + 1));
            names.push(format!("c{}", line + 1));
        }
        for diagonal in 1..2 * self.size {
            names.push(format!("a{diagonal}"));
            names.push(format!("b{diagonal}"));
        }
        names
    }

    /// The board of a solution.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Board {
        let mut columns = vec![0; self.size];
        for &option in options {
            let (row, column) = self.queen(option);
            columns[row] = column;
        }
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
