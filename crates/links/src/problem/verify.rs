//! The definition of a solution, as a check that shares nothing with any search.

use std::fmt;

use super::data::Problem;
use super::ids::{ItemId, OptionId};

/// Why some options are not a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Violation {
    /// The problem has no such option.
    UnknownOption(OptionId),
    /// The option is there twice.
    RepeatedOption(OptionId),
    /// The option has no primary item, so no solution holds it.
    Unchoosable(OptionId),
    /// The item is covered more often than it allows, or in colours that do not agree.
    Overused(ItemId),
    /// The item is covered less often than it needs.
    Short(ItemId),
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownOption(option) => write!(f, "option {option} does not exist"),
            Self::RepeatedOption(option) => write!(f, "option {option} is taken twice"),
            Self::Unchoosable(option) => write!(f, "option {option} has no primary item"),
            Self::Overused(item) => write!(f, "item {item} is covered too often"),
            Self::Short(item) => write!(f, "item {item} is not covered often enough"),
        }
    }
}

impl std::error::Error for Violation {}

impl Problem {
    /// Checks that these options, in any order, are a solution. Like the cheapest solutions they
    /// may break soft bounds, which [`broken`](Self::broken) lists.
    ///
    /// # Errors
    /// The first rule that they break.
    #[inline]
    pub fn verify(&self, options: &[OptionId]) -> Result<(), Violation> {
        self.to_relaxed().check(options)
    }

    /// Like [`verify`](Self::verify), with the soft bounds as rules unless the problem is relaxed.
    ///
    /// # Errors
    /// The first rule that they break.
    #[inline]
    pub fn check(&self, options: &[OptionId]) -> Result<(), Violation> {
        let uses = self.uses_by(options)?;
        for item in self.items() {
            if uses[item.index()].times < self.items[item.index()].lo.into() {
                return Err(Violation::Short(item));
            }
        }
        Ok(())
    }

    /// The soft bounds that a solution breaks, each with its [excess](crate::Bounds::excess), in
    /// the order of the items.
    ///
    /// # Panics
    /// If an option is not of this problem.
    #[inline]
    pub fn broken(&self, options: &[OptionId]) -> Vec<(ItemId, i128)> {
        let sums = self.soft_sums(options);
        let excesses = self
            .soft_items()
            .map(|(item, bounds)| (item, bounds.excess(sums[item.index()])));
        excesses.filter(|&(_, excess)| excess != 0).collect()
    }

    /// The costs of a solution and its penalties, which must add up to less than 2^127.
    #[inline]
    pub fn total_cost(&self, options: &[OptionId]) -> i128 {
        let sums = self.soft_sums(options);
        let penalties = self
            .soft_items()
            .map(|(item, bounds)| bounds.penalty(sums[item.index()]));
        let costs = options.iter().map(|&option| self.signed_cost(option));
        self.constant + costs.chain(penalties).sum::<i128>()
    }

    /// How often these options cover each item, up to the last that has a soft bound.
    #[inline]
    pub fn soft_sums(&self, options: &[OptionId]) -> Vec<u64> {
        let mut sums = vec![0; self.soft.len()];
        if !sums.is_empty() {
            for entry in options.iter().flat_map(|&option| self.entries(option)) {
                if let Some(sum) = sums.get_mut(entry.item.index()) {
                    *sum += u64::from(entry.amount);
                }
            }
        }
        sums
    }

    /// How these options use each item.
    ///
    /// # Errors
    /// If they cannot stand together.
    #[inline]
    pub fn uses_by(&self, options: &[OptionId]) -> Result<Vec<Use>, Violation> {
        let unused = Use {
            times: 0,
            colour: None,
        };
        let mut is_taken = vec![false; self.option_count()];
        let mut uses = vec![unused; self.item_count()];
        for &option in options {
            if option.index() >= self.option_count() {
                return Err(Violation::UnknownOption(option));
            }
            if is_taken[option.index()] {
                return Err(Violation::RepeatedOption(option));
            }
            if self.unchoosable.binary_search(&option).is_ok() {
                return Err(Violation::Unchoosable(option));
            }
            is_taken[option.index()] = true;

            for entry in self.entries(option) {
                let used = &mut uses[entry.item.index()];
                if used.times == 0 {
                    used.colour = entry.colour;
                }
                used.times += u64::from(entry.amount);

                // Any number of options may share an item in one colour.
                let agrees = used.colour.is_some() && used.colour == entry.colour;
                if !agrees && used.times > self.items[entry.item.index()].hi {
                    return Err(Violation::Overused(entry.item));
                }
            }
        }
        Ok(uses)
    }
}

/// How some options use an item.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Use {
    /// How often they cover it.
    pub times: u64,
    /// The colour that they give it.
    pub colour: Option<u32>,
}
