//! Solvers that share their settings and their statistics, and give each puzzle its own time.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use dlx_solver::{Error, Limits, Order, Solver, Stats, Stop, Technique, Watch};

/// What all the workers of a run have in common.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// Each worker starts with a clone of this, whose limits give way to `timeout` and `cancel`.
    pub solver: Solver,
    /// Whether to use the puzzles' textbook solvers instead.
    pub textbook: bool,
    /// The time for each puzzle.
    pub timeout: Option<Duration>,
    /// Stops every search once it is set.
    pub cancel: Arc<AtomicBool>,
    /// Where the workers add up their statistics, if those are wanted.
    pub effort: Option<Arc<Mutex<Effort>>>,
}

impl Setup {
    /// A worker whose time has started.
    pub fn worker(&self) -> Worker {
        let mut worker = Worker::keeping_limits(self.solver.clone());
        worker.setup = self.clone();
        worker.keeps_limits = false;
        worker.next_puzzle();
        worker
    }
}

/// The statistics of a run. It prints as lines of `name: value`.
#[derive(Clone, Debug, Default)]
pub struct Effort {
    engines: BTreeSet<String>,
    answered_by: BTreeSet<Technique>,
    /// The statistics of the largest problem.
    largest: Stats,
    workers: usize,
    threads: usize,
    nodes: u64,
    remembered: bool,
    symmetries: Option<Order>,
}

impl Effort {
    /// Adds what a solver did on one puzzle.
    fn add_solver(&mut self, stats: Stats, symmetries: Option<Order>) {
        if let Some(engine) = stats.engine {
            self.engines.insert(engine.to_string());
        }
        if let Some(technique) = stats.answered_by {
            self.answered_by.insert(technique);
        }
        let size = |stats: &Stats| (stats.entries, stats.options, stats.items);
        if size(&stats) >= size(&self.largest) {
            self.largest = stats;
        }
        self.threads = self.threads.max(stats.threads);
        self.nodes += stats.nodes;
        self.remembered |= stats.remembered;
        if self.symmetries.is_none() {
            self.symmetries = symmetries;
        }
    }

    fn add_watched(&mut self, watched: Watched) {
        self.engines.insert(watched.name.to_owned());
        self.nodes += watched.nodes;
    }
}

impl Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let engines = Vec::from_iter(self.engines.iter().cloned());
        if engines.is_empty() {
            writeln!(f, "engine: none")?;
        } else {
            writeln!(f, "engine: {}", engines.join(", "))?;
        }
        if self.remembered {
            let by_symmetry = self.answered_by.contains(&Technique::Symmetry);
            let method = if by_symmetry { "symmetry" } else { "memo" };
            writeln!(f, "method: {method}")?;
        }
        if let Some(symmetries) = &self.symmetries {
            writeln!(f, "symmetries: {symmetries}")?;
        }
        if !self.answered_by.is_empty() {
            let techniques = Vec::from_iter(self.answered_by.iter().map(Technique::to_string));
            writeln!(f, "answered by: {}", techniques.join(", "))?;
        }
        let Stats {
            items,
            options,
            entries,
            ..
        } = self.largest;
        // Where reasoning has left nothing to search, the sizes are 0.
        if self.largest.engine.is_some() || engines.is_empty() {
            writeln!(f, "items: {items}\noptions: {options}\nentries: {entries}")?;
        }
        let threads = self.threads.max(self.workers).max(1);
        writeln!(f, "threads: {threads}\nnodes: {}", self.nodes)
    }
}

/// The searches on one puzzle that were no exact cover.
#[derive(Clone, Copy, Debug)]
struct Watched {
    /// The name of the latest.
    name: &'static str,
    /// The nodes of them all.
    nodes: u64,
}

/// A solver that reports to the statistics of its [`Setup`].
#[derive(Debug)]
pub struct Worker {
    /// The solver. Under a [`Setup`], its limits are set afresh for each puzzle.
    pub solver: Solver,
    pub(crate) setup: Setup,
    watched: Option<Watched>,
    /// Whether the statistics count it among the workers yet.
    is_counted: bool,
    keeps_limits: bool,
}

impl Worker {
    /// A worker on its own, whose solver's limits are for all its puzzles together.
    pub fn keeping_limits(solver: Solver) -> Self {
        Self {
            solver,
            setup: Setup::default(),
            watched: None,
            is_counted: false,
            keeps_limits: true,
        }
    }

    /// Reports on the puzzle before, and starts the clock for the next.
    pub fn next_puzzle(&mut self) {
        self.next_puzzles(1);
    }

    /// The same for so many puzzles, which share their time.
    pub fn next_puzzles(&mut self, count: usize) {
        if !self.keeps_limits {
            self.start_clock(count);
        }
        self.report();
    }

    fn start_clock(&mut self, puzzles: usize) {
        let mut limits = Limits::new().cancel(self.setup.cancel.clone());
        if let Some(timeout) = self.setup.timeout {
            let puzzles = u32::try_from(puzzles).unwrap_or(u32::MAX);
            limits = limits.deadline_in(timeout.saturating_mul(puzzles));
        }
        self.solver.set_limits(limits);
    }

    /// Clears the statistics of the puzzle before, and adds them to those of the run if those are wanted.
    fn report(&mut self) {
        let watched = self.watched.take();
        let Some(effort) = &self.setup.effort else {
            self.solver.take_stats();
            return;
        };
        let symmetries = self.solver.symmetries().cloned();
        let stats = self.solver.take_stats();
        let has_searched = stats.engine.is_some() || watched.is_some();
        if !has_searched {
            return;
        }

        let mut effort = effort.lock().unwrap_or_else(PoisonError::into_inner);
        effort.add_solver(stats, symmetries);
        if let Some(watched) = watched {
            effort.add_watched(watched);
        }
        if !self.is_counted {
            self.is_counted = true;
            effort.workers += 1;
        }
    }

    /// The nodes on this puzzle so far.
    pub fn nodes(&self) -> u64 {
        self.solver.stats().nodes + self.watched_nodes()
    }

    fn watched_nodes(&self) -> u64 {
        self.watched.map_or(0, |watched| watched.nodes)
    }

    /// Runs a search that is no exact cover, under the same limits.
    pub fn watched<T>(&mut self, name: &'static str, search: impl FnOnce(&mut Watch) -> T) -> T {
        let mut watch = Watch::new(self.solver.limits().clone());
        let result = search(&mut watch);
        let nodes = self.watched_nodes() + watch.nodes();
        self.watched = Some(Watched { name, nodes });
        result
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.next_puzzle();
    }
}

/// Runs a query on a budget of nodes, and gives `None` if that is not enough.
///
/// # Errors
/// Those of the query, and of the solver's own limits.
pub fn within_nodes<T>(
    solver: &mut Solver,
    nodes: u64,
    query: impl FnOnce(&mut Solver) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let limits = solver.limits().clone();
    if limits.check(nodes).is_err() {
        // One of the solver's own limits comes first.
        return query(solver).map(Some);
    }
    solver.set_limits(limits.clone().nodes(nodes));
    let answer = query(solver);
    solver.set_limits(limits);
    match answer {
        Err(Error::Stopped(Stop::Nodes)) => Ok(None),
        answer => answer.map(Some),
    }
}
