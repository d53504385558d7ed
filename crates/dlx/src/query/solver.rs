//! The settings of a search, and the queries that visit solutions one by one.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use crate::engine::{Engine, Searcher, Steps, Visit};
use crate::portfolio::StandardPortfolio;
use crate::problem::{Name, Names, OptionId, Scope, Subject, Subproblem};
use crate::search::{
    Aim, End, Error, Evidence, Goal, Leftover, Limits, Method, Progress, Search, Settings, Stats,
    Visitors,
};
use crate::symmetry::Order;
use crate::tuning::Tuning;

/// The memory that a solver may take for its tables, unless it is told otherwise.
const DEFAULT_MEMORY: usize = 1 << 30;
/// A solver takes no more threads than this, whatever it is told.
const MOST_THREADS: usize = 1 << 12;

/// Answers queries about problems.
///
/// It holds the settings, and the memory that one query leaves for the next, so a batch should use
/// one solver for all its problems. Each query takes a `&Problem`, or a [`Scope`] with assumptions. It also takes a
/// [`&Model`](crate::Model), and then gives solutions as the payloads of their options.
///
/// A solver prepares a problem once. For as long as its queries are about that same problem, under any assumptions, each
/// costs only the applying of those and the search. The answers are those of a fresh solver.
///
/// ```
/// use std::time::Duration;
/// use dlx_solver::{Builder, Limits, Solver, Subproblem};
///
/// let mut builder = Builder::new();
/// let [a, b] = [builder.primary(), builder.primary()];
/// let both = builder.option([a, b])?;
/// builder.option([a])?;
/// builder.option([b])?;
/// let problem = builder.build();
///
/// let mut solver = Solver::new();
/// solver.set_threads(2).set_limits(Limits::new().deadline_in(Duration::from_secs(60)));
/// assert_eq!(solver.count(&problem)?, 2);
/// assert_eq!(solver.count(problem.assuming(&Subproblem::new().forbid([both])))?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Every query fails with [`Error::Stopped`] if it reaches one of the [`Limits`], so a search that
/// was cut short cannot be mistaken for an answer. (Once [`cheapest`](Self::cheapest) has a solution,
/// it gives the best so far instead, marked as such.) The other errors come from faulty assumptions
/// or from a forced engine that cannot take the problem, and arise before any searching.
pub struct Solver {
    pub(crate) settings: Settings,
    pub(crate) stats: Stats,
    pub(crate) portfolio: Arc<StandardPortfolio>,
    /// The engine of the latest query, which still holds its problem.
    spare: Option<Box<Searcher>>,
    /// What the latest query had left to do, if it can be carried on.
    leftover: Option<Leftover>,
    /// Why the latest search found nothing.
    pub(crate) evidence: Evidence,
    pub(crate) symmetries: Option<Order>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver with the automatic engine, one thread and no limits.
    pub fn new() -> Self {
        let settings = Settings {
            engine: Engine::Auto,
            threads: 1,
            limits: Limits::new(),
            seed: None,
            method: Method::Auto,
            memory: DEFAULT_MEMORY,
            on_progress: None,
            tuning: Tuning::default(),
        };
        Self::with_settings(settings, Arc::default())
    }

    fn with_settings(settings: Settings, portfolio: Arc<StandardPortfolio>) -> Self {
        Self {
            settings,
            stats: Stats::default(),
            portfolio,
            spare: None,
            leftover: None,
            evidence: Evidence::default(),
            symmetries: None,
        }
    }

    /// Forces an engine. One that cannot take a problem gives [`Error::Unfit`].
    pub fn set_engine(&mut self, engine: Engine) -> &mut Self {
        self.settings.engine = engine;
        self
    }

    /// The engine that is set.
    pub fn engine(&self) -> Engine {
        self.settings.engine
    }

    /// Lets [`first`](Self::first), the counts, [`cheapest`](Self::cheapest) and [`par_for_each`](Self::par_for_each) use up to
    /// this many threads, once a search has run for about a millisecond. 0 means one for each core.
    pub fn set_threads(&mut self, threads: usize) -> &mut Self {
        self.settings.threads = match threads {
            _ if cfg!(target_family = "wasm") => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads.min(MOST_THREADS),
        };
        self
    }

