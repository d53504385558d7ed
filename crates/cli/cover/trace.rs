//! `solve --trace`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use dlx_cover::{Solution, event_in_words};
use dlx_puzzles::Outcome;
use dlx_solver::Event;

use super::print::{Layout, Printer};
use super::query::{Context, Query};
use super::solve::conclude;
use crate::args::{EngineArg, Listing};
use crate::io::progress;

/// A line is indented by the options that are in the partial solution, up to this many.
const DEEPEST: usize = 30;

pub fn solve(query: &Query<Layout>, listing: &Listing) -> Result<Outcome> {
    ensure!(
        query.search.engine != EngineArg::Bits,
        "--trace shows the steps of `links`, so the engine cannot be `bits`"
    );
    query.answer(
        |Context {
             task,
             solver,
             output,
         }| {
            progress::clear();
            let printer = Printer::new(&task.document, output, query.out.format, false)?;
            let mut depth = 0;
            let mut found = 0;
            let mut written = Ok(());
            let end = solver.set_seed(listing.seed).trace(task.scope(), |event| {
                depth -= usize::from(matches!(event, Event::Retract { .. }));
                let line =
                    "  ".repeat(depth.min(DEEPEST)) + &event_in_words(&task.document, event) + "\n";
                depth += usize::from(matches!(event, Event::Include { .. }));
                written = io::stderr().write_all(line.as_bytes());
                if let Event::Solution { options, .. } = event {
                    found += 1;
                    printer.buffer().write(&Solution::new(options), "")?;
                }
                if found < listing.most() && written.is_ok() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            written.and(printer.status())?;
            conclude(found, end)
        },
    )
}
