//! Which givens are at fault in a puzzle that has no solution.
//!
//! Each given domino is taken away in turn, and stays away if the puzzle still has no solution.

use dlx_puzzles::within_nodes;
use dlx_solver::{Error, Solver};

use crate::{Domino, Encoding, Puzzle};

/// The nodes for each proof in the first round, and the factor by which they grow from round to round.
const FIRST_NODES: u64 = 1 << 12;
const GROWTH: u64 = 8;

impl Puzzle {
    /// For a puzzle with no solution: given dominoes that cannot stand together with the singles,
    /// and of which none can be spared. The list is empty if the singles alone are at fault.
    /// `None` if the puzzle has a solution.
    ///
    /// # Errors
    /// As the queries of [`Solver`].
    pub fn blame(&self, solver: &mut Solver) -> Result<Option<Vec<Domino>>, Error> {
        let mut encoding = Encoding::new(self);
        if encoding.solve(solver)?.is_some() {
            return Ok(None);
        }

        // Proofs get longer as dominoes go, so each round first drops those that are quick to drop.
        let mut culprits = self.clone();
        let mut suspects = self.dominoes().to_vec();
        let mut nodes = FIRST_NODES;
        while !suspects.is_empty() {
            for suspect in std::mem::take(&mut suspects) {
                let without = culprits.keeping(|domino| *domino != suspect);
                encoding.load(&without);
                let Some(solution) = within_nodes(solver, nodes, |solver| encoding.solve(solver))?
                else {
                    // The next round has more nodes to decide it.
                    suspects.push(suspect);
                    continue;
                };
                if solution.is_none() {
                    culprits = without;
                }
            }
            nodes = nodes.saturating_mul(GROWTH);
        }
        Ok(Some(culprits.dominoes().to_vec()))
    }
}