    /// Sets what stops a query early.
    pub fn set_limits(&mut self, limits: Limits) -> &mut Self {
        self.settings.limits = limits;
        self
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.settings.limits
    }

    /// Tries options in a random order drawn from the seed, for varied solutions; `None` tries them
    /// in the order they were added. For *uniformly* random solutions see [`sample`](Self::sample).
    pub fn set_seed(&mut self, seed: Option<u64>) -> &mut Self {
        self.settings.seed = seed;
        self
    }

    /// The seed that is set.
    pub fn seed(&self) -> Option<u64> {
        self.settings.seed
    }

    /// Sets how [`count`](Self::count) counts.
    pub fn set_method(&mut self, method: Method) -> &mut Self {
        self.settings.method = method;
        self
    }

    /// The method that is set.
    pub fn method(&self) -> Method {
        self.settings.method
    }

    /// Whether an engine is forced, or the method is [`Method::Search`]. The search is then just what those name, and a
    /// puzzle's encoding takes no shortcut before it.
    pub fn is_plain(&self) -> bool {
        self.settings.is_plain()
    }

    /// Bounds the table of remembered counts, and the open cases of a search by symmetry. The default is 1 GiB, taken only as it is needed.
    pub fn set_memory(&mut self, bytes: usize) -> &mut Self {
        self.settings.memory = bytes;
        self
    }

    /// Calls `on_progress` about ten times a second while a query searches, on the calling thread.
    /// No lock is held meanwhile, so the other threads go on. Within a query, the fraction and the nodes never fall.
    pub fn set_progress(
        &mut self,
        on_progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> &mut Self {
        self.settings.on_progress = Some(Arc::new(on_progress));
        self
    }

    /// The effort of the queries so far.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The effort of the queries so far; the tally then starts again.
    pub fn take_stats(&mut self) -> Stats {
        self.symmetries = None;
        std::mem::take(&mut self.stats)
    }

    /// How many symmetries the problem had that they were first looked for in, since the statistics were last taken.
    pub fn symmetries(&self) -> Option<&Order> {
        self.symmetries.as_ref()
    }

    /// One solution, with its options in the order in which they were added, or `None` if there is none.
    ///
    /// On one thread it is the same solution in every run and on every CPU.
    pub fn first<'a, S: Subject<'a>>(
        &mut self,
        subject: S,
    ) -> Result<Option<Vec<Name<'a, S>>>, Error> {
        let names = subject.names();
        let solution = self.one(subject.into(), Aim::Any, &|_| true)?;
        Ok(solution.map(|options| names.of(options)))
    }

