//! The one way to make a [`Problem`]. It refuses whatever is malformed, so an engine can trust what
//! it reads.

use std::fmt;
use std::ops::RangeInclusive;

use super::arrays::{Arrays, Item};
use super::bounds::Bounds;
use super::data::Problem;
use super::ids::{Entry, ItemId, OptionId, Priority};

/// The most items and entries, together, that a problem can hold. The engines index both with
/// 32 bits.
const CAPACITY: usize = 1 << 31;

/// Why an item or an option was refused. The builder is left as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// The item was never added.
    UnknownItem(ItemId),
    /// The option was never added.
    UnknownOption(OptionId),
    /// An option names the item twice.
    RepeatedItem(ItemId),
    /// Only secondary items take colours.
    ColouredPrimary(ItemId),
    /// An amount is 0, or is that of a secondary item.
    Amount(ItemId),
    /// A cost is 2^64 or more from 0.
    Cost,
    /// A multiplicity has `lo > hi` or `hi = 0`.
    Multiplicity {
        /// The lower bound.
        lo: u32,
        /// The upper bound.
        hi: u32,
    },
    /// The ends of some options fall, or do not stop at the end of their items.
    Ends,
    /// The problem would have more than 2^31 items, options or entries.
    TooLarge,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownItem(item) => write!(f, "item {item} does not exist"),
            Self::UnknownOption(option) => write!(f, "option {option} does not exist"),
            Self::RepeatedItem(item) => write!(f, "item {item} appears twice in one option"),
            Self::ColouredPrimary(item) => write!(f, "item {item} is primary, so it cannot have a colour"),
            Self::Amount(item) => write!(
                f,
                "item {item} cannot have that amount: only a primary item takes one, and it is at least 1"
            ),
            Self::Cost => f.write_str("a cost needs more than 64 bits"),
            Self::Multiplicity { lo, hi } => write!(
                f,
                "the multiplicity {lo}:{hi} is impossible: the upper bound must be at least 1 and at least the lower"
            ),
            Self::Ends => f.write_str(
                "the ends of the options must not fall, and the last must be the number of their items",
            ),
            Self::TooLarge => {
                f.write_str("the problem is too large: the limit is 2^31 items and entries together")
            }
        }
    }
}

impl std::error::Error for BuildError {}

/// Collects items and options into a [`Problem`].
///
/// ```
/// let mut builder = dlx_links::Builder::new();
/// let [a, b] = [builder.primary(), builder.primary()];
/// let lamp = builder.secondary();
/// builder.option([a.into(), lamp.coloured(7)])?;
/// builder.option([b.into(), lamp.coloured(7)])?;
/// builder.option([b, lamp])?;
/// assert_eq!(dlx_links::Search::new(builder.problem())?.count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Builder {
    problem: Problem,
    /// For each item, the stamp of the last option that named it. That shows when an option names
    /// an item twice.
    last_seen: Vec<u64>,
    /// The latest stamp. Every option that is offered gets a new one, even if it is refused.
    stamp: u64,
    /// Whether some item has an upper bound of 0.
    has_closed_item: bool,
}

impl Builder {
    /// A builder with no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets every item and option but keeps the memory, for the next problem of a batch.
    pub fn clear(&mut self) {
        let arrays = self.problem.edit();
        arrays.items.clear();
        arrays.entries.clear();
        arrays.ends.clear();
        arrays.colours.clear();
        arrays.costs.clear();
        arrays.amounts.clear();
        arrays.soft.clear();
        arrays.unchoosable.clear();
        arrays.oversized.clear();
        arrays.constant = 0;
        arrays.is_relaxed = false;

        self.has_closed_item = false;
        self.last_seen.clear();
    }

    /// Adds an item that must be covered exactly once.
    #[inline]
    pub fn primary(&mut self) -> ItemId {
        self.add_item(Item::primary(Bounds::exactly(1)))
    }

