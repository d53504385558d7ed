//! From the text of a file and the user's settings to a task.

use std::io::{self, BufRead, Read};
use std::path::Path;

use dlx_jobs::{Checkpoint, Task};
use dlx_solver::format::{Document, Fault, NameError, Reading};
use dlx_solver::text::ReadError;
use dlx_solver::{OptionId, Subproblem};

use crate::advice::{Front, Warning};

/// A job is told from a problem by this many bytes.
const HEAD: u64 = 1 << 13;

/// How to read a file, and what to assume of its solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Who asks.
    pub front: Front,
    /// How to read it.
    pub reading: Reading,
    /// The options that a solution must have, by [number or label](Document::find_option). Commas part several, unless they are in a label.
    pub force: Vec<String>,
    /// Those that it must not have.
    pub forbid: Vec<String>,
    /// How the names of the items to branch on first start.
    pub prefer: Vec<String>,
    /// The same for those to branch on last.
    pub avoid: Vec<String>,
    /// Whether to make all bounds hard.
    pub hard: bool,
    /// Whether to open a job that was split by symmetry, which is for [`Task::count`] alone.
    pub takes_cases: bool,
}

/// Why a request cannot be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It has a fault, on which [`Front::advice`] may have more to say.
    #[error(transparent)]
    Fault(#[from] ReadError<Fault>),
    /// It is a job that cannot be used.
    #[error(transparent)]
    Job(#[from] dlx_jobs::Error),
    /// An option that it names is not there.
    #[error(transparent)]
    Name(#[from] NameError),
    /// A price that it gives cannot be used.
    #[error("{0}")]
    Price(Fault),
    /// What it is to start from is JSON, but no solution.
    #[error("the start is no solution as `--format json` prints one: {0}")]
    Start(serde_json::Error),
    /// Its settings do not go with the file.
    #[error("{0}")]
    Settings(&'static str),
}

impl Request {
    /// The defaults for a file of this name, which may be empty.
    pub fn new(front: Front, name: &Path) -> Self {
        let [force, forbid, prefer, avoid] = Default::default();
        Self {
            front,
            reading: Reading::of_path(name),
            force,
            forbid,
            prefer,
            avoid,
            hard: false,
            takes_cases: false,
        }
    }

    /// Opens a problem in any syntax, or a job, in UTF-8. A problem that a `saved` checkpoint belongs to is read as it was then.
    ///
    /// # Errors
    /// The first fault in the text or in the request.
    pub fn open(
        &self,
        mut text: impl BufRead,
        saved: Option<&Checkpoint>,
    ) -> Result<(Task, Vec<Warning>), Error> {
        let (mut start, mut warnings) = (Vec::new(), Vec::new());
        text.by_ref().take(HEAD).read_to_end(&mut start)?;
        let is_job = Task::is_stored(&String::from_utf8_lossy(&start));
        if is_job || saved.is_some() && !start.contains(&0) {
            text.read_to_end(&mut start)?;
        }
        let mut task =
            if is_job { self.job(&start)? } else { self.problem(&start, text, saved, &mut warnings)? };
        task.prefer.extend_from_slice(&self.prefer);
        task.avoid.extend_from_slice(&self.avoid);
        let unknown = task.prioritise();
        warnings.extend(unknown.iter().map(|it| Warning::new(format!("no item's name starts with `{it}`"))));
        Ok((task, warnings))
    }

    fn job(&self, line: &[u8]) -> Result<Task, Error> {
        let task = if self.takes_cases { Task::from_job_to_count(line) } else { Task::from_job(line) }?;
        if !self.force.is_empty() || !self.forbid.is_empty() {
            Err(Error::Settings(
                "a job takes no --force or --forbid, since its result must answer its whole part: give them to `split`",
            ))
        } else if self.front == Front::Command && self.reading.is_described() {
            Err(Error::Settings(
                "a job is read as it was when it was made: give --header, --labels, --costs and the like to `split`",
            ))
        } else if self.hard && task.document.problem().soft_items().next().is_some() {
            Err(Error::Settings(
                "a job takes no --hard, since its result must answer its whole part: give that to `split`",
            ))
        } else {
            Ok(task)
        }
    }

    fn problem(
        &self,
        start: &[u8],
        rest: impl BufRead,
        saved: Option<&Checkpoint>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Task, Error> {
        let mut fresh = self.reading.read(start.chain(rest));
        fresh.iter_mut().filter(|_| self.hard).for_each(Document::harden);
        let saved = saved.filter(|saved| !fresh.as_ref().is_ok_and(|document| saved.is_of(document)));
        let document = match saved
            .and_then(|saved| saved.reread(&String::from_utf8_lossy(start), &self.reading))
            .filter(|(earlier, _)| !self.hard || earlier.problem().soft_items().next().is_none())
        {
            Some((earlier, _)) => {
                warnings.push(Warning::new(
                    "it is read as it was when the checkpoint was made, which is not how a fresh run reads it",
                ));
                earlier
            }
            None => fresh?,
        };
        warnings.extend(self.front.slips(&document));
        let part = Subproblem::new().force(options(&document, &self.force, warnings)?).forbid(options(
            &document,
            &self.forbid,
            warnings,
        )?);
        let mut task = Task::new(document, self.reading.clone(), String::new());
        task.subproblems = vec![part];
        Ok(task)
    }
}

fn options(
    document: &Document,
    values: &[String],
    warnings: &mut Vec<Warning>,
) -> Result<Vec<OptionId>, NameError> {
    let (mut options, mut doubts) = (Vec::new(), Vec::new());
    for value in values {
        let is_list = value.contains(',')
            && (value.split(',').all(|piece| piece.trim().parse::<u64>().is_ok())
                || document.find_option(value, &mut Vec::new()).is_err());
        for name in value.split(|c| is_list && c == ',') {
            options.push(document.find_option(name, &mut doubts)?);
        }
    }
    warnings.extend(doubts.into_iter().map(Warning::new));
    Ok(options)
}
