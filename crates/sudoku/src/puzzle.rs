//! A puzzle, and the rules by which a solution is judged. Nothing here knows of exact cover.

use crate::grid::LARGEST;
use crate::{Cell, Digit, Grid, Unit};

/// A digit that stands twice in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{digit} is at both {} and {}, in {unit}", cells[0], cells[1])]
#[non_exhaustive]
pub struct Clash {
    /// The two cells, in reading order.
    pub cells: [Cell; 2],
    /// The digit.
    pub digit: Digit,
    /// The unit that they share.
    pub unit: Unit,
}

/// How a grid breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// A digit stands twice in a unit.
    #[error(transparent)]
    Clash(#[from] Clash),
    /// The cell holds a digit that is larger than the size of the grid.
    #[error("the digit at {0} is too large for the grid")]
    TooLarge(Cell),
    /// A solution leaves the cell empty.
    #[error("{0} is empty")]
    Empty(Cell),
    /// A solution does not keep the given digit of the cell.
    #[error("{0} is given as {1}")]
    Changed(Cell, Digit),
    /// A solution has another shape than the puzzle.
    #[error("the grid is not the size of the puzzle")]
    Shape,
}

/// Givens that do not clash. They may still have no solution, or many.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    givens: Grid,
}

impl Puzzle {
    /// The puzzle with these givens.
    ///
    /// # Errors
    /// If two givens clash, or one is too large for the grid.
    pub fn new(givens: Grid) -> Result<Self, Violation> {
        check(&givens)?;
        Ok(Self { givens })
    }

    /// The givens.
    pub fn givens(&self) -> &Grid {
        &self.givens
    }

    /// Judges a solution by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, solution: &Grid) -> Result<(), Violation> {
        if solution.shape() != self.givens.shape() {
            return Err(Violation::Shape);
        }
        if let Some(cell) = solution.shape().cells().find(|&cell| solution[cell].is_none()) {
            return Err(Violation::Empty(cell));
        }
        match self.givens.filled().find(|&(cell, digit)| solution[cell] != Some(digit)) {
            Some((cell, digit)) => Err(Violation::Changed(cell, digit)),
            None => check(solution),
        }
    }
}

fn check(grid: &Grid) -> Result<(), Violation> {
    let shape = grid.shape();
    let mut used = [0_u32; 3 * LARGEST];
    grid.filled().try_for_each(|(cell, digit)| {
        if digit.get() > shape.size() {
            return Err(Violation::TooLarge(cell));
        }
        for (kind, number) in shape.unit_numbers(cell).into_iter().enumerate() {
            if used[number] >> digit.index() & 1 == 1 {
                let unit = shape.units(cell)[kind];
                let twin =
                    grid.filled().find(|&(other, its)| its == digit && shape.units(other)[kind] == unit);
                return Err(Clash { cells: [twin.map_or(cell, |(twin, _)| twin), cell], digit, unit }.into());
            }
            used[number] |= 1 << digit.index();
        }
        Ok(())
    })
}
