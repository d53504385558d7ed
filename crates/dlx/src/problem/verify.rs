//! The definition of a solution, as a check that shares nothing with any search.

use foldhash::{HashMap, HashSet};

use super::data::{ItemId, OptionId, Problem};

/// Why some options are not a solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The problem has no such option.
    #[error("option {0} does not exist")]
    UnknownOption(OptionId),
    /// The option is there twice.
    #[error("option {0} is taken twice")]
    RepeatedOption(OptionId),
    /// The option has no primary item, so no solution holds it.
    #[error("option {0} has no primary item")]
    Unchoosable(OptionId),
    /// The item is covered more often than it allows, or in colours that do not agree.
    #[error("item {0} is covered too often")]
    Overused(ItemId),
    /// The item is covered less often than it needs.
    #[error("item {0} is not covered often enough")]
    Short(ItemId),
}

impl Problem {
    /// Checks that these options, in any order, are a solution. Like the cheapest solutions they may break soft bounds, which
    /// [`broken`](Self::broken) lists.
    ///
    /// # Errors
    /// The first rule that they break.
    pub fn verify(&self, options: &[OptionId]) -> Result<(), Violation> {
        self.to_relaxed().check(options)
    }

    /// Like [`verify`](Self::verify), with the soft bounds as rules unless the problem is relaxed.
    pub(crate) fn check(&self, options: &[OptionId]) -> Result<(), Violation> {
        let uses = self.uses_by(options)?;
        let is_short =
            |item: &ItemId| uses.get(item).map_or(0, |it| it.times) < self.items[item.index()].lo.into();
        self.items().find(is_short).map_or(Ok(()), |item| Err(Violation::Short(item)))
    }

    /// The soft bounds that a solution breaks, each with its [excess](crate::Bounds::excess), in the order of the items.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn broken(&self, options: &[OptionId]) -> Vec<(ItemId, i128)> {
        let sums = self.soft_sums(options);
        let excesses = self
            .soft_items()
            .map(|(item, bounds)| (item, bounds.excess(sums.get(&item).map_or(0, |it| *it))));
        excesses.filter(|it| it.1 != 0).collect()
    }

    /// The costs of a solution and its penalties, which must be known to fit.
    pub(crate) fn total_cost(&self, options: &[OptionId]) -> i128 {
        let sums = self.soft_sums(options);
        let penalties =
            self.soft_items().map(|(item, bounds)| bounds.penalty(sums.get(&item).map_or(0, |it| *it)));
        self.constant + options.iter().map(|&option| self.signed_cost(option)).chain(penalties).sum::<i128>()
    }

    /// How often these options cover each item with a soft bound that they touch.
    pub(crate) fn soft_sums(&self, options: &[OptionId]) -> HashMap<ItemId, u64> {
        let mut sums = HashMap::default();
        let entries =
            options.iter().take_while(|_| !self.soft.is_empty()).flat_map(|&option| self.entries(option));
        for entry in entries.filter(|entry| self.soft(entry.item.0).is_some()) {
            *sums.entry(entry.item).or_default() += u64::from(entry.amount);
        }
        sums
    }

    /// How these options use each item that they touch, if they can stand together.
    pub(crate) fn uses_by(&self, options: &[OptionId]) -> Result<HashMap<ItemId, Use>, Violation> {
        let (mut seen, mut uses) = (HashSet::default(), HashMap::default());
        for &option in options {
            if option.index() >= self.option_count() {
                return Err(Violation::UnknownOption(option));
            } else if !seen.insert(option) {
                return Err(Violation::RepeatedOption(option));
            } else if self.unchoosable.binary_search(&option).is_ok() {
                return Err(Violation::Unchoosable(option));
            }
            for entry in self.entries(option) {
                let used = uses.entry(entry.item).or_insert(Use { times: 0, colour: entry.colour });
                used.times += u64::from(entry.amount);
                let agrees = used.colour.is_some() && used.colour == entry.colour;
                if !agrees && used.times > self.items[entry.item.index()].hi {
                    return Err(Violation::Overused(entry.item));
                }
            }
        }
        Ok(uses)
    }
}

/// How often some options cover an item, and in which colour.
pub(crate) struct Use {
    pub times: u64,
    pub colour: Option<u32>,
}
