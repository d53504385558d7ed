//! One search, which can be paused and taken up again, on one or more threads. What a thread does is in [`super::worker`].

use super::error::Error;
use super::limits::Stop;
use super::schedule::Schedule;
use super::searcher::Searcher;
use super::settings::{Reporter, Settings};
use super::stats::Technique;
use super::strategy::{Aim, Evidence};
use super::worker::Shared;
use crate::engine::path::Path;
use crate::engine::sink::Visit;
use crate::engine::steps::Meter;
use crate::engine::{Engine, Engines};
use crate::problem::{Count, Scope, Subproblem};
use crate::symmetry::Order;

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
    pub(super) queue: Vec<Subproblem>,
    pub solutions: u64,
    /// The effort of every technique, and the nodes that the query had taken before.
    pub(super) meter: Meter,
    pub earlier: Meter,
    pub schedule: Schedule,
    /// The fraction done, by a technique that knows it better than the depth-first search; and the most threads that one has used.
    pub(super) fraction: f64,
    pub(super) threads: usize,
    /// What ended the search, if that has ended by itself.
    pub answered_by: Option<Technique>,
    /// What techniques have found out: the count, and the number of symmetries.
    pub count: Option<Count>,
    pub(super) symmetries: Option<Order>,
    pub(super) reporter: Reporter,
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
            earlier: Meter::default(),
            schedule: Schedule::new(scope, settings, &aim, engine),
            fraction: 0.0,
            threads: 1,
            answered_by: None,
            count: None,
            symmetries: None,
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
    pub fn bound(&self) -> i128 {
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

    /// The solutions that are not in the [`remainder`](Self::remainder).
    pub fn count(&self) -> Count {
        self.tally.count.clone().unwrap_or(self.tally.solutions.into())
    }

    /// What is left of the search.
    pub fn remainder(&self) -> Vec<Subproblem> {
        let busy = self.searchers.iter().filter(|searcher| searcher.is_busy());
        let paths = busy.map(|searcher| searcher.driver.path.clone()).collect();
        Leftover { paths, queue: self.tally.queue.clone() }.subproblems()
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
        let has_helpers = settings.threads > 1;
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
        let shared = Shared::new(scope, settings, self.engine, &self.aim, &mut self.tally, goal, busy);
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
                        shared.take_back(&path);
                        threadless.push(number);
                    }
                }
                shared.start(0, own, visit);
            }),
        }
        let (end, busy) = shared.finish();
        threadless.into_iter().for_each(|number| self.searchers[number].abandon());
        let end = match end {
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
