//! The cheapest solutions so far, which every search for them shares.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use crate::argument::gcd;
use crate::local::thinned;
use crate::problem::{ItemId, OptionId, Problem};
use crate::proof::Prover;

/// A solution, with the sum of its costs and penalties, which is exact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Valued<O = OptionId> {
    /// Its costs plus its penalties; or less those, where the greatest value is wanted.
    pub value: i128,
    /// The options, in the order in which they were added.
    pub options: Vec<O>,
}

pub(crate) struct Ranking {
    pub limit: usize,
    /// What divides every cost. Trees count in this unit, so their bounds round up to it.
    pub unit: i128,
    /// Every negative cost and nothing else; and the cost of taking no option.
    pub floor: i128,
    empty: i128,
    /// Options to begin from, ascending.
    pub start: Vec<OptionId>,
    pub prover: Option<Prover>,
    found: Mutex<Found>,
}

#[derive(Default)]
pub(crate) struct Found {
    pub solutions: BTreeSet<Valued>,
    /// Those that were the cheapest when they came, and that the caller has not been shown; `None` if it does not ask.
    pub news: Option<Vec<Valued>>,
    /// How often the solutions have changed.
    pub changes: u64,
}

impl Ranking {
    pub fn new(problem: &Problem, limit: usize) -> Self {
        let penalties = problem
            .soft_items()
            .flat_map(|it| [it.1.short, it.1.over])
            .flatten()
            .map(i128::from);
        let prices = problem
            .costs
            .iter()
            .copied()
            .chain(penalties)
            .chain([problem.constant]);
        let unit = prices
            .fold(
                0,
                |unit, price| if unit == 1 { 1 } else { gcd(price.abs(), unit) },
            )
            .max(1);
        let floor = problem.constant + problem.costs.iter().map(|&cost| cost.min(0)).sum::<i128>();
        let empty = problem.constant + problem.soft_items().map(|it| it.1.penalty(0)).sum::<i128>();
        Self {
            limit,
            unit,
            floor,
            empty,
            start: Vec::new(),
            prover: None,
            found: Mutex::default(),
        }
    }

    /// What no solution costs less than, if none that has yet to be offered costs less than `others`.
    pub fn bound(&self, others: i128) -> i128 {
        others
            .max(self.floor)
            .min(self.least().unwrap_or(i128::MAX))
    }

    fn cost(&self, problem: &Problem, options: &[OptionId]) -> i128 {
        let mut sums = HashMap::<ItemId, u64>::default();
        if !problem.soft.is_empty() {
            let entries = options.iter().flat_map(|&option| problem.entries(option));
            for entry in entries.filter(|entry| problem.soft(entry.item.0).is_some()) {
                *sums.entry(entry.item).or_default() += u64::from(entry.amount);
            }
        }
        let change = |(item, sum): (ItemId, u64)| {
            problem
                .soft(item.0)
                .map_or(0, |it| it.penalty(sum) - it.penalty(0))
        };
        let costs = options.iter().map(|&option| problem.signed_cost(option));
        self.empty + costs.chain(sums.into_iter().map(change)).sum::<i128>()
    }

    pub fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn least(&self) -> Option<i128> {
        self.found().solutions.first().map(|best| best.value)
    }

    pub fn best(&self) -> Option<Valued> {
        self.found().solutions.first().cloned()
    }

    /// Only solutions that cost less than this are wanted, if there is such a limit.
    pub fn cutoff(&self) -> Option<i128> {
        let solutions = &self.found().solutions;
        solutions
            .last()
            .filter(|_| solutions.len() >= self.limit)
            .map(|worst| worst.value)
    }

    /// Takes a solution if it is wanted, once `admit` has seen it. The same one may come again. The best never has an option
    /// that it is cheaper without, unless that is `forced`.
    pub fn offer(
        &self,
        problem: &Problem,
        forced: &[OptionId],
        options: &[OptionId],
        mut admit: impl FnMut(&[OptionId]),
    ) {
        let cost = self.cost(problem, options);
        let found = &mut *self.found();
        if found.solutions.len() < self.limit
            || found
                .solutions
                .last()
                .is_some_and(|worst| cost < worst.value)
        {
            admit(options);
            let thinner = found
                .solutions
                .first()
                .is_none_or(|best| cost <= best.value)
                .then(|| thinned(problem, forced, options));
            if let Some(options) = thinner.flatten() {
                reached!("thinning");
                admit(&options);
                found.take(
                    Valued {
                        value: self.cost(problem, &options),
                        options,
                    },
                    self.limit,
                );
            }
            found.take(
                Valued {
                    value: cost,
                    options: options.to_vec(),
                },
                self.limit,
            );
            if let Some((prover, best)) = self.prover.as_ref().zip(found.solutions.first()) {
                prover.note_solution(problem, &best.options);
            }
        }
    }
}

impl Found {
    fn take(&mut self, found: Valued, limit: usize) {
        if let Some(news) = self.news.as_mut().filter(|_| {
            self.solutions
                .first()
                .is_none_or(|best| found.value < best.value)
        }) {
            news.push(found.clone());
        }
        self.changes += u64::from(self.solutions.insert(found));
        if self.solutions.len() > limit {
            self.solutions.pop_last();
        }
    }
}
