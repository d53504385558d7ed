//! The search by cases as a technique. It first looks for the problem's symmetries, with a small share, and retires if there are none.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::problem::{Count, OptionId, Problem};
use crate::search::cases::{CaseWorker, Cases, Headway};
use crate::search::outlook::Outlook;
use crate::search::pool::Pool;
use crate::search::schedule::{Slot, Term};
use crate::search::settings::{Method, Settings};
use crate::search::stats::Technique;
use crate::search::strategy::{Aim, Searched, Standing, Strategy, Turn};
use crate::symmetry::{Case, Order, Sliced, Wanted};
use crate::tuning::symmetry::{LARGE_GROUP, LOOKING};

pub(crate) struct ByCases {
    wanted: Wanted,
    equip: fn(&mut Pool, &Settings),
    worker: Option<CaseWorker>,
    /// The search for the symmetries of the problem as it was asked, which comes first.
    looking: Option<Sliced<Order>>,
    /// How many more threads may join it.
    forks: usize,
}

impl ByCases {
    /// For one solution, or for the cheapest, of the present part.
    pub fn solving(problem: &Problem, settings: &Settings, aim: &Aim) -> Slot {
        let (wanted, term) = if aim.ranking().is_some() {
            (Wanted::Cheapest, Term::Bounding)
        } else {
            (Wanted::Any, Term::Existence)
        };
        Self { wanted, equip: |_, _| {}, worker: None, looking: None, forks: 0 }.slot(
            problem,
            settings,
            term,
            Outlook::Poor,
        )
    }

    /// For the count of the whole scope, or of some `cases` in its place.
    pub fn counting(
        problem: &Problem,
        settings: &Settings,
        cases: Option<Cases>,
        equip: fn(&mut Pool, &Settings),
    ) -> Slot {
        let worker = cases.map(|cases| CaseWorker::new(cases, Aim::All, equip));
        Self { wanted: Wanted::Count, equip, worker, looking: None, forks: settings.threads - 1 }.slot(
            problem,
            settings,
            Term::Query,
            Outlook::Hopeless,
        )
    }

    fn slot(self, problem: &Problem, settings: &Settings, term: Term, outlook: Outlook) -> Slot {
        let building = if settings.method == Method::Symmetry {
            0
        } else {
            LOOKING * settings.tuning.building * problem.size()
        };
        Slot::new(Technique::Symmetry, term, building, Box::new(self)).looking(outlook)
    }

    fn begin(&mut self, turn: &mut Turn<'_, '_>) -> CaseWorker {
        let parts =
            if self.wanted == Wanted::Count { turn.scope.parts } else { std::slice::from_ref(turn.part) };
        let cases = Cases::wanting(turn.problem, parts.iter().cloned().map(Case::from), self.wanted.clone());
        if let [part] = parts {
            let (brancher, part) = (cases.brancher().clone(), part.clone());
            self.looking = Some(Sliced::new(|clock| async move { brancher.order(&part, &clock).await }));
        }
        let aim = match turn.aim {
            Aim::Cheapest { ranking, .. } => Aim::Cheapest { ranking: Arc::clone(ranking), is_last: false },
            _ if self.wanted == Wanted::Count => Aim::All,
            _ => Aim::Any,
        };
        CaseWorker::new(cases, aim, self.equip)
    }
}

impl Strategy for ByCases {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let mut worker = self.worker.take().unwrap_or_else(|| self.begin(turn));
        let is_counting = self.wanted == Wanted::Count;
        let is_asked = turn.settings.method == Method::Symmetry || turn.settings.only.is_some();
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
                let is_over =
                    order.is_trivial() && turn.part.forced.is_empty() && turn.part.forbidden.is_empty();
                worker.note_order(order.roughly());
                (turn.report.symmetries, self.looking) = (Some(order), None);
                if is_over && !is_asked {
                    return Standing::Retired;
                }
            } else {
                self.worker = Some(worker);
                return Standing::Running(waiting);
            }
        }

        let (before, visited, mut headway, mut found) = (worker.meter, worker.visited, Headway::Made, None);
        while headway == Headway::Made && found.is_none() && worker.meter.work - before.work < turn.work {
            let mut keep = |options: &[OptionId], _: &Count| {
                found = Some(options.to_vec());
                ControlFlow::Break(())
            };
            let left = turn.work - (worker.meter.work - before.work);
            headway = worker.step(
                turn.settings,
                left,
                if self.wanted == Wanted::Any { Some(&mut keep) } else { None },
            );
            if turn.settings.limits.check(0).is_err() {
                break;
            }
        }
        turn.charge(before, worker.meter);
        turn.report.has_solution = worker.visited > visited;
        let (order, fraction) = (worker.order(), worker.fraction());
        let standing = match (found, headway) {
            (Some(options), _) => {
                turn.offer(&options);
                return Standing::Retired;
            }
            (None, Headway::Finished) => {
                turn.report.count = is_counting.then(|| worker.cases.counted());
                return Standing::Exhausted;
            }
            (None, Headway::Waiting) => Standing::Waiting,
            _ if is_asked => Standing::Running(Outlook::Fair),
            _ if order <= 1.0 && worker.has_examined() => return Standing::Retired,
            _ if order <= 1.0 => Standing::Running(waiting),
            _ if !is_counting && order < LARGE_GROUP => Standing::Running(Outlook::Poor),
            // A single case is the same question, with fewer options, and it gets every technique.
            _ if self.wanted == Wanted::Any && worker.is_on_last_case() => {
                Standing::Running(Outlook::Winning)
            }
            _ if !is_counting => Standing::Running(Outlook::Fair),
            _ => Standing::Running(outlook(order, worker.meter.work as f64, turn)),
        };
        if is_counting && (is_asked || matches!(standing, Standing::Running(Outlook::Winning))) {
            turn.report.fraction = Some(fraction);
            if self.forks > 0 {
                let (worker, forks) = (Some(worker.fork()), std::mem::take(&mut self.forks) - 1);
                turn.report.fork = Some(Box::new(Self {
                    wanted: Wanted::Count,
                    equip: self.equip,
                    worker,
                    looking: None,
                    forks,
                }));
            }
        }
        self.worker = Some(worker);
        standing
    }
}

/// A count by cases is taken to win, for as long as it has done less than the plain search looks like needing in all. A
/// small group saves little, so it does not take over from a count that is going well.
fn outlook(order: f64, work: f64, turn: &Turn<'_, '_>) -> Outlook {
    let Searched { meter, share, is_ending, .. } = turn.searched;
    if order < LARGE_GROUP && (turn.is_remembering || is_ending && work < meter.work as f64) {
        Outlook::Poor
    } else if work * share > meter.work as f64 {
        Outlook::Fair
    } else {
        Outlook::Winning
    }
}
