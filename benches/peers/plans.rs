//! The best cost so far against time, on plans and set coverings, beside HiGHS and CP-SAT's portfolio.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use dlx_solver::format::{Reading, Syntax};
use dlx_solver::{Limits, Objective, Solver};

use crate::chart::{self, Series};
use crate::general::rows;
use crate::process::{made, output_of};

const PEERS: [&str; 2] = ["highs", "cp-sat-8"];

struct Plan {
    name: String,
    file: PathBuf,
    syntax: Option<Syntax>,
    /// -1 if it is to be maximised.
    sign: i128,
}

/// The seconds at which each better cost was found, and those of the proof.
#[derive(Default)]
struct Course {
    costs: Vec<(f64, i128)>,
    proof: Option<f64>,
}

impl Course {
    fn at(&self, seconds: f64) -> Option<i128> {
        self.costs.iter().rfind(|it| it.0 <= seconds).map(|it| it.1)
    }

    fn cell(&self, seconds: f64) -> String {
        let proof = self
            .proof
            .filter(|&proof| proof <= seconds)
            .map_or(String::new(), |proof| format!(" in {proof:.2}"));
        self.at(seconds)
            .map_or("none".to_owned(), |cost| format!("{cost}{proof}"))
    }
}

impl Plan {
    /// With each of five seeds. The time includes reading the file.
    fn ours(&self, seconds: f64) -> Result<Vec<Course>> {
        let run = |seed| {
            let start = Instant::now();
            let mut reading = Reading::of_path(&self.file);
            let mut course = Course::default();
            reading.syntax = self.syntax.or(reading.syntax);
            let document = reading.read(BufReader::new(File::open(&self.file)?))?;
            let objective = if self.sign < 0 {
                Objective::maximise()
            } else {
                Objective::minimise()
            };
            let limits = Limits::new().deadline(start + Duration::from_secs_f64(seconds));
            let end = Solver::new()
                .set_seed(Some(seed))
                .set_limits(limits)
                .optimise_with(document.problem(), &objective, |better, _| {
                    course
                        .costs
                        .push((start.elapsed().as_secs_f64(), better.value));
                });
            course.proof = end
                .is_ok_and(|end| end.stopped.is_none())
                .then(|| start.elapsed().as_secs_f64());
            Ok(course)
        };
        (1..=5).map(run).collect()
    }

    fn median<'a>(&self, courses: &'a mut [Course], seconds: f64) -> &'a Course {
        let rank = |it: &Course| {
            (
                it.at(seconds).map_or(i128::MAX, |cost| self.sign * cost),
                it.proof.map_or(u64::MAX, f64::to_bits),
            )
        };
        courses.sort_by_key(rank);
        &courses[courses.len() / 2]
    }

    /// A peer runs afresh for each of these times, until it has a proof.
    fn theirs(&self, reference: &Path, peer: &str, times: &[f64]) -> Result<Course> {
        let mut course = Course::default();
        let verb = if self.sign < 0 {
            "maximize"
        } else {
            "cheapest"
        };
        for &seconds in times {
            let said = output_of(
                Command::new(reference)
                    .args([peer, verb, &seconds.to_string()])
                    .arg(&self.file),
            )?;
            let [verdict, cost, taken] = Vec::from_iter(said.split_whitespace())
                .try_into()
                .ok()
                .context("the peer gave no verdict")?;
            course.proof = (verdict == "optimal").then_some(taken.parse::<f64>()?.min(seconds));
            course.costs.extend(
                cost.parse()
                    .ok()
                    .map(|cost| (course.proof.unwrap_or(seconds), cost)),
            );
            if course.proof.is_some() {
                break;
            }
        }
        Ok(course)
    }

    /// Prints a row of the table, and gives what to draw.
    fn compare(&self, reference: &Path, times: &[f64]) -> Result<Vec<Series>> {
        let mut ours = self.ours(10.0)?;
        let theirs = PEERS
            .iter()
            .map(|peer| self.theirs(reference, peer, times))
            .collect::<Result<Vec<_>>>()?;
        let cells = [1.0, 10.0].map(|seconds| {
            format!(
                "{} | {} | {}",
                self.median(&mut ours, seconds).cell(seconds),
                theirs[0].cell(seconds),
                theirs[1].cell(seconds)
            )
        });
        println!(
            "| {}{} | {} |",
            self.name,
            if self.sign < 0 { " (max)" } else { "" },
            cells.join(" | ")
        );
        let courses = [self.median(&mut ours, 10.0)]
            .into_iter()
            .chain(&theirs)
            .zip(["dlx", "HiGHS", "CP-SAT"]);
        Ok(courses
            .map(|(course, name)| {
                (
                    name,
                    course.costs.iter().map(|it| (it.0, it.1 as f64)).collect(),
                )
            })
            .collect())
    }
}

pub fn run(reference: &Path, data: &Path, scratch: &Path, picture: Option<&Path>) -> Result<()> {
    let plan = |name: &str, text: String, sign| {
        let file = scratch.join("plan.dlx");
        fs::write(&file, text).map(|()| Plan {
            name: name.to_owned(),
            file,
            syntax: None,
            sign,
        })
    };
    println!(
        "\n### plans\n\n| problem | dlx, 1 s | HiGHS | CP-SAT | dlx, 10 s | HiGHS | CP-SAT |\n| --- |{}",
        " ---: |".repeat(6)
    );
    for row in rows(data, "cover/planning.tsv")? {
        let text = made(&row[1])?;
        plan(&row[1], text, if row[0] == "maximize" { -1 } else { 1 })?
            .compare(reference, &[1.0, 10.0])?;
    }
    let mut panels = Vec::new();
    for (name, sign) in [
        ("knapsack 250 10", -1),
        ("masts 40 800", 1),
        ("exams 80 120 14", 1),
    ] {
        panels.push((
            name,
            sign < 0,
            plan(name, made(name)?, sign)?.compare(reference, &[0.3, 1.0, 3.0, 10.0])?,
        ));
    }
    picture
        .iter()
        .try_for_each(|path| fs::write(path, chart::courses(&panels)))?;

    println!(
        "\n### set covering\n\n| problem | best known | seconds | dlx |\n| --- | ---: | ---: | ---: |"
    );
    let seymour = rows(data, "cover/miplib/expected.tsv")?
        .into_iter()
        .filter(|row| row[0] == "seymour.mps");
    let others = seymour.map(|row| {
        vec![
            format!("../miplib/{}", row[0]),
            String::new(),
            row[1].clone(),
        ]
    });
    for row in rows(data, "cover/covering/expected.tsv")?
        .into_iter()
        .chain(others)
    {
        let syntax = [
            ("orlib", Syntax::Orlib),
            ("orlib-columns", Syntax::OrlibColumns),
        ]
        .into_iter()
        .find(|it| it.0 == row[1]);
        let file = data.join("cover/covering").join(&row[0]);
        let name = file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let seconds = if ["scpcyc09", "rail507"].contains(&&*name) {
            10.0
        } else {
            2.0
        };
        let plan = Plan {
            name,
            file,
            syntax: syntax.map(|it| it.1),
            sign: 1,
        };
        println!(
            "| {} | {} | {seconds} | {} |",
            plan.name,
            row[2],
            plan.median(&mut plan.ours(seconds)?, seconds).cell(seconds)
        );
    }
    Ok(())
}
