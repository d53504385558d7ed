//! A problem as a run has it, and the job files that hold one.

use std::time::Duration;

use dlx_solver::format::{Document, Reading, Syntax};
use dlx_solver::{Case, Cases, Count, Estimate, Priority, Scope, Solver, Subproblem};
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
    /// If it is a job that was split by symmetry: the cases to count, in place of the subproblems.
    pub cases: Option<Vec<Case>>,
    /// The search branches first on the items whose names start with one of these.
    pub prefer: Vec<String>,
    /// It branches last on those whose names start with one of these.
    pub avoid: Vec<String>,
    /// Which part of a split this is, if it came from a job.
    pub job: Option<Part>,
    /// How the document was read.
    pub reading: Reading,
}

impl Task {
    /// The whole of a problem.
    pub fn new(document: Document, reading: Reading) -> Self {
        Self {
            document,
            subproblems: vec![Subproblem::new()],
            cases: None,
            prefer: Vec::new(),
            avoid: Vec::new(),
            job: None,
            reading,
        }
    }

    /// Whether a file that starts so is meant as a stored one, and not as a problem.
    pub fn is_stored(start: &str) -> bool {
        start.trim_start().starts_with('{') && start.contains("\"dlx-")
    }

    /// Opens a job, of any version.
    ///
    /// # Errors
    /// If it is damaged, does not give the problem that it was made from, or [can only be counted](Self::from_job_to_count).
    pub fn from_job(line: &[u8]) -> Result<Self, Error> {
        let task = Self::from_job_to_count(line)?;
        if task.cases.is_some() {
            let refusal = "it was split with --method symmetry, so it is only for `count`, without --limit or --distinct, and for `estimate`";
            return Err(Error::Foreign(refusal.to_owned()));
        }
        Ok(task)
    }

    /// Like [`from_job`](Self::from_job), and also opens one that was split by symmetry, which is for [`count`](Self::count) and [`estimate`](Self::estimate) alone.
    ///
    /// # Errors
    /// If it is damaged, or does not give the problem that it was made from.
    pub fn from_job_to_count(line: &[u8]) -> Result<Self, Error> {
        let job = Job::parse(line)?;
        let mut reading = job.reading();
        let document = job.document(&reading)?;
        reading.syntax = Some(document.syntax());
        let mut task = Self {
            document,
            subproblems: stored::subproblems(&job.subproblems),
            cases: job.cases.as_deref().map(stored::cases).transpose()?,
            prefer: job.prefer,
            avoid: job.avoid,
            job: Some(job.part),
            reading,
        };
        task.prioritise();
        Ok(task)
    }

    /// Gives the items the priorities of `prefer` and `avoid`, and returns the prefixes that no name starts with.
    /// A job opens with this done.
    pub fn prioritise(&mut self) -> Vec<&str> {
        let document = &mut self.document;
        let mut unknown = Vec::new();
        for (prefixes, priority) in [
            (&self.avoid, Priority::Last),
            (&self.prefer, Priority::First),
        ] {
            for prefix in prefixes {
                let is_meant = |&item: &_| document.item_name(item).starts_with(prefix);
                let items = Vec::from_iter(document.problem().items().filter(is_meant));
                if items.is_empty() {
                    unknown.push(prefix.as_str());
                }
                for item in items {
                    document
                        .set_priority(item, priority)
                        .expect("the item is the document's own");
                }
            }
        }
        unknown
    }

    /// What to give a solver.
    pub fn scope(&self) -> Scope<'_> {
        self.document.problem().within(&self.subproblems)
    }

    /// The number of its solutions, or of those that its cases stand for.
    ///
    /// # Errors
    /// As [`Solver::count`].
    pub fn count(&self, solver: &mut Solver) -> Result<Count, dlx_solver::Error> {
        match &self.cases {
            Some(cases) => {
                let mut cases = Cases::new(self.document.problem(), cases.clone());
                solver.count_cases(&mut cases)
            }
            None => solver.count(self.scope()),
        }
    }

    /// The size of a plain search of it, or of its cases.
    ///
    /// # Errors
    /// As [`Solver::estimate`].
    pub fn estimate(
        &self,
        solver: &mut Solver,
        effort: Duration,
        seed: u64,
    ) -> Result<Estimate, dlx_solver::Error> {
        match &self.cases {
            Some(cases) => solver.estimate_cases(self.document.problem(), cases, effort, seed),
            None => solver.estimate(self.scope(), effort, seed),
        }
    }

    /// The job for some `pieces` of it. `document` is its own document as JSON, which all its jobs share.
    pub(crate) fn to_job(
        &self,
        part: Part,
        pieces: Vec<Piece>,
        are_cases: bool,
        document: String,
    ) -> Job {
        let (subproblems, cases) = if are_cases {
            (Vec::new(), Some(pieces))
        } else {
            (pieces, None)
        };
        let flags = Flags {
            header: self.reading.header,
            labels: self.reading.labels.clone(),
            costs: self.reading.costs.clone(),
        };
        Job {
            part,
            subproblems,
            cases,
            prefer: self.prefer.clone(),
            avoid: self.avoid.clone(),
            document: Some(document),
            keeps_soft: self.document.problem().keeps_soft_bounds(),
            is_of_a_list: matches!(self.document.syntax(), Syntax::Choices | Syntax::Pairs),
            reading: Some(flags),
            text: String::new(),
        }
    }
}

/// A job as it is stored.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    #[serde(flatten)]
    pub part: Part,
    subproblems: Vec<Piece>,
    /// From version 4, in a job that was split by symmetry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cases: Option<Vec<Piece>>,
    prefer: Vec<String>,
    avoid: Vec<String>,
    /// From version 2.
    reading: Option<Flags>,
    /// Version 3 has the problem itself, and the earlier ones only its text. It is JSON within a string,
    /// which the checksum of each job then need not take apart.
    document: Option<String>,
    /// From version 5: whether the soft bounds are rules. Before that they never were.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    keeps_soft: bool,
    /// Whether the document is a list of choices or of pairs, which takes version 5.
    #[serde(skip)]
    is_of_a_list: bool,
    /// Up to version 2: the text of the problem.
    #[serde(default, skip_serializing)]
    text: String,
}

/// What a job keeps of how its problem was read.
#[derive(Default, Serialize, Deserialize)]
struct Flags {
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
}

impl Job {
    fn reading(&self) -> Reading {
        let mut reading = Reading::default();
        if let Some(flags) = &self.reading {
            reading.header = flags.header;
            reading.labels = flags.labels.clone();
            reading.costs = flags.costs.clone();
        }
        reading
    }

    /// Its problem, which must have the fingerprint that it was stored with. A job that has only the text is read again.
    fn document(&self, reading: &Reading) -> Result<Document, Error> {
        let is_meant = |document: &Document| stored::fingerprint(document) == self.part.problem;
        let document = match &self.document {
            Some(json) => {
                let mut document: Document = serde_json::from_str(json).map_err(stored::damaged)?;
                if !self.keeps_soft {
                    document.relax();
                }
                Some(document).filter(is_meant)
            }
            None => reading.read_as_released(&self.text, is_meant),
        };
        let refusal = "its text does not read as the problem that it was made from, so its options would be renumbered";
        document.ok_or_else(|| Error::Foreign(refusal.to_owned()))
    }
}

impl Stored for Job {
    const NOUN: &'static str = "job";
    const VERSION: u64 = 5;

    fn version(&self) -> u64 {
        if self.keeps_soft || self.is_of_a_list {
            5
        } else if self.cases.is_some() {
            4
        } else {
            3
        }
    }
}
