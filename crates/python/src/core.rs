//! A problem and its queries. Answers cross to Python as tuples, whose types are in `_native.pyi`.

use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dlx_cover::{Front, Optimisation};
use dlx_solver::format::{Export, Target};
use dlx_solver::{
    Argument, BuildError, Builder, Error, Interval, ItemId, Objective, Optimum, Problem, Scope,
    Solver, Valued, Violation,
};
use num_bigint::BigUint;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

use crate::build::Sides;
use crate::query::{Part, Query, numbers, option_ids, raise, to_part};
use crate::solutions::Solutions;

/// Small problems share one solver, since its memory takes longer to get than they take to solve.
pub static SHARED: Mutex<Option<Solver>> = Mutex::new(None);
/// A small problem has fewer entries and items than this, together.
const SMALL: usize = 1 << 12;

/// The options of a solution, its value, and each item whose bound it breaks, with the excess.
type PricedTuple = (Vec<usize>, i128, Vec<(usize, i128)>);
/// The cheapest solutions, the bound, and whether they are proved.
type OptimumTuple = (Vec<PricedTuple>, i128, bool);
/// How many solutions are wanted, whether the greatest value is, any start, and the cost of a change.
type ObjectiveTuple = (usize, bool, Option<Vec<usize>>, u64);
/// The weights, the modulus and the full items of a counting argument.
type ArgumentTuple = (Vec<(usize, i64)>, Option<u32>, Vec<usize>);
/// A solution, the items to blame, and an argument.
type DiagnosisTuple = (Option<Vec<usize>>, Vec<usize>, Option<ArgumentTuple>);
/// An item of an option, its colour and its amount.
type EntryTuple = (usize, Option<u32>, u32);
/// The bounds of each item that is primary, the entries of each option, the cost of each, and the constant cost.
type ProblemTuple = (Vec<Option<Sides>>, Vec<Vec<EntryTuple>>, Vec<i128>, i128);
/// An estimate, and the ends of its range.
type IntervalTuple = (f64, f64, f64);

/// A problem whose items and options are numbers.
#[derive(Debug)]
#[pyclass(frozen, module = "dlx_solver._native")]
pub struct Core {
    problem: Arc<Problem>,
    /// The solver of the latest query, which has the problem prepared.
    solver: Mutex<Option<Solver>>,
}

fn item_numbers(items: &[ItemId]) -> Vec<usize> {
    items.iter().map(|item| item.index()).collect()
}

fn argument_tuple(argument: Argument) -> ArgumentTuple {
    let weights = argument
        .weights
        .iter()
        .map(|&(item, weight)| (item.index(), weight));
    (
        weights.collect(),
        argument.modulus,
        item_numbers(&argument.full),
    )
}

fn interval_tuple(interval: Interval) -> IntervalTuple {
    (interval.estimate, interval.low, interval.high)
}

fn target_named(format: &str) -> PyResult<Target> {
    match format {
        "dlx" => Ok(Target::Dlx),
        "mps" => Ok(Target::Mps),
        "opb" => Ok(Target::Opb),
        _ => Err(PyValueError::new_err(format!(
            "format must be 'dlx', 'mps' or 'opb', not '{format}'"
        ))),
    }
}

