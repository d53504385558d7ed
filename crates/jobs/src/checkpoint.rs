//! Searches that survive a kill.
//!
//! The search runs in stretches. After each, its output is synced, and then a checkpoint with the
//! length of that output and the subproblems that remain replaces the last one atomically. So at any
//! moment the stored checkpoint and a prefix of the output hold each solution exactly once.

use std::time::Duration;

use dlx_solver::format::{Document, Reading};
use dlx_solver::{Case, Cases, Count, Method, Scope, Solver, Stop, Subproblem};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::job::Task;
use crate::stored::{self, Piece, Stored};

/// A stretch must be long enough to get somewhere.
const SHORTEST: Duration = Duration::from_millis(5);
/// The first stretch is no longer than this, so that a checkpoint that cannot be written is noticed early.
const LONGEST_FIRST: Duration = Duration::from_secs(1);

/// What a search with checkpoints does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query {
    /// It counts.
    Count,
    /// It lists the solutions as text.
    Text,
    /// It lists them as JSON.
    Json,
    /// It lists them as CSV.
    Csv,
    /// It counts by [`Method::Symmetry`].
    CountBySymmetry,
}

/// The stored name of [`Query::CountBySymmetry`].
const BY_SYMMETRY: &str = "count --method symmetry";

/// How far a search has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The fingerprint of the problem.
    pub(crate) problem: String,
    /// A digest of the subproblems that the search set out from: the assumptions, or the job.
    pub(crate) scope: String,
    /// The stored name of its [`Query`].
    query: String,
    /// The solutions that it has visited. A count by symmetry visits few of those that it has [`counted`](Self::counted), and leaves this at 0.
    pub solutions: u64,
    /// The solutions that a count by symmetry has accounted for.
    by_symmetry: Count,
    /// How many bytes of its output hold those.
    pub output_bytes: u64,
    /// What is left to search. Unless it counts by symmetry, each case has the weight 1.
    remaining: Vec<Case>,
}

/// A checkpoint as it is stored.
#[derive(Serialize, Deserialize)]
struct Saved {
    problem: String,
    scope: String,
    task: String,
    solutions: String,
    output_bytes: u64,
    remaining: Vec<Piece>,
}

impl Stored for Saved {
    const NOUN: &'static str = "checkpoint";
    const VERSION: u64 = 2;

    fn version(&self) -> u64 {
        // Version 2 added the count by symmetry.
        if self.task == BY_SYMMETRY { 2 } else { 1 }
    }
}

/// The caller's part in a search with checkpoints.
pub trait Host {
    /// What it can fail with.
    type Error: From<dlx_solver::Error>;

    /// Visits the solutions of a scope, by [`Solver::count_up_to`] or either `for_each`.
    fn search(
        &mut self,
        solver: &mut Solver,
        scope: Scope<'_>,
        so_far: &Checkpoint,
    ) -> Result<u64, dlx_solver::Error>;
    /// Makes the output so far durable, and gives its length.
    fn sync(&mut self) -> Result<u64, Self::Error>;
    /// Replaces the stored checkpoint, atomically.
    fn save(&mut self, line: &[u8]) -> Result<(), Self::Error>;
}

impl Checkpoint {
    /// A search that has not begun.
    pub fn new(task: &Task, query: Query) -> Self {
        let query = match query {
            Query::Count => "count",
            Query::Text => "solve text",
            Query::Json => "solve json",
            Query::Csv => "solve csv",
            Query::CountBySymmetry => BY_SYMMETRY,
        };
        let remaining = match &task.cases {
            Some(cases) => cases.clone(),
            None => task.subproblems.iter().cloned().map(Case::from).collect(),
        };
        Self {
            problem: stored::fingerprint(&task.document),
            scope: stored::scope(&task.subproblems, task.cases.as_deref()),
            query: query.to_owned(),
            solutions: 0,
            by_symmetry: Count::ZERO,
            output_bytes: 0,
            remaining,
        }
    }

    /// Opens a stored checkpoint.
    ///
    /// # Errors
    /// If it is damaged, or of a later version.
    pub fn from_line(line: &[u8]) -> Result<Self, Error> {
        let saved = Saved::parse(line)?;
        let counted = stored::count(&saved.solutions)?;
        let mut checkpoint = Self {
            problem: saved.problem,
            scope: saved.scope,
            query: saved.task,
            solutions: 0,
            by_symmetry: Count::ZERO,
            output_bytes: saved.output_bytes,
            remaining: stored::cases(&saved.remaining)?,
        };
        if checkpoint.query == BY_SYMMETRY {
            checkpoint.by_symmetry = counted;
        } else {
            checkpoint.solutions = counted.to_u64().ok_or_else(stored::damaged_number)?;
        }
        Ok(checkpoint)
    }

