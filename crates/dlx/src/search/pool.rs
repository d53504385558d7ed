//! One search on one or more threads.
//!
//! Each thread has a [`Searcher`], and works in slices of about a millisecond. Between slices it locks
//! the shared [`State`] to report, to look at the limits, to hand a branch to any thread that has run
//! out of work, and to see whether it is the turn of a rival in the [`Race`]. The branches are disjoint
//! subproblems, so no solution is seen twice.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::error::Error;
use super::limits::Stop;
use super::race::{Aim, Entrant, Race};
use super::searcher::Searcher;
use super::settings::{Reporter, Settings};
use super::stats::{Progress, Technique};
use crate::engine::Engine;
use crate::engine::path::Path;
use crate::engine::sink::{Sink, Visit};
use crate::engine::steps::Steps;
use crate::problem::{Scope, Subproblem};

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
    /// After about this much depth-first work in this run.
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
    OutOfWork,
    Stopped(Stop),
}

pub(crate) struct Pool {
    /// One for each thread that has taken part; the caller's is first.
    searchers: Vec<Searcher>,
    pub tally: Tally,
}

/// The part of the shared state that outlasts a run.
pub(crate) struct Tally {
    /// Subproblems that no thread has started; the last is next.
    queue: Vec<Subproblem>,
    pub solutions: u64,
    /// Nodes, those of anything else that works on the same query included.
    pub nodes: u64,
    /// The work of the depth-first search alone.
    work: u64,
    pub race: Race,
    /// What ended the search, if that has ended by itself.
    pub answered_by: Option<Technique>,
    pub reporter: Reporter,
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
        searcher.engines.load(scope.problem, settings.engine, settings.seed, &settings.tuning)?;
        let (queue, race) = (scope.parts.iter().rev().cloned().collect(), Race::new(aim, scope));
        let tally = Tally {
            queue,
            solutions: 0,
            nodes: 0,
            work: 0,
            race,
            answered_by: None,
            reporter: Reporter::default(),
        };
        Ok(Self { searchers: vec![searcher], tally })
    }

    pub fn engine(&self) -> Engine {
        self.searchers[0].engines.loaded()
    }

    pub fn threads(&self) -> usize {
        self.searchers.len()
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
            work: self.tally.work.saturating_add(goal.work),
        };
        let make = match visitors {
            Visitors::One(visit) => {
                return self.run_until(scope, settings, goal, &mut Sink::visiting(visit), None);
            }
            Visitors::Each(make) => Some(make),
            Visitors::None => None,
        };
        // Threads are only started for a search that has shown itself to be large.
        let solo = if settings.threads > 1 { settings.tuning.solo } else { u64::MAX };
        with_sink(make, |sink| {
            if self.tally.work < solo {
                let end =
                    self.run_until(scope, settings, Goal { work: goal.work.min(solo), ..goal }, sink, None);
                if end != End::OutOfWork || goal.work <= solo {
                    return end;
                }
            }
            self.searchers.resize_with(settings.threads, Searcher::default);
            self.run_until(scope, settings, goal, sink, Some(make))
        })
    }

    /// Works on the calling thread, and on the others too if `helpers` says how they get a sink.
    fn run_until(
        &mut self,
        scope: Scope<'_>,
        settings: &Settings,
        goal: Goal,
        sink: &mut Sink<'_>,
        helpers: Option<Option<&MakeVisit<'_>>>,
    ) -> End {
        let engine = self.engine();
        let busy = self.searchers.iter().filter(|searcher| searcher.is_busy()).count();
        let state = Mutex::new(State { tally: &mut self.tally, goal, end: None, busy, idle: 0 });
        let shared = Shared { scope, settings, state, changed: Condvar::new() };
        let (own, others) = self.searchers.split_first_mut().expect("a pool has a searcher");
        let mut threadless = Vec::new();
        match helpers {
            None => shared.work(0, own, sink),
            Some(make) => std::thread::scope(|threads| {
                let shared = &shared;
                for (searcher, number) in others.iter_mut().zip(1..) {
                    let left_over = searcher.is_busy().then(|| searcher.driver.path.clone());
                    let helper = std::thread::Builder::new().spawn_scoped(threads, move || {
                        if searcher.engines.loaded() == Engine::Auto {
                            let loaded =
                                searcher.engines.load(scope.problem, engine, settings.seed, &settings.tuning);
                            loaded.expect("the first searcher took the problem on this engine");
                        }
                        with_sink(make, |sink| shared.work(number, searcher, sink));
                    });
                    // Where the system has no thread to give, the search goes on with fewer.
                    if let (Err(_), Some(path)) = (helper, left_over) {
                        let mut state = shared.lock();
                        state.tally.queue.extend(path.remainder());
                        state.busy -= 1;
                        threadless.push(number);
                    }
                }
                shared.work(0, own, sink);
            }),
        }
        let State { end, busy, .. } = shared.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        threadless.into_iter().for_each(|number| self.searchers[number].abandon());
        let end = match end.expect("a thread that leaves says why") {
            End::Satisfied => End::Satisfied,
            end if end != End::Exhausted && (busy > 0 || !self.tally.queue.is_empty()) => end,
            // If it is a rival that has got to the end, what the others have left holds no solution.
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

fn with_sink<T>(make: Option<&MakeVisit<'_>>, action: impl FnOnce(&mut Sink<'_>) -> T) -> T {
    match make {
        Some(make) => action(&mut Sink::visiting(&mut *make())),
        None => action(&mut Sink::counting()),
    }
}

type Locked<'a, 'b> = MutexGuard<'a, State<'b>>;

impl<'a> Shared<'a> {
    fn lock(&self) -> Locked<'_, 'a> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, number: usize, searcher: &mut Searcher, sink: &mut Sink<'_>) {
        let _guard = WakeOthers(self);
        let mut state = self.lock();
        loop {
            if let Some(on_progress) = self.settings.on_progress.as_ref().filter(|_| number == 0)
                && let Some(progress) = state.progress_due(self.settings)
            {
                drop(state);
                on_progress(progress);
                state = self.lock();
            }
            if state.end.is_none() {
                state.end = state.reason_to_end(self.settings);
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
            state = if let Some(entrant) = state.tally.race.due(self.scope, self.settings) {
                self.give_turn(state, entrant, sink)
            } else if searcher.is_busy() || !state.tally.queue.is_empty() {
                self.search(state, searcher, sink)
            } else {
                state.idle += 1;
                state = self
                    .changed
                    .wait_timeout(state, Reporter::EVERY / 10)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
                state.idle -= 1;
                state
            };
        }
    }

    /// One slice of depth-first search, outside the lock.
    fn search(
        &self,
        mut state: Locked<'_, 'a>,
        searcher: &mut Searcher,
        sink: &mut Sink<'_>,
    ) -> Locked<'_, 'a> {
        let fresh = if searcher.is_busy() { None } else { state.tally.queue.pop() };
        state.busy += usize::from(fresh.is_some());
        (sink.found, sink.quota) = (0, state.goal.solutions - state.tally.solutions);
        // A thread that starts on a subproblem soon looks up again, in case others are waiting.
        let slice = self.settings.tuning.slice / if state.idle > 0 { 16 } else { 1 };
        let slice = slice.min(state.goal.work - state.tally.work).max(1);
        drop(state);

        let before = searcher.engines.meter();
        if let Some(part) = fresh {
            searcher.start(self.scope.problem, part);
        }
        let left = searcher.driver.path.share_left();
        searcher.advance(slice, sink);
        let share = left - searcher.driver.path.share_left();
        let after = searcher.engines.meter();

        let mut state = self.lock();
        state.tally.solutions += sink.found;
        state.tally.nodes += after.nodes - before.nodes;
        state.tally.work += after.work - before.work;
        state.busy -= usize::from(!searcher.is_busy());
        state.tally.race.note_search(after.work - before.work, share, sink.found);
        if sink.is_full() {
            state.end = Some(End::Satisfied);
        }
        state
    }

    /// One turn of a rival, outside the lock.
    fn give_turn(&self, state: Locked<'_, 'a>, mut entrant: Entrant, sink: &mut Sink<'_>) -> Locked<'_, 'a> {
        let wants_one = state.tally.race.wants_one();
        drop(state);
        // A solution from a rival would come again from the depth-first search, so a listing only notes that there is one.
        let mut witness = Sink::counting();
        (witness.quota, sink.found, sink.quota) = (1, 0, u64::MAX);
        match wants_one {
            true => entrant.take_turn(self.scope, self.settings, sink),
            false => entrant.take_turn(self.scope, self.settings, &mut witness),
        }

        let (mut state, technique) = (self.lock(), entrant.technique);
        state.tally.nodes += entrant.meter.nodes;
        state.tally.solutions += sink.found;
        let exhausted = state.tally.race.put_back(entrant, witness.found > 0, self.scope);
        if sink.is_full() || exhausted && state.end.is_none() {
            state.end = Some(if sink.is_full() { End::Satisfied } else { End::Exhausted });
            state.tally.answered_by = Some(technique);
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
    fn reason_to_end(&self, settings: &Settings) -> Option<End> {
        if self.tally.solutions >= self.goal.solutions {
            Some(End::Satisfied)
        } else if self.busy == 0 && self.tally.queue.is_empty() {
            Some(End::Exhausted)
        } else if let Err(stop) = settings.limits.check(self.tally.nodes) {
            Some(End::Stopped(stop))
        } else {
            (self.tally.work >= self.goal.work).then_some(End::OutOfWork)
        }
    }

    fn progress_due(&mut self, settings: &Settings) -> Option<Progress> {
        let Tally { race, solutions, nodes, reporter, .. } = self.tally;
        reporter.due(settings, || Progress::new(race.done, *solutions, *nodes))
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
