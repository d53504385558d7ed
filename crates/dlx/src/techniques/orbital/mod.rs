//! Orbital branching (Ostrowski et al., 2011), with isomorph rejection: of the cases that a symmetry maps to each other, one is searched,
//! and counts for all.
//!
//! It first looks for the problem's symmetries, with a small share, and retires if there are none. The open cases wait in a pool, where
//! those with the same canonical form are merged. Each [`CaseWorker`] takes the largest, and searches it for a while as any subproblem is
//! searched. If that is not enough it divides it, and puts the pieces back.

mod cases;
mod pool;
mod task;
mod worker;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use self::cases::Cases;
pub(crate) use self::worker::{CaseWorker, Headway};
use crate::problem::{Count, OptionId};
use crate::schedule::Outlook;
use crate::search::{Aim, Portfolio, Standing, Strategy, Turn};
use crate::symmetry::{Case, Order, Sliced, Wanted};
use crate::tuning::symmetry::{LARGE_GROUP, WORTHWHILE_GROUP};

pub(crate) struct OrbitalBranching {
    wanted: Wanted,
    /// Whether it was asked for by name, and so goes on even where it does not pay.
    is_asked: bool,
    /// The portfolio for the search of each case.
    portfolio: Arc<dyn Portfolio>,
    worker: Option<CaseWorker>,
    /// The search for the symmetries of the problem as it was asked, which comes first.
    looking: Option<Sliced<Order>>,
}

impl OrbitalBranching {
    /// If the aim is a count, it counts the whole scope, or some `cases` in its place. Otherwise it
    /// looks for one solution of the present part, or for the cheapest.
    pub fn new(
        aim: &Aim,
        is_asked: bool,
        portfolio: Arc<dyn Portfolio>,
        cases: Option<Cases>,
    ) -> Self {
        let wanted = match aim {
            Aim::Count => Wanted::Count,
            Aim::Cheapest(_) => Wanted::Cheapest,
            _ => Wanted::Any,
        };
        let worker = cases.map(|cases| CaseWorker::new(cases, Aim::Count, portfolio.clone()));
        Self {
            wanted,
            is_asked,
            portfolio,
            worker,
            looking: None,
        }
    }

    fn is_counting(&self) -> bool {
        self.wanted == Wanted::Count
    }

    /// Makes the first worker, and starts the search for the problem's symmetries.
    fn begin(&mut self, turn: &mut Turn<'_, '_>) -> CaseWorker {
        let parts = if self.is_counting() {
            turn.scope.parts
        } else {
            std::slice::from_ref(turn.part)
        };
        let cases = parts.iter().cloned().map(Case::from);
        let cases = Cases::wanting(turn.problem, cases, self.wanted.clone());
        if let [part] = parts {
            let brancher = cases.brancher().clone();
            let part = part.clone();
            self.looking = Some(Sliced::new(|clock| async move {
                brancher.order(&part, &clock).await
            }));
        }

        let aim = if self.wanted == Wanted::Any {
            Aim::Any
        } else {
            turn.aim.clone()
        };
        CaseWorker::new(cases, aim, self.portfolio.clone())
    }

    /// Steps the worker for one turn. It breaks with a solution if one is enough, and one is found.
    fn work_on_cases(
        &self,
        worker: &mut CaseWorker,
        turn: &mut Turn<'_, '_>,
    ) -> ControlFlow<Vec<OptionId>, Headway> {
        let meter_before = worker.meter;
        let visited_before = worker.visited;
        let mut headway = Headway::Made;
        let mut found = None;
        let mut spent = 0;
        while spent < turn.work && headway == Headway::Made && found.is_none() {
            let mut keep = |options: &[OptionId], _: &Count| {
                found = Some(options.to_vec());
                ControlFlow::Break(())
            };
            let left = turn.work - spent;
            headway = match self.wanted {
                Wanted::Any => worker.step(turn.settings, left, Some(&mut keep)),
                _ => worker.step(turn.settings, left, None),
            };
            spent = worker.meter.work - meter_before.work;
            if turn.is_stopped() {
                break;
            }
        }

        turn.charge(meter_before, worker.meter);
        turn.report.has_solution = turn.aim.is_exhaustive() && worker.visited > visited_before;
        match found {
            Some(options) => ControlFlow::Break(options),
            None => ControlFlow::Continue(headway),
        }
    }

    /// The outlook until a symmetry has been found.
    fn outlook_while_looking(&self) -> Outlook {
        if self.is_asked {
            Outlook::Fair
        } else if self.is_counting() {
            Outlook::Hopeless
        } else {
            Outlook::Poor
        }
    }

