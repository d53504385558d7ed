//! The open nodes of a tree. Threads that work on one tree keep theirs together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::branch::Candidate;
use super::proving::{Fork, Reason};
use crate::lp::{Basis, ONE};
use crate::proof::Name;
use crate::propagate::Literal;

/// The literals of a node that its ancestors do not have.
pub(super) struct Fixed {
    pub literals: Vec<Literal>,
    pub parent: Option<Arc<Fixed>>,
    /// In a proof: the decision that they follow from, if they answer a question; or else what is kept for the question that comes next.
    pub decision: Option<Name>,
    pub fork: Mutex<Fork>,
}

impl Fixed {
    pub fn new(
        literals: Vec<Literal>,
        parent: Option<Arc<Self>>,
        decision: Option<Name>,
    ) -> Arc<Self> {
        Arc::new(Self {
            literals,
            parent,
            decision,
            fork: Mutex::default(),
        })
    }

    /// From these up to the top.
    pub fn chain(last: Option<&Self>) -> impl Iterator<Item = &Self> {
        std::iter::successors(last, |fixed| fixed.parent.as_deref())
    }
}

/// A long chain must not be dropped by recursion.
impl Drop for Fixed {
    fn drop(&mut self) {
        while let Some(mut parent) = self.parent.take().and_then(Arc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

#[derive(Clone)]
pub(super) struct Node {
    pub bound: i128,
    pub reason: Option<Arc<Reason>>,
    pub fixed: Option<Arc<Fixed>>,
    pub basis: Option<Arc<Basis>>,
    /// The question and the answer that lead here, and the objective before them.
    pub branch: Option<(Candidate, bool, f64)>,
}

impl Node {
    pub fn top(bound: i128, reason: Option<Arc<Reason>>) -> Self {
        Self {
            bound,
            reason,
            fixed: None,
            basis: None,
            branch: None,
        }
    }

    pub fn raise(&mut self, bound: i128, reason: Option<Arc<Reason>>) {
        if bound > self.bound {
            self.bound = bound;
            self.reason = reason;
        }
    }

    /// Its bound in whole units of cost.
    pub fn least_cost(&self) -> i128 {
        (self.bound + ONE - 1).div_euclid(ONE)
    }
}

/// Nodes by their bounds, and then the newest first.
#[derive(Clone, Default)]
pub(crate) struct Frontier {
    nodes: BTreeMap<(i128, Reverse<u64>), Node>,
    filed: u64,
}

impl Frontier {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bound(&self) -> Option<i128> {
        self.first().map(Node::least_cost)
    }

    pub(super) fn first(&self) -> Option<&Node> {
        self.iter().next()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values()
    }

    pub(super) fn push(&mut self, node: Node) {
        self.filed += 1;
        self.nodes.insert((node.bound, Reverse(self.filed)), node);
    }

    pub(super) fn pop(&mut self) -> Option<Node> {
        self.nodes.pop_first().map(|it| it.1)
    }

    /// Takes over up to so many of another's first nodes, in their order.
    pub fn take_from(&mut self, other: &mut Self, count: usize) {
        let taken = Vec::from_iter(std::iter::from_fn(|| other.pop()).take(count));
        taken.into_iter().rev().for_each(|node| self.push(node));
    }
}
