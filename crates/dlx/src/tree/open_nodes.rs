//! The open nodes of a tree. Threads that work on one tree keep theirs together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::branch::BranchCandidate;
use super::proving::{Fork, Reason};
use crate::lp::{Basis, ONE};
use crate::proof::ProofLiteral;
use crate::propagate::Literal;

/// The literals of a node that its ancestors do not have.
///
/// Two kinds alternate along a chain: those that answer a question, and those that reduced costs have fixed before the next question.
pub(super) struct Fixings {
    pub literals: Vec<Literal>,
    pub parent: Option<Arc<Fixings>>,
    /// In a proof, the decision that they follow from, if they answer a question.
    pub decision: Option<ProofLiteral>,
    /// In a proof, what is kept for the question that comes next, if they do not.
    pub fork: Mutex<Fork>,
}

impl Fixings {
    pub fn new(
        literals: Vec<Literal>,
        parent: Option<Arc<Self>>,
        decision: Option<ProofLiteral>,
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
impl Drop for Fixings {
    fn drop(&mut self) {
        while let Some(mut parent) = self.parent.take().and_then(Arc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

/// The step from a parent to a node, which the pseudo-costs learn from once the node is solved.
#[derive(Clone, Copy)]
pub(super) struct Branching {
    pub candidate: BranchCandidate,
    pub answer: bool,
    pub parent_objective: f64,
}

#[derive(Clone)]
pub(super) struct Node {
    /// No solution of the node costs less. A unit of cost is [`ONE`].
    pub bound: i128,
    /// In a proof, why that is so.
    pub reason: Option<Arc<Reason>>,
    pub fixed: Option<Arc<Fixings>>,
    /// The basis of its parent, if that was kept.
    pub basis: Option<Arc<Basis>>,
    pub branch: Option<Branching>,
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

    /// Takes another bound if that is better.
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
pub(crate) struct OpenNodes {
    nodes: BTreeMap<(i128, Reverse<u64>), Node>,
    /// How many nodes have been pushed.
    filed: u64,
}

impl OpenNodes {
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
        self.nodes.pop_first().map(|(_, node)| node)
    }

    /// Takes over up to so many of another's first nodes, in their order.
    pub fn take_from(&mut self, other: &mut Self, count: usize) {
        let mut taken = Vec::new();
        while taken.len() < count
            && let Some(node) = other.pop()
        {
            taken.push(node);
        }
        // Among equal bounds, the last to be pushed comes first.
        for node in taken.into_iter().rev() {
            self.push(node);
        }
    }
}
