//! `dlx cover count`.

use std::io::Write;

use anyhow::Result;
use dlx_solver::{Count, Error};

use super::Context;
use super::checkpoint::Plan;
use super::stored::{JobResult, Stored, Tally};
use crate::args::Counting;
use crate::exit::Exit;
use crate::io::diagnostic;
use crate::io::output::json_line;
use crate::signals;

pub(super) fn count(
    Context { loaded, mut worker, output, json }: Context<'_>,
    counting: &Counting,
    plan: Option<&Plan>,
) -> Result<Exit> {
    let solver = &mut worker.solver;
    counting.configure(solver, 1);
    let (count, seen) = if let Some(plan) = plan {
        let mut state = plan.resume(&loaded, "count")?;
        let stop = plan.drive(&loaded, solver, &mut state, |solver, scope| {
            Ok((solver.count_up_to(scope, u64::MAX).map(drop), 0))
        })?;
        (stop.map_or(Ok(state.solutions.into()), |stop| Err(stop.into())), state.solutions)
    } else {
        let count = match counting.limit {
            Some(limit) => solver.count_up_to(loaded.scope(), limit.get()).map(Count::from),
            None => solver.count(loaded.scope()),
        };
        (count, solver.stats().solutions)
    };
    let (status, count, exit) = match count {
        Ok(count) if counting.limit.is_some_and(|limit| count == limit.get()) => {
            ("limit", Some(count.to_string()), Exit::Answered)
        }
        Ok(count) => ("counted", Some(count.to_string()), Exit::Answered),
        Err(Error::Stopped(stop)) => {
            let known = if seen > 0 {
                format!("partial result: at least {seen} solutions")
            } else {
                "no partial result".to_owned()
            };
            diagnostic::print(&format!("{}, so the count is unknown; {known}\n", signals::reason(stop)));
            ("unknown", None, Exit::Unknown)
        }
        Err(error) => return Err(loaded.worded(error)),
    };
    let tally =
        Tally { status: status.to_owned(), partial: count.is_none().then(|| seen.to_string()), count };
    match loaded.job {
        Some(part) if json => output.write_all(&JobResult { part, tally }.seal())?,
        None if json => json_line(output, &tally)?,
        _ => output.write_all((tally.count.unwrap_or(tally.status) + "\n").as_bytes())?,
    }
    Ok(exit)
}
