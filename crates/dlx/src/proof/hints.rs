//! Telling the checker where to propagate.
//!
//! By itself the checker takes time that is quadratic in an item's options, each time that one of them is chosen. With hints it reads
//! just the inequalities that are named, but starts from nothing. So hints are given where items have many options.
//!
//! They name more than is needed: what is fixed for good, the caller's steps, and every lower bound, one of which may be the conflict.

use indexmap::IndexSet;

use super::claim::{Claim, ProofLiteral};
use super::log::Id;
use crate::problem::{OPEN, Problem};
use crate::tuning::proof::HINT;

/// Whether the checker would read more for one chosen option, on average, than for the hints of a whole step.
pub(super) fn are_worthwhile(problem: &Problem) -> bool {
    // An item with an upper bound and `n` options costs `n * n / 2` for each of those.
    let mut unhinted = 0.0;
    for (length, item) in problem.uses().into_iter().zip(&problem.items) {
        if item.hi != OPEN {
            unhinted += f64::from(length).powi(3) / 2.0;
        }
    }
    let hinted_step = problem.entry_count() + HINT * problem.item_count();
    unhinted > problem.option_count() as f64 * hinted_step as f64
}

/// The literals that hold for good. Every hinted step names the lemmas that state them, so those are kept few.
#[derive(Debug, Default)]
pub(super) struct Units {
    names: IndexSet<ProofLiteral, foldhash::fast::FixedState>,
    /// Each is less than half as long as the one before.
    batches: Vec<Batch>,
}

/// A lemma that states the literals from `start` up to the next batch.
#[derive(Clone, Copy, Debug)]
struct Batch {
    start: usize,
    lemma: Id,
}

impl Units {
    /// Adds the literals that are new. `derive` makes one lemma for them, which may take in the latest batches too.
    pub fn extend(
        &mut self,
        names: impl IntoIterator<Item = ProofLiteral>,
        derive: impl FnOnce(&Claim) -> Id,
    ) {
        let mut start = self.names.len();
        self.names.extend(names);
        let end = self.names.len();
        if start == end {
            return;
        }

        while let Some(&last) = self.batches.last()
            && start - last.start <= 2 * (end - start)
        {
            self.batches.pop();
            start = last.start;
        }
        let lemma = derive(&Claim::all(self.names[start..].iter().copied()));
        self.batches.push(Batch { start, lemma });
    }

    pub fn lemmas(&self) -> impl Iterator<Item = Id> {
        self.batches.iter().map(|batch| batch.lemma)
    }
}
