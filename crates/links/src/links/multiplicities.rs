//! What a chosen option does to its items.
//!
//! An item may be covered any number of times within a range, as in Knuth's Algorithm M. So each
//! item counts down its `need` and its `room`. It stops being required when its need reaches 0, and
//! it is covered when its room does. For an exact item both start at 1, and both things happen at
//! once.

use super::amounts::Amounts;
use super::events::Observer;
use super::{ItemState, Links};

impl<O: Observer, A: Amounts> Links<O, A> {
    /// Counts the use of an item by a chosen node, and hides what can no longer use it.
    #[inline(always)]
    pub(super) fn commit(&mut self, node: u32, pinned: Option<u32>) {
        let item = self.nodes[node as usize].item;
        let is_coloured = self.colour(node).is_some();
        let state = &mut self.items[item as usize];
        if is_coloured {
            // With no room, an earlier option has given the item this same colour.
            if state.room > 0 {
                self.purify(node);
            }
            return;
        }

        let amount = self.amounts.of(node);
        state.need -= amount;
        state.room -= amount;
        let ItemState { need, room, .. } = *state;

        let has_met_need = need <= 0 && need + amount > 0;
        if has_met_need {
            self.release(item);
        }
        // A pinned item has been covered already.
        if room == 0 && pinned != Some(item) {
            self.cover_item(item);
        }
    }

    /// Undoes `commit`, with its steps in reverse order.
    #[inline(always)]
    pub(super) fn uncommit(&mut self, node: u32, pinned: Option<u32>) {
        let item = self.nodes[node as usize].item;
        let is_coloured = self.colour(node).is_some();
        let state = &mut self.items[item as usize];
        let ItemState {
            need,
            room,
            painter,
            ..
        } = *state;
        if is_coloured {
            if painter == node {
                self.unpurify(node);
            }
            return;
        }

        let amount = self.amounts.of(node);
        state.need += amount;
        state.room += amount;

        if room == 0 && pinned != Some(item) {
            self.uncover_item(item);
        }
        let had_met_need = need <= 0 && need + amount > 0;
        if had_met_need {
            self.require(item);
        }
    }

    /// The items that still need covering.
    pub(super) fn required(&self) -> impl Iterator<Item = u32> {
        let head = self.items.len() as u32 - 1;
        let after = |&item: &u32| Some(self.items[item as usize].after);
        std::iter::successors(after(&head), after).take_while(move |&item| item != head)
    }

    /// Takes an item out of the ring of required ones.
    pub(super) fn release(&mut self, item: u32) {
        let ItemState { before, after, .. } = self.items[item as usize];
        self.items[before as usize].after = after;
        self.items[after as usize].before = before;
    }

    /// Puts an item back into that ring, between the neighbours that it still points at.
    pub(super) fn require(&mut self, item: u32) {
        let ItemState { before, after, .. } = self.items[item as usize];
        self.items[before as usize].after = item;
        self.items[after as usize].before = item;
    }

    /// A live option that a solution may take or leave. It is asked for once no item needs an
    /// option.
    pub(super) fn optional_extra(&mut self) -> Option<u32> {
        while let Some(&item) = self.flexible.get(self.cursor.next_flexible) {
            if self.items[item as usize].room > 0 && self.lengths[item as usize] > 0 {
                return Some(self.first_option(item));
            }
            self.cursor.next_flexible += 1;
        }
        None
    }

    /// The primary items that can still take an option.
    pub(super) fn usable(&self) -> impl Iterator<Item = u32> {
        let is_optional = |&item: &u32| {
            let ItemState { need, room, .. } = self.items[item as usize];
            need <= 0 && room > 0
        };
        let optional = self.flexible.iter().copied().filter(is_optional);
        self.required().chain(optional)
    }
}
