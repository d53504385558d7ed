//! `dlx sudominoku check --answer`: judging someone's output, as a contest does.

use std::path::Path;

use anyhow::{Context, Result, bail};
use dlx_puzzles::{Outcome, Runner};
use sudominoku::Answer;
use sudominoku::family::{self, Sudominoku};

use crate::args::Files;
use crate::io::diagnostic;
use crate::io::input::{Input, is_standard};
use crate::puzzles::answers::{Style, for_each_puzzle};
use crate::puzzles::source::{Source, Task};
use crate::run::Run;

pub fn judge(run: &mut Run, files: &Files, path: &Path, json: bool) -> Result<Outcome> {
    if is_standard(path) && files.paths().into_iter().any(is_standard) {
        bail!("the puzzles and the answers cannot both come from standard input");
    }
    let Input { origin, text } = Input::open(path)?;
    let name = origin.name;
    let mut rest = sudominoku::parse_answers(text);
    // A lone answer with no heading is to the one puzzle that was asked for.
    let mut firsts: Vec<_> = rest.by_ref().take(2).collect();
    if let (Some(number), [Ok(lone @ Answer { headed: false, .. })]) =
        (files.puzzle, &mut firsts[..])
    {
        lone.number = number.get();
    }
    let mut answers = firsts.into_iter().chain(rest).peekable();
    // Answers are taken in step with the puzzles. Those that match none are set aside.
    let mut strays = Vec::new();
    let source = Source::read(files, sudominoku::parse);
    let tasks = source.tasks.map(
        |Task {
             number,
             gap,
             puzzle,
         }| {
            let mut own = None;
            while let Some(Ok(answer)) = answers.next_if(|answer| {
                answer
                    .as_ref()
                    .is_ok_and(|answer| Some(answer.number) <= number)
            }) {
                match own {
                    None if Some(answer.number) == number => own = Some(answer),
                    _ => strays.push(answer.number),
                }
            }
            Task {
                number,
                gap,
                puzzle: puzzle.map(|puzzle| (puzzle, own)),
            }
        },
    );
    let source = Source {
        tasks: Box::new(tasks),
        interactive: source.interactive,
    };
    let plain = Sudominoku::default();
    let style = Style::Labelled.or_json(json);
    let outcome = for_each_puzzle(
        run,
        source,
        style,
        |worker| Runner::new(&plain, worker),
        |runner, number, (puzzle, answer), page| {
            style.record(
                page,
                &family::judge(runner, number, puzzle, answer.as_ref(), &name)?,
            )
        },
    )?;
    for answer in answers {
        strays.push(
            answer
                .with_context(|| format!("cannot read {name}"))?
                .number,
        );
    }
    let Some(number) = strays.first().filter(|_| files.puzzle.is_none()) else {
        return Ok(outcome);
    };
    diagnostic::warn(&format!(
        "{name} has an answer too many, or out of order: puzzle {number}"
    ));
    Ok(outcome.max(Outcome::No))
}
