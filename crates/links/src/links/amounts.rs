//! Amounts. An item's options then supply the sum of their amounts, not just their number.
//!
//! Its ring has the largest amount on top. So the top option is the first to become too large for the room that is left, and
//! the first that the item cannot do without.

use std::cmp::Reverse;

use super::Links;
use super::events::Observer;
use crate::engine::Steps;
use crate::problem::Problem;
use crate::reached;

/// What the rings know of amounts. A problem that has none gets `()`, for which that compiles to nothing.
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
        self.sums()
            .map_or(1, |sums| sums.amounts[node as usize].into())
    }

    /// Notes that a node has left the ring of its item, with a sign of -1, or has come back.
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
        self.amounts
            .sums()
            .map_or(self.lengths[item as usize].into(), |sums| {
                sums.supplies[item as usize]
            })
    }

    /// The amount of an item's first option.
    #[inline(always)]
    pub(super) fn largest(&self, item: u32) -> i64 {
        self.amounts.of(self.nodes[item as usize].down)
    }

    /// Excludes the options that no longer fit beside the one with these nodes.
    #[inline(always)]
    pub(super) fn trim(&mut self, first: u32, last: u32) {
        if self.amounts.sums().is_none() {
            return;
        }
        for node in first..=last {
            let item = self.nodes[node as usize].item;
            while (1..self.largest(item)).contains(&self.items[item as usize].room) {
                reached!("amount too large");
                self.exclude(self.top(item));
            }
        }
    }

    /// Puts the largest amounts on top, once the problem is loaded.
    pub(super) fn sort_rings(&mut self, problem: &Problem) {
        for item in (0..problem.item_count() as u32).take_while(|_| !problem.amounts.is_empty()) {
            let mut column = Vec::from_iter(self.column(item));
            column.sort_by_key(|&node| Reverse(self.amounts.of(node)));
            let ring = std::iter::once(item).chain(column.iter().copied());
            for (upper, lower) in ring.zip(column.iter().copied().chain([item])) {
                (
                    self.nodes[upper as usize].down,
                    self.nodes[lower as usize].up,
                ) = (lower, upper);
            }
        }
    }
}
