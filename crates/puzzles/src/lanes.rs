//! Answering many puzzles at once, in lanes, before a verb comes to each of them.
//!
//! Lanes and the ordinary solver may find different solutions first. So that a puzzle's answer does not depend on its neighbours, the
//! first solution of a puzzle that suits lanes is always the one that lanes find. The exception is a puzzle that turns out long there, and
//! that depends only on its own steps.

use std::ops::ControlFlow;

use dlx_solver::Found;

use crate::error::Error;
use crate::family::Family;
use crate::runner::Runner;
use crate::worker::within_nodes;

/// The nodes in which the ordinary solver may show that a lone puzzle has no second solution.
const GLANCE: u64 = 3000;

/// What a verb is going to ask of each puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Up to so many solutions.
    Solve(u64),
    /// Their number, up to any limit.
    Count(Option<u64>),
    /// Whether there is just one.
    Check,
}

/// What lanes have found out about a puzzle.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Foresight<S> {
    /// They have not tried it.
    #[default]
    Untried,
    /// They have left it to the ordinary solver.
    Left,
    /// All that the question needs.
    Found(Found<S>),
}

impl<F: Family> Runner<'_, F> {
    /// Whether its settings let it use lanes.
    pub fn uses_lanes(&self) -> bool {
        F::FEWEST_FOR_LANES.is_some()
            && !self.worker.setup.textbook
            && !self.worker.solver.is_plain()
    }

    /// Searches those puzzles that suit lanes, in the time that they have together. Give each result to [`foresight`](Self::foresight)
    /// just before asking that question of its puzzle.
    pub fn foresee(
        &mut self,
        puzzles: &[&F::Puzzle],
        question: Question,
    ) -> Vec<Foresight<F::Solution>> {
        let family = self.family;
        let mut foresights = vec![Foresight::Untried; puzzles.len()];
        let suited =
            Vec::from_iter((0..puzzles.len()).filter(|&at| family.suits_lanes(puzzles[at])));
        let are_enough = F::FEWEST_FOR_LANES.is_some_and(|fewest| suited.len() >= fewest);
        if !self.uses_lanes() || !are_enough {
            return foresights;
        }
        let (limit, needs_solutions) = match question {
            Question::Solve(1) if self.worker.solver.seed().is_none() => (1, true),
            Question::Count(limit) => (limit.unwrap_or(u64::MAX).max(1), false),
            _ => (2, true),
        };
        self.worker.next_puzzles(suited.len());
        let batch = Vec::from_iter(suited.iter().map(|&at| puzzles[at]));
        let searched = self
            .worker
            .watched("lanes", |watch| family.search_lanes(&batch, limit, watch));

        // If the lanes are stopped, the puzzles stay untried, and each still has its own time.
        for (at, found) in suited.into_iter().zip(searched.unwrap_or_default()) {
            foresights[at] = match found {
                // Lanes keep no solutions of a puzzle that has several.
                Some(found) if !needs_solutions || found.count < 2 => Foresight::Found(found),
                _ => Foresight::Left,
            };
        }
        foresights
    }

    /// The first solution of a puzzle that suits lanes, and was not in a batch of them.
    pub(crate) fn first_as_in_lanes(
        &mut self,
        puzzle: &F::Puzzle,
    ) -> Result<Option<F::Solution>, Error> {
        let family = self.family;

        // Where there is at most one solution, it does not matter who finds it. The ordinary solver may soon show that.
        let mut solutions = Vec::new();
        let (encoding, solver) = self.encode(puzzle)?;
        let mut keep = |solution: &F::Solution| {
            solutions.push(solution.clone());
            if solutions.len() < 2 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let listed = within_nodes(solver, GLANCE, |solver| {
            family.for_each(encoding, solver, &mut keep)
        })?;
        if listed.is_some() && solutions.len() < 2 {
            return Ok(solutions.pop());
        }
        let searched = self
            .worker
            .watched("lanes", |watch| family.search_lanes(&[puzzle], 1, watch));
        if let Some(found) = searched?.pop().flatten() {
            return Ok(found.solution);
        }

        let encoding = self.encoding.as_ref().expect("the puzzle is encoded");
        Ok(family.first(encoding, &mut self.worker.solver)?)
    }
}
