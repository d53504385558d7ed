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
    pub item_name: &'a dyn Fn(ItemId) -> &'a str,
    pub argument_in_words: &'a dyn Fn(&Argument) -> String,
    pub items_in_words: &'a dyn Fn(&Diagnosis) -> String,
}

impl Subject<'_> {
    /// An argument in words, or no text if there is no argument.
    fn argument_text(&self, argument: Option<&Argument>) -> String {
        argument.map_or(String::new(), self.argument_in_words)
    }
}

/// Says why a problem has no solution. In text, the verdict is printed as soon as it is known, because
/// the search for the items at fault can take much longer.
pub fn explain(
    subject: &Subject<'_>,
    solver: &mut Solver,
    output: &mut Output,
    json: bool,
) -> Result<Outcome> {
    // One thread, so that the solution shown is the same in every run.
    solver.set_threads(1);
    let mut printed = Ok(());
    let diagnosis = solver.diagnose(subject.scope, |argument| {
        if !json {
            let argument = subject.argument_text(argument);
            printed = output.print(format_args!("There is no solution.\n{argument}"));
        }
    })?;
    printed?;

    if json {
        json_line(output, &Explained::new(&diagnosis, subject.item_name))?;
    } else if diagnosis.solution.is_some() {
        output.print("There is a solution, so there is nothing to explain.\n")?;
    } else {
        let argument = subject.argument_text(diagnosis.argument_if_full.as_ref());
        let items = (subject.items_in_words)(&diagnosis);
        output.print(argument + &items)?;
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
