//! A problem and its queries.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dlx_cover::Front;
use dlx_solver::format::{Export, Target};
use dlx_solver::{
    BuildError, Builder, Diagnosis, Error, Objective, OptionId, Problem, Scope, Solver, Subproblem,
    Violation,
};
use num_bigint::BigUint;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

use crate::build::Sides;
use crate::query::{Query, raise};
use crate::solutions::Solutions;

/// Small problems share one solver, since its memory takes longer to get than they take to solve.
pub static SHARED: Mutex<Option<Solver>> = Mutex::new(None);
const SMALL: usize = 1 << 12;

/// Each solution with its value and the bounds that it breaks; the bound; and whether they are proved.
type Cheapest = (Vec<(Vec<usize>, i128, Vec<(usize, i128)>)>, i128, bool);
/// How many solutions; whether the greatest value is wanted; any start; and the cost of a change.
type Wanted = (usize, bool, Option<Vec<usize>>, u64);
/// A solution; the items to blame; and the weights, the modulus and the full items of an argument.
type Explanation = (
    Option<Vec<usize>>,
    Vec<usize>,
    Option<(Vec<(usize, i64)>, Option<u32>, Vec<usize>)>,
);
/// The bounds of each primary item; the entries of each option, with their colours and amounts; its cost; and the constant one.
type Contents = (
    Vec<Option<Sides>>,
    Vec<Vec<(usize, Option<u32>, u32)>>,
    Vec<i128>,
    i128,
);
/// An estimate, and the ends of its range.
type Range = (f64, f64, f64);
/// The options to force, and those to forbid.
type Part = (Vec<usize>, Vec<usize>);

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

fn sense(maximize: bool) -> Objective {
    if maximize {
        Objective::maximise()
    } else {
        Objective::minimise()
    }
}

/// What DLX text calls the colour with this number.
#[pyfunction]
pub fn colour_name(colour: u32) -> String {
    dlx_solver::format::colour_name(colour)
}

