//! One search on one or more threads.
//!
//! Each thread has a [`Searcher`], and works in turns of about a millisecond. Between turns it locks
//! the shared [`State`] to report, to look at the limits, to hand a branch to any thread that has run
//! out of work, and to ask the [`Schedule`] whose turn is next. The branches are disjoint
//! subproblems, so no solution is seen twice.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::error::Error;
use super::gate::Gate;
use super::limits::Stop;
use super::schedule::{Job, Next, Schedule};
use super::searcher::Searcher;
use super::settings::{Reporter, Settings};
use super::stats::{Progress, Technique};
use super::strategy::{Aim, Evidence};
use crate::engine::path::Path;
use crate::engine::sink::{Sink, Visit};
use crate::engine::steps::{Meter, Steps};
use crate::engine::{Engine, Engines};
use crate::problem::{OptionId, Scope, Subproblem};

/// Makes a visitor for each thread.
pub(crate) type MakeVisit<'a> = dyn Fn() -> Box<Visit<'a>> + Sync + 'a;

/// Who gets the solutions.
pub(crate) enum Visitors<'a> {
    /// No one: they are only counted.
    None,
    /// One visitor, which keeps the search on the calling thread.
    One(&'a mut Visit<'a>),
    /// A visitor for each thread.
    Each(&'a MakeVisit<'a>),
}

/// When a run should end although the search is not exhausted.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// After this many solutions in this run, or a few more.
    pub solutions: u64,
    /// After about this much work in this run.
    pub work: u64,
}

impl Goal {
    pub const ALL: Self = Self { solutions: u64::MAX, work: u64::MAX };
}

/// How a run ended. After any but the first, another run carries on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exhausted,
    /// The goal's solutions were found, or a visitor had enough.
    Satisfied,
    /// The goal's work is done, or there is a better solution to show.
    Paused,
    Stopped(Stop),
}

pub(crate) struct Pool {
    /// One for each thread that has taken part; the caller's is first.
    searchers: Vec<Searcher>,
    engine: Engine,
    aim: Aim,
    pub tally: Tally,
}

/// The part of the shared state that outlasts a run.
pub(crate) struct Tally {
    /// Subproblems that no thread has started; the last is next.
    queue: Vec<Subproblem>,
    pub solutions: u64,
    /// The effort of every technique, and the nodes that the query had taken before.
    meter: Meter,
    pub earlier_nodes: u64,
    pub schedule: Schedule,
    /// The fraction done, by a technique that knows it better than the depth-first search; and the most threads that one has used.
    fraction: f64,
    threads: usize,
    /// What ended the search, if that has ended by itself.
    pub answered_by: Option<Technique>,
    reporter: Reporter,
}

struct State<'a> {
    tally: &'a mut Tally,
    goal: Goal,
    end: Option<End>,
    /// Threads that have a subproblem, and threads that wait for one.
    busy: usize,
    idle: usize,
}

struct Shared<'a> {
    scope: Scope<'a>,
    settings: &'a Settings,
    engine: Engine,
    aim: &'a Aim,
    state: Mutex<State<'a>>,
    changed: Condvar,
}

