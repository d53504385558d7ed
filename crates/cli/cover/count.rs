//! `dlx cover count`.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use dlx_jobs::{JobResult, Part, Tally};
use dlx_puzzles::{Outcome, stop_in_words};
use dlx_solver::{Count, Error};

use super::checkpoint::Plan;
use super::query::{Context, Needs, Query, mention_soft_bounds};
use super::solve::for_each_class;
use crate::args::{Counting, MethodArg};
use crate::io::diagnostic;
use crate::io::output::{self, json_line};

pub fn count(
    query: &Query,
    counting: &Counting,
    is_distinct: bool,
    plan: Option<&Plan>,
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
    query.answer_with(
        &needs,
        |Context {
             task,
             solver,
             output,
         }| {
            counting.configure(solver, 1);
            let (count, seen) = match (plan, counting.limit) {
                (_, limit) if is_distinct => {
                    let mut left = limit.map_or(u64::MAX, u64::from);
                    let count = for_each_class(task, solver, |_| {
                        left -= 1;
                        if left > 0 {
                            ControlFlow::Continue(())
                        } else {
                            ControlFlow::Break(())
                        }
                    })?;
                    (count.map(Count::from), solver.stats().solutions.into())
                }
                (Some(plan), _) => {
                    let is_by_cases =
                        counting.method == MethodArg::Symmetry || task.cases.is_some();
                    let mut state = plan.resume(
                        task,
                        if is_by_cases {
                            dlx_jobs::Query::CountBySymmetry
                        } else {
                            dlx_jobs::Query::Count
                        },
                    )?;
                    let stop = plan.run(
                        &mut state,
                        task,
                        solver,
                        &|solver, scope| solver.count_up_to(scope, u64::MAX),
                        &|| Ok(0),
                    )?;
                    (
                        stop.map_or(Ok(state.counted()), |stop| Err(stop.into())),
                        state.counted(),
                    )
                }
                (None, Some(limit)) => (
                    solver
                        .count_up_to(task.scope(), limit.get())
                        .map(Count::from),
                    solver.stats().solutions.into(),
                ),
                (None, None) => (task.count(solver), solver.stats().solutions.into()),
            };
            if count.as_ref().is_ok_and(|count| *count == 0) && task.job.is_none() {
                mention_soft_bounds(task);
            }
            let (tally, outcome) = match count {
                Ok(count) if counting.limit.is_some_and(|limit| count == limit.get()) => {
                    (Tally::limit(&count), Outcome::Answered)
                }
                Ok(count) => (Tally::counted(&count), Outcome::Answered),
                Err(Error::Stopped(stop)) => {
                    let known = if seen != 0 {
                        format!("partial result: at least {seen} solutions")
                    } else {
                        "no partial result".to_owned()
                    };
                    diagnostic::print(&format!(
                        "{}, so the count is unknown; {known}\n",
                        stop_in_words(stop)
                    ));
                    (Tally::partial(&seen), Outcome::Unknown)
                }
                Err(error) => return Err(error.into()),
            };
            if tally.total().is_none()
                && task
                    .job
                    .as_ref()
                    .is_some_and(|part| has_result(query, part))
            {
                diagnostic::print(
                    "the output file has this job's finished result, which is kept\n",
                );
                return Ok(outcome);
            }
            match task.job.take() {
                _ if !query.out.is_json() => output.print(format_args!("{tally}\n"))?,
                Some(part) => output.write_all(&JobResult::new(part, tally).line())?,
                None => json_line(output, &tally)?,
            }
            Ok(outcome)
        },
    )
}

/// Whether the output file holds the whole count of this job: as its result, or as a bare number.
fn has_result(query: &Query, part: &Part) -> bool {
    let path = query
        .out
        .to
        .output
        .as_ref()
        .filter(|path| !output::is_stream(path));
    let is_finished = |result: &JobResult| result.part == *part && result.tally.total().is_some();
    path.and_then(|path| std::fs::read_to_string(path).ok())
        .is_some_and(|text| {
            text.trim().parse::<Count>().is_ok()
                || JobResult::read_all(text.as_bytes())
                    .is_ok_and(|results| results.iter().any(is_finished))
        })
}
