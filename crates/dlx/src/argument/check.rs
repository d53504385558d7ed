//! What a counting argument is, as a check that shares nothing with the searches for one.

use crate::lp::ONE;
use crate::problem::{ItemId, OPEN, OptionId, Problem, Subproblem};
use crate::propagate::Constraints;

/// Whole-number weights on the items, under which no solution can add up.
///
/// An option weighs the sum of `weight * amount` over its uncoloured items. An item needs `lo` to `hi`, which for a secondary
/// one is 0 to 1, less what forced options supply; an open side gives no limit, nor does a soft one of a relaxed problem. The options that count are those with a primary item
/// that are not forced, forbidden or in conflict with a forced one.
///
/// - With no modulus it is a *shortage*: `need > room + surplus`.
/// - With one it is a *remainder*: only items with `lo = hi` have weights, every option weighs 0 modulo
///   that, and `need` does not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// The items whose weights are not 0, ascending.
    pub weights: Vec<(ItemId, i64)>,
    /// The modulus of a remainder.
    pub modulus: Option<u32>,
    /// The sum of `weight * lo` over the items of positive weight.
    pub need: u128,
    /// The sum of `-weight * hi` over the items of negative weight.
    pub room: u128,
    /// In a shortage, the summed weight of the options that weigh more than 0.
    pub surplus: u128,
    /// Items that count as having `lo = hi`, since another sum shows that every solution covers them as often as they
    /// allow. There are none in [`Diagnosis::argument`](crate::Diagnosis::argument).
    pub full: Vec<ItemId>,
}

impl Argument {
    /// Whether it also holds for a reader who counts the options that are too large ever to be chosen.
    pub(crate) fn is_plain_to_see(&self, problem: &Problem) -> bool {
        let weight = |item| {
            self.weights
                .binary_search_by_key(&item, |it| it.0)
                .map_or(0, |at| self.weights[at].1)
        };
        problem.oversized.iter().all(|&option| {
            let sum: i128 = problem
                .entries(option)
                .filter(|it| it.colour.is_none())
                .map(|it| i128::from(weight(it.item)) * i128::from(it.amount))
                .sum();
            self.modulus
                .map_or(sum <= 0, |modulus| sum % i128::from(modulus) == 0)
        })
    }
}

/// Weights that are said to show that a subproblem has no solution.
#[derive(Clone, Debug, Default)]
pub(crate) struct Refutation {
    pub weights: Vec<(ItemId, i64)>,
    pub modulus: Option<u32>,
    /// The items that are said to be full, and the prices that bound the sum of their uses, in units of 1 / `ONE`.
    pub full: Vec<ItemId>,
    pub prices: Vec<(ItemId, i128)>,
}

impl Refutation {
    /// With a weight for each row.
    pub fn new(
        constraints: &Constraints,
        weights: impl IntoIterator<Item = i64>,
        modulus: Option<u32>,
    ) -> Self {
        Self {
            weights: constraints.by_item(weights),
            modulus,
            ..Self::default()
        }
    }

    /// Gives each item another number. The new ones are in the same order.
    pub fn renumber(&mut self, new: impl Fn(ItemId) -> ItemId) {
        let weighed = self
            .weights
            .iter_mut()
            .map(|it| &mut it.0)
            .chain(self.prices.iter_mut().map(|it| &mut it.0));
        weighed
            .chain(&mut self.full)
            .for_each(|item| *item = new(*item));
    }

