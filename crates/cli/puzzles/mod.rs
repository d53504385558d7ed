//! The verbs that the puzzles share, written once over [`Family`].

pub mod check;
pub mod compare;
pub mod count;
pub mod export;
pub mod solve;
pub mod source;

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::Result;
use dlx_solver::{Count, Error, Solver, Stop, Watch};
use serde_json::{Value, json};

use self::source::{Source, Task};
use crate::batch::{Batch, Page};
use crate::exit::Exit;
use crate::io::diagnostic;
use crate::io::output::{Output, json_line};
use crate::run::{Run, Worker};
use crate::signals;

pub type Visit<'a, S> = &'a mut dyn FnMut(&S) -> ControlFlow<()>;

/// A kind of puzzle that is an exact cover, together with the flags that say how to treat it.
pub trait Family: Sync {
    type Puzzle: Send + 'static;
    type Encoding;
    type Solution: Clone;

    /// Encodes a puzzle, in the memory of the one before if there was one.
    fn encode(&self, puzzle: &Self::Puzzle, old: Option<Self::Encoding>) -> Result<Self::Encoding>;
    fn first(&self, encoding: &Self::Encoding, solver: &mut Solver) -> Result<Option<Self::Solution>, Error>;
    fn count(&self, encoding: &Self::Encoding, solver: &mut Solver) -> Result<Count, Error>;
    fn for_each(
        &self,
        encoding: &Self::Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Self::Solution>,
    ) -> Result<(), Error>;
    /// Runs the textbook solver, or gives `None` if there is none.
    fn backtrack(
        &self,
        puzzle: &Self::Puzzle,
        watch: &mut Watch,
        visit: Visit<'_, Self::Solution>,
    ) -> Option<Result<(), Stop>>;
    /// Judges a solution by the rules alone.
    fn verify(&self, puzzle: &Self::Puzzle, solution: &Self::Solution) -> Result<()>;

    fn text(&self, puzzle: &Self::Puzzle, solution: &Self::Solution) -> String;
    /// An object whose keys join those that every puzzle has.
    fn json(&self, puzzle: &Self::Puzzle, solution: &Self::Solution) -> Value;
    /// Whether `solve` prints `Puzzle k` above each answer.
    const HEADINGS: bool = false;
    /// Whether a solution takes several lines, so that blank lines have to part solutions.
    fn is_block(&self, _puzzle: &Self::Puzzle) -> bool {
        true
    }
}

/// A worker with the encoding of its latest puzzle.
pub struct Seat<'a, F: Family> {
    pub family: &'a F,
    pub worker: Worker<'a>,
    encoding: Option<F::Encoding>,
}

impl<'a, F: Family> Seat<'a, F> {
    pub fn new(family: &'a F, run: &'a Run) -> Self {
        Self { family, worker: run.worker(), encoding: None }
    }

    pub fn encode(&mut self, puzzle: &F::Puzzle) -> Result<(&F::Encoding, &mut Solver)> {
        let encoding = self.family.encode(puzzle, self.encoding.take())?;
        Ok((self.encoding.insert(encoding), &mut self.worker.solver))
    }

    /// Shows up to `most` solutions to `visit`, by the engine that the user chose, and counts them in `seen`.
    pub fn list(
        &mut self,
        puzzle: &F::Puzzle,
        most: u64,
        seen: &mut u64,
        mut visit: impl FnMut(&F::Solution),
    ) -> Result<()> {
        let family = self.family;
        let mut show = |solution: &F::Solution| {
            visit(solution);
            *seen += 1;
            if *seen < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if self.worker.run.backtracks() {
            return match self
                .worker
                .watched("backtrack", |watch| family.backtrack(puzzle, watch, &mut show))
                .0
            {
                Some(end) => Ok(end.map_err(Error::from)?),
                None => self.worker.run.refuse_backtrack("this puzzle"),
            };
        }
        let (encoding, solver) = self.encode(puzzle)?;
        if most > 1 {
            return Ok(family.for_each(encoding, solver, &mut show)?);
        }
        let _ = family.first(encoding, solver)?.as_ref().map(show);
        Ok(())
    }
}

/// The limit that an error stands for, or else the error.
pub fn stop_of(error: anyhow::Error) -> Result<Stop> {
    match error.downcast_ref() {
        Some(&Error::Stopped(stop)) => Ok(stop),
        _ => Err(error),
    }
}

/// The record of a puzzle in JSON: its number, its status, and the keys of `more`.
pub fn record(number: usize, status: &str, more: Value) -> Value {
    let mut record = json!({ "puzzle": number, "status": status });
    if let (Value::Object(record), Value::Object(more)) = (&mut record, more) {
        record.extend(more);
    }
    record
}

/// How a verb says that a puzzle has no answer.
#[derive(Clone, Copy)]
pub enum Style {
    Json,
    /// The word alone.
    Bare,
    /// `Puzzle k`, and the word on the next line.
    Headed,
    /// `Puzzle k: word`.
    Labelled,
    /// Only on standard error, because the output is one document.
    Silent,
}

impl Style {
    pub fn or_json(self, json: bool) -> Self {
        if json { Self::Json } else { self }
    }

    pub fn status(self, page: &mut Page<'_, '_>, number: usize, status: &str) -> Result<()> {
        match self {
            Self::Json => json_line(page, &record(number, status, Value::Null))?,
            Self::Bare => writeln!(page, "{status}")?,
            Self::Headed => writeln!(page, "Puzzle {number}\n{status}")?,
            Self::Labelled => writeln!(page, "Puzzle {number}: {status}")?,
            Self::Silent => {}
        }
        Ok(())
    }

    /// Reports a search that was stopped. `found` solutions were seen before that.
    pub fn unknown(self, page: &mut Page<'_, '_>, number: usize, stop: Stop, found: u64) -> Result<Exit> {
        let known = if found > 0 {
            format!("; partial result: at least {found} solutions")
        } else {
            "; the result is partial".to_owned()
        };
        page.note(&format!(
            "puzzle {number}: {}{}\n",
            signals::reason(stop),
            if found > 0 || stop == Stop::Cancelled { &known } else { "" }
        ));
        self.status(page, number, "unknown")?;
        Ok(Exit::Unknown)
    }
}

/// Answers each puzzle of a source, over all threads and in order. A bad puzzle gets its diagnostic
/// and the status `invalid`; one whose search is stopped gets `unknown`.
pub fn for_each_puzzle<P: Send, S>(
    (run, output): (&Run, &mut Output),
    source: Source<'_, P>,
    style: Style,
    new_state: impl Fn() -> S + Sync,
    answer: impl Fn(&mut S, usize, &P, &mut Page<'_, '_>) -> Result<Exit> + Sync,
) -> Result<Exit> {
    let batch = Batch { threads: run.threads(), interactive: source.interactive, output };
    batch.run(source.tasks, new_state, |state, Task { number, gap, puzzle }, page| {
        if gap {
            writeln!(page)?;
        }
        match (number, puzzle) {
            (Some(number), Ok(puzzle)) => answer(state, number, &puzzle, page)
                .or_else(|error| style.unknown(page, number, stop_of(error)?, 0)),
            (number, puzzle) => {
                puzzle.err().inspect(|error| page.note(&diagnostic::error(error)));
                number.map_or(Ok(()), |number| style.status(page, number, "invalid"))?;
                Ok(Exit::Bad)
            }
        }
    })
}
