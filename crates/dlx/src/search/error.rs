//! Why a query has no answer.

use dlx_links::{AssumptionError, Stop};

use crate::engine::{Engine, Unfit};
use crate::problem::{ItemId, OptionId};

/// Why a [`Solver`](crate::Solver) query has no answer. "No solution" is an answer, not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The search reached one of its [`Limits`](crate::Limits), so the answer is unknown.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// An assumption names an option that the problem does not have.
    #[error("{}", AssumptionError::UnknownOption(*.0))]
    UnknownOption(OptionId),
    /// An option is both forced and forbidden.
    #[error("{}", AssumptionError::ForcedAndForbidden(*.0))]
    ForcedAndForbidden(OptionId),
    /// A forced option has no primary item, so no solution can hold it.
    #[error("{}", AssumptionError::Unchoosable(*.0))]
    Unchoosable(OptionId),
    /// Forced options cannot all be in one solution.
    #[error("{}", AssumptionError::Clash { options: options.clone(), item: *item })]
    #[non_exhaustive]
    Clash {
        /// Forced options that together overuse the item.
        options: Vec<OptionId>,
        /// The item.
        item: ItemId,
    },
    /// A cost is negative, which takes [`optimise`](crate::Solver::optimise).
    #[error("a cost is negative, so it is `optimise` that finds the cheapest solutions")]
    NegativeCost,
    /// The penalties could add up to 2^94 or more.
    #[error("the penalties could add up to 2^94 or more: scale them or the amounts down")]
    PenaltiesTooLarge,
    /// No proof can be written of what was asked.
    #[error("there can be no proof: {0}")]
    Unprovable(&'static str),
    /// Writing a proof has failed, so what was written is of no use.
    #[error("the proof is not whole: {cause}")]
    #[non_exhaustive]
    Unwritten {
        /// The kind of the writer's error.
        kind: std::io::ErrorKind,
        /// Its message.
        cause: String,
    },
    /// The engine that was asked for cannot take this problem.
    #[error("the {engine} engine cannot take this problem: {reason}")]
    #[non_exhaustive]
    Unfit {
        /// The engine that was asked for.
        engine: Engine,
        /// The limit that the problem passes, in words.
        reason: &'static str,
    },
}

impl From<Unfit> for Error {
    fn from(Unfit(reason): Unfit) -> Self {
        Self::Unfit {
            engine: Engine::Bits,
            reason,
        }
    }
}

impl From<AssumptionError> for Error {
    fn from(error: AssumptionError) -> Self {
        match error {
            AssumptionError::UnknownOption(option) => Self::UnknownOption(option),
            AssumptionError::ForcedAndForbidden(option) => Self::ForcedAndForbidden(option),
            AssumptionError::Unchoosable(option) => Self::Unchoosable(option),
            AssumptionError::Clash { options, item } => Self::Clash { options, item },
        }
    }
}
