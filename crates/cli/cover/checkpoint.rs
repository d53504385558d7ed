//! Searches that survive a kill.
//!
//! The search runs in stretches. After each, its output is synced, and then a checkpoint with the
//! length of that output and the subproblems that remain replaces the last one atomically. So at any
//! moment the checkpoint on disk and a prefix of the output hold each solution exactly once.

use std::fs::{self, File};
use std::io::{ErrorKind, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use dlx_solver::{Error, Scope, Solver, Stop, Subproblem};

use super::load::Loaded;
use super::stored::{self, Checkpoint, Stored};
use crate::args::{self, Counting, Destination, Listing, MethodArg};
use crate::io::input::is_standard;
use crate::io::output::{self, Output};
use crate::io::{diagnostic, progress};

/// A stretch must be long enough to get somewhere.
const SHORTEST_STRETCH: Duration = Duration::from_millis(5);

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct Checkpointing {
    /// Save the search in this file as it goes, and resume from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = args::duration, requires = "checkpoint")]
    checkpoint_every: Duration,
}

pub struct Plan {
    path: PathBuf,
    every: Duration,
}

/// A checkpoint in memory.
pub struct State {
    problem: String,
    scope: String,
    task: &'static str,
    pub solutions: u64,
    output_bytes: u64,
    remaining: Vec<Subproblem>,
}

impl Checkpointing {
    fn plan(self, to: &Destination) -> Result<Option<Plan>> {
        let Some(path) = self.checkpoint else { return Ok(None) };
        ensure!(!is_standard(&path), "--checkpoint needs a file, not `-`");
        let absolute = |path: &Path| std::path::absolute(output::followed(path)).ok();
        let clashes = |output: &PathBuf| {
            [output, &partial_path(output)].iter().any(|output| absolute(output) == absolute(&path))
        };
        ensure!(!to.output.as_ref().is_some_and(clashes), "--checkpoint and --output need different files");
        Ok(Some(Plan { path, every: self.checkpoint_every.max(SHORTEST_STRETCH) }))
    }

    pub fn for_counting(self, counting: &Counting, to: &Destination) -> Result<Option<Plan>> {
        let plan = self.plan(to)?;
        if plan.is_some() && (counting.limit.is_some() || counting.method == MethodArg::Memo) {
            bail!("--checkpoint visits every solution, so it cannot go with --limit or --method memo");
        }
        Ok(plan)
    }

    /// The plan, and the file for the solutions.
    pub fn for_listing<'a>(self, listing: &Listing, to: &'a Destination) -> Result<Option<(Plan, &'a Path)>> {
        let Some(plan) = self.plan(to)? else { return Ok(None) };
        match to.output.as_deref().filter(|&file| !is_standard(file) && (file.is_file() || !file.exists())) {
            Some(file) if listing.most() == u64::MAX => Ok(Some((plan, file))),
            _ => bail!("--checkpoint needs --all, without --limit, and --output with an ordinary file"),
        }
    }
}

