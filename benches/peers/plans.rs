//! The best cost so far against time, on plans and set coverings, beside HiGHS and CP-SAT's portfolio.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use dlx_solver::format::{Reading, Syntax};
use dlx_solver::{Limits, Objective, Solver};

use crate::chart::{self, Panel, Point, Series};
use crate::general::read_reply;
use crate::inputs::{made, rows, stem};
use crate::process::output_of;

const SEEDS: u64 = 5;
/// A table shows the costs at these two times.
const EARLY: f64 = 1.0;
const LATE: f64 = 10.0;

struct Plan {
    name: String,
    file: PathBuf,
    syntax: Option<Syntax>,
    is_maximised: bool,
}

/// A better cost, and when it was found.
struct Incumbent {
    seconds: f64,
    cost: i128,
}

/// How one run went.
#[derive(Default)]
struct Course {
    incumbents: Vec<Incumbent>,
    /// The seconds at which the last cost was proved to be the best.
    proof: Option<f64>,
}

impl Course {
    fn cost_at(&self, seconds: f64) -> Option<i128> {
        let last = self
            .incumbents
            .iter()
            .rfind(|incumbent| incumbent.seconds <= seconds)?;
        Some(last.cost)
    }

    /// What a table shows for this time.
    fn cell(&self, seconds: f64) -> String {
        let Some(cost) = self.cost_at(seconds) else {
            return "none".to_owned();
        };
        match self.proof {
            Some(proof) if proof <= seconds => format!("{cost} in {proof:.2}"),
            _ => cost.to_string(),
        }
    }

    fn series(&self, solver: &'static str) -> Series {
        let points = self.incumbents.iter().map(|incumbent| Point {
            seconds: incumbent.seconds,
            cost: incumbent.cost as f64,
        });
        Series {
            solver,
            points: points.collect(),
        }
    }
}

impl Plan {
    /// Writes a problem of one of the families to a file, which the next such problem replaces.
    fn of_family(name: &str, is_maximised: bool, scratch: &Path) -> Result<Self> {
        let file = scratch.join("plan.dlx");
        fs::write(&file, made(name)?)?;
        Ok(Self {
            name: name.to_owned(),
            file,
            syntax: None,
            is_maximised,
        })
    }

    /// A run with each seed.
    fn ours(&self, seconds: f64) -> Result<Vec<Course>> {
        (1..=SEEDS)
            .map(|seed| self.run_with_seed(seed, seconds))
            .collect()
    }

    /// The time includes reading the file.
    fn run_with_seed(&self, seed: u64, seconds: f64) -> Result<Course> {
        let start = Instant::now();
        let mut reading = Reading::of_path(&self.file);
        reading.syntax = self.syntax.or(reading.syntax);
        let document = reading.read(BufReader::new(File::open(&self.file)?))?;

        let objective = if self.is_maximised {
            Objective::maximise()
        } else {
            Objective::minimise()
        };
        let limits = Limits::new().deadline(start + Duration::from_secs_f64(seconds));
        let mut course = Course::default();
        let end = Solver::new()
            .set_seed(Some(seed))
            .set_limits(limits)
            .optimise_with(document.problem(), &objective, |better, _| {
                course.incumbents.push(Incumbent {
                    seconds: start.elapsed().as_secs_f64(),
                    cost: better.value,
                });
            });
        if end.is_ok_and(|end| end.stopped.is_none()) {
            course.proof = Some(start.elapsed().as_secs_f64());
        }
        Ok(course)
    }

