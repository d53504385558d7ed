//! What the strategies tell each other. None knows another, so all that they share goes through here.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use indexmap::IndexSet;

use super::trend::ProofDistance;
use crate::argument::Refutation;
use crate::engine::Meter;
use crate::local::Relaxed;
use crate::problem::{ItemId, OptionId, Subproblem};
use crate::propagate::Constraints;

/// What is known of the part of the scope that the strategies are working on.
#[derive(Default)]
pub(crate) struct Blackboard {
    /// The part as constraints, which are built when a strategy first needs them.
    pub(super) constraints: OnceLock<Arc<Constraints>>,
    facts: Mutex<Findings>,
}

/// What the strategies have found out about the part.
#[derive(Default)]
pub(crate) struct Findings {
    /// Options that no wanted solution needs, in the order in which they were ruled out.
    pub(super) ruled_out: IndexSet<OptionId, foldhash::fast::FixedState>,
    /// No wanted solution that has yet to be offered costs less.
    pub bound: Option<i128>,
    /// What branch and bound has to show of its relaxations.
    pub relaxed: Option<Relaxed>,
    /// How far branch and bound seems to be from its proof.
    pub proof_distance: ProofDistance,
    /// Whether row weighting has found a solution, so that there is no hurry for one from the relaxation.
    pub is_loose: bool,
    pub evidence: Evidence,
}

/// Why there is no solution.
#[derive(Default)]
pub(crate) struct Evidence {
    /// An argument that has passed the gate, and the assumptions under which it holds.
    pub refutation: Option<(Refutation, Subproblem)>,
    /// An item of the independent part that has no solution.
    pub item: Option<ItemId>,
}

impl Blackboard {
    /// The best bound so far, or `i128::MIN` if there is none.
    pub fn bound(&self) -> i128 {
        self.facts().bound.unwrap_or(i128::MIN)
    }

    pub fn facts(&self) -> MutexGuard<'_, Findings> {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What is known of the whole search. Each turn gets a copy.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bulletin {
    /// Whether it is settled that there is a solution.
    pub has_solution: bool,
    /// The work of all the strategies so far.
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
