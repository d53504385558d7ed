//! Building a problem, and refusing a malformed one.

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
    /// For each item, the last call of `option` that named it.
    last_seen: Vec<u64>,
    calls: u64,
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
        let Arrays {
            items,
            entries,
            ends,
            colours,
            amounts,
            soft,
            costs,
            constant,
            unchoosable,
            oversized,
            ..
        } = self.problem.edit();
        items.clear();
        entries.clear();
        ends.clear();
        colours.clear();
        costs.clear();
        amounts.clear();
        soft.clear();
        unchoosable.clear();
        oversized.clear();
        *constant = 0;
        self.problem.edit().is_relaxed = false;
        self.has_closed_item = false;
        self.last_seen.clear();
    }

    /// Adds an item that must be covered exactly once.
    #[inline]
    pub fn primary(&mut self) -> ItemId {
        self.item(Item::primary(Bounds::exactly(1)))
    }

    /// Adds so many items that must be covered exactly once, and gives them in order.
    pub fn primaries(
        &mut self,
        count: usize,
    ) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        let items = self.last_seen.len()..self.last_seen.len() + count;
        self.problem
            .edit()
            .items
            .resize(items.end, Item::primary(Bounds::exactly(1)));
        self.last_seen.resize(items.end, 0);
        items.map(ItemId::new)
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
        if let Some(hi) = bounds.hi.filter(|&hi| hi < bounds.lo) {
            return Err(BuildError::Multiplicity { lo: bounds.lo, hi });
        }
        if bounds.is_soft() {
            self.problem.edit().soft.resize(self.last_seen.len(), None);
            self.problem.edit().soft.push(Some(bounds));
        }
        self.has_closed_item |= bounds.hi == Some(0);
        let rule = if self.problem.is_relaxed && bounds.is_soft() {
            bounds
        } else {
            bounds.hard()
        };
        Ok(self.item(Item::primary(rule)))
    }

    /// Adds an item that may be covered once, or any number of times in one colour.
    #[inline]
    pub fn secondary(&mut self) -> ItemId {
        self.item(Item {
            primary: false,
            ..Item::primary(Bounds::at_most(1))
        })
    }

    #[inline]
    fn item(&mut self, item: Item) -> ItemId {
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
    /// If an item is unknown or repeated, a primary item has a colour, a secondary one has an amount, or an amount is 0.
    #[inline]
    pub fn option<I>(&mut self, entries: I) -> Result<OptionId, BuildError>
    where
        I: IntoIterator<Item: Into<Entry>>,
    {
        let start = self.problem.entries.len();
        let id = OptionId::new(self.problem.ends.len());
        match self.append(entries.into_iter().map(Into::into)) {
            Ok(has_primary) => {
                let end = self.problem.entries.len() as u32;
                self.problem.edit().ends.push(end);
                if !has_primary {
                    self.problem.edit().unchoosable.push(id);
                }
                if (self.problem.amounts.len() > start || self.has_closed_item)
                    && self.problem.is_oversized(id.0)
                {
                    self.problem.edit().oversized.push(id);
                }
                Ok(id)
            }
            Err(error) => {
                self.problem.edit().entries.truncate(start);
                self.problem.edit().colours.truncate(start);
                self.problem.edit().amounts.truncate(start);
                Err(error)
            }
        }
    }

    /// Adds many options at once, with no colours or amounts, faster than [`option`](Self::option) does. `items` has them end to
    /// end, as the rows of a sparse matrix, and `ends` says where each ends.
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
    /// As [`option`](Self::option), or if `ends` does not rise to the length of `items`. None of the options is then added.
    pub fn options(&mut self, items: &[ItemId], ends: &[usize]) -> Result<(), BuildError> {
        let first = self.problem.ends.len();
        let offset = self.problem.entries.len();
        if ends.last().unwrap_or(&0) != &items.len() || !ends.is_sorted() {
            return Err(BuildError::Ends);
        } else if (offset + items.len() + self.last_seen.len()).max(first + ends.len()) >= CAPACITY
        {
            return Err(BuildError::TooLarge);
        }
        let last_seen = &mut self.last_seen[..];
        let mut call = self.calls;
        let mut start = 0;
        let mut has_empty = false;
        self.calls += ends.len() as u64;
        for &end in ends {
            call += 1;
            has_empty |= start == end;
            for &item in &items[start..end] {
                let seen = last_seen
                    .get_mut(item.index())
                    .ok_or(BuildError::UnknownItem(item))?;
                if std::mem::replace(seen, call) == call {
                    return Err(BuildError::RepeatedItem(item));
                }
            }
            start = end;
        }
        let problem = self.problem.edit();
        problem.entries.extend(items.iter().map(|item| item.0));
        problem
            .ends
            .extend(ends.iter().map(|end| (offset + end) as u32));
        if has_empty || self.has_closed_item || !problem.items.iter().all(|item| item.primary) {
            for option in (first..problem.ends.len()).map(OptionId::new) {
                let has_primary = problem
                    .row(option.0)
                    .iter()
                    .any(|&item| problem.items[item as usize].primary);
                if !has_primary {
                    problem.unchoosable.push(option);
                }
                if problem.is_oversized(option.0) {
                    problem.oversized.push(option);
                }
            }
        }
        Ok(())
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
        self.calls += 1;
        let start = entries.len();
        let call = self.calls;
        let last_seen = &mut self.last_seen[..];
        // The check is part of this loop because that is unrolled for an array of entries.
        let mut fault = None;
        entries.extend(new.enumerate().map(
            |(
                at,
                Entry {
                    item,
                    colour,
                    amount,
                },
            )| {
                if colour.is_some() {
                    colours.resize(start + at, None);
                    colours.push(colour);
                }
                if amount != 1 {
                    amounts.resize(start + at, 1);
                    amounts.push(amount);
                }
                if last_seen
                    .get_mut(item.index())
                    .is_none_or(|seen| std::mem::replace(seen, call) == call)
                {
                    fault.get_or_insert(item);
                }
                item.0
            },
        ));
        match fault {
            Some(item) if item.index() < items.len() => return Err(BuildError::RepeatedItem(item)),
            Some(item) => return Err(BuildError::UnknownItem(item)),
            None => {}
        }
        let is_primary = |at: &usize| items[entries[*at] as usize].primary;
        if let Some(at) = (start..colours.len())
            .filter(|&at| colours[at].is_some())
            .find(is_primary)
        {
            return Err(BuildError::ColouredPrimary(ItemId(entries[at])));
        }
        if let Some(at) = (start..amounts.len())
            .find(|at| amounts[*at] != 1 && (amounts[*at] == 0 || !is_primary(at)))
        {
            return Err(BuildError::Amount(ItemId(entries[at])));
        }
        let has_primary = (start..entries.len()).any(|at| is_primary(&at));
        if (entries.len() + items.len()).max(ends.len()) >= CAPACITY {
            return Err(BuildError::TooLarge);
        }
        Ok(has_primary)
    }

    /// Sets what an option costs. Only a search for the cheapest solutions, which `dlx-solver` has, looks at costs.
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
        let cost = narrow(cost)?;
        costs.resize(costs.len().max(option.index() + 1), 0);
        costs[option.index()] = cost;
        Ok(())
    }

    /// Sets what every solution costs, beside its options and its penalties.
    ///
    /// # Errors
    /// If that is 2^64 or more from 0.
    pub fn set_constant_cost(&mut self, cost: i128) -> Result<(), BuildError> {
        narrow(cost).map(|cost| self.problem.edit().constant = cost)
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

    /// The penalty of each soft side, in the order of the items, with the lower side first. It is for a reader that learns the unit of
    /// its costs only at the end.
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

fn narrow(cost: i128) -> Result<i128, BuildError> {
    if cost.unsigned_abs() < 1 << 64 {
        Ok(cost)
    } else {
        Err(BuildError::Cost)
    }
}

impl Problem {
    /// Reopens the problem, to add to it or to [`clear`](Builder::clear) it and reuse its memory.
    pub fn into_builder(self) -> Builder {
        let has_closed_item = self.items.iter().any(|item| item.hi == 0);
        Builder {
            last_seen: vec![0; self.items.len()],
            problem: self,
            calls: 0,
            has_closed_item,
        }
    }
}