    /// Adds so many items that must be covered exactly once, and gives them in order.
    pub fn primaries(
        &mut self,
        count: usize,
    ) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        let start = self.last_seen.len();
        let end = start + count;
        let exact = Item::primary(Bounds::exactly(1));
        self.problem.edit().items.resize(end, exact);
        self.last_seen.resize(end, 0);
        (start..end).map(ItemId::new)
    }

    /// Adds an item that must be covered a number of times within the range.
    ///
    /// # Errors
    /// If the range is empty or ends at 0.
    pub fn primary_between(&mut self, times: RangeInclusive<u32>) -> Result<ItemId, BuildError> {
        let (lo, hi) = times.into_inner();
        if hi == 0 {
            return Err(BuildError::Multiplicity { lo, hi });
        }
        self.primary_with(Bounds::between(lo, hi))
    }

    /// Adds a primary item with any [`Bounds`]: open, soft, or at most 0.
    ///
    /// # Errors
    /// If the lower bound is above the upper.
    pub fn primary_with(&mut self, bounds: Bounds) -> Result<ItemId, BuildError> {
        if let Some(hi) = bounds.hi
            && hi < bounds.lo
        {
            return Err(BuildError::Multiplicity { lo: bounds.lo, hi });
        }

        if bounds.is_soft() {
            let soft = &mut self.problem.edit().soft;
            soft.resize(self.last_seen.len(), None);
            soft.push(Some(bounds));
        }
        if bounds.hi == Some(0) {
            self.has_closed_item = true;
        }

        let rule = if self.problem.is_relaxed && bounds.is_soft() {
            bounds
        } else {
            bounds.hard()
        };
        Ok(self.add_item(Item::primary(rule)))
    }

    /// Adds an item that may be covered once, or any number of times in one colour.
    #[inline]
    pub fn secondary(&mut self) -> ItemId {
        self.add_item(Item {
            primary: false,
            ..Item::primary(Bounds::at_most(1))
        })
    }

    #[inline]
    fn add_item(&mut self, item: Item) -> ItemId {
        self.problem.edit().items.push(item);
        self.last_seen.push(0);
        ItemId::new(self.last_seen.len() - 1)
    }

    /// Adds an option: a list of [`ItemId`]s, or of [`Entry`]s if some have colours or amounts.
    ///
    /// An option with no primary item gets a number but is never chosen; see
    /// [`Problem::unchoosable_options`]. Nor is one with an amount above its item's upper bound.
    ///
    /// # Errors
    /// If an item is unknown or repeated, a primary item has a colour, a secondary one has an
    /// amount, or an amount is 0.
    #[inline]
    pub fn option<I>(&mut self, entries: I) -> Result<OptionId, BuildError>
    where
        I: IntoIterator<Item: Into<Entry>>,
    {
        let start = self.problem.entries.len();
        let id = OptionId::new(self.problem.ends.len());
        let has_primary = match self.append(entries.into_iter().map(Into::into)) {
            Ok(has_primary) => has_primary,
            Err(error) => {
                let arrays = self.problem.edit();
                arrays.entries.truncate(start);
                arrays.colours.truncate(start);
                arrays.amounts.truncate(start);
                return Err(error);
            }
        };

        let arrays = self.problem.edit();
        arrays.ends.push(arrays.entries.len() as u32);
        if !has_primary {
            arrays.unchoosable.push(id);
        }
        let has_amounts = arrays.amounts.len() > start;
        if (has_amounts || self.has_closed_item) && arrays.is_oversized(id.0) {
            arrays.oversized.push(id);
        }
        Ok(id)
    }

    /// Adds many options at once, with no colours or amounts, faster than [`option`](Self::option)
    /// does. `items` has them end to end, as the rows of a sparse matrix, and `ends` says where
    /// each ends.
    ///
    /// ```
    /// let mut builder = dlx_links::Builder::new();
    /// let [a, b] = [builder.primary(), builder.primary()];
    /// builder.options(&[a, b, a, b], &[2, 3, 4])?;
    /// assert_eq!(dlx_links::Search::new(builder.problem())?.count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`option`](Self::option), or if `ends` does not rise to the length of `items`. None of
    /// the options is then added.
    pub fn options(&mut self, items: &[ItemId], ends: &[usize]) -> Result<(), BuildError> {
        let last_end = ends.last().copied().unwrap_or(0);
        if last_end != items.len() || !ends.is_sorted() {
            return Err(BuildError::Ends);
        }
        let first = self.problem.ends.len();
        let offset = self.problem.entries.len();
        let size = offset + items.len() + self.last_seen.len();
        if size >= CAPACITY || first + ends.len() >= CAPACITY {
            return Err(BuildError::TooLarge);
        }
        let has_empty = self.check_items(items, ends)?;

        let arrays = self.problem.edit();
        arrays.entries.extend(items.iter().map(|item| item.0));
        arrays
            .ends
            .extend(ends.iter().map(|end| (offset + end) as u32));

        // In most problems every option must be choosable, and they need not be read again.
        if has_empty || self.has_closed_item || arrays.items.iter().any(|item| !item.primary) {
            list_unchoosable(arrays, first);
        }
        Ok(())
    }

    /// Checks that some options name only known items, and none twice. Tells whether one of those
    /// options is empty.
    fn check_items(&mut self, items: &[ItemId], ends: &[usize]) -> Result<bool, BuildError> {
        let last_seen = &mut self.last_seen[..];
        let mut stamp = self.stamp;
        self.stamp += ends.len() as u64;

        let mut start = 0;
        let mut has_empty = false;
        for &end in ends {
            stamp += 1;
            has_empty |= start == end;
            for &item in &items[start..end] {
                let Some(seen) = last_seen.get_mut(item.index()) else {
                    return Err(BuildError::UnknownItem(item));
                };
                if *seen == stamp {
                    return Err(BuildError::RepeatedItem(item));
                }
                *seen = stamp;
            }
            start = end;
        }
        Ok(has_empty)
    }

    /// Appends the entries of one option, and tells whether any is primary.
    #[inline]
    fn append(&mut self, new: impl Iterator<Item = Entry>) -> Result<bool, BuildError> {
        let Arrays {
            items,
            entries,
            colours,
            amounts,
            ends,
            ..
        } = self.problem.edit();
        let start = entries.len();
        self.stamp += 1;
        let stamp = self.stamp;
        let last_seen = &mut self.last_seen[..];

        // The first item that is unknown or repeated.
        let mut faulty = None;
        // All this is done within `extend`, because that loop is unrolled for an array of entries.
        entries.extend(new.enumerate().map(|(at, entry)| {
            if entry.colour.is_some() {
                colours.resize(start + at, None);
                colours.push(entry.colour);
            }
            if entry.amount != 1 {
                amounts.resize(start + at, 1);
                amounts.push(entry.amount);
            }
            match last_seen.get_mut(entry.item.index()) {
                Some(seen) if *seen != stamp => *seen = stamp,
                _ => {
                    faulty.get_or_insert(entry.item);
                }
            }
            entry.item.0
        }));
        match faulty {
            Some(item) if item.index() < items.len() => return Err(BuildError::RepeatedItem(item)),
            Some(item) => return Err(BuildError::UnknownItem(item)),
            None => {}
        }

        let is_primary = |at: usize| items[entries[at] as usize].primary;
        for at in start..colours.len() {
            if colours[at].is_some() && is_primary(at) {
                return Err(BuildError::ColouredPrimary(ItemId(entries[at])));
            }
        }
        for at in start..amounts.len() {
            if amounts[at] == 0 || (amounts[at] > 1 && !is_primary(at)) {
                return Err(BuildError::Amount(ItemId(entries[at])));
            }
        }
        if entries.len() + items.len() >= CAPACITY || ends.len() >= CAPACITY {
            return Err(BuildError::TooLarge);
        }
        Ok((start..entries.len()).any(is_primary))
    }

    /// Sets what an option costs. Only a search for the cheapest solutions, which `dlx-solver` has,
    /// looks at costs.
    ///
    /// # Errors
    /// If the option is unknown.
    pub fn set_cost(&mut self, option: OptionId, cost: u64) -> Result<(), BuildError> {
        self.set_signed_cost(option, cost.into())
    }

    /// Sets a cost that may be negative.
    ///
    /// # Errors
    /// If the option is unknown, or the cost is 2^64 or more from 0.
    pub fn set_signed_cost(&mut self, option: OptionId, cost: i128) -> Result<(), BuildError> {
        let Arrays { ends, costs, .. } = self.problem.edit();
        if option.index() >= ends.len() {
            return Err(BuildError::UnknownOption(option));
        }
        check_cost(cost)?;
        costs.resize(costs.len().max(option.index() + 1), 0);
        costs[option.index()] = cost;
        Ok(())
    }

    /// Sets what every solution costs, beside its options and its penalties.
    ///
    /// # Errors
    /// If that is 2^64 or more from 0.
    pub fn set_constant_cost(&mut self, cost: i128) -> Result<(), BuildError> {
        check_cost(cost)?;
        self.problem.edit().constant = cost;
        Ok(())
    }

    /// Sets how soon the search branches on an item. Forced moves come first all the same.
    ///
    /// # Errors
    /// If the item is unknown.
    pub fn set_priority(&mut self, item: ItemId, priority: Priority) -> Result<(), BuildError> {
        let Some(known) = self.problem.edit().items.get_mut(item.index()) else {
            return Err(BuildError::UnknownItem(item));
        };
        known.priority = priority;
        Ok(())
    }

    /// The penalty of each soft side, in the order of the items, with the lower side first. It is
    /// for a reader that learns the unit of its costs only at the end.
    #[inline]
    pub fn penalties_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        let soft = self.problem.edit().soft.iter_mut().flatten();
        soft.flat_map(|bounds| [&mut bounds.short, &mut bounds.over])
            .flatten()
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

/// Lists the options, from number `first` on, that no solution can hold.
fn list_unchoosable(arrays: &mut Arrays, first: usize) {
    for option in (first..arrays.ends.len()).map(OptionId::new) {
        let is_primary = |&item: &u32| arrays.items[item as usize].primary;
        let has_primary = arrays.row(option.0).iter().any(is_primary);
        if !has_primary {
            arrays.unchoosable.push(option);
        }
        if arrays.is_oversized(option.0) {
            arrays.oversized.push(option);
        }
    }
}

/// Refuses a cost that needs more than 64 bits beside its sign.
fn check_cost(cost: i128) -> Result<(), BuildError> {
    if cost.unsigned_abs() >= 1 << 64 {
        return Err(BuildError::Cost);
    }
    Ok(())
}

impl Problem {
    /// Reopens the problem, to add to it or to [`clear`](Builder::clear) it and reuse its memory.
    pub fn into_builder(self) -> Builder {
        let has_closed_item = self.items.iter().any(|item| item.hi == 0);
        Builder {
            last_seen: vec![0; self.items.len()],
            problem: self,
            stamp: 0,
            has_closed_item,
        }
    }
}
