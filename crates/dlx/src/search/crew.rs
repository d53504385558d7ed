//! One search on one or more threads.
//!
//! Each thread has a [`Walk`], and searches in slices of about a millisecond. Between slices it
//! locks the [`Board`] to report, to look at the limits, and to hand a branch to any thread that
//! has run out of work. The branches are disjoint subproblems, so no solution is seen twice.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::path::Path;
use super::sink::{Sink, Visit};
use super::walk::Walk;
use crate::solver::Settings;
use crate::{Engine, Error, Problem, Progress, Scope, Stop, Subproblem};

/// The time between two progress reports.
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Makes a visitor for each thread.
pub(crate) type MakeVisit<'a> = dyn Fn() -> Box<Visit<'a>> + Sync + 'a;

/// Who gets the solutions.
pub(crate) enum Audience<'a> {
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
    /// After this many solutions in this run. Several threads may pass it a little.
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
    /// The goal's work was done.
    Tired,
    Stopped(Stop),
}

pub(crate) struct Crew<'a> {
    problem: &'a Problem,
    /// One for each thread that has taken part; the caller's is first.
    walks: Vec<Walk>,
    tally: Tally,
    /// The seed that every walk of this crew is loaded with.
    seed: Option<u64>,
}

/// The part of the board that outlasts a run.
#[derive(Default)]
pub(crate) struct Tally {
    /// Subproblems that no thread has started; the last is next.
    queue: Vec<Subproblem>,
    pub solutions: u64,
    /// Nodes, those of any other driver that works on the same query included.
    pub nodes: u64,
    work: u64,
    reported: Option<Instant>,
    fraction: f64,
}

struct Board<'a> {
    tally: &'a mut Tally,
    goal: Goal,
    end: Option<End>,
    /// Threads that have a subproblem, and threads that wait for one.
    busy: usize,
    idle: usize,
    /// The share of the tree that each thread has left.
    shares: Vec<f64>,
}

struct Shared<'a> {
    problem: &'a Problem,
    settings: &'a Settings,
    board: Mutex<Board<'a>>,
    news: Condvar,
}

impl<'a> Crew<'a> {
    /// `walk` brings its memory from an earlier search.
    pub fn new(
        scope: Scope<'a>,
        settings: &Settings,
        seed: Option<u64>,
        mut walk: Walk,
    ) -> Result<Self, Error> {
        walk.abandon();
        walk.engines.load(scope.problem, settings.engine, seed, &settings.tuning)?;
        let tally = Tally { queue: scope.parts.iter().rev().cloned().collect(), ..Tally::default() };
        Ok(Self { problem: scope.problem, walks: vec![walk], tally, seed })
    }

    pub fn engine(&self) -> Engine {
        self.walks[0].engines.loaded()
    }

    pub fn threads(&self) -> usize {
        self.walks.len()
    }

    pub fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }

    /// The first walk, for its memory, and what is left of the search.
    pub fn disband(mut self) -> (Walk, Leftover) {
        let busy = self.walks.iter_mut().filter(|walk| walk.is_busy());
        let paths = busy.map(|walk| std::mem::take(&mut walk.path)).collect();
        (self.walks.swap_remove(0), Leftover { paths, queue: self.tally.queue })
    }

    pub fn run(&mut self, settings: &Settings, goal: Goal, audience: Audience<'_>) -> End {
        let goal = Goal {
            solutions: self.tally.solutions.saturating_add(goal.solutions),
            work: self.tally.work.saturating_add(goal.work),
        };
        let make = match audience {
            Audience::One(visit) => return self.shift(settings, goal, &mut Sink::visiting(visit), None),
            Audience::Each(make) => Some(make),
            Audience::None => None,
        };
        // Threads are only started for a search that has shown itself to be large.
        let solo = if settings.threads > 1 { settings.tuning.solo } else { u64::MAX };
        with_sink(make, |sink| {
            if self.tally.work < solo {
                let end = self.shift(settings, Goal { work: goal.work.min(solo), ..goal }, sink, None);
                if end != End::Tired || goal.work <= solo {
                    return end;
                }
            }
            self.walks.resize_with(settings.threads, Walk::default);
            self.shift(settings, goal, sink, Some(make))
        })
    }

    /// Works on the calling thread, and on the others too if `helpers` says how they get a sink.
    fn shift(
        &mut self,
        settings: &Settings,
        goal: Goal,
        sink: &mut Sink<'_>,
        helpers: Option<Option<&MakeVisit<'_>>>,
    ) -> End {
        let (engine, seed) = (self.engine(), self.seed);
        let shares = match settings.on_progress {
            Some(_) => self.walks.iter().map(|walk| walk.path.share_left()).collect(),
            None => Vec::new(),
        };
        let busy = self.walks.iter().filter(|walk| walk.is_busy()).count();
        let board = Mutex::new(Board { tally: &mut self.tally, goal, end: None, busy, idle: 0, shares });
        let shared = Shared { problem: self.problem, settings, board, news: Condvar::new() };
        let (own, others) = self.walks.split_first_mut().expect("a crew has a walk");
        let mut unstaffed = Vec::new();
        match helpers {
            None => shared.work(0, own, sink),
            Some(make) => std::thread::scope(|threads| {
                let shared = &shared;
                for (walk, number) in others.iter_mut().zip(1..) {
                    let left_over = walk.is_busy().then(|| walk.path.clone());
                    let helper = std::thread::Builder::new().spawn_scoped(threads, move || {
                        if walk.engines.loaded() == Engine::Auto {
                            let loaded = walk.engines.load(shared.problem, engine, seed, &settings.tuning);
                            loaded.expect("the first walk took the problem on this engine");
                        }
                        with_sink(make, |sink| shared.work(number, walk, sink));
                    });
                    // Where the system has no thread to give, the search goes on with fewer.
                    if let (Err(_), Some(path)) = (helper, left_over) {
                        let mut board = shared.lock();
                        board.tally.queue.extend(path.remainder());
                        board.busy -= 1;
                        unstaffed.push(number);
                    }
                }
                shared.work(0, own, sink);
            }),
        }
        for number in unstaffed {
            self.walks[number].abandon();
        }
        let board = shared.board.into_inner().unwrap_or_else(PoisonError::into_inner);
        match board.end {
            Some(End::Satisfied) => End::Satisfied,
            _ if board.busy == 0 && board.tally.queue.is_empty() => End::Exhausted,
            end => end.expect("threads leave work undone only when told to"),
        }
    }
}

