//! The immutable problem, and the identifiers that go with it.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::identity::Identity;

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The identifier with this number, counted from 0 in the order of adding.
            ///
            /// A number too large for any problem gives an identifier that every problem refuses.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(if index < u32::MAX as usize { index as u32 } else { u32::MAX })
            }

            /// Its number, counted from 0 in the order of adding.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

index_type! {
    /// An item (a column): something to be covered.
    ItemId
}
index_type! {
    /// An option (a row): a set of items that a solution may take.
    OptionId
}

impl ItemId {
    /// A use of this secondary item that gets along with other uses of the same colour.
    #[inline]
    pub const fn coloured(self, colour: u32) -> Entry {
        Entry { item: self, colour: Some(colour) }
    }
}

/// One item of an option, with its colour if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Entry {
    /// The item.
    pub item: ItemId,
    /// The colour that the option gives it.
    pub colour: Option<u32>,
}

impl From<ItemId> for Entry {
    #[inline]
    fn from(item: ItemId) -> Self {
        Self { item, colour: None }
    }
}

/// How soon the search should branch on an item. It never changes the set of solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// Before every other item.
    First,
    /// When it looks best.
    #[default]
    Normal,
    /// After every other item.
    Last,
}

/// What a problem knows of an item. A secondary item has the bounds 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub lo: u32,
    pub hi: u32,
    pub primary: bool,
    pub priority: Priority,
}

/// An exact-cover problem, made by a [`Builder`](crate::Builder).
///
/// It is immutable, so any number of searches on any number of threads can share it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    pub(crate) items: Vec<Item>,
    /// The items of every option, end to end.
    pub(crate) entries: Vec<u32>,
    /// Where each option ends in `entries`.
    pub(crate) ends: Vec<u32>,
    /// The colour of each entry; it stops after the last coloured one.
    pub(crate) colours: Vec<Option<u32>>,
    /// The cost of each option; it stops after the last one given.
    pub(crate) costs: Vec<u64>,
    pub(crate) unchoosable: Vec<OptionId>,
    pub(crate) identity: Identity,
}

impl Problem {
    /// The number of items, primary and secondary.
    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.ends.len()
    }

    /// The summed length of the options.
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// Every item, in order.
    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        (0..self.items.len() as u32).map(ItemId)
    }

    /// Every option, in order.
    pub fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + Clone + use<> {
        (0..self.ends.len() as u32).map(OptionId)
    }

    /// How often a primary item must be covered; `None` for a secondary item.
    ///
    /// # Panics
    /// If the item is not of this problem.
    pub fn multiplicity(&self, item: ItemId) -> Option<RangeInclusive<u32>> {
        let item = self.items[item.index()];
        item.primary.then_some(item.lo..=item.hi)
    }

    /// The entries of an option, in the order they were given.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn entries(&self, option: OptionId) -> impl ExactSizeIterator<Item = Entry> + Clone + '_ {
        self.span(option.0).map(|at| Entry { item: ItemId(self.entries[at]), colour: self.colour(at) })
    }

    /// The cost of an option: 0 unless one was set.
    pub fn cost(&self, option: OptionId) -> u64 {
        self.costs.get(option.index()).copied().unwrap_or(0)
    }

    /// The options that have no primary item, in order. They are never chosen.
    pub fn unchoosable_options(&self) -> &[OptionId] {
        &self.unchoosable
    }

    /// The primary items that must be covered but are in no option.
    pub fn uncoverable_items(&self) -> Vec<ItemId> {
        let uses = self.uses();
        let bare = |item: &ItemId| self.items[item.index()].lo > 0 && uses[item.index()] == 0;
        self.items().filter(bare).collect()
    }

    /// Its items and entries together.
    pub(crate) fn size(&self) -> u64 {
        (self.entries.len() + self.items.len()) as u64
    }

    /// The way in for every change, so that no engine takes the changed problem for the one that it holds.
    #[inline]
    pub(crate) fn edit(&mut self) -> &mut Self {
        self.identity = Identity::default();
        self
    }

    #[inline]
    pub(crate) fn span(&self, option: u32) -> Range<usize> {
        let start = option.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        reading!((self.ends[option as usize] - start) as usize);
        start as usize..self.ends[option as usize] as usize
    }

    #[inline]
    pub(crate) fn row(&self, option: u32) -> &[u32] {
        &self.entries[self.span(option)]
    }

    #[inline]
    pub(crate) fn colour(&self, entry: usize) -> Option<u32> {
        self.colours.get(entry).copied().flatten()
    }

    pub(crate) fn is_choosable(&self, option: u32) -> bool {
        self.unchoosable.binary_search(&OptionId(option)).is_err()
    }

    /// In how many options each item is.
    pub(crate) fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.items.len()];
        for &item in &self.entries {
            uses[item as usize] += 1;
        }
        uses
    }
}
