//! One answer to a hard problem, beside general solvers.
//!
//! The peer is a program that takes `SOLVER solve|cheapest SECONDS FILE`, and prints a verdict, a cost
//! and the solver's own seconds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::{Contender, DLX, Reader, after, made, output_of};

/// The time for each of their solvers. No time counts for more.
const SECONDS: f64 = 10.0;
const SEEDS: [&str; 5] = ["1", "2", "3", "4", "5"];

pub struct Case {
    name: String,
    verb: &'static str,
    solvers: &'static [&'static str],
    file: PathBuf,
    /// `solved`, `none` or a cost.
    answer: String,
}

/// The rows of a table of the test data, below its header.
pub fn rows(data: &Path, table: &str) -> Result<Vec<Vec<String>>> {
    let text =
        fs::read_to_string(data.join(table)).with_context(|| format!("cannot read {table}"))?;
    Ok(text
        .lines()
        .skip(1)
        .map(|row| row.split('\t').map(str::to_owned).collect())
        .collect())
}

/// The suites, each with its title.
pub fn suites(data: &Path, scratch: &Path) -> Result<[(&'static str, Vec<Case>); 3]> {
    let hard = |verb: &'static str, solvers: &'static [&'static str]| {
        let case = |row: Vec<String>| {
            let file = scratch.join(format!("{}.dlx", row[2]));
            fs::write(&file, made(&row[2])?)?;
            Ok(Case {
                name: row[2].clone(),
                verb,
                solvers,
                file,
                answer: row[3].clone(),
            })
        };
        rows(data, "cover/hard.tsv")?
            .into_iter()
            .filter(|row| row[0] == verb)
            .map(case)
            .collect::<Result<_>>()
    };
    let airline = |row: Vec<String>| {
        let file = data.join("cover/airline").join(&row[0]);
        Case {
            name: row[0].replace(".dlx", ""),
            verb: "cheapest",
            solvers: &["highs"],
            file,
            answer: row[3].clone(),
        }
    };
    Ok([
        (
            "one solution, or none",
            hard("solve", &["highs", "cadical", "cp-sat"])?,
        ),
        ("the cheapest", hard("cheapest", &["highs", "cp-sat"])?),
        (
            "airline crews",
            rows(data, "cover/airline/expected.tsv")?
                .into_iter()
                .map(airline)
                .collect(),
        ),
    ])
}

impl Case {
    /// Prints a row of the table, and gives its ratio.
    pub fn run(&self, peer: &Path, limit: Duration, scratch: &Path) -> Result<f64> {
        let mut best = "";
        let mut theirs = SECONDS;
        for &solver in self.solvers {
            // A solver that is slower than the best so far need not finish.
            let said = output_of(
                Command::new(peer)
                    .args([solver, self.verb, &theirs.ceil().to_string()])
                    .arg(&self.file),
            )?;
            let [verdict, cost, seconds] = said
                .split_whitespace()
                .collect::<Vec<_>>()
                .try_into()
                .ok()
                .context("the peer gave no verdict")?;
            if ["solved", "none", "optimal"].contains(&verdict) && seconds.parse::<f64>()? < theirs
            {
                ensure!(
                    [verdict, cost].contains(&&*self.answer),
                    "on {}, {solver} says {said}",
                    self.name
                );
                best = solver;
                theirs = seconds.parse()?;
            }
        }
        let verdict: Reader = |out, _| {
            Some(
                after(out, "| cost")
                    .unwrap_or(if out.is_empty() { "none" } else { "solved" })
                    .to_owned(),
            )
        };
        let mut times = Vec::new();
        for seed in SEEDS {
            let arguments = vec!["cover", self.verb, "--threads", "1", "--seed", seed];
            let ours = Contender {
                program: DLX.into(),
                arguments,
                inputs: vec![self.file.clone()],
                answer: verdict,
            };
            let outcome = ours.run(limit, scratch)?;
            ensure!(
                outcome.answer.is_none_or(|it| it.trim() == self.answer),
                "on {}, dlx is wrong",
                self.name
            );
            times.push(outcome.seconds);
        }
        times.sort_by(f64::total_cmp);
        let [_, _, median, _, worst] = times[..] else {
            unreachable!("there are five seeds")
        };
        let ratio = theirs / median.min(SECONDS);
        println!(
            "| {} | {} | {best} {theirs:.3} | {median:.3} | {worst:.3} | {ratio:.1} |",
            self.name, self.answer
        );
        Ok(ratio)
    }
}
