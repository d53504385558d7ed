//! The files of a search that survives a kill: its checkpoint, and its output while that is unfinished.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use dlx_jobs::{Checkpoint, Host, Task};
use dlx_solver::{Error, Scope, Solver, Stop};

use super::query::Query;
use crate::args::{self, Choice};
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

pub struct Plan {
    path: PathBuf,
    every: Duration,
    /// What the file holds, if it is there.
    pub saved: Option<Checkpoint>,
}

impl Checkpointing {
    /// Claims the checkpoint file, if one is wanted.
    pub fn plan(self, query: &Query<impl Choice>) -> Result<Option<Plan>> {
        let Some(path) = self.checkpoint else {
            return Ok(None);
        };
        ensure!(
            !output::is_stream(&path),
            "--checkpoint needs a file, not `{}`",
            path.display()
        );
        let clashes = |output: &PathBuf| {
            file::is_same(output, &path) || file::is_same(&partial_path(output), &path)
        };
        ensure!(
            !query.out.to.output.as_ref().is_some_and(clashes),
            "--checkpoint and --output need different files"
        );
        file::spare_inputs(&path, &query.inputs())?;
        let saved = match fs::read(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::InvalidFilename
                ) =>
            {
                None
            }
            line => Some(
                line.map_err(anyhow::Error::from)
                    .and_then(|line| Ok(Checkpoint::from_line(&line)?))
                    .with_context(|| cannot_resume(&path))?,
            ),
        };
        if !saved.as_ref().is_some_and(Checkpoint::is_finished) {
            Replacement::new(&path).context("cannot save the checkpoint")?;
        }
        Ok(Some(Plan {
            path,
            every: self.checkpoint_every,
            saved,
        }))
    }
}

fn cannot_resume(path: &Path) -> String {
    format!("cannot resume from the checkpoint {}", path.display())
}

impl Plan {
    /// The saved state, or a fresh one.
    pub fn resume(&self, task: &Task, query: dlx_jobs::Query) -> Result<Checkpoint> {
        let fresh = Checkpoint::new(task, query);
        let Some(saved) = &self.saved else {
            return Ok(fresh);
        };
        saved
            .continues(&fresh)
            .map(|()| saved.clone())
            .with_context(|| cannot_resume(&self.path))
    }

    /// Searches on until the end, or until a stop, which it then tells. `sync` makes the output durable and gives its length.
    pub fn run(
        &self,
        state: &mut Checkpoint,
        task: &Task,
        solver: &mut Solver,
        search: &dyn Fn(&mut Solver, Scope<'_>) -> Result<u64, Error>,
        sync: &dyn Fn() -> Result<u64>,
    ) -> Result<Option<Stop>> {
        let stop = state.run(
            task,
            solver,
            self.every,
            &mut Files {
                path: &self.path,
                search,
                sync,
            },
        )?;
        if stop.is_some() {
            diagnostic::print(&format!(
                "saved {}: the same command resumes from it\n",
                self.path.display()
            ));
        }
        Ok(stop)
    }
}

struct Files<'a> {
    path: &'a Path,
    search: &'a dyn Fn(&mut Solver, Scope<'_>) -> Result<u64, Error>,
    sync: &'a dyn Fn() -> Result<u64>,
}

impl Host for Files<'_> {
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

fn partial_path(target: &Path) -> PathBuf {
    let mut name = file::followed(target).into_os_string();
    name.push(".partial");
    name.into()
}

/// The output of a listing, cut back to what the checkpoint vouches for. `None` if an earlier run has finished it.
pub fn open_partial(target: &Path, inputs: &[&Path], state: &Checkpoint) -> Result<Option<Output>> {
    let (path, length) = (partial_path(target), |path: &Path| {
        path.metadata().map(|file| file.len()).ok()
    });
    [target, &path]
        .into_iter()
        .try_for_each(|path| file::spare_inputs(path, inputs))?;
    if state.is_finished()
        && length(&path).is_none()
        && (state.output_bytes == 0 || length(target) == Some(state.output_bytes))
    {
        return Ok(None);
    }
    ensure!(
        length(&path).unwrap_or(0) >= state.output_bytes,
        "{} is missing, or shorter than the checkpoint says; remove the checkpoint to start again",
        path.display()
    );
    Ok(Some(Output::to_file(
        Replacement::resume(target, &path, state.output_bytes)?,
        &path,
    )))
}
