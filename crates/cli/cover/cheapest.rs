//! `dlx cover cheapest`: the solutions that cost least, each with its cost and how sure that is.

use std::io::{Write, read_to_string};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use dlx_cover::{Front, Pricing, Solution, broken_in_words, standing_in_words};
use dlx_puzzles::{Outcome, stop_in_words};
use dlx_solver::format::{Decimal, Document};
use dlx_solver::{Optimum, Stop, Valued};

use super::print::{LayoutArg, Printer};
use super::proof::{Proof, ProofFile};
use super::query::{Needs, QueryArgs, VerbContext};
use super::solve::conclude;
use crate::args::positive;
use crate::io::input::{self, Input};
use crate::io::{diagnostic, progress};

// What a solution is worth. `export` takes these flags too.
#[derive(Args)]
pub struct Worth {
    /// Look for the greatest sum of costs, less penalties
    #[arg(long, alias = "maximise")]
    maximize: bool,
    /// Let every option cost 1, to find the solutions with the fewest; penalties stay
    #[arg(long)]
    unit_costs: bool,
}

impl Worth {
    pub fn pricing(&self) -> Pricing {
        let mut pricing = Pricing::default();
        pricing.maximise = self.maximize;
        pricing.unit_costs = self.unit_costs;
        pricing
    }
}

#[derive(Args)]
pub struct CheapestArgs {
    /// How many to print
    #[arg(long, value_name = "K", default_value = "1", value_parser = positive::<NonZeroUsize>)]
    limit: NonZeroUsize,
    /// Stop at a solution that is sure to be this near to the best: 1%, or 0.01
    #[arg(long, value_name = "FRACTION", value_parser = fraction, conflicts_with = "limit")]
    gap: Option<f64>,
    #[command(flatten)]
    worth: Worth,
    /// Vary the random choices of the search
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Begin from the first solution that an earlier run has printed in this file, in any format
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Add this penalty for each option that is taken or dropped against the start
    #[arg(long, value_name = "N", value_parser = penalty, requires = "start", conflicts_with = "proof")]
    #[arg(allow_negative_numbers = true)]
    change_cost: Option<Decimal>,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let text = text.trim();
    if let Some(percent) = text.strip_suffix('%')
        && let Ok(percent) = percent.trim().parse::<f64>()
        && (0.0..=100.0).contains(&percent)
    {
        return Ok(percent / 100.0);
    }
    match text.parse() {
        Ok(fraction) if (0.0..1.0).contains(&fraction) => Ok(fraction),
        _ => Err("expected a percentage such as 1%, or a fraction below 1 such as 0.01"),
    }
}

fn penalty(text: &str) -> Result<Decimal, &'static str> {
    match text.trim().parse::<Decimal>() {
        Ok(penalty) if !penalty.is_negative() => Ok(penalty),
        _ => Err("expected a number that is not negative, such as 5 or 2.50"),
    }
}

pub fn cheapest(
    query: &QueryArgs<LayoutArg>,
    wanted: &CheapestArgs,
    proof: &Proof,
) -> Result<Outcome> {
    let mut pricing = wanted.worth.pricing();
    if let Some(path) = &wanted.start {
        pricing.start = Some(read_start(path, query)?);
        pricing.change_cost = wanted.change_cost;
    }

    let needs = Needs {
        heeds_penalties: true,
        ..Needs::default()
    };
    // The start has been read by now, so the output may take its place. Only the proof must spare it.
    proof.around(query, wanted.start.as_deref(), |proof| {
        query.answer_with(&needs, |context| {
            answer(context, &pricing, wanted, query.out.format, proof)
        })
    })
}

fn read_start(path: &Path, query: &QueryArgs<LayoutArg>) -> Result<String> {
    let is_problem_piped = query.inputs().into_iter().any(input::is_standard);
    ensure!(
        !(input::is_standard(path) && is_problem_piped),
        "the problem and --start cannot both be standard input"
    );
    let Input { origin, text } = Input::open(path)?;
    read_to_string(text.whole()).with_context(|| format!("cannot read {}", origin.name))
}

fn answer(
    context: VerbContext<'_>,
    pricing: &Pricing,
    wanted: &CheapestArgs,
    layout: LayoutArg,
    proof: &mut ProofFile,
) -> Result<Outcome> {
    let task = context.task;
    let (mut optimisation, warnings) = pricing.apply(&mut task.document)?;
    optimisation.limit = wanted.limit.get();
    optimisation.gap = wanted.gap;
    optimisation.seed = wanted.seed;

    let document = &task.document;
    for warning in &warnings {
        diagnostic::warn(&warning.text);
    }
    if wanted.change_cost.is_none()
        && let Some(warning) = Front::Command.lack_of_costs(document.problem())
    {
        diagnostic::warn(warning);
    }

    let printer = Printer::new(document, context.output, layout)?;
    progress::note_value_format(document.value_format());
    let proof = proof
        .begin()
        .map(|output| output as &mut (dyn Write + Send));
    let best = optimisation.run(context.solver, task.scope(), proof, None)?;

    print_solutions(&printer, document, &best, layout)?;
    outcome(document, &best)
}

fn print_solutions(
    printer: &Printer<'_>,
    document: &Document,
    best: &Optimum,
    layout: LayoutArg,
) -> Result<()> {
    let mut buffer = printer.buffer();
    for found in &best.solutions {
        let notes = notes(document, found, best);
        // CSV has no comments, so its notes go to standard error.
        if layout == LayoutArg::Csv {
            diagnostic::print(&(notes.join("\n") + "\n"));
        }

        let comment = format!("| {}\n", notes.join("\n| "));
        let flow = buffer.write(&Solution::valued(document, found, best), &comment);
        if flow.is_break() {
            break;
        }
    }
    drop(buffer);
    Ok(printer.status()?)
}

/// The lines that go above a solution: its cost, the bound if that is unproved, and the soft bounds that it breaks.
fn notes(document: &Document, found: &Valued, best: &Optimum) -> Vec<String> {
    let amount = document.value_format();
    let cost = amount(found.value);
    let mut notes = if best.stopped.is_some() {
        let standing = standing_in_words(found.value, best.bound, amount);
        vec![format!("cost {cost}, unproved"), standing]
    } else {
        vec![format!("cost {cost}")]
    };
    notes.extend(broken_in_words(document, &found.options));
    notes
}

/// A search that stopped at the gap that was asked for has answered. Any other stop leaves a partial result.
fn outcome(document: &Document, best: &Optimum) -> Result<Outcome> {
    if let Some(stop) = best.stopped
        && stop != Stop::Gap
        && let Some(first) = best.solutions.first()
    {
        let amount = document.value_format();
        diagnostic::print(&format!(
            "{}: the result is partial and unproved; cost {}, {}\n",
            stop_in_words(stop),
            amount(first.value),
            standing_in_words(first.value, best.bound, amount)
        ));
        return Ok(Outcome::Unknown);
    }
    conclude(best.solutions.len() as u64, Ok(()))
}
