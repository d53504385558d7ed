//! Runs other solvers and `dlx` in turn on the same files, checks that their answers agree, and
//! prints the times, the nodes and the ratios. `docs/benchmarks.md` says how to use it.

mod chart;
mod general;
mod plans;
mod process;
mod proofs;
mod suites;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::process::{Contender, Outcome};
use self::suites::{KNUTH, Peer, Suite};

/// No ratio counts for more than this in a mean, so that one lucky tree cannot carry it.
const CAP: f64 = 100.0;

#[derive(Parser)]
struct Arguments {
    /// A peer and the path of its program, such as `ssxcc=bin/ssxcc`; may be repeated
    #[arg(long, value_name = "NAME=PATH", value_parser = peer)]
    peer: Vec<(Peer, PathBuf)>,
    /// A program that runs HiGHS, CaDiCaL and CP-SAT; it needs --data
    #[arg(long, value_name = "PATH", requires = "data")]
    reference: Option<PathBuf>,
    /// With --reference, measure the best cost against time instead of the time to an answer
    #[arg(long, requires = "reference")]
    plans: bool,
    /// VeriPB, to measure proofs; it needs --data
    #[arg(long, value_name = "PATH", requires = "data")]
    veripb: Option<PathBuf>,
    /// The directory of the test data
    #[arg(long)]
    data: Option<PathBuf>,
    /// Take only the problems that the peers finish in a few seconds
    #[arg(long)]
    quick: bool,
    /// Beside Knuth's search programs, count by any method, where otherwise every solution is visited
    #[arg(long)]
    any_method: bool,
    /// Stop a program after this many seconds; its time is then a lower bound
    #[arg(long, default_value = "200")]
    limit: u64,
    /// Draw the ratios on Knuth's files, or the plans, in this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
    /// Cover problems of your own
    files: Vec<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn peer(text: &str) -> Result<(Peer, PathBuf), String> {
    let (name, path) = text.split_once('=').ok_or("expected NAME=PATH")?;
    Ok((clap::ValueEnum::from_str(name, true)?, path.into()))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if arguments.peer.is_empty() && arguments.reference.is_none() && arguments.veripb.is_none() {
        println!("No peer was given, so there is nothing to compare: see docs/benchmarks.md.");
    }
    let scratch = tempfile::tempdir()?;
    if let Arguments {
        veripb: Some(checker),
        data: Some(data),
        ..
    } = &arguments
    {
        proofs::run(checker, data, scratch.path())?;
    }
    if let Arguments {
        reference: Some(peer),
        data: Some(data),
        limit,
        ..
    } = &arguments
    {
        if arguments.plans {
            return plans::run(peer, data, scratch.path(), arguments.chart.as_deref());
        }
        for (title, cases) in general::suites(data, scratch.path())? {
            println!(
                "\n### {title}\n\n| problem | answer | best peer, s | median, s | worst, s | ratio |\n| --- | --- | --- | ---: | ---: | ---: |"
            );
            let ratios = cases
                .iter()
                .map(|case| case.run(peer, Duration::from_secs(*limit), scratch.path()));
            print_mean(&ratios.collect::<Result<Vec<_>>>()?);
        }
    }
    let mut bars = Vec::new();
    let mut all = Vec::<Suite>::new();
    for (peer, program) in &arguments.peer {
        for suite in suites::of(*peer, program, &arguments, scratch.path())? {
            match all.iter_mut().find(|it| it.title == suite.title) {
                Some(shared) => suite.cases.into_iter().for_each(|case| shared.add(case)),
                None => all.push(suite),
            }
        }
    }
    for suite in &all {
        let ratios = run(suite, Duration::from_secs(arguments.limit), scratch.path())?;
        bars.extend(ratios.into_iter().filter(|_| suite.title == KNUTH));
    }
    arguments.chart.iter().try_for_each(|path| {
        std::fs::write(path, chart::draw(&bars)).context("cannot write the chart")
    })
}

/// Prints a suite's table in Markdown, and gives each case's name and ratio.
fn run(suite: &Suite, limit: Duration, scratch: &std::path::Path) -> Result<Vec<(String, f64)>> {
    println!(
        "\n### {}\n\n| problem | peer, s | peer nodes | dlx, s | dlx nodes | ratio |\n| --- | ---: | ---: | ---: | ---: | ---: |",
        suite.title
    );
    let mut ratios = Vec::new();
    for case in &suite.cases {
        let measure = |contender: &Contender, limit| {
            contender
                .run(limit, scratch)
                .with_context(|| format!("on {}", case.name))
        };
        // A peer gets no more time than the best before it has taken.
        let mut name = &case.theirs[0].0;
        let mut peer = &case.theirs[0].1;
        let mut ours = measure(&case.ours, limit)?;
        let mut theirs = measure(peer, limit)?;
        for (other_name, other) in &case.theirs[1..] {
            let outcome = measure(other, Duration::from_secs_f64(theirs.seconds))?;
            if outcome.answer.is_some() {
                name = other_name;
                peer = other;
                theirs = outcome;
            }
        }
        // Short runs are repeated, in turns, and each side keeps its best.
        for _ in 0..((2.0 / (theirs.seconds + ours.seconds)) as usize).min(20) {
            theirs.seconds = theirs.seconds.min(measure(peer, limit)?.seconds);
            ours.seconds = ours.seconds.min(measure(&case.ours, limit)?.seconds);
        }
        if let (Some(expected), Some(answer)) = (&theirs.answer, &ours.answer) {
            ensure!(
                expected == answer,
                "on {}, the peer says {expected:.200} and dlx says {answer:.200}",
                case.name
            );
        }
        let ratio = theirs.seconds / ours.seconds;
        let bound = if ours.answer.is_none() {
            "< "
        } else if theirs.answer.is_none() {
            "> "
        } else {
            ""
        };
        let columns = |outcome: &Outcome| {
            format!(
                "{:.3} | {}",
                outcome.seconds,
                outcome
                    .nodes
                    .map_or(String::new(), |nodes| nodes.to_string())
            )
        };
        let digits = if ratio < 2.0 { 2 } else { 1 };
        let label = if case.theirs.len() > 1 {
            format!("{} ({name})", case.name)
        } else {
            case.name.clone()
        };
        println!(
            "| {label} | {} | {} | {bound}{ratio:.digits$} |",
            columns(&theirs),
            columns(&ours)
        );
        ratios.push((case.name.clone(), ratio));
    }
    print_mean(&ratios.iter().map(|it| it.1).collect::<Vec<_>>());
    Ok(ratios)
}

fn print_mean(ratios: &[f64]) {
    if ratios.len() > 1 {
        let mean =
            ratios.iter().map(|ratio| ratio.min(CAP).ln()).sum::<f64>() / ratios.len() as f64;
        println!("| **geometric mean** | | | | | **{:.1}** |", mean.exp());
    }
}
