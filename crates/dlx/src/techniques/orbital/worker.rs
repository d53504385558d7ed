//! One thread's work on the cases.
//!
//! A worker takes a case from the pool, and sees it through these steps:
//!
//! 1. A fresh case is *examined*, which finds its symmetries. It goes back to the pool as a node.
//! 2. A node is searched. If dividing it might pay, that search is only a *trial*, with a budget.
//! 3. A node whose trial runs out is *divided*, and its pieces go to the pool.
//! 4. A search with no budget goes on to its end. If other workers are idle, it stops early and
//!    gives the pool the branches that it has left.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cases::{Cases, dividing, examining};
use super::pool::total_share;
use super::task::{ActiveCase, CaseSearch, Division, Trial};
use crate::engine::{Meter, Searcher};
use crate::problem::{Count, OptionId};
use crate::search::{Aim, End, Goal, Limits, Portfolio, Search, Settings, Visitors};
use crate::symmetry::{Case, Wanted};
use crate::tuning::symmetry::SLICES_ALONE;

/// The work that is charged for a step, beside what the step does.
const STEP_WORK: u64 = 2000;
/// The work that is charged for setting up the search of a case.
const SETUP_WORK: u64 = 10_000;

/// Takes cases from a pool that it may share with other workers.
pub(crate) struct CaseWorker {
    pub cases: Cases,
    /// The aim of the search of each case.
    aim: Aim,
    /// The portfolio for the search of each case.
    portfolio: Arc<dyn Portfolio>,
    /// The case that it is working on. While it has one, the pool counts it as busy.
    active: Option<ActiveCase>,
    /// Whether the pool counts it as idle.
    is_idle: bool,
    /// The engine of its latest search, for the next.
    spare: Option<Box<Searcher>>,
    pub meter: Meter,
    /// The solutions that it has visited one by one.
    pub visited: u64,
}

/// How a step of work ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Headway {
    /// The worker has worked on a case.
    Made,
    /// Other workers have all the cases that are left.
    Waiting,
    /// No case is left.
    Finished,
}

/// A visitor that is shown each solution, with the weight of its case.
pub(crate) type Show<'a> = dyn FnMut(&[OptionId], &Count) -> ControlFlow<()> + 'a;

impl CaseWorker {
    pub fn new(cases: Cases, aim: Aim, portfolio: Arc<dyn Portfolio>) -> Self {
        Self {
            cases,
            aim,
            portfolio,
            active: None,
            is_idle: false,
            spare: None,
            meter: Meter::default(),
            visited: 0,
        }
    }

    /// A worker for a further thread, unless so many threads have one.
    pub fn fork(&self, threads: usize) -> Option<Self> {
        let cases = self.cases.recruit(threads)?;
        Some(Self::new(cases, self.aim.clone(), self.portfolio.clone()))
    }

    /// Notes the size of the whole problem's group.
    pub fn note_order(&self, order: f64) {
        self.cases.pool().order = order;
    }

    /// Whether every case that it started with has been looked at.
    pub fn has_examined(&self) -> bool {
        let is_dividing = matches!(self.active, Some(ActiveCase::Dividing(..)));
        !is_dividing && self.cases.pool().fresh.is_empty()
    }

    /// Whether at most one case is left, in the pool or with this worker.
    pub fn is_on_last_case(&self) -> bool {
        let waiting = self.cases.pool().len();
        match self.active {
            Some(_) => waiting == 0,
            None => waiting <= 1,
        }
    }

    /// The size of the largest group so far.
    pub fn order(&self) -> f64 {
        self.cases.pool().order
    }

    /// The share of the whole that is done, as far as this worker knows.
    pub fn fraction(&self) -> f64 {
        let own = match &self.active {
            Some(ActiveCase::Searching(search)) => search.share_done(),
            _ => 0.0,
        };
        self.cases.pool().done + own
    }

