//! What proofs cost: the time to write one beside the plain run, its size, and the time that VeriPB takes to check it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::general::rows;
use crate::process::{DLX, made, output_of};

const MORE: [(&str, &str); 4] = [
    ("solve", "design 16 6 1"),
    ("cheapest", "rota 60 28 1"),
    ("cheapest", "depots 200 50 1"),
    ("cheapest --maximize", "projects 600 1"),
];

/// The best time of up to five runs, and the output of the last.
fn timed(command: &mut Command) -> Result<(f64, String)> {
    let mut best = f64::INFINITY;
    let mut out = Vec::new();
    let begun = Instant::now();
    for _ in (0..5).take_while(|_| begun.elapsed().as_secs() < 2) {
        let start = Instant::now();
        out = command.output()?.stdout;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok((best, String::from_utf8(out)?))
}

pub fn run(checker: &Path, data: &Path, scratch: &Path) -> Result<()> {
    let case = |verb: &'static str, name: &str| Ok((verb, name.to_owned(), made(name)?));
    let crews = |row: &Vec<String>| {
        Ok((
            "cheapest",
            row[0].replace(".dlx", ""),
            fs::read_to_string(data.join("cover/airline").join(&row[0]))?,
        ))
    };
    let hard = rows(data, "cover/hard.tsv")?;
    let airline = rows(data, "cover/airline/expected.tsv")?;
    let cases = (hard
        .iter()
        .filter(|row| row[3] == "none")
        .map(|row| case("solve", &row[2])))
    .chain(MORE.map(|(verb, name)| case(verb, name)))
    .chain(
        airline
            .iter()
            .filter(|row| row[0].starts_with("nw"))
            .map(crews),
    );

    println!(
        "| problem | plain, s | with a proof, s | ratio | MB | check, s |\n| --- | ---: | ---: | ---: | ---: | ---: |"
    );
    let [problem, formula, proof] = ["dlx", "opb", "pbp"].map(|name| scratch.join(name));
    let mut logs = Vec::new();
    for (verb, name, text) in cases.collect::<Result<Vec<_>>>()? {
        fs::write(&problem, text)?;
        let dlx = |words: &str| {
            let mut command = Command::new(DLX);
            command.arg("cover").args(words.split(' ')).arg(&problem);
            command
        };
        let sense = verb.strip_prefix("cheapest").unwrap_or("");
        fs::write(
            &formula,
            output_of(&mut dlx(&format!("export --format opb{sense}")))?,
        )?;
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
        logs.push(ratio.ln());
    }
    println!(
        "| **geometric mean** | | | **{:.1}** | | |",
        (logs.iter().sum::<f64>() / logs.len() as f64).exp()
    );
    Ok(())
}
