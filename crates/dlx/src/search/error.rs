//! Why a query has no answer.

use super::limits::Stop;
use crate::engine::{Engine, Unfit};
use crate::problem::{ItemId, OptionId, Problem, Scope, Subproblem, Violation};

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

fn list(options: &[OptionId]) -> String {
    options.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl From<Unfit> for Error {
    fn from(Unfit(reason): Unfit) -> Self {
        Self::Unfit { engine: Engine::Bits, reason }
    }
}

impl Scope<'_> {
    /// Checks that the options of the assumptions exist, and that the forced ones can stand together. Every query does so first.
    ///
    /// # Errors
    /// The first fault in them.
    pub fn validated(self) -> Result<Self, Error> {
        self.parts.iter().try_for_each(|part| validate(self.problem, part)).map(|()| self)
    }
}

fn validate(problem: &Problem, Subproblem { forced, forbidden, .. }: &Subproblem) -> Result<(), Error> {
    if let Some(&option) = forced.iter().chain(forbidden).find(|it| it.index() >= problem.option_count()) {
        return Err(Error::UnknownOption(option));
    }
    if let Some(&option) = forced.iter().find(|option| forbidden.binary_search(option).is_ok()) {
        return Err(Error::ForcedAndForbidden(option));
    }
    match (!are_disjoint(problem, forced)).then(|| problem.uses_by(forced)) {
        Some(Err(Violation::Unchoosable(option))) => Err(Error::Unchoosable(option)),
        Some(Err(Violation::Overused(item))) => {
            let uses_it = |option: &OptionId| problem.row(option.0).contains(&item.0);
            let mut options: Vec<OptionId> = forced.iter().copied().filter(uses_it).collect();
            let counts: Vec<usize> = (0..options.len()).collect();
            options.truncate(counts.partition_point(|&count| problem.uses_by(&options[..count]).is_ok()));
            Err(Error::Clash { options, item })
        }
        _ => Ok(()),
    }
}

/// A quick test that most forced options pass: each is choosable, and no two share an item.
fn are_disjoint(problem: &Problem, options: &[OptionId]) -> bool {
    let mut used = vec![false; if options.is_empty() { 0 } else { problem.item_count() }];
    options.iter().all(|option| {
        let is_new = |&item: &u32| !std::mem::replace(&mut used[item as usize], true);
        problem.is_choosable(option.0) && problem.row(option.0).iter().all(is_new)
    })
}
