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

/// An error lists at most so many missing parts.
const MOST_LISTED: usize = 20;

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
        if self.status != "counted" {
            return None;
        }
        self.count.as_ref()?.parse().ok()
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
        let mut results = Vec::new();
        for value in serde_json::Deserializer::from_reader(reader).into_iter::<Value>() {
            let Ok(object @ Value::Object(_)) = value else {
                let cause =
                    "it is damaged, or not the output of `dlx cover count JOB --format json`";
                return Err(Error::Damaged(cause.to_owned()));
            };
            results.push(Self::unseal(object)?);
        }
        if results.is_empty() {
            return Err(Error::Damaged("it is empty".to_owned()));
        }
        Ok(results)
    }
}

/// The count of a whole split. Each result comes with the name of its file. A part that is repeated counts once.
///
/// # Errors
/// If a part is missing, unfinished, foreign or in conflict.
pub fn merge(results: &[(String, JobResult)]) -> Result<Count, Error> {
    let Some((example, meant)) = of_commonest_split(results) else {
        return Err(Error::Incomplete("there is no result".to_owned()));
    };
    let counts = counts_of_parts(results, example, &meant.part)?;

    for (name, JobResult { part, tally }) in results {
        if !counts.contains_key(&part.part) {
            return Err(Error::Incomplete(format!(
                "part {} is unfinished: {name} has the status `{}`",
                part.part, tally.status
            )));
        }
    }
    check_none_missing(&counts, meant.part.parts)?;
    Ok(counts.values().map(|counted| &counted.count).sum())
}

/// The count of one part.
struct PartCount<'a> {
    count: Count,
    /// The first file that gives it.
    file: &'a str,
}

/// The first result of the split that has the most. Where splits are mixed, that is taken to be the one that is meant.
fn of_commonest_split(results: &[(String, JobResult)]) -> Option<&(String, JobResult)> {
    let mut votes = BTreeMap::new();
    for (_, result) in results {
        *votes.entry(&result.part.split).or_insert(0) += 1;
    }
    // `max_by_key` takes the last of equals, so it goes backwards.
    results
        .iter()
        .rev()
        .max_by_key(|(_, result)| votes[&result.part.split])
}

/// The count of each finished part, by its number. Every result must be of the same split as `meant`, which is from the file `example`.
fn counts_of_parts<'a>(
    results: &'a [(String, JobResult)],
    example: &str,
    meant: &Part,
) -> Result<BTreeMap<usize, PartCount<'a>>, Error> {
    let mut counts = BTreeMap::new();
    for (name, JobResult { part, tally }) in results {
        if part.split != meant.split || part.problem != meant.problem {
            let other = if part.problem == meant.problem {
                "a part of another split"
            } else {
                "another problem"
            };
            return Err(Error::Foreign(format!(
                "{name} is foreign: it answers {other} than {example}"
            )));
        }

        let Some(count) = tally.total() else { continue };
        let first = counts.entry(part.part).or_insert(PartCount {
            count: count.clone(),
            file: name,
        });
        if first.count != count {
            return Err(Error::Conflict(format!(
                "part {} is in conflict: {} says {}, and {name} says {count}",
                part.part, first.file, first.count
            )));
        }
    }
    Ok(counts)
}

/// Fails if any of so many `parts` has no count.
fn check_none_missing(counts: &BTreeMap<usize, PartCount<'_>>, parts: usize) -> Result<(), Error> {
    // One more is taken than is listed, to tell whether the list is whole.
    let mut missing: Vec<String> = (1..=parts)
        .filter(|part| !counts.contains_key(part))
        .take(MOST_LISTED + 1)
        .map(|part| part.to_string())
        .collect();
    if missing.len() > MOST_LISTED {
        missing[MOST_LISTED] = "...".to_owned();
    }

    let cause = match &missing[..] {
        [] => return Ok(()),
        [only] => format!("part {only} of {parts} is missing"),
        several => {
            let count = parts.saturating_sub(counts.len());
            format!(
                "{count} of {parts} parts are missing: {}",
                several.join(", ")
            )
        }
    };
    Err(Error::Incomplete(cause))
}
