//! What a chosen option does to its items. Each counts down its `need` and its `room`: it stops being
//! required when the first reaches 0, and is covered when the second does. For an exact item both start at 1.

use super::amounts::Amounts;
use super::events::Observer;
use super::{Item, Links};

impl<O: Observer, A: Amounts> Links<O, A> {
    /// Counts the use of an item by a chosen node, and hides what can no longer use it.
    #[inline(always)]
    pub(super) fn commit(&mut self, node: u32, pinned: Option<u32>) {
        let item = self.nodes[node as usize].item;
        let coloured = self.colour(node).is_some();
        let state = &mut self.items[item as usize];
        if coloured {
            return if state.room > 0 {
                self.purify(node)
            };
        }
        let amount = self.amounts.of(node);
        state.need -= amount;
        state.room -= amount;
        let Item { need, room, .. } = *state;
        if need <= 0 && need + amount > 0 {
            self.release(item);
        }
        if room == 0 && pinned != Some(item) {
            self.close(item);
        }
    }

    #[inline(always)]
    pub(super) fn uncommit(&mut self, node: u32, pinned: Option<u32>) {
        let item = self.nodes[node as usize].item;
        let coloured = self.colour(node).is_some();
        let state = &mut self.items[item as usize];
        let Item {
            need,
            room,
            painter,
            ..
        } = *state;
        if coloured {
            return if painter == node {
                self.unpurify(node)
            };
        }
        let amount = self.amounts.of(node);
        state.need += amount;
        state.room += amount;
        if room == 0 && pinned != Some(item) {
            self.reopen(item);
        }
        if need <= 0 && need + amount > 0 {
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
        let Item { before, after, .. } = self.items[item as usize];
        self.items[before as usize].after = after;
        self.items[after as usize].before = before;
    }

    pub(super) fn require(&mut self, item: u32) {
        let Item { before, after, .. } = self.items[item as usize];
        self.items[before as usize].after = item;
        self.items[after as usize].before = item;
    }

    /// A live option, once no item needs one.
    pub(super) fn optional_extra(&mut self) -> Option<u32> {
        while let Some(&item) = self.flexible.get(self.cursor.flexible) {
            if self.items[item as usize].room > 0 && self.lengths[item as usize] > 0 {
                return Some(self.top(item));
            }
            self.cursor.flexible += 1;
        }
        None
    }

    /// The primary items that can still take an option.
    pub(super) fn usable(&self) -> impl Iterator<Item = u32> {
        let spare = |item: &u32| {
            let Item { need, room, .. } = self.items[*item as usize];
            need <= 0 && room > 0
        };
        self.required()
            .chain(self.flexible.iter().copied().filter(spare))
    }
}
