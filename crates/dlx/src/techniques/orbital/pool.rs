//! The cases that are open.
//!
//! A case has fewer options than the one that it came from. So if the largest goes first, every image of a case has come and
//! been merged with it before its turn, and nothing need be remembered of the cases that are done.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::task::ActiveCase;
use crate::problem::Count;
use crate::symmetry::{Case, ExaminedCase, Form};
use crate::tuning::symmetry::LARGE_GROUP;

/// Merging pays if it happens to at least one in this many of the cases.
const FREQUENT_MERGES: u64 = 4;

/// The cases that wait for a worker, and what the finished ones add up to. All workers share it.
#[derive(Default)]
pub(super) struct CasePool {
    /// Cases whose symmetries have not been looked for. The last is next.
    pub fresh: Vec<Case>,
    /// Cases that are just to be searched, and not divided. The last is next.
    pub plain: Vec<Case>,
    /// The cases that have been looked at.
    nodes: BTreeMap<NodeKey, ExaminedCase>,
    /// The memory that `nodes` takes.
    bytes: usize,
    /// What workers were doing when their query ended.
    pub parked: Vec<ActiveCase>,
    /// How many workers have a case.
    pub busy: usize,
    /// How many workers wait for one.
    pub idle: usize,
    /// The solutions that the finished cases stand for.
    pub counted: Count,
    /// The share of the whole that is done.
    pub done: f64,
    /// The size of the largest group so far.
    pub order: f64,
    /// How many nodes have come.
    arrived: u64,
    /// How many of those were merged with an earlier one.
    merged: u64,
}

/// Nodes with the same key are images of each other. Keys are ordered by size first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NodeKey {
    size: usize,
    form: Form,
}

/// About how much memory a node takes in the pool.
fn bytes(node: &ExaminedCase, key: &NodeKey) -> usize {
    let part = &node.case.subproblem;
    let assumptions = part.forced().len() + part.forbidden().len();
    2 * size_of::<ExaminedCase>() + key.form.bytes() + size_of::<u32>() * assumptions
}

impl CasePool {
    pub fn new(cases: impl IntoIterator<Item = Case>) -> Self {
        let mut fresh = Vec::from_iter(cases);
        fresh.reverse();
        Self {
            done: 1.0 - total_share(&fresh),
            fresh,
            ..Self::default()
        }
    }

    /// How many cases wait for a worker.
    pub fn len(&self) -> usize {
        self.fresh.len() + self.plain.len() + self.nodes.len() + self.parked.len()
    }

    /// A copy of every case that waits.
    pub fn open(&self) -> Vec<Case> {
        let mut open = Vec::from_iter(self.parked.iter().flat_map(ActiveCase::open));
        open.extend(self.plain.iter().rev().cloned());
        open.extend(self.fresh.iter().rev().cloned());
        open.extend(self.nodes.values().map(|node| node.case.clone()));
        open
    }

    /// Adds a node, or merges it with an image of it that is here already.
    pub fn push(&mut self, mut node: ExaminedCase) {
        self.arrived += 1;
        self.order = self.order.max(node.order);
        let key = NodeKey {
            size: node.size,
            form: std::mem::take(&mut node.form),
        };
        match self.nodes.entry(key) {
            Entry::Occupied(mut known) => {
                reached!("cases merged");
                self.merged += 1;
                known.get_mut().merge(node);
            }
            Entry::Vacant(place) => {
                self.bytes += bytes(&node, place.key());
                place.insert(node);
            }
        }
    }

    /// Takes the largest node. While the nodes fill the `memory`, it takes the smallest instead, as a
    /// depth-first search would.
    pub fn pop(&mut self, memory: usize) -> Option<ExaminedCase> {
        let (key, node) = if self.bytes > memory {
            self.nodes.pop_first()?
        } else {
            self.nodes.pop_last()?
        };
        self.bytes = self.bytes.saturating_sub(bytes(&node, &key));
        Some(node)
    }

    /// Whether dividing a node is likely to save work.
    pub fn is_worth_dividing(&self, node: &ExaminedCase) -> bool {
        let has_symmetry = node.order > 1.0;
        node.size > 0 && (has_symmetry || self.is_merging())
    }

    /// Whether dividing a case that has no symmetry is likely to give pieces that merge with others.
    fn is_merging(&self) -> bool {
        self.order >= LARGE_GROUP && FREQUENT_MERGES * self.merged >= self.arrived
    }
}

/// The share of the whole problem that some cases hold.
pub(super) fn total_share(cases: &[Case]) -> f64 {
    cases.iter().map(|case| case.subproblem.share()).sum()
}
