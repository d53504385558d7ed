//! The verbs that describe a problem: `explain` and `estimate`.

use std::time::Duration;

use anyhow::Result;
use dlx_cover::{Forecast, argument_in_words, items_in_words};
use dlx_puzzles::Outcome;

use super::query::{Needs, QueryArgs};
use crate::explain::Subject;
use crate::io::output::json_line;

/// How long an estimate takes, unless that is more than half of the timeout.
const ESTIMATING: Duration = Duration::from_secs(1);

pub fn explain(query: &QueryArgs) -> Result<Outcome> {
    query.answer(|context| {
        let task = &*context.task;
        let document = &task.document;
        let subject = Subject {
            scope: task.scope(),
            item_name: &|item| document.item_name(item),
            argument_in_words: &|argument| argument_in_words(document, argument),
            items_in_words: &|diagnosis| items_in_words(document, &task.subproblems, diagnosis),
        };
        crate::explain::explain(
            &subject,
            context.solver,
            context.output,
            query.out.is_json(),
        )
    })
}

pub fn estimate(query: &QueryArgs, seed: u64) -> Result<Outcome> {
    let needs = Needs {
        takes_cases: true,
        ..Needs::default()
    };
    let time = match query.search.effort.timeout {
        Some(timeout) => ESTIMATING.min(timeout / 2),
        None => ESTIMATING,
    };
    query.answer_with(&needs, |context| {
        let estimate = context.task.estimate(context.solver, time, seed)?;
        let forecast = Forecast::from(estimate);
        if query.out.is_json() {
            json_line(context.output, &forecast)?;
        } else {
            context.output.print(forecast)?;
        }
        Ok(Outcome::Answered)
    })
}
