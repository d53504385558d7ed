//! The searches that are compared.

use std::fmt::{self, Display};
use std::ops::ControlFlow;
use std::time::Duration;

use dlx_solver::{Engine, Method, Stop};
use web_time::Instant;

use super::BASELINE;
use crate::error::Error;
use crate::lanes::Question;
use crate::matrix::Exportable;
use crate::runner::Runner;
use crate::worker::Worker;

/// `auto` shows its lanes so many puzzles at a time.
const BATCH: usize = 4096;

/// What a contender made of one puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// It keeps the rules. All contenders must agree on this number: a count, a length, or 1 for a solution and 0 for none.
    Checked(u64),
    /// It ran out of time.
    TimedOut,
    /// It breaks the rules, for this reason.
    Wrong(String),
}

/// One run of a contender on some puzzles.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub(super) time: Duration,
    pub(super) nodes: Option<u64>,
    pub(super) answers: Vec<Answer>,
}

impl Attempt {
    /// A run that took this time, and gave an answer for each puzzle.
    pub fn new(time: Duration, nodes: Option<u64>, answers: Vec<Answer>) -> Self {
        Self {
            time,
            nodes,
            answers,
        }
    }

    /// How long it took, without the checking of its answers.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// One for each puzzle.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    pub(super) fn timed_out(&self) -> usize {
        self.answers
            .iter()
            .filter(|answer| **answer == Answer::TimedOut)
            .count()
    }
}

type Attempter<'a, P> = Box<dyn FnMut(&[&P]) -> Result<Attempt, Error> + 'a>;

/// A way to answer puzzles of type `P`, under a name.
pub struct Contender<'a, P> {
    pub(super) name: String,
    pub(super) takes: Box<dyn Fn(&P) -> bool + 'a>,
    attempt: Attempter<'a, P>,
}

impl<'a, P> Contender<'a, P> {
    /// One that times and checks itself.
    pub fn new(name: &str, attempt: impl FnMut(&[&P]) -> Result<Attempt, Error> + 'a) -> Self {
        Self {
            name: name.to_owned(),
            takes: Box::new(|_| true),
            attempt: Box::new(attempt),
        }
    }

    /// One that takes the puzzles one by one. `search` is timed. Off the clock, `judge` checks what it found by the rules, and gives the
    /// number for [`Answer::Checked`].
    pub fn one_by_one<T, E: Display>(
        name: &str,
        mut worker: Worker,
        mut search: impl FnMut(&mut Worker, &P) -> Result<T, Error> + 'a,
        judge: impl Fn(&P, T) -> Result<u64, E> + 'a,
    ) -> Self {
        Self::new(name, move |puzzles| {
            let mut results = Vec::with_capacity(puzzles.len());
            let mut nodes = 0;
            let start = Instant::now();
            for puzzle in puzzles {
                worker.next_puzzle();
                let result = search(&mut worker, puzzle);
                results.push(unless_late(result)?);
                nodes += worker.nodes();
            }
            let time = start.elapsed();
            let answers = judged(puzzles, results, &judge);
            Ok(Attempt::new(time, Some(nodes), answers))
        })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Runs it once on some puzzles.
    ///
    /// # Errors
    /// If its search fails, other than by running out of time.
    pub fn attempt(&mut self, puzzles: &[&P]) -> Result<Attempt, Error> {
        (self.attempt)(puzzles)
    }

    /// Leaves it out of any group that has a puzzle which it does not take.
    #[must_use]
    pub fn taking(self, takes: impl Fn(&P) -> bool + 'a) -> Self {
        Self {
            takes: Box::new(takes),
            ..self
        }
    }
}

impl<P> fmt::Debug for Contender<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contender")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// Running out of time is a result, which is `None`.
fn unless_late<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Search(dlx_solver::Error::Stopped(Stop::Deadline))) => Ok(None),
        result => result.map(Some),
    }
}

/// The answer that each result comes to.
fn judged<P, T, E: Display>(
    puzzles: &[&P],
    results: Vec<Option<T>>,
    judge: impl Fn(&P, T) -> Result<u64, E>,
) -> Vec<Answer> {
    let mut answers = Vec::with_capacity(results.len());
    for (puzzle, result) in puzzles.iter().zip(results) {
        let judgement = result.map(|found| judge(puzzle, found));
        answers.push(match judgement {
            None => Answer::TimedOut,
            Some(Ok(number)) => Answer::Checked(number),
            Some(Err(why)) => Answer::Wrong(why.to_string()),
        });
    }
    answers
}