    /// The outlook of a worker that is making headway, or `None` if no case has a symmetry.
    fn outlook(&self, worker: &CaseWorker, turn: &Turn<'_, '_>) -> Option<Outlook> {
        if self.is_asked {
            return Some(Outlook::Fair);
        }
        let order = worker.order();
        if order <= 1.0 {
            if worker.has_examined() {
                return None;
            }
            return Some(self.outlook_while_looking());
        }

        let outlook = if self.is_counting() {
            outlook_of_count(order, worker.meter.work as f64, turn)
        } else if order < WORTHWHILE_GROUP {
            Outlook::Poor
        } else if self.wanted == Wanted::Any && worker.is_on_last_case() {
            // A single case is the same question, with fewer options, and it gets every technique.
            // But it starts them afresh, so the search of the whole must not be starved.
            Outlook::Good
        } else {
            Outlook::Fair
        };
        Some(outlook)
    }

    /// A copy of a count for a further thread, unless so many threads have one.
    fn fork(&self, worker: &CaseWorker, threads: usize) -> Option<Box<dyn Strategy>> {
        let worker = worker.fork(threads)?;
        Some(Box::new(Self {
            wanted: Wanted::Count,
            is_asked: self.is_asked,
            portfolio: self.portfolio.clone(),
            worker: Some(worker),
            looking: None,
        }))
    }
}

impl Strategy for OrbitalBranching {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let mut worker = self.worker.take().unwrap_or_else(|| self.begin(turn));
        if let Some(looking) = &mut self.looking {
            let Some(order) = looking.advance(turn.work, &mut turn.report.meter.work) else {
                self.worker = Some(worker);
                return Standing::Running(self.outlook_while_looking());
            };
            self.looking = None;
            // Assumptions can leave a problem that has more symmetry than the whole.
            let has_assumptions =
                !turn.part.forced().is_empty() || !turn.part.forbidden().is_empty();
            let is_useless = order.is_trivial() && !has_assumptions;
            worker.note_order(order.roughly());
            turn.report.symmetries = Some(order);
            if is_useless && !self.is_asked {
                return Standing::Retired;
            }
        }

        let mut standing = match self.work_on_cases(&mut worker, turn) {
            ControlFlow::Break(solution) => {
                turn.offer(&solution);
                return Standing::Retired;
            }
            ControlFlow::Continue(Headway::Finished) => {
                if self.is_counting() {
                    turn.report.count = Some(worker.cases.counted());
                }
                return finish(turn);
            }
            ControlFlow::Continue(Headway::Waiting) => Standing::Waiting,
            ControlFlow::Continue(Headway::Made) => match self.outlook(&worker, turn) {
                Some(outlook) => Standing::Running(outlook),
                None => return Standing::Retired,
            },
        };

        if self.is_counting() {
            // A count that is ahead speaks for the whole query, and gets more threads.
            if self.is_asked || matches!(standing, Standing::Running(Outlook::Winning)) {
                turn.report.fraction = Some(worker.fraction());
                turn.report.fork = self.fork(&worker, turn.settings.threads);
            }
            if let Standing::Running(outlook) = &mut standing {
                *outlook = turn.tempered(*outlook);
            }
        }
        self.worker = Some(worker);
        standing
    }
}

/// The standing once every case is done.
///
/// Where several of the cheapest are wanted, the images that have been passed over may be among
/// them. All that is known then is that none is cheaper than the best.
fn finish(turn: &Turn<'_, '_>) -> Standing {
    if let Some(ranking) = turn.aim.ranking()
        && ranking.limit > 1
        && let Some(least) = ranking.least()
    {
        reached!("a bound by symmetry");
        turn.raise_bound(least);
        return Standing::Retired;
    }
    Standing::Exhausted
}

/// A count by cases is taken to win, for as long as it has done less than the plain search looks like needing in all. A
/// small group saves little, so it does not take over from a count that is going well.
fn outlook_of_count(order: f64, work: f64, turn: &Turn<'_, '_>) -> Outlook {
    let baseline = turn.bulletin.baseline;
    let baseline_work = baseline.meter.work as f64;
    let is_baseline_ending_first = baseline.is_ending && work < baseline_work;
    let is_other_going_well = turn.bulletin.is_count_in_sight || is_baseline_ending_first;
    if order < LARGE_GROUP && is_other_going_well {
        Outlook::Poor
    } else if work * baseline.share > baseline_work {
        Outlook::Fair
    } else {
        Outlook::Winning
    }
}