impl Pool {
    /// `searcher` brings its memory from an earlier search.
    pub fn new(
        scope: Scope<'_>,
        settings: &Settings,
        aim: Aim,
        mut searcher: Searcher,
    ) -> Result<Self, Error> {
        searcher.abandon();
        // The cheapest are mostly found without the engine.
        searcher.is_loaded = aim.ranking().is_none();
        let engine = if searcher.is_loaded {
            searcher.engines.load(scope.problem, settings.engine, settings.seed, &settings.tuning)?;
            searcher.engines.loaded()
        } else {
            Engines::pick(scope.problem, settings.engine)?
        };
        let tally = Tally {
            queue: scope.parts.iter().rev().cloned().collect(),
            solutions: 0,
            meter: Meter::default(),
            earlier_nodes: 0,
            schedule: Schedule::new(scope, settings, &aim, engine),
            fraction: 0.0,
            threads: 1,
            answered_by: None,
            reporter: Reporter::default(),
        };
        Ok(Self { searchers: vec![searcher], engine, aim, tally })
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    pub fn aim(&self) -> &Aim {
        &self.aim
    }

    pub fn threads(&self) -> usize {
        self.searchers.len().max(self.tally.threads)
    }

    pub fn meter(&self) -> Meter {
        self.tally.meter
    }

    /// No wanted solution that has yet to be found costs less.
    pub fn bound(&self) -> u128 {
        self.tally.schedule.bound()
    }

    /// Takes what is known of why there is no solution.
    pub fn evidence(&self) -> Evidence {
        self.tally
            .schedule
            .board
            .as_ref()
            .map_or_else(Evidence::default, |board| std::mem::take(&mut board.facts().evidence))
    }

    /// The first searcher, for its memory, and what is left of the search.
    pub fn finish(mut self) -> (Searcher, Leftover) {
        let busy = self.searchers.iter_mut().filter(|searcher| searcher.is_busy());
        let paths = busy.map(|searcher| std::mem::take(&mut searcher.driver.path)).collect();
        (self.searchers.swap_remove(0), Leftover { paths, queue: self.tally.queue })
    }

    /// Searches on in the scope that the pool was made for.
    pub fn run(&mut self, scope: Scope<'_>, settings: &Settings, goal: Goal, visitors: Visitors<'_>) -> End {
        let goal = Goal {
            solutions: self.tally.solutions.saturating_add(goal.solutions),
            work: self.tally.meter.work.saturating_add(goal.work),
        };
        let make = match visitors {
            Visitors::One(visit) => {
                return self.run_until(scope, settings, goal, Some(visit), None);
            }
            Visitors::Each(make) => Some(make),
            Visitors::None => None,
        };
        // Threads are only started for a search that has shown itself to be large.
        let has_helpers = settings.threads > 1 && !self.tally.schedule.is_closed;
        let (solo, mut visit) =
            (if has_helpers { settings.tuning.solo } else { u64::MAX }, make.map(|make| make()));
        if self.tally.meter.work < solo {
            let end = self.run_until(
                scope,
                settings,
                Goal { work: goal.work.min(solo), ..goal },
                visit.as_deref_mut(),
                None,
            );
            if end != End::Paused || goal.work <= solo || self.tally.meter.work < solo {
                return end;
            }
        }
        self.searchers.resize_with(settings.threads.max(self.searchers.len()), Searcher::default);
        self.run_until(scope, settings, goal, visit.as_deref_mut(), Some(make))
    }

    /// Works on the calling thread, and on the others too if `helpers` says how they get a visitor.
    fn run_until(
        &mut self,
        scope: Scope<'_>,
        settings: &Settings,
        goal: Goal,
        visit: Option<&mut Visit<'_>>,
        helpers: Option<Option<&MakeVisit<'_>>>,
    ) -> End {
        let busy = self.searchers.iter().filter(|searcher| searcher.is_busy()).count();
        let state = Mutex::new(State { tally: &mut self.tally, goal, end: None, busy, idle: 0 });
        let shared =
            Shared { scope, settings, engine: self.engine, aim: &self.aim, state, changed: Condvar::new() };
        let (own, others) = self.searchers.split_first_mut().expect("a pool has a searcher");
        let mut threadless = Vec::new();
        match helpers {
            None => shared.start(0, own, visit),
            Some(make) => std::thread::scope(|threads| {
                let shared = &shared;
                for (searcher, number) in others.iter_mut().zip(1..) {
                    let left_over = searcher.is_busy().then(|| searcher.driver.path.clone());
                    let helper = std::thread::Builder::new().spawn_scoped(threads, move || {
                        shared.start(number, searcher, make.map(|make| make()).as_deref_mut());
                    });
                    // Where the system has no thread to give, the search goes on with fewer.
                    if let (Err(_), Some(path)) = (helper, left_over) {
                        let mut state = shared.lock();
                        state.tally.queue.extend(path.remainder());
                        state.busy -= 1;
                        threadless.push(number);
                    }
                }
                shared.start(0, own, visit);
            }),
        }
        let State { end, busy, .. } = shared.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        threadless.into_iter().for_each(|number| self.searchers[number].abandon());
        let end = match end.expect("a thread that leaves says why") {
            End::Satisfied => End::Satisfied,
            end if end != End::Exhausted && (busy > 0 || !self.tally.queue.is_empty()) => end,
            // If it is another technique that has got to the end, what the search has left holds no solution.
            _ => {
                self.tally.queue.clear();
                self.searchers.iter_mut().for_each(Searcher::abandon);
                End::Exhausted
            }
        };
        if matches!(end, End::Satisfied | End::Exhausted) {
            self.tally.answered_by.get_or_insert(Technique::Search);
        }
        end
    }
}

type Locked<'a, 'b> = MutexGuard<'a, State<'b>>;

impl<'a> Shared<'a> {
    fn lock(&self) -> Locked<'_, 'a> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts the gate between the depth-first search and whoever wants its solutions. A plain listing goes without.
    fn start(&self, number: usize, searcher: &mut Searcher, visit: Option<&mut Visit<'_>>) {
        let (&Self { scope, settings, aim, .. }, mut gate) = (self, Gate::default());
        match (aim.ranking(), visit) {
            (Some(ranking), _) => self.work(
                number,
                searcher,
                &mut Sink::visiting(&mut |options: &[OptionId]| {
                    ranking.offer(scope.problem, options, || gate.admit(scope, options, Technique::Search));
                    ControlFlow::Continue(())
                }),
            ),
            (None, Some(visit)) => self.work(
                number,
                searcher,
                &mut Sink::visiting(&mut |options: &[OptionId]| {
                    if !(settings.is_plain() && matches!(aim, Aim::All)) {
                        gate.admit(scope, options, Technique::Search);
                    }
                    visit(options)
                }),
            ),
            (None, None) => self.work(number, searcher, &mut Sink::counting()),
        }
    }

