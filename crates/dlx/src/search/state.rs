//! A search between two turns: who is in it, what has been found, and what a turn's report changes.

use std::cell::Cell;
use std::sync::Arc;

use dlx_links::{Limits, Stop};

use super::aim::Aim;
use super::blackboard::{Blackboard, Bulletin, Evidence};
use super::entrant::{Entrant, Portfolio, Query, Role, Stage, Term};
use super::error::Error;
use super::settings::{Reporter, Settings};
use super::stats::{Progress, Technique};
use super::strategy::{Continuity, Leftover, Report, Standing, Strategy};
use crate::engine::{Engine, Engines, Meter, Searcher};
use crate::problem::{Count, Scope};
use crate::schedule::{Outlook, Schedule, Ticket};
use crate::symmetry::Order;

/// How a run ended. After any but the first, another run carries on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exhausted,
    /// The goal's solutions were found, or a visitor had enough.
    Satisfied,
    /// The goal's work is done, or the referee has something to show.
    Paused,
    Stopped(Stop),
}

/// Looks on between turns, for a query that needs more than the solutions. It is given the search's [bound](Search::bound).
pub(crate) trait Referee: Send + Sync {
    fn reason_to_end(&self, bound: i128, limits: &Limits) -> Option<End>;

    fn annotate(&self, progress: Progress, bound: i128) -> Progress;
}

/// One search, which can be paused and taken up again, on one or more threads.
pub(crate) struct Search {
    pub(super) aim: Aim,
    pub(super) portfolio: Arc<dyn Portfolio>,
    engine: Engine,
    pub(super) schedule: Schedule<Role, Runner>,
    /// The part of the scope that the strategies work on, and what is known of it. Those before it have no solution.
    pub(super) part: usize,
    pub(super) board: Arc<Blackboard>,
    pub(super) bulletin: Bulletin,
    /// Whether a strategy has the lead, and whether the reinforcements for the present part have come.
    is_led: bool,
    is_reinforced: bool,
    pub(super) is_exhausted: bool,
    spare: Option<Box<Searcher>>,
    pub(super) reporter: Reporter,
    pub referee: Option<Box<dyn Referee>>,
    pub tally: Tally,
}

pub(super) struct Runner {
    pub strategy: Box<dyn Strategy>,
    pub continuity: Continuity,
}

/// What the turns so far add up to.
#[derive(Default)]
pub(crate) struct Tally {
    /// The solutions that have been visited.
    pub solutions: u64,
    pub meter: Meter,
    /// What the query had spent before this search, which counts against its limits.
    pub earlier: Meter,
    /// The fraction that is done, as the latest strategy that knew it has told.
    pub(super) fraction: f64,
    pub threads: usize,
    /// What ended the search, if that has ended by itself.
    pub answered_by: Option<Technique>,
    /// The count, if a strategy has told it without visiting the solutions.
    pub count: Option<Count>,
    pub symmetries: Option<Order>,
}

/// A turn that has been taken.
pub(super) struct Outcome {
    pub ticket: Ticket,
    pub role: Role,
    pub runner: Runner,
    pub standing: Standing,
    pub report: Report,
    /// The solutions that it has put in the sink, and whether that is full.
    pub found: u64,
    pub is_full: bool,
}

