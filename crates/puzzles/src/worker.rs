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
    /// Those of the largest problem.
    largest: Stats,
    workers: usize,
    threads: usize,
    nodes: u64,
    remembered: bool,
    symmetries: Option<Order>,
}

impl Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let engines = Vec::from_iter(self.engines.iter().cloned());
        writeln!(
            f,
            "engine: {}",
            if engines.is_empty() {
                "none".to_owned()
            } else {
                engines.join(", ")
            }
        )?;
        if self.remembered {
            writeln!(
                f,
                "method: {}",
                if self.answered_by.contains(&Technique::Symmetry) {
                    "symmetry"
                } else {
                    "memo"
                }
            )?;
        }
        if let Some(symmetries) = &self.symmetries {
            writeln!(f, "symmetries: {symmetries}")?;
        }
        if !self.answered_by.is_empty() {
            writeln!(
                f,
                "answered by: {}",
                Vec::from_iter(self.answered_by.iter().map(Technique::to_string)).join(", ")
            )?;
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
        writeln!(
            f,
            "threads: {}\nnodes: {}",
            self.threads.max(self.workers).max(1),
            self.nodes
        )
    }
}

/// A solver that reports to the statistics of its [`Setup`].
#[derive(Debug)]
pub struct Worker {
    /// The solver. Under a [`Setup`], its limits are set afresh for each puzzle.
    pub solver: Solver,
    pub(crate) setup: Setup,
    /// The name and the nodes of the latest search that was no exact cover.
    watched: Option<(&'static str, u64)>,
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
            let limits = Limits::new().cancel(self.setup.cancel.clone());
            let time = self
                .setup
                .timeout
                .map(|each| each.saturating_mul(count.try_into().unwrap_or(u32::MAX)));
            self.solver
                .set_limits(time.into_iter().fold(limits, Limits::deadline_in));
        }
        let symmetries = self
            .setup
            .effort
            .as_ref()
            .and_then(|_| self.solver.symmetries().cloned());
        let nodes = self.nodes();
        let stats = self.solver.take_stats();
        let watched = self.watched.take();
        if let Some(effort) = self
            .setup
            .effort
            .as_ref()
            .filter(|_| stats.engine.is_some() || watched.is_some())
        {
            let effort = &mut *effort.lock().unwrap_or_else(PoisonError::into_inner);
            effort.engines.extend(
                stats
                    .engine
                    .map(|it| it.to_string())
                    .into_iter()
                    .chain(watched.map(|it| it.0.to_owned())),
            );
            effort.answered_by.extend(stats.answered_by);
            effort.largest = std::cmp::max_by_key(effort.largest, stats, |it| {
                (it.entries, it.options, it.items)
            });
            effort.workers += usize::from(!std::mem::replace(&mut self.is_counted, true));
            effort.threads = effort.threads.max(stats.threads);
            effort.nodes += nodes;
            effort.remembered |= stats.remembered;
            effort.symmetries = effort.symmetries.take().or(symmetries);
        }
    }

    /// The nodes on this puzzle so far.
    pub fn nodes(&self) -> u64 {
        self.solver.stats().nodes + self.watched.map_or(0, |it| it.1)
    }

    /// Runs a search that is no exact cover, under the same limits.
    pub fn watched<T>(&mut self, name: &'static str, search: impl FnOnce(&mut Watch) -> T) -> T {
        let mut watch = Watch::new(self.solver.limits().clone());
        let result = search(&mut watch);
        self.watched = Some((name, self.watched.map_or(0, |it| it.1) + watch.nodes()));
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
    let answer = query(solver.set_limits(limits.clone().nodes(nodes)));
    solver.set_limits(limits);
    match answer {
        Err(Error::Stopped(Stop::Nodes)) => Ok(None),
        answer => answer.map(Some),
    }
}
