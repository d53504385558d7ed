//! What every verb that takes a problem does first: it claims the output, loads the problem and sets up a solver.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use dlx_cover::{Front, clash_in_words};
use dlx_jobs::{Checkpoint, Task};
use dlx_puzzles::{Error, Outcome};
use dlx_solver::format::Document;
use dlx_solver::{Limits, Solver};

use super::load::ProblemFile;
use crate::args::{Destination, Format, FormatArg, Out, Search};
use crate::io::diagnostic;
use crate::io::input::is_standard;
use crate::io::output::Output;
use crate::run::{Run, within};

#[derive(Args)]
pub struct QueryArgs<F: FormatArg = Format> {
    #[command(flatten)]
    source: ProblemFile,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub out: Out<F>,
}

/// What a verb works with, once its problem is loaded.
pub struct VerbContext<'a> {
    pub task: &'a mut Task,
    pub solver: &'a mut Solver,
    pub output: &'a mut Output,
}

/// What the rarer verbs need.
#[derive(Default)]
pub struct Needs<'a> {
    /// What to print if a limit is reached before the problem has been read.
    pub unknown: &'a str,
    /// Whether the verb opens the output by itself.
    pub own_output: bool,
    /// The checkpoint that it resumes from.
    pub saved: Option<&'a Checkpoint>,
    /// Whether it may break soft bounds, at their penalties.
    pub heeds_penalties: bool,
    /// Whether it takes a job that was split by symmetry.
    pub takes_cases: bool,
}

impl<F: FormatArg> QueryArgs<F> {
    /// The files that it reads.
    pub fn inputs(&self) -> Vec<&Path> {
        self.source.files()
    }

    /// Loads the problem, and runs a verb on it.
    pub fn answer(&self, verb: impl FnOnce(VerbContext<'_>) -> Result<Outcome>) -> Result<Outcome> {
        self.answer_with(&Needs::default(), verb)
    }

    /// The same for a verb with special needs.
    pub fn answer_with(
        &self,
        needs: &Needs<'_>,
        verb: impl FnOnce(VerbContext<'_>) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let to = if needs.own_output {
            &Destination { output: None }
        } else {
            &self.out.to
        };
        Run::with(&self.search, to, &self.inputs(), |run| {
            ensure!(!run.setup.textbook, Error::NoTextbook);
            let mut worker = run.setup.worker();
            let mut task = self.load(needs, worker.solver.limits(), &mut run.output)?;

            let context = VerbContext {
                task: &mut task,
                solver: worker.solver.set_threads(run.threads),
                output: &mut run.output,
            };
            let outcome =
                verb(context).map_err(|error| with_clash_in_words(&task.document, error))?;
            if outcome == Outcome::No && !needs.heeds_penalties {
                mention_soft_bounds(&task);
            }
            Ok(outcome)
        })
    }

    /// Loads the problem, unless a limit is reached first.
    fn load(&self, needs: &Needs<'_>, limits: &Limits, output: &mut Output) -> Result<Task> {
        // A small file is read sooner than a thread is started.
        if self.inputs().into_iter().all(is_small) {
            return self.source.load(needs.saved, needs.takes_cases);
        }

        let source = self.source.clone();
        let saved = needs.saved.cloned();
        let takes_cases = needs.takes_cases;
        match within(limits, move || source.load(saved.as_ref(), takes_cases)) {
            Ok(loaded) => loaded,
            Err(stop) => {
                output.print(needs.unknown)?;
                Err(dlx_solver::Error::from(stop).into())
            }
        }
    }
}

fn is_small(path: &Path) -> bool {
    const SMALL_BYTES: u64 = 1 << 18;

    let is_packed = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    if is_standard(path) || is_packed {
        return false;
    }
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.len() < SMALL_BYTES)
}

/// If the error is that forced options clash, that in the words of the file. Any other error stays as it is.
pub fn with_clash_in_words(document: &Document, error: anyhow::Error) -> anyhow::Error {
    if let Some(cause) = error.downcast_ref()
        && let Some(words) = clash_in_words(document, cause)
    {
        return anyhow::Error::msg(words);
    }
    error
}

/// Says what to do next, if a task has no solution and its soft bounds may be why.
pub fn mention_soft_bounds(task: &Task) {
    if let Some(remedy) = Front::Command.soft_remedy(task.document.problem()) {
        diagnostic::print(&format!("{remedy}\n"));
    }
}