impl Search {
    /// `spare` brings its memory from an earlier search.
    pub fn new(
        scope: Scope<'_>,
        settings: &Settings,
        aim: Aim,
        portfolio: Arc<dyn Portfolio>,
        spare: Option<Box<Searcher>>,
    ) -> Result<Self, Error> {
        let kept = spare.as_ref().and_then(|it| {
            it.engines
                .holding(scope.problem, settings.engine, settings.seed)
        });
        let mut search = Self {
            aim,
            portfolio,
            engine: kept.map_or_else(|| Engines::pick(scope.problem, settings.engine), Ok)?,
            schedule: Schedule::new(),
            part: 0,
            board: Arc::default(),
            bulletin: Bulletin::default(),
            is_led: false,
            is_reinforced: false,
            is_exhausted: scope.parts.is_empty(),
            spare,
            reporter: Reporter::default(),
            referee: None,
            tally: Tally {
                threads: 1,
                ..Tally::default()
            },
        };
        search.bulletin.baseline.share =
            1.0 - scope.parts.iter().map(|part| part.share()).sum::<f64>();
        for entrant in search.ask(scope, settings, |portfolio, query| {
            portfolio.entrants(Stage::Opening, query)
        }) {
            search.is_led |= entrant.role.leads;
            search.enrol(entrant, 0.0);
        }
        Ok(search)
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    pub fn aim(&self) -> &Aim {
        &self.aim
    }

    pub fn bulletin(&self) -> Bulletin {
        self.bulletin
    }

    /// No wanted solution that has yet to be found costs less.
    pub fn bound(&self) -> i128 {
        self.board.bound()
    }

    /// Takes what is known of why there is no solution.
    pub fn evidence(&self) -> Evidence {
        std::mem::take(&mut self.board.facts().evidence)
    }

    /// The solutions that are not in the [`leftover`](Self::leftover).
    pub fn count(&self) -> Count {
        self.tally
            .count
            .clone()
            .unwrap_or(self.tally.solutions.into())
    }

    pub fn leftover(&self) -> Leftover {
        let mut leftover = Leftover::default();
        if !self.is_exhausted {
            self.schedule
                .runners()
                .for_each(|runner| runner.strategy.leave(&mut leftover));
        }
        leftover
    }

    /// Tells the strategies that they will have no more turns.
    pub fn wind_up(&self) {
        self.schedule
            .runners()
            .for_each(|runner| runner.strategy.wind_up());
    }

    /// An engine that another search can use.
    pub fn into_spare(mut self) -> Option<Box<Searcher>> {
        self.dismiss(|_| true);
        self.spare
    }

    fn ask<T>(
        &mut self,
        scope: Scope<'_>,
        settings: &Settings,
        question: impl FnOnce(&dyn Portfolio, &Query<'_>) -> T,
    ) -> T {
        let query = Query {
            scope,
            settings,
            aim: &self.aim,
            engine: self.engine,
            spare: Cell::new(self.spare.take()),
        };
        let answer = question(&*self.portfolio, &query);
        self.spare = query.spare.take();
        answer
    }

    fn enrol(
        &mut self,
        Entrant {
            strategy,
            role,
            outlook,
            building,
        }: Entrant,
        clock: f64,
    ) {
        let runner = Runner {
            strategy,
            continuity: Continuity::default(),
        };
        self.schedule
            .enrol(role, runner, clock, role.share(outlook, false), building);
    }

    fn dismiss(&mut self, is_dismissed: impl Fn(Term) -> bool) {
        for runner in self.schedule.dismiss(|role| is_dismissed(role.term)) {
            salvage(&mut self.spare, runner);
        }
    }

    pub(super) fn reinforce_if_due(&mut self, scope: Scope<'_>, settings: &Settings) {
        if self.is_led || std::mem::replace(&mut self.is_reinforced, true) {
            return;
        }
        // What a leader has had to itself, the others are owed.
        let clock = if self.part == 0 {
            0.0
        } else {
            self.schedule.now()
        };
        for entrant in self.ask(scope, settings, |portfolio, query| {
            portfolio.entrants(Stage::Reinforcement, query)
        }) {
            if !(self.bulletin.has_solution && entrant.role.term == Term::Existence) {
                self.enrol(entrant, clock);
            }
        }
    }

    /// Takes in a turn, and tells whether the search is over by it.
    pub(super) fn note(
        &mut self,
        mut outcome: Outcome,
        scope: Scope<'_>,
        settings: &Settings,
    ) -> Option<End> {
        let technique = outcome.report.by.unwrap_or(outcome.role.technique);
        let is_full = outcome.is_full;
        let has_solution = self.add_up(&mut outcome);
        let is_exhausted = self.reschedule(outcome, scope, settings);
        if has_solution && !std::mem::replace(&mut self.bulletin.has_solution, true) {
            self.dismiss(|term| term == Term::Existence);
        }
        let end = if is_full {
            End::Satisfied
        } else if is_exhausted || self.aim.is_met_by(|| self.bound()) {
            End::Exhausted
        } else {
            return None;
        };
        if !self.is_exhausted {
            self.tally.answered_by = Some(technique);
        }
        self.is_exhausted |= end == End::Exhausted;
        Some(end)
    }

    /// Tells whether there is now known to be a solution.
    fn add_up(
        &mut self,
        Outcome {
            role,
            report,
            found,
            ..
        }: &mut Outcome,
    ) -> bool {
        let tally = &mut self.tally;
        tally.meter = tally.meter + report.meter;
        tally.solutions += *found;
        tally.threads = tally.threads.max(report.threads);
        tally.fraction = report.fraction.unwrap_or(tally.fraction);
        tally.count = tally.count.take().or(report.count.take());
        tally.symmetries = tally.symmetries.take().or(report.symmetries.take());
        let bulletin = &mut self.bulletin;
        bulletin.work = tally.meter.work;
        bulletin.baseline = report.baseline.unwrap_or(bulletin.baseline);
        bulletin.is_count_in_sight = report
            .is_count_in_sight
            .unwrap_or(bulletin.is_count_in_sight);
        if role.leads {
            self.is_led &= report.keeps_lead;
        }
        report.has_solution || self.aim.knows_of_solution(*found)
    }

    /// Acts on a strategy's standing, and tells whether it has exhausted the scope.
    fn reschedule(&mut self, outcome: Outcome, scope: Scope<'_>, settings: &Settings) -> bool {
        let Outcome {
            ticket,
            role,
            runner,
            standing,
            report,
            ..
        } = outcome;
        let work = report.meter.work;
        if !self.schedule.has(ticket) {
            // It was dismissed while it had its turn.
            salvage(&mut self.spare, runner);
            return false;
        }
        if let Standing::Running(_) | Standing::Waiting = standing {
            let share = match standing {
                Standing::Running(outlook) => Some(role.share(outlook, report.is_paying)),
                _ => None,
            };
            self.schedule.put_back(ticket, runner, work, share);
            if let Some(strategy) = report.fork {
                self.enrol(
                    Entrant {
                        strategy,
                        role,
                        outlook: Outlook::Fair,
                        building: 0,
                    },
                    self.schedule.now(),
                );
            }
            return false;
        }
        salvage(&mut self.spare, runner);
        self.schedule.retire(ticket, work);
        match standing {
            Standing::Exhausted
                if role.term == Term::Query || self.part + 1 == scope.parts.len() =>
            {
                return true;
            }
            Standing::Exhausted => {
                self.dismiss(|term| term != Term::Query);
                self.part += 1;
                self.board = Arc::default();
                self.is_reinforced = false;
            }
            Standing::Reduced(constraints) => {
                self.dismiss(|term| term != Term::Query);
                let successor = self.ask(scope, settings, |portfolio, query| {
                    portfolio.successor(constraints, query)
                });
                self.enrol(successor, self.schedule.now());
            }
            Standing::Running(_) | Standing::Waiting | Standing::Retired => {}
        }
        false
    }
}

fn salvage(spare: &mut Option<Box<Searcher>>, runner: Runner) {
    if spare.is_none() {
        *spare = runner.strategy.into_spare();
    }
}
