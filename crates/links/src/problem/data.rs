//! The finished problem, and what a caller can ask of it.

use std::borrow::Cow;
use std::num::NonZeroU64;
use std::ops::{Deref, RangeInclusive};

use super::arrays::{Arrays, Item};
use super::bounds::Bounds;
use super::identity::Identity;
use super::ids::{Entry, ItemId, OptionId};

/// An exact-cover problem, made by a [`Builder`](crate::Builder).
///
/// It is immutable, so any number of searches on any number of threads can share it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    arrays: Arrays,
    identity: Identity,
}

impl Deref for Problem {
    type Target = Arrays;

    #[inline]
    fn deref(&self) -> &Arrays {
        &self.arrays
    }
}

impl Problem {
    /// The number of items, primary and secondary.
    #[inline]
    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    /// The number of options.
    #[inline]
    pub fn option_count(&self) -> usize {
        self.ends.len()
    }

    /// The summed length of the options.
    #[inline]
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// Every item, in order.
    #[inline]
    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        (0..self.items.len() as u32).map(ItemId)
    }

    /// Every option, in order.
    #[inline]
    pub fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + Clone + use<> {
        (0..self.ends.len() as u32).map(OptionId)
    }

    /// How often a primary item must be covered; `None` for a secondary item. An open side reads as
    /// `u32::MAX`. In a [relaxed](Self::relaxed) problem a soft side reads as an open one, and
    /// [`bounds`](Self::bounds) has the whole.
    ///
    /// # Panics
    /// If the item is not of this problem.
    #[inline]
    pub fn multiplicity(&self, item: ItemId) -> Option<RangeInclusive<u32>> {
        let item = self.items[item.index()];
        let hi = item.hi.try_into().unwrap_or(u32::MAX);
        item.primary.then_some(item.lo..=hi)
    }

    /// The bounds of a primary item, soft or hard; `None` for a secondary item. They have no
    /// penalty unless they [are soft](Bounds::is_soft).
    ///
    /// # Panics
    /// If the item is not of this problem.
    #[inline]
    pub fn bounds(&self, item: ItemId) -> Option<Bounds> {
        self.soft(item.0).or(self.rule(item))
    }

    /// The items that have a soft bound, in order.
    #[inline]
    pub fn soft_items(&self) -> impl Iterator<Item = (ItemId, Bounds)> + '_ {
        self.items()
            .zip(&self.soft)
            .filter_map(|(item, &bounds)| Some((item, bounds?)))
    }

    /// The same problem with every bound hard, so that not even the cheapest solution may break
    /// one.
    #[must_use]
    #[inline]
    pub fn hardened(mut self) -> Self {
        self.set_relaxed(false);
        self.edit().soft.clear();
        self
    }

    /// The same problem, in which a soft bound is no rule for any query. This is the problem that a
    /// search for the cheapest solutions looks at.
    ///
    /// ```
    /// let mut builder = dlx_links::Builder::new();
    /// let shift = builder.primary_with(dlx_links::Bounds::exactly(1).short(50))?;
    /// builder.option([shift])?;
    /// let problem = builder.build();
    /// assert_eq!(dlx_links::Search::new(&problem)?.count(), 1);
    /// assert_eq!(dlx_links::Search::new(&problem.relaxed())?.count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn relaxed(mut self) -> Self {
        self.set_relaxed(true);
        self
    }

    /// Whether it has soft bounds, and is not [relaxed](Self::relaxed). Only the search for the
    /// cheapest then breaks them.
    #[inline]
    pub fn keeps_soft_bounds(&self) -> bool {
        !self.is_relaxed && !self.soft.is_empty()
    }

    /// Like [`relaxed`](Self::relaxed), with a copy only where that makes a difference.
    #[inline]
    pub fn to_relaxed(&self) -> Cow<'_, Self> {
        if self.keeps_soft_bounds() {
            Cow::Owned(self.clone().relaxed())
        } else {
            Cow::Borrowed(self)
        }
    }

    /// Leaves each soft side open for the search, or makes it a rule again.
    fn set_relaxed(&mut self, is_relaxed: bool) {
        if self.soft.is_empty() {
            return;
        }
        let arrays = self.edit();
        arrays.is_relaxed = is_relaxed;
        for (bounds, item) in arrays.soft.iter().zip(&mut arrays.items) {
            if let Some(bounds) = bounds {
                let rule = if is_relaxed { *bounds } else { bounds.hard() };
                *item = Item {
                    priority: item.priority,
                    ..Item::primary(rule)
                };
            }
        }

        // The upper bounds have changed, so other options may be too large for them.
        let oversized = self.options().filter(|option| self.is_oversized(option.0));
        self.edit().oversized = oversized.collect();
    }

    /// The entries of an option, in the order they were given.
    ///
    /// # Panics
    /// If the option is not of this problem.
    #[inline]
    pub fn entries(&self, option: OptionId) -> impl ExactSizeIterator<Item = Entry> + Clone + '_ {
        self.span(option.0).map(|at| Entry {
            item: ItemId(self.entries[at]),
            colour: self.colour(at),
            amount: self.amount(at),
        })
    }

    /// The cost of an option: 0 unless one was set, and also if that is
    /// [negative](Self::signed_cost).
    #[inline]
    pub fn cost(&self, option: OptionId) -> u64 {
        self.signed_cost(option).try_into().unwrap_or(0)
    }

    /// The cost of an option, with its sign.
    #[inline]
    pub fn signed_cost(&self, option: OptionId) -> i128 {
        self.costs.get(option.index()).copied().unwrap_or(0)
    }

    /// What every solution costs, beside its options and its penalties.
    #[inline]
    pub fn constant_cost(&self) -> i128 {
        self.constant
    }

    /// The options that have no primary item, in order. They are never chosen.
    #[inline]
    pub fn unchoosable_options(&self) -> &[OptionId] {
        &self.unchoosable
    }

    /// The primary items that must be covered but are in no option.
    #[inline]
    pub fn uncoverable_items(&self) -> Vec<ItemId> {
        let uses = self.uses();
        let is_uncoverable =
            |item: &ItemId| self.items[item.index()].lo > 0 && uses[item.index()] == 0;
        self.items().filter(is_uncoverable).collect()
    }

    /// The same problem with other costs: one for each option, and one for every solution.
    ///
    /// # Panics
    /// If there are more costs than options.
    #[must_use]
    #[inline]
    pub fn with_costs(mut self, costs: Vec<i128>, constant: i128) -> Self {
        assert!(
            costs.len() <= self.option_count(),
            "there is at most one cost for each option"
        );
        self.edit().costs = costs;
        self.edit().constant = constant;
        self
    }

    /// Sets how often a search must cover an item. With 0, the item is let off.
    ///
    /// # Panics
    /// If the item is not of this problem, or is secondary, or cannot be covered so often.
    #[inline]
    pub fn set_least(&mut self, item: ItemId, least: u32) {
        let item = &mut self.edit().items[item.index()];
        assert!(
            least == 0 || (item.primary && u64::from(least) <= item.hi),
            "the item cannot be covered so often"
        );
        item.lo = least;
    }

    /// A number that no other problem has, nor this one before or after a change. An engine that
    /// still holds the problem with that number need not load it again.
    pub fn identity(&self) -> NonZeroU64 {
        self.identity.get()
    }

    /// Opens the arrays for a change. The problem loses its identity, so that no engine mistakes it
    /// for the one that it holds.
    #[inline]
    pub(super) fn edit(&mut self) -> &mut Arrays {
        self.identity = Identity::default();
        &mut self.arrays
    }
}
