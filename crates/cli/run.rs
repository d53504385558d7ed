//! What every verb does around its searches: claim the output, set up solvers, report statistics.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;
use dlx_puzzles::batch::{self, Batch};
use dlx_puzzles::{Outcome, Setup, Worker};
use dlx_solver::{Engine, Limits, Stop};

use crate::args::{Destination, EngineArg, Search};
use crate::io::output::Output;
use crate::io::{diagnostic, progress};
use crate::signals;

pub type Page<'a, 'b> = batch::Page<'a, 'b, anyhow::Error>;

pub type Prepare<'a, S, T> = &'a (dyn Fn(&mut S, &mut [T]) + Sync);

pub struct Run {
    pub setup: Setup,
    pub threads: usize,
    pub output: Output,
}

impl Run {
    /// Runs a verb that reads these inputs. Its output file is put in place unless it fails or is interrupted.
    pub fn with(
        search: &Search,
        to: &Destination,
        inputs: &[&Path],
        verb: impl FnOnce(&mut Self) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let output = to.open(inputs)?;
        let started = Instant::now();
        let mut setup = Setup::default();
        setup.textbook = search.engine == EngineArg::Backtrack;
        setup.timeout = search.effort.timeout;
        setup.cancel = signals::cancel_flag();
        setup.effort = search.effort.stats.then(Arc::default);
        setup.solver.set_engine(match search.engine {
            EngineArg::Links => Engine::Links,
            EngineArg::Bits => Engine::Bits,
            EngineArg::Auto | EngineArg::Backtrack => Engine::Auto,
        });
        progress::start();
        if progress::is_on() {
            setup.solver.set_progress(progress::note_search);
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let mut run = Self {
            setup,
            threads: search
                .effort
                .threads
                .map_or_else(cores, usize::from)
                .min(1024),
            output,
        };
        let outcome = verb(&mut run);
        progress::clear();
        if let Some(effort) = &run.setup.effort {
            let effort = effort.lock().unwrap_or_else(PoisonError::into_inner);
            diagnostic::print(&format!(
                "{effort}time: {:.6} s\n",
                started.elapsed().as_secs_f64()
            ));
        }
        if outcome.is_ok() && !signals::has_come() {
            run.output.commit()?;
        }
        outcome
    }

    /// Works through tasks on all threads, and prints their results in order. If tasks are `interactive`, no result waits for the
    /// next. If there is a way to `prepare` them, many are read at a time for that.
    pub fn batch<T: Send, S>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        interactive: bool,
        new_state: impl Fn(Worker) -> S + Sync,
        prepare: Option<Prepare<'_, S, T>>,
        work: impl Fn(&mut S, T, &mut Page<'_, '_>) -> Result<Outcome> + Sync,
    ) -> Result<Outcome> {
        let mut done = 0;
        let mut batch = Batch::new(&self.setup.cancel);
        batch.threads = self.threads;
        batch.interactive = interactive;
        batch.reads_ahead = prepare.is_some();
        batch.run(
            tasks,
            || new_state(self.setup.worker()),
            |state, tasks| {
                prepare
                    .into_iter()
                    .for_each(|prepare| prepare(state, tasks))
            },
            work,
            |written| {
                diagnostic::print(&written.notes);
                self.output.write_all(&written.text)?;
                done += written.tasks;
                progress::note_puzzles(done);
                Ok(())
            },
        )
    }
}

/// Does work that never looks at the limits, such as reading or encoding a problem, on a thread of its own. A moment
/// after a limit is reached the work is left behind, and so the program must then end.
pub fn within<T: Send + 'static>(
    limits: &Limits,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stop> {
    const MOMENT: Duration = Duration::from_millis(100);
    let (sender, receiver) = mpsc::channel();
    let work = Arc::new(Mutex::new(Some(work)));
    let run = move || {
        let work = work.lock().unwrap_or_else(PoisonError::into_inner).take();
        work.into_iter().for_each(|work| _ = sender.send(work()));
    };
    // Where the system has no thread to give, the work cannot be cut short.
    std::thread::Builder::new()
        .spawn(run.clone())
        .map(drop)
        .unwrap_or_else(move |_| run());
    loop {
        let reached = limits.check(0);
        match receiver.recv_timeout(MOMENT) {
            Err(mpsc::RecvTimeoutError::Timeout) => reached?,
            answer => return Ok(answer.expect("the work does not panic")),
        }
    }
}
