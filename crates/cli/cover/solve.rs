//! The verbs that print solutions: `solve` and `sample`.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, bail, ensure};
use dlx_cover::Solution;
use dlx_jobs::Task;
use dlx_puzzles::{Outcome, stop_in_words};
use dlx_solver::{Class, Error, Objective, OptionId, Scope, Solver};

use super::checkpoint::{CheckpointPlan, open_partial};
use super::print::{LayoutArg, Printer};
use super::proof::ProofFile;
use super::query::{Needs, QueryArgs, VerbContext};
use crate::args::Listing;
use crate::io::{diagnostic, output};

/// The outcome of a verb that printed `found` solutions before it ended in this way.
pub fn conclude(found: u64, end: Result<(), Error>) -> Result<Outcome> {
    match end {
        Ok(()) if found > 0 => Ok(Outcome::Answered),
        Ok(()) => {
            diagnostic::print("no solution\n");
            Ok(Outcome::No)
        }
        Err(Error::Stopped(stop)) if found > 0 => {
            diagnostic::print(&format!(
                "{}, so the result is partial, and ends after solution {found}\n",
                stop_in_words(stop)
            ));
            Ok(Outcome::Unknown)
        }
        Err(error) => Err(error.into()),
    }
}

/// Tells a search whether to go on.
pub fn continue_if(goes_on: bool) -> ControlFlow<()> {
    if goes_on {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}

/// Prints up to `most` solutions, from all threads.
fn list(
    solver: &mut Solver,
    scope: Scope<'_>,
    printer: &Printer<'_>,
    most: u64,
) -> Result<u64, Error> {
    // Each solution draws a numbered ticket, and only the first `most` tickets are printed.
    let tickets = &AtomicU64::new(0);
    solver.par_for_each(scope, || {
        let mut buffer = printer.buffer();
        move |options: &[OptionId]| {
            // Without a limit, the threads need not contend for the counter.
            let ticket = if most == u64::MAX {
                0
            } else {
                tickets.fetch_add(1, Ordering::Relaxed)
            };
            if ticket < most {
                buffer.write(&Solution::new(options), "")?;
            }
            continue_if(ticket + 1 < most)
        }
    })
}

pub fn solve(
    context: VerbContext<'_>,
    listing: &Listing,
    layout: LayoutArg,
    proof: &mut ProofFile,
) -> Result<Outcome> {
    let task = context.task;
    let solver = context.solver.set_seed(listing.seed);
    let printer = Printer::new(&task.document, context.output, layout)?;

    if listing.most() > 1 {
        let end = list(solver, task.scope(), &printer, listing.most());
        printer.status()?;
        let found = solver.stats().solutions.min(listing.most());
        return conclude(found, end.map(drop));
    }

    let Some(options) = first(task, solver, proof)? else {
        return conclude(0, Ok(()));
    };
    // A failure to write shows in the printer's status.
    let _ = printer.buffer().write(&Solution::new(&options), "");
    if options.is_empty() {
        diagnostic::print("the solution is empty: it has no options\n");
    }
    printer.status()?;
    Ok(Outcome::Answered)
}

/// One solution, with a proof of the answer if one is wanted.
fn first(
    task: &Task,
    solver: &mut Solver,
    proof: &mut ProofFile,
) -> Result<Option<Vec<OptionId>>, Error> {
    let Some(proof) = proof.begin() else {
        return solver.first(task.scope());
    };
    let objective = if task.document.is_maximising() {
        Objective::maximise()
    } else {
        Objective::minimise()
    };
    solver.prove_first(task.scope(), &objective, proof)
}

/// Shows the classes of a problem's solutions, until `show` breaks. The outer error refuses a job, and the inner one is the search's.
pub fn for_each_class(
    task: &Task,
    solver: &mut Solver,
    show: impl FnMut(&Class) -> ControlFlow<()>,
) -> Result<Result<u64, Error>> {
    ensure!(
        task.job.is_none(),
        "--distinct needs the whole problem, and not a job: a class can lie in several jobs"
    );
    Ok(solver.for_each_distinct(task.document.problem(), &task.subproblems[0], show))
}

/// `solve --distinct`: one solution of each class.
pub fn distinct(context: VerbContext<'_>, listing: &Listing, layout: LayoutArg) -> Result<Outcome> {
    let task = context.task;
    let solver = context.solver.set_seed(listing.seed);
    let printer = Printer::new(&task.document, context.output, layout)?;

    let mut buffer = printer.buffer();
    let mut found = 0;
    let end = for_each_class(task, solver, |class| {
        found += 1;
        buffer.write(&Solution::of_class(class), "")?;
        continue_if(found < listing.most())
    })?;
    drop(buffer);

    printer.status()?;
    conclude(found, end.map(drop))
}

/// `solve --all` into a file, with checkpoints.
pub fn resumably(
    query: &QueryArgs<LayoutArg>,
    listing: &Listing,
    plan: &CheckpointPlan,
) -> Result<Outcome> {
    let target = match &query.out.to.output {
        Some(path) if !output::is_stream(path) && listing.most() == u64::MAX => path,
        _ => bail!("--checkpoint needs --all, without --limit, and --output with an ordinary file"),
    };
    let layout = query.out.format;
    let stored_query = match layout {
        LayoutArg::Text => dlx_jobs::Query::Text,
        LayoutArg::Json => dlx_jobs::Query::Json,
        LayoutArg::Csv => dlx_jobs::Query::Csv,
    };
    let needs = Needs {
        own_output: true,
        saved: plan.saved.as_ref(),
        ..Needs::default()
    };

    query.answer_with(&needs, |context| {
        let task = context.task;
        let solver = context.solver.set_seed(listing.seed);
        layout.check(&task.document)?;
        let mut state = plan.resume(task, stored_query)?;
        let Some(mut output) = open_partial(target, &query.inputs(), &state)? else {
            return conclude(state.solutions, Ok(()));
        };

        let printer = Printer::new(&task.document, &mut output, layout)?;
        if state.solutions > 0 {
            printer.mark_started();
        }
        let search =
            |solver: &mut Solver, scope: Scope<'_>| list(solver, scope, &printer, u64::MAX);
        let stop = plan.run(&mut state, task, solver, &search, &|| printer.sync())?;
        if let Some(stop) = stop {
            return conclude(state.solutions, Err(stop.into()));
        }

        output.commit()?;
        conclude(state.solutions, Ok(()))
    })
}

pub fn sample(
    context: VerbContext<'_>,
    count: u64,
    seed: u64,
    layout: LayoutArg,
) -> Result<Outcome> {
    let task = context.task;
    let printer = Printer::new(&task.document, context.output, layout)?;

    let mut found = 0;
    let end = context
        .solver
        .sample(task.scope(), seed)
        .and_then(|samples| {
            let mut buffer = printer.buffer();
            for (_, options) in (0..count).zip(samples) {
                let flow = buffer.write(&Solution::new(&options?), "");
                if flow.is_break() {
                    break;
                }
                found += 1;
            }
            Ok(())
        });

    printer.status()?;
    conclude(found, end)
}
