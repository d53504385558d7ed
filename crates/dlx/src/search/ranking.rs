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

/// The cheapest solutions so far, and what is known of every cost.
pub(crate) struct Ranking {
    /// How many solutions are wanted.
    pub limit: usize,
    /// A number that divides every cost. Trees count in this unit, so their bounds round up to it.
    pub unit: i128,
    /// No solution costs less: it is the constant plus every negative cost.
    pub floor: i128,
    /// The cost of taking no option.
    cost_of_nothing: i128,
    /// Options to begin from, ascending.
    pub start: Vec<OptionId>,
    pub prover: Option<Prover>,
    found: Mutex<SolutionPool>,
}

/// The part of a ranking that changes during a search.
#[derive(Default)]
pub(crate) struct SolutionPool {
    /// The cheapest solutions so far, the best first.
    pub solutions: BTreeSet<Valued>,
    /// The solutions that were the cheapest when they came, and that the caller has yet to be shown.
    /// It is `None` if the caller does not ask for them.
    pub news: Option<Vec<Valued>>,
    /// How often the solutions have changed.
    pub changes: u64,
}

/// The greatest common divisor of the costs, the penalties and the constant, or 1 if all are 0.
fn common_unit(problem: &Problem) -> i128 {
    let costs = problem.costs.iter().copied();
    let penalties = problem
        .soft_items()
        .flat_map(|(_, bounds)| [bounds.short, bounds.over])
        .flatten()
        .map(i128::from);

    let mut unit = 0;
    for price in costs.chain(penalties).chain([problem.constant]) {
        unit = gcd(price.abs(), unit);
        if unit == 1 {
            break;
        }
    }
    unit.max(1)
}

impl Ranking {
    pub fn new(problem: &Problem, limit: usize) -> Self {
        let negative_costs: i128 = problem.costs.iter().map(|&cost| cost.min(0)).sum();
        let penalties_of_nothing: i128 = problem
            .soft_items()
            .map(|(_, bounds)| bounds.penalty(0))
            .sum();
        Self {
            limit,
            unit: common_unit(problem),
            floor: problem.constant + negative_costs,
            cost_of_nothing: problem.constant + penalties_of_nothing,
            start: Vec::new(),
            prover: None,
            found: Mutex::default(),
        }
    }

    /// A lower bound on every solution, given one on the solutions that have yet to be offered.
    pub fn bound(&self, of_unseen: i128) -> i128 {
        let of_unseen = of_unseen.max(self.floor);
        match self.least() {
            Some(least) => least.min(of_unseen),
            None => of_unseen,
        }
    }

    /// The cost of a solution. It starts from that of taking nothing, so that only the soft items
    /// which the solution uses have to be looked at.
    fn cost(&self, problem: &Problem, options: &[OptionId]) -> i128 {
        let mut sums = HashMap::<ItemId, u64>::default();
        if !problem.soft.is_empty() {
            let entries = options.iter().flat_map(|&option| problem.entries(option));
            for entry in entries.filter(|entry| problem.soft(entry.item.0).is_some()) {
                *sums.entry(entry.item).or_default() += u64::from(entry.amount);
            }
        }

        let mut cost = self.cost_of_nothing;
        for &option in options {
            cost += problem.signed_cost(option);
        }
        for (item, sum) in sums {
            if let Some(bounds) = problem.soft(item.0) {
                cost += bounds.penalty(sum) - bounds.penalty(0);
            }
        }
        cost
    }

    pub fn found(&self) -> MutexGuard<'_, SolutionPool> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The cost of the best solution so far.
    pub fn least(&self) -> Option<i128> {
        self.found().solutions.first().map(|best| best.value)
    }

    pub fn best(&self) -> Option<Valued> {
        self.found().solutions.first().cloned()
    }

    /// Whether there are better solutions that the caller has yet to be shown.
    pub fn has_news(&self) -> bool {
        let pool = self.found();
        pool.news.as_ref().is_some_and(|news| !news.is_empty())
    }

    /// Takes the better solutions that the caller has yet to be shown.
    pub fn take_news(&self) -> Vec<Valued> {
        match &mut self.found().news {
            Some(news) => std::mem::take(news),
            None => Vec::new(),
        }
    }

    /// Once there are enough solutions, only those that cost less than this are wanted.
    pub fn cutoff(&self) -> Option<i128> {
        let solutions = &self.found().solutions;
        if solutions.len() < self.limit {
            return None;
        }
        solutions.last().map(|worst| worst.value)
    }

    /// Takes a solution if it is wanted, once `admit` has seen it. The same one may come again.
    ///
    /// A solution that would be the best is also thinned. So the best never has an option that it
    /// would be cheaper without, unless that option is `forced`.
    pub fn offer(
        &self,
        problem: &Problem,
        forced: &[OptionId],
        options: &[OptionId],
        mut admit: impl FnMut(&[OptionId]),
    ) {
        let cost = self.cost(problem, options);
        let pool = &mut *self.found();
        let has_room = pool.solutions.len() < self.limit;
        let beats_worst = pool.solutions.last().is_some_and(|it| cost < it.value);
        if !has_room && !beats_worst {
            return;
        }
        admit(options);

        let rivals_best = pool.solutions.first().is_none_or(|it| cost <= it.value);
        if rivals_best && let Some(fewer) = thinned(problem, forced, options) {
            reached!("thinning");
            admit(&fewer);
            let thinner = Valued {
                value: self.cost(problem, &fewer),
                options: fewer,
            };
            pool.insert(thinner, self.limit);
        }
        let offered = Valued {
            value: cost,
            options: options.to_vec(),
        };
        pool.insert(offered, self.limit);

        if let Some(prover) = &self.prover
            && let Some(best) = pool.solutions.first()
        {
            prover.note_solution(problem, &best.options);
        }
    }
}

impl SolutionPool {
    /// Adds a solution, and drops the worst if there are then more than `limit`.
    fn insert(&mut self, solution: Valued, limit: usize) {
        let best = self.solutions.first();
        let is_better = best.is_none_or(|best| solution.value < best.value);
        if is_better && let Some(news) = &mut self.news {
            news.push(solution.clone());
        }

        let is_new = self.solutions.insert(solution);
        if is_new {
            self.changes += 1;
        }
        if self.solutions.len() > limit {
            self.solutions.pop_last();
        }
    }
}
