//! Answering each puzzle of a source, and saying so where one has no answer.

use std::fmt::Display;
use std::io::Write;

use anyhow::Result;
use dlx_puzzles::{
    Family, Foresight, Outcome, Question, Record, Runner, Status, Worker, stop_in_words,
};
use dlx_solver::Stop;
use serde::Serialize;

use super::source::{PuzzleTask, Source};
use crate::exit::stop_of;
use crate::io::diagnostic;
use crate::io::output::json_line;
use crate::run::{Page, Run};

/// How a verb gives the status of a puzzle.
#[derive(Clone, Copy)]
pub enum StatusStyle {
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

impl StatusStyle {
    pub fn or_json(self, json: bool) -> Self {
        if json { Self::Json } else { self }
    }

    /// Prints a status that has no details, and gives the outcome that it stands for.
    pub fn status(self, page: &mut Page<'_, '_>, number: usize, status: Status) -> Result<Outcome> {
        match self {
            Self::Json => json_line(page, &Record::new(number, status, ()))?,
            Self::Bare => writeln!(page, "{status}")?,
            Self::Headed => writeln!(page, "Puzzle {number}\n{status}")?,
            Self::Labelled => writeln!(page, "Puzzle {number}: {status}")?,
            Self::Silent => {}
        }
        Ok(status.into())
    }

    /// The same for a whole record.
    pub fn record(
        self,
        page: &mut Page<'_, '_>,
        record: &Record<impl Serialize + Display>,
    ) -> Result<Outcome> {
        if matches!(self, Self::Json) {
            json_line(page, record)?;
        } else {
            write!(page, "{record}")?;
        }
        Ok(record.status.into())
    }

    /// Reports a search that was stopped. `found` solutions were seen before that.
    pub fn unknown(
        self,
        page: &mut Page<'_, '_>,
        number: usize,
        stop: Stop,
        found: u64,
    ) -> Result<Outcome> {
        let known = match found {
            0 if stop == Stop::Cancelled => "; the result is partial".to_owned(),
            0 => String::new(),
            _ => format!("; partial result: at least {found} solutions"),
        };
        page.note(&format!(
            "puzzle {number}: {}{known}\n",
            stop_in_words(stop)
        ));
        self.status(page, number, Status::Unknown)
    }
}

/// Answers each puzzle of a source, over all threads and in order. A bad puzzle gets its diagnostic
/// and the status `invalid`; one whose search is stopped gets `unknown`.
pub fn for_each_puzzle<P: Send, S>(
    run: &mut Run,
    source: Source<'_, P>,
    style: StatusStyle,
    new_state: impl Fn(Worker) -> S + Sync,
    answer: impl Fn(&mut S, usize, &P, &mut Page<'_, '_>) -> Result<Outcome> + Sync,
) -> Result<Outcome> {
    run.batch(
        source.tasks,
        source.interactive,
        new_state,
        None,
        |state, task, page| {
            respond(task, style, page, |number, puzzle, page| {
                answer(state, number, puzzle, page)
            })
        },
    )
}

/// A task, and what lanes have found out about its puzzle.
struct Foreseen<F: Family> {
    task: PuzzleTask<F::Puzzle>,
    foresight: Foresight<F::Solution>,
}

/// The same for a `question` that lanes may answer for many puzzles at once.
pub fn ask_each_puzzle<F: Family<Puzzle: Send, Solution: Send>>(
    family: &F,
    run: &mut Run,
    source: Source<'_, F::Puzzle>,
    question: Question,
    style: StatusStyle,
    answer: impl Fn(&mut Runner<'_, F>, usize, &F::Puzzle, &mut Page<'_, '_>) -> Result<Outcome> + Sync,
) -> Result<Outcome> {
    let foresee = |runner: &mut Runner<'_, F>, tasks: &mut [Foreseen<F>]| {
        let mut puzzles = Vec::new();
        let mut places = Vec::new();
        for Foreseen { task, foresight } in tasks {
            if let Ok(puzzle) = &task.puzzle {
                puzzles.push(puzzle);
                places.push(foresight);
            }
        }
        let foresights = runner.foresee(&puzzles, question);
        for (place, foresight) in places.into_iter().zip(foresights) {
            *place = foresight;
        }
    };

    let uses_lanes = Runner::new(family, run.setup.worker()).uses_lanes();
    let tasks = source.tasks.map(|task| Foreseen::<F> {
        task,
        foresight: Foresight::Untried,
    });
    run.batch(
        tasks,
        source.interactive,
        |worker| Runner::new(family, worker),
        if uses_lanes { Some(&foresee) } else { None },
        |runner, Foreseen { task, foresight }, page| {
            runner.foresight = foresight;
            respond(task, style, page, |number, puzzle, page| {
                answer(runner, number, puzzle, page)
            })
        },
    )
}

/// Prints the answer to one task, or else why there is none.
fn respond<P>(
    task: PuzzleTask<P>,
    style: StatusStyle,
    page: &mut Page<'_, '_>,
    answer: impl FnOnce(usize, &P, &mut Page<'_, '_>) -> Result<Outcome>,
) -> Result<Outcome> {
    if task.gap {
        writeln!(page)?;
    }
    if let Err(error) = &task.puzzle {
        page.note(&diagnostic::error(error));
    }
    let Some(number) = task.number else {
        return Ok(Outcome::Bad);
    };
    let Ok(puzzle) = &task.puzzle else {
        return style.status(page, number, Status::Invalid);
    };

    match answer(number, puzzle, page) {
        Ok(outcome) => Ok(outcome),
        Err(error) => style.unknown(page, number, stop_of(error)?, 0),
    }
}
