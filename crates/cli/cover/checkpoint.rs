//! The files of a search that survives a kill: its checkpoint, and its output while that is unfinished.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use dlx_jobs::{Checkpoint, Host, Task};
use dlx_solver::{Error, Scope, Solver, Stop};

use super::query::QueryArgs;
use crate::args::{self, FormatArg};
use crate::io::file::{self, Replacement};
use crate::io::output::{self, Output};
use crate::io::{diagnostic, progress};

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct Checkpointing {
    /// Save the search in this file as it goes, and resume from it if it is there
    #[arg(long, value_name = "FILE", conflicts_with = "distinct")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = args::duration, requires = "checkpoint")]
    checkpoint_every: Duration,
}

/// Where a search is saved, and how often.
pub struct CheckpointPlan {
    path: PathBuf,
    every: Duration,
    /// What the file holds, if it is there.
    pub saved: Option<Checkpoint>,
}

impl Checkpointing {
    /// Claims the checkpoint file, if one is wanted.
    pub fn plan(self, query: &QueryArgs<impl FormatArg>) -> Result<Option<CheckpointPlan>> {
        let Some(path) = self.checkpoint else {
            return Ok(None);
        };
        ensure!(
            !output::is_stream(&path),
            "--checkpoint needs a file, not `{}`",
            path.display()
        );
        if let Some(output) = &query.out.to.output {
            let clashes =
                file::is_same(output, &path) || file::is_same(&partial_path(output), &path);
            ensure!(!clashes, "--checkpoint and --output need different files");
        }
        file::spare_inputs(&path, &query.inputs())?;

        let saved = read_checkpoint(&path).with_context(|| cannot_resume(&path))?;
        // A file that cannot be written is refused now, and not after the first stretch of work.
        if !saved.as_ref().is_some_and(Checkpoint::is_finished) {
            Replacement::new(&path).context("cannot save the checkpoint")?;
        }
        Ok(Some(CheckpointPlan {
            path,
            every: self.checkpoint_every,
            saved,
        }))
    }
}

/// What a checkpoint file holds, or `None` if there is no such file.
fn read_checkpoint(path: &Path) -> Result<Option<Checkpoint>> {
    match fs::read(path) {
        Ok(line) => Ok(Some(Checkpoint::from_line(&line)?)),
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::InvalidFilename => Ok(None),
            _ => Err(error.into()),
        },
    }
}

fn cannot_resume(path: &Path) -> String {
    format!("cannot resume from the checkpoint {}", path.display())
}

impl CheckpointPlan {
    /// The saved state, or a fresh one.
    pub fn resume(&self, task: &Task, query: dlx_jobs::Query) -> Result<Checkpoint> {
        let fresh = Checkpoint::new(task, query);
        let Some(saved) = &self.saved else {
            return Ok(fresh);
        };
        saved
            .continues(&fresh)
            .with_context(|| cannot_resume(&self.path))?;
        Ok(saved.clone())
    }

    /// Searches on until the end, or until a limit, which it then gives. `sync` makes the output durable and gives its length.
    pub fn run(
        &self,
        state: &mut Checkpoint,
        task: &Task,
        solver: &mut Solver,
        search: &dyn Fn(&mut Solver, Scope<'_>) -> Result<u64, Error>,
        sync: &dyn Fn() -> Result<u64>,
    ) -> Result<Option<Stop>> {
        let mut host = FileHost {
            path: &self.path,
            search,
            sync,
        };
        let stop = state.run(task, solver, self.every, &mut host)?;
        if stop.is_some() {
            diagnostic::print(&format!(
                "saved {}: the same command resumes from it\n",
                self.path.display()
            ));
        }
        Ok(stop)
    }
}

/// What a checkpointed search needs of the command: a way to search, and the files.
struct FileHost<'a> {
    path: &'a Path,
    search: &'a dyn Fn(&mut Solver, Scope<'_>) -> Result<u64, Error>,
    sync: &'a dyn Fn() -> Result<u64>,
}

impl Host for FileHost<'_> {
    type Error = anyhow::Error;

    fn search(
        &mut self,
        solver: &mut Solver,
        scope: Scope<'_>,
        so_far: &Checkpoint,
    ) -> Result<u64, Error> {
        progress::note_earlier(so_far.solutions, solver.stats().nodes);
        (self.search)(solver, scope)
    }

    fn sync(&mut self) -> Result<u64> {
        (self.sync)()
    }

    fn save(&mut self, line: &[u8]) -> Result<()> {
        file::replace(self.path, line)
            .context("cannot save the checkpoint; the last one, if any, is still good")
    }
}

/// Where the output for `target` is kept until the listing is finished.
fn partial_path(target: &Path) -> PathBuf {
    let mut name = file::followed(target).into_os_string();
    name.push(".partial");
    name.into()
}

/// The output of a listing, cut back to what the checkpoint vouches for. `None` if an earlier run has finished it.
pub fn open_partial(target: &Path, inputs: &[&Path], state: &Checkpoint) -> Result<Option<Output>> {
    let partial = partial_path(target);
    file::spare_inputs(target, inputs)?;
    file::spare_inputs(&partial, inputs)?;

    let partial_length = length_of(&partial);
    let is_in_place = state.output_bytes == 0 || length_of(target) == Some(state.output_bytes);
    if state.is_finished() && partial_length.is_none() && is_in_place {
        return Ok(None);
    }

    ensure!(
        partial_length.unwrap_or(0) >= state.output_bytes,
        "{} is missing, or shorter than the checkpoint says; remove the checkpoint to start again",
        partial.display()
    );
    let file = Replacement::resume(target, &partial, state.output_bytes)?;
    Ok(Some(Output::to_file(file, &partial)))
}

fn length_of(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok()?;
    Some(metadata.len())
}
