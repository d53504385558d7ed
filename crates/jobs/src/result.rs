//! The counts of jobs, and their sum.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;

use dlx_solver::Count;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Error;
use crate::job::Part;
use crate::stored::Stored;

/// The outcome of a count. It prints as the number, or as `unknown`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// `counted`, `limit` or `unknown`.
    status: String,
    count: Option<String>,
    /// If it is unknown, the solutions seen before the search stopped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

impl Tally {
    /// A count of all the solutions.
    pub fn counted(count: &Count) -> Self {
        Self {
            status: "counted".to_owned(),
            count: Some(count.to_string()),
            partial: None,
        }
    }

    /// A count that reached the limit that was asked for.
    pub fn limit(count: &Count) -> Self {
        Self {
            status: "limit".to_owned(),
            ..Self::counted(count)
        }
    }

    /// A count that was stopped after so many solutions.
    pub fn unknown(seen: u64) -> Self {
        Self::partial(&seen.into())
    }

    /// The same, for any number.
    pub fn partial(seen: &Count) -> Self {
        Self {
            status: "unknown".to_owned(),
            count: None,
            partial: Some(seen.to_string()),
        }
    }

    /// The number of all the solutions, if they were counted.
    pub fn total(&self) -> Option<Count> {
        self.count
            .as_ref()
            .filter(|_| self.status == "counted")?
            .parse()
            .ok()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.count.as_ref().unwrap_or(&self.status))
    }
}

/// The count of one job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JobResult {
    /// The job.
    #[serde(flatten)]
    pub part: Part,
    /// Its count.
    #[serde(flatten)]
    pub tally: Tally,
}

impl Stored for JobResult {
    const NOUN: &'static str = "result";
    const VERSION: u64 = 1;
}

impl JobResult {
    /// The result of this job.
    pub fn new(part: Part, tally: Tally) -> Self {
        Self { part, tally }
    }

    /// The line to store.
    pub fn line(&self) -> Vec<u8> {
        self.seal()
    }

    /// Reads one result or several.
    ///
    /// # Errors
    /// If there is none, or anything else.
    pub fn read_all(reader: impl Read) -> Result<Vec<Self>, Error> {
        let damaged = || {
            Error::Damaged(
                "it is damaged, or not the output of `dlx cover count JOB --format json`"
                    .to_owned(),
            )
        };
        let values = serde_json::Deserializer::from_reader(reader).into_iter::<Value>();
        let results: Vec<_> = values
            .map(|value| Self::unseal(value.ok().filter(Value::is_object).ok_or_else(damaged)?))
            .collect::<Result<_, _>>()?;
        if results.is_empty() {
            Err(Error::Damaged("it is empty".to_owned()))
        } else {
            Ok(results)
        }
    }
}

/// The count of a whole split. Each result comes with the name of its file. A part that is repeated counts once.
///
/// # Errors
/// If a part is missing, unfinished, foreign or in conflict.
pub fn merge(results: &[(String, JobResult)]) -> Result<Count, Error> {
    // Where splits are mixed, the one with the most results is taken to be the one that is meant.
    let mut votes = BTreeMap::new();
    results
        .iter()
        .for_each(|(_, result)| *votes.entry(&result.part.split).or_insert(0) += 1);
    let meant = results
        .iter()
        .rev()
        .max_by_key(|(_, result)| votes[&result.part.split]);
    let (
        example,
        JobResult {
            part:
                Part {
                    problem,
                    split,
                    parts,
                    ..
                },
            ..
        },
    ) = meant.ok_or(Error::Incomplete("there is no result".to_owned()))?;

    let mut counts: BTreeMap<usize, (&str, Count)> = BTreeMap::new();
    for (name, JobResult { part, tally }) in results {
        if part.split != *split || part.problem != *problem {
            let other = if part.problem == *problem {
                "a part of another split"
            } else {
                "another problem"
            };
            return Err(Error::Foreign(format!(
                "{name} is foreign: it answers {other} than {example}"
            )));
        }
        let Some(count) = tally.total() else { continue };
        let (first, known) = counts.entry(part.part).or_insert((name, count.clone()));
        if *known != count {
            return Err(Error::Conflict(format!(
                "part {} is in conflict: {first} says {known}, and {name} says {count}",
                part.part
            )));
        }
    }
    let unfinished = results
        .iter()
        .find(|(_, result)| !counts.contains_key(&result.part.part));
    let missing: Vec<String> = (1..=*parts)
        .filter(|part| !counts.contains_key(part))
        .take(21)
        .map(|part| part.to_string())
        .collect();
    Err(Error::Incomplete(match (unfinished, missing.len()) {
        (Some((name, it)), _) => {
            format!(
                "part {} is unfinished: {name} has the status `{}`",
                it.part.part, it.tally.status
            )
        }
        (None, 0) => return Ok(counts.values().map(|(_, count)| count).sum()),
        (None, 1) => format!("part {} of {parts} is missing", missing[0]),
        (None, shown) => {
            let listed = missing[..shown.min(20)].join(", ");
            let more = if shown > 20 { ", ..." } else { "" };
            format!(
                "{} of {parts} parts are missing: {listed}{more}",
                parts.saturating_sub(counts.len())
            )
        }
    }))
}
