//! Dancing Links (Knuth, *The Art of Computer Programming*, 7.2.2.1), with colours and
//! multiplicities.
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

use super::{Choice, Meter, Status, Steps};
use crate::tuning::Tuning;
use crate::{Priority, Problem};

#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    right: u32,
    item: u32,
}

#[derive(Clone, Copy)]
struct Item {
    /// Neighbours in the ring of items that still need covering.
    before: u32,
    after: u32,
    /// How many more options it needs; negative once it has more than its lower bound.
    need: i64,
    /// How many more options it can take; 0 for a secondary item that has its colour.
    room: u32,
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

#[derive(Default)]
pub(crate) struct Links {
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
}

impl Links {
    pub fn load(&mut self, problem: &Problem, order: &[u32], tuning: &Tuning) {
        self.load_items(problem);
        self.heads.resize(problem.option_count(), 0);
        self.nodes.reserve(problem.entry_count());
        for &option in order {
            self.load_option(problem, option);
        }
        self.window = (tuning.scan_budget / self.items.len()).max(2);
        self.trail.clear();
        self.marks.clear();
        self.urgent.clear();
        self.chosen.clear();
        self.cursor = Cursor::default();
        self.meter = Meter::default();
    }

    fn load_items(&mut self, problem: &Problem) {
        let head = problem.item_count() as u32;
        self.nodes.clear();
        self.nodes.extend((0..head).map(|at| Node { up: at, down: at, right: at, item: at }));
        self.owners.clear();
        self.owners.resize(head as usize, 0);
        self.colours.clear();
        self.lengths.clear();
        self.lengths.resize(head as usize, 0);

        let item =
            |need, room, priority| Item { before: head, after: head, need, room, painter: 0, priority };
        self.items.clear();
        self.items.extend(problem.items.iter().map(|it| item(it.lo.into(), it.hi, it.priority)));
        self.items.push(item(0, 0, Priority::Normal));
        for priority in [Priority::First, Priority::Normal, Priority::Last] {
            for at in 0..head {
                let Item { need, priority: its, .. } = self.items[at as usize];
                if need > 0 && its == priority {
                    self.items[at as usize].before = self.items[head as usize].before;
                    self.require(at);
                }
            }
        }
        let numbered = problem.items.iter().zip(0..);
        self.flexible.clear();
        self.flexible.extend(numbered.filter(|(it, _)| it.primary && it.hi > it.lo).map(|(_, at)| at));
    }

    fn load_option(&mut self, problem: &Problem, option: u32) {
        let (first, span) = (self.nodes.len() as u32, problem.span(option));
        self.heads[option as usize] = first;
        for entry in span.clone() {
            let (node, item) = (self.nodes.len() as u32, problem.entries[entry]);
            let right = if entry + 1 == span.end { first } else { node + 1 };
            self.nodes.push(Node { up: self.nodes[item as usize].up, down: item, right, item });
            self.owners.push(option);
            if let colour @ Some(_) = problem.colour(entry) {
                self.colours.resize(node as usize, None);
                self.colours.push(colour);
            }
            self.rings().relink(node);
        }
    }

    fn rings(&mut self) -> Rings<'_> {
        Rings { nodes: &mut self.nodes, lengths: &mut self.lengths }
    }

    fn colour(&self, node: u32) -> Option<u32> {
        self.colours.get(node as usize).copied().flatten()
    }

    /// The nodes of an item's ring, top to bottom.
    fn column(&self, item: u32) -> impl Iterator<Item = u32> {
        let below = |&node: &u32| Some(self.nodes[node as usize].down);
        std::iter::successors(below(&item), below).take_while(move |&node| node != item)
    }

    /// The items that still need covering.
    fn required(&self) -> impl Iterator<Item = u32> {
        let head = self.items.len() as u32 - 1;
        let after = |&item: &u32| Some(self.items[item as usize].after);
        std::iter::successors(after(&head), after).take_while(move |&item| item != head)
    }

    /// Takes an item out of the ring of required ones.
    fn release(&mut self, item: u32) {
        let Item { before, after, .. } = self.items[item as usize];
        self.items[before as usize].after = after;
        self.items[after as usize].before = before;
    }

    fn require(&mut self, item: u32) {
        let Item { before, after, .. } = self.items[item as usize];
        self.items[before as usize].after = item;
        self.items[after as usize].before = item;
    }

