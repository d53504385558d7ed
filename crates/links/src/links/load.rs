//! Threading a problem onto the rings.

use super::amounts::Amounts;
use super::events::Observer;
use super::{Cursor, Item, Links, Node};
use crate::engine::Meter;
use crate::problem::{Priority, Problem};

impl<O: Observer, A: Amounts> Links<O, A> {
    /// Takes a problem, with its [choosable](crate::engine::Arrays::is_choosable) options in the order to try them. At each node it will
    /// look at no more items than `scan_budget` divided by their number.
    pub fn load(&mut self, problem: &Problem, order: &[u32], scan_budget: usize) {
        self.load_items(problem);
        self.heads.resize(problem.option_count(), 0);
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
        self.window = (scan_budget / self.items.len()).max(2);
        self.urgent.clear();
        self.chosen.clear();
        self.cursor = Cursor::default();
        self.meter = Meter::default();
    }

    fn load_items(&mut self, problem: &Problem) {
        let head = problem.item_count() as u32;
        self.nodes.clear();
        self.nodes.extend((0..head).map(|at| Node {
            up: at,
            down: at,
            right: at,
            item: at,
        }));
        self.owners.clear();
        self.owners.resize(head as usize, 0);
        self.colours.clear();
        self.lengths.clear();
        self.lengths.resize(head as usize, 0);
        if let Some(sums) = self.amounts.sums_mut() {
            sums.amounts = vec![0; head as usize];
            sums.supplies = vec![0; head as usize];
        }

        let item = |need, room, priority| Item {
            before: head,
            after: head,
            need,
            room,
            painter: 0,
            priority,
        };
        self.items.clear();
        self.items.extend(
            problem
                .items
                .iter()
                .map(|it| item(it.lo.into(), it.hi as i64, it.priority)),
        );
        self.items.push(item(0, 0, Priority::Normal));
        for priority in [Priority::First, Priority::Normal, Priority::Last] {
            for at in 0..head {
                let Item {
                    need,
                    priority: its,
                    ..
                } = self.items[at as usize];
                if need > 0 && its == priority {
                    self.items[at as usize].before = self.items[head as usize].before;
                    self.require(at);
                }
            }
        }
        let numbered = problem.items.iter().zip(0..);
        self.flexible.clear();
        self.flexible.extend(
            numbered
                .filter(|(it, _)| it.primary && it.hi > it.lo.into())
                .map(|(_, at)| at),
        );
    }

    fn load_option(&mut self, problem: &Problem, option: u32) {
        let first = self.nodes.len() as u32;
        let span = problem.span(option);
        self.heads[option as usize] = first;
        for entry in span.clone() {
            let node = self.nodes.len() as u32;
            let item = problem.entries[entry];
            let right = if entry + 1 == span.end {
                first
            } else {
                node + 1
            };
            self.nodes.push(Node {
                up: self.nodes[item as usize].up,
                down: item,
                right,
                item,
            });
            self.owners.push(option);
            if let colour @ Some(_) = problem.colour(entry) {
                self.colours.resize(node as usize, None);
                self.colours.push(colour);
            }
            if let Some(sums) = self.amounts.sums_mut() {
                sums.amounts.push(problem.amount(entry));
            }
            self.rings().relink(node);
        }
    }
}
