//! `dlx cover merge`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dlx_solver::Count;
use serde_json::Value;

use super::stored::{JobResult, Part, Stored, Tally};
use crate::args::Out;
use crate::exit::Exit;
use crate::io::input::Input;
use crate::io::output::{Output, json_line};

pub fn merge(paths: &[PathBuf], out: &Out) -> Result<Exit> {
    let mut output = Output::open(out.to.output.as_deref())?;
    let mut results = Vec::new();
    for path in paths.iter().map(PathBuf::as_path).chain(paths.is_empty().then_some(Path::new("-"))) {
        let input = Input::open(path)?;
        let name = input.origin().name;
        let found = read(input).with_context(|| format!("cannot merge {name}"))?;
        results.extend(found.into_iter().map(|result| (name.clone(), result)));
    }
    let count = total(&results)?.to_string();
    if out.is_json() {
        json_line(&mut output, &Tally { status: "counted".to_owned(), count: Some(count), partial: None })?;
    } else {
        output.write_all((count + "\n").as_bytes())?;
    }
    output.commit()?;
    Ok(Exit::Answered)
}

fn read(input: Input) -> Result<Vec<JobResult>> {
    const EXPECTED: &str = "it is damaged, or not the output of `dlx cover count JOB --format json`";
    let values = serde_json::Deserializer::from_reader(input).into_iter::<Value>();
    let results: Vec<_> = values
        .map(|value| JobResult::unseal(value.ok().filter(Value::is_object).context(EXPECTED)?))
        .collect::<Result<_>>()?;
    ensure!(!results.is_empty(), "it is empty");
    Ok(results)
}

/// `results` is not empty, and each comes with the name of its file.
fn total(results: &[(String, JobResult)]) -> Result<Count> {
    // Where splits are mixed, the one with the most results is taken to be the one that is meant.
    let mut votes = BTreeMap::new();
    results.iter().for_each(|(_, result)| *votes.entry(&result.part.split).or_insert(0) += 1);
    let (example, JobResult { part: Part { problem, split, parts, .. }, .. }) =
        results.iter().rev().max_by_key(|(_, result)| votes[&result.part.split]).expect("there is a result");

    let mut counts: BTreeMap<usize, (&str, Count)> = BTreeMap::new();
    for (name, JobResult { part, tally }) in results {
        ensure!(part.problem == *problem, "{name} is foreign: it answers another problem than {example}");
        ensure!(part.split == *split, "{name} is foreign: it answers a part of another split than {example}");
        let Some(count) = tally.count.as_ref().filter(|_| tally.status == "counted") else { continue };
        let count: Count = count.parse().with_context(|| format!("{name} is damaged"))?;
        let (first, known) = counts.entry(part.part).or_insert((name, count.clone()));
        ensure!(
            *known == count,
            "part {} is in conflict: {first} says {known}, and {name} says {count}",
            part.part
        );
    }
    if let Some((name, result)) = results.iter().find(|(_, result)| !counts.contains_key(&result.part.part)) {
        bail!("part {} is unfinished: {name} has the status `{}`", result.part.part, result.tally.status);
    }
    let missing: Vec<String> = (1..=*parts)
        .filter(|part| !counts.contains_key(part))
        .take(21)
        .map(|part| part.to_string())
        .collect();
    match missing.len() {
        0 => Ok(counts.values().map(|(_, count)| count).sum()),
        1 => bail!("part {} of {parts} is missing", missing[0]),
        shown => bail!(
            "{} of {parts} parts are missing: {}{}",
            parts - counts.len(),
            missing[..shown.min(20)].join(", "),
            if shown > 20 { ", ..." } else { "" }
        ),
    }
}
