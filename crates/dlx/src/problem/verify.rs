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
    /// Checks that these options, in any order, are a solution.
    ///
    /// # Errors
    /// The first rule that they break.
    pub fn verify(&self, options: &[OptionId]) -> Result<(), Violation> {
        let uses = self.uses_by(options)?;
        let is_short = |item: &ItemId| uses.get(item).map_or(0, |it| it.times) < self.items[item.index()].lo;
        self.items().find(is_short).map_or(Ok(()), |item| Err(Violation::Short(item)))
    }

    /// How these options use each item that they touch, if they can stand together.
    pub(crate) fn uses_by(&self, options: &[OptionId]) -> Result<HashMap<ItemId, Use>, Violation> {
        let (mut seen, mut uses) = (HashSet::default(), HashMap::default());
        for &option in options {
            if option.index() >= self.option_count() {
                return Err(Violation::UnknownOption(option));
            } else if !seen.insert(option) {
                return Err(Violation::RepeatedOption(option));
            } else if !self.is_choosable(option.0) {
                return Err(Violation::Unchoosable(option));
            }
            for entry in self.entries(option) {
                let used = uses.entry(entry.item).or_insert(Use { times: 0, colour: entry.colour });
                used.times += 1;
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
    pub times: u32,
    pub colour: Option<u32>,
}