    /// Hides every option of an item from its other items.
    #[inline(always)]
    fn cover(&mut self, item: u32) {
        self.meter.work += 20 + 40 * u64::from(self.lengths[item as usize]);
        let mut rings = self.rings();
        let mut node = rings.nodes[item as usize].down;
        while node != item {
            rings.hide(node);
            node = rings.nodes[node as usize].down;
        }
        if self.is_windowed() {
            self.note_shortages(item);
        }
    }

    #[inline(always)]
    fn uncover(&mut self, item: u32) {
        let mut rings = self.rings();
        let mut node = rings.nodes[item as usize].up;
        while node != item {
            rings.unhide(node);
            node = rings.nodes[node as usize].up;
        }
    }

    /// Gives an item the colour of `chosen`: hides the options that would give it another.
    fn purify(&mut self, chosen: u32) {
        let (item, colour) = (self.nodes[chosen as usize].item, self.colour(chosen));
        self.meter.work += 20 + 40 * u64::from(self.lengths[item as usize]);
        self.items[item as usize].room = 0;
        self.items[item as usize].painter = chosen;
        let mut node = self.nodes[item as usize].down;
        while node != item {
            if self.colour(node) != colour {
                self.rings().hide(node);
            }
            node = self.nodes[node as usize].down;
        }
        if self.is_windowed() {
            self.note_shortages(item);
        }
    }

    fn unpurify(&mut self, chosen: u32) {
        let (item, colour) = (self.nodes[chosen as usize].item, self.colour(chosen));
        self.items[item as usize].room = 1;
        let mut node = self.nodes[item as usize].up;
        while node != item {
            if self.colour(node) != colour {
                self.rings().unhide(node);
            }
            node = self.nodes[node as usize].up;
        }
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
        debug_assert_eq!(self.owners[node as usize], option);
        if hidden {
            self.rings().hide(node);
        }
        self.rings().unlink(node);
        (node, hidden)
    }

    /// Counts the use of an item by a chosen node, and hides what can no longer use it.
    #[inline(always)]
    fn commit(&mut self, node: u32, pinned: Option<u32>) {
        let (item, coloured) = (self.nodes[node as usize].item, self.colour(node).is_some());
        let state = &mut self.items[item as usize];
        if coloured {
            return if state.room > 0 {
                self.purify(node)
            };
        }
        state.need -= 1;
        state.room -= 1;
        let Item { need, room, .. } = *state;
        if need == 0 {
            self.release(item);
        }
        if room == 0 && pinned != Some(item) {
            self.cover(item);
        }
    }

    #[inline(always)]
    fn uncommit(&mut self, node: u32, pinned: Option<u32>) {
        let (item, coloured) = (self.nodes[node as usize].item, self.colour(node).is_some());
        let state = &mut self.items[item as usize];
        let Item { need, room, painter, .. } = *state;
        if coloured {
            return if painter == node {
                self.unpurify(node)
            };
        }
        state.need += 1;
        state.room += 1;
        if room == 0 && pinned != Some(item) {
            self.uncover(item);
        }
        if need == 0 {
            self.require(item);
        }
    }

    #[inline(always)]
    fn undo(&mut self, change: Change) {
        match change {
            Change::Included { first, last, pinned } => {
                (first..last + 1).rev().for_each(|node| self.uncommit(node, pinned));
                for node in first..last + 1 {
                    if pinned.is_none_or(|item| item == self.nodes[node as usize].item) {
                        self.rings().relink(node);
                    }
                }
            }
            Change::Excluded { node, hidden } => {
                self.rings().relink(node);
                if hidden {
                    self.rings().unhide(node);
                }
            }
            Change::Pinned { item } => self.uncover(item),
            Change::Waived { item, need } => {
                self.items[item as usize].need = need.into();
                self.require(item);
            }
        }
    }

    /// How many options an item has beyond those it needs.
    fn slack(&self, item: u32) -> i64 {
        i64::from(self.lengths[item as usize]) - self.items[item as usize].need
    }

    fn is_windowed(&self) -> bool {
        self.window < self.items.len()
    }