    fn work(&self, number: usize, searcher: &mut Searcher, sink: &mut Sink<'_>) {
        let _guard = WakeOthers(self);
        let mut state = self.lock();
        loop {
            if let Some(on_progress) = self.settings.on_progress.as_ref().filter(|_| number == 0)
                && let Some(progress) = state.progress_due(self.settings, self.aim)
            {
                drop(state);
                on_progress(progress);
                state = self.lock();
            }
            if state.end.is_none() {
                state.end = state.reason_to_end(self.settings, self.aim);
            }
            if state.end.is_some() {
                return;
            }
            while state.idle > state.tally.queue.len()
                && let Some(branch) = searcher.driver.path.donate()
            {
                reached!("work sharing");
                state.tally.queue.push(branch);
                self.changed.notify_one();
            }
            let can_search = searcher.is_busy() || !state.tally.queue.is_empty();
            state = match state.tally.schedule.next(self.scope, self.settings, self.aim, can_search) {
                Next::Search(most) => self.search(state, searcher, sink, most),
                Next::Other(job) => self.give_turn(state, job, sink),
                Next::Nobody => {
                    state.idle += 1;
                    let woken = self.changed.wait_timeout(state, Reporter::EVERY / 10);
                    state = woken.unwrap_or_else(PoisonError::into_inner).0;
                    state.idle -= 1;
                    state
                }
            };
        }
    }

    /// One slice of depth-first search, outside the lock.
    fn search(
        &self,
        mut state: Locked<'_, 'a>,
        searcher: &mut Searcher,
        sink: &mut Sink<'_>,
        most: u64,
    ) -> Locked<'_, 'a> {
        let fresh = if searcher.is_busy() { None } else { state.tally.queue.pop() };
        state.busy += usize::from(fresh.is_some());
        (sink.found, sink.quota) = (0, state.goal.solutions - state.tally.solutions);
        // A thread that starts on a subproblem soon looks up again, in case others are waiting.
        let slice = self.settings.tuning.slice / if state.idle > 0 { 16 } else { 1 };
        let slice = slice.min(state.goal.work - state.tally.meter.work).min(most).max(1);
        drop(state);

        if !std::mem::replace(&mut searcher.is_loaded, true) {
            let loaded = searcher.engines.load(
                self.scope.problem,
                self.engine,
                self.settings.seed,
                &self.settings.tuning,
            );
            loaded.expect("the engine has been picked for this problem");
        }
        let before = searcher.engines.meter();
        if let Some(part) = fresh {
            searcher.start(self.scope.problem, part);
        }
        let left = searcher.driver.path.share_left();
        searcher.advance(slice, sink);
        let (share, after) = (left - searcher.driver.path.share_left(), searcher.engines.meter());
        let meter = Meter { nodes: after.nodes - before.nodes, work: after.work - before.work };

        let mut state = self.lock();
        state.busy -= usize::from(!searcher.is_busy());
        state.tally.schedule.note_search(meter, share);
        state.note_turn(meter, sink.found, sink.is_full(), Technique::Search, self.aim);
        state
    }

