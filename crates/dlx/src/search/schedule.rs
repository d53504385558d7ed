//! The one scheduler: it gives turns to the depth-first search and to the other techniques.
//!
//! No technique is best everywhere, and each can lose by orders of magnitude, so all get a share of the work. Each has a clock, which runs
//! at its work divided by its share, and the one whose clock is furthest behind goes next (stride scheduling). Work is
//! counted, not timed, so on one thread a run repeats exactly.

use std::sync::Arc;

use super::outlook::{Outlook, Pace};
use super::settings::Settings;
use super::stats::Technique;
use super::strategy::{Aim, Board, Desk, Report, Searched, Standing, Strategy, Turn};
use super::techniques;
use crate::engine::sink::Sink;
use crate::engine::steps::Meter;
use crate::engine::{Engine, Engines};
use crate::problem::Scope;
use crate::proof::Prover;
use crate::tuning::schedule::{GRACE, SIDELINE};

/// How long a strategy is of use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Term {
    /// Until it is known whether the present part of the scope has a solution.
    Existence,
    /// Until that part is done.
    Part,
    /// The same, for one that works with bounds on the cost.
    Bounding,
    /// To the end. It works on all parts, so when it is exhausted the query is.
    Query,
}

/// A strategy, and its account.
pub(crate) struct Slot {
    technique: Technique,
    term: Term,
    /// It is taken out for a turn.
    strategy: Option<(Box<dyn Strategy>, Desk)>,
    /// What tells it from a later one in the same place.
    number: u64,
    clock: f64,
    outlook: Outlook,
    /// The work of its first turn, until it has had that. Nothing is built before its clock has earned it.
    building: u64,
    is_waiting: bool,
}

impl Slot {
    pub fn new(technique: Technique, term: Term, building: u64, strategy: Box<dyn Strategy>) -> Self {
        let (strategy, outlook) = (Some((strategy, Desk::default())), Outlook::Fair);
        Self { technique, term, strategy, number: 0, clock: 0.0, outlook, building, is_waiting: false }
    }

    /// Sets the outlook that it starts with.
    pub fn looking(self, outlook: Outlook) -> Self {
        Self { outlook, ..self }
    }
}

/// Whose turn it is.
pub(crate) enum Next {
    /// That of the depth-first search, for at most so much work.
    Search(u64),
    Other(Job),
    Nobody,
}

/// A turn that can be taken outside the lock.
pub(crate) struct Job {
    pub technique: Technique,
    number: u64,
    strategy: Box<dyn Strategy>,
    desk: Desk,
    part: usize,
    board: Arc<Board>,
    searched: Searched,
    work: u64,
    is_remembering: bool,
}

impl Job {
    pub fn run(
        &mut self,
        scope: Scope<'_>,
        settings: &Settings,
        aim: &Aim,
        sink: &mut Sink<'_>,
    ) -> (Standing, Report) {
        let Self { technique, strategy, desk, board, searched, .. } = self;
        let (problem, part, work) = (scope.problem, &scope.parts[self.part], self.work);
        let (technique, searched, report) = (*technique, *searched, Report::default());
        let mut turn = Turn {
            scope,
            problem,
            part,
            settings,
            aim,
            board,
            work,
            searched,
            is_remembering: self.is_remembering,
            technique,
            sink,
            desk,
            report,
        };
        match strategy.advance(&mut turn) {
            // With its solution taken, a tree wants no other, which says nothing of whether there is one.
            Standing::Exhausted if turn.sink.is_full() => (Standing::Retired, turn.report),
            Standing::Exhausted => {
                settings.prover.iter().for_each(Prover::refute);
                (Standing::Exhausted, turn.report)
            }
            standing => (standing, turn.report),
        }
    }
}

pub(crate) struct Schedule {
    slots: Vec<Slot>,
    numbered: u64,
    /// That of all the turns so far.
    work: u64,
    /// The part of the scope that the other techniques work on. Those before it have no solution.
    part: usize,
    /// It is there once they have been enrolled for that part.
    pub board: Option<Arc<Board>>,
    has_solution: bool,
    /// Whether it is the cheapest solutions that are wanted, and so any solution is only a start.
    is_priced: bool,
    search: DepthFirst,
}

/// The account of the depth-first search, which is apart because any number of threads can take its turns at once.
struct DepthFirst {
    meter: Meter,
    solutions: u64,
    clock: f64,
    /// The share of its tree that it has done.
    done: f64,
    pace: Pace,
    /// How long a tick of its engine is, against those of the others.
    tick: f64,
    /// The work that it has to itself.
    head_start: u64,
    /// For as long as its end is in sight, it stays alone up to this.
    longest_head_start: u64,
    building: u64,
    is_on: bool,
    /// Whether its last slice has added many to the cheapest solutions.
    is_filling: bool,
}

