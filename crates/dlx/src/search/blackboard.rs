//! What the strategies tell each other.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use indexmap::IndexSet;

use super::trend::Closure;
use crate::argument::Refutation;
use crate::engine::Meter;
use crate::local::Relaxed;
use crate::problem::{ItemId, OptionId, Subproblem};
use crate::propagate::Constraints;

/// What is known of the part of the scope that the strategies are working on.
#[derive(Default)]
pub(crate) struct Blackboard {
    pub(super) constraints: OnceLock<Arc<Constraints>>,
    facts: Mutex<Facts>,
}

#[derive(Default)]
pub(crate) struct Facts {
    /// Options that no solution that is still wanted needs, in the order in which that was found.
    pub(super) ruled_out: IndexSet<OptionId, foldhash::fast::FixedState>,
    /// No wanted solution that has yet to be offered costs less.
    pub bound: Option<i128>,
    /// What branch and bound has to show of its relaxations.
    pub relaxed: Option<Relaxed>,
    pub closure: Closure,
    /// Whether row weighting has found a solution, so that there is no hurry for one from the relaxation.
    pub is_loose: bool,
    pub evidence: Evidence,
}

/// Why there is no solution.
#[derive(Default)]
pub(crate) struct Evidence {
    /// An argument that has passed the gate under these assumptions.
    pub refutation: Option<(Refutation, Subproblem)>,
    /// An item of the independent part that has none.
    pub item: Option<ItemId>,
}

impl Blackboard {
    pub fn bound(&self) -> i128 {
        self.facts().bound.unwrap_or(i128::MIN)
    }

    pub fn facts(&self) -> MutexGuard<'_, Facts> {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What is known of the whole search. Each turn gets a copy.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bulletin {
    /// Whether it is settled that there is a solution.
    pub has_solution: bool,
    /// That of all the strategies so far.
    pub work: u64,
    pub baseline: Baseline,
    /// Whether a count that does not visit the solutions is well ahead of the baseline.
    pub is_count_in_sight: bool,
}

/// How the strategy that visits the solutions is getting on, for those that race it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Baseline {
    pub meter: Meter,
    pub solutions: u64,
    /// The share of its tree that is done.
    pub share: f64,
    /// Whether its end is in sight.
    pub is_ending: bool,
}
