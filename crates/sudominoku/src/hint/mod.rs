//! Solving as a person does: a ladder of named rules, of which each step uses the lowest that helps.

mod notes;
mod plan;
mod progress;
mod rules;
mod step;

use std::collections::VecDeque;

use dlx_solver::{Error, Solver};

use self::notes::Notes;
pub use self::progress::{Mistake, Progress};
pub use self::step::{Conclusion, Grade, GradeError, Hint, Rule};
use crate::{Grid, Puzzle};

/// The steps that solve a puzzle, one at a time.
///
/// For a puzzle with exactly one grid they go on until every digit is known. For any other, they end
/// when nothing more can be established, and say nothing of use if there is no solution.
/// A placement is only ruled out if the next digit or join depends on that.
#[derive(Debug)]
pub struct Hints {
    notes: Notes,
    /// What is left of the way to the next entry.
    planned: VecDeque<Hint>,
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
        solver.limits().check(0)?;
        if self.planned.is_empty() && !self.notes.is_complete() {
            self.planned = self
                .notes
                .at_sight()
                .map_or_else(|| self.notes.plan(solver), |hint| Ok(vec![hint]))?
                .into();
        }
        Ok(self
            .planned
            .pop_front()
            .inspect(|hint| self.notes.apply(&hint.conclusion)))
    }

    /// Takes steps up to the first that shows a new digit or a new join. Those before it only rule things out, which a
    /// player cannot enter, so the next step alone could be the same one for ever.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn steps_to_an_entry(&mut self, solver: &mut Solver) -> Result<Vec<Hint>, Error> {
        let entries = |notes: &Notes| notes.grid.filled().count() + notes.joined.len();
        let before = entries(&self.notes);
        let mut steps = Vec::new();
        while entries(&self.notes) == before
            && let Some(hint) = self.step(solver)?
        {
            steps.push(hint);
        }
        Ok(steps)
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
