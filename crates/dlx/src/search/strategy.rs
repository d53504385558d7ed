//! What the scheduler asks of each technique, and what the techniques share.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use indexmap::IndexSet;

use super::gate::{Gate, admit_argument};
use super::outlook::{Outlook, Proof};
use super::ranking::Ranking;
use super::settings::Settings;
use super::stats::Technique;
use crate::argument::Refutation;
use crate::engine::sink::Sink;
use crate::engine::steps::Meter;
use crate::local::Relaxed;
use crate::problem::{Count, ItemId, OptionId, Problem, Scope, Subproblem};
use crate::propagate::Constraints;
use crate::reduce::Keep;
use crate::symmetry::Order;
use crate::tree::Incumbent;

/// A technique at work on one query, in short turns that any thread may take.
pub(crate) trait Strategy: Send + Sync {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing;

    /// Adds to a proof what it has shown of the bound. It has no turn after that.
    fn wind_up(&self) {}
}

/// Where a strategy stands after a turn.
pub(crate) enum Standing {
    Running(Outlook),
    /// It can do nothing until another has.
    Waiting,
    /// It has nothing more to contribute.
    Retired,
    /// The part has no wanted solution but those that have been offered.
    Exhausted,
    /// This one takes over the part, from all the others.
    Superseded(Box<dyn Strategy>),
}

/// What a search is after.
#[derive(Clone)]
pub(crate) enum Aim {
    /// One solution, from whoever finds it.
    Any,
    /// The same, but the visitor may refuse some.
    Accepted,
    /// Every solution. Those come from the depth-first search, so the other techniques only ask whether there is one.
    All,
    /// The cheapest solutions. The bound of the search is that of the query only if it `is_last`.
    Cheapest { ranking: Arc<Ranking>, is_last: bool },
}

impl Aim {
    pub fn keep(&self) -> Keep {
        match self {
            Self::Any | Self::All => Keep::One,
            Self::Accepted => Keep::Every,
            Self::Cheapest { ranking, .. } => Keep::Cheapest(ranking.limit),
        }
    }

    pub fn ranking(&self) -> Option<&Ranking> {
        if let Self::Cheapest { ranking, .. } = self { Some(ranking) } else { None }
    }
}

/// What is known of the part of the scope that the techniques are working on.
#[derive(Default)]
pub(crate) struct Board {
    constraints: OnceLock<Arc<Constraints>>,
    facts: Mutex<Facts>,
}

#[derive(Default)]
pub(crate) struct Facts {
    /// Options that no solution that is still wanted needs, in the order in which that was found.
    ruled_out: IndexSet<OptionId, foldhash::fast::FixedState>,
    /// No wanted solution that has yet to be offered costs less.
    pub bound: Option<i128>,
    /// What branch and bound has to show of its relaxations.
    pub relaxed: Option<Relaxed>,
    pub proof: Proof,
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

impl Board {
    pub fn facts(&self) -> MutexGuard<'_, Facts> {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a strategy keeps from one turn to the next, apart from its own state.
#[derive(Default)]
pub(crate) struct Desk {
    gate: Gate,
    /// How many of the options that are ruled out it has been told of.
    told: usize,
}

/// What a turn has come to, beside the standing.
#[derive(Default)]
pub(crate) struct Report {
    pub meter: Meter,
    /// A copy of the strategy for another thread.
    pub fork: Option<Box<dyn Strategy>>,
    /// The technique that has really done the work, if that is another; and the most threads that it has used.
    pub by: Option<Technique>,
    pub threads: usize,
    /// The fraction of the query that it has done, if it knows that better than the depth-first search.
    pub fraction: Option<f64>,
    /// The count of the whole scope; or just that it is not 0.
    pub count: Option<Count>,
    pub has_solution: bool,
    /// How many symmetries the problem has.
    pub symmetries: Option<Order>,
}

/// How the depth-first search is getting on, for the techniques that race it.
#[derive(Clone, Copy)]
pub(crate) struct Searched {
    pub meter: Meter,
    pub solutions: u64,
    /// The share of its tree that is done, and whether the end is in sight.
    pub share: f64,
    pub is_ending: bool,
}

/// What a strategy is given for one turn.
pub(crate) struct Turn<'a, 'sink> {
    pub scope: Scope<'a>,
    pub problem: &'a Problem,
    pub part: &'a Subproblem,
    pub settings: &'a Settings,
    pub aim: &'a Aim,
    pub board: &'a Board,
    /// About how much work to do.
    pub work: u64,
    pub searched: Searched,
    /// Whether remembered counts are winning.
    pub is_remembering: bool,
    pub(super) technique: Technique,
    pub(super) sink: &'a mut Sink<'sink>,
    pub(super) desk: &'a mut Desk,
    pub report: Report,
}

impl Turn<'_, '_> {
    /// Those of the part. Whoever needs them first pays for them.
    pub fn constraints(&mut self) -> Arc<Constraints> {
        let build = || {
            let constraints = Constraints::proved(self.problem, self.part, self.settings.prover.as_ref());
            self.report.meter.work += constraints.work();
            Arc::new(constraints)
        };
        self.board.constraints.get_or_init(build).clone()
    }

