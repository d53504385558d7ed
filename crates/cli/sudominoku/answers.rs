//! `dlx sudominoku check --answer`: judging someone's output, as a contest does.

use std::iter::Peekable;
use std::path::Path;

use anyhow::{Context, Result, bail};
use dlx_puzzles::{Outcome, Runner};
use dlx_solver::text::TextError;
use sudominoku::Answer;
use sudominoku::family::{self, Sudominoku};

use crate::args::PuzzleFiles;
use crate::io::diagnostic;
use crate::io::input::{Input, Text, is_standard};
use crate::puzzles::answers::{StatusStyle, for_each_puzzle};
use crate::puzzles::source::{PuzzleTask, Source};
use crate::run::Run;

pub fn judge(run: &mut Run, files: &PuzzleFiles, path: &Path, json: bool) -> Result<Outcome> {
    if is_standard(path) && files.paths().into_iter().any(is_standard) {
        bail!("the puzzles and the answers cannot both come from standard input");
    }
    let Input { origin, text } = Input::open(path)?;
    let name = origin.name;
    let mut answers = AnswerSheet {
        unread: read_answers(text, files).peekable(),
        strays: Vec::new(),
    };

    let puzzles = Source::read(files, sudominoku::parse);
    let source = Source {
        tasks: Box::new(puzzles.tasks.map(|task| answers.attach_to(task))),
        interactive: puzzles.interactive,
    };
    let plain = Sudominoku::default();
    let style = StatusStyle::Labelled.or_json(json);
    let outcome = for_each_puzzle(
        run,
        source,
        style,
        |worker| Runner::new(&plain, worker),
        |runner, number, (puzzle, answer), page| {
            let record = family::judge(runner, number, puzzle, answer.as_ref(), &name)?;
            style.record(page, &record)
        },
    )?;

    let strays = answers
        .into_strays()
        .with_context(|| format!("cannot read {name}"))?;
    if files.puzzle.is_none()
        && let Some(number) = strays.first()
    {
        diagnostic::warn(&format!(
            "{name} has an answer too many, or out of order: puzzle {number}"
        ));
        return Ok(outcome.max(Outcome::No));
    }
    Ok(outcome)
}

/// The answers in a text. A lone answer with no heading is to the one puzzle that was asked for.
fn read_answers(
    text: Text,
    files: &PuzzleFiles,
) -> impl Iterator<Item = Result<Answer, TextError>> + use<> {
    let mut rest = sudominoku::parse_answers(text);
    let mut start: Vec<_> = rest.by_ref().take(2).collect();
    if let Some(number) = files.puzzle
        && let [Ok(lone)] = &mut start[..]
        && !lone.headed
    {
        lone.number = number.get();
    }
    start.into_iter().chain(rest)
}

/// The answers, which are taken in step with the puzzles.
struct AnswerSheet<I: Iterator> {
    unread: Peekable<I>,
    /// The numbers of the answers that matched no puzzle.
    strays: Vec<usize>,
}

impl<I: Iterator<Item = Result<Answer, TextError>>> AnswerSheet<I> {
    /// Gives a puzzle its answer, if it has one.
    fn attach_to<P>(&mut self, task: PuzzleTask<P>) -> PuzzleTask<(P, Option<Answer>)> {
        let answer = match task.number {
            Some(number) => self.take(number),
            None => None,
        };
        PuzzleTask {
            number: task.number,
            gap: task.gap,
            puzzle: task.puzzle.map(|puzzle| (puzzle, answer)),
        }
    }

    /// Reads the answers up to this number. The first that has the number is the puzzle's own, and the others are strays.
    fn take(&mut self, number: usize) -> Option<Answer> {
        let is_due = |next: &Result<Answer, TextError>| {
            next.as_ref().is_ok_and(|next| next.number <= number)
        };
        let mut own = None;
        while let Some(Ok(answer)) = self.unread.next_if(is_due) {
            if own.is_none() && answer.number == number {
                own = Some(answer);
            } else {
                self.strays.push(answer.number);
            }
        }
        own
    }

    /// The strays, with all the answers that are left after the last puzzle.
    fn into_strays(mut self) -> Result<Vec<usize>, TextError> {
        for answer in self.unread {
            self.strays.push(answer?.number);
        }
        Ok(self.strays)
    }
}
