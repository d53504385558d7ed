//! The verbs that describe a problem: `explain` and `estimate`.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use dlx_solver::{Explanation, Interval, ItemId, OptionId};
use serde_json::json;

use super::Context;
use super::load::Loaded;
use crate::exit::Exit;
use crate::io::output::json_line;

/// How many options `explain` shows for one item.
const SHOWN: usize = 12;
const ESTIMATING: Duration = Duration::from_secs(1);

pub(super) fn explain(Context { loaded, mut worker, output, json }: Context<'_>) -> Result<Exit> {
    // One thread, so that the solution shown is the same in every run.
    let explanation =
        worker.solver.set_threads(1).explain(loaded.scope()).map_err(|error| loaded.worded(error))?;
    let document = &loaded.document;
    match &explanation {
        Explanation::Solution(options) if json => {
            let options: Vec<usize> = options.iter().map(|option| option.index()).collect();
            json_line(output, &json!({ "options": options, "status": "solved" }))?;
        }
        Explanation::Solution(_) => {
            output.write_all(b"There is a solution, so there is nothing to explain.\n")?
        }
        Explanation::Conflict(items) if json => {
            let names: Vec<&str> = items.iter().map(|&item| document.item_name(item)).collect();
            json_line(output, &json!({ "items": names, "status": "no solution" }))?;
        }
        Explanation::Conflict(items) => output.write_all(in_words(&loaded, items)?.as_bytes())?,
    }
    Ok(Exit::if_found(matches!(explanation, Explanation::Solution(_))))
}

fn in_words(loaded: &Loaded, items: &[ItemId]) -> Result<String, std::fmt::Error> {
    let (document, problem) = (&loaded.document, loaded.document.problem());
    let mut users: HashMap<ItemId, Vec<OptionId>> = items.iter().map(|&item| (item, Vec::new())).collect();
    let allowed =
        |option: &OptionId| loaded.parts.iter().any(|part| part.forbidden().binary_search(option).is_err());
    for option in problem.options().filter(allowed) {
        problem
            .entries(option)
            .for_each(|entry| users.get_mut(&entry.item).into_iter().for_each(|users| users.push(option)));
    }
    let mut text = match items.len() {
        0 => "There is no solution: this job has nothing in it to search.\n".to_owned(),
        1 => "There is no solution: this item cannot be satisfied, even if every other is left short.\n"
            .to_owned(),
        many => format!(
            "There is no solution: these {many} items cannot all be satisfied, even if every other is left short.\n"
        ),
    };
    for &item in items {
        let (name, users) = (document.item_name(item), &users[&item]);
        let need = problem.multiplicity(item).map_or(0, |times| *times.start());
        match users.len() {
            0 => writeln!(text, "{name} needs {need}, and has no option")?,
            1 => writeln!(text, "{name} needs {need}, and has one option:")?,
            many => writeln!(text, "{name} needs {need} of its {many} options:")?,
        }
        for &option in users.iter().take(SHOWN) {
            writeln!(
                text,
                "  option {option}, line {}: {}",
                document.option_line(option),
                document.option_text(option)
            )?;
        }
        if users.len() > SHOWN {
            writeln!(text, "  and {} more", users.len() - SHOWN)?;
        }
    }
    if !items.is_empty() {
        text += "No item, named here or not, may be covered more often than it allows.\n";
    }
    Ok(text)
}

pub(super) fn estimate(Context { loaded, mut worker, output, json }: Context<'_>, seed: u64) -> Result<Exit> {
    let effort = worker.run.timeout().map_or(ESTIMATING, |timeout| ESTIMATING.min(timeout / 2));
    let estimate =
        worker.solver.estimate(loaded.scope(), effort, seed).map_err(|error| loaded.worded(error))?;
    let (exact, probes) = (estimate.probes == 0, estimate.probes);
    if json {
        let range =
            |Interval { estimate, low, high, .. }| json!({ "estimate": estimate, "low": low, "high": high });
        let (nodes, solutions, seconds) =
            (range(estimate.nodes), range(estimate.solutions), range(estimate.seconds));
        json_line(
            output,
            &json!({ "nodes": nodes, "solutions": solutions, "seconds": seconds, "probes": probes, "exact": exact }),
        )?;
        return Ok(Exit::Answered);
    }
    let number =
        |value: f64| if value < 1e6 || exact { format!("{value:.0}") } else { format!("{value:.2e}") };
    let range = |Interval { estimate: value, low, high, .. }, show: &dyn Fn(f64) -> String| match value {
        _ if exact => show(value),
        f64::INFINITY => "beyond measure".to_owned(),
        _ if high.is_infinite() => format!("unknown (at least {}; the probes met none)", show(low)),
        _ => format!("{} ({} to {})", show(value), show(low), show(high)),
    };
    let solutions = range(estimate.solutions, &number);
    let basis = if exact {
        "none; the search ran to its end, so these are exact".to_owned()
    } else {
        probes.to_string()
    };
    let (nodes, time) = (range(estimate.nodes, &number), range(estimate.seconds, &time));
    output.write_all(
        format!("nodes: {nodes}\nsolutions: {solutions}\ntime: {time} on one thread\nprobes: {basis}\n")
            .as_bytes(),
    )?;
    Ok(Exit::Answered)
}

fn time(seconds: f64) -> String {
    let units = [(365.25 * 86400.0, "years"), (86400.0, "days"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    let (length, unit) = units.into_iter().find(|&(length, _)| seconds >= length).unwrap_or((1e-3, "ms"));
    let amount = seconds / length;
    if amount < 1e4 { format!("{amount:.1} {unit}") } else { format!("{amount:.1e} {unit}") }
}
