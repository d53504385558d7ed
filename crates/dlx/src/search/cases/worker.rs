//! One thread's work on the cases.

use std::ops::ControlFlow;

use super::{Cases, dividing, examining};
use crate::engine::sink::Visit;
use crate::engine::steps::Meter;
use crate::problem::{Count, OptionId};
use crate::search::limits::Limits;
use crate::search::pool::{End, Goal, Pool, Visitors};
use crate::search::searcher::Searcher;
use crate::search::settings::Settings;
use crate::search::strategy::Aim;
use crate::symmetry::{Case, Node, Sliced, Wanted};
use crate::tuning::symmetry::SLICES_ALONE;

pub(crate) struct CaseWorker {
    pub cases: Cases,
    aim: Aim,
    /// Adds to the search of a case what its aim does not say.
    equip: fn(&mut Pool, &Settings),
    task: Option<Task>,
    is_idle: bool,
    spare: Option<Searcher>,
    pub meter: Meter,
    /// The solutions that it has visited one by one.
    pub visited: u64,
}

/// What is being done about a case.
pub(super) enum Task {
    /// Cases that stand for it are being found. If there are none to find, it is to be searched.
    Dividing(Case, Sliced<Option<Vec<Node>>>),
    Searching(Box<Searching>),
}

pub(super) struct Searching {
    case: Case,
    pool: Pool,
    /// If the case is to be divided unless it ends soon: the work that it gets, and the node.
    trial: Option<(u64, Node)>,
}

/// How a step of work ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Headway {
    Made,
    /// Others have all the cases that are left.
    Waiting,
    Finished,
}

/// Is shown each solution, with the weight of its case.
pub(crate) type Show<'a> = dyn FnMut(&[OptionId], &Count) -> ControlFlow<()> + 'a;

impl Task {
    pub fn counted(&self) -> Count {
        match self {
            Self::Dividing(..) => Count::ZERO,
            Self::Searching(it) => it.counted(),
        }
    }

    pub fn open(&self) -> Vec<Case> {
        match self {
            Self::Dividing(case, _) => vec![case.clone()],
            Self::Searching(it) => it.open(),
        }
    }
}

impl Searching {
    fn counted(&self) -> Count {
        self.case.weight.times(&self.pool.count())
    }

    fn open(&self) -> Vec<Case> {
        self.pool.remainder().into_iter().map(|part| Case::new(part, self.case.weight.clone())).collect()
    }
}

impl CaseWorker {
    pub fn new(cases: Cases, aim: Aim, equip: fn(&mut Pool, &Settings)) -> Self {
        Self {
            cases,
            aim,
            equip,
            task: None,
            is_idle: false,
            spare: None,
            meter: Meter::default(),
            visited: 0,
        }
    }

    pub fn fork(&self) -> Self {
        Self::new(self.cases.share(), self.aim.clone(), self.equip)
    }

    pub fn note_order(&self, order: f64) {
        self.cases.frontier().order = order;
    }

    /// Whether every case that it started with has been looked at.
    pub fn has_examined(&self) -> bool {
        self.cases.frontier().fresh.is_empty() && !matches!(self.task, Some(Task::Dividing(..)))
    }

    pub fn is_on_last_case(&self) -> bool {
        self.cases.frontier().len() + usize::from(self.task.is_some()) <= 1
    }

    /// The size of the largest group so far.
    pub fn order(&self) -> f64 {
        self.cases.frontier().order
    }

    /// The share of the whole that is done, as far as this worker knows.
    pub fn fraction(&self) -> f64 {
        let own = match &self.task {
            Some(Task::Searching(it)) => it.pool.tally.schedule.searched() - (1.0 - it.case.subproblem.share),
            _ => 0.0,
        };
        self.cases.frontier().done + own
    }

    /// Does about so much work on one case, or less if that is then done with. The engine must be fit for the problem.
    pub fn step(&mut self, settings: &Settings, work: u64, show: Option<&mut Show<'_>>) -> Headway {
        // The limits are for whoever asks for the steps.
        let settings =
            &Settings { threads: 1, is_case: true, only: None, limits: Limits::new(), ..settings.quiet() };
        self.meter.work += 2000;
        self.task = match self.task.take().map_or_else(|| self.take(settings), Ok) {
            Err(headway) => return headway,
            Ok(Task::Searching(searching)) => self.search(searching, settings, work, show),
            Ok(Task::Dividing(case, mut division)) => match division.advance(work, &mut self.meter.work) {
                None => Some(Task::Dividing(case, division)),
                Some(None) => Some(self.searching(case, None, settings)),
                Some(Some(nodes)) => {
                    let mut frontier = self.cases.frontier();
                    frontier.done += if nodes.is_empty() { case.subproblem.share } else { 0.0 };
                    self.meter.nodes += nodes.len() as u64;
                    nodes.into_iter().for_each(|node| frontier.push(node));
                    frontier.busy -= 1;
                    None
                }
            },
        };
        Headway::Made
    }

