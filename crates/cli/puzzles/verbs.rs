//! `solve`, `count` and `check`, for any puzzle.

use std::io::Write;

use anyhow::Result;
use dlx_puzzles::{Checkable, Family, Outcome, Question, Record, Status};

use super::answers::{Style, ask_each_puzzle};
use super::source::Source;
use crate::args::{Counting, Listing};
use crate::io::output::json_line;
use crate::run::{Page, Run};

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

/// Each puzzle is searched on one thread, so its answer does not depend on how many there are.
pub fn solve<'a, F: Family<Puzzle: Send, Solution: Send>>(
    family: &'a F,
    run: &mut Run,
    source: Source<'a, F::Puzzle>,
    listing: &Listing,
    json: bool,
) -> Result<Outcome> {
    let style = if F::HEADINGS {
        Style::Headed
    } else {
        Style::Bare
    }
    .or_json(json);
    let several = listing.most() > 1;
    let source = if json || F::HEADINGS {
        source
    } else {
        source.parted(move |puzzle| several || family.is_block(puzzle))
    };
    run.setup.solver.set_seed(listing.seed);
    ask_each_puzzle(
        family,
        run,
        source,
        Question::Solve(listing.most()),
        style,
        |runner, number, puzzle, page| {
            note_why_none(family, number, puzzle, page);
            let mut first = true;
            let end = runner.solve(puzzle, listing.most(), |solution| {
                // A page is memory, so writing to it cannot fail.
                let _ = match (style, std::mem::take(&mut first)) {
                    (Style::Json, _) => json_line(
                        page,
                        &Record::new(number, Status::Solved, family.details(puzzle, solution)),
                    ),
                    (Style::Headed, true) => {
                        write!(page, "Puzzle {number}\n{}", family.text(puzzle, solution))
                    }
                    (_, false) if family.is_block(puzzle) => {
                        write!(page, "\n{}", family.text(puzzle, solution))
                    }
                    _ => page.write_all(family.text(puzzle, solution).as_bytes()),
                };
                if several {
                    page.pace();
                }
            });
            match end {
                Ok(()) if first => style.status(page, number, Status::NoSolution),
                Ok(()) => Ok(Outcome::Answered),
                Err(error) => if first {
                    style
                } else {
                    Style::Bare.or_json(json)
                }
                .unknown(page, number, error.into_stop()?, runner.seen),
            }
        },
    )
}

/// A lone puzzle gets all the threads; in a batch, each gets one.
pub fn count<F: Family<Puzzle: Send + 'static, Solution: Send>>(
    family: &F,
    run: &mut Run,
    mut source: Source<'_, F::Puzzle>,
    counting: &Counting,
    json: bool,
) -> Result<Outcome> {
    let style = Style::Bare.or_json(json);
    let each = if run.threads > 1 && source.is_single() {
        run.threads
    } else {
        1
    };
    counting.configure(run.setup.solver.set_threads(each), run.threads / each);
    ask_each_puzzle(
        family,
        run,
        source,
        Question::Count(counting.limit.map(u64::from)),
        style,
        |runner, number, puzzle, page| {
            note_why_none(family, number, puzzle, page);
            match runner.count(number, puzzle, counting.limit.map(u64::from)) {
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
        },
    )
}

pub fn check<F: Checkable<Puzzle: Send, Solution: Send>>(
    family: &F,
    run: &mut Run,
    source: Source<'_, F::Puzzle>,
    json: bool,
) -> Result<Outcome> {
    let style = Style::Labelled.or_json(json);
    ask_each_puzzle(
        family,
        run,
        source,
        Question::Check,
        style,
        |runner, number, puzzle, page| style.record(page, &runner.check(number, puzzle)?),
    )
}
