//! The cheapest solutions so far, which every search for them shares.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::argument::gcd;
use crate::problem::{OptionId, Problem};

/// A solution with its cost. Costs are 64-bit and options number under 2^31, so the sum is exact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Priced {
    /// The summed cost of the options.
    pub cost: u128,
    /// The options, ascending.
    pub options: Vec<OptionId>,
}

pub(crate) struct Ranking {
    pub limit: usize,
    /// What divides every cost. Trees count in this unit, so their bounds round up to it.
    pub unit: u64,
    found: Mutex<Found>,
}

#[derive(Default)]
pub(crate) struct Found {
    pub solutions: BTreeSet<Priced>,
    /// Those that were the cheapest when they came, and that the caller has not been shown; `None` if it does not ask.
    pub news: Option<Vec<Priced>>,
    /// How often the solutions have changed.
    pub changes: u64,
}

impl Ranking {
    pub fn new(problem: &Problem, limit: usize) -> Self {
        let unit = problem.costs.iter().fold(0, |unit, &cost| if unit == 1 { 1 } else { gcd(cost, unit) });
        Self { limit, unit: unit.max(1), found: Mutex::default() }
    }

    pub fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn least(&self) -> Option<u128> {
        self.found().solutions.first().map(|best| best.cost)
    }

    /// Only solutions that cost less than this are wanted, if there is such a limit.
    pub fn cutoff(&self) -> Option<u128> {
        let solutions = &self.found().solutions;
        solutions.last().filter(|_| solutions.len() >= self.limit).map(|worst| worst.cost)
    }

    /// Takes a solution if it is wanted, once `admit` has seen it. The same one may come again.
    pub fn offer(&self, problem: &Problem, options: &[OptionId], admit: impl FnOnce()) {
        let cost = options.iter().map(|&option| u128::from(problem.cost(option))).sum();
        let Found { solutions, news, changes } = &mut *self.found();
        if solutions.len() < self.limit || solutions.last().is_some_and(|worst| cost < worst.cost) {
            admit();
            let priced = Priced { cost, options: options.to_vec() };
            if let Some(news) =
                news.as_mut().filter(|_| solutions.first().is_none_or(|best| cost < best.cost))
            {
                news.push(priced.clone());
            }
            *changes += u64::from(solutions.insert(priced));
            if solutions.len() > self.limit {
                solutions.pop_last();
            }
        }
    }
}