impl Core {
    pub fn new(problem: Problem) -> Self {
        Self {
            problem: Arc::new(problem),
            solver: Mutex::new(None),
        }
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
        query.run(py, spare, |solver, parts| {
            ask(solver, self.problem.within(parts))
        })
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

    fn has_soft_bounds(&self) -> bool {
        self.problem.soft_items().next().is_some()
    }

    /// Whether it has soft bounds that are rules, except in `cheapest`.
    fn keeps_soft_bounds(&self) -> bool {
        self.problem.keeps_soft_bounds()
    }

    fn relaxed(&self) -> Self {
        Self::new(Problem::clone(&self.problem).relaxed())
    }

    fn hardened(&self) -> Self {
        Self::new(Problem::clone(&self.problem).hardened())
    }

    /// With every price in a unit that is so many times finer, and with another constant cost if one is given.
    fn repriced(&self, factor: u64, constant: Option<i128>) -> PyResult<Self> {
        let old = &*self.problem;
        let mut new = Builder::new();
        let finer = |price: i128| price.saturating_mul(factor.into());
        let penalty = |it: Option<u64>| {
            it.map(|it| it.checked_mul(factor).ok_or(BuildError::Cost))
                .transpose()
        };
        let mut copy = || {
            for item in old.items() {
                let Some(mut bounds) = old.bounds(item) else {
                    new.secondary();
                    continue;
                };
                bounds.short = penalty(bounds.short)?;
                bounds.over = penalty(bounds.over)?;
                new.primary_with(bounds)?;
            }
            for option in old.options() {
                new.option(old.entries(option))
                    .and_then(|it| new.set_signed_cost(it, finer(old.signed_cost(option))))?;
            }
            new.set_constant_cost(constant.unwrap_or(finer(old.constant_cost())))
        };
        copy().map_err(|error| {
            PyValueError::new_err(format!("in the unit of change_cost, {error}"))
        })?;
        let new = new.build();
        Ok(Self::new(if old.keeps_soft_bounds() {
            new
        } else {
            new.relaxed()
        }))
    }

    fn export(
        &self,
        query: Query,
        format: &str,
        names: Vec<String>,
        places: usize,
        maximize: bool,
    ) -> PyResult<String> {
        let target = match format {
            "dlx" => Target::Dlx,
            "mps" => Target::Mps,
            "opb" => Target::Opb,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "format must be 'dlx', 'mps' or 'opb', not '{format}'"
                )));
            }
        };
        let [part] = query.parts().try_into().map_err(|_| {
            PyValueError::new_err("a job with several subproblems cannot be exported")
        })?;
        let mut export = Export::new(&self.problem, |item| names[item.index()].clone());
        let mut text = Vec::new();
        export.assumptions = part;
        export.places = places;
        export.is_maximised = maximize;
        export.write(&mut text, target).map_err(|cause| {
            PyValueError::new_err(format!("DLX text cannot say this problem: {cause}"))
        })?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// An item that these options cover too often, with those of them that have it.
    fn clash(&self, options: Vec<usize>) -> Option<(usize, Vec<usize>)> {
        let mut options = Vec::from_iter(options.into_iter().map(OptionId::new));
        let Err(Violation::Overused(item)) = self.problem.verify(&options) else {
            return None;
        };
        options.retain(|&option| {
            option.index() < self.__len__()
                && self.problem.entries(option).any(|entry| entry.item == item)
        });
        Some((item.index(), numbers(&options)))
    }

    fn contents(&self) -> Contents {
        let problem = &*self.problem;
        let entries = |option| {
            problem
                .entries(option)
                .map(|entry| (entry.item.index(), entry.colour, entry.amount))
                .collect()
        };
        (
            problem
                .items()
                .map(|item| {
                    problem
                        .bounds(item)
                        .map(|it| (it.lo, it.hi, it.short, it.over))
                })
                .collect(),
            problem.options().map(entries).collect(),
            problem
                .options()
                .map(|option| problem.signed_cost(option))
                .collect(),
            problem.constant_cost(),
        )
    }

    fn first(
        &self,
        py: Python<'_>,
        query: Query,
        maximize: bool,
        proof: Option<PathBuf>,
    ) -> PyResult<Option<Vec<usize>>> {
        let proof = proof.map(File::create).transpose()?;
        let first = self.run(py, query, |solver, scope| match proof {
            Some(proof) => solver.prove_first(scope, &sense(maximize), proof),
            None => solver.first(scope),
        });
        Ok(first?.as_deref().map(numbers))
    }

    fn solutions(&self, query: Query, labels: Option<Py<PyAny>>, distinct: bool) -> Solutions {
        Solutions::new(Arc::clone(&self.problem), query, labels, distinct)
    }

    /// The count as bytes, the lowest first: Python refuses to read very long decimal numbers.
    fn count(&self, py: Python<'_>, query: Query) -> PyResult<Vec<u8>> {
        self.run(py, query, |solver, scope| {
            Ok(BigUint::from(solver.count(scope)?).to_bytes_le())
        })
    }

    /// The nodes, the solutions and the seconds, each with its range; and the number of probes.
    fn estimate(
        &self,
        py: Python<'_>,
        query: Query,
        seconds: f64,
        seed: u64,
    ) -> PyResult<([Range; 3], usize)> {
        let effort = Duration::try_from_secs_f64(seconds)
            .map_err(|_| PyValueError::new_err("seconds is too large"))?;
        let found = self.run(py, query, |solver, scope| {
            solver.estimate(scope, effort, seed)
        })?;
        let ranges =
            [found.nodes, found.solutions, found.seconds].map(|it| (it.estimate, it.low, it.high));
        Ok((ranges, found.probes))
    }

    fn split(&self, py: Python<'_>, query: Query, jobs: usize) -> PyResult<Vec<Vec<Part>>> {
        let jobs = self.run(py, query, |solver, scope| solver.split(scope, jobs))?;
        let numbered = |part: &Subproblem| (numbers(part.forced()), numbers(part.forbidden()));
        Ok(jobs
            .iter()
            .map(|parts| parts.iter().map(numbered).collect())
            .collect())
    }

    /// For each part of the query, its count up to the limit, and a solution if that is 1. Assumptions that clash have none.
    fn each(
        &self,
        py: Python<'_>,
        query: Query,
        limit: u64,
    ) -> PyResult<Vec<(u64, Option<Vec<usize>>)>> {
        let parts = query.parts();
        self.run(py, query, |solver, _| {
            let found = solver
                .each(&self.problem, parts, limit)
                .map(|found| match found {
                    Ok(found) => Ok((found.count, found.solution.as_deref().map(numbers))),
                    Err(
                        Error::Clash { .. } | Error::ForcedAndForbidden(_) | Error::Unchoosable(_),
                    ) => Ok((0, None)),
                    Err(error) => Err(error),
                });
            found.collect()
        })
    }

    /// The query has one part.
    fn count_distinct(&self, py: Python<'_>, query: Query) -> PyResult<u64> {
        let part = query.parts().remove(0);
        self.run(py, query, |solver, _| {
            solver.for_each_distinct(&self.problem, &part, |_| ControlFlow::Continue(()))
        })
    }

    fn sample(
        &self,
        py: Python<'_>,
        query: Query,
        count: usize,
        seed: u64,
    ) -> PyResult<Vec<Vec<usize>>> {
        self.run(py, query, |solver, scope| {
            solver
                .sample(scope, seed)?
                .take(count)
                .map(|drawn| Ok(numbers(&drawn?)))
                .collect()
        })
    }

    /// After Ctrl-C it gives the best so far, and the `KeyboardInterrupt` for the caller to raise.
    fn cheapest(
        &self,
        py: Python<'_>,
        query: Query,
        wanted: Wanted,
        gap: Option<f64>,
        proof: Option<PathBuf>,
    ) -> PyResult<(Cheapest, Option<PyErr>)> {
        let mut proof = proof.map(File::create).transpose()?;
        let (limit, maximize, start, change_cost) = wanted;
        let mut optimisation = dlx_cover::Optimisation::new(maximize);
        optimisation.limit = limit;
        optimisation.start = start.map(|start| start.into_iter().map(OptionId::new).collect());
        optimisation.change_cost = change_cost;
        optimisation.gap = gap;
        let broken = |options: &[OptionId]| {
            self.problem
                .broken(options)
                .iter()
                .map(|it| (it.0.index(), it.1))
                .collect()
        };
        let mut best = None;
        let end = self.run(py, query, |solver, scope| {
            best = Some(optimisation.run(
                solver,
                scope,
                proof.as_mut().map(|file| file as _),
                None,
            )?);
            Ok(())
        });
        let (best, interrupt) = match (best, end) {
            (Some(best), Ok(())) => (best, None),
            (Some(best), Err(error)) if error.is_instance_of::<PyKeyboardInterrupt>(py) => {
                (best, Some(error))
            }
            (_, end) => return Err(end.expect_err("a search that ends well has an answer")),
        };
        let solutions = best
            .solutions
            .iter()
            .map(|it| (numbers(&it.options), it.value, broken(&it.options)));
        Ok((
            (solutions.collect(), best.bound, best.stopped.is_none()),
            interrupt,
        ))
    }

    fn explain(&self, py: Python<'_>, query: Query) -> PyResult<Explanation> {
        let Diagnosis {
            solution,
            items,
            argument,
            argument_if_full,
            stopped,
            ..
        } = self.run(py, query, |solver, scope| {
            solver.set_threads(1).diagnose(scope, |_| {})
        })?;
        let argument = argument.or(argument_if_full).map(|it| {
            let full = it.full.iter().map(|item| item.index()).collect();
            (
                it.weights
                    .iter()
                    .map(|&(item, weight)| (item.index(), weight))
                    .collect(),
                it.modulus,
                full,
            )
        });
        let items = items.iter().map(|item| item.index()).collect();
        stopped.map_or(
            Ok((solution.as_deref().map(numbers), items, argument)),
            |stop| Err(raise(stop)),
        )
    }
}
