//! The immutable problem, and the identifiers that go with it.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::bounds::Bounds;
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
        Entry { item: self, colour: Some(colour), amount: 1 }
    }

    /// A use of this primary item that counts so many times, as a shift counts its hours towards a contract.
    #[inline]
    pub const fn times(self, amount: u32) -> Entry {
        Entry { item: self, colour: None, amount }
    }
}

/// One item of an option, with its colour or its amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Entry {
    /// The item.
    pub item: ItemId,
    /// The colour that the option gives it.
    pub colour: Option<u32>,
    /// How many times the option covers it.
    pub amount: u32,
}

impl From<ItemId> for Entry {
    #[inline]
    fn from(item: ItemId) -> Self {
        item.times(1)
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

/// The upper bound of an item that has none. No sum of amounts reaches it.
pub(crate) const OPEN: u64 = i64::MAX as u64;

/// What a search knows of an item: the bounds that it must keep, which for a secondary item are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub lo: u32,
    pub hi: u64,
    pub primary: bool,
    pub priority: Priority,
}

impl Item {
    /// A primary item whose soft sides are no rules.
    #[inline]
    pub fn primary(Bounds { lo, hi, short, over }: Bounds) -> Self {
        let hi = hi.filter(|_| over.is_none()).map_or(OPEN, u64::from);
        Self { lo: if short.is_some() { 0 } else { lo }, hi, primary: true, priority: Priority::Normal }
    }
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
    /// The amount of each entry; it stops after the last that is not 1.
    pub(crate) amounts: Vec<u32>,
    /// The bounds of each item that has a soft one; it stops after the last of those.
    pub(crate) soft: Vec<Option<Bounds>>,
    /// Whether those may be broken. If not, `items` has them as rules, and the search never sees their penalties.
    pub(crate) is_relaxed: bool,
    /// The cost of each option; it stops after the last one given. Every solution costs `constant` more.
    pub(crate) costs: Vec<i128>,
    pub(crate) constant: i128,
    /// The options that have no primary item, and those with an amount above its item's upper bound.
    pub(crate) unchoosable: Vec<OptionId>,
    pub(crate) oversized: Vec<OptionId>,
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

    /// How often a primary item must be covered; `None` for a secondary item. An open side reads as `u32::MAX`. In a
    /// [relaxed](Self::relaxed) problem a soft side reads as an open one, and [`bounds`](Self::bounds) has the whole.
    ///
    /// # Panics
    /// If the item is not of this problem.
    pub fn multiplicity(&self, item: ItemId) -> Option<RangeInclusive<u32>> {
        let item = self.items[item.index()];
        item.primary.then_some(item.lo..=item.hi.try_into().unwrap_or(u32::MAX))
    }

    /// The bounds of a primary item, soft or hard; `None` for a secondary item. They have no penalty unless they [are soft](Bounds::is_soft).
    ///
    /// # Panics
    /// If the item is not of this problem.
    pub fn bounds(&self, item: ItemId) -> Option<Bounds> {
        self.soft(item.0).or(self.rule(item))
    }

    /// The bounds that a search keeps a primary item within.
    pub(crate) fn rule(&self, item: ItemId) -> Option<Bounds> {
        let Item { lo, hi, primary, .. } = self.items[item.index()];
        primary.then_some(Bounds { hi: hi.try_into().ok(), ..Bounds::at_least(lo) })
    }

    /// The items that have a soft bound, in order.
    pub fn soft_items(&self) -> impl Iterator<Item = (ItemId, Bounds)> + '_ {
        self.items().zip(&self.soft).filter_map(|(item, &bounds)| Some((item, bounds?)))
    }

    /// The same problem with every bound hard, so that not even the cheapest solution may break one.
    #[must_use]
    pub fn hardened(mut self) -> Self {
        self.set_relaxed(false);
        self.soft.clear();
        self
    }

    /// The same problem, in which a soft bound is no rule for any query. This is the problem that
    /// [`optimise`](crate::Solver::optimise) searches.
    ///
    /// ```
    /// let mut builder = dlx_solver::Builder::new();
    /// let shift = builder.primary_with(dlx_solver::Bounds::exactly(1).short(50))?;
    /// builder.option([shift])?;
    /// let problem = builder.build();
    /// assert_eq!(problem.count(), 1);
    /// assert_eq!(problem.relaxed().count(), 2);
    /// # Ok::<(), dlx_solver::BuildError>(())
    /// ```
    #[must_use]
    pub fn relaxed(mut self) -> Self {
        self.set_relaxed(true);
        self
    }

    /// Whether it has soft bounds, and is not [relaxed](Self::relaxed). Only the search for the cheapest then breaks them.
    pub fn keeps_soft_bounds(&self) -> bool {
        !self.is_relaxed && !self.soft.is_empty()
    }

    /// Like [`relaxed`](Self::relaxed), with a copy only where that makes a difference.
    pub(crate) fn to_relaxed(&self) -> Cow<'_, Self> {
        if self.keeps_soft_bounds() { Cow::Owned(self.clone().relaxed()) } else { Cow::Borrowed(self) }
    }

    fn set_relaxed(&mut self, is_relaxed: bool) {
        if self.soft.is_empty() {
            return;
        }
        self.edit().is_relaxed = is_relaxed;
        for (bounds, item) in self.soft.iter().zip(&mut self.items) {
            if let Some(bounds) = bounds {
                let rule = if is_relaxed { *bounds } else { bounds.hard() };
                *item = Item { priority: item.priority, ..Item::primary(rule) };
            }
        }
        self.oversized = self.options().filter(|option| self.is_oversized(option.0)).collect();
    }

    /// The entries of an option, in the order they were given.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn entries(&self, option: OptionId) -> impl ExactSizeIterator<Item = Entry> + Clone + '_ {
        self.span(option.0).map(|at| Entry {
            item: ItemId(self.entries[at]),
            colour: self.colour(at),
            amount: self.amount(at),
        })
    }

    /// The cost of an option: 0 unless one was set, and also if that is [negative](Self::signed_cost).
    pub fn cost(&self, option: OptionId) -> u64 {
        self.signed_cost(option).try_into().unwrap_or(0)
    }

    /// The cost of an option, with its sign.
    pub fn signed_cost(&self, option: OptionId) -> i128 {
        self.costs.get(option.index()).copied().unwrap_or(0)
    }

    /// What every solution costs, beside its options and its penalties.
    pub fn constant_cost(&self) -> i128 {
        self.constant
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

    #[inline]
    pub(crate) fn amount(&self, entry: usize) -> u32 {
        self.amounts.get(entry).copied().unwrap_or(1)
    }

    #[inline]
    pub(crate) fn soft(&self, item: u32) -> Option<Bounds> {
        self.soft.get(item as usize).copied().flatten()
    }

    pub(super) fn is_oversized(&self, option: u32) -> bool {
        self.entries(OptionId(option)).any(|it| u64::from(it.amount) > self.items[it.item.index()].hi)
    }

    pub(crate) fn is_choosable(&self, option: u32) -> bool {
        [&self.unchoosable, &self.oversized].iter().all(|out| out.binary_search(&OptionId(option)).is_err())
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
