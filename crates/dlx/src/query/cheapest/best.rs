//! The cheapest solutions so far, which every search for them shares.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::argument::gcd;
use crate::problem::{OptionId, Problem};
use crate::tree::Incumbent;

/// A solution with its cost. Costs are 64-bit and options number under 2^31, so the sum is exact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Priced {
    /// The summed cost of the options.
    pub cost: u128,
    /// The options, ascending.
    pub options: Vec<OptionId>,
}

pub(super) struct Best<'a> {
    problem: &'a Problem,
    limit: usize,
    /// What divides every cost. Judges and trees count in this unit, so their bounds round up to it.
    pub unit: u128,
    found: Mutex<Found>,
}

#[derive(Default)]
pub(super) struct Found {
    pub solutions: BTreeSet<Priced>,
    /// Those that were the cheapest when they came, and that the caller has not been shown.
    pub news: Vec<Priced>,
}

impl<'a> Best<'a> {
    pub fn new(problem: &'a Problem, limit: usize) -> Self {
        let unit = problem
            .costs
            .iter()
            .fold(0, |unit, &cost| if unit == 1 { 1 } else { gcd(cost, unit) })
            .max(1)
            .into();
        Self { problem, limit, unit, found: Mutex::default() }
    }

    pub fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Incumbent for &Best<'_> {
    fn cost(&self, option: usize) -> u64 {
        self.problem.cost(OptionId::new(option)) / self.unit as u64
    }

    fn cutoff(&self) -> Option<u128> {
        let solutions = &self.found().solutions;
        solutions.last().filter(|_| solutions.len() >= self.limit).map(|worst| worst.cost / self.unit)
    }

    fn offer(&mut self, options: &[OptionId]) {
        let cost = options.iter().map(|&option| u128::from(self.problem.cost(option))).sum();
        let Found { solutions, news } = &mut *self.found();
        if solutions.len() < self.limit || solutions.last().is_some_and(|worst| cost < worst.cost) {
            let priced = Priced { cost, options: options.to_vec() };
            news.extend(solutions.first().is_none_or(|best| cost < best.cost).then(|| priced.clone()));
            solutions.insert(priced);
            if solutions.len() > self.limit {
                solutions.pop_last();
            }
        }
    }
}
