//! Dancing Links (Knuth, *The Art of Computer Programming*, 7.2.2.1).
//!
//! Each entry of the problem is a node. The nodes of an option form a ring (`right`), and the nodes
//! of an item form a doubly linked ring (`up`, `down`) through the item's header. The options
//! `a b`, `b c` and `c` look like this:
//!
//! ```text
//!   headers     [a]    [b]    [c]
//!                |      |      |
//!   option 0    (3) -> (4)     |
//!                       |      |
//!   option 1           (5) -> (6)
//!                              |
//!   option 2                  (7)
//! ```
//!
//! **Invariant:** the ring of an item that can still be used holds exactly its live options.
//!
//! Including option 0 covers `a` and `b`. Covering `b` hides option 1 from its other item: node 6
//! leaves the ring of `c`, by pointing its neighbours at each other. Its own links stay as they
//! were, so pointing the neighbours back at it restores the ring. That is the dance, and it works
//! as long as changes are undone in reverse order, which is what the trail is for.
//!
//! This file has the rings and that dance. The other files of the module are best read in this
//! order:
//!
//! | file | holds |
//! | --- | --- |
//! | `steps` | the steps of the search: settle, choose, include, exclude, save and go back |
//! | `branching` | the choice of the item to branch on |
//! | `trail` | the record of changes, and how each is undone |
//! | `multiplicities` | what a chosen option does to each of its items |
//! | `colours`, `amounts` | two extensions, which a plain exact cover does not use |
//! | `load` | how a problem becomes rings |
//! | `events` | the steps as a [`Trace`](crate::Trace) shows them |

mod amounts;
mod branching;
mod colours;
mod events;
mod load;
mod multiplicities;
mod steps;
mod trail;

use std::fmt;

pub use self::amounts::{Amounts, Sums};
pub use self::events::{Event, Observer, Reason};
use self::trail::{Change, Mark};
use crate::engine::Meter;
use crate::problem::{ItemId, Priority};

/// The usual budget of [`Links::load`].
pub const SCAN_BUDGET: usize = 1 << 26;

/// One entry of an option, or the header of an item. The header of item `i` is node `i`.
#[derive(Clone, Copy)]
struct Node {
    /// The previous node in the ring of its item.
    up: u32,
    /// The next node in that ring.
    down: u32,
    /// The next node of its option. The last node points back to the first.
    right: u32,
    item: u32,
}

/// The part of [`Links`] that the dance changes.
struct Rings<'a, A> {
    nodes: &'a mut [Node],
    lengths: &'a mut [u32],
    amounts: &'a mut A,
}

impl<A: Amounts> Rings<'_, A> {
    /// Takes a node out of the ring of its item. The node keeps its own links.
    #[inline(always)]
    fn unlink(&mut self, node: u32) {
        let Node { up, down, item, .. } = self.nodes[node as usize];
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.lengths[item as usize] -= 1;
        self.amounts.shift(item, node, -1);
    }

    /// Puts a node back between the neighbours that it still points at.
    #[inline(always)]
    fn relink(&mut self, node: u32) {
        let Node { up, down, item, .. } = self.nodes[node as usize];
        self.nodes[up as usize].down = node;
        self.nodes[down as usize].up = node;
        self.lengths[item as usize] += 1;
        self.amounts.shift(item, node, 1);
    }

    /// Hides every option of an item from its other items, from the top down.
    #[inline(always)]
    fn cover(&mut self, item: u32) {
        let mut node = self.nodes[item as usize].down;
        while node != item {
            self.hide(node);
            node = self.nodes[node as usize].down;
        }
    }

    /// Undoes `cover`. It goes from the bottom up, so the last option to leave is the first to
    /// return.
    #[inline(always)]
    fn uncover(&mut self, item: u32) {
        let mut node = self.nodes[item as usize].up;
        while node != item {
            self.unhide(node);
            node = self.nodes[node as usize].up;
        }
    }

    /// Unlinks the other nodes of this node's option.
    #[inline(always)]
    fn hide(&mut self, node: u32) {
        let mut other = self.nodes[node as usize].right;
        while other != node {
            let next = self.nodes[other as usize].right;
            self.unlink(other);
            other = next;
        }
    }

    /// Undoes `hide`. Each node of an option is in a different ring, so their order does not
    /// matter.
    #[inline(always)]
    fn unhide(&mut self, node: u32) {
        let mut other = self.nodes[node as usize].right;
        while other != node {
            let next = self.nodes[other as usize].right;
            self.relink(other);
            other = next;
        }
    }
}

