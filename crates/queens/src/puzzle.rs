//! The puzzle, its boards, and the rules by which they are judged.

use std::fmt;

const LARGEST: usize = 1000;

/// A row and a column, counted from 0.
pub type Square = (usize, usize);

/// The size is 0 or above 1000.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the size of the board must be from 1 to {LARGEST}")]
#[non_exhaustive]
pub struct SizeError;

/// How a board breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The board has another size than the puzzle.
    #[error("the board is not the size of the puzzle")]
    Size,
    /// The queens in these two rows, counted from 0, attack each other.
    #[error("the queens in rows {} and {} attack each other", .0 + 1, .1 + 1)]
    Attack(usize, usize),
    /// The given queens on these two squares attack each other.
    #[error("the queen at row {}, column {} attacks the one at row {}, column {}", .1.0 + 1, .1.1 + 1, .0.0 + 1, .0.1 + 1)]
    Clash(Square, Square),
    /// The given queen on this square is off the board.
    #[error("the queen given at row {}, column {} is off the board", .0.0 + 1, .0.1 + 1)]
    OffBoard(Square),
    /// A solution lacks the given queen on this square.
    #[error("the queen given at row {}, column {} is missing", .0.0 + 1, .0.1 + 1)]
    Missing(Square),
}

/// Put `n` queens on a board of `n` by `n` squares so that none attacks another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    size: usize,
}

/// A puzzle with some queens on the board already, of which none attacks another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Completion {
    puzzle: Puzzle,
    given: Vec<Square>,
}

/// A queen in each row. It prints as rows of `Q` and `.`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) columns: Vec<usize>,
}

impl Puzzle {
    /// The puzzle of this size.
    ///
    /// # Errors
    /// Unless the size is from 1 to 1000.
    pub fn new(size: usize) -> Result<Self, SizeError> {
        if (1..=LARGEST).contains(&size) {
            Ok(Self { size })
        } else {
            Err(SizeError)
        }
    }

    /// The number of queens.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Judges a board by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, board: &Board) -> Result<(), Violation> {
        if board.columns.len() != self.size {
            return Err(Violation::Size);
        }
        match board.attack() {
            Some((upper, lower)) => Err(Violation::Attack(upper, lower)),
            None => Ok(()),
        }
    }
}

impl From<Puzzle> for Completion {
    fn from(puzzle: Puzzle) -> Self {
        Self {
            puzzle,
            given: Vec::new(),
        }
    }
}

impl Completion {
    /// The same puzzle with one more queen given.
    ///
    /// # Errors
    /// If it is off the board, or attacks another.
    pub fn with(mut self, queen: Square) -> Result<Self, Violation> {
        let (row, column) = queen;
        if row.max(column) >= self.puzzle.size {
            return Err(Violation::OffBoard(queen));
        }
        let is_attacked = |&&(other_row, other_column): &&Square| {
            let rows = other_row.abs_diff(row);
            let columns = other_column.abs_diff(column);
            rows == 0 || columns == 0 || rows == columns
        };
        if let Some(&other) = self.given.iter().find(is_attacked) {
            return Err(Violation::Clash(other, queen));
        }
        self.given.push(queen);
        Ok(self)
    }

    /// The puzzle without the given queens.
    pub fn puzzle(&self) -> Puzzle {
        self.puzzle
    }

    /// The given queens.
    pub fn given(&self) -> &[Square] {
        &self.given
    }

    /// Judges a board by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, board: &Board) -> Result<(), Violation> {
        self.puzzle.verify(board)?;
        for &(row, column) in &self.given {
            if board.columns[row] != column {
                return Err(Violation::Missing((row, column)));
            }
        }
        Ok(())
    }
}

impl Board {
    /// The column of each row's queen, counted from 0.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// The rows of two queens that attack each other.
    pub(crate) fn attack(&self) -> Option<(usize, usize)> {
        for (lower, &lower_column) in self.columns.iter().enumerate() {
            for (upper, &upper_column) in self.columns[..lower].iter().enumerate() {
                let across = upper_column.abs_diff(lower_column);
                if across == 0 || across == lower - upper {
                    return Some((upper, lower));
                }
            }
        }
        None
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.columns.len();
        for &column in &self.columns {
            let left = ".".repeat(column);
            let right = ".".repeat(size - 1 - column);
            writeln!(f, "{left}Q{right}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_catch_each_kind_of_attack() {
        let verify = |columns: &[usize]| {
            Puzzle::new(4).unwrap().verify(&Board {
                columns: columns.to_vec(),
            })
        };
        assert_eq!(verify(&[1, 3, 0, 2]), Ok(()));
        assert_eq!(verify(&[1, 3, 1, 2]), Err(Violation::Attack(0, 2)));
        assert_eq!(verify(&[0, 2, 3, 1]), Err(Violation::Attack(1, 2)));
        assert_eq!(verify(&[1, 3, 2, 0]), Err(Violation::Attack(1, 2)));
        assert_eq!(verify(&[0]), Err(Violation::Size));
    }
}