    /// Like [`first`](Self::first), but passes over the solutions that `accept` refuses: say, one
    /// that is known already. Restarts can show it the same solution more than once.
    pub fn find<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        accept: impl Fn(&[OptionId]) -> bool + Sync,
    ) -> Result<Option<Vec<OptionId>>, Error> {
        self.one(scope.into(), Aim::Accepted, &accept)
    }

    fn one(
        &mut self,
        scope: Scope<'_>,
        aim: Aim,
        accept: &(dyn Fn(&[OptionId]) -> bool + Sync),
    ) -> Result<Option<Vec<OptionId>>, Error> {
        let found = OnceLock::new();
        let keep = |solution: &[OptionId]| {
            if !accept(solution) {
                return ControlFlow::Continue(());
            }
            found.get_or_init(|| solution.to_vec());
            ControlFlow::Break(())
        };
        self.visit(scope, aim, Goal::ALL, Visitors::Each(&|| Box::new(keep)))?;
        Ok(found.into_inner())
    }

    /// The number of solutions, or `limit` if there are at least that many. With a limit of 2 it
    /// tells none from one from several.
    pub fn count_up_to<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        limit: u64,
    ) -> Result<u64, Error> {
        let goal = Goal {
            solutions: limit,
            ..Goal::ALL
        };
        let count = self.visit(scope.into(), Aim::All, goal, Visitors::None)?;
        Ok(count.min(limit))
    }

    /// Shows each solution to `visit`, on the calling thread, until it breaks. Nothing is allocated
    /// for a solution. Returns how many were shown.
    pub fn for_each<'a, S: Subject<'a>>(
        &mut self,
        subject: S,
        mut visit: impl FnMut(&[Name<'a, S>]) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        let names = subject.names();
        let mut spare = Vec::new();
        let mut show = |options: &[OptionId]| visit(names.lend(options, &mut spare));
        self.visit(
            subject.into(),
            Aim::All,
            Goal::ALL,
            Visitors::One(&mut show),
        )
    }

    /// Like [`for_each`](Self::for_each) on several threads, each of which calls `make_visitor` for
    /// a visitor of its own. Once one visitor breaks, the others may still be shown a few solutions.
    pub fn par_for_each<'a, V>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        make_visitor: impl Fn() -> V + Sync,
    ) -> Result<u64, Error>
    where
        V: FnMut(&[OptionId]) -> ControlFlow<()>,
    {
        let make = || Box::new(make_visitor()) as Box<Visit<'_>>;
        self.visit(scope.into(), Aim::All, Goal::ALL, Visitors::Each(&make))
    }

    /// What the latest query had left to do: disjoint subproblems that hold exactly the solutions
    /// which it did not visit. Pass them to [`Problem::within`](crate::Problem::within) to carry on,
    /// now or in another process; [`Stats::solutions`] says how many it did visit.
    ///
    /// It is `None` unless that query was a count by [`Method::Search`], a
    /// [`count_up_to`](Self::count_up_to) or one of the two `for_each` whose visitor did not break.
    pub fn remainder(&self) -> Option<Vec<Subproblem>> {
        self.leftover.as_ref().map(Leftover::subproblems)
    }

    /// Runs one search until its goal, and tells how many solutions it has visited.
    pub(crate) fn visit(
        &mut self,
        scope: Scope<'_>,
        aim: Aim,
        goal: Goal,
        visitors: Visitors<'_>,
    ) -> Result<u64, Error> {
        let has_visitor = !matches!(visitors, Visitors::None);
        let (end, solutions) = self.with_search(scope, aim, |search, settings| {
            let end = search.run(scope, settings, goal, visitors);
            Ok((end, search.totals.solutions))
        })?;
        match end {
            End::Stopped(stop) => return Err(stop.into()),
            // A visitor can break in the middle of solutions that were found together.
            End::Satisfied if has_visitor => self.leftover = None,
            _ => {}
        }
        Ok(solutions)
    }

    /// Runs a query on a search, and keeps its statistics, its leftover and its memory.
    pub(crate) fn with_search<T>(
        &mut self,
        scope: Scope<'_>,
        aim: Aim,
        query: impl FnOnce(&mut Search, &Settings) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.leftover = None;
        let scope = scope.validated()?;
        let portfolio = self.portfolio.clone();
        let mut search = Search::new(scope, &self.settings, aim, portfolio, self.spare.take())?;
        let answer = query(&mut search, &self.settings);

        let totals = &search.totals;
        self.stats
            .note(scope.problem, search.engine(), totals.threads, totals.meter);
        self.stats.answered_by = totals.answered_by;
        self.stats.solutions += totals.solutions;
        self.evidence = search.evidence();
        if self.symmetries.is_none() {
            self.symmetries = search.totals.symmetries.take();
        }
        if matches!(search.aim(), Aim::All) {
            self.leftover = Some(search.leftover());
        }
        self.spare = search.into_spare();
        answer
    }

    /// Runs a query that drives one engine by itself, with the options in their own order.
    pub(crate) fn with_searcher<T>(
        &mut self,
        scope: Scope<'_>,
        query: impl FnOnce(&mut Searcher, &Settings) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.leftover = None;
        let problem = scope.validated()?.problem;
        let settings = &self.settings;
        let searcher = self.spare.get_or_insert_default();
        searcher
            .engines
            .load(problem, settings.engine, None, &settings.tuning)?;
        let answer = query(searcher, settings);

        let engines = &searcher.engines;
        self.stats
            .note(problem, engines.loaded(), 1, engines.meter());
        answer
    }

    pub(crate) fn forget_leftover(&mut self) {
        self.leftover = None;
    }
}

/// A clone has the same settings, and fresh statistics and memory.
impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::with_settings(self.settings.clone(), self.portfolio.clone())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings {
            engine,
            threads,
            limits,
            seed,
            method,
            memory,
            ..
        } = &self.settings;
        f.debug_struct("Solver")
            .field("engine", engine)
            .field("threads", threads)
            .field("limits", limits)
            .field("seed", seed)
            .field("method", method)
            .field("memory", memory)
            .finish_non_exhaustive()
    }
}
