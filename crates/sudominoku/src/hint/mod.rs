//! Solving as a person does. The rules form a ladder, and each step uses the lowest rule that helps.

mod deduction;
mod lookahead;
mod notes;
mod plan;
mod progress;
mod rules;
mod step;

use std::collections::VecDeque;

use dlx_solver::{Error, Solver};

use self::deduction::Deduction;
use self::notes::Notes;
pub use self::progress::{Mistake, Progress};
pub use self::step::{Conclusion, Grade, GradeError, Hint, Rule};
use crate::{Cell, Grid, Puzzle};

/// The steps that solve a puzzle, one at a time.
///
/// For a puzzle with exactly one grid they go on until every digit is known. For any other, they end
/// when nothing more can be established, and say nothing of use if there is no solution.
/// A placement is only ruled out if the next digit or join depends on that.
#[derive(Debug)]
pub struct Hints {
    notes: Notes,
    /// What is left of the way to the next entry.
    planned: VecDeque<Deduction>,
}

impl Hints {
    /// Starts from the givens.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            notes: Notes::new(puzzle),
            planned: VecDeque::new(),
        }
    }

    /// The digits that are known so far.
    pub fn grid(&self) -> &Grid {
        &self.notes.grid
    }

    /// Takes the next step, or gives `None` at the end. The solver is for [`Rule::Trial`].
    ///
    /// # Errors
    /// As the queries of [`Solver`].
    pub fn step(&mut self, solver: &mut Solver) -> Result<Option<Hint>, Error> {
        let deduction = self.next_deduction(solver)?;
        Ok(deduction.map(Deduction::into_hint))
    }

    /// Takes steps up to the first that shows a new digit or a new join. Those before it only rule things out, which a
    /// player cannot enter, so the next step alone could be the same one for ever.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn steps_to_an_entry(&mut self, solver: &mut Solver) -> Result<Vec<Hint>, Error> {
        let deductions = self.deductions_to_an_entry(solver)?;
        Ok(deductions.into_iter().map(Deduction::into_hint).collect())
    }

    /// As [`steps_to_an_entry`](Self::steps_to_an_entry), and gives with each step the cells that its reason names.
    ///
    /// For `5 has one place left in row A: A3` those are the cells of row A. A reason that names only a domino has none.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn steps_with_grounds(
        &mut self,
        solver: &mut Solver,
    ) -> Result<Vec<(Hint, Vec<Cell>)>, Error> {
        let mut steps = Vec::new();
        for deduction in self.deductions_to_an_entry(solver)? {
            let cells = deduction.grounds.cells();
            steps.push((deduction.into_hint(), cells));
        }
        Ok(steps)
    }

    fn deductions_to_an_entry(&mut self, solver: &mut Solver) -> Result<Vec<Deduction>, Error> {
        let entries_before = self.notes.entry_count();
        let mut deductions = Vec::new();
        while self.notes.entry_count() == entries_before {
            let Some(deduction) = self.next_deduction(solver)? else {
                break;
            };
            deductions.push(deduction);
        }
        Ok(deductions)
    }

    fn next_deduction(&mut self, solver: &mut Solver) -> Result<Option<Deduction>, Error> {
        solver.limits().check(0)?;
        if self.planned.is_empty() && !self.notes.is_complete() {
            match self.notes.at_sight() {
                Some(deduction) => self.planned.push_back(deduction),
                None => self.planned.extend(self.notes.plan(solver)?),
            }
        }

        let next = self.planned.pop_front();
        if let Some(deduction) = &next {
            self.notes.apply(&deduction.conclusion);
        }
        Ok(next)
    }
}

impl Puzzle {
    /// The grade of the hardest rule that [`Hints`] needs. It is meant for puzzles with one grid.
    pub fn grade(&self) -> Grade {
        self.grade_up_to(Grade::Hard).unwrap_or(Grade::Expert)
    }

    /// The grade, if reasoning of at most the given grade, and no trial, finds every digit.
    pub(crate) fn grade_up_to(&self, most: Grade) -> Option<Grade> {
        let mut notes = Notes::new(self);
        let mut grade = Grade::Easy;
        while !notes.is_complete() {
            let (rule, conclusion) = notes.deduce(most)?;
            grade = grade.max(rule.grade());
            notes.apply(&conclusion);
        }
        Some(grade)
    }
}