    /// The middle run, by the cost at this time and then by the time of the proof.
    fn median<'a>(&self, courses: &'a mut [Course], seconds: f64) -> &'a Course {
        courses.sort_by_key(|course| {
            let cost_rank = match course.cost_at(seconds) {
                Some(cost) if self.is_maximised => -cost,
                Some(cost) => cost,
                None => i128::MAX,
            };
            // Positive floating-point numbers have the same order as their bits.
            let proof_rank = course.proof.map_or(u64::MAX, f64::to_bits);
            (cost_rank, proof_rank)
        });
        &courses[courses.len() / 2]
    }

    /// A peer runs afresh for each of these times, until it has a proof.
    fn theirs(&self, reference: &Path, peer: &str, times: &[f64]) -> Result<Course> {
        let mut course = Course::default();
        let verb = if self.is_maximised {
            "maximize"
        } else {
            "cheapest"
        };
        for &limit in times {
            let said = output_of(
                Command::new(reference)
                    .args([peer, verb, &limit.to_string()])
                    .arg(&self.file),
            )?;
            let [verdict, cost, taken] = read_reply(&said)?;
            let taken: f64 = taken.parse()?;

            if verdict == "optimal" {
                course.proof = Some(taken.min(limit));
            }
            if let Ok(cost) = cost.parse() {
                let seconds = course.proof.unwrap_or(limit);
                course.incumbents.push(Incumbent { seconds, cost });
            }
            if course.proof.is_some() {
                break;
            }
        }
        Ok(course)
    }

    /// Prints a row of the table, and gives what to draw.
    fn compare(&self, reference: &Path, times: &[f64]) -> Result<Vec<Series>> {
        let mut ours = self.ours(LATE)?;
        let highs = self.theirs(reference, "highs", times)?;
        let cp_sat = self.theirs(reference, "cp-sat-8", times)?;

        let mut cells = Vec::new();
        for seconds in [EARLY, LATE] {
            cells.push(self.median(&mut ours, seconds).cell(seconds));
            cells.push(highs.cell(seconds));
            cells.push(cp_sat.cell(seconds));
        }
        let sense = if self.is_maximised { " (max)" } else { "" };
        println!("| {}{sense} | {} |", self.name, cells.join(" | "));

        Ok(vec![
            self.median(&mut ours, LATE).series("dlx"),
            highs.series("HiGHS"),
            cp_sat.series("CP-SAT"),
        ])
    }
}

pub fn run(reference: &Path, data: &Path, scratch: &Path, picture: Option<&Path>) -> Result<()> {
    let panels = compare_plans(reference, data, scratch)?;
    if let Some(path) = picture {
        fs::write(path, chart::courses(&panels))?;
    }
    measure_coverings(data)
}

/// Prints the table of plans, and gives the courses on the untuned families.
fn compare_plans(reference: &Path, data: &Path, scratch: &Path) -> Result<Vec<Panel>> {
    println!("\n### plans\n");
    println!("| problem | dlx, 1 s | HiGHS | CP-SAT | dlx, 10 s | HiGHS | CP-SAT |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for row in rows(data, "cover/planning.tsv")? {
        let is_maximised = row[0] == "maximize";
        let name = &row[1];
        let plan = Plan::of_family(name, is_maximised, scratch)?;
        plan.compare(reference, &[EARLY, LATE])?;
    }

    let mut panels = Vec::new();
    for (name, is_maximised) in [
        ("knapsack 250 10", true),
        ("masts 40 800", false),
        ("exams 80 120 14", false),
    ] {
        let plan = Plan::of_family(name, is_maximised, scratch)?;
        let series = plan.compare(reference, &[0.3, EARLY, 3.0, LATE])?;
        panels.push(Panel {
            name,
            is_maximised,
            series,
        });
    }
    Ok(panels)
}

/// Prints the table of set coverings. No peer runs here: the test data has the best known costs.
fn measure_coverings(data: &Path) -> Result<()> {
    println!("\n### set covering\n");
    println!("| problem | best known | seconds | dlx |");
    println!("| --- | ---: | ---: | ---: |");
    let miplib = rows(data, "cover/miplib/expected.tsv")?;

    for row in rows(data, "cover/covering/expected.tsv")? {
        let file = data.join("cover/covering").join(&row[0]);
        let syntax = match row[1].as_str() {
            "orlib" => Some(Syntax::Orlib),
            "orlib-columns" => Some(Syntax::OrlibColumns),
            _ => None,
        };
        measure_covering(file, syntax, &row[2])?;
    }
    for row in miplib {
        if row[0] == "seymour.mps" {
            let file = data.join("cover/miplib").join(&row[0]);
            measure_covering(file, None, &row[1])?;
        }
    }
    Ok(())
}

fn measure_covering(file: PathBuf, syntax: Option<Syntax>, best_known: &str) -> Result<()> {
    let plan = Plan {
        name: stem(&file),
        file,
        syntax,
        is_maximised: false,
    };
    let seconds = match plan.name.as_str() {
        "scpcyc09" | "rail507" => 10.0,
        _ => 2.0,
    };

    let mut courses = plan.ours(seconds)?;
    let cell = plan.median(&mut courses, seconds).cell(seconds);
    println!("| {} | {best_known} | {seconds} | {cell} |", plan.name);
    Ok(())
}
