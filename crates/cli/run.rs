//! What every verb does around its searches: claim the output, set up solvers, report statistics.

use std::io::Write;
use std::num::NonZeroUsize;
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

const MOST_THREADS: usize = 1024;

/// Where one task of a batch writes its answer and its notes.
pub type Page<'a, 'b> = batch::Page<'a, 'b, anyhow::Error>;

/// Work that a thread with the state `S` does on many tasks together, before it answers each.
pub type Prepare<'a, S, T> = &'a (dyn Fn(&mut S, &mut [T]) + Sync);

/// One run of a verb.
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
        progress::start();
        let mut run = Self {
            setup: solver_setup(search),
            threads: thread_count(search.effort.threads),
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

    /// Works through tasks on all threads, and prints their results in order.
    ///
    /// If the tasks are `interactive`, no result waits for the next. If there is a way to `prepare` them,
    /// many are read at a time for that.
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
                if let Some(prepare) = prepare {
                    prepare(state, tasks);
                }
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

fn solver_setup(search: &Search) -> Setup {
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
    if progress::is_on() {
        setup.solver.set_progress(progress::note_search);
    }
    setup
}

/// As many threads as were asked for, or else one for each core.
fn thread_count(asked: Option<NonZeroUsize>) -> usize {
    let count = asked.or_else(|| std::thread::available_parallelism().ok());
    count.map_or(1, usize::from).min(MOST_THREADS)
}

/// Does work that never looks at the limits, such as reading or encoding a problem, on a thread of its own.
///
/// A moment after a limit is reached, the work is left behind. The program must then end.
pub fn within<T: Send + 'static>(
    limits: &Limits,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stop> {
    const MOMENT: Duration = Duration::from_millis(100);

    // A thread that fails to start does not give back its closure, so the work waits where either thread can take it.
    let (sender, receiver) = mpsc::channel();
    let waiting = Arc::new(Mutex::new(Some(work)));
    let take_and_run = move || {
        let work = waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        if let Some(work) = work {
            let _ = sender.send(work());
        }
    };
    let spawned = std::thread::Builder::new().spawn(take_and_run.clone());
    if spawned.is_err() {
        // The system has no thread to give, so the work cannot be cut short.
        take_and_run();
    }
    // Without this thread's sender, the channel closes if the work panics.
    drop(take_and_run);

    loop {
        let within_limits = limits.check(0);
        match receiver.recv_timeout(MOMENT) {
            Err(mpsc::RecvTimeoutError::Timeout) => within_limits?,
            answer => return Ok(answer.expect("the work does not panic")),
        }
    }
}
