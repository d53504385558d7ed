//! Files that can be read in more than one way.
//!
//! A reader never guesses between two sensible readings, since the solver would then prove an answer to the wrong problem.
//! It stops with a [`Doubt`], which lists the settings that settle it. Each front end puts those in its own terms: as flags,
//! as keywords, or as buttons.

use serde::Serialize;

use super::fault::Fault;
use super::reading::Syntax;

/// Why a file has several readings, and how to choose each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct Doubt {
    /// What is unclear, in words.
    pub cause: String,
    /// The readings, the likeliest first.
    pub answers: Vec<Answer>,
}

/// One way to settle a [`Doubt`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// What is then true of the file, such as "it is a row of totals".
    pub meaning: String,
    /// What says so.
    pub setting: Setting,
}

/// A value for the field of [`Reading`](super::Reading) that has the same name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Setting {
    /// The syntax.
    Syntax(Syntax),
    /// Whether the first row is a header.
    Header(bool),
    /// The columns of labels.
    Labels(Vec<String>),
    /// The column of costs.
    Costs(String),
    /// The columns of choices.
    Choices(Vec<String>),
    /// The rows to leave out.
    SkipRows(Vec<String>),
    /// The row of lower bounds.
    AtLeast(String),
    /// The row of upper bounds.
    AtMost(String),
    /// Bounds that list these things.
    Bounds(Vec<String>),
    /// Whether the cells are amounts.
    Amounts(bool),
}

impl Doubt {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            answers: Vec::new(),
        }
    }

    /// Adds an answer.
    pub(super) fn or(mut self, meaning: impl Into<String>, setting: Setting) -> Self {
        self.answers.push(Answer {
            meaning: meaning.into(),
            setting,
        });
        self
    }

    /// A doubt about whether the first row is a header.
    pub(super) fn of_header(cause: impl Into<String>) -> Self {
        Self::new(cause)
            .or("the first row names the columns", Setting::Header(true))
            .or("the first row is like the others", Setting::Header(false))
    }
}

impl From<Doubt> for Fault {
    fn from(doubt: Doubt) -> Self {
        Self::Doubt(Box::new(doubt))
    }
}
