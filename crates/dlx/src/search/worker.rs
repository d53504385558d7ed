//! What each thread of a search does.
//!
//! It has a [`Searcher`], and works in turns of about a millisecond. Between turns it locks
//! the shared [`State`] to report, to look at the limits, to hand a branch to any thread that has run
//! out of work, and to ask the schedule whose turn is next. The branches are disjoint
//! subproblems, so no solution is seen twice.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::gate::Gate;
use super::limits::Stop;
use super::pool::{End, Goal, Tally};
use super::schedule::{Job, Next};
use super::searcher::Searcher;
use super::settings::{Reporter, Settings};
use super::stats::{Progress, Technique};
use super::strategy::Aim;
use crate::engine::Engine;
use crate::engine::path::Path;
use crate::engine::sink::{Sink, Visit};
use crate::engine::steps::{Meter, Steps};
use crate::problem::{OptionId, Scope};
use crate::proof::Prover;
use crate::tuning::schedule::FILLING;

struct State<'a> {
    tally: &'a mut Tally,
    goal: Goal,
    end: Option<End>,
    /// Threads that have a subproblem, and threads that wait for one.
    busy: usize,
    idle: usize,
}

pub(super) struct Shared<'a> {
    scope: Scope<'a>,
    settings: &'a Settings,
    engine: Engine,
    aim: &'a Aim,
    state: Mutex<State<'a>>,
    changed: Condvar,
}

type Locked<'a, 'b> = MutexGuard<'a, State<'b>>;

impl<'a> Shared<'a> {
    /// `busy` threads have a subproblem from an earlier run.
    pub fn new(
        scope: Scope<'a>,
        settings: &'a Settings,
        engine: Engine,
        aim: &'a Aim,
        tally: &'a mut Tally,
        goal: Goal,
        busy: usize,
    ) -> Self {
        let state = Mutex::new(State { tally, goal, end: None, busy, idle: 0 });
        Self { scope, settings, engine, aim, state, changed: Condvar::new() }
    }

    /// Queues the work of a thread that could not be started.
    pub fn take_back(&self, path: &Path) {
        let mut state = self.lock();
        state.tally.queue.extend(path.remainder());
        state.busy -= 1;
    }

    /// Why the threads have left, and how many still have a subproblem.
    pub fn finish(self) -> (End, usize) {
        let State { end, busy, .. } = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        (end.expect("a thread that leaves says why"), busy)
    }

    fn lock(&self) -> Locked<'_, 'a> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts the gate between the depth-first search and whoever wants its solutions. A plain listing goes without.
    pub fn start(&self, number: usize, searcher: &mut Searcher, visit: Option<&mut Visit<'_>>) {
        let (&Self { scope, settings, aim, .. }, mut gate) = (self, Gate::default());
        match (aim.ranking(), visit) {
            (Some(ranking), _) => self.work(
                number,
                searcher,
                &mut Sink::visiting(&mut |options: &[OptionId]| {
                    ranking.offer(scope.problem, &scope.parts[0].forced, options, |it| {
                        gate.admit(scope, it, Technique::Search)
                    });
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
        let changes = || self.aim.ranking().map_or(0, |ranking| ranking.found().changes);
        let (left, earlier) = (searcher.driver.path.share_left(), changes());
        match &self.settings.prover {
            Some(prover) => searcher.advance_proving(slice, sink, self.scope.problem, prover),
            None => searcher.advance(slice, sink),
        }
        let (share, after) = (left - searcher.driver.path.share_left(), searcher.engines.meter());
        let meter = Meter { nodes: after.nodes - before.nodes, work: after.work - before.work };

        let mut state = self.lock();
        state.busy -= usize::from(!searcher.is_busy());
        state.tally.schedule.note_search(meter, share, sink.found, changes() - earlier > FILLING);
        state.note_turn(meter, sink.found, sink.is_full(), Technique::Search, self.aim);
        state
    }

    /// One turn of another technique, outside the lock.
    fn give_turn(&self, state: Locked<'_, 'a>, mut job: Job, sink: &mut Sink<'_>) -> Locked<'_, 'a> {
        drop(state);
        // Its solution would come again from the depth-first search, so a listing only notes that there is one.
        let mut witness = Sink::counting();
        (witness.quota, sink.found, sink.quota) = (1, 0, u64::MAX);
        let (standing, mut report) = match self.aim {
            Aim::All => job.run(self.scope, self.settings, self.aim, &mut witness),
            _ => job.run(self.scope, self.settings, self.aim, sink),
        };

        let (mut state, meter, technique) = (self.lock(), report.meter, report.by.unwrap_or(job.technique));
        let Tally { fraction, threads, schedule, count, symmetries, .. } = &mut *state.tally;
        (*fraction, *threads) = (report.fraction.unwrap_or(*fraction), report.threads.max(*threads));
        (*count, *symmetries) =
            (count.take().or(report.count.take()), symmetries.take().or(report.symmetries.take()));
        let has_solution = witness.found > 0 || report.has_solution && matches!(self.aim, Aim::All);
        let is_exhausted = schedule.put_back(job, standing, report, self.scope, self.aim);
        if has_solution {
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
        if ranking.cutoff().is_some_and(|cutoff| cutoff <= schedule.bound().max(ranking.floor))
            && self.end != Some(End::Exhausted)
        {
            (self.end, *answered_by) = (Some(End::Exhausted), Some(technique));
        }
    }

    fn reason_to_end(&self, settings: &Settings, aim: &Aim) -> Option<End> {
        let Tally { solutions, queue, meter, earlier, schedule, .. } = &*self.tally;
        if *solutions >= self.goal.solutions {
            return Some(End::Satisfied);
        } else if self.busy == 0 && queue.is_empty() {
            return Some(End::Exhausted);
        } else if let Err(stop) = settings.limits.allow(*earlier + *meter) {
            return Some(End::Stopped(stop));
        } else if settings.prover.as_ref().is_some_and(Prover::has_failed) {
            return Some(End::Stopped(Stop::Cancelled));
        } else if let Aim::Cheapest { ranking, is_last } = aim {
            // A gap that has closed is no stop, but a proof.
            let bound = schedule.bound().max(ranking.floor);
            if *is_last
                && ranking
                    .cutoff()
                    .is_some_and(|cost| cost > bound && settings.limits.is_within_gap(cost, bound))
            {
                return Some(End::Stopped(Stop::Gap));
            } else if ranking.found().news.as_ref().is_some_and(|news| !news.is_empty()) {
                return Some(End::Paused);
            }
        }
        (meter.work >= self.goal.work).then_some(End::Paused)
    }

    fn progress_due(&mut self, settings: &Settings, aim: &Aim) -> Option<Progress> {
        let Tally { schedule, solutions, meter, earlier, fraction, reporter, .. } = self.tally;
        reporter.due(settings, || {
            let progress =
                Progress::new(schedule.searched().max(*fraction), *solutions, earlier.nodes + meter.nodes);
            let Aim::Cheapest { ranking, is_last } = aim else { return progress };
            let (least, bound) =
                (ranking.least(), ranking.bound(if *is_last { schedule.bound() } else { i128::MIN }));
            let fraction =
                least.map_or(0.0, |least| 1.0 - (least - bound) as f64 / (least.abs() as f64).max(1.0));
            let (value, value_bound) = (least.map(|it| ranking.sign * it), Some(ranking.sign * bound));
            let [cost, bound] = [value, value_bound].map(|it| it?.try_into().ok());
            Progress { fraction, cost, bound, value, value_bound, ..progress }
        })
    }
}
