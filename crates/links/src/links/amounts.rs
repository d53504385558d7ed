//! Amounts: an option may cover an item several times, as a shift counts its hours towards a
//! contract.
//!
//! What an item's options can supply is then the sum of their amounts, not just their number. The
//! ring of an item has the largest amount on top. So the top option is the first to become too
//! large for the room that is left, and the first that the item cannot do without.

use std::cmp::Reverse;

use super::Links;
use super::events::Observer;
use crate::engine::Steps;
use crate::problem::Problem;
use crate::reached;

/// What the rings know of amounts. A problem that has none uses `()`, whose methods compile to
/// nothing.
pub trait Amounts: Default {
    /// The sums, if it keeps any.
    fn sums(&self) -> Option<&Sums> {
        None
    }

    /// The same, to be changed.
    fn sums_mut(&mut self) -> Option<&mut Sums> {
        None
    }

    /// The amount of a node.
    #[inline(always)]
    fn of(&self, node: u32) -> i64 {
        match self.sums() {
            Some(sums) => sums.amounts[node as usize].into(),
            None => 1,
        }
    }

    /// Updates the supply of an item. The sign is -1 when a node leaves its ring, and 1 when it
    /// comes back.
    #[inline(always)]
    fn shift(&mut self, item: u32, node: u32, sign: i64) {
        if let Some(Sums { amounts, supplies }) = self.sums_mut() {
            supplies[item as usize] += sign * i64::from(amounts[node as usize]);
        }
    }
}

/// The amount of each node, and the sum of those in each item's ring.
#[derive(Debug, Default)]
pub struct Sums {
    pub(super) amounts: Vec<u32>,
    pub(super) supplies: Vec<i64>,
}

impl Amounts for () {}

impl Amounts for Sums {
    #[inline(always)]
    fn sums(&self) -> Option<&Sums> {
        Some(self)
    }

    #[inline(always)]
    fn sums_mut(&mut self) -> Option<&mut Sums> {
        Some(self)
    }
}

impl<O: Observer, A: Amounts> Links<O, A> {
    /// How often the live options of an item could cover it.
    #[inline(always)]
    pub(super) fn supply(&self, item: u32) -> i64 {
        let length = self.lengths[item as usize];
        match self.amounts.sums() {
            Some(sums) => sums.supplies[item as usize],
            None => length.into(),
        }
    }

    /// The largest amount in an item's ring, which is that of its first option.
    #[inline(always)]
    pub(super) fn largest_amount(&self, item: u32) -> i64 {
        self.amounts.of(self.nodes[item as usize].down)
    }

    /// Excludes the options that no longer fit, now that the one with these nodes is chosen.
    #[inline(always)]
    pub(super) fn exclude_oversized(&mut self, first: u32, last: u32) {
        if self.amounts.sums().is_none() {
            return;
        }
        for node in first..=last {
            let item = self.nodes[node as usize].item;
            while self.has_oversized_option(item) {
                reached!("amount too large");
                self.exclude(self.first_option(item));
            }
        }
    }

    /// Whether an item has some room left, but too little for its first option.
    #[inline(always)]
    fn has_oversized_option(&self, item: u32) -> bool {
        let largest = self.largest_amount(item);
        let room = self.items[item as usize].room;
        0 < room && room < largest
    }

    /// Puts the largest amounts on top, once the problem is loaded.
    pub(super) fn sort_rings(&mut self, problem: &Problem) {
        if problem.amounts.is_empty() {
            return;
        }
        for item in 0..problem.item_count() as u32 {
            let mut column = Vec::from_iter(self.column(item));
            column.sort_by_key(|&node| Reverse(self.amounts.of(node)));

            // Thread the ring from the header, through the sorted nodes, and back to the header.
            let mut upper = item;
            for lower in column.into_iter().chain([item]) {
                self.nodes[upper as usize].down = lower;
                self.nodes[lower as usize].up = upper;
                upper = lower;
            }
        }
    }
}
