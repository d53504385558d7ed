//! Why a puzzle has no answer.

use dlx_solver::Stop;

/// Why a puzzle has no answer. "No solution" is an answer, not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The solver reached a limit, or its engine cannot take the problem.
    #[error(transparent)]
    Search(#[from] dlx_solver::Error),
    /// The puzzle is too large to encode, for this reason.
    #[error("{0}")]
    TooLarge(&'static str),
    /// The textbook solver was asked for, and there is none.
    #[error("there is no textbook solver for this kind of puzzle")]
    NoTextbook,
    /// In a comparison, an answer breaks the rules or two engines disagree.
    #[error("{0}")]
    Wrong(String),
    /// In a comparison, a contender cannot be run, for this reason.
    #[error("{0}")]
    Unrunnable(String),
}

impl Error {
    /// The limit that was reached, or else the error itself.
    ///
    /// # Errors
    /// If it is no limit.
    pub fn into_stop(self) -> Result<Stop, Self> {
        match self {
            Self::Search(dlx_solver::Error::Stopped(stop)) => Ok(stop),
            other => Err(other),
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Search(stop.into())
    }
}

/// Why a search stopped, as a user would put it: `interrupted` or `timed out`.
pub fn stop_in_words(stop: Stop) -> &'static str {
    if stop == Stop::Cancelled {
        "interrupted"
    } else {
        "timed out"
    }
}
