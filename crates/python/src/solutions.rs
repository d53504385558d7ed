//! The iterator over solutions.

use std::sync::{Arc, Mutex, TryLockError};

use dlx_solver::{Count, Distinct, Error, OptionId, Problem, Solver, Stop, Subproblem};
use num_bigint::BigUint;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use crate::query::{Query, Watcher, lock, raise};

/// Solutions, found as they are asked for. Like a generator, it ends once it has raised something.
#[derive(Debug)]
#[pyclass(frozen, module = "dlx_solver._native")]
pub struct Solutions {
    /// `None` once it has ended.
    search: Mutex<Option<Search>>,
    watcher: Arc<Watcher>,
    labels: Option<Py<PyAny>>,
}

#[derive(Debug)]
struct Search {
    problem: Arc<Problem>,
    solver: Solver,
    /// The parts that have not been started, and the solutions of the one that has.
    parts: std::vec::IntoIter<Subproblem>,
    part: Option<Part>,
    is_distinct: bool,
}

#[derive(Debug)]
enum Part {
    Solutions(Box<dlx_solver::Solutions<'static>>),
    Classes(Box<Distinct>),
}

/// The options of a solution, and its orbit if it stands for a class.
type Found = (Vec<OptionId>, Option<Count>);

impl Iterator for Part {
    type Item = Result<Found, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self {
            Self::Solutions(solutions) => solutions.next()?.map(|options| (options, None)),
            Self::Classes(classes) => classes
                .next()?
                .map(|class| (class.options, Some(class.orbit))),
        })
    }
}

impl Search {
    /// Whether the next solution has been found already.
    fn is_ready(&self) -> bool {
        matches!(&self.part, Some(Part::Solutions(solutions)) if solutions.size_hint().0 > 0)
    }

    fn next(&mut self) -> Result<Option<Found>, Error> {
        loop {
            if let Some(found) = self.part.as_mut().and_then(Iterator::next) {
                return Ok(Some(found?));
            }
            let Some(part) = self.parts.next() else {
                return Ok(None);
            };
            self.part = Some(if self.is_distinct {
                Part::Classes(Box::new(self.solver.distinct(&self.problem, part)?))
            } else {
                Part::Solutions(Box::new(
                    self.solver
                        .owned_solutions(Arc::clone(&self.problem), part)?,
                ))
            });
        }
    }
}

impl Solutions {
    pub fn new(
        problem: Arc<Problem>,
        query: Query,
        labels: Option<Py<PyAny>>,
        is_distinct: bool,
    ) -> Self {
        let mut solver = Solver::new();
        let parts = query.parts().into_iter();
        let watcher = query.start(&mut solver);
        Self {
            search: Mutex::new(Some(Search {
                problem,
                solver,
                parts,
                part: None,
                is_distinct,
            })),
            watcher,
            labels,
        }
    }
}

#[pymethods]
impl Solutions {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.labels)?;
        visit.call(&*lock(&self.watcher.progress))
    }

    /// A cycle through the labels is broken at their list.
    fn __clear__(&self) {
        let callback = lock(&self.watcher.progress).take();
        drop(callback);
    }

    /// A list; or, for a class, a list and the bytes of its orbit.
    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let mut state = match self.search.try_lock() {
            Ok(state) => state,
            Err(TryLockError::Poisoned(state)) => state.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return Err(PyValueError::new_err("this iterator is already searching"));
            }
        };
        let Some(search) = &mut *state else {
            return Ok(None);
        };
        // A caller such as `list` runs no Python between solutions, and so would never see Ctrl-C.
        let found = if search.is_ready() {
            Ok(search.next())
        } else {
            py.check_signals()
                .and_then(|()| self.watcher.detach(py, || search.next()))
        };
        let Ok(Ok(Some((options, orbit)))) = found else {
            *state = None;
            return found?.map(|_| None).map_err(raise);
        };
        let numbers = options.iter().map(|option| option.index());
        let list = match &self.labels {
            Some(labels) => PyList::new(
                py,
                numbers
                    .map(|at| labels.bind(py).get_item(at))
                    .collect::<PyResult<Vec<_>>>()?,
            ),
            None => PyList::new(py, numbers),
        }?;
        match orbit {
            Some(orbit) => (list, BigUint::from(orbit).to_bytes_le())
                .into_bound_py_any(py)
                .map(Some),
            None => Ok(Some(list.into_any())),
        }
    }
}
