//! `dlx sudominoku check --answer`: judging someone's output, as a contest does.

use std::path::Path;

use anyhow::{Context, Result, bail};
use dlx_solver::text::ReadError;
use sudominoku::{Answer, Puzzle};

use super::family::{PLAIN, Sudominoku};
use crate::args::Files;
use crate::exit::Exit;
use crate::io::diagnostic;
use crate::io::input::{Input, is_standard};
use crate::io::output::Output;
use crate::puzzles::check::Details;
use crate::puzzles::source::{Source, Task};
use crate::puzzles::{Seat, Style, for_each_puzzle};
use crate::run::Run;

pub fn judge((run, output): (&Run, &mut Output), files: &Files, path: &Path, json: bool) -> Result<Exit> {
    if is_standard(path) && (files.files.is_empty() || files.files.iter().any(|file| is_standard(file))) {
        bail!("the puzzles and the answers cannot both come from standard input");
    }
    let input = Input::open(path)?;
    let name = input.origin().name;
    let mut rest = sudominoku::parse_answers(input);
    // A lone answer with no heading is to the one puzzle that was asked for.
    let mut firsts: Vec<_> = rest.by_ref().take(2).collect();
    if let (Some(number), [Ok(lone @ Answer { headed: false, .. })]) = (files.puzzle, &mut firsts[..]) {
        lone.number = number.get();
    }
    let mut answers = firsts.into_iter().chain(rest).peekable();
    // Answers are taken in step with the puzzles. Those that match none are set aside.
    let mut strays = Vec::new();
    let source = super::read(files);
    let tasks = source.tasks.map(|Task { number, gap, puzzle }| {
        let mut own = None;
        while let Some(Ok(answer)) =
            answers.next_if(|answer| answer.as_ref().is_ok_and(|answer| Some(answer.number) <= number))
        {
            match own {
                None if Some(answer.number) == number => own = Some(answer),
                _ => strays.push(answer.number),
            }
        }
        Task { number, gap, puzzle: puzzle.map(|puzzle| (puzzle, own)) }
    });
    let source = Source { tasks: Box::new(tasks), interactive: source.interactive };
    let exit = for_each_puzzle(
        (run, output),
        source,
        Style::Labelled.or_json(json),
        || Seat::new(&PLAIN, run),
        |seat, number, (puzzle, answer), page| {
            seat.worker.next_puzzle();
            let (fault, mut details) = (fault(seat, puzzle, answer.as_ref(), &name)?, Details::default());
            fault.iter().for_each(|fault| details.add("reason", fault.as_str().into(), fault.clone()));
            details.write(page, number, if fault.is_none() { "correct" } else { "wrong" }, json)?;
            Ok(Exit::if_found(fault.is_none()))
        },
    )?;
    for answer in answers {
        strays.push(answer.with_context(|| format!("cannot read {name}"))?.number);
    }
    match strays.first().filter(|_| files.puzzle.is_none()) {
        Some(number) => {
            diagnostic::print(&diagnostic::warning(&format!(
                "{name} has an answer too many, or out of order: puzzle {number}"
            )));
            Ok(exit.max(Exit::No))
        }
        None => Ok(exit),
    }
}

/// What is wrong with an answer, if anything is.
fn fault(
    seat: &mut Seat<'_, Sudominoku>,
    puzzle: &Puzzle,
    answer: Option<&Answer>,
    file: &str,
) -> Result<Option<String>> {
    Ok(match answer.map(|answer| &answer.grid) {
        None => Some(format!("{file} has no answer to this puzzle")),
        Some(Err(ReadError::Fault(span, fault))) => Some(format!("{file}:{}: {fault}", span.line)),
        Some(Err(error)) => Some(error.to_string()),
        Some(Ok(Some(grid))) => puzzle.verify_grid(grid).err().map(|violation| violation.to_string()),
        Some(Ok(None)) => {
            let mut found = 0;
            seat.list(puzzle, 1, &mut found, |_| {})?;
            (found > 0).then(|| "the answer is `no solution`, but there is one".to_owned())
        }
    })
}
