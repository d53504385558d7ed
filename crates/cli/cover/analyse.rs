//! The verbs that describe a problem: `explain` and `estimate`.

use std::time::Duration;

use anyhow::Result;
use dlx_cover::{Forecast, argument_in_words, items_in_words};
use dlx_puzzles::Outcome;

use super::query::{Context, Needs, Query};
use crate::explain::Subject;
use crate::io::output::json_line;

const ESTIMATING: Duration = Duration::from_secs(1);

pub fn explain(query: &Query) -> Result<Outcome> {
    query.answer(
        |Context {
             task,
             solver,
             output,
         }| {
            let subject = Subject {
                scope: task.scope(),
                name: &|item| task.document.item_name(item),
                argument: &|argument| argument_in_words(&task.document, argument),
                items: &|diagnosis| items_in_words(&task.document, &task.subproblems, diagnosis),
            };
            crate::explain::explain(&subject, solver, output, query.out.is_json())
        },
    )
}

pub fn estimate(query: &Query, seed: u64) -> Result<Outcome> {
    query.answer_with(
        &Needs {
            takes_cases: true,
            ..Needs::default()
        },
        |Context {
             task,
             solver,
             output,
         }| {
            let effort = query
                .search
                .effort
                .timeout
                .map_or(ESTIMATING, |timeout| ESTIMATING.min(timeout / 2));
            let forecast = Forecast::from(task.estimate(solver, effort, seed)?);
            if query.out.is_json() {
                json_line(output, &forecast)
            } else {
                output.print(forecast)
            }?;
            Ok(Outcome::Answered)
        },
    )
}
