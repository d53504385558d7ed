//! The iterator over solutions. It searches only while Python asks for the next one.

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

/// A search through the parts of a query, one after another.
#[derive(Debug)]
struct Search {
    problem: Arc<Problem>,
    solver: Solver,
    /// The parts that have not been started.
    parts: std::vec::IntoIter<Subproblem>,
    /// The search of the part that has been.
    current: Option<PartSearch>,
    is_distinct: bool,
}

#[derive(Debug)]
enum PartSearch {
    Solutions(Box<dlx_solver::Solutions<'static>>),
    Classes(Box<Distinct>),
}

struct Found {
    options: Vec<OptionId>,
    /// How many solutions it stands for, if it is one of a class.
    orbit: Option<Count>,
}

impl PartSearch {
    fn next(&mut self) -> Result<Option<Found>, Stop> {
        match self {
            Self::Solutions(solutions) => {
                let options = solutions.next().transpose()?;
                Ok(options.map(|options| Found {
                    options,
                    orbit: None,
                }))
            }
            Self::Classes(classes) => {
                let class = classes.next().transpose()?;
                Ok(class.map(|class| Found {
                    options: class.options,
                    orbit: Some(class.orbit),
                }))
            }
        }
    }
}

impl Search {
    /// Whether the next solution has been found already.
    fn is_ready(&self) -> bool {
        let Some(PartSearch::Solutions(solutions)) = &self.current else {
            return false;
        };
        let (waiting, _) = solutions.size_hint();
        waiting > 0
    }

    fn next(&mut self) -> Result<Option<Found>, Error> {
        loop {
            if let Some(current) = &mut self.current {
                let found = current.next()?;
                if found.is_some() {
                    return Ok(found);
                }
            }
            let Some(part) = self.parts.next() else {
                return Ok(None);
            };
            self.current = Some(self.begin(part)?);
        }
    }

    fn begin(&mut self, part: Subproblem) -> Result<PartSearch, Error> {
        if self.is_distinct {
            let classes = self.solver.distinct(&self.problem, part)?;
            Ok(PartSearch::Classes(Box::new(classes)))
        } else {
            let solutions = self
                .solver
                .owned_solutions(Arc::clone(&self.problem), part)?;
            Ok(PartSearch::Solutions(Box::new(solutions)))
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
        let search = Search {
            problem,
            solver,
            parts,
            current: None,
            is_distinct,
        };
        Self {
            search: Mutex::new(Some(search)),
            watcher,
            labels,
        }
    }

    /// The next solution. The interpreter's lock is released only if that takes a search.
    fn find(&self, py: Python<'_>, search: &mut Search) -> PyResult<Option<Found>> {
        if search.is_ready() {
            return search.next().map_err(raise);
        }
        // A caller such as `list` runs no Python between solutions, and so would never see Ctrl-C.
        py.check_signals()?;
        let found = self.watcher.detach(py, || search.next())?;
        found.map_err(raise)
    }

    /// The options as a list of their labels, or else of their numbers.
    fn to_list<'py>(&self, py: Python<'py>, options: &[OptionId]) -> PyResult<Bound<'py, PyList>> {
        let numbers = options.iter().map(|option| option.index());
        let Some(labels) = &self.labels else {
            return PyList::new(py, numbers);
        };
        let labelled = numbers.map(|at| labels.bind(py).get_item(at));
        PyList::new(py, labelled.collect::<PyResult<Vec<_>>>()?)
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

    /// Breaks a cycle through the callback. One through the labels is broken at their list.
    fn __clear__(&self) {
        self.watcher.drop_callback();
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
        let found = match self.find(py, search) {
            Ok(Some(found)) => found,
            end => {
                *state = None;
                return end.map(|_| None);
            }
        };

        let list = self.to_list(py, &found.options)?;
        let Some(orbit) = found.orbit else {
            return Ok(Some(list.into_any()));
        };
        let class = (list, BigUint::from(orbit).to_bytes_le());
        Ok(Some(class.into_bound_py_any(py)?))
    }
}