impl Schedule {
    pub fn new(scope: Scope<'_>, settings: &Settings, aim: &Aim, engine: Engine) -> Self {
        let done = 1.0 - scope.parts.iter().map(|part| part.share).sum::<f64>();
        let (tuning, is_priced) = (&settings.tuning, aim.ranking().is_some());
        let building = if is_priced { tuning.building * scope.problem.size() } else { 0 };
        // Listing the solutions proves nothing of their costs.
        let is_on = !is_priced || settings.prover.is_none();
        let head_start = match aim {
            _ if settings.only.is_some() || !is_on => 0,
            // Only in a tiny problem is listing the solutions as quick as a bound.
            Aim::Cheapest { .. } => tuning.tiny * u64::from(building < tuning.tiny),
            Aim::All => 2 * tuning.head_start,
            Aim::Any | Aim::Accepted => tuning.head_start,
        };
        let (meter, pace, building) =
            (Meter::default(), Pace::starting_at(done), building * u64::from(head_start == 0));
        let tick = Engines::tick(scope.problem, engine);
        let head_start = (head_start as f64 / tick) as u64;
        let search = DepthFirst {
            meter,
            solutions: 0,
            clock: 0.0,
            done,
            pace,
            tick,
            head_start,
            longest_head_start: if is_priced { head_start } else { GRACE * head_start },
            building,
            is_on,
            is_filling: false,
        };
        Self {
            slots: Vec::new(),
            numbered: 0,
            work: 0,
            part: 0,
            board: None,
            has_solution: false,
            is_priced,
            search,
        }
    }

    /// Its clock starts with that of the one that is furthest behind.
    pub fn enrol(&mut self, slot: Slot) {
        let running = self.slots.iter().filter(|slot| !slot.is_waiting).map(|slot| slot.clock);
        let clock =
            running.chain(self.search.is_on.then_some(self.search.clock)).reduce(f64::min).unwrap_or(0.0);
        self.numbered += 1;
        self.slots.push(Slot { number: self.numbered, clock, ..slot });
    }

    /// Leaves the query to the strategy that has been enrolled.
    pub fn close(&mut self) {
        (self.search.is_on, self.search.head_start, self.board) = (false, 0, Some(Arc::default()));
    }

    /// Whether a count with remembered counts is ahead of the search.
    pub fn is_remembering(&self) -> bool {
        self.slots.iter().any(|slot| slot.technique == Technique::Memo && slot.outlook == Outlook::Winning)
    }

    pub fn wind_up(&self) {
        self.slots.iter().filter_map(|slot| slot.strategy.as_ref()).for_each(|it| it.0.wind_up());
    }

    pub fn searched(&self) -> f64 {
        self.search.done
    }

    pub fn bound(&self) -> i128 {
        self.board.as_ref().and_then(|board| board.facts().bound).unwrap_or(i128::MIN)
    }

    /// Where only the cheapest count, a technique that has no bound is a sideline.
    fn share(&self, outlook: Outlook, term: Term) -> f64 {
        match outlook {
            _ if !self.is_priced || term == Term::Bounding => outlook.share(),
            Outlook::Winning => outlook.share() * SIDELINE,
            _ => outlook.min(Outlook::Fair).share() * SIDELINE,
        }
    }

    fn search_share(&self) -> f64 {
        if self.search.is_filling {
            return Outlook::Fair.share();
        }
        let outlook = match (self.has_solution, self.search.pace.outlook) {
            // A count that remembers is measured against this search, and so tells by itself which is ahead.
            (true, _) if !self.is_priced => Outlook::Fair,
            (true, Outlook::Winning) => Outlook::Winning,
            (true, _) => Outlook::Hopeless,
            (false, outlook) => outlook,
        };
        self.share(outlook, Term::Part)
    }

    /// Turns are short at first, so that each technique soon has one.
    fn turn(&self, settings: &Settings) -> u64 {
        (self.work / 16).clamp(settings.tuning.slice / 4, settings.tuning.slice)
    }

