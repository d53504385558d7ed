//! Why a query has no answer.

use crate::{Engine, ItemId, OptionId, Stop};

/// Why a [`Solver`](crate::Solver) query has no answer. "No solution" is an answer, not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The search reached one of its [`Limits`](crate::Limits), so the answer is unknown.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// An assumption names an option that the problem does not have.
    #[error("option {0} does not exist")]
    UnknownOption(OptionId),
    /// An option is both forced and forbidden.
    #[error("option {0} is both forced and forbidden")]
    ForcedAndForbidden(OptionId),
    /// A forced option has no primary item, so no solution can hold it.
    #[error("option {0} cannot be forced: it has no primary item")]
    Unchoosable(OptionId),
    /// Forced options cannot all be in one solution.
    #[error("the forced options {} clash on item {item}", list(options))]
    #[non_exhaustive]
    Clash {
        /// Forced options that together overuse the item.
        options: Vec<OptionId>,
        /// The item.
        item: ItemId,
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

fn list(options: &[OptionId]) -> String {
    options.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
