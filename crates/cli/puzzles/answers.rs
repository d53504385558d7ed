//! Answering each puzzle of a source, and saying so where one has no answer.

use std::fmt::Display;
use std::io::Write;

use anyhow::Result;
use dlx_puzzles::{
    Family, Foresight, Outcome, Question, Record, Runner, Status, Worker, stop_in_words,
};
use dlx_solver::Stop;
use serde::Serialize;

use super::source::{Source, Task};
use crate::exit::stop_of;
use crate::io::diagnostic;
use crate::io::output::json_line;
use crate::run::{Page, Run};

/// How a verb gives the status of a puzzle.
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

    pub fn record(
        self,
        page: &mut Page<'_, '_>,
        record: &Record<impl Serialize + Display>,
    ) -> Result<Outcome> {
        if matches!(self, Self::Json) {
            json_line(page, record)
        } else {
            write!(page, "{record}")
        }?;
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
    style: Style,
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

type Foreseen<F> = (
    Task<<F as Family>::Puzzle>,
    Foresight<<F as Family>::Solution>,
);

/// The same for a `question` that lanes may answer for many puzzles at once.
pub fn ask_each_puzzle<F: Family<Puzzle: Send, Solution: Send>>(
    family: &F,
    run: &mut Run,
    source: Source<'_, F::Puzzle>,
    question: Question,
    style: Style,
    answer: impl Fn(&mut Runner<'_, F>, usize, &F::Puzzle, &mut Page<'_, '_>) -> Result<Outcome> + Sync,
) -> Result<Outcome> {
    let foresee = |runner: &mut Runner<'_, F>, tasks: &mut [Foreseen<F>]| {
        let (puzzles, places): (Vec<_>, Vec<_>) = tasks
            .iter_mut()
            .filter_map(|(task, place)| Some((task.puzzle.as_ref().ok()?, place)))
            .unzip();
        for (place, foresight) in places.into_iter().zip(runner.foresee(&puzzles, question)) {
            *place = foresight;
        }
    };
    let uses_lanes = Runner::new(family, run.setup.worker()).uses_lanes();
    run.batch(
        source.tasks.map(|task| (task, Foresight::Untried)),
        source.interactive,
        |worker| Runner::new(family, worker),
        if uses_lanes { Some(&foresee) } else { None },
        |runner, (task, foresight), page| {
            runner.foresight = foresight;
            respond(task, style, page, |number, puzzle, page| {
                answer(runner, number, puzzle, page)
            })
        },
    )
}

fn respond<P>(
    Task {
        number,
        gap,
        puzzle,
    }: Task<P>,
    style: Style,
    page: &mut Page<'_, '_>,
    answer: impl FnOnce(usize, &P, &mut Page<'_, '_>) -> Result<Outcome>,
) -> Result<Outcome> {
    if gap {
        writeln!(page)?;
    }
    match (number, puzzle) {
        (Some(number), Ok(puzzle)) => answer(number, &puzzle, page)
            .or_else(|error| style.unknown(page, number, stop_of(error)?, 0)),
        (number, puzzle) => {
            puzzle
                .err()
                .inspect(|error| page.note(&diagnostic::error(error)));
            number.map_or(Ok(Outcome::Bad), |number| {
                style.status(page, number, Status::Invalid)
            })
        }
    }
}
