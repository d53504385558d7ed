//! Why a problem has no solution.

use crate::{Error, ItemId, OptionId, Scope, Solver};

/// The answer of [`Solver::explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a problem has a solution or it has none")]
pub enum Explanation {
    /// There is nothing to explain: here is a solution.
    Solution(Vec<OptionId>),
    /// These primary items, ascending, cannot all be satisfied even if every other may be left
    /// short. Without any one of them, the rest can. There may be other such sets, and smaller ones.
    Conflict(Vec<ItemId>),
}

impl Solver {
    /// A solution, or else a set of primary items that is to blame and has none to spare.
    ///
    /// It searches about `k log n` relaxed problems to blame `k` items of `n`.
    pub fn explain<'a>(&mut self, scope: impl Into<Scope<'a>>) -> Result<Explanation, Error> {
        let Scope { problem, parts } = scope.into();
        if let Some(solution) = self.first(problem.within(parts))? {
            return Ok(Explanation::Solution(solution));
        }
        if let Some(&bare) = problem.uncoverable_items().first() {
            return Ok(Explanation::Conflict(vec![bare]));
        }
        // `relaxed` never has a solution. Each group of suspects is let off if that stays true, and
        // is halved if not. Letting others off later only makes a culprit more necessary.
        let mut relaxed = problem.clone();
        let suspects: Vec<ItemId> =
            problem.items().filter(|item| problem.items[item.index()].lo > 0).collect();
        let mut groups = vec![&suspects[..]];
        let mut culprits = Vec::new();
        while let Some(group) = groups.pop() {
            group.iter().for_each(|item| relaxed.items[item.index()].lo = 0);
            if self.first(relaxed.within(parts))?.is_none() {
                continue;
            }
            group.iter().for_each(|item| relaxed.items[item.index()].lo = problem.items[item.index()].lo);
            match group {
                [] | [_] => culprits.extend(group),
                _ => groups.extend(<[_; 2]>::from(group.split_at(group.len() / 2))),
            }
        }
        culprits.sort_unstable();
        Ok(Explanation::Conflict(culprits))
    }
}
