//! A problem as a run has it, and the job files that hold one.

use dlx_solver::format::{Document, Reading, Syntax};
use dlx_solver::{Priority, Scope, Subproblem};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::stored::{self, Piece, Stored};

/// Which part of which split of which problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The fingerprint of the problem.
    pub problem: String,
    /// The fingerprint of the split.
    pub split: String,
    /// Its number, from 1.
    pub part: usize,
    /// How many parts there are.
    pub parts: usize,
}

/// A problem, and what of it to search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Task {
    /// The problem.
    pub document: Document,
    /// The subproblems to search.
    pub subproblems: Vec<Subproblem>,
    /// How the names of the items to branch on first start.
    pub prefer: Vec<String>,
    /// The same for those to branch on last.
    pub avoid: Vec<String>,
    /// Which part of a split this is, if it came from a job.
    pub job: Option<Part>,
    /// How the document was read.
    pub reading: Reading,
    /// What it was read from. Only a split needs that.
    pub text: String,
}

impl Task {
    /// The whole of a problem.
    pub fn new(document: Document, reading: Reading, text: String) -> Self {
        Self {
            document,
            subproblems: vec![Subproblem::new()],
            prefer: Vec::new(),
            avoid: Vec::new(),
            job: None,
            reading,
            text,
        }
    }

    /// Whether a file that starts so is meant as a stored one, and not as a problem.
    pub fn is_stored(start: &str) -> bool {
        start.trim_start().starts_with('{') && start.contains("\"dlx-")
    }

    /// Opens a job, of any version.
    ///
    /// # Errors
    /// If it is damaged, or its text does not give the problem that it was made from.
    pub fn from_job(line: &[u8]) -> Result<Self, Error> {
        let Job { part, subproblems, prefer, avoid, input, flags, text } = Job::parse(line)?;
        let mut reading = Reading::default();
        reading.syntax = Some(if input == Input::Csv { Syntax::Matrix } else { Syntax::Dlx });
        let flags = flags.unwrap_or(Flags { header: None, labels: None, costs: None, edition: 1 });
        (reading.header, reading.labels, reading.costs, reading.first_edition) =
            (flags.header, flags.labels, flags.costs, flags.edition == 1);
        let document = reading.read(text.as_bytes())?;
        if stored::fingerprint(&document) != part.problem {
            return Err(Error::Foreign("its text does not read as the problem that it was made from, so its options would be renumbered".to_owned()));
        }
        let mut task = Self {
            document,
            subproblems: stored::subproblems(&subproblems),
            prefer,
            avoid,
            job: Some(part),
            reading,
            text,
        };
        task.prioritise();
        Ok(task)
    }

    /// Gives the items the priorities of `prefer` and `avoid`, and returns the prefixes that no name starts with.
    /// A job opens with this done.
    pub fn prioritise(&mut self) -> Vec<&str> {
        let (document, mut unknown) = (&mut self.document, Vec::new());
        for (prefixes, priority) in [(&self.avoid, Priority::Last), (&self.prefer, Priority::First)] {
            for prefix in prefixes {
                let is_meant = |&item: &_| document.item_name(item).starts_with(prefix);
                let items = Vec::from_iter(document.problem().items().filter(is_meant));
                unknown.extend(items.is_empty().then_some(prefix.as_str()));
                for item in items {
                    document.set_priority(item, priority).expect("the item is the document's own");
                }
            }
        }
        unknown
    }

    /// What to give a solver.
    pub fn scope(&self) -> Scope<'_> {
        self.document.problem().within(&self.subproblems)
    }

    pub(crate) fn to_job(&self, part: Part, subproblems: Vec<Piece>) -> Job {
        let Reading { header, labels, costs, first_edition, .. } = self.reading.clone();
        let flags = Some(Flags { header, labels, costs, edition: if first_edition { 1 } else { 2 } });
        let input = if self.document.syntax() == Syntax::Matrix { Input::Csv } else { Input::Dlx };
        Job {
            part,
            subproblems,
            prefer: self.prefer.clone(),
            avoid: self.avoid.clone(),
            input,
            flags,
            text: self.text.clone(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    #[serde(flatten)]
    pub part: Part,
    subproblems: Vec<Piece>,
    prefer: Vec<String>,
    avoid: Vec<String>,
    input: Input,
    /// Version 1 has none.
    #[serde(rename = "reading")]
    flags: Option<Flags>,
    text: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Input {
    Dlx,
    Csv,
}

#[derive(Serialize, Deserialize)]
struct Flags {
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
    edition: u32,
}

impl Stored for Job {
    const NOUN: &'static str = "job";
    const VERSION: u64 = 2;
}
