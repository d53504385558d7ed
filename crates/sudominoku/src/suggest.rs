//! Which dominoes to add to a puzzle that has several solutions.

use dlx_solver::{Error, Solver};

use crate::{Board, By, Domino, Encoding, Puzzle};

impl Puzzle {
    /// Dominoes that leave this solution the only one if they are given too, and of which none can be spared.
    /// The list is empty if it is the only one already, and there is none if the board is no solution.
    ///
    /// # Errors
    /// As the queries of [`Solver`].
    pub fn suggestion(
        &self,
        solution: &Board,
        by: By,
        solver: &mut Solver,
    ) -> Result<Option<Vec<Domino>>, Error> {
        if self.verify(solution).is_err() {
            return Ok(None);
        }
        let mut encoding = Encoding::new(self);
        let mut rival = |added: &[Domino]| {
            let more = Self::new(self.singles(), self.dominoes().iter().chain(added).copied());
            encoding.load(&more.expect("the dominoes of a solution break no rule"));
            encoding.other_than(solver, by, solution)
        };

        // Each rival is ruled out by one more domino, until none is left.
        let mut added = Vec::new();
        while let Some(other) = rival(&added)? {
            let best = solution
                .dominoes_not_in(&other)
                .max_by_key(|&domino| differing_digits(domino, &other));
            added.push(best.expect("two solutions differ in a domino"));
        }

        // A later domino may have made an earlier one needless. The last has just been seen to be needed, and is so among fewer too.
        for at in (0..added.len().saturating_sub(1)).rev() {
            let mut fewer = added.clone();
            fewer.remove(at);
            if rival(&fewer)?.is_none() {
                added = fewer;
            }
        }
        added.sort_unstable();
        Ok(Some(added))
    }
}

/// How many of a domino's digits a board does not have in those cells.
fn differing_digits(domino: Domino, board: &Board) -> usize {
    let halves = domino.halves().into_iter();
    halves
        .filter(|&(cell, digit)| board.grid()[cell] != Some(digit))
        .count()
}
