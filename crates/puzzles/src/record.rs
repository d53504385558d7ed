//! Answers in the shape that JSON shows.

use std::fmt::{self, Display};

use dlx_solver::Count;
use serde::{Serialize, Serializer};

/// What became of a puzzle, as it is written in text and in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Here is a solution.
    Solved,
    /// Here is the number of solutions.
    Counted,
    /// Here is a step towards the solution.
    Hint,
    /// Here is a new puzzle.
    Generated,
    /// It has one solution.
    Unique,
    /// It has several.
    Multiple,
    /// It has none.
    #[serde(rename = "no solution")]
    NoSolution,
    /// Someone's answer to it is right.
    Correct,
    /// Someone's answer to it is wrong.
    Wrong,
    /// A limit was reached first.
    Unknown,
    /// It could not be read.
    Invalid,
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a verb ends, in rising rank: a batch ends with the highest of its puzzles'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[expect(
    clippy::exhaustive_enums,
    reason = "each is an exit code, and those are fixed"
)]
pub enum Outcome {
    /// There is an answer.
    #[default]
    Answered,
    /// The answer is no: there is no solution, or it is not unique.
    No,
    /// A limit was reached first.
    Unknown,
    /// The input was bad.
    Bad,
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        match status {
            Status::Multiple | Status::NoSolution | Status::Wrong => Self::No,
            Status::Unknown => Self::Unknown,
            Status::Invalid => Self::Bad,
            _ => Self::Answered,
        }
    }
}

/// What there is to say about one puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record<T> {
    /// Its number, from 1.
    pub puzzle: usize,
    /// What became of it.
    pub status: Status,
    /// The rest, whose keys join those two.
    #[serde(flatten)]
    pub details: T,
}

impl<T> Record<T> {
    /// A record; `()` is no details.
    pub fn new(puzzle: usize, status: Status, details: T) -> Self {
        Self {
            puzzle,
            status,
            details,
        }
    }
}

/// `Puzzle k: status`, and the details indented below.
impl<T: Display> Display for Record<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Puzzle {}: {}", self.puzzle, self.status)?;
        for line in self.details.to_string().lines() {
            writeln!(f, "  {line}")?;
        }
        Ok(())
    }
}

/// The details of a count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counted {
    /// The number of solutions; in JSON a string, since it can pass 2^53.
    #[serde(serialize_with = "as_text")]
    pub count: Count,
}

pub(crate) fn as_text<S: Serializer>(
    value: &impl Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
