//! Colours, as in Knuth's Algorithm C: options may share a secondary item if they give it one
//! colour.
//!
//! The first chosen option to colour the item hides the options that disagree with it.

use super::Links;
use super::amounts::Amounts;
use super::events::{Event, Observer};
use crate::problem::ItemId;

impl<O: Observer, A: Amounts> Links<O, A> {
    /// The colour that a node gives to its item, if any.
    pub(super) fn colour(&self, node: u32) -> Option<u32> {
        self.colours.get(node as usize).copied().flatten()
    }

    /// Gives an item the colour of the node `chosen`, and hides the options that disagree.
    pub(super) fn purify(&mut self, chosen: u32) {
        let item = self.nodes[chosen as usize].item;
        let colour = self.colour(chosen);
        self.charge_for_ring(item);
        self.items[item as usize].room = 0;
        self.items[item as usize].painter = chosen;

        let mut node = self.nodes[item as usize].down;
        while node != item {
            if self.colour(node) != colour {
                self.rings().hide(node);
            }
            node = self.nodes[node as usize].down;
        }

        self.report(|links| Event::Purify {
            item: ItemId(item),
            hidden: links.options_where(item, |node| links.colour(node) != colour),
        });
        if self.is_windowed() {
            self.note_shortages(item);
        }
    }

    /// Undoes `purify`, from the bottom of the ring up.
    pub(super) fn unpurify(&mut self, chosen: u32) {
        let item = self.nodes[chosen as usize].item;
        let colour = self.colour(chosen);
        self.items[item as usize].room = 1;

        let mut node = self.nodes[item as usize].up;
        while node != item {
            if self.colour(node) != colour {
                self.rings().unhide(node);
            }
            node = self.nodes[node as usize].up;
        }

        self.report(|links| Event::Unpurify {
            item: ItemId(item),
            restored: links.options_where(item, |node| links.colour(node) != colour),
        });
    }
}
