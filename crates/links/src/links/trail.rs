//! The trail: a list of the changes to the rings, so that they can be undone in reverse order.

use super::amounts::Amounts;
use super::events::{Event, Observer};
use super::{Cursor, Links};
use crate::problem::OptionId;

/// One change, with all that is needed to undo it.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// The option with the nodes from `first` to `last` was chosen.
    Included {
        first: u32,
        last: u32,
        /// The item of that option that was covered beforehand, if any.
        pinned: Option<u32>,
    },
    /// The option with this node was ruled out.
    Excluded {
        node: u32,
        /// Whether that unlinked its other nodes too. If not, they were hidden already.
        hid_others: bool,
    },
    /// The item was covered before its options were tried.
    Pinned { item: u32 },
    /// The item was let off the options that it needed.
    Waived { item: u32, need: u32 },
}

/// A state that the search can go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub trail_length: usize,
    pub chosen_length: usize,
    pub cursor: Cursor,
}

impl<O: Observer, A: Amounts> Links<O, A> {
    /// Undoes a change. Every later change must have been undone already.
    #[inline(always)]
    pub(super) fn undo(&mut self, change: Change) {
        match change {
            Change::Included {
                first,
                last,
                pinned,
            } => self.retract(first, last, pinned),
            Change::Excluded { node, hid_others } => self.readmit(node, hid_others),
            Change::Pinned { item } => self.uncover_item(item),
            Change::Waived { item, need } => {
                self.items[item as usize].need = need.into();
                self.require(item);
            }
        }
    }

    /// Undoes `include`.
    #[inline(always)]
    fn retract(&mut self, first: u32, last: u32, pinned: Option<u32>) {
        for node in (first..last + 1).rev() {
            self.uncommit(node, pinned);
        }

        // If an item is pinned, only its node comes back. The others wait until it is uncovered.
        for node in first..last + 1 {
            if pinned.is_none_or(|item| item == self.nodes[node as usize].item) {
                self.rings().relink(node);
            }
        }
        self.report(|links| Event::Retract {
            option: OptionId(links.option_of[first as usize]),
        });
    }

    /// Undoes `exclude`.
    #[inline(always)]
    fn readmit(&mut self, node: u32, hid_others: bool) {
        self.rings().relink(node);
        if hid_others {
            self.rings().unhide(node);
            self.report(|links| Event::Readmit {
                option: OptionId(links.option_of[node as usize]),
            });
        }
    }
}
