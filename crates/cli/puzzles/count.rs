//! `count`, for every puzzle.

use std::io::Write;

use anyhow::Result;
use serde_json::json;

use super::source::Source;
use super::{Family, Seat, Style, for_each_puzzle, record, stop_of};
use crate::args::Counting;
use crate::exit::Exit;
use crate::io::output::{Output, json_line};
use crate::run::Run;

/// A lone puzzle gets all the threads; in a batch, each gets one.
pub fn count<F: Family>(
    family: &F,
    (run, output): (&Run, &mut Output),
    mut source: Source<'_, F::Puzzle>,
    counting: &Counting,
    json: bool,
) -> Result<Exit> {
    let (threads, style) = (run.threads(), Style::Bare.or_json(json));
    let (each, seats) = if threads > 1 && source.is_single() { (threads, 1) } else { (1, threads) };
    let new_seat = || {
        let mut seat = Seat::new(family, run);
        counting.configure(seat.worker.solver.set_threads(each), seats);
        seat
    };
    for_each_puzzle((run, output), source, style, new_seat, |seat, number, puzzle, page| {
        seat.worker.next_puzzle();
        let mut seen = 0;
        let count = if run.backtracks() || counting.limit.is_some() {
            seat.list(puzzle, counting.limit.map_or(u64::MAX, u64::from), &mut seen, |_| {})
                .map(|()| seen.into())
        } else {
            seat.encode(puzzle).and_then(|(encoding, solver)| Ok(family.count(encoding, solver)?))
        };
        match count {
            Ok(count) if json => {
                json_line(page, &record(number, "counted", json!({ "count": count.to_string() })))?
            }
            Ok(count) => writeln!(page, "{count}")?,
            Err(error) => {
                let stop = stop_of(error)?;
                let covers = seat.worker.solver.stats().solutions;
                if covers > 0 && seen == 0 {
                    page.note(&format!(
                        "puzzle {number}: partial result: the search had visited {covers} exact covers\n"
                    ));
                }
                return style.unknown(page, number, stop, seen);
            }
        }
        Ok(Exit::Answered)
    })
}
