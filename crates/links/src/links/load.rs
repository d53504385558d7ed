//! How a problem becomes rings: first a header for each item, and then a node for each entry.

use super::amounts::Amounts;
use super::events::Observer;
use super::{Cursor, ItemState, Links, Node};
use crate::engine::Meter;
use crate::problem::{Priority, Problem};

/// A scan may always look at so many items, however small its budget.
const SMALLEST_WINDOW: usize = 2;

impl<O: Observer, A: Amounts> Links<O, A> {
    /// Takes a problem, with its [choosable](crate::engine::Arrays::is_choosable) options in the
    /// order to try them. At each node it will look at no more items than `scan_budget` divided by
    /// their number.
    pub fn load(&mut self, problem: &Problem, order: &[u32], scan_budget: usize) {
        self.load_headers(problem.item_count());
        self.load_items(problem);
        self.link_required_items();

        self.first_nodes.resize(problem.option_count(), 0);
        self.nodes.reserve(problem.entry_count());
        for &option in order {
            self.load_option(problem, option);
        }
        self.sort_rings(problem);

        self.trail.clear();
        self.marks.clear();
        self.forget(scan_budget);
    }

    /// Forgets the last search, which has been rewound.
    pub fn forget(&mut self, scan_budget: usize) {
        self.window = (scan_budget / self.items.len()).max(SMALLEST_WINDOW);
        self.urgent.clear();
        self.chosen.clear();
        self.cursor = Cursor::default();
        self.meter = Meter::default();
    }

    /// Gives each item an empty ring, which is a header that points at itself.
    fn load_headers(&mut self, item_count: usize) {
        let header = |item| Node {
            up: item,
            down: item,
            right: item,
            item,
        };
        self.nodes.clear();
        self.nodes.extend((0..item_count as u32).map(header));

        self.option_of.clear();
        self.option_of.resize(item_count, 0);
        self.colours.clear();
        self.lengths.clear();
        self.lengths.resize(item_count, 0);
        if let Some(sums) = self.amounts.sums_mut() {
            sums.amounts = vec![0; item_count];
            sums.supplies = vec![0; item_count];
        }
    }

    /// Sets the need and the room of each item, and lists the flexible ones.
    fn load_items(&mut self, problem: &Problem) {
        let head = problem.item_count() as u32;
        let blank = ItemState {
            before: head,
            after: head,
            need: 0,
            room: 0,
            painter: 0,
            priority: Priority::Normal,
        };
        let states = problem.items.iter().map(|item| ItemState {
            need: item.lo.into(),
            room: item.hi as i64,
            priority: item.priority,
            ..blank
        });
        self.items.clear();
        self.items.extend(states);
        // The last one heads the ring of the required items.
        self.items.push(blank);

        self.flexible.clear();
        for (item, number) in problem.items.iter().zip(0..) {
            if item.primary && item.hi > item.lo.into() {
                self.flexible.push(number);
            }
        }
    }

    /// Puts the items that need an option into their ring, in the order of their priorities.
    fn link_required_items(&mut self) {
        let head = self.items.len() - 1;
        for priority in [Priority::First, Priority::Normal, Priority::Last] {
            for item in 0..head {
                let state = self.items[item];
                if state.need > 0 && state.priority == priority {
                    // It goes at the end, between the last item so far and the head.
                    self.items[item].before = self.items[head].before;
                    self.require(item as u32);
                }
            }
        }
    }

    /// Adds a node for each entry of an option, at the bottom of its item's ring.
    fn load_option(&mut self, problem: &Problem, option: u32) {
        let first = self.nodes.len() as u32;
        self.first_nodes[option as usize] = first;

        let span = problem.span(option);
        for entry in span.clone() {
            let node = self.nodes.len() as u32;
            let item = problem.entries[entry];
            let is_last = entry + 1 == span.end;
            self.nodes.push(Node {
                up: self.nodes[item as usize].up,
                down: item,
                right: if is_last { first } else { node + 1 },
                item,
            });
            self.option_of.push(option);

            if let Some(colour) = problem.colour(entry) {
                self.colours.resize(node as usize, None);
                self.colours.push(Some(colour));
            }
            if let Some(sums) = self.amounts.sums_mut() {
                sums.amounts.push(problem.amount(entry));
            }

            // The node points at its neighbours already, just as if it had been unlinked.
            self.rings().relink(node);
        }
    }
}
