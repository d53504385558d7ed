//! One answer to a hard problem, beside general solvers.
//!
//! The peer is a program that takes `SOLVER solve|cheapest SECONDS FILE`, and prints a verdict, a cost
//! and the solver's own seconds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::inputs::{crew_problems, hard_problems, made};
use crate::print_mean;
use crate::process::{Contender, DLX, after, output_of};

/// The time for each of their solvers. No time counts for more.
const SECONDS: f64 = 10.0;
const SEEDS: [&str; 5] = ["1", "2", "3", "4", "5"];

struct Instance {
    name: String,
    verb: &'static str,
    solvers: &'static [&'static str],
    file: PathBuf,
    /// `solved`, `none` or a cost.
    answer: String,
}

/// Prints a table for each kind of problem.
pub fn run(peer: &Path, data: &Path, limit: Duration, scratch: &Path) -> Result<()> {
    let to_solve = hard_instances("solve", &["highs", "cadical", "cp-sat"], data, scratch)?;
    let to_optimise = hard_instances("cheapest", &["highs", "cp-sat"], data, scratch)?;
    let crews = crew_instances(data)?;

    for (title, instances) in [
        ("one solution, or none", to_solve),
        ("the cheapest", to_optimise),
        ("airline crews", crews),
    ] {
        println!("\n### {title}\n");
        println!("| problem | answer | best peer, s | median, s | worst, s | ratio |");
        println!("| --- | --- | --- | ---: | ---: | ---: |");
        let mut ratios = Vec::new();
        for instance in instances {
            ratios.push(instance.compare(peer, limit, scratch)?);
        }
        print_mean(&ratios);
    }
    Ok(())
}

/// The hard problems with this verb, each written to a file.
fn hard_instances(
    verb: &'static str,
    solvers: &'static [&'static str],
    data: &Path,
    scratch: &Path,
) -> Result<Vec<Instance>> {
    let mut instances = Vec::new();
    for problem in hard_problems(data)? {
        if problem.verb != verb {
            continue;
        }
        let file = scratch.join(format!("{}.dlx", problem.name));
        fs::write(&file, made(&problem.name)?)?;
        instances.push(Instance {
            name: problem.name,
            verb,
            solvers,
            file,
            answer: problem.answer,
        });
    }
    Ok(instances)
}

fn crew_instances(data: &Path) -> Result<Vec<Instance>> {
    let instances = crew_problems(data)?.into_iter().map(|problem| Instance {
        name: problem.name,
        verb: "cheapest",
        solvers: &["highs"],
        file: problem.file,
        answer: problem.cost,
    });
    Ok(instances.collect())
}

/// The verdict, the cost and the seconds that the peer has printed.
pub fn read_reply(said: &str) -> Result<[&str; 3]> {
    let words = Vec::from_iter(said.split_whitespace());
    words.try_into().ok().context("the peer gave no verdict")
}

/// What `dlx` has printed, in the form of [`Instance::answer`].
fn our_answer(out: &str) -> &str {
    match after(out, "| cost") {
        Some(cost) => cost,
        None if out.is_empty() => "none",
        None => "solved",
    }
}

impl Instance {
    /// Prints a row of the table, and gives its ratio.
    fn compare(&self, peer: &Path, limit: Duration, scratch: &Path) -> Result<f64> {
        let (best, theirs) = self.fastest_solver(peer)?;
        let times = self.our_times(limit, scratch)?;
        let median = times[times.len() / 2];
        let worst = times[times.len() - 1];

        let ratio = theirs / median.min(SECONDS);
        println!(
            "| {} | {} | {best} {theirs:.3} | {median:.3} | {worst:.3} | {ratio:.1} |",
            self.name, self.answer
        );
        Ok(ratio)
    }

    /// The name and the seconds of the fastest of their solvers. The name is empty if none finishes.
    fn fastest_solver(&self, peer: &Path) -> Result<(&'static str, f64)> {
        let mut best = "";
        let mut best_seconds = SECONDS;
        for &solver in self.solvers {
            // A solver that is slower than the best so far need not finish.
            let limit = best_seconds.ceil().to_string();
            let said = output_of(
                Command::new(peer)
                    .args([solver, self.verb, &limit])
                    .arg(&self.file),
            )?;
            let [verdict, cost, seconds] = read_reply(&said)?;
            if !matches!(verdict, "solved" | "none" | "optimal") {
                continue;
            }

            let seconds: f64 = seconds.parse()?;
            if seconds < best_seconds {
                ensure!(
                    verdict == self.answer || cost == self.answer,
                    "on {}, {solver} says {said}",
                    self.name
                );
                best = solver;
                best_seconds = seconds;
            }
        }
        Ok((best, best_seconds))
    }

    /// The seconds of `dlx` with each seed, in ascending order.
    fn our_times(&self, limit: Duration, scratch: &Path) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        for seed in SEEDS {
            let ours = Contender {
                program: DLX.into(),
                arguments: vec!["cover", self.verb, "--threads", "1", "--seed", seed],
                inputs: vec![self.file.clone()],
                answer: |out, _| Some(our_answer(out).to_owned()),
            };
            let outcome = ours.run(limit, scratch)?;
            if let Some(answer) = outcome.answer {
                ensure!(
                    answer.trim() == self.answer,
                    "on {}, dlx is wrong",
                    self.name
                );
            }
            times.push(outcome.seconds);
        }
        times.sort_by(f64::total_cmp);
        Ok(times)
    }
}
