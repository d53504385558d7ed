//! Which item to branch on: the required one with the fewest options to spare.

use super::Links;
use super::amounts::Amounts;
use super::events::Observer;
use crate::reached;

impl<O: Observer, A: Amounts> Links<O, A> {
    /// How many options an item has beyond those it needs, counted in its largest amount. With none to spare, its first is forced.
    #[inline(always)]
    pub(super) fn slack(&self, item: u32) -> i64 {
        let spare = self.supply(item) - self.items[item as usize].need;
        if spare > 0 && self.largest(item) > 1 {
            spare / self.largest(item)
        } else {
            spare
        }
    }

    pub(super) fn is_windowed(&self) -> bool {
        self.window < self.items.len()
    }

    /// Remembers the items that lost their slack when the options of `item` were hidden.
    #[inline(never)]
    pub(super) fn note_shortages(&mut self, item: u32) {
        reached!("windowed scan");
        let mut urgent = std::mem::take(&mut self.urgent);
        for node in self.column(item) {
            let mut other = self.nodes[node as usize];
            while other.right != node {
                other = self.nodes[other.right as usize];
                if self.slack(other.item) <= 0 && self.items[other.item as usize].need > 0 {
                    urgent.push(other.item);
                }
            }
        }
        self.urgent = urgent;
    }

    /// The required item with the least slack, minding priorities unless it has none.
    #[inline(always)]
    pub(super) fn scan(&mut self) -> Option<u32> {
        while let Some(item) = self.urgent.pop() {
            if self.items[item as usize].need > 0 && self.slack(item) <= 0 {
                return Some(item);
            }
        }
        // With a window, the urgent list has the forced moves, and nothing else beats two ways.
        let good_enough = i64::from(self.is_windowed());
        let mut best = None;
        let mut least = i64::MAX;
        let mut seen = 0;
        for item in self.required().take(self.window) {
            let slack = self.slack(item);
            let rank = (self.items[item as usize].priority as i64) << 32;
            let score = if slack > 0 { rank + slack } else { slack };
            seen += 1;
            if score < least {
                best = Some(item);
                least = score;
                if slack <= good_enough {
                    break;
                }
            }
        }
        self.meter.work += 5 * seen;
        best
    }

    /// The first option of an item.
    pub(super) fn top(&self, item: u32) -> u32 {
        self.owners[self.nodes[item as usize].down as usize]
    }
}
