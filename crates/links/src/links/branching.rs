//! Which item to branch on: the required one with the fewest options to spare.
//!
//! Knuth calls this the MRV heuristic, for "minimum remaining values". It also finds dead ends and
//! forced moves, since those items have the fewest of all.
//!
//! A scan of all the items at every node would be too slow for a huge problem. There, the scan
//! looks only at a *window* of the first few. The dead ends and forced moves outside the window are
//! noted as they arise, in the *urgent* list.

use super::Links;
use super::amounts::Amounts;
use super::events::Observer;
use crate::reached;

/// The work of looking at one item in a scan.
const SCAN_WORK: u64 = 5;

impl<O: Observer, A: Amounts> Links<O, A> {
    /// How many options an item has beyond those that it needs, counted in its largest amount.
    ///
    /// Below 0, the item is a dead end. At 0, its first option is forced.
    #[inline(always)]
    pub(super) fn slack(&self, item: u32) -> i64 {
        let spare = self.supply(item) - self.items[item as usize].need;
        if spare > 0 && self.largest_amount(item) > 1 {
            spare / self.largest_amount(item)
        } else {
            spare
        }
    }

    /// Whether a scan may miss some items.
    pub(super) fn is_windowed(&self) -> bool {
        self.window < self.items.len()
    }

    /// Lists as urgent the items that lost their slack when the options of `item` were hidden.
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

    /// The required item with the least slack. Dead ends and forced moves come first, and among the
    /// other items a priority counts for more than the slack.
    #[inline(always)]
    pub(super) fn best_item(&mut self) -> Option<u32> {
        while let Some(item) = self.urgent.pop() {
            if self.items[item as usize].need > 0 && self.slack(item) <= 0 {
                return Some(item);
            }
        }

        // The scan stops at a forced move. With a window, the urgent list has had all of those, so
        // nothing can beat a slack of 1.
        let good_enough = if self.is_windowed() { 1 } else { 0 };
        let mut best = None;
        let mut best_score = i64::MAX;
        let mut seen = 0;
        for item in self.required().take(self.window) {
            let slack = self.slack(item);
            // The priority goes in the high half of the score, above any slack.
            let rank = (self.items[item as usize].priority as i64) << 32;
            let score = if slack > 0 { rank + slack } else { slack };
            seen += 1;
            if score < best_score {
                best = Some(item);
                best_score = score;
                if slack <= good_enough {
                    break;
                }
            }
        }
        self.meter.work += SCAN_WORK * seen;
        best
    }
}
