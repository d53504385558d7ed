//! `dlx cover split`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use super::Context;
use super::stored::{self, Job, Part, Stored};
use crate::exit::Exit;
use crate::io::output::{self, json_line};

pub(super) fn split(
    Context { loaded, mut worker, output, json }: Context<'_>,
    jobs: usize,
    dir: &Path,
) -> Result<Exit> {
    let jobs = worker.solver.split(loaded.scope(), jobs).map_err(|error| loaded.worded(error))?;
    let jobs: Vec<_> = jobs.iter().map(|parts| stored::pieces(parts)).collect();
    let problem = stored::fingerprint(&loaded.document);
    let part = Part { split: stored::digest(&(&problem, &jobs)), problem, part: 0, parts: jobs.len() };
    fs::create_dir_all(dir).with_context(|| format!("cannot make the directory {}", dir.display()))?;
    refuse_other_jobs(dir, &part.split)?;

    let digits = part.parts.to_string().len().max(4);
    let mut job = Job {
        part,
        subproblems: Vec::new(),
        prefer: loaded.prefer,
        avoid: loaded.avoid,
        input: loaded.format,
        text: loaded.text,
    };
    for (subproblems, number) in jobs.into_iter().zip(1..) {
        worker.solver.limits().check(0).map_err(dlx_solver::Error::from)?;
        (job.subproblems, job.part.part) = (subproblems, number);
        let path = dir.join(format!("{number:0digits$}.job"));
        output::replace(&path, &job.seal())?;
        if json {
            json_line(
                output,
                &json!({ "part": number, "parts": job.part.parts, "file": path.to_string_lossy() }),
            )?;
        } else {
            output.write_all(format!("{}\n", path.display()).as_bytes())?;
        }
    }
    Ok(Exit::Answered)
}

/// Jobs of an earlier split would be overwritten, or else be run along with the new ones.
fn refuse_other_jobs(dir: &Path, split: &str) -> Result<()> {
    let entries =
        fs::read_dir(dir).with_context(|| format!("cannot read the directory {}", dir.display()))?;
    let is_ours = |path: &PathBuf| {
        fs::read(path).is_ok_and(|bytes| Job::parse(&bytes).is_ok_and(|job| job.part.split == split))
    };
    let mut jobs = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "job"));
    if let Some(other) = jobs.find(|path| !is_ours(path)) {
        bail!("{} is not a job of this split: remove the old jobs, or choose another --dir", other.display());
    }
    Ok(())
}
