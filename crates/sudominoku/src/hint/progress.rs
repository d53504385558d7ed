//! Taking up a puzzle where a player has got to.

use std::ops::ControlFlow;

use super::{Conclusion, Hints};
use crate::board::tilings;
use crate::{Board, Cell, Digit, Domino, Grid, Puzzle, SHAPE};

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
        let half = |cell: Cell| {
            Some((
                cell,
                self.digits
                    .shape()
                    .contains(cell)
                    .then(|| self.digits[cell])??,
            ))
        };
        self.joins
            .iter()
            .filter_map(move |&[a, b]| Domino::new(half(a)?, half(b)?).ok())
    }

    /// The cells that break a rule in plain sight, in reading order: a digit is twice in a row, a column or a box,
    /// or a domino is laid twice. Unlike [`Puzzle::mistakes`] it gives nothing away. It sees the givens only if they are
    /// among the entries.
    pub fn clashes(&self) -> Vec<Cell> {
        let shape = self.digits.shape();
        let filled = Vec::from_iter(self.digits.filled());
        let dominoes = Vec::from_iter(self.dominoes());
        let clashes = |&(cell, digit): &(Cell, Digit)| {
            let sees = |other: Cell| {
                shape
                    .units(other)
                    .iter()
                    .any(|unit| shape.units(cell).contains(unit))
            };
            let is_repeated = |own: &Domino| {
                dominoes
                    .iter()
                    .any(|other| other != own && other.pair() == own.pair())
            };
            filled
                .iter()
                .any(|&(other, its)| its == digit && other != cell && sees(other))
                || dominoes
                    .iter()
                    .any(|own| own.cells.contains(&cell) && is_repeated(own))
        };
        filled
            .iter()
            .copied()
            .filter(clashes)
            .map(|(cell, _)| cell)
            .collect()
    }
}

impl Puzzle {
    /// The entries that disagree with a solution: the digits in reading order, then the joins. A join is right if any tiling
    /// of the solution's grid has it.
    pub fn mistakes(&self, progress: &Progress, solution: &Board) -> Vec<Mistake> {
        let is_wrong = |&(cell, digit): &(Cell, _)| {
            !SHAPE.contains(cell) || solution.grid()[cell] != Some(digit)
        };
        let mut mistakes = Vec::from_iter(
            progress
                .digits
                .filled()
                .filter(is_wrong)
                .map(|(cell, _)| Mistake::Digit(cell)),
        );
        let mut right = Vec::new();
        for &join in &progress.joins {
            right.push(join);
            let has_all = |tiling: &[Domino]| {
                let has = |join: &[Cell; 2]| {
                    tiling
                        .iter()
                        .chain(self.dominoes())
                        .any(|domino| domino.cells == *join)
                };
                if right.iter().all(has) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            if tilings(self, solution.grid(), has_all).is_continue() {
                mistakes.extend(right.pop().map(Mistake::Join));
            }
        }
        mistakes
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
        for (cell, digit) in progress
            .digits
            .filled()
            .filter(|&(cell, _)| self.givens()[cell].is_none())
        {
            notes.apply(&Conclusion::Digit(cell, digit));
        }
        for &[a, b] in progress
            .joins
            .iter()
            .filter(|join| self.givens()[join[0]].is_none())
        {
            let whole = notes.grid[a]
                .zip(notes.grid[b])
                .and_then(|(x, y)| Domino::new((a, x), (b, y)).ok());
            notes.apply(&whole.map_or(Conclusion::Joined([a, b]), Conclusion::Laid));
        }
        Ok(hints)
    }
}