    fn take(&mut self, settings: &Settings) -> Result<Task, Headway> {
        let cases = self.cases.share();
        let (mut frontier, brancher) = (cases.frontier(), cases.brancher().clone());
        let is_idle = frontier.len() == 0;
        frontier.idle =
            frontier.idle + usize::from(is_idle) - usize::from(std::mem::replace(&mut self.is_idle, is_idle));
        if is_idle {
            return Err(if frontier.busy == 0 { Headway::Finished } else { Headway::Waiting });
        }
        frontier.busy += 1;
        if let Some(task) = frontier.parked.pop() {
            return Ok(task);
        } else if let Some(case) = frontier.fresh.pop() {
            return Ok(Task::Dividing(case.clone(), examining(&brancher, case)));
        }
        let (case, node) = match frontier.plain.pop() {
            Some(case) => (case, None),
            None => {
                let node = frontier.pop(settings.memory / 2).expect("a case is waiting");
                (
                    node.case.clone(),
                    (node.size > 0 && (node.order > 1.0 || frontier.is_merging())).then_some(node),
                )
            }
        };
        drop(frontier);
        Ok(self.searching(case, node.map(|node| (settings.tuning.trial * node.effort, node)), settings))
    }

    fn searching(&mut self, case: Case, trial: Option<(u64, Node)>, settings: &Settings) -> Task {
        let (scope, searcher) = (self.cases.brancher().problem.assuming(&case.subproblem), self.spare.take());
        let pool = Pool::new(scope, settings, self.aim.clone(), searcher.unwrap_or_default());
        let mut pool = pool.expect("the engine has been found fit for this problem");
        (self.equip)(&mut pool, settings);
        self.meter.work += 10_000;
        Task::Searching(Box::new(Searching { case, pool, trial }))
    }

    fn search(
        &mut self,
        mut it: Box<Searching>,
        settings: &Settings,
        work: u64,
        show: Option<&mut Show<'_>>,
    ) -> Option<Task> {
        let (Searching { case, pool, trial }, brancher) = (&mut *it, self.cases.brancher().clone());
        let (scope, before, earlier) =
            (brancher.problem.assuming(&case.subproblem), pool.meter(), pool.tally.solutions);
        // A trial's solutions would come again from the pieces, so a listing's trial only counts.
        let is_listing = matches!(brancher.wanted, Wanted::Classes(_));
        let mut visit = show
            .filter(|_| !(is_listing && trial.is_some()))
            .map(|show| |options: &[OptionId]| show(options, &case.weight));
        let visitors = visit.as_mut().map_or(Visitors::None, |visit| Visitors::One(visit as &mut Visit<'_>));
        let left = trial.as_ref().map_or(u64::MAX, |trial| trial.0.saturating_sub(before.work));
        let end = pool.run(scope, settings, Goal { work: work.min(left), ..Goal::ALL }, visitors);
        let after = pool.meter();
        self.meter = Meter {
            nodes: self.meter.nodes + after.nodes - before.nodes,
            work: self.meter.work + after.work - before.work,
        };
        self.visited += pool.tally.solutions - earlier;

        if is_listing && let Some((budget, _)) = trial {
            // Telling the class of a solution takes about as long as looking at a case.
            let cost = pool.tally.solutions.saturating_mul(*budget / settings.tuning.trial.max(1));
            *budget = if cost > *budget { 0 } else { *budget };
            if end == End::Exhausted && *budget > 0 && pool.tally.solutions > 0 {
                self.spare = Some(it.pool.finish().0);
                return Some(self.searching(it.case, None, settings));
            }
        }
        let is_over = |trial: &mut (u64, Node)| {
            after.work >= trial.0 && (end != End::Exhausted || is_listing && pool.tally.solutions > 0)
        };
        if let Some((_, node)) = trial.take_if(is_over) {
            self.spare = Some(it.pool.finish().0);
            return Some(Task::Dividing(it.case, dividing(&brancher, node, self.order())));
        }
        let mut frontier = self.cases.frontier();
        let is_wanted = frontier.idle > frontier.len() && brancher.wanted == Wanted::Count;
        let is_shared = is_wanted
            && trial.is_none()
            && after.work > SLICES_ALONE * settings.tuning.slice
            && !pool.tally.schedule.is_remembering();
        if end != End::Exhausted && !is_shared {
            return Some(Task::Searching(it));
        }
        let (pieces, counted) = (it.open(), it.counted());
        frontier.counted += &counted;
        frontier.done += it.case.subproblem.share - pieces.iter().map(|it| it.subproblem.share).sum::<f64>();
        frontier.plain.extend(pieces);
        frontier.busy -= 1;
        self.spare = Some(it.pool.finish().0);
        None
    }
}

/// What it was doing is left for the next query.
impl Drop for CaseWorker {
    fn drop(&mut self) {
        let mut frontier = self.cases.frontier();
        frontier.idle -= usize::from(self.is_idle);
        if let Some(task) = self.task.take() {
            frontier.parked.push(task);
            frontier.busy -= 1;
        }
    }
}
