//! `dlx cover split` and `merge`: a directory of jobs, and their results.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use dlx_jobs::{JobResult, Part, Split, Tally, Task};
use dlx_puzzles::Outcome;
use serde::Serialize;

use super::query::Context;
use crate::args::Out;
use crate::io::file::{self, Replacement};
use crate::io::input::{self, HEAD, Input};
use crate::io::output::json_line;

#[derive(Serialize)]
struct Written {
    part: usize,
    parts: usize,
    file: String,
}

fn files_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir)
        .with_context(|| format!("cannot read the directory {}", dir.display()))?;
    Ok(BTreeSet::from_iter(
        entries
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.is_file()),
    )
    .into_iter()
    .collect())
}

pub fn is_job(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "job")
}

/// The content of a job, a result or a checkpoint, whatever it is called.
fn read_stored(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)
        .ok()?
        .take(HEAD as u64)
        .read_to_end(&mut start)
        .ok()?;
    Task::is_stored(&String::from_utf8_lossy(&start)).then(|| fs::read(path).ok())?
}

pub fn split(
    Context {
        task,
        solver,
        output,
    }: Context<'_>,
    jobs: usize,
    dir: &Path,
    json: bool,
) -> Result<Outcome> {
    fs::create_dir_all(dir)
        .with_context(|| format!("cannot make the directory {}", dir.display()))?;
    Replacement::new(&dir.join("0001.job"))?;
    let split = Split::new(task, solver, jobs)?;
    // What another split has left would be overwritten, or be taken for the work of this one.
    let owns = split.owns();
    for path in files_in(dir)? {
        let is_ours = read_stored(&path).and_then(|line| owns(&line));
        let name = path.display();
        ensure!(
            !is_job(&path) || is_ours == Some(true),
            "{name} is not a job of this split: remove the old jobs, or choose another --dir"
        );
        ensure!(
            is_ours != Some(false),
            "{name} is left from another split: remove its results, checkpoints and log, or choose another --dir"
        );
    }
    let parts = split.jobs().len();
    let digits = parts.to_string().len().max(4);
    for (line, part) in split.jobs().zip(1..) {
        solver.limits().check(0).map_err(dlx_solver::Error::from)?;
        let path = dir.join(format!("{part:0digits$}.job"));
        file::replace(&path, &line)?;
        let file = path.display().to_string();
        if json {
            json_line(output, &Written { part, parts, file })
        } else {
            output.print(file + "\n")
        }?;
    }
    Ok(Outcome::Answered)
}

pub fn merge(paths: &[PathBuf], out: &Out) -> Result<Outcome> {
    let paths = input::or_standard(paths);
    let mut output = out.to.open(&paths)?;
    let mut results = Vec::new();
    let mut checked = BTreeSet::new();
    for path in paths {
        let Input { origin, text } = Input::open(path)?;
        for result in
            JobResult::read_all(text).with_context(|| format!("cannot merge {}", origin.name))?
        {
            if !input::is_standard(path)
                && path.is_file()
                && checked.insert((file::directory(path), result.part.split.clone()))
            {
                refuse_stale(path, &result.part)?;
            }
            results.push((origin.name.clone(), result));
        }
    }
    let count = dlx_jobs::merge(&results)?;
    if out.is_json() {
        json_line(&mut output, &Tally::counted(&count))
    } else {
        output.print(format_args!("{count}\n"))
    }?;
    output.commit().map(|()| Outcome::Answered)
}

/// A result that has jobs beside it must be of the same split as one of them.
fn refuse_stale(result: &Path, part: &Part) -> Result<()> {
    let mut other = None;
    for path in files_in(file::directory(result))
        .unwrap_or_default()
        .into_iter()
        .filter(|path| is_job(path))
    {
        match read_stored(&path).and_then(|line| Part::of(&line)) {
            Some(job) if job.split == part.split => return Ok(()),
            job => other = other.or(job.map(|_| path)),
        }
    }
    let Some(job) = other else { return Ok(()) };
    bail!(
        "{} is foreign: it answers another split than {} beside it; remove the old results and the log, and run the jobs again",
        result.display(),
        job.display()
    )
}
