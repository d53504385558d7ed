//! What a search asks of each technique, and what it offers.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::aim::Aim;
use super::blackboard::{Baseline, Blackboard, Bulletin};
use super::gate::{Gate, admit_argument};
use super::settings::Settings;
use super::stats::Technique;
use super::trend::ProofDistance;
use crate::argument::Refutation;
use crate::engine::{Engine, Engines, Meter, Path, Searcher, Sink};
use crate::problem::{Count, OptionId, Problem, Scope, Subproblem};
use crate::propagate::Constraints;
use crate::schedule::Outlook;
use crate::symmetry::Order;
use crate::tree::{Incumbent, Mode, Tree};
use crate::tuning::tree::MOST_OPTIONS;

/// The work that is charged for each option of a solution that is offered.
const OFFERING_WORK: u64 = 100;

/// A technique at work on one query, in short turns that any thread may take.
pub(crate) trait Strategy: Send + Sync {
    /// Takes one turn, of about [`Turn::work`], and fills in the turn's report.
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing;

    /// Hears that it will have no more turns, though it has not finished.
    fn wind_up(&self) {}

    /// Adds the subproblems whose solutions it has yet to visit, if it is one that visits them.
    fn leave(&self, _: &mut Leftover) {}

    /// Gives up an engine that another search can use.
    fn into_spare(self: Box<Self>) -> Option<Box<Searcher>> {
        None
    }
}

/// Where a strategy stands after a turn.
pub(crate) enum Standing {
    /// It wants more turns.
    Running(Outlook),
    /// It can do nothing until another strategy has had a turn.
    Waiting,
    /// It has nothing more to contribute.
    Retired,
    /// The part has no wanted solution but those that have been offered.
    Exhausted,
    /// These constraints are all that is left of the part. A search of their independent pieces should take over.
    Reduced(Arc<Constraints>),
}

/// What a turn has come to, beside the standing.
#[derive(Default)]
pub(crate) struct Report {
    pub meter: Meter,
    /// A copy of the strategy for another thread.
    pub fork: Option<Box<dyn Strategy>>,
    /// The technique that has really done the work, if that is another.
    pub by: Option<Technique>,
    /// The most threads that it has used.
    pub threads: usize,
    /// The fraction of the query that it has done, if it knows.
    pub fraction: Option<f64>,
    /// The count of the whole scope.
    pub count: Option<Count>,
    /// How many symmetries the problem has.
    pub symmetries: Option<Order>,
    /// Whether it should have a full share, though it is a sideline.
    pub is_paying: bool,
    /// Whether it should go on without reinforcements, if it has had the lead.
    pub keeps_lead: bool,
    /// Whether it knows that there is a solution.
    pub has_solution: bool,
    /// News for [`Bulletin::baseline`].
    pub baseline: Option<Baseline>,
    /// News for [`Bulletin::is_count_in_sight`].
    pub is_count_in_sight: Option<bool>,
}

/// What the search keeps for a strategy from one turn to the next.
#[derive(Default)]
pub(super) struct Continuity {
    gate: Gate,
    /// How many of the options that are ruled out it has been told of.
    told: usize,
}

/// What a strategy is given for one turn.
pub(crate) struct Turn<'a, 'sink> {
    pub scope: Scope<'a>,
    pub problem: &'a Problem,
    /// The part of the scope to work on. Those before it have no solution.
    pub part: &'a Subproblem,
    pub settings: &'a Settings,
    pub aim: &'a Aim,
    pub board: &'a Blackboard,
    pub bulletin: Bulletin,
    pub allowance: Allowance,
    /// About how much work to do.
    pub work: u64,
    pub report: Report,
    pub(super) technique: Technique,
    /// Builds the constraints of the part.
    pub(super) constrain: &'a dyn Fn() -> Constraints,
    pub(super) sink: &'a mut Sink<'sink>,
    pub(super) continuity: &'a mut Continuity,
    /// Whether it has offered a solution that only shows that there is one.
    pub(super) has_witness: bool,
}

/// The room that a turn has.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// The work that is left before the search pauses.
    pub work: u64,
    /// How many threads are taking turns.
    pub threads: usize,
    /// Whether no other technique wants turns.
    pub is_alone: bool,
}

impl Turn<'_, '_> {
    /// The constraints of the part. The strategy that needs them first pays for building them.
    pub fn constraints(&mut self) -> Arc<Constraints> {
        let build = || {
            let constraints = (self.constrain)();
            self.report.meter.work += constraints.work();
            Arc::new(constraints)
        };
        self.board.constraints.get_or_init(build).clone()
    }

    /// The seed of every random choice.
    pub fn seed(&self) -> u64 {
        self.settings.seed.unwrap_or(0)
    }

    /// Whether the query has been cancelled, or its time is up.
    pub fn is_stopped(&self) -> bool {
        self.settings.limits.check(0).is_err()
    }

    /// Adds what a meter has gained.
    pub fn charge(&mut self, before: Meter, after: Meter) {
        self.report.meter = self.report.meter + (after - before);
    }

    /// The options that have been ruled out since the strategy last asked.
    pub fn ruled_out(&mut self) -> Vec<OptionId> {
        let known = &self.board.facts().ruled_out;
        let news = known[self.continuity.told..].iter().copied().collect();
        self.continuity.told = known.len();
        news
    }

