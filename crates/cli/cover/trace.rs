//! `solve --trace`: each step of Dancing Links, as a line on standard error.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use dlx_cover::{Solution, event_in_words};
use dlx_puzzles::Outcome;
use dlx_solver::Event;

use super::print::{LayoutArg, Printer};
use super::query::{QueryArgs, VerbContext};
use super::solve::{conclude, continue_if};
use crate::args::{EngineArg, Listing};
use crate::io::progress;

/// A line is indented by the options that are in the partial solution, up to this many.
const DEEPEST: usize = 30;

pub fn solve(query: &QueryArgs<LayoutArg>, listing: &Listing) -> Result<Outcome> {
    ensure!(
        query.search.engine != EngineArg::Bits,
        "--trace shows the steps of `links`, so the engine cannot be `bits`"
    );
    query.answer(|context| trace(context, listing, query.out.format))
}

fn trace(context: VerbContext<'_>, listing: &Listing, layout: LayoutArg) -> Result<Outcome> {
    let task = context.task;
    let solver = context.solver.set_seed(listing.seed);
    progress::clear();
    let printer = Printer::new(&task.document, context.output, layout)?;

    let mut depth = 0;
    let mut found = 0;
    let mut written = Ok(());
    let end = solver.trace(task.scope(), |event| {
        // The lines that try an option and take it back are level. What comes between them is indented.
        if matches!(event, Event::Retract { .. }) {
            depth -= 1;
        }
        let indent = "  ".repeat(depth.min(DEEPEST));
        if matches!(event, Event::Include { .. }) {
            depth += 1;
        }

        let line = indent + &event_in_words(&task.document, event) + "\n";
        written = io::stderr().write_all(line.as_bytes());
        if let Event::Solution { options, .. } = event {
            found += 1;
            printer.buffer().write(&Solution::new(options), "")?;
        }
        continue_if(found < listing.most() && written.is_ok())
    });

    written?;
    printer.status()?;
    conclude(found, end)
}
