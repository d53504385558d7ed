//! The race: for as long as no solution is known, other ways to an answer take turns with the depth-first search.
//!
//! No way is best everywhere, and each can lose by orders of magnitude. So each rival earns a share of
//! the work that the depth-first search does. That is counted, not timed, so on one thread a run repeats exactly.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::entrants::{Dividing, Learning, Relaxing};
use super::restart::{self, Restarts};
use super::rival::{Rival, Standing, Turn};
use super::settings::{Method, Settings};
use super::stats::Technique;
use crate::engine::sink::Sink;
use crate::engine::steps::Meter;
use crate::engine::{Engine, Engines};
use crate::problem::{OptionId, Scope};
use crate::propagate::Constraints;

/// For each tick of depth-first search, restarts included, the other rivals get this many between them.
/// That keeps a race that the search wins within three times its own time.
const RIVALS: f64 = 1.7;
/// While the search looks like ending within this many times its work so far, they get a part of that.
const IN_SIGHT: f64 = 8.0;
const HELD_BACK: f64 = 1.0 / 16.0;
/// The weight of a rival that is struggling.
const STRUGGLING: f64 = 0.15;

/// What a search is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// One solution, from whoever finds it.
    One,
    /// The same, beside a caller that runs the relaxation itself.
    OneWithoutRelaxation,
    /// Every solution, so the rivals can only show that there is none.
    All,
}

pub(crate) struct Entrant {
    pub technique: Technique,
    rival: Box<dyn Rival>,
    /// The part of the scope that it works on, and the constraints of that.
    part: usize,
    constraints: Arc<OnceLock<Arc<Constraints>>>,
    /// How many of the options that are ruled out it has been told of, and those that are on their way to it or from it.
    told: usize,
    ruled_out: Vec<OptionId>,
    /// Its effort in the latest turn, and how it stood after that.
    pub meter: Meter,
    standing: Standing,
}

impl Entrant {
    pub fn take_turn(&mut self, scope: Scope<'_>, settings: &Settings, sink: &mut Sink<'_>) {
        let Self { rival, part, constraints, ruled_out, meter, .. } = self;
        let (problem, part, work) = (scope.problem, &scope.parts[*part], settings.tuning.slice);
        *meter = Meter::default();
        self.standing =
            rival.advance(Turn { problem, part, constraints, settings, work, meter, sink, ruled_out });
    }
}

/// An entrant's place in the race, which is empty while it has its turn.
struct Lane {
    technique: Technique,
    entrant: Option<Entrant>,
    /// Its weight in the sharing of the work, which for restarts is 0; and what it has earned and not spent.
    weight: f64,
    credit: f64,
    /// The credit that it needs for a turn. No rival is built before it has earned what that takes.
    needs: f64,
}

pub(crate) struct Race {
    aim: Aim,
    /// The part of the scope that the rivals work on: those before it have no solution.
    part: usize,
    lanes: Vec<Lane>,
    ruled_out: IndexSet<OptionId, foldhash::fast::FixedState>,
    is_over: bool,
    /// The work of the depth-first search, and the share of the tree that it has done.
    searched: u64,
    pub done: f64,
    /// Both of those at the latest doubling of the work, and whether the end was then in sight.
    earlier: (u64, f64),
    in_sight: bool,
    /// How long a tick of this search is, against those of the rivals.
    tick: f64,
}

impl Race {
    pub fn new(aim: Aim, scope: Scope<'_>) -> Self {
        let done = 1.0 - scope.parts.iter().map(|part| part.share).sum::<f64>();
        let (lanes, ruled_out) = (Vec::new(), IndexSet::default());
        Self {
            aim,
            part: 0,
            lanes,
            ruled_out,
            is_over: false,
            searched: 0,
            done,
            earlier: (0, done),
            in_sight: false,
            tick: 1.0,
        }
    }

    /// Whether the rivals' solutions are of any use.
    pub fn wants_one(&self) -> bool {
        self.aim != Aim::All
    }

    pub fn is_on(&self) -> bool {
        !self.is_over
    }

    /// Notes a slice of depth-first search, with the share of the tree that it did.
    pub fn note_search(&mut self, work: u64, share: f64, solutions: u64) {
        (self.searched, self.done) = (self.searched + work, self.done + share);
        if self.searched >= 2 * self.earlier.0 {
            let pace = (self.done - self.earlier.1) / (self.searched - self.earlier.0) as f64;
            self.in_sight = 1.0 - self.done < IN_SIGHT * pace * self.searched as f64;
            self.earlier = (self.searched, self.done);
        }
        self.pay(work);
        if solutions > 0 && !self.wants_one() {
            self.end();
        }
    }

