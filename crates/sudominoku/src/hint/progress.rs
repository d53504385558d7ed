//! Taking up a puzzle where a player has got to.

use std::ops::ControlFlow;

use super::{Conclusion, Hints};
use crate::board::tilings;
use crate::{Board, Cell, Domino, Grid, Puzzle, SHAPE};

/// What a player has entered, rightly or wrongly. The givens may be among it or not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Progress {
    digits: Grid,
    joins: Vec<[Cell; 2]>,
}

/// An entry that is wrong. It does not say what would be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mistake {
    /// The digit in this cell is not that of the solution.
    #[error("the digit at {0} is wrong")]
    Digit(Cell),
    /// No tiling of the solution joins these cells, together with the right joins before them.
    #[error("{} and {} do not share a domino", .0[0], .0[1])]
    Join([Cell; 2]),
}

impl Mistake {
    /// The cells of the entry.
    pub fn cells(&self) -> &[Cell] {
        match self {
            Self::Digit(cell) => std::slice::from_ref(cell),
            Self::Join(cells) => cells,
        }
    }
}

impl Progress {
    /// These digits, and these pairs of cells joined into dominoes.
    pub fn new(digits: Grid, joins: impl IntoIterator<Item = [Cell; 2]>) -> Self {
        Self {
            digits,
            joins: joins
                .into_iter()
                .map(|[a, b]| [a.min(b), a.max(b)])
                .collect(),
        }
    }

    /// The digits.
    pub fn digits(&self) -> &Grid {
        &self.digits
    }

    /// The joined cells, each pair with the left or upper one first.
    pub fn joins(&self) -> &[[Cell; 2]] {
        &self.joins
    }

    /// The joins that have two different digits.
    pub fn dominoes(&self) -> impl Iterator<Item = Domino> {
        self.joins.iter().filter_map(|&join| self.domino_on(join))
    }

    fn domino_on(&self, [a, b]: [Cell; 2]) -> Option<Domino> {
        let shape = self.digits.shape();
        if !shape.contains(a) || !shape.contains(b) {
            return None;
        }
        Domino::new((a, self.digits[a]?), (b, self.digits[b]?)).ok()
    }

    /// The cells that break a rule in plain sight, in reading order: a digit is twice in a row, a column or a box,
    /// or a domino is laid twice. Unlike [`Puzzle::mistakes`] it gives nothing away. It sees the givens only if they are
    /// among the entries.
    pub fn clashes(&self) -> Vec<Cell> {
        let shape = self.digits.shape();
        let filled = Vec::from_iter(self.digits.filled());
        let dominoes = Vec::from_iter(self.dominoes());
        let share_a_unit = |a: Cell, b: Cell| {
            let units = shape.units(a);
            shape.units(b).iter().any(|unit| units.contains(unit))
        };
        let is_laid_twice = |domino: &Domino| {
            dominoes
                .iter()
                .any(|other| other != domino && other.pair() == domino.pair())
        };

        let mut clashes = Vec::new();
        for &(cell, digit) in &filled {
            let repeats_digit = filled.iter().any(|&(other, other_digit)| {
                other_digit == digit && other != cell && share_a_unit(cell, other)
            });
            let repeats_domino = dominoes
                .iter()
                .any(|domino| domino.cells.contains(&cell) && is_laid_twice(domino));
            if repeats_digit || repeats_domino {
                clashes.push(cell);
            }
        }
        clashes
    }
}

impl Puzzle {
    /// The entries that disagree with a solution: the digits in reading order, then the joins. A join is right if any tiling
    /// of the solution's grid has it.
    pub fn mistakes(&self, progress: &Progress, solution: &Board) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for (cell, digit) in progress.digits.filled() {
            if !SHAPE.contains(cell) || solution.grid()[cell] != Some(digit) {
                mistakes.push(Mistake::Digit(cell));
            }
        }

        let mut right_joins = Vec::new();
        for &join in &progress.joins {
            right_joins.push(join);
            if !self.has_tiling_with(&right_joins, solution.grid()) {
                right_joins.pop();
                mistakes.push(Mistake::Join(join));
            }
        }
        mistakes
    }

    /// Whether one tiling of the grid has all these joins.
    fn has_tiling_with(&self, joins: &[[Cell; 2]], grid: &Grid) -> bool {
        let stop_at_match = |tiling: &[Domino]| {
            let is_in_tiling = |join: &[Cell; 2]| {
                let mut dominoes = tiling.iter().chain(self.dominoes());
                dominoes.any(|domino| domino.cells == *join)
            };
            if joins.iter().all(is_in_tiling) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        tilings(self, grid, stop_at_match).is_break()
    }

    /// The steps that go on from a player's entries, given the solution.
    ///
    /// # Errors
    /// The first of the [`mistakes`](Self::mistakes).
    pub fn review(&self, progress: &Progress, solution: &Board) -> Result<Hints, Mistake> {
        if let Some(&mistake) = self.mistakes(progress, solution).first() {
            return Err(mistake);
        }

        let mut hints = Hints::new(self);
        let notes = &mut hints.notes;
        for (cell, digit) in progress.digits.filled() {
            if self.givens()[cell].is_none() {
                notes.apply(&Conclusion::Digit(cell, digit));
            }
        }
        for &join in &progress.joins {
            if self.givens()[join[0]].is_some() {
                continue;
            }
            let conclusion = match notes.domino_on(join) {
                Some(domino) => Conclusion::Laid(domino),
                None => Conclusion::Joined(join),
            };
            notes.apply(&conclusion);
        }
        Ok(hints)
    }
}
