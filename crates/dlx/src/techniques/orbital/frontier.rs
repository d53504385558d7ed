//! The cases that are open.
//!
//! A case has fewer options than the one that it came from. So if the largest goes first, every image of a case has come and
//! been merged with it before its turn, and nothing need be remembered of the cases that are done.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::task::Task;
use crate::problem::Count;
use crate::symmetry::{Case, Form, Node};
use crate::tuning::symmetry::LARGE_GROUP;

#[derive(Default)]
pub(super) struct Frontier {
    /// Cases that have not been looked at, and cases that are just to be searched; the last of each is next.
    pub fresh: Vec<Case>,
    pub plain: Vec<Case>,
    /// The others, by their size and form, and the memory that they take.
    nodes: BTreeMap<(usize, Form), Node>,
    bytes: usize,
    /// What workers were doing when their query ended; and how many are at work, and how many wait for some.
    pub parked: Vec<Task>,
    pub busy: usize,
    pub idle: usize,
    pub counted: Count,
    /// The share of the whole that is done.
    pub done: f64,
    /// The size of the largest group so far; how many cases have come; and how many of those were merged.
    pub order: f64,
    pub arrived: u64,
    pub merged: u64,
}

fn bytes(node: &Node, form: &Form) -> usize {
    let part = &node.case.subproblem;
    2 * size_of::<Node>() + form.bytes() + 4 * (part.forced().len() + part.forbidden().len())
}

impl Frontier {
    pub fn new(cases: impl IntoIterator<Item = Case>) -> Self {
        let mut fresh = Vec::from_iter(cases);
        fresh.reverse();
        Self {
            done: 1.0 - fresh.iter().map(|it| it.subproblem.share()).sum::<f64>(),
            fresh,
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.fresh.len() + self.plain.len() + self.nodes.len() + self.parked.len()
    }

    pub fn open(&self) -> Vec<Case> {
        let waiting = self
            .plain
            .iter()
            .rev()
            .chain(self.fresh.iter().rev())
            .chain(self.nodes.values().map(|it| &it.case));
        self.parked
            .iter()
            .flat_map(Task::open)
            .chain(waiting.cloned())
            .collect()
    }

    pub fn push(&mut self, mut node: Node) {
        self.arrived += 1;
        self.order = self.order.max(node.order);
        match self
            .nodes
            .entry((node.size, std::mem::take(&mut node.form)))
        {
            Entry::Occupied(mut known) => {
                reached!("cases merged");
                self.merged += 1;
                known.get_mut().merge(node);
            }
            Entry::Vacant(place) => {
                self.bytes += bytes(&node, &place.key().1);
                place.insert(node);
            }
        }
    }

    /// When they fill the memory, the smallest goes first, as in a depth-first search.
    pub fn pop(&mut self, memory: usize) -> Option<Node> {
        let ((_, form), node) = if self.bytes > memory {
            self.nodes.pop_first()
        } else {
            self.nodes.pop_last()
        }?;
        self.bytes = self.bytes.saturating_sub(bytes(&node, &form));
        Some(node)
    }

    /// Whether dividing a case that has no symmetry is likely to give pieces that merge with others.
    pub fn is_merging(&self) -> bool {
        self.order >= LARGE_GROUP && 4 * self.merged >= self.arrived
    }
}