/// A worker for each engine, under its name. A listing by one of them is a depth-first search and nothing else.
pub fn plain_workers(new_worker: &dyn Fn() -> Worker) -> [(&'static str, Worker); 2] {
    [("links", Engine::Links), ("bits", Engine::Bits)].map(|(name, engine)| {
        let mut worker = new_worker();
        worker.solver.set_engine(engine).set_method(Method::Search);
        (name, worker)
    })
}

/// The searches for one solution of a family's puzzles: its textbook solver; `links` and `bits`, each of which builds the plain matrix and
/// searches that depth first; and `auto`, which is whatever a [`Runner`] does.
pub fn engines<'a, F: Exportable>(
    family: &'a F,
    new_worker: &dyn Fn() -> Worker,
) -> Vec<Contender<'a, F::Puzzle>> {
    let mut contenders = vec![textbook(family, new_worker())];
    for (name, worker) in plain_workers(new_worker) {
        contenders.push(depth_first(family, name, worker));
    }
    contenders.push(auto(family, new_worker()));
    contenders
}

/// The number for [`Answer::Checked`]: 1 for a solution that keeps the rules, and 0 for none.
fn judge<F: Exportable>(
    family: &F,
    puzzle: &F::Puzzle,
    found: Option<F::Solution>,
) -> Result<u64, String> {
    let Some(solution) = found else { return Ok(0) };
    family
        .verify(puzzle, &solution)
        .map_err(|why| why.to_string())?;
    Ok(1)
}

fn textbook<F: Exportable>(family: &F, worker: Worker) -> Contender<'_, F::Puzzle> {
    let search = |worker: &mut Worker, puzzle: &F::Puzzle| {
        let mut found = None;
        let mut keep = |solution: &F::Solution| {
            found = Some(solution.clone());
            ControlFlow::Break(())
        };
        let end = worker.watched(BASELINE, |watch| family.backtrack(puzzle, watch, &mut keep));
        let Some(end) = end else {
            return Err(Error::NoTextbook);
        };
        end?;
        Ok(found)
    };
    Contender::one_by_one(BASELINE, worker, search, |puzzle, found| {
        judge(family, puzzle, found)
    })
}

fn depth_first<'a, F: Exportable>(
    family: &'a F,
    name: &str,
    worker: Worker,
) -> Contender<'a, F::Puzzle> {
    // Each encoding is made in the memory of the one before.
    let mut spare = None;
    let search = move |worker: &mut Worker, puzzle: &F::Puzzle| {
        let encoding = family.encode_plain(puzzle, spare.take())?;
        let encoding = spare.insert(encoding);
        let mut found = None;
        // A listing never restarts, as the search for a first solution would.
        worker
            .solver
            .for_each(family.problem(encoding), |options| {
                found = Some(family.decode(encoding, options));
                ControlFlow::Break(())
            })?;
        Ok(found)
    };
    Contender::one_by_one(name, worker, search, |puzzle, found| {
        judge(family, puzzle, found)
    })
}

fn auto<F: Exportable>(family: &F, worker: Worker) -> Contender<'_, F::Puzzle> {
    let mut runner = Runner::new(family, worker);
    Contender::new("auto", move |puzzles| {
        let mut results = Vec::with_capacity(puzzles.len());
        let mut nodes = 0;
        let start = Instant::now();
        for batch in puzzles.chunks(BATCH) {
            let foresights = runner.foresee(batch, Question::Solve(1));
            for (puzzle, foresight) in batch.iter().zip(foresights) {
                // These are the nodes of what came before: the lanes, or the puzzle before this one.
                nodes += runner.worker.nodes();
                runner.worker.next_puzzle();
                runner.foresight = foresight;
                results.push(unless_late(runner.first(puzzle))?);
            }
            nodes += runner.worker.nodes();
            runner.worker.next_puzzle();
        }
        let time = start.elapsed();
        let answers = judged(puzzles, results, |puzzle, found| {
            judge(family, puzzle, found)
        });
        Ok(Attempt::new(time, Some(nodes), answers))
    })
}
