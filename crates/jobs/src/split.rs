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
    part: Part,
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
            solver
                .split_cases(task.scope(), jobs)?
                .iter()
                .map(|cases| stored::weighed(cases))
                .collect()
        } else {
            solver
                .split(task.scope(), jobs)?
                .iter()
                .map(|parts| stored::pieces(parts))
                .collect()
        };
        let problem = stored::fingerprint(&task.document);
        Ok(Self {
            task,
            part: Part {
                split: stored::digest(&(&problem, &jobs)),
                problem,
                part: 0,
                parts: jobs.len(),
            },
            jobs,
            is_by_symmetry,
        })
    }

    /// The line of each job, in order.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Vec<u8>> {
        let document =
            serde_json::to_string(&self.task.document).expect("a document is plain data");
        let job = move |(at, pieces): (usize, &Vec<Piece>)| {
            self.task
                .to_job(
                    Part {
                        part: at + 1,
                        ..self.part.clone()
                    },
                    pieces.clone(),
                    self.is_by_symmetry,
                    document.clone(),
                )
                .seal()
        };
        self.jobs.iter().enumerate().map(job)
    }

    /// A test of whether a job, a result or a checkpoint is of this split. It gives `None` for anything else.
    pub fn owns(&self) -> impl Fn(&[u8]) -> Option<bool> {
        let scopes: Vec<String> = self
            .jobs
            .iter()
            .map(|pieces| {
                let cases = stored::cases(pieces).ok().filter(|_| self.is_by_symmetry);
                stored::scope(&stored::subproblems(pieces), cases.as_deref())
            })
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
