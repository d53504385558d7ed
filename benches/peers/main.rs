//! Runs other solvers and `dlx` in turn on the same files, checks that their answers agree, and
//! prints the times, the nodes and the ratios. `docs/benchmarks.md` says how to use it.

mod chart;
mod files;
mod general;
mod inputs;
mod plans;
mod process;
mod proofs;
mod suites;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::chart::Speedup;
use self::process::{Contender, Outcome};
use self::suites::{Case, KNUTH, Peer, Suite};

/// No ratio counts for more than this in a mean, so that one lucky tree cannot carry it.
const CAP: f64 = 100.0;
/// Short runs are repeated for about so many seconds, but no more than so many times.
const REPEAT_SECONDS: f64 = 2.0;
const MOST_REPEATS: usize = 20;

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

    let directory = tempfile::tempdir()?;
    let scratch = directory.path();
    let limit = Duration::from_secs(arguments.limit);

    if let Some(data) = &arguments.data {
        if let Some(checker) = &arguments.veripb {
            proofs::run(checker, data, scratch)?;
        }
        if let Some(reference) = &arguments.reference {
            if arguments.plans {
                return plans::run(reference, data, scratch, arguments.chart.as_deref());
            }
            general::run(reference, data, limit, scratch)?;
        }
    }

    let mut bars = Vec::new();
    for suite in all_suites(&arguments, scratch)? {
        let speedups = run(&suite, limit, scratch)?;
        if suite.title == KNUTH {
            bars.extend(speedups);
        }
    }
    if let Some(path) = &arguments.chart {
        std::fs::write(path, chart::draw(&bars)).context("cannot write the chart")?;
    }
    Ok(())
}

/// The suites of all the peers. Those with the same title are joined.
fn all_suites(arguments: &Arguments, scratch: &Path) -> Result<Vec<Suite>> {
    let mut all = Vec::<Suite>::new();
    for (peer, program) in &arguments.peer {
        for suite in suites::of(*peer, program, arguments, scratch)? {
            match all.iter_mut().find(|known| known.title == suite.title) {
                Some(known) => known.join(suite),
                None => all.push(suite),
            }
        }
    }
    Ok(all)
}

/// Prints a suite's table in Markdown.
fn run(suite: &Suite, limit: Duration, scratch: &Path) -> Result<Vec<Speedup>> {
    println!("\n### {}\n", suite.title);
    println!("| problem | peer, s | peer nodes | dlx, s | dlx nodes | ratio |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");

    let mut speedups = Vec::new();
    for case in &suite.cases {
        let race = Race::run(case, limit, scratch)?;
        race.print(case);
        speedups.push(Speedup {
            name: case.name.clone(),
            ratio: race.ratio(),
        });
    }
    let ratios = Vec::from_iter(speedups.iter().map(|speedup| speedup.ratio));
    print_mean(&ratios);
    Ok(speedups)
}

/// How `dlx` and the fastest peer did on one case.
struct Race {
    peer_name: String,
    theirs: Outcome,
    ours: Outcome,
}

impl Race {
    /// Times both sides, and checks that their answers agree.
    fn run(case: &Case, limit: Duration, scratch: &Path) -> Result<Self> {
        let measure = |contender: &Contender, limit| {
            contender
                .run(limit, scratch)
                .with_context(|| format!("on {}", case.name))
        };
        let mut ours = measure(&case.ours, limit)?;

        // A peer gets no more time than the best before it has taken.
        let mut fastest = &case.theirs[0];
        let mut theirs = measure(&fastest.contender, limit)?;
        for other in &case.theirs[1..] {
            let outcome = measure(&other.contender, Duration::from_secs_f64(theirs.seconds))?;
            if outcome.answer.is_some() {
                fastest = other;
                theirs = outcome;
            }
        }

        // Short runs are repeated, in turns, and each side keeps its best.
        let repeats = (REPEAT_SECONDS / (theirs.seconds + ours.seconds)) as usize;
        for _ in 0..repeats.min(MOST_REPEATS) {
            let their_repeat = measure(&fastest.contender, limit)?;
            let our_repeat = measure(&case.ours, limit)?;
            theirs.seconds = theirs.seconds.min(their_repeat.seconds);
            ours.seconds = ours.seconds.min(our_repeat.seconds);
        }

        if let (Some(expected), Some(answer)) = (&theirs.answer, &ours.answer) {
            ensure!(
                expected == answer,
                "on {}, the peer says {expected:.200} and dlx says {answer:.200}",
                case.name
            );
        }
        Ok(Self {
            peer_name: fastest.name.clone(),
            theirs,
            ours,
        })
    }

    fn ratio(&self) -> f64 {
        self.theirs.seconds / self.ours.seconds
    }

    /// Prints a row of the table.
    fn print(&self, case: &Case) {
        let label = if case.theirs.len() > 1 {
            format!("{} ({})", case.name, self.peer_name)
        } else {
            case.name.clone()
        };
        let theirs = columns(&self.theirs);
        let ours = columns(&self.ours);

        // If a side ran out of time, the ratio is only a bound.
        let bound = if self.ours.answer.is_none() {
            "< "
        } else if self.theirs.answer.is_none() {
            "> "
        } else {
            ""
        };
        let ratio = self.ratio();
        let digits = if ratio < 2.0 { 2 } else { 1 };
        println!("| {label} | {theirs} | {ours} | {bound}{ratio:.digits$} |");
    }
}

/// The cells for the seconds and the nodes.
fn columns(outcome: &Outcome) -> String {
    let nodes = outcome
        .nodes
        .map_or(String::new(), |nodes| nodes.to_string());
    format!("{:.3} | {nodes}", outcome.seconds)
}

fn print_mean(ratios: &[f64]) {
    if ratios.len() > 1 {
        let logarithms: f64 = ratios.iter().map(|ratio| ratio.min(CAP).ln()).sum();
        let mean = (logarithms / ratios.len() as f64).exp();
        println!("| **geometric mean** | | | | | **{mean:.1}** |");
    }
}
