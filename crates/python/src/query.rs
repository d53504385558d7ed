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

/// The arguments that all queries share, as the package has checked them.
#[derive(Debug, FromPyObject)]
pub struct Query(
    /// The parts to search, each with the options to force and to forbid.
    Vec<(Vec<usize>, Vec<usize>)>,
    /// The seconds, the threads, and what to call with progress.
    Option<f64>,
    usize,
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
    pub fn parts(&self) -> Vec<Subproblem> {
        let options =
            |numbers: &[usize]| Vec::from_iter(numbers.iter().copied().map(OptionId::new));
        let part = |(force, forbid): &(Vec<_>, Vec<_>)| {
            Subproblem::new()
                .force(options(force))
                .forbid(options(forbid))
        };
        self.0
            .iter()
            .map(|it| part(it).with_share(1.0 / self.0.len() as f64))
            .collect()
    }

    /// Sets up a solver for this query, whose time starts now.
    pub fn start(self, solver: &mut Solver) -> Arc<Watcher> {
        let Self(_, seconds, threads, progress) = self;
        let watcher = Arc::new(Watcher {
            progress: Mutex::new(progress),
            ..Watcher::default()
        });
        let asked = Arc::clone(&watcher);
        let told = Arc::clone(&watcher);
        let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let limits = time
            .into_iter()
            .fold(Limits::new(), Limits::deadline_in)
            .cancel_when(move || asked.is_interrupted());
        solver
            .set_threads(threads)
            .set_limits(limits)
            .set_progress(move |progress| told.report(progress));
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
        let callback = lock(&watcher.progress).take();
        drop(callback);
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
        let answer = answer.map_err(|_| {
            PyRuntimeError::new_err("dlx_solver has failed, which is a fault of its own")
        });
        lock(&self.raised).take().map_or(answer, Err)
    }

    fn call(&self, python: impl Fn(Python<'_>) -> PyResult<()>) {
        if let Some(Err(error)) = Python::try_attach(|py| guarded(|| python(py))) {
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

    fn report(
        &self,
        Progress {
            fraction,
            solutions,
            nodes,
            value: cost,
            value_bound: bound,
            ..
        }: Progress,
    ) {
        // The collector takes this lock too, so it is only held with the interpreter's, and not during the call.
        self.call(|py| {
            let callback = lock(&self.progress)
                .as_ref()
                .map(|callback| callback.clone_ref(py));
            let Some(callback) = callback.as_ref().map(|it| it.bind(py)) else {
                return Ok(());
            };
            let arguments = (fraction, solutions, nodes, cost, bound).into_pyobject(py)?;
            guarded(|| callback.call1(&arguments)).map(drop)
        });
    }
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
        error => PyValueError::new_err(error.to_string()),
    }
}