    /// Whether independent parts may be searched each by itself. A proof cannot add up their bounds.
    pub fn may_divide(&self) -> bool {
        self.settings.may_reduce()
            && self.aim.keep() != Keep::Every
            && (self.settings.prover.is_none() || self.aim.ranking().is_none())
    }

    /// Adds what a meter has gained.
    pub fn charge(&mut self, before: Meter, after: Meter) {
        self.report.meter.nodes += after.nodes - before.nodes;
        self.report.meter.work += after.work - before.work;
    }

    /// The options that have been ruled out since it last asked.
    pub fn ruled_out(&mut self) -> Vec<OptionId> {
        let known = &self.board.facts().ruled_out;
        known[std::mem::replace(&mut self.desk.told, known.len())..].iter().copied().collect()
    }

    /// Lets it hear of them all again.
    pub fn forget_ruled_out(&mut self) {
        self.desk.told = 0;
    }

    pub fn rule_out(&mut self, options: impl IntoIterator<Item = OptionId>) {
        let known = &mut self.board.facts().ruled_out;
        let is_abreast = self.desk.told == known.len();
        known.extend(options);
        self.desk.told = if is_abreast { known.len() } else { self.desk.told };
    }

    pub fn raise_bound(&self, bound: i128) {
        let facts = &mut self.board.facts();
        facts.bound = facts.bound.max(Some(bound));
    }

    /// Hands over a solution, through the gate, and tells whether it was not the one that is wanted.
    pub fn offer(&mut self, options: &[OptionId]) -> bool {
        let mut admit =
            |it: &[OptionId]| self.desk.gate.admit(self.problem.assuming(self.part), it, self.technique);
        self.report.meter.work += 100 * options.len() as u64;
        if let Some(ranking) = self.aim.ranking() {
            ranking.offer(self.problem, &self.part.forced, options, admit);
        } else if !self.sink.is_full() {
            admit(options);
            let _ = self.sink.take(&Vec::from_iter(options.iter().map(|option| option.0)), &mut 0);
        }
        !self.sink.is_full()
    }

    /// Hands over an argument that holds under some assumptions, which follow from those of the part, through the gate.
    pub fn refute(&mut self, refutation: Refutation, assumptions: Subproblem) -> Standing {
        admit_argument(self.problem, &assumptions, &refutation);
        self.board.facts().evidence.refutation = Some((refutation, assumptions));
        Standing::Exhausted
    }
}

/// Where any solution will do, nothing costs anything.
impl Incumbent for Turn<'_, '_> {
    fn unit(&self) -> Option<i128> {
        self.aim.ranking().map(|ranking| ranking.unit)
    }

    fn cutoff(&self) -> Option<i128> {
        match self.aim.ranking() {
            Some(ranking) => ranking.cutoff().map(|cutoff| cutoff / ranking.unit),
            None => self.sink.is_full().then_some(0),
        }
    }

    fn offer(&mut self, options: &[OptionId]) {
        Turn::offer(self, options);
    }
}
