//! `solve`, for every puzzle.

use std::io::Write;

use anyhow::Result;

use super::source::Source;
use super::{Family, Seat, Style, for_each_puzzle, record, stop_of};
use crate::args::Listing;
use crate::exit::Exit;
use crate::io::output::{Output, json_line};
use crate::run::Run;

/// Each puzzle is searched on one thread, so its answer does not depend on how many there are.
pub fn solve<'a, F: Family>(
    family: &'a F,
    (run, output): (&Run, &mut Output),
    source: Source<'a, F::Puzzle>,
    listing: &Listing,
    json: bool,
) -> Result<Exit> {
    let style = if F::HEADINGS { Style::Headed } else { Style::Bare }.or_json(json);
    let several = listing.most() > 1;
    let source = if json || F::HEADINGS {
        source
    } else {
        source.parted(move |puzzle| several || family.is_block(puzzle))
    };
    let new_seat = || {
        let mut seat = Seat::new(family, run);
        seat.worker.solver.set_seed(listing.seed);
        seat
    };
    for_each_puzzle((run, output), source, style, new_seat, |seat, number, puzzle, page| {
        seat.worker.next_puzzle();
        let (mut found, mut first) = (0, true);
        let end = seat.list(puzzle, listing.most(), &mut found, |solution| {
            // A page is memory, so writing to it cannot fail.
            let _ = match (style, std::mem::take(&mut first)) {
                (Style::Json, _) => json_line(page, &record(number, "solved", family.json(puzzle, solution))),
                (Style::Headed, true) => write!(page, "Puzzle {number}\n{}", family.text(puzzle, solution)),
                (_, false) if family.is_block(puzzle) => write!(page, "\n{}", family.text(puzzle, solution)),
                _ => page.write_all(family.text(puzzle, solution).as_bytes()),
            };
            page.pace();
        });
        match end {
            Ok(()) if found > 0 => Ok(Exit::Answered),
            Ok(()) => style.status(page, number, "no solution").map(|()| Exit::No),
            Err(error) => if found > 0 { Style::Bare.or_json(json) } else { style }.unknown(
                page,
                number,
                stop_of(error)?,
                found,
            ),
        }
    })
}
