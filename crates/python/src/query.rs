//! What every query has around it: no interpreter lock, a deadline, signals, progress, and errors in Python's terms.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use dlx_solver::{Error, Limits, OptionId, Progress, Solver, Stop, Subproblem};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

use crate::exit::guarded;

/// How often a search takes the interpreter's lock to look for signals. Each look can wait 5 ms for another thread.
const SIGNALS_EVERY: Duration = Duration::from_millis(30);

thread_local! {
    /// On a thread that Python has called us from, when to look for signals next. The solver's own threads never do.
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// A subproblem as Python has it: the options to force, and those to forbid.
pub type Part = (Vec<usize>, Vec<usize>);

pub fn numbers(options: &[OptionId]) -> Vec<usize> {
    options.iter().map(|option| option.index()).collect()
}

pub fn option_ids(numbers: &[usize]) -> Vec<OptionId> {
    numbers.iter().copied().map(OptionId::new).collect()
}

pub fn to_part(subproblem: &Subproblem) -> Part {
    (
        numbers(subproblem.forced()),
        numbers(subproblem.forbidden()),
    )
}

/// The arguments that all queries share, as the package has checked them. Python gives them as a tuple.
#[derive(Debug, FromPyObject)]
pub struct Query(
    /// The parts to search.
    Vec<Part>,
    /// The timeout, in seconds.
    Option<f64>,
    /// The most threads.
    usize,
    /// What to call with progress.
    Option<Py<PyAny>>,
);

/// What the search and its caller share.
#[derive(Debug, Default)]
pub struct Watcher {
    pub progress: Mutex<Option<Py<PyAny>>>,
    /// What a signal handler or the progress callback has raised, which ends the search.
    raised: Mutex<Option<PyErr>>,
    has_raised: AtomicBool,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Query {
    /// The subproblems to search. Each counts for an equal share of the progress.
    pub fn parts(&self) -> Vec<Subproblem> {
        let Self(parts, ..) = self;
        let share = 1.0 / parts.len() as f64;
        let subproblem = |(force, forbid): &Part| {
            Subproblem::new()
                .force(option_ids(force))
                .forbid(option_ids(forbid))
                .with_share(share)
        };
        parts.iter().map(subproblem).collect()
    }

    /// Sets up a solver for this query, whose time starts now.
    pub fn start(self, solver: &mut Solver) -> Arc<Watcher> {
        let Self(_, seconds, threads, progress) = self;
        let watcher = Arc::new(Watcher {
            progress: Mutex::new(progress),
            ..Watcher::default()
        });

        let mut limits = Limits::new();
        // A timeout that is too long for a `Duration` is none.
        if let Some(seconds) = seconds
            && let Ok(time) = Duration::try_from_secs_f64(seconds)
        {
            limits = limits.deadline_in(time);
        }
        let for_limits = Arc::clone(&watcher);
        let limits = limits.cancel_when(move || for_limits.is_interrupted());

        let for_progress = Arc::clone(&watcher);
        solver
            .set_threads(threads)
            .set_limits(limits)
            .set_progress(move |progress| for_progress.report(progress));
        watcher
    }

    /// Runs a query on the solver in `spare`, or on a new one if another thread has that. The solver is left there.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        spare: &Mutex<Option<Solver>>,
        query: impl FnOnce(&mut Solver, &[Subproblem]) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let mut solver = lock(spare).take().unwrap_or_default();
        let parts = self.parts();
        let watcher = self.start(&mut solver);
        let answer = watcher.detach(py, || query(&mut solver, &parts));
        watcher.drop_callback();
        // After an exception or a panic, the solver is not kept.
        let answer = answer?;
        *lock(spare) = Some(solver);
        answer.map_err(raise)
    }
}

impl Watcher {
    /// Searches without the interpreter's lock. It fails if Python has raised something meanwhile.
    pub fn detach<T: Send>(
        &self,
        py: Python<'_>,
        search: impl FnOnce() -> T + Send,
    ) -> PyResult<T> {
        NEXT_LOOK.set(Some(Instant::now() + SIGNALS_EVERY));
        let answer = py.detach(|| catch_unwind(AssertUnwindSafe(search)));
        if let Some(error) = lock(&self.raised).take() {
            return Err(error);
        }
        answer.map_err(|_| {
            PyRuntimeError::new_err("dlx_solver has failed, which is a fault of its own")
        })
    }

    /// Lets go of the progress callback. That can run Python code, so the lock is released first.
    pub fn drop_callback(&self) {
        let callback = lock(&self.progress).take();
        drop(callback);
    }

    /// Runs Python code from within a search. The first exception is kept, and ends the search.
    fn call(&self, python: impl Fn(Python<'_>) -> PyResult<()>) {
        let called = Python::try_attach(|py| guarded(|| python(py)));
        if let Some(Err(error)) = called {
            lock(&self.raised).get_or_insert(error);
            self.has_raised.store(true, Ordering::Relaxed);
        }
    }

    fn is_interrupted(&self) -> bool {
        if NEXT_LOOK.get().is_some_and(|next| Instant::now() >= next) {
            self.call(|py| py.check_signals());
            NEXT_LOOK.set(Some(Instant::now() + SIGNALS_EVERY));
        }
        self.has_raised.load(Ordering::Relaxed)
    }

    fn report(&self, progress: Progress) {
        let figures = (
            progress.fraction,
            progress.solutions,
            progress.nodes,
            progress.value,
            progress.value_bound,
        );
        self.call(|py| {
            // The garbage collector takes this lock too. So it is held only with the interpreter's, and not during the call.
            let callback = lock(&self.progress)
                .as_ref()
                .map(|callback| callback.clone_ref(py));
            let Some(callback) = &callback else {
                return Ok(());
            };
            let callback = callback.bind(py);
            let arguments = figures.into_pyobject(py)?;
            guarded(|| callback.call1(&arguments)).map(drop)
        });
    }
}

/// A `ValueError` with this message.
pub fn value_error(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// Python's exception for an error of the solver.
pub fn raise(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Stopped(Stop::Deadline) => {
            PyTimeoutError::new_err("the search timed out, so the answer is unknown")
        }
        Error::Unwritten { kind, cause, .. } => {
            std::io::Error::new(kind, format!("cannot write the proof: {cause}")).into()
        }
        error => value_error(error),
    }
}