    /// Does about so much work on one case, or less if that is then done with. The engine must be
    /// fit for the problem.
    pub fn step(&mut self, settings: &Settings, work: u64, show: Option<&mut Show<'_>>) -> Headway {
        // The caller checks the limits between steps.
        let settings = &Settings {
            threads: 1,
            limits: Limits::new(),
            ..settings.quiet()
        };
        self.meter.work += STEP_WORK;

        let active = match self.active.take() {
            Some(active) => active,
            None => match self.take_case(settings) {
                Ok(active) => active,
                Err(headway) => return headway,
            },
        };
        self.active = match active {
            ActiveCase::Dividing(case, division) => self.divide(case, division, settings, work),
            ActiveCase::Searching(search) => self.search(search, settings, work, show),
        };
        Headway::Made
    }

    /// Takes the next case from the pool, or tells why there is none.
    fn take_case(&mut self, settings: &Settings) -> Result<ActiveCase, Headway> {
        let mut pool = self.cases.pool();
        if self.is_idle {
            pool.idle -= 1;
        }
        self.is_idle = pool.len() == 0;
        if self.is_idle {
            pool.idle += 1;
            let headway = if pool.busy == 0 {
                Headway::Finished
            } else {
                Headway::Waiting
            };
            return Err(headway);
        }
        pool.busy += 1;

        if let Some(active) = pool.parked.pop() {
            return Ok(active);
        }
        if let Some(case) = pool.fresh.pop() {
            let examination = examining(self.cases.brancher(), case.clone());
            return Ok(ActiveCase::Dividing(case, examination));
        }
        if let Some(case) = pool.plain.pop() {
            drop(pool);
            return Ok(self.begin_search(case, None, settings));
        }

        let node = pool.pop(settings.memory / 2).expect("a case is waiting");
        let is_on_trial = pool.is_worth_dividing(&node);
        drop(pool);
        let case = node.case.clone();
        let trial = is_on_trial.then(|| Trial {
            budget: settings.tuning.trial * node.effort,
            node,
        });
        Ok(self.begin_search(case, trial, settings))
    }

    /// Works on a division, and gives what the worker is to do next about the case, if anything.
    fn divide(
        &mut self,
        case: Case,
        mut division: Division,
        settings: &Settings,
        work: u64,
    ) -> Option<ActiveCase> {
        let Some(result) = division.advance(work, &mut self.meter.work) else {
            return Some(ActiveCase::Dividing(case, division));
        };
        let Some(nodes) = result else {
            return Some(self.begin_search(case, None, settings));
        };

        self.meter.nodes += nodes.len() as u64;
        let mut pool = self.cases.pool();
        if nodes.is_empty() {
            pool.done += case.subproblem.share();
        }
        for node in nodes {
            pool.push(node);
        }
        pool.busy -= 1;
        None
    }

    fn begin_search(
        &mut self,
        case: Case,
        trial: Option<Trial>,
        settings: &Settings,
    ) -> ActiveCase {
        let scope = self.cases.brancher().problem.assuming(&case.subproblem);
        let aim = self.aim.clone();
        let portfolio = self.portfolio.clone();
        let inner = Search::new(scope, settings, aim, portfolio, self.spare.take())
            .expect("the engine has been found fit for this problem");
        self.meter.work += SETUP_WORK;
        ActiveCase::Searching(Box::new(CaseSearch { case, inner, trial }))
    }

    /// Whether the solutions are wanted one by one, to be sorted into classes.
    fn is_listing(&self) -> bool {
        matches!(self.cases.brancher().wanted, Wanted::Classes(_))
    }

    /// Works on a search, and gives what the worker is to do next about the case, if anything.
    fn search(
        &mut self,
        mut search: Box<CaseSearch>,
        settings: &Settings,
        work: u64,
        show: Option<&mut Show<'_>>,
    ) -> Option<ActiveCase> {
        let end = self.run_slice(&mut search, settings, work, show);
        let is_exhausted = end == End::Exhausted;

        match self.judge_trial(&mut search, is_exhausted, settings) {
            Verdict::CarryOn => self.keep_or_hand_in(search, is_exhausted, settings),
            Verdict::SearchAgain => {
                self.spare = search.inner.into_spare();
                Some(self.begin_search(search.case, None, settings))
            }
            Verdict::Divide => {
                let trial = search.trial.expect("only a trial can run out");
                self.spare = search.inner.into_spare();
                let division = dividing(self.cases.brancher(), trial.node, self.order());
                Some(ActiveCase::Dividing(search.case, division))
            }
        }
    }

