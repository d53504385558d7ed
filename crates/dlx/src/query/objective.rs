//! What counts as best. Maximising, and a price on change, are only other costs, so the search always minimises.

use std::borrow::Cow;

use crate::problem::{OptionId, Problem, Subproblem};
use crate::search::Error;

/// The penalties must add up to less than this, so that no sum of costs can overflow.
const PENALTY_LIMIT: i128 = 1 << 94;

/// What [`Solver::optimise`](crate::Solver::optimise) is after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    /// 1 to minimise, and -1 to maximise.
    pub(super) sign: i128,
    pub(super) limit: usize,
    /// The options to begin from, ascending.
    pub(super) start: Option<Vec<OptionId>>,
    change_cost: u64,
}

impl Objective {
    /// The least sum of costs and penalties.
    pub const fn minimise() -> Self {
        Self {
            sign: 1,
            limit: 1,
            start: None,
            change_cost: 0,
        }
    }

    /// The greatest sum of costs less penalties.
    pub const fn maximise() -> Self {
        Self {
            sign: -1,
            limit: 1,
            start: None,
            change_cost: 0,
        }
    }

    /// Asks for so many of the best solutions, and not just one.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Begins from these options, such as an earlier plan. They need not be a solution; if they are, no worse one is given as the best.
    #[must_use]
    pub fn start(self, options: impl IntoIterator<Item = OptionId>) -> Self {
        let sorted = Subproblem::new().force(options).forced().to_vec();
        Self {
            start: Some(sorted),
            ..self
        }
    }

    /// Adds this penalty for each option that is taken or dropped against the [`start`](Self::start), if there is one.
    #[must_use]
    pub fn change_cost(self, change_cost: u64) -> Self {
        Self {
            change_cost,
            ..self
        }
    }

    /// The cost of each change. Without a start, nothing is a change.
    pub(super) fn change(&self) -> i128 {
        if self.start.is_some() {
            self.change_cost.into()
        } else {
            0
        }
    }

    /// The relaxed problem whose cheapest solutions are the best.
    pub(super) fn applied<'a>(&self, problem: &'a Problem) -> Result<Cow<'a, Problem>, Error> {
        let start = self.start.as_deref().unwrap_or(&[]);
        if let Some(&last) = start.last()
            && last.index() >= problem.option_count()
        {
            return Err(Error::UnknownOption(last));
        }
        if greatest_penalties(problem) >= PENALTY_LIMIT {
            return Err(Error::PenaltiesTooLarge);
        }
        let change = self.change();
        if self.sign == 1 && change == 0 {
            return Ok(problem.to_relaxed());
        }

        // The constant pays for dropping every option of the start, so keeping one earns that back.
        // Taking any other option is a change.
        let constant = self.sign * problem.constant + change * start.len() as i128;
        let as_change = |option| self.sign * problem.signed_cost(option) + change;
        let mut costs = Vec::from_iter(problem.options().map(as_change));
        for option in start {
            costs[option.index()] -= 2 * change;
        }
        let applied = problem.clone().relaxed().with_costs(costs, constant);
        Ok(Cow::Owned(applied))
    }
}

/// The most that the penalties can add up to. An item pays most with none of its options, or with all.
fn greatest_penalties(problem: &Problem) -> i128 {
    if problem.soft.is_empty() {
        return 0;
    }
    let sums_of_all = problem.soft_sums(&Vec::from_iter(problem.options()));
    let mut total: i128 = 0;
    for (item, bounds) in problem.soft_items() {
        let with_none = bounds.penalty(0);
        let with_all = bounds.penalty(sums_of_all[item.index()]);
        total = total.saturating_add(with_none.max(with_all));
    }
    total
}
