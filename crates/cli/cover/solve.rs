//! The verbs that print solutions: `solve` and `sample`.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context as _, Result, ensure};
use dlx_cover::Solution;
use dlx_jobs::Task;
use dlx_puzzles::{Outcome, stop_in_words};
use dlx_solver::{Class, Error, Objective, OptionId, Scope, Solver};

use super::checkpoint::{Plan, open_partial};
use super::print::{Layout, Printer};
use super::proof::ProofFile;
use super::query::{Context, Needs, Query};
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

/// Prints up to `most` solutions.
fn list(
    solver: &mut Solver,
    scope: Scope<'_>,
    printer: &Printer<'_>,
    most: u64,
) -> Result<u64, Error> {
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
            if ticket + 1 < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        }
    })
}

pub fn solve(
    Context {
        task,
        solver,
        output,
    }: Context<'_>,
    listing: &Listing,
    layout: Layout,
    proof: &mut ProofFile,
) -> Result<Outcome> {
    let solver = solver.set_seed(listing.seed);
    let printer = Printer::new(&task.document, output, layout, false)?;
    let (found, end) = if listing.most() > 1 {
        let end = list(solver, task.scope(), &printer, listing.most());
        (solver.stats().solutions.min(listing.most()), end.map(drop))
    } else {
        let first = match (proof.begin(), task.document.is_maximising()) {
            (Some(proof), true) => solver.prove_first(task.scope(), &Objective::maximise(), proof),
            (Some(proof), false) => solver.prove_first(task.scope(), &Objective::minimise(), proof),
            (None, _) => solver.first(task.scope()),
        }?;
        if let Some(options) = &first {
            let _ = printer.buffer().write(&Solution::new(options), "");
            diagnostic::print(if options.is_empty() {
                "the solution is empty: it has no options\n"
            } else {
                ""
            });
        }
        (first.is_some().into(), Ok(()))
    };
    printer.status()?;
    conclude(found, end)
}

/// Shows the classes of a problem's solutions, until `show` breaks.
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

pub fn distinct(
    Context {
        task,
        solver,
        output,
    }: Context<'_>,
    listing: &Listing,
    layout: Layout,
) -> Result<Outcome> {
    let printer = Printer::new(&task.document, output, layout, false)?;
    let mut buffer = printer.buffer();
    let mut found = 0;
    let end = for_each_class(task, solver.set_seed(listing.seed), |class| {
        found += 1;
        buffer.write(&Solution::of_class(class), "")?;
        if found < listing.most() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    drop(buffer);
    printer.status()?;
    conclude(found, end.map(drop))
}

/// `solve --all` into a file, with checkpoints.
pub fn resumably(query: &Query<Layout>, listing: &Listing, plan: &Plan) -> Result<Outcome> {
    let target = query
        .out
        .to
        .output
        .as_deref()
        .filter(|path| !output::is_stream(path) && listing.most() == u64::MAX);
    let target = target
        .context("--checkpoint needs --all, without --limit, and --output with an ordinary file")?;
    let layout = query.out.format;
    let needs = Needs {
        own_output: true,
        saved: plan.saved.as_ref(),
        ..Needs::default()
    };
    query.answer_with(&needs, |Context { task, solver, .. }| {
        layout.check(&task.document)?;
        let mut state = plan.resume(
            task,
            match layout {
                Layout::Text => dlx_jobs::Query::Text,
                Layout::Json => dlx_jobs::Query::Json,
                Layout::Csv => dlx_jobs::Query::Csv,
            },
        )?;
        let Some(mut output) = open_partial(target, &query.inputs(), &state)? else {
            return conclude(state.solutions, Ok(()));
        };
        let printer = Printer::new(&task.document, &mut output, layout, state.solutions > 0)?;
        let search =
            |solver: &mut Solver, scope: Scope<'_>| list(solver, scope, &printer, u64::MAX);
        let end = match plan.run(
            &mut state,
            task,
            solver.set_seed(listing.seed),
            &search,
            &|| printer.sync(),
        )? {
            Some(stop) => Err(stop.into()),
            None => Ok(output.commit()?),
        };
        conclude(state.solutions, end)
    })
}

pub fn sample(
    Context {
        task,
        solver,
        output,
    }: Context<'_>,
    count: u64,
    seed: u64,
    layout: Layout,
) -> Result<Outcome> {
    let printer = Printer::new(&task.document, output, layout, false)?;
    let mut found = 0;
    let end = solver.sample(task.scope(), seed).and_then(|samples| {
        let mut buffer = printer.buffer();
        for (_, options) in (0..count).zip(samples) {
            if buffer.write(&Solution::new(&options?), "").is_break() {
                break;
            }
            found += 1;
        }
        Ok(())
    });
    printer.status()?;
    conclude(found, end)
}
