//! What a rule finds: a step, and the part of the board that a player must look at to see it.

use dlx_sudoku::{Constraint, Unit};

use super::{Conclusion, Hint, Rule};
use crate::encode::Need;
use crate::{Cell, SHAPE};

/// A [`Hint`] with its grounds.
#[derive(Clone, Debug)]
pub(super) struct Deduction {
    pub rule: Rule,
    pub conclusion: Conclusion,
    pub text: String,
    pub grounds: Grounds,
}

impl Deduction {
    pub fn into_hint(self) -> Hint {
        Hint {
            rule: self.rule,
            conclusion: self.conclusion,
            text: self.text,
        }
    }
}

/// The part of the board that the reason for a step names.
#[derive(Clone, Copy, Debug)]
pub(super) enum Grounds {
    /// The reason is about a domino, which has no place of its own.
    Nowhere,
    Cell(Cell),
    Unit(Unit),
    /// The row, the column and the box of the cell.
    UnitsOf(Cell),
}

impl Grounds {
    /// The part of the board in which a need must be met.
    pub fn of_need(need: Need) -> Self {
        match need {
            Need::Sudoku(Constraint::Cell(cell)) => Self::Cell(cell),
            Need::Sudoku(Constraint::Digit(unit, _)) => Self::Unit(unit),
            _ => Self::Nowhere,
        }
    }

    /// The cells, in reading order.
    pub fn cells(self) -> Vec<Cell> {
        SHAPE.cells().filter(|&cell| self.contains(cell)).collect()
    }

    fn contains(self, cell: Cell) -> bool {
        let units = SHAPE.units(cell);
        match self {
            Self::Nowhere => false,
            Self::Cell(named) => named == cell,
            Self::Unit(named) => units.contains(&named),
            Self::UnitsOf(named) => SHAPE.units(named).iter().any(|unit| units.contains(unit)),
        }
    }
}
