//! What a counting argument is, as a check that shares nothing with the searches for one.

use crate::lp::ONE;
use crate::problem::{Entry, ItemId, OPEN, OptionId, Problem, Subproblem};
use crate::propagate::Constraints;

/// Whole-number weights on the items, under which no solution can add up.
///
/// An option weighs the sum of `weight * amount` over its uncoloured items. The options that count are those with a primary item
/// that are not forced, forbidden or in conflict with a forced one.
///
/// An item needs `lo` to `hi`, less what forced options supply. For a secondary item that is 0 to 1. An open side gives no limit,
/// nor does a soft one of a relaxed problem.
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
        let weight = |item| match self.weights.binary_search_by_key(&item, |&(item, _)| item) {
            Ok(at) => {
                let (_, weight) = self.weights[at];
                i128::from(weight)
            }
            Err(_) => 0,
        };
        problem.oversized.iter().all(|&option| {
            let sum = weigh(problem, option, weight);
            match self.modulus {
                None => sum <= 0,
                Some(modulus) => sum % i128::from(modulus) == 0,
            }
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
        for (item, _) in &mut self.weights {
            *item = new(*item);
        }
        for (item, _) in &mut self.prices {
            *item = new(*item);
        }
        for item in &mut self.full {
            *item = new(*item);
        }
    }

    /// The argument that it makes, if it holds for this subproblem.
    pub fn check(&self, problem: &Problem, part: &Subproblem) -> Option<Argument> {
        let mut residual = OpenProblem::new(problem, part)?;
        if self.uses_an_open_side(problem) {
            return None;
        }
        if !self.full.is_empty() {
            if !self.shows_fullness(&residual) {
                return None;
            }
            for item in &self.full {
                let needs = &mut residual.needs[item.index()];
                needs.lo = needs.hi;
            }
        }

        let weights = residual.spread(&self.weights);
        let need = residual.need(&weights);
        let room = residual.room(&weights);
        let surplus = match self.modulus {
            None => residual.surplus(&weights),
            Some(_) => 0,
        };
        let holds = match self.modulus {
            None => need > room + surplus,
            Some(modulus) => residual.leaves_remainder(&weights, modulus.into()),
        };
        if !holds {
            return None;
        }

        let has_weight = |item: &ItemId| weights[item.index()] != 0;
        Some(Argument {
            weights: self.weights.clone(),
            modulus: self.modulus,
            need: need.unsigned_abs(),
            room: room.unsigned_abs(),
            surplus: surplus.unsigned_abs(),
            full: self.full.iter().copied().filter(has_weight).collect(),
        })
    }

    /// Whether it relies on the upper bound of an item that has none.
    fn uses_an_open_side(&self, problem: &Problem) -> bool {
        let is_open = |item: ItemId| problem.items[item.index()].hi >= OPEN;
        self.weights
            .iter()
            .any(|&(item, weight)| weight < 0 && is_open(item))
            || self
                .prices
                .iter()
                .any(|&(item, price)| price < 0 && is_open(item))
            || self.full.iter().any(|&item| is_open(item))
    }

    /// Whether the prices show that every solution fills the `full` items.
    /// With 1 taken off the price of each of those, a solution that left any of them short would be a shortage.
    fn shows_fullness(&self, residual: &OpenProblem<'_>) -> bool {
        let mut weights = residual.spread(&self.prices);
        let least_weight = residual.need(&weights) - residual.room(&weights);
        let mut capacity = 0;
        for item in &self.full {
            weights[item.index()] -= ONE;
            capacity += residual.needs[item.index()].hi;
        }
        least_weight - residual.surplus(&weights) > (capacity - 1) * ONE
    }
}

/// The sum of `weight * amount` over the uncoloured items of an option.
fn weigh(problem: &Problem, option: OptionId, weight: impl Fn(ItemId) -> i128) -> i128 {
    problem
        .entries(option)
        .filter(|entry| entry.colour.is_none())
        .map(|entry| weight(entry.item) * i128::from(entry.amount))
        .sum()
}

/// How often the options that count must cover an item.
#[derive(Clone, Copy)]
struct Needs {
    lo: i128,
    hi: i128,
}

/// What is left of a problem under some assumptions. Its methods take a weight for every item.
struct OpenProblem<'a> {
    problem: &'a Problem,
    /// The options that count.
    counted: Vec<OptionId>,
    /// One for each item.
    needs: Vec<Needs>,
}

impl<'a> OpenProblem<'a> {
    /// `None` if the forced options cannot stand together.
    fn new(problem: &'a Problem, part: &Subproblem) -> Option<Self> {
        let used = problem.uses_by(part.forced()).ok()?;
        let left_of = |item: ItemId| {
            let times = used[item.index()].times;
            let bounds = problem.items[item.index()];
            Needs {
                lo: u64::from(bounds.lo).saturating_sub(times).into(),
                hi: bounds.hi.saturating_sub(times).into(),
            }
        };
        let needs: Vec<Needs> = problem.items().map(left_of).collect();

        let fits = |entry: Entry| {
            let item = entry.item.index();
            let shares_colour = entry.colour.is_some() && entry.colour == used[item].colour;
            needs[item].hi >= entry.amount.into() || shares_colour
        };
        let counts = |option: &OptionId| {
            problem.is_choosable(option.0)
                && part.forced().binary_search(option).is_err()
                && part.forbidden().binary_search(option).is_err()
                && problem.entries(*option).all(fits)
        };
        Some(Self {
            problem,
            counted: problem.options().filter(counts).collect(),
            needs,
        })
    }

    /// A weight for every item, from those that are not 0.
    fn spread(&self, weights: &[(ItemId, impl Copy + Into<i128>)]) -> Vec<i128> {
        let mut all = vec![0; self.needs.len()];
        for &(item, weight) in weights {
            all[item.index()] = weight.into();
        }
        all
    }

    /// What each option that counts weighs.
    fn option_weights(&self, weights: &[i128]) -> impl Iterator<Item = i128> {
        let weight = |item: ItemId| weights[item.index()];
        self.counted
            .iter()
            .map(move |&option| weigh(self.problem, option, weight))
    }

    /// See [`Argument::need`].
    fn need(&self, weights: &[i128]) -> i128 {
        let items = weights.iter().zip(&self.needs);
        items.map(|(&weight, needs)| weight.max(0) * needs.lo).sum()
    }

    /// See [`Argument::room`].
    fn room(&self, weights: &[i128]) -> i128 {
        let items = weights.iter().zip(&self.needs);
        items
            .map(|(&weight, needs)| -weight.min(0) * needs.hi)
            .sum()
    }

    /// See [`Argument::surplus`].
    fn surplus(&self, weights: &[i128]) -> i128 {
        self.option_weights(weights)
            .map(|weight| weight.max(0))
            .sum()
    }

    /// Whether only exact items have weights, every option weighs a multiple of the modulus, and the need does not.
    fn leaves_remainder(&self, weights: &[i128], modulus: i128) -> bool {
        let is_allowed =
            |(&weight, needs): (&i128, &Needs)| weight == 0 || (weight > 0 && needs.lo == needs.hi);
        weights.iter().zip(&self.needs).all(is_allowed)
            && self
                .option_weights(weights)
                .all(|weight| weight % modulus == 0)
            && self.need(weights) % modulus != 0
    }
}
