//! Building a problem, and refusing a malformed one.

use std::ops::RangeInclusive;

use super::data::{Entry, Item, ItemId, OptionId, Priority, Problem};

/// The most items and entries, together, that a problem can hold. The engines index both with
/// 32 bits.
const CAPACITY: usize = 1 << 31;

/// Why an item or an option was refused. The builder is left as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The item was never added.
    #[error("item {0} does not exist")]
    UnknownItem(ItemId),
    /// The option was never added.
    #[error("option {0} does not exist")]
    UnknownOption(OptionId),
    /// An option names the item twice.
    #[error("item {0} appears twice in one option")]
    RepeatedItem(ItemId),
    /// Only secondary items take colours.
    #[error("item {0} is primary, so it cannot have a colour")]
    ColouredPrimary(ItemId),
    /// A multiplicity has `lo > hi` or `hi = 0`.
    #[error(
        "the multiplicity {lo}:{hi} is impossible: the upper bound must be at least 1 and at least the lower"
    )]
    Multiplicity {
        /// The lower bound.
        lo: u32,
        /// The upper bound.
        hi: u32,
    },
    /// The problem would have more than 2^31 items, options or entries.
    #[error("the problem is too large: the limit is 2^31 items and entries together")]
    TooLarge,
}

/// Collects items and options into a [`Problem`].
///
/// ```
/// let mut builder = dlx_solver::Builder::new();
/// let [a, b] = [builder.primary(), builder.primary()];
/// let lamp = builder.secondary();
/// builder.option([a.into(), lamp.coloured(7)])?;
/// builder.option([b.into(), lamp.coloured(7)])?;
/// builder.option([b, lamp])?;
/// assert_eq!(builder.build().count(), 1);
/// # Ok::<(), dlx_solver::BuildError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Builder {
    problem: Problem,
    /// For each item, the last call of `option` that named it.
    last_seen: Vec<u64>,
    calls: u64,
}

impl Builder {
    /// A builder with no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets every item and option but keeps the memory, for the next problem of a batch.
    pub fn clear(&mut self) {
        let Problem { items, entries, ends, colours, costs, unchoosable, .. } = self.problem.edit();
        items.clear();
        entries.clear();
        ends.clear();
        colours.clear();
        costs.clear();
        unchoosable.clear();
        self.last_seen.clear();
    }

    /// Adds an item that must be covered exactly once.
    #[inline]
    pub fn primary(&mut self) -> ItemId {
        self.item(1, 1, true)
    }

    /// Adds an item that must be covered a number of times within the range.
    ///
    /// # Errors
    /// If the range is empty or ends at 0.
    pub fn primary_between(&mut self, times: RangeInclusive<u32>) -> Result<ItemId, BuildError> {
        let (lo, hi) = times.into_inner();
        if lo > hi || hi == 0 {
            return Err(BuildError::Multiplicity { lo, hi });
        }
        Ok(self.item(lo, hi, true))
    }

    /// Adds an item that may be covered once, or any number of times in one colour.
    #[inline]
    pub fn secondary(&mut self) -> ItemId {
        self.item(0, 1, false)
    }

    #[inline]
    fn item(&mut self, lo: u32, hi: u32, primary: bool) -> ItemId {
        self.problem.edit().items.push(Item { lo, hi, primary, priority: Priority::Normal });
        self.last_seen.push(0);
        ItemId::new(self.last_seen.len() - 1)
    }

    /// Adds an option: a list of [`ItemId`]s, or of [`Entry`]s if some are coloured.
    ///
    /// An option with no primary item gets a number but is never chosen; see
    /// [`Problem::unchoosable_options`].
    ///
    /// # Errors
    /// If an item is unknown or repeated, or a primary item has a colour.
    #[inline]
    pub fn option<I>(&mut self, entries: I) -> Result<OptionId, BuildError>
    where
        I: IntoIterator<Item: Into<Entry>>,
    {
        let start = self.problem.entries.len();
        let id = OptionId::new(self.problem.ends.len());
        match self.append(entries.into_iter().map(Into::into)) {
            Ok(has_primary) => {
                self.problem.ends.push(self.problem.entries.len() as u32);
                if !has_primary {
                    self.problem.unchoosable.push(id);
                }
                Ok(id)
            }
            Err(error) => {
                self.problem.entries.truncate(start);
                self.problem.colours.truncate(start);
                Err(error)
            }
        }
    }

    /// Appends the entries of one option, and tells whether any is primary.
    #[inline]
    fn append(&mut self, new: impl Iterator<Item = Entry>) -> Result<bool, BuildError> {
        let Problem { items, entries, colours, ends, .. } = self.problem.edit();
        self.calls += 1;
        let (start, call, last_seen) = (entries.len(), self.calls, &mut self.last_seen[..]);
        // The check is part of this loop because that is unrolled for an array of entries.
        let mut fault = None;
        entries.extend(new.enumerate().map(|(at, Entry { item, colour })| {
            if colour.is_some() {
                colours.resize(start + at, None);
                colours.push(colour);
            }
            if last_seen.get_mut(item.index()).is_none_or(|seen| std::mem::replace(seen, call) == call) {
                fault.get_or_insert(item);
            }
            item.0
        }));
        match fault {
            Some(item) if item.index() < items.len() => return Err(BuildError::RepeatedItem(item)),
            Some(item) => return Err(BuildError::UnknownItem(item)),
            None => {}
        }
        let is_primary = |at: &usize| items[entries[*at] as usize].primary;
        if let Some(at) = (start..colours.len()).filter(|&at| colours[at].is_some()).find(is_primary) {
            return Err(BuildError::ColouredPrimary(ItemId(entries[at])));
        }
        let has_primary = (start..entries.len()).any(|at| is_primary(&at));
        if (entries.len() + items.len()).max(ends.len()) >= CAPACITY {
            return Err(BuildError::TooLarge);
        }
        Ok(has_primary)
    }

    /// Sets what an option costs, for [`Solver::cheapest`](crate::Solver::cheapest).
    ///
    /// # Errors
    /// If the option is unknown.
    pub fn set_cost(&mut self, option: OptionId, cost: u64) -> Result<(), BuildError> {
        let Problem { ends, costs, .. } = self.problem.edit();
        if option.index() >= ends.len() {
            return Err(BuildError::UnknownOption(option));
        }
        costs.resize(costs.len().max(option.index() + 1), 0);
        costs[option.index()] = cost;
        Ok(())
    }

    /// Sets how soon the search branches on an item. Forced moves come first all the same.
    ///
    /// # Errors
    /// If the item is unknown.
    pub fn set_priority(&mut self, item: ItemId, priority: Priority) -> Result<(), BuildError> {
        let known = self.problem.edit().items.get_mut(item.index());
        known.ok_or(BuildError::UnknownItem(item))?.priority = priority;
        Ok(())
    }

    /// The finished problem.
    pub fn build(self) -> Problem {
        self.problem
    }

    /// The problem as it stands. A batch can search this, [`clear`](Self::clear) the builder and
    /// build the next problem in the same memory.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }
}

impl Problem {
    /// Reopens the problem, to add to it or to [`clear`](Builder::clear) it and reuse its memory.
    pub fn into_builder(self) -> Builder {
        Builder { last_seen: vec![0; self.items.len()], problem: self, calls: 0 }
    }
}
