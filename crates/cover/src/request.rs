//! From the text of a file and the user's settings to a task.

use std::io::{self, BufRead, Read};
use std::path::Path;

use dlx_jobs::{Checkpoint, Task};
use dlx_solver::format::{Document, Fault, NameError, Reading, as_number};
use dlx_solver::text::ReadError;
use dlx_solver::{OptionId, Subproblem};

use crate::advice::{Front, Warning};

/// A job is told from a problem by this many bytes.
const HEAD_BYTES: u64 = 1 << 13;

/// What becomes of the soft bounds of a problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftBounds {
    /// They are rules, except in the search for the cheapest solutions. A job or a checkpoint goes on as it was begun.
    #[default]
    Kept,
    /// They are rules even there.
    Hard,
    /// They are no rules for any query.
    Ignored,
}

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
    /// What becomes of the soft bounds.
    pub soft: SoftBounds,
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
        Self {
            front,
            reading: Reading::of_path(name),
            force: Vec::new(),
            forbid: Vec::new(),
            prefer: Vec::new(),
            avoid: Vec::new(),
            soft: SoftBounds::Kept,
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
        let mut start = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut start)?;
        let is_job = Task::is_stored(&String::from_utf8_lossy(&start));
        // A checkpoint may need the problem read a second time, so its text is kept. A zero byte shows that it is no text.
        let may_be_reread = saved.is_some() && !start.contains(&0);
        if is_job || may_be_reread {
            text.read_to_end(&mut start)?;
        }

        let mut warnings = Vec::new();
        let mut task = if is_job {
            self.job(&start)?
        } else {
            self.problem(&start, &mut text, saved, &mut warnings)?
        };
        // A reader may stop at the end of its problem, but only the end of a packed file shows that it is whole.
        io::copy(&mut text, &mut io::sink())?;

        task.prefer.extend_from_slice(&self.prefer);
        task.avoid.extend_from_slice(&self.avoid);
        let unknown_prefixes = task.prioritise();
        for prefix in unknown_prefixes {
            warnings.push(Warning::new(format!(
                "no item's name starts with `{prefix}`"
            )));
        }
        Ok((task, warnings))
    }

    fn job(&self, line: &[u8]) -> Result<Task, Error> {
        let mut task = if self.takes_cases {
            Task::from_job_to_count(line)?
        } else {
            Task::from_job(line)?
        };
        if let Some(refusal) = self.refusal_of_job(&task.document) {
            return Err(Error::Settings(refusal));
        }
        self.soft.apply(&mut task.document);
        Ok(task)
    }

    /// Why the request cannot go with a job, if it would change what the job's result answers.
    fn refusal_of_job(&self, job: &Document) -> Option<&'static str> {
        let keeps_soft = job.problem().keeps_soft_bounds();
        let ignores_soft = has_soft_bounds(job) && !keeps_soft;
        let refusal = if !self.force.is_empty() || !self.forbid.is_empty() {
            "a job takes no --force or --forbid, since its result must answer its whole part: give them to `split`"
        } else if self.front == Front::Command && self.reading.is_described() {
            "a job is read as it was when it was made: give --header, --labels, --costs and the like to `split`"
        } else if self.soft == SoftBounds::Hard && ignores_soft {
            "this job ignores soft bounds, and its result must answer its whole part: for --hard, give that to `split`"
        } else if self.soft == SoftBounds::Ignored && keeps_soft {
            "this job keeps soft bounds, and its result must answer its whole part: for --ignore-soft, give that to `split`"
        } else {
            return None;
        };
        Some(refusal)
    }

    fn problem(
        &self,
        start: &[u8],
        rest: impl BufRead,
        saved: Option<&Checkpoint>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Task, Error> {
        let mut fresh = self.reading.read(start.chain(rest));
        if let Ok(document) = &mut fresh {
            self.soft.apply(document);
        }
        let earlier = saved.and_then(|saved| self.as_saved(saved, start, fresh.as_ref().ok()));
        let document = match earlier {
            Some(earlier) => {
                warnings.push(self.warning_of_earlier_reading(&earlier));
                earlier
            }
            None => fresh?,
        };
        warnings.extend(self.front.slips(&document));

        let is_resumed = saved.is_some();
        let forced = options(&document, &self.force, is_resumed)?;
        let forbidden = options(&document, &self.forbid, is_resumed)?;
        let mut task = Task::new(document, self.reading.clone());
        task.subproblems = vec![Subproblem::new().force(forced).forbid(forbidden)];
        Ok(task)
    }

    fn warning_of_earlier_reading(&self, earlier: &Document) -> Warning {
        let text = if has_soft_bounds(earlier) && self.soft == SoftBounds::Kept {
            "it goes on as it was when the checkpoint was made, with its soft bounds ignored; a fresh run keeps them"
        } else {
            "it is read as it was when the checkpoint was made, which is not how a fresh run reads it"
        };
        Warning::new(text)
    }

    /// The problem that a checkpoint was made with. It is `None` if the `fresh` reading of the text is the same problem,
    /// or if the request does not allow the earlier one.
    fn as_saved(
        &self,
        saved: &Checkpoint,
        text: &[u8],
        fresh: Option<&Document>,
    ) -> Option<Document> {
        if fresh.is_some_and(|fresh| saved.is_of(fresh)) {
            return None;
        }
        let earlier = saved.reread(&String::from_utf8_lossy(text), &self.reading)?;
        let is_allowed = match self.soft {
            SoftBounds::Kept => true,
            SoftBounds::Hard => !has_soft_bounds(&earlier),
            SoftBounds::Ignored => has_soft_bounds(&earlier) || !fresh.is_some_and(has_soft_bounds),
        };
        is_allowed.then_some(earlier)
    }
}

impl SoftBounds {
    fn apply(self, document: &mut Document) {
        match self {
            Self::Kept => {}
            Self::Hard => document.harden(),
            Self::Ignored => document.relax(),
        }
    }
}

fn has_soft_bounds(document: &Document) -> bool {
    document.problem().soft_items().next().is_some()
}

/// The options that some values name. In a run that `is_resumed` a number is in no doubt, since its checkpoint checks what is assumed.
fn options(
    document: &Document,
    values: &[String],
    is_resumed: bool,
) -> Result<Vec<OptionId>, NameError> {
    let mut options = Vec::new();
    for value in values {
        for name in names_in(document, value) {
            let option = if is_resumed {
                document.find_option(&as_number(name))?
            } else {
                document.find_option(name)?
            };
            options.push(option);
        }
    }
    Ok(options)
}

/// The names in one value. Commas part them, unless the whole value is a label and is not just numbers.
fn names_in<'a>(document: &Document, value: &'a str) -> Vec<&'a str> {
    let pieces: Vec<&str> = value.split(',').collect();
    let are_numbers = pieces
        .iter()
        .all(|piece| piece.trim().parse::<u64>().is_ok());
    if pieces.len() > 1 && !are_numbers && document.find_option(value).is_ok() {
        return vec![value];
    }
    pieces
}
