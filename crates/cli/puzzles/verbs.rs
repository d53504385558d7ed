//! `solve`, `count` and `check`, for any puzzle.

use std::io::{self, Write};

use anyhow::Result;
use dlx_puzzles::{Checkable, Family, Outcome, Question, Record, Runner, Status};

use super::answers::{StatusStyle, ask_each_puzzle};
use super::source::Source;
use crate::args::{Counting, Listing};
use crate::io::output::json_line;
use crate::run::{Page, Run};

/// Says why a puzzle has no solution, where its family can tell that without a search.
fn note_why_none<F: Family>(
    family: &F,
    number: usize,
    puzzle: &F::Puzzle,
    page: &mut Page<'_, '_>,
) {
    if let Some(reason) = family.why_none(puzzle) {
        page.note(&format!("puzzle {number}: {reason}\n"));
    }
}

/// Prints solutions of each puzzle. Each is searched on one thread, so its answer does not depend on how many there are.
pub fn solve<'a, F: Family<Puzzle: Send, Solution: Send>>(
    family: &'a F,
    run: &mut Run,
    mut source: Source<'a, F::Puzzle>,
    listing: &Listing,
    json: bool,
) -> Result<Outcome> {
    let text_style = if F::HEADINGS {
        StatusStyle::Headed
    } else {
        StatusStyle::Bare
    };
    let style = text_style.or_json(json);
    let most = listing.most();
    if !json && !F::HEADINGS {
        source = source.parted(move |puzzle| most > 1 || family.is_block(puzzle));
    }
    run.setup.solver.set_seed(listing.seed);

    let answer =
        |runner: &mut Runner<'_, F>, number, puzzle: &F::Puzzle, page: &mut Page<'_, '_>| {
            note_why_none(family, number, puzzle, page);
            let mut has_printed = false;
            let end = runner.solve(puzzle, most, |solution| {
                // A page is memory, so writing to it cannot fail.
                let _ = if json {
                    let details = family.details(puzzle, solution);
                    json_line(page, &Record::new(number, Status::Solved, details))
                } else {
                    write_solution(family, number, puzzle, solution, !has_printed, page)
                };
                has_printed = true;
                if most > 1 {
                    page.pace();
                }
            });

            match end {
                Ok(()) if has_printed => Ok(Outcome::Answered),
                Ok(()) => style.status(page, number, Status::NoSolution),
                Err(error) => {
                    // After a solution, the heading has been printed already.
                    let style = if has_printed {
                        StatusStyle::Bare.or_json(json)
                    } else {
                        style
                    };
                    style.unknown(page, number, error.into_stop()?, runner.seen)
                }
            }
        };
    ask_each_puzzle(family, run, source, Question::Solve(most), style, answer)
}

/// Writes a solution as text. The first goes under any heading, and later blocks after a blank line.
fn write_solution<F: Family>(
    family: &F,
    number: usize,
    puzzle: &F::Puzzle,
    solution: &F::Solution,
    is_first: bool,
    page: &mut Page<'_, '_>,
) -> io::Result<()> {
    if is_first && F::HEADINGS {
        writeln!(page, "Puzzle {number}")?;
    } else if !is_first && family.is_block(puzzle) {
        writeln!(page)?;
    }
    page.write_all(family.text(puzzle, solution).as_bytes())
}

/// Prints the count of each puzzle. A lone puzzle gets all the threads; in a batch, each gets one.
pub fn count<F: Family<Puzzle: Send + 'static, Solution: Send>>(
    family: &F,
    run: &mut Run,
    mut source: Source<'_, F::Puzzle>,
    counting: &Counting,
    json: bool,
) -> Result<Outcome> {
    let threads_each = if run.threads > 1 && source.is_single() {
        run.threads
    } else {
        1
    };
    run.setup.solver.set_threads(threads_each);
    counting.configure(&mut run.setup.solver, run.threads / threads_each);

    let style = StatusStyle::Bare.or_json(json);
    let limit = counting.limit.map(u64::from);
    let answer = |runner: &mut Runner<'_, F>,
                  number,
                  puzzle: &F::Puzzle,
                  page: &mut Page<'_, '_>| {
        note_why_none(family, number, puzzle, page);
        match runner.count(number, puzzle, limit) {
            Ok(record) if json => json_line(page, &record)?,
            Ok(record) => writeln!(page, "{}", record.details.count)?,
            Err(error) => {
                let stop = error.into_stop()?;
                let covers = runner.worker.solver.stats().solutions;
                if covers > 0 && runner.seen == 0 {
                    page.note(&format!(
                        "puzzle {number}: partial result: the search had visited {covers} exact covers\n"
                    ));
                }
                return style.unknown(page, number, stop, runner.seen);
            }
        }
        Ok(Outcome::Answered)
    };
    ask_each_puzzle(family, run, source, Question::Count(limit), style, answer)
}

/// Tells whether each puzzle has exactly one solution.
pub fn check<F: Checkable<Puzzle: Send, Solution: Send>>(
    family: &F,
    run: &mut Run,
    source: Source<'_, F::Puzzle>,
    json: bool,
) -> Result<Outcome> {
    let style = StatusStyle::Labelled.or_json(json);
    ask_each_puzzle(
        family,
        run,
        source,
        Question::Check,
        style,
        |runner, number, puzzle, page| style.record(page, &runner.check(number, puzzle)?),
    )
}
