//! `dlx cover count`: the number of solutions of a problem, or of one job of it.

use std::io::Write;
use std::num::NonZeroU64;

use anyhow::{Result, ensure};
use dlx_jobs::{JobResult, Part, Tally, Task};
use dlx_puzzles::{Outcome, stop_in_words};
use dlx_solver::{Count, Error, Scope, Solver};

use super::checkpoint::CheckpointPlan;
use super::query::{Needs, QueryArgs, mention_soft_bounds};
use super::solve::{continue_if, for_each_class};
use crate::args::{Counting, MethodArg};
use crate::io::diagnostic;
use crate::io::output::{self, Output, json_line};

/// How a count ended.
struct Counted {
    total: Result<Count, Error>,
    /// The solutions that are known to exist, even if the search was stopped.
    at_least: Count,
}

impl Counted {
    /// The end of the count that a solver has just made.
    fn by(solver: &Solver, total: Result<Count, Error>) -> Self {
        Self {
            total,
            at_least: solver.stats().solutions.into(),
        }
    }
}

pub fn count(
    query: &QueryArgs,
    counting: &Counting,
    is_distinct: bool,
    plan: Option<&CheckpointPlan>,
) -> Result<Outcome> {
    ensure!(
        plan.is_none() || counting.limit.is_none(),
        "--checkpoint is for the whole count, so it cannot go with --limit"
    );
    ensure!(
        plan.is_none() || counting.method != MethodArg::Memo,
        "--checkpoint cannot save remembered counts, so it cannot go with --method memo"
    );

    let unknown = if query.out.is_json() {
        serde_json::to_string(&Tally::unknown(0))?
    } else {
        "unknown".to_owned()
    };
    let needs = Needs {
        unknown: &(unknown + "\n"),
        saved: plan.and_then(|plan| plan.saved.as_ref()),
        takes_cases: !is_distinct && counting.limit.is_none(),
        ..Needs::default()
    };
    query.answer_with(&needs, |context| {
        let task = context.task;
        let solver = context.solver;
        counting.configure(solver, 1);

        let counted = if is_distinct {
            count_classes(task, solver, counting.limit)?
        } else if let Some(plan) = plan {
            count_with_checkpoints(task, solver, counting.method, plan)?
        } else {
            count_solutions(task, solver, counting.limit)
        };
        let has_none = counted.total.as_ref().is_ok_and(|total| *total == 0);
        if has_none && task.job.is_none() {
            mention_soft_bounds(task);
        }

        let (tally, outcome) = to_tally(counted, counting.limit)?;
        print_tally(query, context.output, tally, task.job.take())?;
        Ok(outcome)
    })
}

fn count_solutions(task: &Task, solver: &mut Solver, limit: Option<NonZeroU64>) -> Counted {
    let total = match limit {
        Some(limit) => solver
            .count_up_to(task.scope(), limit.get())
            .map(Count::from),
        None => task.count(solver),
    };
    Counted::by(solver, total)
}

fn count_classes(task: &Task, solver: &mut Solver, limit: Option<NonZeroU64>) -> Result<Counted> {
    let mut left = limit.map_or(u64::MAX, u64::from);
    let total = for_each_class(task, solver, |_| {
        left -= 1;
        continue_if(left > 0)
    })?;
    Ok(Counted::by(solver, total.map(Count::from)))
}

fn count_with_checkpoints(
    task: &Task,
    solver: &mut Solver,
    method: MethodArg,
    plan: &CheckpointPlan,
) -> Result<Counted> {
    let query = if method == MethodArg::Symmetry || task.cases.is_some() {
        dlx_jobs::Query::CountBySymmetry
    } else {
        dlx_jobs::Query::Count
    };
    let mut state = plan.resume(task, query)?;

    let search = |solver: &mut Solver, scope: Scope<'_>| solver.count_up_to(scope, u64::MAX);
    // A count writes nothing until its end, so its output has no length to save.
    let sync = || Ok(0);
    let total = match plan.run(&mut state, task, solver, &search, &sync)? {
        Some(stop) => Err(stop.into()),
        None => Ok(state.counted()),
    };
    Ok(Counted {
        total,
        at_least: state.counted(),
    })
}

/// The record of a count, and the outcome of the run. A stop is reported on standard error.
fn to_tally(counted: Counted, limit: Option<NonZeroU64>) -> Result<(Tally, Outcome)> {
    let at_least = counted.at_least;
    match counted.total {
        Ok(total) if limit.is_some_and(|limit| total == limit.get()) => {
            Ok((Tally::limit(&total), Outcome::Answered))
        }
        Ok(total) => Ok((Tally::counted(&total), Outcome::Answered)),
        Err(Error::Stopped(stop)) => {
            let reason = stop_in_words(stop);
            let known = if at_least == 0 {
                "no partial result".to_owned()
            } else {
                format!("partial result: at least {at_least} solutions")
            };
            diagnostic::print(&format!("{reason}, so the count is unknown; {known}\n"));
            Ok((Tally::partial(&at_least), Outcome::Unknown))
        }
        Err(error) => Err(error.into()),
    }
}

/// Prints a count. An unfinished count of a job never replaces a finished one.
fn print_tally(
    query: &QueryArgs,
    output: &mut Output,
    tally: Tally,
    job: Option<Part>,
) -> Result<()> {
    if tally.total().is_none() && job.as_ref().is_some_and(|part| has_result(query, part)) {
        diagnostic::print("the output file has this job's finished result, which is kept\n");
    } else if !query.out.is_json() {
        output.print(format_args!("{tally}\n"))?;
    } else if let Some(part) = job {
        output.write_all(&JobResult::new(part, tally).line())?;
    } else {
        json_line(output, &tally)?;
    }
    Ok(())
}

/// Whether the output file holds the whole count of this job: as its result, or as a bare number.
fn has_result(query: &QueryArgs, part: &Part) -> bool {
    let Some(path) = &query.out.to.output else {
        return false;
    };
    if output::is_stream(path) {
        return false;
    }
    let Ok(text) = std::fs::read_to_string(path) else {
        return false;
    };
    if text.trim().parse::<Count>().is_ok() {
        return true;
    }

    let is_finished = |result: &JobResult| result.part == *part && result.tally.total().is_some();
    JobResult::read_all(text.as_bytes()).is_ok_and(|results| results.iter().any(is_finished))
}
