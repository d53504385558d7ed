//! `dlx cover cheapest`.

use std::io::read_to_string;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use dlx_cover::{Front, Pricing, Solution, broken_in_words, standing_in_words};
use dlx_puzzles::{Outcome, stop_in_words};
use dlx_solver::Stop;
use dlx_solver::format::Decimal;

use super::print::{Layout, Printer};
use super::proof::{Proof, ProofFile};
use super::query::{Context, Needs, Query};
use super::solve::conclude;
use crate::args::positive;
use crate::io::input::{self, Input};
use crate::io::{diagnostic, progress};

/// What a solution is worth.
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
pub struct Wanted {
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
    let parsed = match text.trim().strip_suffix('%') {
        Some(percent) => percent
            .trim()
            .parse()
            .ok()
            .filter(|it| (0.0..=100.0).contains(it))
            .map(|it: f64| it / 100.0),
        None => text
            .trim()
            .parse()
            .ok()
            .filter(|it| (0.0..1.0).contains(it)),
    };
    parsed.ok_or("expected a percentage such as 1%, or a fraction below 1 such as 0.01")
}

fn penalty(text: &str) -> Result<Decimal, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|it: &Decimal| !it.is_negative())
        .ok_or("expected a number that is not negative, such as 5 or 2.50")
}

pub fn cheapest(query: &Query<Layout>, wanted: &Wanted, proof: &Proof) -> Result<Outcome> {
    let mut pricing = wanted.worth.pricing();
    if let Some(path) = &wanted.start {
        ensure!(
            !(input::is_standard(path) && query.inputs().into_iter().any(input::is_standard)),
            "the problem and --start cannot both be standard input"
        );
        let Input { origin, text } = Input::open(path)?;
        let start =
            read_to_string(text.whole()).with_context(|| format!("cannot read {}", origin.name))?;
        pricing.start = Some(start);
        pricing.change_cost = wanted.change_cost;
    }
    // The start has been read by now, so the output may take its place.
    let needs = Needs {
        heeds_penalties: true,
        ..Needs::default()
    };
    proof.around(query, wanted.start.as_deref(), |proof| {
        query.answer_with(&needs, |context| {
            answer(context, &pricing, wanted, query.out.format, proof)
        })
    })
}

fn answer(
    Context {
        task,
        solver,
        output,
    }: Context<'_>,
    pricing: &Pricing,
    wanted: &Wanted,
    layout: Layout,
    proof: &mut ProofFile,
) -> Result<Outcome> {
    let (mut optimisation, warnings) = pricing.apply(&mut task.document)?;
    let document = &task.document;
    let amount = task.document.value_format();
    warnings
        .iter()
        .for_each(|warning| diagnostic::warn(&warning.text));
    Front::Command
        .lack_of_costs(document.problem())
        .filter(|_| wanted.change_cost.is_none())
        .into_iter()
        .for_each(diagnostic::warn);
    let printer = Printer::new(document, output, layout, false)?;
    progress::note_value_format(amount);
    optimisation.limit = wanted.limit.get();
    optimisation.gap = wanted.gap;
    optimisation.seed = wanted.seed;
    let best = optimisation.run(
        solver,
        task.scope(),
        proof.begin().map(|output| output as _),
        None,
    )?;
    let mut buffer = printer.buffer();
    let _ = best.solutions.iter().try_for_each(|found| {
        let mut notes = vec![format!(
            "cost {}{}",
            amount(found.value),
            best.stopped.map_or("", |_| ", unproved")
        )];
        notes.extend(
            best.stopped
                .map(|_| standing_in_words(found.value, best.bound, amount)),
        );
        notes.extend(broken_in_words(document, &found.options));
        if layout == Layout::Csv {
            diagnostic::print(&(notes.join("\n") + "\n"));
        }
        buffer.write(
            &Solution::valued(document, found, &best),
            &format!("| {}\n", notes.join("\n| ")),
        )
    });
    drop(buffer);
    printer.status()?;
    let (Some(stop), Some(first)) = (
        best.stopped.filter(|&stop| stop != Stop::Gap),
        best.solutions.first(),
    ) else {
        return conclude(best.solutions.len() as u64, Ok(()));
    };
    let standing = format!(
        "cost {}, {}",
        amount(first.value),
        standing_in_words(first.value, best.bound, amount)
    );
    diagnostic::print(&format!(
        "{}: the result is partial and unproved; {standing}\n",
        stop_in_words(stop)
    ));
    Ok(Outcome::Unknown)
}
