//! A task cut into jobs, and what belongs with those.

use dlx_solver::Solver;

use crate::checkpoint::Checkpoint;
use crate::job::{Job, Part, Task};
use crate::result::JobResult;
use crate::stored::{self, Piece, Stored};

/// Jobs whose solutions partition those of a task.
#[derive(Debug)]
pub struct Split<'a> {
    task: &'a Task,
    part: Part,
    jobs: Vec<Vec<Piece>>,
}

impl<'a> Split<'a> {
    /// Cuts a task into about so many jobs.
    ///
    /// # Errors
    /// As [`Solver::split`].
    pub fn new(task: &'a Task, solver: &mut Solver, jobs: usize) -> Result<Self, dlx_solver::Error> {
        let jobs: Vec<_> =
            solver.split(task.scope(), jobs)?.iter().map(|parts| stored::pieces(parts)).collect();
        let problem = stored::fingerprint(&task.document);
        Ok(Self {
            task,
            part: Part { split: stored::digest(&(&problem, &jobs)), problem, part: 0, parts: jobs.len() },
            jobs,
        })
    }

    /// The line of each job, in order.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Vec<u8>> {
        let document = serde_json::to_string(&self.task.document).expect("a document is plain data");
        let job = move |(at, pieces): (usize, &Vec<Piece>)| {
            self.task
                .to_job(Part { part: at + 1, ..self.part.clone() }, pieces.clone(), document.clone())
                .seal()
        };
        self.jobs.iter().enumerate().map(job)
    }

    /// A test of whether a job, a result or a checkpoint is of this split. It gives `None` for anything else.
    pub fn owns(&self) -> impl Fn(&[u8]) -> Option<bool> {
        let scopes: Vec<String> = self
            .jobs
            .iter()
            .map(|pieces| stored::digest(&stored::pieces(&stored::subproblems(pieces))))
            .collect();
        move |line| match Part::of(line) {
            Some(part) => Some(part.split == self.part.split),
            None => Checkpoint::from_line(line)
                .ok()
                .map(|it| it.problem == self.part.problem && scopes.contains(&it.scope)),
        }
    }
}

impl Part {
    /// The part that a job or a result is about.
    pub fn of(line: &[u8]) -> Option<Self> {
        Job::parse(line)
            .map(|job| job.part)
            .or_else(|_| JobResult::parse(line).map(|result| result.part))
            .ok()
    }
}