fn with_sink<T>(make: Option<&MakeVisit<'_>>, action: impl FnOnce(&mut Sink<'_>) -> T) -> T {
    match make {
        Some(make) => action(&mut Sink::visiting(&mut *make())),
        None => action(&mut Sink::counting()),
    }
}

impl<'a> Shared<'a> {
    fn lock(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, number: usize, walk: &mut Walk, sink: &mut Sink<'_>) {
        let _guard = WakeOthers(self);
        let mut board = self.lock();
        loop {
            if number == 0 {
                board.report(self.settings);
            }
            if board.end.is_none() {
                board.end = board.reason_to_end(self.settings);
            }
            if board.end.is_some() {
                return;
            }
            let mut fresh = None;
            if !walk.is_busy() {
                fresh = board.tally.queue.pop();
                if fresh.is_none() {
                    board.idle += 1;
                    board =
                        self.news.wait_timeout(board, REPORT_EVERY).unwrap_or_else(PoisonError::into_inner).0;
                    board.idle -= 1;
                    continue;
                }
                board.busy += 1;
            }
            while board.idle > board.tally.queue.len()
                && let Some(branch) = walk.path.donate()
            {
                board.tally.queue.push(branch);
                self.news.notify_one();
            }
            if let Some(share) = board.shares.get_mut(number) {
                *share = fresh.as_ref().map_or_else(|| walk.path.share_left(), Subproblem::share);
            }
            (sink.found, sink.quota) = (0, board.goal.solutions - board.tally.solutions);
            // A thread that starts on a subproblem soon looks up again, in case others are waiting.
            let slice = self.settings.tuning.slice / if board.idle > 0 { 16 } else { 1 };
            let slice = slice.min(board.goal.work - board.tally.work).max(1);
            drop(board);

            let before = walk.engines.steps().meter();
            if let Some(part) = fresh {
                walk.start(self.problem, part);
            }
            walk.advance(slice, sink);
            let after = walk.engines.steps().meter();

            board = self.lock();
            board.tally.solutions += sink.found;
            board.tally.nodes += after.nodes - before.nodes;
            board.tally.work += after.work - before.work;
            board.busy -= usize::from(!walk.is_busy());
            if let Some(share) = board.shares.get_mut(number) {
                *share = walk.path.share_left();
            }
            if sink.is_full() {
                board.end = Some(End::Satisfied);
            }
        }
    }
}

/// Tells the other threads when one leaves, above all if it leaves because a visitor panicked.
struct WakeOthers<'a, 'b>(&'a Shared<'b>);

impl Drop for WakeOthers<'_, '_> {
    fn drop(&mut self) {
        let mut board = self.0.lock();
        board.end.get_or_insert(End::Stopped(Stop::Cancelled));
        if board.idle > 0 {
            self.0.news.notify_all();
        }
    }
}

impl Board<'_> {
    fn reason_to_end(&self, settings: &Settings) -> Option<End> {
        if self.tally.solutions >= self.goal.solutions {
            Some(End::Satisfied)
        } else if self.busy == 0 && self.tally.queue.is_empty() {
            Some(End::Exhausted)
        } else if let Err(stop) = settings.limits.check(self.tally.nodes) {
            Some(End::Stopped(stop))
        } else {
            (self.tally.work >= self.goal.work).then_some(End::Tired)
        }
    }

    fn report(&mut self, settings: &Settings) {
        let shares = &self.shares;
        self.tally.report(settings, |queue| {
            1.0 - queue.iter().map(Subproblem::share).sum::<f64>() - shares.iter().sum::<f64>()
        });
    }
}

impl Tally {
    /// Reports progress if that is due. The fraction never falls, whichever driver gives it.
    pub fn report(&mut self, settings: &Settings, fraction: impl FnOnce(&[Subproblem]) -> f64) {
        let Some(on_progress) = &settings.on_progress else { return };
        if self.reported.get_or_insert_with(Instant::now).elapsed() >= REPORT_EVERY {
            self.reported = Some(Instant::now());
            self.fraction = fraction(&self.queue).clamp(self.fraction, 1.0);
            on_progress(Progress { fraction: self.fraction, solutions: self.solutions, nodes: self.nodes });
        }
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
