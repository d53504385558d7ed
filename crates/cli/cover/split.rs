//! `dlx cover split` and `merge`: a directory of jobs, and their results.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use dlx_jobs::{JobResult, Part, Split, Tally, Task};
use dlx_puzzles::Outcome;
use serde::Serialize;

use super::query::VerbContext;
use crate::args::Out;
use crate::io::file::{self, Replacement};
use crate::io::input::{self, HEAD_BYTES, Input};
use crate::io::output::json_line;

/// The number in the name of a job file has at least this many digits, so that the names sort.
const LEAST_DIGITS: usize = 4;

/// What `split --format json` prints for each job.
#[derive(Serialize)]
struct JobRecord {
    part: usize,
    parts: usize,
    file: String,
}

/// The ordinary files of a directory, in order.
fn files_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir)
        .with_context(|| format!("cannot read the directory {}", dir.display()))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}

fn is_job(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "job")
}

/// The content of a job, a result or a checkpoint, whatever it is called. Of any other file, only the start is read.
fn read_stored(path: &Path) -> Option<Vec<u8>> {
    let file = File::open(path).ok()?;
    let mut start = Vec::new();
    file.take(HEAD_BYTES as u64).read_to_end(&mut start).ok()?;
    if !Task::is_stored(&String::from_utf8_lossy(&start)) {
        return None;
    }
    fs::read(path).ok()
}

pub fn split(context: VerbContext<'_>, jobs: usize, dir: &Path, out: &Out) -> Result<Outcome> {
    let VerbContext {
        task,
        solver,
        output,
    } = context;
    ensure!(
        !out.to.output.as_deref().is_some_and(is_job),
        "--output gets the names of the jobs, so it cannot be a .job file"
    );
    fs::create_dir_all(dir)
        .with_context(|| format!("cannot make the directory {}", dir.display()))?;
    // A directory that cannot be written is refused before the work.
    Replacement::new(&dir.join("0001.job"))?;

    let split = Split::new(task, solver, jobs)?;
    refuse_leftovers(dir, &split)?;

    let parts = split.jobs().len();
    let digits = parts.to_string().len().max(LEAST_DIGITS);
    for (line, part) in split.jobs().zip(1..) {
        solver.limits().check(0).map_err(dlx_solver::Error::from)?;
        let path = dir.join(format!("{part:0digits$}.job"));
        file::replace(&path, &line)?;

        let file = path.display().to_string();
        if out.is_json() {
            json_line(output, &JobRecord { part, parts, file })?;
        } else {
            output.print(file + "\n")?;
        }
    }
    Ok(Outcome::Answered)
}

/// Refuses what another split has left in the directory. It would be overwritten, or be taken for the work of this one.
fn refuse_leftovers(dir: &Path, split: &Split<'_>) -> Result<()> {
    let owns = split.owns();
    for path in files_in(dir)? {
        // This is `None` for a file that belongs to no split.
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
    Ok(())
}

pub fn merge(paths: &[PathBuf], out: &Out) -> Result<Outcome> {
    let paths = input::or_standard(paths);
    let mut output = out.to.open(&paths)?;

    let mut results = Vec::new();
    // Each split is checked once against each directory.
    let mut checked = BTreeSet::new();
    for path in paths {
        let Input { origin, text } = Input::open(path)?;
        let read =
            JobResult::read_all(text).with_context(|| format!("cannot merge {}", origin.name))?;
        for result in read {
            if !input::is_standard(path) && path.is_file() {
                let is_new = checked.insert((file::directory(path), result.part.split.clone()));
                if is_new {
                    refuse_stale(path, &result.part)?;
                }
            }
            results.push((origin.name.clone(), result));
        }
    }

    let count = dlx_jobs::merge(&results)?;
    if out.is_json() {
        json_line(&mut output, &Tally::counted(&count))?;
    } else {
        output.print(format_args!("{count}\n"))?;
    }
    output.commit()?;
    Ok(Outcome::Answered)
}

/// A result that has jobs beside it must be of the same split as one of them.
fn refuse_stale(result: &Path, part: &Part) -> Result<()> {
    let mut jobs = files_in(file::directory(result)).unwrap_or_default();
    jobs.retain(|path| is_job(path));

    let mut first_foreign = None;
    for path in jobs {
        let Some(job) = read_stored(&path).and_then(|line| Part::of(&line)) else {
            continue;
        };
        if job.split == part.split {
            return Ok(());
        }
        first_foreign.get_or_insert(path);
    }

    let Some(job) = first_foreign else {
        return Ok(());
    };
    bail!(
        "{} is foreign: it answers another split than {} beside it; remove the old results and the log, and run the jobs again",
        result.display(),
        job.display()
    )
}