    /// `can_search` says whether the thread that asks has any of the depth-first search to work on.
    pub fn next(&mut self, scope: Scope<'_>, settings: &Settings, aim: &Aim, can_search: bool) -> Next {
        let (can_search, ahead) =
            (can_search && self.search.is_on, self.search.head_start.saturating_sub(self.search.meter.work));
        if ahead == 0 && self.board.is_none() && !self.has_solution | self.is_priced {
            self.board = Some(Arc::default());
            // What the search has had to itself, the others are owed.
            let clock = self.search.clock;
            self.search.clock = if self.part == 0 { 0.0 } else { clock };
            let taken = Vec::from_iter(self.slots.iter().map(|slot| slot.technique));
            techniques::roster(scope.problem, settings, aim, self.has_solution)
                .filter(|slot| !taken.contains(&slot.technique))
                .for_each(|slot| self.enrol(slot));
            self.search.clock = clock;
        }
        let due = |slot: &Slot| slot.clock + slot.building as f64 / self.share(slot.outlook, slot.term);
        let is_ready = |at: &usize| self.slots[*at].strategy.is_some() && !self.slots[*at].is_waiting;
        let first = (0..self.slots.len())
            .filter(is_ready)
            .min_by(|&a, &b| due(&self.slots[a]).total_cmp(&due(&self.slots[b])));
        let search_due = self.search.clock + self.search.building as f64 / self.search_share();
        let work = self.turn(settings).max(1);
        let is_remembering = self.is_remembering();
        let goes_first =
            |&at: &usize| !self.search.is_on || settings.only.is_some() || due(&self.slots[at]) < search_due;
        let Some(slot) = first.filter(goes_first).map(|at| &mut self.slots[at]) else {
            return if can_search {
                Next::Search(if ahead > 0 {
                    ahead
                } else if self.slots.is_empty() {
                    u64::MAX
                } else {
                    (self.turn(settings) as f64 / self.search.tick) as u64
                })
            } else {
                Next::Nobody
            };
        };
        let ((strategy, desk), board) =
            (slot.strategy.take().expect("it is ready"), self.board.clone().unwrap_or_default());
        let (technique, number, part) = (slot.technique, slot.number, self.part);
        let DepthFirst { meter, solutions, done: share, ref pace, .. } = self.search;
        let searched = Searched { meter, solutions, share, is_ending: pace.outlook == Outlook::Winning };
        slot.building = 0;
        Next::Other(Job { technique, number, strategy, desk, part, board, searched, work, is_remembering })
    }

    /// Notes a slice of depth-first search, with the share of the tree that it did, its solutions, and whether it has ranked many.
    pub fn note_search(&mut self, meter: Meter, share: f64, solutions: u64, is_filling: bool) {
        (self.search.is_filling, self.search.solutions) = (is_filling, self.search.solutions + solutions);
        let clock = meter.work as f64 * self.search.tick / self.search_share();
        self.work += meter.work;
        let search = &mut self.search;
        search.meter =
            Meter { nodes: search.meter.nodes + meter.nodes, work: search.meter.work + meter.work };
        (search.clock, search.done, search.building) = (search.clock + clock, search.done + share, 0);
        search.pace.note(search.meter.work, search.done);
        if self.board.is_none()
            && search.pace.outlook == Outlook::Winning
            && search.meter.work >= search.head_start
        {
            search.head_start = search.longest_head_start.min(2 * search.meter.work + 1);
        }
    }

    /// Notes that there is a solution, though not one that ends the query.
    pub fn note_solution(&mut self) {
        if !std::mem::replace(&mut self.has_solution, true) {
            self.slots.retain(|slot| slot.term != Term::Existence);
        }
    }

    /// Takes back a strategy after its turn, and tells whether it has exhausted the scope.
    pub fn put_back(
        &mut self,
        job: Job,
        standing: Standing,
        report: Report,
        scope: Scope<'_>,
        aim: &Aim,
    ) -> bool {
        let Some(at) = self.slots.iter().position(|slot| slot.number == job.number) else { return false };
        let Slot { technique, term, .. } = self.slots[at];
        self.work += report.meter.work;
        match standing {
            // Until there is a solution, another technique may yet show that there is nothing to count.
            Standing::Running(outlook) if term == Term::Query && !self.has_solution => {
                self.slots[at].outlook = outlook.min(Outlook::Good);
            }
            Standing::Running(outlook) => self.slots[at].outlook = outlook,
            Standing::Waiting => {}
            Standing::Retired => {
                self.slots.remove(at);
                return false;
            }
            Standing::Exhausted if term == Term::Query || self.part + 1 == scope.parts.len() => return true,
            Standing::Exhausted => {
                self.slots.retain(|slot| slot.term == Term::Query);
                (self.part, self.board, self.search.is_on) = (self.part + 1, None, true);
                return false;
            }
            Standing::Superseded(strategy) => {
                self.slots.retain(|slot| slot.term == Term::Query);
                self.enrol(Slot::new(
                    technique,
                    if self.is_priced { Term::Bounding } else { term },
                    0,
                    strategy,
                ));
                self.search.is_on = matches!(aim, Aim::All) || scope.parts.len() > 1;
                return false;
            }
        }
        let (is_waiting, share) =
            (matches!(standing, Standing::Waiting), self.share(self.slots[at].outlook, term));
        self.slots.iter_mut().for_each(|slot| slot.is_waiting &= is_waiting);
        let slot = &mut self.slots[at];
        (slot.clock, slot.is_waiting) = (slot.clock + (report.meter.work + 1) as f64 / share, is_waiting);
        slot.strategy = Some((job.strategy, job.desk));
        report.fork.into_iter().for_each(|fork| self.enrol(Slot::new(technique, term, 0, fork)));
        false
    }
}
