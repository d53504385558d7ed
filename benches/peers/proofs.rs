//! What proofs cost: the time to write one beside the plain run, its size, and the time that VeriPB takes to check it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::inputs::{crew_problems, hard_problems, made};
use crate::process::{DLX, output_of};

/// Verbs and problems to prove, beside those of the test data.
const MORE: [(&str, &str); 4] = [
    ("solve", "design 16 6 1"),
    ("cheapest", "rota 60 28 1"),
    ("cheapest", "depots 200 50 1"),
    ("cheapest --maximize", "projects 600 1"),
];

/// A problem whose answer is to be proved.
struct Claim {
    verb: &'static str,
    name: String,
    text: String,
}

impl Claim {
    fn of_family(verb: &'static str, name: &str) -> Result<Self> {
        Ok(Self {
            verb,
            name: name.to_owned(),
            text: made(name)?,
        })
    }
}

fn claims(data: &Path) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for problem in hard_problems(data)? {
        if problem.answer == "none" {
            claims.push(Claim::of_family("solve", &problem.name)?);
        }
    }
    for (verb, name) in MORE {
        claims.push(Claim::of_family(verb, name)?);
    }
    for problem in crew_problems(data)? {
        if problem.name.starts_with("nw") {
            claims.push(Claim {
                verb: "cheapest",
                name: problem.name,
                text: fs::read_to_string(problem.file)?,
            });
        }
    }
    Ok(claims)
}

/// The best time of a few runs, and the output of the last.
fn timed(command: &mut Command) -> Result<(f64, String)> {
    const MOST_RUNS: usize = 5;
    /// No run begins after this.
    const SECONDS: u64 = 2;

    let mut best = f64::INFINITY;
    let mut out = Vec::new();
    let begun = Instant::now();
    for _ in 0..MOST_RUNS {
        let start = Instant::now();
        out = command.output()?.stdout;
        best = best.min(start.elapsed().as_secs_f64());
        if begun.elapsed().as_secs() >= SECONDS {
            break;
        }
    }
    Ok((best, String::from_utf8(out)?))
}

pub fn run(checker: &Path, data: &Path, scratch: &Path) -> Result<()> {
    let claims = claims(data)?;
    println!("| problem | plain, s | with a proof, s | ratio | MB | check, s |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");

    let mut logarithms = 0.0;
    for claim in &claims {
        logarithms += measure(claim, checker, scratch)?.ln();
    }
    let mean = (logarithms / claims.len() as f64).exp();
    println!("| **geometric mean** | | | **{mean:.1}** | | |");
    Ok(())
}

/// Prints a row of the table, and gives how many times slower the run with a proof is.
fn measure(claim: &Claim, checker: &Path, scratch: &Path) -> Result<f64> {
    let Claim { verb, name, text } = claim;
    let problem = scratch.join("dlx");
    let formula = scratch.join("opb");
    let proof = scratch.join("pbp");
    let dlx = |words: &str| {
        let mut command = Command::new(DLX);
        command.arg("cover").args(words.split(' ')).arg(&problem);
        command
    };

    fs::write(&problem, text)?;
    let sense = verb.strip_prefix("cheapest").unwrap_or("");
    let exported = output_of(&mut dlx(&format!("export --format opb{sense}")))?;
    fs::write(&formula, exported)?;

    let (plain, _) = timed(&mut dlx(&format!("{verb} --threads 1")))?;
    let (proving, _) = timed(dlx(verb).arg("--proof").arg(&proof))?;
    let (checking, verdict) = timed(Command::new(checker).args([&formula, &proof]))?;
    ensure!(
        verdict.contains("s VERIFIED") && !verdict.contains("NO CONCLUSION"),
        "on {name}: {verdict}"
    );

    let ratio = proving / plain;
    let size = proof.metadata()?.len() as f64 / 1e6;
    println!("| {name} | {plain:.3} | {proving:.3} | {ratio:.1} | {size:.2} | {checking:.2} |");
    Ok(ratio)
}
