//! One thread's work on the cases.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cases::{Cases, dividing, examining};
use super::task::{Searching, Task};
use crate::engine::{Meter, Searcher, Visit};
use crate::problem::{Count, OptionId};
use crate::search::{Aim, End, Goal, Limits, Portfolio, Search, Settings, Visitors};
use crate::symmetry::{Case, Node, Wanted};
use crate::tuning::symmetry::SLICES_ALONE;

pub(crate) struct CaseWorker {
    pub cases: Cases,
    aim: Aim,
    /// For the search of each case.
    portfolio: Arc<dyn Portfolio>,
    task: Option<Task>,
    is_idle: bool,
    spare: Option<Box<Searcher>>,
    pub meter: Meter,
    /// The solutions that it has visited one by one.
    pub visited: u64,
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

impl CaseWorker {
    pub fn new(cases: Cases, aim: Aim, portfolio: Arc<dyn Portfolio>) -> Self {
        Self {
            cases,
            aim,
            portfolio,
            task: None,
            is_idle: false,
            spare: None,
            meter: Meter::default(),
            visited: 0,
        }
    }

    /// A worker for a further thread, unless so many have one.
    pub fn fork(&self, threads: usize) -> Option<Self> {
        Some(Self::new(
            self.cases.recruit(threads)?,
            self.aim.clone(),
            self.portfolio.clone(),
        ))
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
            Some(Task::Searching(it)) => {
                it.inner.bulletin().baseline.share - (1.0 - it.case.subproblem.share())
            }
            _ => 0.0,
        };
        self.cases.frontier().done + own
    }

    /// Does about so much work on one case, or less if that is then done with. The engine must be fit for the problem.
    pub fn step(&mut self, settings: &Settings, work: u64, show: Option<&mut Show<'_>>) -> Headway {
        // The limits are for whoever asks for the steps.
        let settings = &Settings {
            threads: 1,
            limits: Limits::new(),
            ..settings.quiet()
        };
        self.meter.work += 2000;
        self.task = match self.task.take().map_or_else(|| self.take(settings), Ok) {
            Err(headway) => return headway,
            Ok(Task::Searching(searching)) => self.search(searching, settings, work, show),
            Ok(Task::Dividing(case, mut division)) => {
                match division.advance(work, &mut self.meter.work) {
                    None => Some(Task::Dividing(case, division)),
                    Some(None) => Some(self.searching(case, None, settings)),
                    Some(Some(nodes)) => {
                        let mut frontier = self.cases.frontier();
                        frontier.done += if nodes.is_empty() {
                            case.subproblem.share()
                        } else {
                            0.0
                        };
                        self.meter.nodes += nodes.len() as u64;
                        nodes.into_iter().for_each(|node| frontier.push(node));
                        frontier.busy -= 1;
                        None
                    }
                }
            }
        };
        Headway::Made
    }

    fn take(&mut self, settings: &Settings) -> Result<Task, Headway> {
        let brancher = self.cases.brancher().clone();
        let mut frontier = self.cases.frontier();
        let is_idle = frontier.len() == 0;
        frontier.idle = frontier.idle + usize::from(is_idle)
            - usize::from(std::mem::replace(&mut self.is_idle, is_idle));
        if is_idle {
            return Err(if frontier.busy == 0 {
                Headway::Finished
            } else {
                Headway::Waiting
            });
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
                let node = frontier
                    .pop(settings.memory / 2)
                    .expect("a case is waiting");
                (
                    node.case.clone(),
                    (node.size > 0 && (node.order > 1.0 || frontier.is_merging())).then_some(node),
                )
            }
        };
        drop(frontier);
        Ok(self.searching(
            case,
            node.map(|node| (settings.tuning.trial * node.effort, node)),
            settings,
        ))
    }

    fn searching(&mut self, case: Case, trial: Option<(u64, Node)>, settings: &Settings) -> Task {
        let scope = self.cases.brancher().problem.assuming(&case.subproblem);
        let searcher = self.spare.take();
        let inner = Search::new(
            scope,
            settings,
            self.aim.clone(),
            self.portfolio.clone(),
            searcher,
        );
        let inner = inner.expect("the engine has been found fit for this problem");
        self.meter.work += 10_000;
        Task::Searching(Box::new(Searching { case, inner, trial }))
    }

    fn search(
        &mut self,
        mut it: Box<Searching>,
        settings: &Settings,
        work: u64,
        show: Option<&mut Show<'_>>,
    ) -> Option<Task> {
        let Searching { case, inner, trial } = &mut *it;
        let brancher = self.cases.brancher().clone();
        let scope = brancher.problem.assuming(&case.subproblem);
        let before = inner.tally.meter;
        let earlier = inner.tally.solutions;
        // A trial's solutions would come again from the pieces, so a listing's trial only counts.
        let is_listing = matches!(brancher.wanted, Wanted::Classes(_));
        let mut visit = show
            .filter(|_| !(is_listing && trial.is_some()))
            .map(|show| |options: &[OptionId]| show(options, &case.weight));
        let visitors = visit.as_mut().map_or(Visitors::None, |visit| {
            Visitors::One(visit as &mut Visit<'_>)
        });
        let left = trial
            .as_ref()
            .map_or(u64::MAX, |trial| trial.0.saturating_sub(before.work));
        let end = inner.run(
            scope,
            settings,
            Goal {
                work: work.min(left),
                ..Goal::ALL
            },
            visitors,
        );
        let after = inner.tally.meter;
        self.meter = Meter {
            nodes: self.meter.nodes + after.nodes - before.nodes,
            work: self.meter.work + after.work - before.work,
        };
        self.visited += inner.tally.solutions - earlier;

        if is_listing && let Some((budget, _)) = trial {
            // Telling the class of a solution takes about as long as looking at a case.
            let cost = inner
                .tally
                .solutions
                .saturating_mul(*budget / settings.tuning.trial.max(1));
            *budget = if cost > *budget { 0 } else { *budget };
            if end == End::Exhausted && *budget > 0 && inner.tally.solutions > 0 {
                self.spare = it.inner.into_spare();
                return Some(self.searching(it.case, None, settings));
            }
        }
        let is_over = |trial: &mut (u64, Node)| {
            after.work >= trial.0
                && (end != End::Exhausted || is_listing && inner.tally.solutions > 0)
        };
        if let Some((_, node)) = trial.take_if(is_over) {
            self.spare = it.inner.into_spare();
            return Some(Task::Dividing(
                it.case,
                dividing(&brancher, node, self.order()),
            ));
        }
        let mut frontier = self.cases.frontier();
        let is_wanted =
            frontier.idle > frontier.len() && (is_listing || brancher.wanted == Wanted::Count);
        let is_shared = is_wanted
            && trial.is_none()
            && after.work > SLICES_ALONE * settings.tuning.slice
            && !inner.bulletin().is_count_in_sight;
        if end != End::Exhausted && !is_shared {
            return Some(Task::Searching(it));
        }
        let pieces = it.open();
        let counted = it.counted();
        frontier.counted += &counted;
        frontier.done +=
            it.case.subproblem.share() - pieces.iter().map(|it| it.subproblem.share()).sum::<f64>();
        frontier.plain.extend(pieces);
        frontier.busy -= 1;
        self.spare = it.inner.into_spare();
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
