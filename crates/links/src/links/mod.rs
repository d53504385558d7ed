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

mod amounts;
mod branching;
mod colours;
mod events;
mod load;
mod multiplicities;

use std::fmt;

pub use self::amounts::{Amounts, Sums};
pub use self::events::{Event, Observer, Reason};
use crate::engine::{Branch, Meter, Status, Steps};
use crate::problem::{ItemId, OptionId, Priority};

/// The usual budget of [`Links::load`].
pub const SCAN_BUDGET: usize = 1 << 26;

#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    right: u32,
    item: u32,
}

/// The items' headers and the entries, and the length of each item's ring.
struct Rings<'a, A> {
    nodes: &'a mut [Node],
    lengths: &'a mut [u32],
    amounts: &'a mut A,
}

impl<A: Amounts> Rings<'_, A> {
    #[inline(always)]
    fn unlink(&mut self, node: u32) {
        let Node { up, down, item, .. } = self.nodes[node as usize];
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.lengths[item as usize] -= 1;
        self.amounts.shift(item, node, -1);
    }

    #[inline(always)]
    fn relink(&mut self, node: u32) {
        let Node { up, down, item, .. } = self.nodes[node as usize];
        self.nodes[up as usize].down = node;
        self.nodes[down as usize].up = node;
        self.lengths[item as usize] += 1;
        self.amounts.shift(item, node, 1);
    }

    /// Hides every option of an item from its other items.
    #[inline(always)]
    fn cover(&mut self, item: u32) {
        let mut node = self.nodes[item as usize].down;
        while node != item {
            self.for_others(node, Self::unlink);
            node = self.nodes[node as usize].down;
        }
    }

    #[inline(always)]
    fn uncover(&mut self, item: u32) {
        let mut node = self.nodes[item as usize].up;
        while node != item {
            self.for_others(node, Self::relink);
            node = self.nodes[node as usize].up;
        }
    }

    /// Acts on the other nodes of this node's option.
    #[inline(always)]
    fn for_others(&mut self, node: u32, action: impl Fn(&mut Self, u32)) {
        let mut other = self.nodes[node as usize].right;
        while other != node {
            let next = self.nodes[other as usize].right;
            action(self, other);
            other = next;
        }
    }
}

/// The search: `settle`, `choose` an option, `include` it, go `back`, `exclude` it, and `choose` again.
impl<O: Observer, A: Amounts> Steps for Links<O, A> {
    fn settle(&mut self) -> Status {
        loop {
            self.cursor.best = self.scan();
            let Some(item) = self.cursor.best else {
                return self
                    .optional_extra()
                    .map_or(Status::Solved, |_| Status::Open);
            };
            self.note(|links| links.choice(item));
            match self.slack(item) {
                ..0 => return Status::Dead,
                0 => self.include(self.top(item)),
                1.. => return Status::Open,
            }
        }
    }

    fn choose(&mut self) -> Option<Branch> {
        let Some(item) = self.cursor.best else {
            return self
                .optional_extra()
                .map(|option| Branch { option, ways: 2 });
        };
        if self.cursor.pinned.is_none() && self.items[item as usize].room == 1 {
            self.close(item);
            self.trail.push(Change::Pinned { item });
            self.cursor.pinned = Some(item);
        }
        Some(Branch {
            option: self.top(item),
            ways: self.slack(item) as u32 + 1,
        })
    }

    #[inline]
    fn include(&mut self, option: u32) {
        self.note(|_| Event::Include {
            option: OptionId(option),
        });
        self.withdraw(option);
        self.chosen.push(option);
        self.meter.nodes += 1;
        let first = self.heads[option as usize];
        let pinned = self.cursor.pinned.take();
        let mut last = first;
        loop {
            self.commit(last, pinned);
            if self.nodes[last as usize].right == first {
                break;
            }
            last += 1;
        }
        self.trail.push(Change::Included {
            first,
            last,
            pinned,
        });
        self.trim(first, last);
    }

    #[inline]
    fn exclude(&mut self, option: u32) {
        let (node, hidden) = self.withdraw(option);
        if hidden {
            self.note(|_| Event::Exclude {
                option: OptionId(option),
            });
        }
        self.trail.push(Change::Excluded { node, hidden });
    }

    fn save(&mut self) {
        let trail = self.trail.len();
        let chosen = self.chosen.len();
        self.marks.push(Mark {
            trail,
            chosen,
            cursor: self.cursor,
        });
    }

    fn back(&mut self) {
        let mark = self.marks.pop().expect("every `back` has its `save`");
        for at in (mark.trail..self.trail.len()).rev() {
            self.undo(self.trail[at]);
        }
        self.trail.truncate(mark.trail);
        self.chosen.truncate(mark.chosen);
        self.urgent.clear();
        self.cursor = mark.cursor;
    }

    fn waive(&mut self, item: u32) {
        if let need @ 1.. = self.items[item as usize].need {
            self.items[item as usize].need = 0;
            self.release(item);
            self.trail.push(Change::Waived {
                item,
                need: need as u32,
            });
        }
    }

    fn rewind(&mut self) {
        while !self.marks.is_empty() {
            self.back();
        }
    }

    fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    fn live(&mut self, out: &mut Vec<u32>) {
        out.clear();
        let nodes = self.usable().flat_map(|item| self.column(item));
        out.extend(nodes.map(|node| self.owners[node as usize]));
        out.sort_unstable();
        out.dedup();
    }

