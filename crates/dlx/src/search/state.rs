//! A search between two turns: who is in it, what has been found, and what a turn's report changes.

use std::cell::Cell;
use std::sync::Arc;

use dlx_links::{Limits, Stop};

use super::aim::Aim;
use super::blackboard::{Blackboard, Bulletin, Evidence};
use super::entrant::{Entrant, Intake, Lifespan, Portfolio, Query, Role};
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
    /// The part of the scope that the strategies work on. Those before it have no solution.
    pub(super) part: usize,
    /// What is known of that part.
    pub(super) board: Arc<Blackboard>,
    pub(super) bulletin: Bulletin,
    /// Whether a strategy has the lead.
    is_led: bool,
    /// Whether the reinforcements for the present part have come.
    is_reinforced: bool,
    pub(super) is_exhausted: bool,
    /// An engine that no strategy is using.
    spare: Option<Box<Searcher>>,
    pub(super) reporter: Reporter,
    pub referee: Option<Box<dyn Referee>>,
    pub totals: Totals,
}

/// A strategy as the schedule holds it.
pub(super) struct Runner {
    pub strategy: Box<dyn Strategy>,
    pub continuity: Continuity,
}

/// What the turns so far add up to.
#[derive(Default)]
pub(crate) struct Totals {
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

impl Totals {
    /// Adds a turn that has `found` so many solutions. The first count that is reported stands, and
    /// so do the first symmetries.
    fn add(&mut self, report: &mut Report, found: u64) {
        self.meter = self.meter + report.meter;
        self.solutions += found;
        self.threads = self.threads.max(report.threads);
        if let Some(fraction) = report.fraction {
            self.fraction = fraction;
        }
        if self.count.is_none() {
            self.count = report.count.take();
        }
        if self.symmetries.is_none() {
            self.symmetries = report.symmetries.take();
        }
    }
}

/// A turn that has been taken.
pub(super) struct FinishedTurn {
    pub ticket: Ticket,
    pub role: Role,
    pub runner: Runner,
    pub standing: Standing,
    pub report: Report,
    /// How many solutions it has put in the sink.
    pub found: u64,
    /// Whether the sink wants no more.
    pub is_full: bool,
}

impl Search {
    /// A search with its opening strategies. `spare` brings its memory from an earlier search.
    pub fn new(
        scope: Scope<'_>,
        settings: &Settings,
        aim: Aim,
        portfolio: Arc<dyn Portfolio>,
        spare: Option<Box<Searcher>>,
    ) -> Result<Self, Error> {
        let kept = spare.as_ref().and_then(|searcher| {
            searcher
                .engines
                .holding(scope.problem, settings.engine, settings.seed)
        });
        let engine = match kept {
            Some(engine) => engine,
            None => Engines::pick(scope.problem, settings.engine)?,
        };
        let mut search = Self {
            aim,
            portfolio,
            engine,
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
            totals: Totals {
                threads: 1,
                ..Totals::default()
            },
        };
        let share_left: f64 = scope.parts.iter().map(|part| part.share()).sum();
        search.bulletin.baseline.share = 1.0 - share_left;

        let entrants = search.ask(scope, settings, |portfolio, query| {
            portfolio.entrants(Intake::Opening, query)
        });
        for entrant in entrants {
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

    /// The number of solutions that are not in the [`leftover`](Self::leftover).
    pub fn count(&self) -> Count {
        match &self.totals.count {
            Some(count) => count.clone(),
            None => self.totals.solutions.into(),
        }
    }

    /// The subproblems whose solutions have yet to be visited.
    pub fn leftover(&self) -> Leftover {
        let mut leftover = Leftover::default();
        if !self.is_exhausted {
            for runner in self.schedule.runners() {
                runner.strategy.leave(&mut leftover);
            }
        }
        leftover
    }

    /// Tells the strategies that they will have no more turns.
    pub fn wind_up(&self) {
        for runner in self.schedule.runners() {
            runner.strategy.wind_up();
        }
    }

    /// An engine that another search can use.
    pub fn into_spare(mut self) -> Option<Box<Searcher>> {
        self.dismiss(|_| true);
        self.spare
    }

    /// Puts a question to the portfolio, which may take the spare engine for a strategy.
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

    fn enrol(&mut self, entrant: Entrant, clock: f64) {
        let role = entrant.role;
        let runner = Runner {
            strategy: entrant.strategy,
            continuity: Continuity::default(),
        };
        let share = role.share(entrant.outlook, false);
        self.schedule
            .enrol(role, runner, clock, share, entrant.building);
    }

    fn dismiss(&mut self, is_dismissed: impl Fn(Lifespan) -> bool) {
        for runner in self.schedule.dismiss(|role| is_dismissed(role.lifespan)) {
            salvage(&mut self.spare, runner);
        }
    }

    /// Enrols the reinforcements for the present part, once no strategy has the lead.
    pub(super) fn reinforce_if_due(&mut self, scope: Scope<'_>, settings: &Settings) {
        if self.is_led || self.is_reinforced {
            return;
        }
        self.is_reinforced = true;

        // The first reinforcements start from 0, so that they make up for the leader's head start.
        let clock = if self.part == 0 {
            0.0
        } else {
            self.schedule.now()
        };
        let entrants = self.ask(scope, settings, |portfolio, query| {
            portfolio.entrants(Intake::Reinforcement, query)
        });
        for entrant in entrants {
            let is_too_late =
                self.bulletin.has_solution && entrant.role.lifespan == Lifespan::UntilDecided;
            if !is_too_late {
                self.enrol(entrant, clock);
            }
        }
    }

    /// Takes in a turn, and tells how the search ends if that turn has ended it.
    pub(super) fn note(
        &mut self,
        mut turn: FinishedTurn,
        scope: Scope<'_>,
        settings: &Settings,
    ) -> Option<End> {
        let technique = turn.report.by.unwrap_or(turn.role.technique);
        let is_full = turn.is_full;
        self.totals.add(&mut turn.report, turn.found);
        self.post_news(&turn);
        let has_solution = turn.report.has_solution || self.aim.knows_of_solution(turn.found);

        let is_exhausted = self.reschedule(turn, scope, settings);
        if has_solution && !self.bulletin.has_solution {
            self.bulletin.has_solution = true;
            self.dismiss(|lifespan| lifespan == Lifespan::UntilDecided);
        }

        let end = if is_full {
            End::Satisfied
        } else if is_exhausted || self.aim.is_met_by(|| self.bound()) {
            End::Exhausted
        } else {
            return None;
        };
        if !self.is_exhausted {
            self.totals.answered_by = Some(technique);
        }
        if end == End::Exhausted {
            self.is_exhausted = true;
        }
        Some(end)
    }

    /// Brings the bulletin and the lead up to date.
    fn post_news(&mut self, turn: &FinishedTurn) {
        let report = &turn.report;
        self.bulletin.work = self.totals.meter.work;
        if let Some(baseline) = report.baseline {
            self.bulletin.baseline = baseline;
        }
        if let Some(is_in_sight) = report.is_count_in_sight {
            self.bulletin.is_count_in_sight = is_in_sight;
        }
        if turn.role.leads && !report.keeps_lead {
            self.is_led = false;
        }
    }

    /// Acts on a strategy's standing, and tells whether it has exhausted the scope.
    fn reschedule(&mut self, turn: FinishedTurn, scope: Scope<'_>, settings: &Settings) -> bool {
        if !self.schedule.has(turn.ticket) {
            // It was dismissed while it had its turn.
            salvage(&mut self.spare, turn.runner);
            return false;
        }
        if let Standing::Running(_) | Standing::Waiting = turn.standing {
            self.put_back(turn);
            return false;
        }

        salvage(&mut self.spare, turn.runner);
        self.schedule.retire(turn.ticket, turn.report.meter.work);
        match turn.standing {
            Standing::Exhausted => {
                let is_last_part = self.part + 1 == scope.parts.len();
                if is_last_part || turn.role.lifespan == Lifespan::WholeQuery {
                    return true;
                }
                self.begin_next_part();
            }
            Standing::Reduced(constraints) => {
                self.dismiss(|lifespan| lifespan != Lifespan::WholeQuery);
                let successor = self.ask(scope, settings, |portfolio, query| {
                    portfolio.successor(constraints, query)
                });
                self.enrol(successor, self.schedule.now());
            }
            Standing::Running(_) | Standing::Waiting | Standing::Retired => {}
        }
        false
    }

    /// Returns a strategy that goes on to the schedule, and enrols any copy that it has made.
    fn put_back(&mut self, turn: FinishedTurn) {
        let FinishedTurn { role, report, .. } = turn;
        let share = match turn.standing {
            Standing::Running(outlook) => Some(role.share(outlook, report.is_paying)),
            _ => None,
        };
        self.schedule
            .put_back(turn.ticket, turn.runner, report.meter.work, share);

        if let Some(strategy) = report.fork {
            let copy = Entrant {
                strategy,
                role,
                outlook: Outlook::Fair,
                building: 0,
            };
            self.enrol(copy, self.schedule.now());
        }
    }

    fn begin_next_part(&mut self) {
        self.dismiss(|lifespan| lifespan != Lifespan::WholeQuery);
        self.part += 1;
        self.board = Arc::default();
        self.is_reinforced = false;
    }
}

/// Keeps the engine of a strategy that leaves, unless there is a spare one already.
fn salvage(spare: &mut Option<Box<Searcher>>, runner: Runner) {
    if spare.is_none() {
        *spare = runner.strategy.into_spare();
    }
}