    /// Lets the strategy hear again of all the options that are ruled out.
    pub fn forget_ruled_out(&mut self) {
        self.continuity.told = 0;
    }

    /// Tells the others that no wanted solution needs these options. A strategy that had heard all
    /// the news is not told its own.
    pub fn rule_out(&mut self, options: impl IntoIterator<Item = OptionId>) {
        let known = &mut self.board.facts().ruled_out;
        let is_abreast = self.continuity.told == known.len();
        known.extend(options);
        if is_abreast {
            self.continuity.told = known.len();
        }
    }

    /// Tells the others that no wanted solution which has yet to be offered costs less.
    pub fn raise_bound(&self, bound: i128) {
        let facts = &mut self.board.facts();
        facts.bound = facts.bound.max(Some(bound));
    }

    /// How far branch and bound seems to be from its proof.
    pub fn proof_distance(&self) -> ProofDistance {
        self.board.facts().proof_distance
    }

    /// Whether it should offer no more solutions.
    pub fn is_satisfied(&self) -> bool {
        self.has_witness || self.sink.is_full()
    }

    /// Hands over a solution, through the gate, and tells whether another is wanted.
    pub fn offer(&mut self, options: &[OptionId]) -> bool {
        let is_satisfied = self.is_satisfied();
        let scope = self.problem.assuming(self.part);
        let mut admit = |it: &[OptionId]| self.continuity.gate.admit(scope, it, self.technique);
        self.report.meter.work += OFFERING_WORK * options.len() as u64;
        if let Some(ranking) = self.aim.ranking() {
            ranking.offer(self.problem, self.part.forced(), options, admit);
        } else if self.aim.is_exhaustive() {
            // The solution stays out of the sink, since the strategy that lists them all will find it too.
            admit(options);
            self.has_witness = true;
        } else if !is_satisfied {
            admit(options);
            let numbers = Vec::from_iter(options.iter().map(|option| option.0));
            let _ = self.sink.take(&numbers, &mut 0);
        }
        !self.is_satisfied()
    }

    /// Lends the sink to a strategy that lists every solution of the scope once, and tells how many it has put there.
    pub fn list(&mut self, search: &mut dyn FnMut(&mut Sink<'_>)) -> u64 {
        let Some(ranking) = self.aim.ranking() else {
            search(self.sink);
            return self.sink.found;
        };
        let mut rank = |options: &[OptionId]| {
            let admit =
                |it: &[OptionId]| self.continuity.gate.admit(self.scope, it, self.technique);
            ranking.offer(self.problem, self.part.forced(), options, admit);
            ControlFlow::Continue(())
        };
        let mut sink = Sink::visiting(&mut rank);
        search(&mut sink);
        sink.found
    }

    /// Hands over an argument that there is no solution, through the gate. It holds under some
    /// `assumptions`, which follow from those of the part.
    pub fn refute(&mut self, refutation: Refutation, assumptions: Subproblem) -> Standing {
        admit_argument(self.problem, &assumptions, &refutation);
        self.board.facts().evidence.refutation = Some((refutation, assumptions));
        Standing::Exhausted
    }

    /// The standing of a strategy whose tree is exhausted. If a shortage has exhausted the tree, that
    /// is handed over as the argument.
    pub fn exhaust(&mut self, tree: &Tree) -> Standing {
        let Some((weights, constraints)) = tree.shortage(self.problem) else {
            return Standing::Exhausted;
        };
        let shortage = Refutation {
            weights,
            ..Refutation::default()
        };
        self.refute(shortage, constraints.assumptions(self.problem))
    }

    /// The mode for a tree that is to find the cheapest solution. The tree lists the solutions of its
    /// small nodes if `bits` may be used for that.
    pub fn tree_mode(&self) -> Mode {
        let listing = self.settings.engine != Engine::Links
            && Engines::suits_bits(self.problem, MOST_OPTIONS);
        Mode::Prove { listing }
    }

    /// Keeps a count from winning until there is a solution, since another technique may yet show
    /// that there is nothing to count.
    pub fn tempered(&self, outlook: Outlook) -> Outlook {
        if self.bulletin.has_solution {
            outlook
        } else {
            outlook.min(Outlook::Good)
        }
    }
}

/// Where any solution will do, every cost is 0. So once there is one, a cutoff of 0 prunes the rest.
impl Incumbent for Turn<'_, '_> {
    fn unit(&self) -> Option<i128> {
        self.aim.ranking().map(|ranking| ranking.unit)
    }

    fn cutoff(&self) -> Option<i128> {
        match self.aim.ranking() {
            Some(ranking) => ranking.cutoff().map(|cutoff| cutoff / ranking.unit),
            None => self.is_satisfied().then_some(0),
        }
    }

    fn offer(&mut self, options: &[OptionId]) {
        Turn::offer(self, options);
    }
}

/// What a search had left to do when it ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leftover {
    /// Where each depth-first search stood in its tree.
    pub paths: Vec<Path>,
    /// Subproblems that have not been begun; the last is next.
    pub queue: Vec<Subproblem>,
}

impl Leftover {
    /// The smallest pieces come first, so that a resumed search clears them before it makes more.
    pub fn subproblems(&self) -> Vec<Subproblem> {
        let started = self.paths.iter().flat_map(Path::remainder);
        started.chain(self.queue.iter().rev().cloned()).collect()
    }
}
