//! The verbs that print solutions: `solve`, `sample` and `cheapest`.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use dlx_solver::{Error, OptionId, Scope, Solver};

use super::Context;
use super::checkpoint::{Partial, Plan};
use super::load::Loaded;
use super::print::Printer;
use crate::args::Listing;
use crate::exit::Exit;
use crate::io::diagnostic;
use crate::signals;

/// The exit of a verb that printed `found` solutions before it ended in this way.
fn conclude(loaded: &Loaded, found: u64, end: Result<(), Error>) -> Result<Exit> {
    match end {
        Ok(()) if found > 0 => Ok(Exit::Answered),
        Ok(()) => {
            diagnostic::print("no solution\n");
            Ok(Exit::No)
        }
        Err(Error::Stopped(stop)) => {
            let known = if found > 0 {
                format!("the result is partial, and ends after solution {found}")
            } else {
                "the answer is unknown".to_owned()
            };
            diagnostic::print(&format!("{}, so {known}\n", signals::reason(stop)));
            Ok(Exit::Unknown)
        }
        Err(error) => Err(loaded.worded(error)),
    }
}

/// Prints up to `most` solutions, and gives their number with the way in which the search ended.
fn list(solver: &mut Solver, scope: Scope<'_>, printer: &Printer<'_>, most: u64) -> (u64, Result<(), Error>) {
    let (tickets, before) = (&AtomicU64::new(0), solver.stats().solutions);
    let end = solver.par_for_each(scope, || {
        let mut pen = printer.pen();
        move |options: &[OptionId]| {
            // Without a limit, the threads need not contend for the counter.
            let ticket = if most == u64::MAX { 0 } else { tickets.fetch_add(1, Ordering::Relaxed) };
            if ticket < most {
                pen.write(options)?;
            }
            if ticket + 1 < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }
    });
    ((solver.stats().solutions - before).min(most), end.map(drop))
}

pub(super) fn solve(
    Context { loaded, mut worker, output, json }: Context<'_>,
    listing: &Listing,
) -> Result<Exit> {
    let (solver, printer) =
        (worker.solver.set_seed(listing.seed), Printer::new(&loaded.document, output, json, false));
    let (found, end) = if listing.most() > 1 {
        list(solver, loaded.scope(), &printer, listing.most())
    } else {
        let first = solver.first(loaded.scope());
        if let Ok(Some(options)) = &first {
            let _ = printer.pen().write(options);
            if options.is_empty() {
                diagnostic::print("the solution is empty: it has no options\n");
            }
        }
        (matches!(first, Ok(Some(_))).into(), first.map(drop))
    };
    printer.status()?;
    conclude(&loaded, found, end)
}

/// `solve --all` into a file, with checkpoints.
pub(super) fn resumably(
    Context { loaded, mut worker, json, .. }: Context<'_>,
    listing: &Listing,
    plan: &Plan,
    file: &Path,
) -> Result<Exit> {
    let mut state = plan.resume(&loaded, if json { "solve json" } else { "solve text" })?;
    let Some(partial) = Partial::open(file, &state)? else {
        return conclude(&loaded, state.solutions, Ok(()));
    };
    let mut output = partial.output()?;
    let printer = Printer::new(&loaded.document, &mut output, json, state.solutions > 0);
    let stop = plan.drive(&loaded, worker.solver.set_seed(listing.seed), &mut state, |solver, scope| {
        let end = list(solver, scope, &printer, u64::MAX).1;
        printer.status()?;
        Ok((end, partial.sync()?))
    })?;
    if stop.is_none() {
        partial.finish()?;
    }
    conclude(&loaded, state.solutions, stop.map_or(Ok(()), |stop| Err(stop.into())))
}

pub(super) fn sample(
    Context { loaded, mut worker, output, json }: Context<'_>,
    count: u64,
    seed: u64,
    memory: usize,
) -> Result<Exit> {
    let printer = Printer::new(&loaded.document, output, json, false);
    let mut found = 0;
    let end = worker.solver.set_memory(memory).sample(loaded.scope(), seed).and_then(|samples| {
        let mut pen = printer.pen();
        for (_, options) in (0..count).zip(samples) {
            if pen.write(&options?).is_break() {
                break;
            }
            found += 1;
        }
        Ok(())
    });
    printer.status()?;
    conclude(&loaded, found, end)
}

pub(super) fn cheapest(
    Context { mut loaded, mut worker, output, json }: Context<'_>,
    limit: usize,
    unit_costs: bool,
) -> Result<Exit> {
    let mut options = loaded.document.problem().options();
    if unit_costs {
        options.try_for_each(|option| loaded.document.set_cost(option, 1))?;
    } else if options.len() > 0 && options.all(|option| loaded.document.problem().cost(option) == 0) {
        diagnostic::print(&diagnostic::warning(
            "no option has a cost (`|7` in DLX text; a matrix has none); --unit-costs asks for the fewest options",
        ));
    }
    let best = match worker.solver.cheapest(loaded.scope(), limit) {
        Ok(best) => best,
        Err(error) => return conclude(&loaded, 0, Err(error)),
    };
    let (printer, proved) = (Printer::new(&loaded.document, output, json, false), best.stopped.is_none());
    let mut pen = printer.pen();
    let _ = best.solutions.iter().try_for_each(|priced| {
        let keys = format!(",\"cost\":\"{}\",\"proved\":{proved}", priced.cost);
        pen.write_with(
            &priced.options,
            &keys,
            &format!("| cost {}{}\n", priced.cost, if proved { "" } else { ", unproved" }),
        )
    });
    drop(pen);
    printer.status()?;
    if let Some(stop) = best.stopped {
        diagnostic::print(&format!(
            "{}: the result is partial and unproved; there may be cheaper solutions\n",
            signals::reason(stop)
        ));
        return Ok(Exit::Unknown);
    }
    conclude(&loaded, best.solutions.len() as u64, Ok(()))
}
