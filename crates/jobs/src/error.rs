//! Why a stored file cannot be used.

use dlx_solver::format::Fault;
use dlx_solver::text::ReadError;

/// Why a stored file cannot be used. The messages speak of the file as "it".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is not whole, or is no file of this kind.
    #[error("{0}")]
    Damaged(String),
    /// A later release wrote it, in this version of the format.
    #[error("it has format version {found}, and this release reads up to version {newest}")]
    #[non_exhaustive]
    Version {
        /// Its version.
        found: String,
        /// The newest that can be read.
        newest: u64,
    },
    /// It belongs to another problem, job or query.
    #[error("{0}")]
    Foreign(String),
    /// Two results give different counts for one part.
    #[error("{0}")]
    Conflict(String),
    /// The results do not make a whole.
    #[error("{0}")]
    Incomplete(String),
    /// The problem in a job cannot be read.
    #[error(transparent)]
    Problem(#[from] ReadError<Fault>),
}