    /// Runs a search for so much work, or until its trial is up, and adds its effort to the worker's.
    fn run_slice(
        &mut self,
        search: &mut CaseSearch,
        settings: &Settings,
        work: u64,
        show: Option<&mut Show<'_>>,
    ) -> End {
        let CaseSearch { case, inner, trial } = search;
        let meter_before = inner.totals.meter;
        let solutions_before = inner.totals.solutions;

        let mut goal = Goal::of_work(work);
        if let Some(trial) = trial {
            let budget_left = trial.budget.saturating_sub(meter_before.work);
            goal.work = work.min(budget_left);
        }

        // A trial's solutions would come again from the pieces, so a listing's trial only counts.
        let only_counts = self.is_listing() && trial.is_some();
        let scope = self.cases.brancher().problem.assuming(&case.subproblem);
        let end = match show {
            Some(show) if !only_counts => {
                let mut visit = |options: &[OptionId]| show(options, &case.weight);
                inner.run(scope, settings, goal, Visitors::One(&mut visit))
            }
            _ => inner.run(scope, settings, goal, Visitors::None),
        };

        self.meter = self.meter + (inner.totals.meter - meter_before);
        self.visited += inner.totals.solutions - solutions_before;
        end
    }

    fn judge_trial(
        &self,
        search: &mut CaseSearch,
        is_exhausted: bool,
        settings: &Settings,
    ) -> Verdict {
        let Some(trial) = &mut search.trial else {
            return Verdict::CarryOn;
        };
        let totals = &search.inner.totals;

        let has_unshown_solutions = self.is_listing() && totals.solutions > 0;
        if has_unshown_solutions {
            // Telling the class of a solution takes about as long as looking at a case. If there are
            // so many solutions that this would break the budget, dividing is cheaper.
            let work_per_solution = trial.budget / settings.tuning.trial.max(1);
            if totals.solutions.saturating_mul(work_per_solution) > trial.budget {
                trial.budget = 0;
            }
            if is_exhausted && trial.budget > 0 {
                return Verdict::SearchAgain;
            }
        }

        let is_done = is_exhausted && !has_unshown_solutions;
        if !is_done && totals.meter.work >= trial.budget {
            Verdict::Divide
        } else {
            Verdict::CarryOn
        }
    }

    /// Gives a search back to go on with, unless it is exhausted or other workers need a part of it.
    /// In those cases the pool gets its count, and the branches that it has left.
    fn keep_or_hand_in(
        &mut self,
        search: Box<CaseSearch>,
        is_exhausted: bool,
        settings: &Settings,
    ) -> Option<ActiveCase> {
        let is_exhaustive = self.is_listing() || self.cases.brancher().wanted == Wanted::Count;
        let is_long = search.inner.totals.meter.work > SLICES_ALONE * settings.tuning.slice;
        let can_be_shared = is_exhaustive
            && is_long
            && search.trial.is_none()
            && !search.inner.bulletin().is_count_in_sight;

        let mut pool = self.cases.pool();
        let is_shared = can_be_shared && pool.idle > pool.len();
        if !is_exhausted && !is_shared {
            return Some(ActiveCase::Searching(search));
        }

        let pieces = search.open();
        pool.counted += &search.counted();
        pool.done += search.case.subproblem.share() - total_share(&pieces);
        pool.plain.extend(pieces);
        pool.busy -= 1;
        self.spare = search.inner.into_spare();
        None
    }
}

/// What becomes of the search of a case after a slice.
enum Verdict {
    /// It has no trial, or its trial has not failed.
    CarryOn,
    /// Its trial has counted a few solutions, so it is repeated to show them.
    SearchAgain,
    /// Its trial has run out.
    Divide,
}

/// What the worker was doing is left for the next query.
impl Drop for CaseWorker {
    fn drop(&mut self) {
        let mut pool = self.cases.pool();
        if self.is_idle {
            pool.idle -= 1;
        }
        if let Some(active) = self.active.take() {
            pool.parked.push(active);
            pool.busy -= 1;
        }
    }
}
