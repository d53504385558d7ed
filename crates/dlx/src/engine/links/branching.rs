//! Which item to branch on: the required one with the fewest options to spare.

use super::Links;
use super::events::Observer;

impl<O: Observer> Links<O> {
    /// How many options an item has beyond those it needs.
    pub(super) fn slack(&self, item: u32) -> i64 {
        i64::from(self.lengths[item as usize]) - self.items[item as usize].need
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
        let (mut best, mut least, mut seen) = (None, i64::MAX, 0);
        for item in self.required().take(self.window) {
            let slack = self.slack(item);
            let rank = (self.items[item as usize].priority as i64) << 32;
            let score = if slack > 0 { rank + slack } else { slack };
            seen += 1;
            if score < least {
                (best, least) = (Some(item), score);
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
