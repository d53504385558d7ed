//! Orbital branching (Ostrowski et al., 2011), with isomorph rejection: of the cases that a symmetry maps to each other, one is searched,
//! and counts for all.
//!
//! It first looks for the problem's symmetries, with a small share, and retires if there are none. The open cases wait in a frontier, where
//! those with the same canonical form are merged. Each [`CaseWorker`] takes the largest, and searches it for a while as any subproblem is
//! searched. If that is not enough it divides it, and puts the pieces back.

mod cases;
mod frontier;
mod task;
mod worker;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use self::cases::Cases;
pub(crate) use self::worker::{CaseWorker, Headway};
use crate::problem::{Count, OptionId};
use crate::schedule::Outlook;
use crate::search::{Aim, Baseline, Portfolio, Ranking, Standing, Strategy, Turn};
use crate::symmetry::{Case, Order, Sliced, Wanted};
use crate::tuning::symmetry::{LARGE_GROUP, WORTHWHILE_GROUP};

pub(crate) struct OrbitalBranching {
    wanted: Wanted,
    /// Whether it was asked for by name, and so goes on even where it does not pay.
    is_asked: bool,
    /// For the search of each case.
    portfolio: Arc<dyn Portfolio>,
    worker: Option<CaseWorker>,
    /// The search for the symmetries of the problem as it was asked, which comes first.
    looking: Option<Sliced<Order>>,
}

impl OrbitalBranching {
    /// For the count of the whole scope, or of some `cases` in its place; or else for one solution, or the cheapest, of the present part.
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

    fn begin(&mut self, turn: &mut Turn<'_, '_>) -> CaseWorker {
        let parts = if self.wanted == Wanted::Count {
            turn.scope.parts
        } else {
            std::slice::from_ref(turn.part)
        };
        let cases = Cases::wanting(
            turn.problem,
            parts.iter().cloned().map(Case::from),
            self.wanted.clone(),
        );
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
}

impl Strategy for OrbitalBranching {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let mut worker = self.worker.take().unwrap_or_else(|| self.begin(turn));
        let is_counting = self.wanted == Wanted::Count;
        let is_asked = self.is_asked;
        let waiting = if is_asked {
            Outlook::Fair
        } else if is_counting {
            Outlook::Hopeless
        } else {
            Outlook::Poor
        };
        if let Some(looking) = &mut self.looking {
            if let Some(order) = looking.advance(turn.work, &mut turn.report.meter.work) {
                // Assumptions can leave a problem that has more symmetry than the whole.
                let is_over = order.is_trivial()
                    && turn.part.forced().is_empty()
                    && turn.part.forbidden().is_empty();
                worker.note_order(order.roughly());
                turn.report.symmetries = Some(order);
                self.looking = None;
                if is_over && !is_asked {
                    return Standing::Retired;
                }
            } else {
                self.worker = Some(worker);
                return Standing::Running(waiting);
            }
        }

        let before = worker.meter;
        let visited = worker.visited;
        let mut headway = Headway::Made;
        let mut found = None;
        while headway == Headway::Made
            && found.is_none()
            && worker.meter.work - before.work < turn.work
        {
            let mut keep = |options: &[OptionId], _: &Count| {
                found = Some(options.to_vec());
                ControlFlow::Break(())
            };
            let left = turn.work - (worker.meter.work - before.work);
            headway = worker.step(
                turn.settings,
                left,
                if self.wanted == Wanted::Any {
                    Some(&mut keep)
                } else {
                    None
                },
            );
            if turn.is_stopped() {
                break;
            }
        }
        turn.charge(before, worker.meter);
        turn.report.has_solution = turn.aim.is_exhaustive() && worker.visited > visited;
        let order = worker.order();
        let fraction = worker.fraction();
        let standing = match (found, headway) {
            (Some(options), _) => {
                turn.offer(&options);
                return Standing::Retired;
            }
            (None, Headway::Finished) => {
                turn.report.count = is_counting.then(|| worker.cases.counted());
                return finish(turn);
            }
            (None, Headway::Waiting) => Standing::Waiting,
            _ if is_asked => Standing::Running(Outlook::Fair),
            _ if order <= 1.0 && worker.has_examined() => return Standing::Retired,
            _ if order <= 1.0 => Standing::Running(waiting),
            _ if !is_counting && order < WORTHWHILE_GROUP => Standing::Running(Outlook::Poor),
            // A single case is the same question, with fewer options, and it gets every technique.
            _ if self.wanted == Wanted::Any && worker.is_on_last_case() => {
                Standing::Running(Outlook::Winning)
            }
            _ if !is_counting => Standing::Running(Outlook::Fair),
            _ => Standing::Running(outlook(order, worker.meter.work as f64, turn)),
        };
        if is_counting && (is_asked || matches!(standing, Standing::Running(Outlook::Winning))) {
            turn.report.fraction = Some(fraction);
            if let Some(copy) = worker.fork(turn.settings.threads) {
                let portfolio = self.portfolio.clone();
                let copy = Self {
                    wanted: Wanted::Count,
                    is_asked,
                    portfolio,
                    worker: Some(copy),
                    looking: None,
                };
                turn.report.fork = Some(Box::new(copy));
            }
        }
        self.worker = Some(worker);
        match standing {
            Standing::Running(outlook) if is_counting => Standing::Running(turn.tempered(outlook)),
            standing => standing,
        }
    }
}

/// Where several of the cheapest are wanted, the images that have been passed over may be among them. All that is known is that none
/// is cheaper than the best.
fn finish(turn: &Turn<'_, '_>) -> Standing {
    match turn
        .aim
        .ranking()
        .filter(|ranking| ranking.limit > 1)
        .and_then(Ranking::least)
    {
        Some(least) => {
            reached!("a bound by symmetry");
            turn.raise_bound(least);
            Standing::Retired
        }
        None => Standing::Exhausted,
    }
}

/// A count by cases is taken to win, for as long as it has done less than the plain search looks like needing in all. A
/// small group saves little, so it does not take over from a count that is going well.
fn outlook(order: f64, work: f64, turn: &Turn<'_, '_>) -> Outlook {
    let Baseline {
        meter,
        share,
        is_ending,
        ..
    } = turn.bulletin.baseline;
    if order < LARGE_GROUP
        && (turn.bulletin.is_count_in_sight || is_ending && work < meter.work as f64)
    {
        Outlook::Poor
    } else if work * share > meter.work as f64 {
        Outlook::Fair
    } else {
        Outlook::Winning
    }
}