    /// The problem that it was made with, if some reading of this text gives that: the caller's own, or else
    /// that of an earlier release with the same flags.
    pub fn reread(&self, text: &str, own: &Reading) -> Option<Document> {
        own.read_as_released(text, |document| self.is_of(document))
    }

    /// Whether it was made with this problem.
    pub fn is_of(&self, document: &Document) -> bool {
        stored::fingerprint(document) == self.problem
    }

    /// Checks that it carries on the same search as `fresh`.
    ///
    /// # Errors
    /// [`Error::Foreign`] if not.
    pub fn continues(&self, fresh: &Self) -> Result<(), Error> {
        let difference = if self.problem != fresh.problem {
            "it belongs to another problem".to_owned()
        } else if self.scope != fresh.scope {
            "it belongs to another job, or to other --force and --forbid flags".to_owned()
        } else if self.query != fresh.query {
            format!(
                "it was made by `{}`, and this is `{}`",
                self.query, fresh.query
            )
        } else {
            return Ok(());
        };
        Err(Error::Foreign(difference))
    }

    /// The solutions that it has accounted for.
    pub fn counted(&self) -> Count {
        let visited = Count::from(self.solutions);
        [&visited, &self.by_symmetry].into_iter().sum()
    }

    /// Whether nothing is left to search.
    pub fn is_finished(&self) -> bool {
        self.remaining.is_empty()
    }

    /// Searches on, with a checkpoint at `every` interval. It gives the limit of the solver that stops it, or `None` at the end.
    ///
    /// The task must be the one that the checkpoint [`continues`](Self::continues). It sets the solver to [`Method::Search`].
    /// A count by symmetry searches by itself, and asks the host only to save.
    ///
    /// # Errors
    /// If the search fails in another way, or the host does.
    pub fn run<H: Host>(
        &mut self,
        task: &Task,
        solver: &mut Solver,
        every: Duration,
        host: &mut H,
    ) -> Result<Option<Stop>, H::Error> {
        solver.set_method(Method::Search);
        let overall = solver.limits().clone();
        let nodes_at_start = solver.stats().nodes;
        let every = every.max(SHORTEST);
        let mut length = every.min(LONGEST_FIRST);

        let problem = task.document.problem();
        let counted_earlier = self.by_symmetry.clone();
        let mut cases =
            (self.query == BY_SYMMETRY).then(|| Cases::new(problem, self.remaining.clone()));

        while !self.is_finished() {
            let before = solver.stats();
            let what_is_left = overall.after(before.nodes - nodes_at_start);
            solver.set_limits(what_is_left.deadline_in(length));
            let end = match &mut cases {
                Some(cases) => solver.count_cases(cases).map(drop),
                None => host
                    .search(solver, problem.within(&self.subproblems()), self)
                    .map(drop),
            };
            solver.set_limits(overall.clone());
            match end {
                Ok(()) | Err(dlx_solver::Error::Stopped(_)) => {}
                Err(error) => return Err(error.into()),
            }

            self.output_bytes = host.sync()?;
            if let Some(cases) = &cases {
                self.remaining = cases.open();
                self.by_symmetry = [&counted_earlier, &cases.counted()].into_iter().sum();
            } else if let Some(remaining) = solver.remainder() {
                self.remaining = remaining.into_iter().map(Case::from).collect();
                self.solutions += solver.stats().solutions - before.solutions;
            } else {
                // A visitor that breaks leaves no remainder, so the last checkpoint stands.
                return Ok(Some(Stop::Cancelled));
            }
            host.save(&self.line())?;

            let nodes = solver.stats().nodes;
            if let Err(stop) = overall.check(nodes - nodes_at_start)
                && !self.is_finished()
            {
                return Ok(Some(stop));
            }
            // Loading a large problem into the engine can use up a whole stretch.
            length = if nodes == before.nodes {
                length.saturating_mul(2)
            } else {
                length.max(every)
            };
        }
        Ok(None)
    }

    fn subproblems(&self) -> Vec<Subproblem> {
        self.remaining
            .iter()
            .map(|case| case.subproblem.clone())
            .collect()
    }

    /// The line to store.
    fn line(&self) -> Vec<u8> {
        let remaining = if self.query == BY_SYMMETRY {
            stored::weighed(&self.remaining)
        } else {
            stored::pieces(&self.subproblems())
        };
        let saved = Saved {
            problem: self.problem.clone(),
            scope: self.scope.clone(),
            task: self.query.clone(),
            solutions: self.counted().to_string(),
            output_bytes: self.output_bytes,
            remaining,
        };
        saved.seal()
    }
}
