//! The board, paths on it, and the rules by which they are judged.

/// A path has at most 26 cells, so it stays within this many rows and columns of the corner.
pub(crate) const REACH: usize = 26;
/// The distance between rows in [`Corner`], which has a border all round.
pub(crate) const STRIDE: usize = 32;

/// The rows are not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board is one or more rows of letters from A to Z, all of the same length")]
#[non_exhaustive]
pub struct BoardError;

/// How a path breaks the rules. Each holds the number of the step, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The step leaves the board, does not go to a side neighbour, or is the first and not in the corner.
    #[error("step {0} is not a move on the board")]
    Jump(usize),
    /// The step meets a letter again.
    #[error("step {0} meets a letter for the second time")]
    Repeat(usize),
}

/// A board of letters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    /// Capital letters.
    rows: Vec<String>,
}

/// Cells, each a side neighbour of the one before, from the top left corner.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    cells: Vec<(usize, usize)>,
}

/// The part of a board that a path can reach, with each letter as a bit. Cells off the board have
/// every bit set, so that they always look used.
pub(crate) type Corner = [u32; STRIDE * STRIDE];
/// Where the top left cell lies in a [`Corner`].
pub(crate) const START: usize = STRIDE + 1;

pub(crate) fn neighbours(cell: usize) -> [usize; 4] {
    [cell + 1, cell + STRIDE, cell - 1, cell - STRIDE]
}

impl Puzzle {
    /// The board with these rows. Case does not matter.
    ///
    /// # Errors
    /// If there are no rows, they differ in length, or they hold anything but letters.
    pub fn new(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, BoardError> {
        let rows: Vec<String> = rows
            .into_iter()
            .map(|row| row.as_ref().to_ascii_uppercase())
            .collect();
        let width = rows.first().map_or(0, String::len);
        let fits = |row: &String| {
            row.len() == width && row.bytes().all(|letter| letter.is_ascii_uppercase())
        };
        if width > 0 && rows.iter().all(fits) {
            Ok(Self { rows })
        } else {
            Err(BoardError)
        }
    }

    /// How many cells it has.
    pub fn cell_count(&self) -> usize {
        self.rows.iter().map(String::len).sum()
    }

    /// The letter in this row and column, counted from 0, if that is on the board.
    pub fn letter(&self, (row, column): (usize, usize)) -> Option<char> {
        let letters = self.rows.get(row)?.as_bytes();
        letters.get(column).copied().map(char::from)
    }

    /// Judges a path by the rules alone. It cannot tell whether the path is a longest one.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, path: &Path) -> Result<(), Violation> {
        for (step, &(row, column)) in path.cells.iter().enumerate() {
            let earlier = &path.cells[..step];
            let follows = match earlier.last() {
                Some(&(last_row, last_column)) => {
                    row.abs_diff(last_row) + column.abs_diff(last_column) == 1
                }
                None => (row, column) == (0, 0),
            };
            let letter = self.letter((row, column));
            if !follows || letter.is_none() {
                return Err(Violation::Jump(step));
            }
            if earlier.iter().any(|&cell| self.letter(cell) == letter) {
                return Err(Violation::Repeat(step));
            }
        }
        Ok(())
    }

    pub(crate) fn corner(&self) -> Corner {
        let mut corner = [u32::MAX; STRIDE * STRIDE];
        for (row, letters) in self.rows.iter().take(REACH).enumerate() {
            for (column, letter) in letters.bytes().take(REACH).enumerate() {
                corner[START + row * STRIDE + column] = 1 << (letter - b'A');
            }
        }
        corner
    }
}

impl Path {
    pub(crate) fn from_corner(cells: &[usize]) -> Self {
        Self {
            cells: cells
                .iter()
                .map(|cell| (cell / STRIDE - 1, cell % STRIDE - 1))
                .collect(),
        }
    }

    /// The row and the column of each cell, counted from 0. The corner is the first.
    pub fn cells(&self) -> &[(usize, usize)] {
        &self.cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_catch_jumps_and_repeats() {
        let verify = |cells: &[(usize, usize)]| {
            Puzzle::new(["AB", "CA"]).unwrap().verify(&Path {
                cells: cells.to_vec(),
            })
        };
        assert_eq!(verify(&[(0, 0), (0, 1)]), Ok(()));
        assert_eq!(verify(&[(0, 1)]), Err(Violation::Jump(0)));
        assert_eq!(verify(&[(0, 0), (0, 1), (1, 0)]), Err(Violation::Jump(2)));
        assert_eq!(verify(&[(0, 0), (0, 1), (0, 2)]), Err(Violation::Jump(2)));
        assert_eq!(verify(&[(0, 0), (0, 1), (1, 1)]), Err(Violation::Repeat(2)));
    }
}
