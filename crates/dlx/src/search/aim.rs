//! What a search is after. That decides which techniques it gets, and what becomes of a solution.

use std::sync::Arc;

use super::ranking::Ranking;
use crate::reduce::Keep;

#[derive(Clone)]
pub(crate) enum Aim {
    /// One solution, from whoever finds it.
    Any,
    /// One solution, but the visitor may refuse some.
    Accepted,
    /// Every solution, one by one. One strategy lists them, and the others only ask whether there is one.
    All,
    /// The number of solutions. It is like `All`, but a strategy may tell the number without the solutions.
    Count,
    /// The cheapest solutions.
    Cheapest(Arc<Ranking>),
}

impl Aim {
    /// Which solutions a reduction must keep. For a listing or a count, it only helps to tell whether
    /// there is one.
    pub fn keep(&self) -> Keep {
        match self {
            Self::Any | Self::All | Self::Count => Keep::One,
            Self::Accepted => Keep::Every,
            Self::Cheapest(ranking) => Keep::Cheapest(ranking.limit),
        }
    }

    /// Whether every solution matters.
    pub fn is_exhaustive(&self) -> bool {
        matches!(self, Self::All | Self::Count)
    }

    pub fn ranking(&self) -> Option<&Ranking> {
        if let Self::Cheapest(ranking) = self {
            Some(ranking)
        } else {
            None
        }
    }

    /// Whether it is settled that there is a solution, once so many have been `visited`, though the search goes on.
    pub fn knows_of_solution(&self, visited: u64) -> bool {
        match self {
            Self::Any | Self::Accepted => false,
            Self::All | Self::Count => visited > 0,
            Self::Cheapest(ranking) => ranking.least().is_some(),
        }
    }

    /// Whether nothing more is wanted, if every solution that has yet to be found costs at least this `bound`.
    pub fn is_met_by(&self, bound: impl FnOnce() -> i128) -> bool {
        let Self::Cheapest(ranking) = self else {
            return false;
        };
        ranking
            .cutoff()
            .is_some_and(|cutoff| cutoff <= bound().max(ranking.floor))
    }
}