/// A copy of a problem with every price multiplied by `factor`, and with another constant cost if one is given.
fn reprice(old: &Problem, factor: u64, constant: Option<i128>) -> Result<Problem, BuildError> {
    let finer_cost = |cost: i128| cost.saturating_mul(factor.into());
    let finer_penalty = |penalty: u64| penalty.checked_mul(factor).ok_or(BuildError::Cost);

    let mut builder = Builder::new();
    for item in old.items() {
        let Some(mut bounds) = old.bounds(item) else {
            builder.secondary();
            continue;
        };
        bounds.short = bounds.short.map(finer_penalty).transpose()?;
        bounds.over = bounds.over.map(finer_penalty).transpose()?;
        builder.primary_with(bounds)?;
    }
    for option in old.options() {
        let copy = builder.option(old.entries(option))?;
        builder.set_signed_cost(copy, finer_cost(old.signed_cost(option)))?;
    }
    builder.set_constant_cost(constant.unwrap_or(finer_cost(old.constant_cost())))?;

    let new = builder.build();
    if old.keeps_soft_bounds() {
        Ok(new)
    } else {
        Ok(new.relaxed())
    }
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

    fn optimum_tuple(&self, optimum: &Optimum) -> OptimumTuple {
        let priced = |solution: &Valued| {
            let broken = self.problem.broken(&solution.options);
            let broken = broken.iter().map(|&(item, excess)| (item.index(), excess));
            (numbers(&solution.options), solution.value, broken.collect())
        };
        let solutions = optimum.solutions.iter().map(priced).collect();
        let is_proved = optimum.stopped.is_none();
        (solutions, optimum.bound, is_proved)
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
        match reprice(&self.problem, factor, constant) {
            Ok(problem) => Ok(Self::new(problem)),
            Err(error) => Err(PyValueError::new_err(format!(
                "in the unit of change_cost, {error}"
            ))),
        }
    }

    fn export(
        &self,
        query: Query,
        format: &str,
        names: Vec<String>,
        places: usize,
        maximize: bool,
    ) -> PyResult<String> {
        let target = target_named(format)?;
        let [part] = query.parts().try_into().map_err(|_| {
            PyValueError::new_err("a job with several subproblems cannot be exported")
        })?;
        let mut export = Export::new(&self.problem, |item| names[item.index()].clone());
        export.assumptions = part;
        export.places = places;
        export.is_maximised = maximize;

        let mut text = Vec::new();
        export.write(&mut text, target).map_err(|cause| {
            PyValueError::new_err(format!("DLX text cannot say this problem: {cause}"))
        })?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// An item that these options cover too often, with those of them that have it.
    fn clash(&self, options: Vec<usize>) -> Option<(usize, Vec<usize>)> {
        let problem = &*self.problem;
        let mut options = option_ids(&options);
        let Err(Violation::Overused(item)) = problem.verify(&options) else {
            return None;
        };
        options.retain(|&option| {
            let exists = option.index() < problem.option_count();
            exists && problem.entries(option).any(|entry| entry.item == item)
        });
        Some((item.index(), numbers(&options)))
    }

    /// The whole problem, for a pickle.
    fn contents(&self) -> ProblemTuple {
        let problem = &*self.problem;
        let sides_of = |item| {
            let bounds = problem.bounds(item)?;
            Some((bounds.lo, bounds.hi, bounds.short, bounds.over))
        };
        let entries_of = |option| {
            problem
                .entries(option)
                .map(|entry| (entry.item.index(), entry.colour, entry.amount))
                .collect()
        };

        let sides = problem.items().map(sides_of).collect();
        let entries = problem.options().map(entries_of).collect();
        let costs = problem
            .options()
            .map(|option| problem.signed_cost(option))
            .collect();
        (sides, entries, costs, problem.constant_cost())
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
        })?;
        Ok(first.as_deref().map(numbers))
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
    ) -> PyResult<([IntervalTuple; 3], usize)> {
        let effort = Duration::try_from_secs_f64(seconds)
            .map_err(|_| PyValueError::new_err("seconds is too large"))?;
        let found = self.run(py, query, |solver, scope| {
            solver.estimate(scope, effort, seed)
        })?;
        let intervals = [found.nodes, found.solutions, found.seconds].map(interval_tuple);
        Ok((intervals, found.probes))
    }

    /// The parts of each job.
    fn split(&self, py: Python<'_>, query: Query, jobs: usize) -> PyResult<Vec<Vec<Part>>> {
        let jobs = self.run(py, query, |solver, scope| solver.split(scope, jobs))?;
        Ok(jobs
            .iter()
            .map(|parts| parts.iter().map(to_part).collect())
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
            let mut answers = Vec::new();
            for found in solver.each(&self.problem, parts, limit) {
                let answer = match found {
                    Ok(found) => (found.count, found.solution.as_deref().map(numbers)),
                    Err(
                        Error::Clash { .. } | Error::ForcedAndForbidden(_) | Error::Unchoosable(_),
                    ) => (0, None),
                    Err(error) => return Err(error),
                };
                answers.push(answer);
            }
            Ok(answers)
        })
    }

    /// The number of classes of solutions. The query must have just one part.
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
        wanted: ObjectiveTuple,
        gap: Option<f64>,
        proof: Option<PathBuf>,
    ) -> PyResult<(OptimumTuple, Option<PyErr>)> {
        let mut proof = proof.map(File::create).transpose()?;
        let (limit, maximize, start, change_cost) = wanted;
        let mut optimisation = Optimisation::new(maximize);
        optimisation.limit = limit;
        optimisation.start = start.as_deref().map(option_ids);
        optimisation.change_cost = change_cost;
        optimisation.gap = gap;

        // An exception takes the place of what `run` gives, so the answer is kept outside it.
        let mut best = None;
        let end = self.run(py, query, |solver, scope| {
            let proof = proof.as_mut().map(|file| file as &mut (dyn Write + Send));
            best = Some(optimisation.run(solver, scope, proof, None)?);
            Ok(())
        });
        let interrupt = match end {
            Ok(()) => None,
            Err(error) if best.is_some() && error.is_instance_of::<PyKeyboardInterrupt>(py) => {
                Some(error)
            }
            Err(error) => return Err(error),
        };
        let best = best.expect("a search that ends well has an answer");
        Ok((self.optimum_tuple(&best), interrupt))
    }

    fn explain(&self, py: Python<'_>, query: Query) -> PyResult<DiagnosisTuple> {
        let diagnosis = self.run(py, query, |solver, scope| {
            solver.set_threads(1).diagnose(scope, |_| {})
        })?;
        if let Some(stop) = diagnosis.stopped {
            return Err(raise(stop));
        }

        let solution = diagnosis.solution.as_deref().map(numbers);
        let items = item_numbers(&diagnosis.items);
        let argument = diagnosis.argument.or(diagnosis.argument_if_full);
        Ok((solution, items, argument.map(argument_tuple)))
    }
}
