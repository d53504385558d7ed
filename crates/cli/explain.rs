//! `explain`, for cover problems and for boards.

use anyhow::Result;
use dlx_cover::Explained;
use dlx_puzzles::{Outcome, stop_in_words};
use dlx_solver::{Argument, Diagnosis, ItemId, Scope, Solver};

use crate::io::diagnostic;
use crate::io::output::{Output, json_line};

/// A problem, and how to speak of it.
pub struct Subject<'a> {
    pub scope: Scope<'a>,
    pub name: &'a dyn Fn(ItemId) -> &'a str,
    pub argument: &'a dyn Fn(&Argument) -> String,
    pub items: &'a dyn Fn(&Diagnosis) -> String,
}

pub fn explain(
    subject: &Subject<'_>,
    solver: &mut Solver,
    output: &mut Output,
    json: bool,
) -> Result<Outcome> {
    let mut printed = Ok(());
    // One thread, so that the solution shown is the same in every run.
    let diagnosis = solver.set_threads(1).diagnose(subject.scope, |argument| {
        if !json {
            printed = output.print(format_args!(
                "There is no solution.\n{}",
                argument.map_or(String::new(), subject.argument)
            ));
        }
    })?;
    printed?;
    match diagnosis.solution {
        _ if json => json_line(output, &Explained::new(&diagnosis, subject.name))?,
        Some(_) => output.print("There is a solution, so there is nothing to explain.\n")?,
        None => output.print(
            diagnosis
                .argument_if_full
                .as_ref()
                .map_or(String::new(), subject.argument)
                + &(subject.items)(&diagnosis),
        )?,
    }
    if let Some(stop) = diagnosis.stopped {
        diagnostic::print(&format!(
            "{}: there is no solution, but fewer items may be at fault\n",
            stop_in_words(stop)
        ));
        return Ok(Outcome::Unknown);
    }
    Ok(if diagnosis.solution.is_some() {
        Outcome::Answered
    } else {
        Outcome::No
    })
}