    /// Gives the rivals what this much depth-first work earns them.
    fn pay(&mut self, work: u64) {
        // The longer that restarts fail, the less likely it is that there is anything to find.
        let restarts = if self.wants_one() {
            1.0 / f64::from(1 + (self.searched >> 22).max(1).ilog2() / 4)
        } else {
            0.0
        };
        let rivals = RIVALS * self.tick * (1.0 + restarts) * if self.in_sight { HELD_BACK } else { 1.0 };
        let weights: f64 = self.lanes.iter().map(|lane| lane.weight).sum();
        for lane in &mut self.lanes {
            lane.credit +=
                work as f64 * if lane.weight > 0.0 { rivals * lane.weight / weights } else { restarts };
        }
    }

    fn end(&mut self) {
        (self.is_over, self.lanes) = (true, Vec::new());
    }

    /// The rival that has earned the most, if any has earned a turn.
    pub fn due(&mut self, scope: Scope<'_>, settings: &Settings) -> Option<Entrant> {
        if self.is_over || self.searched < settings.tuning.restart && settings.only.is_none() {
            return None;
        }
        if self.lanes.is_empty() {
            self.line_up(scope, settings);
        }
        let head_start = settings.tuning.head_start / if self.wants_one() { 2 } else { 1 };
        let has_started = self.searched as f64 * self.tick >= head_start as f64;
        let is_ready = |lane: &&mut Lane| {
            let has_earned =
                lane.credit >= lane.needs && (has_started || lane.technique == Technique::Restarts);
            lane.entrant.is_some() && (has_earned || settings.only.is_some())
        };
        let lane = self.lanes.iter_mut().filter(is_ready).max_by(|a, b| a.credit.total_cmp(&b.credit))?;
        lane.needs = 0.0;
        let mut entrant = lane.entrant.take()?;
        entrant.ruled_out.extend(self.ruled_out.iter().skip(entrant.told));
        entrant.told = self.ruled_out.len();
        Some(entrant)
    }

    fn line_up(&mut self, scope: Scope<'_>, settings: &Settings) {
        let (problem, constraints) = (scope.problem, Arc::default());
        let building =
            (settings.tuning.building * (problem.entry_count() + problem.item_count()) as u64) as f64;
        let mut enter = |technique, rival: Box<dyn Rival>, weight: f64, needs: f64| {
            let (part, constraints, standing) = (self.part, Arc::clone(&constraints), Standing::Running);
            let entrant = Entrant {
                technique,
                rival,
                part,
                constraints,
                told: 0,
                ruled_out: Vec::new(),
                meter: Meter::default(),
                standing,
            };
            if settings.only.is_none_or(|only| only == technique) {
                self.lanes.push(Lane { technique, entrant: Some(entrant), weight, credit: 0.0, needs });
            }
        };
        if settings.engine == Engine::Auto && settings.method != Method::Search {
            // Sums matter most where items have multiplicities, and clauses matter least there.
            let has_sums = problem.items.iter().any(|item| item.hi > 1);
            // Where most items only say "at most once", the relaxation has room to spare and shows little.
            let is_loose = 2 * problem.items.iter().filter(|item| item.lo > 0).count() < problem.item_count();
            enter(Technique::Remainders, Box::<Dividing>::default(), 1.5, building / 4.0);
            enter(Technique::Learning, Box::<Learning>::default(), 1.0, building);
            if self.aim != Aim::OneWithoutRelaxation {
                enter(
                    Technique::Relaxation,
                    Box::<Relaxing>::default(),
                    if has_sums {
                        4.0
                    } else if is_loose {
                        STRUGGLING
                    } else {
                        0.6
                    },
                    building,
                );
            }
        }
        if self.aim != Aim::All {
            enter(
                Technique::Restarts,
                Box::<Restarts>::default(),
                0.0,
                restart::shortest(problem, &settings.tuning) as f64,
            );
        }
        (self.is_over, self.tick) = (self.lanes.is_empty(), Engines::tick(problem));
        self.pay(self.searched);
    }

    /// Takes back an entrant after its turn, and tells whether it has exhausted the last part.
    pub fn put_back(&mut self, mut entrant: Entrant, found: bool, scope: Scope<'_>) -> bool {
        if found && !self.wants_one() {
            self.end();
        }
        let Some(lane) = self
            .lanes
            .iter_mut()
            .find(|lane| lane.technique == entrant.technique && entrant.part == self.part)
        else {
            return false;
        };
        lane.credit -= entrant.meter.work as f64;
        match entrant.standing {
            Standing::Running | Standing::Struggling => {
                if entrant.standing == Standing::Struggling {
                    lane.weight = STRUGGLING;
                }
                let is_abreast = entrant.told == self.ruled_out.len();
                self.ruled_out.extend(entrant.ruled_out.drain(..));
                entrant.told = if is_abreast { self.ruled_out.len() } else { entrant.told };
                lane.entrant = Some(entrant);
            }
            Standing::Exhausted => {
                self.lanes.clear();
                self.ruled_out.clear();
                self.part += 1;
                self.is_over = self.part == scope.parts.len();
                return self.is_over;
            }
            Standing::Retired => lane.weight = 0.0,
        }
        false
    }
}
