//! What every verb does around its searches: set up solvers, open the output, report statistics.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use dlx_solver::{Engine, Limits, Solver, Stats, Watch};

use crate::args::{Destination, EngineArg, Search};
use crate::exit::Exit;
use crate::io::output::Output;
use crate::io::{diagnostic, progress};
use crate::signals;

pub struct Run {
    search: Search,
    started: Instant,
    totals: Mutex<Totals>,
}

/// The statistics of all the workers. The sizes are those of the largest problem.
#[derive(Default)]
struct Totals {
    engines: BTreeSet<String>,
    sizes: (usize, usize, usize),
    workers: usize,
    threads: usize,
    nodes: u64,
    remembered: bool,
}

impl Run {
    /// Runs a verb. Its output file is put in place unless it fails or is interrupted.
    pub fn with(
        search: Search,
        to: &Destination,
        verb: impl FnOnce(&Self, &mut Output) -> Result<Exit>,
    ) -> Result<Exit> {
        let mut output = Output::open(to.output.as_deref())?;
        let run = Self { search, started: Instant::now(), totals: Mutex::default() };
        progress::start();
        let exit = verb(&run, &mut output);
        progress::clear();
        if run.search.effort.stats {
            run.print_stats();
        }
        if exit.is_ok() && signals::exit_code().is_none() {
            output.commit()?;
        }
        exit
    }

    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.search.effort.threads.map_or_else(cores, usize::from).min(1024)
    }

    pub fn engine(&self) -> EngineArg {
        self.search.engine
    }

    pub fn backtracks(&self) -> bool {
        self.engine() == EngineArg::Backtrack
    }

    pub fn refuse_backtrack(&self, what: &str) -> Result<()> {
        if self.backtracks() {
            bail!("there is no textbook solver for {what}: use --engine auto, links or bits");
        }
        Ok(())
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.search.effort.timeout
    }

    /// The limits for a puzzle that starts now.
    pub fn limits(&self) -> Limits {
        let limits = Limits::new().cancel(signals::cancel_flag());
        match self.timeout() {
            Some(timeout) => limits.deadline_in(timeout),
            None => limits,
        }
    }

    /// A worker on one thread, whose time has started.
    pub fn worker(&self) -> Worker<'_> {
        let mut solver = Solver::new();
        solver.set_limits(self.limits()).set_engine(match self.engine() {
            EngineArg::Links => Engine::Links,
            EngineArg::Bits => Engine::Bits,
            EngineArg::Auto | EngineArg::Backtrack => Engine::Auto,
        });
        if progress::is_on() {
            solver.set_progress(progress::note_search);
        }
        Worker { run: self, solver, used: false }
    }

    fn print_stats(&self) {
        let totals = self.totals.lock().unwrap_or_else(PoisonError::into_inner);
        let Totals { sizes: (entries, options, items), nodes, .. } = *totals;
        let engines: Vec<&str> = totals.engines.iter().map(String::as_str).collect();
        let mut text =
            format!("engine: {}\n", if engines.is_empty() { "none".to_owned() } else { engines.join(", ") });
        if totals.remembered {
            text += "method: memo\n";
        }
        if items > 0 {
            text += &format!("items: {items}\noptions: {options}\nentries: {entries}\n");
        }
        let (threads, seconds) = (totals.threads.max(totals.workers), self.started.elapsed().as_secs_f64());
        diagnostic::print(&format!("{text}threads: {threads}\nnodes: {nodes}\ntime: {seconds:.6} s\n"));
    }
}

/// A solver that reports to the run's statistics.
pub struct Worker<'a> {
    pub run: &'a Run,
    pub solver: Solver,
    used: bool,
}

impl Worker<'_> {
    /// Starts the clock for the next puzzle, and gives the statistics of the one before.
    pub fn next_puzzle(&mut self) -> Stats {
        self.solver.set_limits(self.run.limits());
        let stats = self.solver.take_stats();
        if let Some(engine) = stats.engine {
            self.report(&engine, |totals| {
                totals.sizes = totals.sizes.max((stats.entries, stats.options, stats.items));
                totals.threads = totals.threads.max(stats.threads);
                totals.nodes += stats.nodes;
                totals.remembered |= stats.remembered;
            });
        }
        stats
    }

    /// Runs a search that is no exact cover under the same limits. Gives its nodes too.
    pub fn watched<T>(&mut self, name: &str, search: impl FnOnce(&mut Watch) -> T) -> (T, u64) {
        let mut watch = Watch::new(self.solver.limits().clone());
        let result = search(&mut watch);
        self.report(&name, |totals| totals.nodes += watch.nodes());
        (result, watch.nodes())
    }

    fn report(&mut self, engine: &dyn ToString, add: impl FnOnce(&mut Totals)) {
        if self.run.search.effort.stats {
            let mut totals = self.run.totals.lock().unwrap_or_else(PoisonError::into_inner);
            totals.engines.insert(engine.to_string());
            totals.workers += usize::from(!std::mem::replace(&mut self.used, true));
            add(&mut totals);
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.next_puzzle();
    }
}
