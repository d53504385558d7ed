//! What every verb that takes a problem does first.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use dlx_cover::{Front, clash_in_words};
use dlx_jobs::{Checkpoint, Task};
use dlx_puzzles::{Error, Outcome};
use dlx_solver::Solver;

use super::load::Source;
use crate::args::{Choice, Destination, Format, Out, Search};
use crate::io::diagnostic;
use crate::io::input::is_standard;
use crate::io::output::Output;
use crate::run::{Run, within};

#[derive(Args)]
pub struct Query<F: Choice = Format> {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub out: Out<F>,
}

/// What such a verb works with.
pub struct Context<'a> {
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
    pub saved: Option<&'a Checkpoint>,
    /// Whether it may break soft bounds, at their penalties.
    pub heeds_penalties: bool,
    /// Whether it takes a job that was split by symmetry.
    pub takes_cases: bool,
}

impl<F: Choice> Query<F> {
    /// The files that it reads.
    pub fn inputs(&self) -> Vec<&Path> {
        self.source.files()
    }

    pub fn answer(&self, verb: impl FnOnce(Context<'_>) -> Result<Outcome>) -> Result<Outcome> {
        self.answer_with(&Needs::default(), verb)
    }

    pub fn answer_with(
        &self,
        needs: &Needs<'_>,
        verb: impl FnOnce(Context<'_>) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let to = if needs.own_output {
            &Destination { output: None }
        } else {
            &self.out.to
        };
        Run::with(&self.search, to, &self.inputs(), |run| {
            ensure!(!run.setup.textbook, Error::NoTextbook);
            let mut worker = run.setup.worker();
            let source = self.source.clone();
            let saved = needs.saved.cloned();
            // A small file is read sooner than a thread is started.
            let is_small = self.inputs().into_iter().all(is_small);
            let takes_cases = needs.takes_cases;
            let load = move || source.load(saved.as_ref(), takes_cases);
            let mut task = if is_small {
                Ok(load())
            } else {
                within(worker.solver.limits(), load)
            }
            .or_else(|stop| {
                run.output.print(needs.unknown)?;
                Err(anyhow::Error::from(dlx_solver::Error::from(stop)))
            })??;
            let solver = worker.solver.set_threads(run.threads);
            let outcome = verb(Context {
                task: &mut task,
                solver,
                output: &mut run.output,
            })
            .map_err(|error| {
                error
                    .downcast_ref()
                    .and_then(|it| clash_in_words(&task.document, it))
                    .map_or(error, anyhow::Error::msg)
            })?;
            if outcome == Outcome::No && !needs.heeds_penalties {
                mention_soft_bounds(&task);
            }
            Ok(outcome)
        })
    }
}

fn is_small(path: &Path) -> bool {
    const SMALL_BYTES: u64 = 1 << 18;
    let is_packed = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    !is_standard(path)
        && !is_packed
        && path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() < SMALL_BYTES)
}

/// Says what to do next, if a task has no solution and its soft bounds may be why.
pub fn mention_soft_bounds(task: &Task) {
    if let Some(remedy) = Front::Command.soft_remedy(task.document.problem()) {
        diagnostic::print(&format!("{remedy}\n"));
    }
}
