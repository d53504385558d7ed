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
        let mut added = Vec::new();
        while let Some(other) = rival(&added)? {
            let differing = |domino: &&Domino| {
                domino
                    .halves()
                    .iter()
                    .filter(|it| other.grid()[it.0] != Some(it.1))
                    .count()
            };
            added.extend(
                solution
                    .dominoes()
                    .iter()
                    .filter(|it| !other.dominoes().contains(it))
                    .max_by_key(differing),
            );
        }
        // The last has just been seen to be needed, and is so among fewer too.
        for at in (0..added.len().saturating_sub(1)).rev() {
            if rival(&[&added[..at], &added[at + 1..]].concat())?.is_none() {
                added.remove(at);
            }
        }
        added.sort_unstable();
        Ok(Some(added))
    }
}