    /// One turn of another technique, outside the lock.
    fn give_turn(&self, state: Locked<'_, 'a>, mut job: Job, sink: &mut Sink<'_>) -> Locked<'_, 'a> {
        drop(state);
        // Its solution would come again from the depth-first search, so a listing only notes that there is one.
        let mut witness = Sink::counting();
        (witness.quota, sink.found, sink.quota) = (1, 0, u64::MAX);
        let (standing, report) = match self.aim {
            Aim::All => job.run(self.scope, self.settings, self.aim, &mut witness),
            _ => job.run(self.scope, self.settings, self.aim, sink),
        };

        let (mut state, meter, technique) = (self.lock(), report.meter, report.by.unwrap_or(job.technique));
        let Tally { fraction, threads, schedule, .. } = &mut *state.tally;
        (*fraction, *threads) = (report.fraction.unwrap_or(*fraction), report.threads.max(*threads));
        let is_exhausted = schedule.put_back(job, standing, report, self.scope, self.aim);
        if witness.found > 0 {
            schedule.note_solution();
        }
        state.note_turn(meter, sink.found, sink.is_full(), technique, self.aim);
        if is_exhausted && state.end.is_none_or(|end| !matches!(end, End::Satisfied | End::Exhausted)) {
            (state.end, state.tally.answered_by) = (Some(End::Exhausted), Some(technique));
        }
        if state.idle > 0 {
            self.changed.notify_all();
        }
        state
    }
}

/// Tells the other threads when one leaves, above all if it leaves because a visitor panicked.
struct WakeOthers<'a, 'b>(&'a Shared<'b>);

impl Drop for WakeOthers<'_, '_> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.end.get_or_insert(End::Stopped(Stop::Cancelled));
        if state.idle > 0 {
            self.0.changed.notify_all();
        }
    }
}

impl State<'_> {
    fn note_turn(&mut self, meter: Meter, found: u64, is_satisfied: bool, technique: Technique, aim: &Aim) {
        let Tally { meter: total, solutions, schedule, answered_by, .. } = &mut *self.tally;
        *total = Meter { nodes: total.nodes + meter.nodes, work: total.work + meter.work };
        let Some(ranking) = aim.ranking() else {
            *solutions += found;
            if found > 0 && matches!(aim, Aim::All) {
                schedule.note_solution();
            }
            if is_satisfied {
                (self.end, *answered_by) = (Some(End::Satisfied), Some(technique));
            }
            return;
        };
        if ranking.least().is_some() {
            schedule.note_solution();
        }
        if ranking.cutoff().is_some_and(|cutoff| cutoff <= schedule.bound())
            && self.end != Some(End::Exhausted)
        {
            (self.end, *answered_by) = (Some(End::Exhausted), Some(technique));
        }
    }

    fn reason_to_end(&self, settings: &Settings, aim: &Aim) -> Option<End> {
        let Tally { solutions, queue, meter, earlier_nodes, schedule, .. } = &*self.tally;
        if *solutions >= self.goal.solutions {
            return Some(End::Satisfied);
        } else if self.busy == 0 && queue.is_empty() {
            return Some(End::Exhausted);
        } else if let Err(stop) = settings.limits.check(earlier_nodes + meter.nodes) {
            return Some(End::Stopped(stop));
        } else if let Aim::Cheapest { ranking, is_last } = aim {
            if *is_last
                && ranking.cutoff().is_some_and(|cost| settings.limits.is_within_gap(cost, schedule.bound()))
            {
                return Some(End::Stopped(Stop::Gap));
            } else if ranking.found().news.as_ref().is_some_and(|news| !news.is_empty()) {
                return Some(End::Paused);
            }
        }
        (meter.work >= self.goal.work).then_some(End::Paused)
    }

    fn progress_due(&mut self, settings: &Settings, aim: &Aim) -> Option<Progress> {
        let Tally { schedule, solutions, meter, earlier_nodes, fraction, reporter, .. } = self.tally;
        reporter.due(settings, || {
            let progress =
                Progress::new(schedule.searched().max(*fraction), *solutions, *earlier_nodes + meter.nodes);
            let Aim::Cheapest { ranking, is_last } = aim else { return progress };
            let cost = ranking.least();
            let bound = if *is_last { schedule.bound().min(cost.unwrap_or(u128::MAX)) } else { 0 };
            let fraction = cost.map_or(0.0, |cost| bound as f64 / (cost as f64).max(1.0));
            Progress { fraction, cost, bound: Some(bound), ..progress }
        })
    }
}

/// What a search had left to do when it ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leftover {
    paths: Vec<Path>,
    queue: Vec<Subproblem>,
}

impl Leftover {
    /// The smallest pieces come first, so that a resumed search clears them before it makes more.
    pub fn subproblems(&self) -> Vec<Subproblem> {
        let started = self.paths.iter().flat_map(Path::remainder);
        started.chain(self.queue.iter().rev().cloned()).collect()
    }
}