    /// The argument that it makes, if it holds for this subproblem.
    pub fn check(&self, problem: &Problem, part: &Subproblem) -> Option<Argument> {
        let mut sums = Sums::new(problem, part)?;
        let limited = self
            .weights
            .iter()
            .filter(|it| it.1 < 0)
            .map(|it| it.0)
            .chain(self.full.iter().copied());
        let mut limited = limited.chain(self.prices.iter().filter(|it| it.1 < 0).map(|it| it.0));
        limited
            .all(|item| problem.items[item.index()].hi < OPEN)
            .then_some(())?;
        if !self.full.is_empty() {
            // With these prices, less 1 on the full items, a solution that leaves any of those short would be a shortage.
            let mut weights = sums.spread(self.prices.iter().copied());
            let (need, room) = sums.ends(&weights);
            self.full
                .iter()
                .for_each(|item| weights[item.index()] -= ONE);
            let uses: i128 = self
                .full
                .iter()
                .map(|item| sums.bounds[item.index()][1])
                .sum();
            (need - room - sums.surplus(&weights) > (uses - 1) * ONE).then_some(())?;
            self.full
                .iter()
                .for_each(|item| sums.bounds[item.index()][0] = sums.bounds[item.index()][1]);
        }
        let weights = sums.spread(
            self.weights
                .iter()
                .map(|&(item, weight)| (item, weight.into())),
        );
        let (need, room) = sums.ends(&weights);
        let surplus = self.modulus.map_or(sums.surplus(&weights), |_| 0);
        let holds = match self.modulus.map(i128::from) {
            None => need > room + surplus,
            Some(modulus) => {
                weights
                    .iter()
                    .zip(&sums.bounds)
                    .all(|(&weight, [lo, hi])| weight == 0 || weight > 0 && lo == hi)
                    && sums.options(&weights).all(|weight| weight % modulus == 0)
                    && need % modulus != 0
            }
        };
        let [need, room, surplus] = [need, room, surplus].map(i128::unsigned_abs);
        let full = self
            .full
            .iter()
            .copied()
            .filter(|item| weights[item.index()] != 0)
            .collect();
        holds.then(|| Argument {
            weights: self.weights.clone(),
            modulus: self.modulus,
            need,
            room,
            surplus,
            full,
        })
    }
}

/// The options that count, and what each item needs of them.
struct Sums<'a> {
    problem: &'a Problem,
    counted: Vec<OptionId>,
    bounds: Vec<[i128; 2]>,
}

impl<'a> Sums<'a> {
    fn new(problem: &'a Problem, part: &Subproblem) -> Option<Self> {
        let used = problem.uses_by(part.forced()).ok()?;
        let left = |item: ItemId| {
            let times = used[item.index()].times;
            let bounds = problem.items[item.index()];
            [bounds.lo.into(), bounds.hi].map(|bound: u64| i128::from(bound.saturating_sub(times)))
        };
        let bounds = Vec::from_iter(problem.items().map(left));
        let counts = |option: &OptionId| {
            problem.is_choosable(option.0)
                && [part.forced(), part.forbidden()]
                    .iter()
                    .all(|fixed| fixed.binary_search(option).is_err())
                && problem.entries(*option).all(|entry| {
                    bounds[entry.item.index()][1] >= entry.amount.into()
                        || entry.colour.is_some() && entry.colour == used[entry.item.index()].colour
                })
        };
        Some(Self {
            problem,
            counted: problem.options().filter(counts).collect(),
            bounds,
        })
    }

    fn spread(&self, weights: impl Iterator<Item = (ItemId, i128)>) -> Vec<i128> {
        let mut all = vec![0; self.bounds.len()];
        weights.for_each(|(item, weight)| all[item.index()] = weight);
        all
    }

    fn options(&self, weights: &[i128]) -> impl Iterator<Item = i128> {
        self.counted.iter().map(|&option| {
            let plain = self
                .problem
                .entries(option)
                .filter(|entry| entry.colour.is_none());
            plain
                .map(|entry| weights[entry.item.index()] * i128::from(entry.amount))
                .sum()
        })
    }

    fn surplus(&self, weights: &[i128]) -> i128 {
        self.options(weights).map(|weight| weight.max(0)).sum()
    }

    /// The need and the room.
    fn ends(&self, weights: &[i128]) -> (i128, i128) {
        weights
            .iter()
            .zip(&self.bounds)
            .fold((0, 0), |(need, room), (&weight, [lo, hi])| {
                (need + weight.max(0) * lo, room - weight.min(0) * hi)
            })
    }
}