impl Plan {
    /// The state in the checkpoint file, or a fresh one if there is no such file.
    pub fn resume(&self, loaded: &Loaded, task: &'static str) -> Result<State> {
        let (problem, scope) =
            (stored::fingerprint(&loaded.document), stored::digest(&stored::pieces(&loaded.parts)));
        let fresh =
            State { problem, scope, task, solutions: 0, output_bytes: 0, remaining: loaded.parts.clone() };
        let restore = |bytes: std::io::Result<Vec<u8>>, fresh: State| {
            let saved = Checkpoint::parse(&bytes?)?;
            ensure!(saved.problem == fresh.problem, "it belongs to another problem");
            ensure!(
                saved.scope == fresh.scope,
                "it belongs to another job, or to other --force and --forbid flags"
            );
            ensure!(saved.task == task, "it was made by `{}`, and this is `{task}`", saved.task);
            let (solutions, remaining) =
                (saved.solutions.parse().context("it is damaged")?, stored::subproblems(&saved.remaining));
            Ok(State { solutions, output_bytes: saved.output_bytes, remaining, ..fresh })
        };
        match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(fresh),
            bytes => restore(bytes, fresh)
                .with_context(|| format!("cannot resume from the checkpoint {}", self.path.display())),
        }
    }

    fn save(&self, state: &State) -> Result<()> {
        let checkpoint = Checkpoint {
            problem: state.problem.clone(),
            scope: state.scope.clone(),
            task: state.task.to_owned(),
            solutions: state.solutions.to_string(),
            output_bytes: state.output_bytes,
            remaining: stored::pieces(&state.remaining),
        };
        output::replace(&self.path, &checkpoint.seal())
            .context("cannot save the checkpoint; the last one, if any, is still good")
    }

    /// Runs stretches until the search is done, or until it is stopped, which it then tells.
    /// `stretch` visits the solutions of a scope, and gives the length of the synced output.
    pub fn drive(
        &self,
        loaded: &Loaded,
        solver: &mut Solver,
        state: &mut State,
        mut stretch: impl FnMut(&mut Solver, Scope<'_>) -> Result<(Result<(), Error>, u64)>,
    ) -> Result<Option<Stop>> {
        let overall = solver.limits().clone();
        // The first stretch is short, so that a checkpoint that cannot be written is noticed early.
        let mut length = self.every.min(Duration::from_secs(1));
        while !state.remaining.is_empty() {
            let before = solver.stats();
            progress::note_earlier(state.solutions, before.nodes);
            let (end, output_bytes) = stretch(
                solver.set_limits(overall.clone().deadline_in(length)),
                loaded.document.problem().within(&state.remaining),
            )?;
            match end {
                Ok(()) | Err(Error::Stopped(_)) => {}
                Err(error) => return Err(loaded.worded(error)),
            }
            state.solutions += solver.stats().solutions - before.solutions;
            state.output_bytes = output_bytes;
            state.remaining = solver.remainder().expect("a search that visits solutions has a remainder");
            self.save(state)?;
            if let Some(stop) = overall.check(0).err().filter(|_| !state.remaining.is_empty()) {
                diagnostic::print(&format!(
                    "saved {}: the same command resumes from it\n",
                    self.path.display()
                ));
                return Ok(Some(stop));
            }
            // Loading a large problem into the engine can use up a whole stretch.
            length = if solver.stats().nodes == before.nodes {
                length.saturating_mul(2)
            } else {
                length.max(self.every)
            };
        }
        Ok(None)
    }
}

fn partial_path(target: &Path) -> PathBuf {
    let mut name = target.as_os_str().to_owned();
    name.push(".partial");
    name.into()
}

/// The output of a listing while it is unfinished.
pub struct Partial {
    file: File,
    path: PathBuf,
    target: PathBuf,
}

impl Partial {
    /// Opens it, cut back to what the checkpoint vouches for. `None` if an earlier run has finished it.
    pub fn open(target: &Path, state: &State) -> Result<Option<Self>> {
        let target = output::followed(target);
        let path = partial_path(&target);
        let length = |path: &Path| path.metadata().map(|file| file.len()).ok();
        if state.remaining.is_empty()
            && length(&path).is_none()
            && (state.output_bytes == 0 || length(&target) == Some(state.output_bytes))
        {
            return Ok(None);
        }
        if length(&path).unwrap_or(0) < state.output_bytes {
            bail!(
                "{} is missing, or shorter than the checkpoint says; remove the checkpoint to start again",
                path.display()
            );
        }
        let open = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                bail!("another run is writing it");
            }
            file.set_len(state.output_bytes)?;
            file.seek(SeekFrom::End(0))?;
            Ok(file)
        };
        Ok(Some(Self {
            file: open().with_context(|| format!("cannot write {}", path.display()))?,
            path,
            target,
        }))
    }

    pub fn output(&self) -> Result<Output> {
        Ok(Output::to_file(self.file.try_clone()?, &self.path))
    }

    /// Makes what has been written durable, and gives its length.
    pub fn sync(&self) -> Result<u64> {
        self.file
            .sync_data()
            .and_then(|()| Ok(self.file.metadata()?.len()))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Gives it its final name; or, if it is empty, leaves any file of that name alone.
    pub fn finish(self) -> Result<()> {
        let result = if self.sync()? == 0 {
            fs::remove_file(&self.path)
        } else {
            fs::rename(&self.path, &self.target)
        };
        result.with_context(|| format!("cannot write {}", self.target.display()))
    }
}
