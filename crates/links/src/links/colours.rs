//! Colours. The first chosen option to colour a secondary item hides those that disagree with it.

use super::amounts::Amounts;
use super::events::{Event, Observer};
use super::{Links, Rings};
use crate::problem::ItemId;

impl<O: Observer, A: Amounts> Links<O, A> {
    pub(super) fn colour(&self, node: u32) -> Option<u32> {
        self.colours.get(node as usize).copied().flatten()
    }

    /// Gives an item the colour of `chosen`: hides the options that would give it another.
    pub(super) fn purify(&mut self, chosen: u32) {
        let item = self.nodes[chosen as usize].item;
        let colour = self.colour(chosen);
        self.meter.work += 20 + 40 * u64::from(self.lengths[item as usize]);
        self.items[item as usize].room = 0;
        self.items[item as usize].painter = chosen;
        let mut node = self.nodes[item as usize].down;
        while node != item {
            if self.colour(node) != colour {
                self.rings().for_others(node, Rings::unlink);
            }
            node = self.nodes[node as usize].down;
        }
        self.note(|links| Event::Purify {
            item: ItemId(item),
            hidden: links.options(item, |node| links.colour(node) != colour),
        });
        if self.is_windowed() {
            self.note_shortages(item);
        }
    }

    pub(super) fn unpurify(&mut self, chosen: u32) {
        let item = self.nodes[chosen as usize].item;
        let colour = self.colour(chosen);
        self.items[item as usize].room = 1;
        let mut node = self.nodes[item as usize].up;
        while node != item {
            if self.colour(node) != colour {
                self.rings().for_others(node, Rings::relink);
            }
            node = self.nodes[node as usize].up;
        }
        self.note(|links| Event::Unpurify {
            item: ItemId(item),
            restored: links.options(item, |node| links.colour(node) != colour),
        });
    }
}
