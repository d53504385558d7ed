//! A problem as flat arrays, which is how an engine reads it.

use std::ops::Range;

use super::bounds::Bounds;
use super::ids::{ItemId, OptionId, Priority};
use crate::reading;

/// The upper bound of an item that has none. No sum of amounts reaches it.
pub const OPEN: u64 = i64::MAX as u64;

/// What a search knows of an item: the bounds that it must keep, which for a secondary item are 0
/// and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// The least number of times that it is covered.
    pub lo: u32,
    /// The most, or [`OPEN`].
    pub hi: u64,
    /// Whether it is primary.
    pub primary: bool,
    /// How soon to branch on it.
    pub priority: Priority,
}

impl Item {
    /// A primary item with these bounds. A soft side is left open, since the search may break it.
    #[inline]
    pub fn primary(bounds: Bounds) -> Self {
        let lo = if bounds.short.is_some() { 0 } else { bounds.lo };
        let hi = match bounds.hi {
            Some(hi) if bounds.over.is_none() => hi.into(),
            _ => OPEN,
        };
        Self {
            lo,
            hi,
            primary: true,
            priority: Priority::Normal,
        }
    }
}

/// What a [`Problem`](crate::Problem) holds. It lends these through `Deref`, so an engine can read
/// them and nobody can change them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrays {
    /// Each item.
    pub items: Vec<Item>,
    /// The items of every option, end to end.
    pub entries: Vec<u32>,
    /// Where each option ends in `entries`.
    pub ends: Vec<u32>,
    /// The colour of each entry; it stops after the last coloured one.
    pub colours: Vec<Option<u32>>,
    /// The amount of each entry; it stops after the last that is not 1.
    pub amounts: Vec<u32>,
    /// The bounds of each item that has a soft one; it stops after the last of those.
    pub soft: Vec<Option<Bounds>>,
    /// Whether the soft bounds may be broken. If not, `items` has them as rules, and the search
    /// never sees their penalties.
    pub is_relaxed: bool,
    /// The cost of each option; it stops after the last one given.
    pub costs: Vec<i128>,
    /// What every solution costs, beside its options and its penalties.
    pub constant: i128,
    /// The options that have no primary item.
    pub unchoosable: Vec<OptionId>,
    /// The options that have an amount above its item's upper bound.
    pub oversized: Vec<OptionId>,
}

impl Arrays {
    /// The number of its items and entries together.
    #[inline]
    pub fn size(&self) -> u64 {
        (self.entries.len() + self.items.len()) as u64
    }

    /// Where an option lies in [`entries`](Self::entries).
    #[inline]
    pub fn span(&self, option: u32) -> Range<usize> {
        let option = option as usize;
        let start = if option == 0 {
            0
        } else {
            self.ends[option - 1]
        };
        let end = self.ends[option];
        reading!((end - start) as usize);
        start as usize..end as usize
    }

    /// The items of an option.
    #[inline]
    pub fn row(&self, option: u32) -> &[u32] {
        &self.entries[self.span(option)]
    }

    /// The colour of an entry.
    #[inline]
    pub fn colour(&self, entry: usize) -> Option<u32> {
        self.colours.get(entry).copied().flatten()
    }

    /// The amount of an entry.
    #[inline]
    pub fn amount(&self, entry: usize) -> u32 {
        self.amounts.get(entry).copied().unwrap_or(1)
    }

    /// The bounds of an item, if a side of them is soft.
    #[inline]
    pub fn soft(&self, item: u32) -> Option<Bounds> {
        self.soft.get(item as usize).copied().flatten()
    }

    /// The bounds that a search keeps a primary item within.
    #[inline]
    pub fn rule(&self, item: ItemId) -> Option<Bounds> {
        let Item {
            lo, hi, primary, ..
        } = self.items[item.index()];
        primary.then_some(Bounds {
            hi: hi.try_into().ok(),
            ..Bounds::at_least(lo)
        })
    }

    /// Whether an option has a primary item, and no amount that is too large.
    #[inline]
    pub fn is_choosable(&self, option: u32) -> bool {
        let option = OptionId(option);
        self.unchoosable.binary_search(&option).is_err()
            && self.oversized.binary_search(&option).is_err()
    }

    /// The options that are [choosable](Self::is_choosable), in order.
    #[inline]
    pub fn choosable_options(&self) -> Vec<u32> {
        (0..self.ends.len() as u32)
            .filter(|&option| self.is_choosable(option))
            .collect()
    }

    /// Whether an option by itself covers some item more often than that allows.
    pub(super) fn is_oversized(&self, option: u32) -> bool {
        self.span(option).any(|entry| {
            let item = self.entries[entry];
            u64::from(self.amount(entry)) > self.items[item as usize].hi
        })
    }

    /// For each item, the number of options that have it.
    #[inline]
    pub fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.items.len()];
        for &item in &self.entries {
            uses[item as usize] += 1;
        }
        uses
    }
}
