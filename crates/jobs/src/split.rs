//! A task cut into jobs, and what belongs with those.

use dlx_solver::{Method, Solver};

use crate::checkpoint::Checkpoint;
use crate::job::{Job, Part, Task};
use crate::result::JobResult;
use crate::stored::{self, Piece, Stored};

/// Jobs whose solutions partition those of a task.
#[derive(Debug)]
pub struct Split<'a> {
    task: &'a Task,
    /// What all its parts have in common. The number is that of none.
    part: Part,
    /// The pieces of each job.
    jobs: Vec<Vec<Piece>>,
    is_by_symmetry: bool,
}

impl<'a> Split<'a> {
    /// Cuts a task into about so many jobs. If the solver is set to [`Method::Symmetry`], they hold weighted cases, and can only be counted.
    ///
    /// # Errors
    /// As [`Solver::split`].
    pub fn new(
        task: &'a Task,
        solver: &mut Solver,
        jobs: usize,
    ) -> Result<Self, dlx_solver::Error> {
        let is_by_symmetry = solver.method() == Method::Symmetry;
        let jobs: Vec<_> = if is_by_symmetry {
            let split = solver.split_cases(task.scope(), jobs)?;
            split.iter().map(|cases| stored::weighed(cases)).collect()
        } else {
            let split = solver.split(task.scope(), jobs)?;
            split.iter().map(|parts| stored::pieces(parts)).collect()
        };

        let problem = stored::fingerprint(&task.document);
        let part = Part {
            split: stored::digest(&(&problem, &jobs)),
            problem,
            part: 0,
            parts: jobs.len(),
        };
        Ok(Self {
            task,
            part,
            jobs,
            is_by_symmetry,
        })
    }

    /// The line of each job, in order.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Vec<u8>> {
        let document =
            serde_json::to_string(&self.task.document).expect("a document is plain data");
        let job = move |(at, pieces): (usize, &Vec<Piece>)| {
            let part = Part {
                part: at + 1,
                ..self.part.clone()
            };
            let job = self
                .task
                .to_job(part, pieces.clone(), self.is_by_symmetry, document.clone());
            job.seal()
        };
        self.jobs.iter().enumerate().map(job)
    }

    /// A test of whether a job, a result or a checkpoint is of this split. It gives `None` for anything else.
    pub fn owns(&self) -> impl Fn(&[u8]) -> Option<bool> {
        let scopes = Vec::from_iter(self.jobs.iter().map(|pieces| self.scope_of(pieces)));
        move |line| {
            if let Some(part) = Part::of(line) {
                return Some(part.split == self.part.split);
            }
            let checkpoint = Checkpoint::from_line(line).ok()?;
            Some(checkpoint.problem == self.part.problem && scopes.contains(&checkpoint.scope))
        }
    }

    /// The scope that a checkpoint of the job with these pieces has.
    fn scope_of(&self, pieces: &[Piece]) -> String {
        let cases = if self.is_by_symmetry {
            stored::cases(pieces).ok()
        } else {
            None
        };
        stored::scope(&stored::subproblems(pieces), cases.as_deref())
    }
}

impl Part {
    /// The part that a job or a result is about.
    pub fn of(line: &[u8]) -> Option<Self> {
        if let Ok(job) = Job::parse(line) {
            return Some(job.part);
        }
        let result = JobResult::parse(line).ok()?;
        Some(result.part)
    }
}