    /// The live options, then the bounds left on each item that they do not imply.
    fn describe(&mut self, out: &mut Vec<u64>) {
        let mut live = Vec::new();
        self.live(&mut live);
        out.push(live.len() as u64);
        out.extend(
            live.chunks(2)
                .map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[pair.len() - 1])),
        );
        for item in self.usable() {
            let Item { need, room, .. } = self.items[item as usize];
            let need = need.max(0) as u64;
            let supply = self.supply(item);
            // The live options imply an exact item that has some, and a spare one that has none.
            let implied = if supply > 0 {
                (need, room) == (1, 1)
            } else {
                need == 0
            };
            if !implied {
                out.extend([
                    item.into(),
                    need << 32 | if room < supply { room as u64 } else { 0 },
                ]);
            }
        }
    }

    fn open_items(&mut self, out: &mut Vec<u64>) {
        let start = out.len();
        out.resize(start + self.lengths.len().div_ceil(64), 0);
        self.required()
            .for_each(|item| out[start + item as usize / 64] |= 1 << (item % 64));
    }

    fn meter(&self) -> Meter {
        self.meter
    }
}

/// A problem as linked lists. `O` is told of each step, and `A` keeps the amounts; either can be `()`.
#[derive(Default)]
pub struct Links<O = (), A = ()> {
    /// The items' headers, then the entries.
    nodes: Vec<Node>,
    /// The option and the colour of each node.
    owners: Vec<u32>,
    colours: Vec<Option<u32>>,
    /// The first node of each option.
    heads: Vec<u32>,
    /// The items, then the head of their ring.
    items: Vec<Item>,
    /// The length of each item's ring.
    lengths: Vec<u32>,
    amounts: A,
    /// The primary items that can take more options than they need.
    flexible: Vec<u32>,
    /// How many items a scan looks at. Without a bound, a million items would take quadratic time.
    window: usize,
    /// Items that may have run short of options; only kept when the window can miss them.
    urgent: Vec<u32>,
    trail: Vec<Change>,
    marks: Vec<Mark>,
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

#[derive(Clone, Copy)]
struct Item {
    /// Neighbours in the ring of items that still need covering.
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

/// One change, as the trail records it.
#[derive(Clone, Copy)]
enum Change {
    /// `pinned` is the item that was covered beforehand, if any.
    Included {
        first: u32,
        last: u32,
        pinned: Option<u32>,
    },
    Excluded {
        node: u32,
        hidden: bool,
    },
    Pinned {
        item: u32,
    },
    Waived {
        item: u32,
        need: u32,
    },
}

/// The state that `back` restores by copying instead of by undoing.
#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The item with the fewest ways, as the last `settle` found it.
    best: Option<u32>,
    /// An item covered ahead of its options, so that its options are hidden once, not once each.
    pinned: Option<u32>,
    /// The items in `flexible` before this position have no live options.
    flexible: usize,
}

#[derive(Clone, Copy)]
struct Mark {
    trail: usize,
    chosen: usize,
    cursor: Cursor,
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

    /// Covers an item that can take no more options.
    #[inline(always)]
    fn close(&mut self, item: u32) {
        self.meter.work += 20 + 40 * u64::from(self.lengths[item as usize]);
        self.rings().cover(item);
        self.note(|links| Event::Cover {
            item: ItemId(item),
            hidden: links.options(item, |_| true),
        });
        if self.is_windowed() {
            self.note_shortages(item);
        }
    }

    #[inline(always)]
    fn reopen(&mut self, item: u32) {
        self.rings().uncover(item);
        self.note(|links| Event::Uncover {
            item: ItemId(item),
            restored: links.options(item, |_| true),
        });
    }

    /// Takes a live option out of every ring. Gives one of its nodes, and whether the others had to be hidden.
    #[inline(always)]
    fn withdraw(&mut self, option: u32) -> (u32, bool) {
        self.meter.work += 50;
        let (node, hidden) = match self.cursor.pinned {
            // Covering the pinned item has hidden the rest of its top option already.
            Some(item) => (self.nodes[item as usize].down, false),
            None => (self.heads[option as usize], true),
        };
        assert_eq!(
            self.owners[node as usize], option,
            "after `choose`, only its option may be taken"
        );
        if hidden {
            self.rings().for_others(node, Rings::unlink);
        }
        self.rings().unlink(node);
        (node, hidden)
    }

    #[inline(always)]
    fn undo(&mut self, change: Change) {
        match change {
            Change::Included {
                first,
                last,
                pinned,
            } => {
                (first..last + 1)
                    .rev()
                    .for_each(|node| self.uncommit(node, pinned));
                for node in first..last + 1 {
                    if pinned.is_none_or(|item| item == self.nodes[node as usize].item) {
                        self.rings().relink(node);
                    }
                }
                self.note(|links| Event::Retract {
                    option: OptionId(links.owners[first as usize]),
                });
            }
            Change::Excluded { node, hidden } => {
                self.rings().relink(node);
                if hidden {
                    self.rings().for_others(node, Rings::relink);
                    self.note(|links| Event::Readmit {
                        option: OptionId(links.owners[node as usize]),
                    });
                }
            }
            Change::Pinned { item } => self.reopen(item),
            Change::Waived { item, need } => {
                self.items[item as usize].need = need.into();
                self.require(item);
            }
        }
    }
}