/// A problem as linked lists. `O` is told of each step, and `A` keeps the amounts; either can be
/// `()`.
#[derive(Default)]
pub struct Links<O = (), A = ()> {
    /// The items' headers, then the entries. The entries of one option lie side by side.
    nodes: Vec<Node>,
    /// The option that each node belongs to.
    option_of: Vec<u32>,
    /// The colour of each node. The list stops after the last coloured one.
    colours: Vec<Option<u32>>,
    /// The first node of each option.
    first_nodes: Vec<u32>,
    /// The items, and then one more, which heads the ring of the required items.
    items: Vec<ItemState>,
    /// The length of each item's ring.
    lengths: Vec<u32>,
    amounts: A,
    /// The primary items that can take more options than they need.
    flexible: Vec<u32>,
    /// How many items a scan looks at. Without a bound, a million items would take quadratic time.
    window: usize,
    /// Items that may have run short of options. They are listed only if the window can miss them.
    urgent: Vec<u32>,
    /// The changes that have been made, oldest first.
    trail: Vec<Change>,
    /// The saved states that the search can go back to, oldest first.
    marks: Vec<Mark>,
    /// The options of the partial solution.
    chosen: Vec<u32>,
    cursor: Cursor,
    meter: Meter,
    /// Who is told of each step.
    pub observer: O,
}

impl<O, A> fmt::Debug for Links<O, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Links")
            .field("chosen", &self.chosen)
            .finish_non_exhaustive()
    }
}

/// How far an item has been covered. It is *required* while it needs another option.
#[derive(Clone, Copy)]
struct ItemState {
    /// Its neighbours in the ring of the required items.
    before: u32,
    after: u32,
    /// How many more times it needs covering; negative once it has more than its lower bound.
    need: i64,
    /// How many more it can take; 0 for a secondary item that has its colour.
    room: i64,
    /// For a secondary item that has its colour, the node that gave it.
    painter: u32,
    priority: Priority,
}

/// The state that `back` restores by copying instead of by undoing.
#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The item with the fewest ways, as the last `settle` found it.
    best: Option<u32>,
    /// The item that is being branched on, if it was covered before its options were tried.
    pinned: Option<u32>,
    /// The items in `Links::flexible` before this position have no live options.
    next_flexible: usize,
}

impl<O: Observer, A: Amounts> Links<O, A> {
    fn rings(&mut self) -> Rings<'_, A> {
        Rings {
            nodes: &mut self.nodes,
            lengths: &mut self.lengths,
            amounts: &mut self.amounts,
        }
    }

    /// The nodes of an item's ring, top to bottom.
    fn column(&self, item: u32) -> impl Iterator<Item = u32> {
        let below = |&node: &u32| Some(self.nodes[node as usize].down);
        std::iter::successors(below(&item), below).take_while(move |&node| node != item)
    }

    /// The option at the top of an item's ring.
    fn first_option(&self, item: u32) -> u32 {
        let node = self.nodes[item as usize].down;
        self.option_of[node as usize]
    }

    /// Covers an item that can take no more options.
    #[inline(always)]
    fn cover_item(&mut self, item: u32) {
        self.charge_for_ring(item);
        self.rings().cover(item);
        self.report(|links| Event::Cover {
            item: ItemId(item),
            hidden: links.options_where(item, |_| true),
        });
        if self.is_windowed() {
            self.note_shortages(item);
        }
    }

    /// Undoes `cover_item`.
    #[inline(always)]
    fn uncover_item(&mut self, item: u32) {
        self.rings().uncover(item);
        self.report(|links| Event::Uncover {
            item: ItemId(item),
            restored: links.options_where(item, |_| true),
        });
    }

    /// Counts the work of hiding the options of an item, and of bringing them back later.
    #[inline(always)]
    fn charge_for_ring(&mut self, item: u32) {
        const WORK_PER_RING: u64 = 20;
        const WORK_PER_OPTION: u64 = 40;

        let options = u64::from(self.lengths[item as usize]);
        self.meter.work += WORK_PER_RING + WORK_PER_OPTION * options;
    }
}
