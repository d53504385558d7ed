//! A problem and its queries.

use std::sync::{Arc, Mutex};

use dlx_cover::Front;
use dlx_solver::{Diagnosis, Error, OptionId, Problem, Scope, Solver, Violation};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::query::{Query, raise};
use crate::solutions::Solutions;

/// Small problems share one solver, since its memory takes longer to get than they take to solve.
pub static SHARED: Mutex<Option<Solver>> = Mutex::new(None);
const SMALL: usize = 1 << 12;

/// Each solution with its cost; the bound; and whether they are proved.
type Cheapest = (Vec<(Vec<usize>, u128)>, u128, bool);
/// A solution; the items to blame; and the weights, the modulus and the full items of an argument.
type Explanation = (Option<Vec<usize>>, Vec<usize>, Option<(Vec<(usize, i64)>, Option<u32>, Vec<usize>)>);
/// The bounds of each primary item; the entries of each option, with their colours; and its cost.
type Contents = (Vec<Option<(u32, u32)>>, Vec<Vec<(usize, Option<u32>)>>, Vec<u64>);

/// A problem whose items and options are numbers.
#[derive(Debug)]
#[pyclass(frozen, module = "dlx_solver._native")]
pub struct Core {
    problem: Arc<Problem>,
    /// The solver of the latest query, which has the problem prepared.
    solver: Mutex<Option<Solver>>,
}

fn numbers(options: &[OptionId]) -> Vec<usize> {
    options.iter().map(|option| option.index()).collect()
}

impl Core {
    pub fn new(problem: Problem) -> Self {
        Self { problem: Arc::new(problem), solver: Mutex::new(None) }
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        query: Query,
        ask: impl FnOnce(&mut Solver, Scope<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let spare = if self.problem.entry_count() + self.problem.item_count() < SMALL {
            &SHARED
        } else {
            &self.solver
        };
        query.run(py, spare, |solver, parts| ask(solver, self.problem.within(parts)))
    }
}

#[pymethods]
impl Core {
    fn __len__(&self) -> usize {
        self.problem.option_count()
    }

    /// The options that have no primary item.
    fn unchoosable(&self) -> Vec<usize> {
        numbers(self.problem.unchoosable_options())
    }

    /// The warning for `cheapest`, if no option has a cost.
    fn lack_of_costs(&self) -> Option<&'static str> {
        Front::Python.lack_of_costs(&self.problem)
    }

    /// An item that these options cover too often, with those of them that have it.
    fn clash(&self, options: Vec<usize>) -> Option<(usize, Vec<usize>)> {
        let mut options = Vec::from_iter(options.into_iter().map(OptionId::new));
        let Err(Violation::Overused(item)) = self.problem.verify(&options) else { return None };
        options.retain(|&option| {
            option.index() < self.__len__() && self.problem.entries(option).any(|entry| entry.item == item)
        });
        Some((item.index(), numbers(&options)))
    }

    fn contents(&self) -> Contents {
        let problem = &*self.problem;
        let entries =
            |option| problem.entries(option).map(|entry| (entry.item.index(), entry.colour)).collect();
        (
            problem.items().map(|item| problem.multiplicity(item).map(|times| times.into_inner())).collect(),
            problem.options().map(entries).collect(),
            problem.options().map(|option| problem.cost(option)).collect(),
        )
    }

    fn first(&self, py: Python<'_>, query: Query) -> PyResult<Option<Vec<usize>>> {
        self.run(py, query, |solver, scope| Ok(solver.first(scope)?.as_deref().map(numbers)))
    }

    fn solutions(&self, query: Query, labels: Option<Py<PyAny>>) -> Solutions {
        Solutions::new(Arc::clone(&self.problem), query, labels)
    }

    /// The count as bytes, the lowest first: Python refuses to read very long decimal numbers.
    fn count(&self, py: Python<'_>, query: Query) -> PyResult<Vec<u8>> {
        self.run(py, query, |solver, scope| Ok(BigUint::from(solver.count(scope)?).to_bytes_le()))
    }

    fn sample(&self, py: Python<'_>, query: Query, count: usize, seed: u64) -> PyResult<Vec<Vec<usize>>> {
        self.run(py, query, |solver, scope| {
            solver.sample(scope, seed)?.take(count).map(|drawn| Ok(numbers(&drawn?))).collect()
        })
    }

    fn cheapest(&self, py: Python<'_>, query: Query, limit: usize, gap: Option<f64>) -> PyResult<Cheapest> {
        self.run(py, query, |solver, scope| {
            let limits = gap.into_iter().fold(solver.limits().clone(), |limits, gap| limits.gap(gap));
            let found = solver.set_limits(limits).cheapest(scope, limit)?;
            Ok((
                found.solutions.iter().map(|it| (numbers(&it.options), it.cost)).collect(),
                found.bound,
                found.stopped.is_none(),
            ))
        })
    }

    fn explain(&self, py: Python<'_>, query: Query) -> PyResult<Explanation> {
        let Diagnosis { solution, items, argument, argument_if_full, stopped, .. } =
            self.run(py, query, |solver, scope| solver.set_threads(1).diagnose(scope, |_| {}))?;
        let argument = argument.or(argument_if_full).map(|it| {
            let full = it.full.iter().map(|item| item.index()).collect();
            (it.weights.iter().map(|&(item, weight)| (item.index(), weight)).collect(), it.modulus, full)
        });
        let items = items.iter().map(|item| item.index()).collect();
        stopped.map_or(Ok((solution.as_deref().map(numbers), items, argument)), |stop| Err(raise(stop)))
    }
}