    /// Remembers the items that lost their slack when the options of `item` were hidden.
    #[inline(never)]
    fn note_shortages(&mut self, item: u32) {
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
    fn scan(&mut self) -> Option<u32> {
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
    fn top(&self, item: u32) -> u32 {
        self.owners[self.nodes[item as usize].down as usize]
    }

    /// A live option, once no item needs one.
    fn optional_extra(&mut self) -> Option<u32> {
        while let Some(&item) = self.flexible.get(self.cursor.flexible) {
            if self.items[item as usize].room > 0 && self.lengths[item as usize] > 0 {
                return Some(self.top(item));
            }
            self.cursor.flexible += 1;
        }
        None
    }

    /// The primary items that can still take an option.
    fn usable(&self) -> impl Iterator<Item = u32> {
        let spare = |item: &u32| {
            let Item { need, room, .. } = self.items[*item as usize];
            need <= 0 && room > 0
        };
        self.required().chain(self.flexible.iter().copied().filter(spare))
    }
}

/// The arrays that the dance itself touches.
struct Rings<'a> {
    nodes: &'a mut [Node],
    lengths: &'a mut [u32],
}

impl Rings<'_> {
    #[inline(always)]
    fn unlink(&mut self, node: u32) {
        let Node { up, down, item, .. } = self.nodes[node as usize];
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.lengths[item as usize] -= 1;
    }

    #[inline(always)]
    fn relink(&mut self, node: u32) {
        let Node { up, down, item, .. } = self.nodes[node as usize];
        self.nodes[up as usize].down = node;
        self.nodes[down as usize].up = node;
        self.lengths[item as usize] += 1;
    }

    /// Unlinks the other nodes of this node's option.
    #[inline(always)]
    fn hide(&mut self, node: u32) {
        self.for_others(node, Self::unlink);
    }

    #[inline(always)]
    fn unhide(&mut self, node: u32) {
        self.for_others(node, Self::relink);
    }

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

impl Steps for Links {
    fn settle(&mut self) -> Status {
        loop {
            self.cursor.best = self.scan();
            let Some(item) = self.cursor.best else {
                return self.optional_extra().map_or(Status::Solved, |_| Status::Open);
            };
            match self.slack(item) {
                ..0 => return Status::Dead,
                0 => self.include(self.top(item)),
                1.. => return Status::Open,
            }
        }
    }

    fn choose(&mut self) -> Choice {
        let Some(item) = self.cursor.best else {
            let branch = |option| Choice::Branch { option, ways: 2 };
            return self.optional_extra().map_or(Choice::Solved, branch);
        };
        if self.cursor.pinned.is_none() && self.items[item as usize].room == 1 {
            self.cover(item);
            self.trail.push(Change::Pinned { item });
            self.cursor.pinned = Some(item);
        }
        Choice::Branch { option: self.top(item), ways: self.slack(item) as u32 + 1 }
    }

    #[inline]
    fn include(&mut self, option: u32) {
        self.withdraw(option);
        self.chosen.push(option);
        self.meter.nodes += 1;
        let (first, pinned) = (self.heads[option as usize], self.cursor.pinned.take());
        let mut last = first;
        loop {
            self.commit(last, pinned);
            if self.nodes[last as usize].right == first {
                break;
            }
            last += 1;
        }
        self.trail.push(Change::Included { first, last, pinned });
    }

    #[inline]
    fn exclude(&mut self, option: u32) {
        let (node, hidden) = self.withdraw(option);
        self.trail.push(Change::Excluded { node, hidden });
    }

    fn waive(&mut self, item: u32) {
        if let need @ 1.. = self.items[item as usize].need {
            self.items[item as usize].need = 0;
            self.release(item);
            self.trail.push(Change::Waived { item, need: need as u32 });
        }
    }

    fn save(&mut self) {
        let (trail, chosen) = (self.trail.len(), self.chosen.len());
        self.marks.push(Mark { trail, chosen, cursor: self.cursor });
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

    fn rewind(&mut self) {
        while !self.marks.is_empty() {
            self.back();
        }
    }

    fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    fn live(&self, out: &mut Vec<u32>) {
        out.clear();
        let nodes = self.usable().flat_map(|item| self.column(item));
        out.extend(nodes.map(|node| self.owners[node as usize]));
        out.sort_unstable();
        out.dedup();
    }

    /// The live options, then the bounds left on each item that they do not imply.
    fn describe(&self, out: &mut Vec<u64>) {
        let mut live = Vec::new();
        self.live(&mut live);
        out.push(live.len() as u64);
        out.extend(live.chunks(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[pair.len() - 1])));
        for item in self.usable() {
            let Item { need, room, .. } = self.items[item as usize];
            let (need, length) = (need.max(0) as u64, self.lengths[item as usize]);
            // The live options imply an exact item that has some, and a spare one that has none.
            let implied = if length > 0 { (need, room) == (1, 1) } else { need == 0 };
            if !implied {
                out.extend([item.into(), need << 32 | u64::from(room.min(length))]);
            }
        }
    }

    fn meter(&self) -> Meter {
        self.meter
    }
}
