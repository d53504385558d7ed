//! The state of one node. Nothing is ever undone: a child is a copy.

use super::lanes::ByteLanes;
use super::table::{Sizes, Table, grow};

/// The words of one node: its `live`, `counted` and `open`.
#[inline(always)]
fn node_words(sizes: Sizes) -> usize {
    2 * sizes.w + sizes.v
}

/// The vectors of one node: its `counts`, `checked`, `need` and `room`.
#[inline(always)]
fn node_vectors(sizes: Sizes) -> usize {
    4 * sizes.v
}

/// One node, as slices of its frame's stack.
pub(crate) struct Node<'a> {
    /// The live options.
    pub live: &'a mut [u64],
    /// The options that were live when `counts` was last brought up to date.
    pub counted: &'a mut [u64],
    /// The items that need another option.
    pub open: &'a mut [u64],
    /// How many options of `counted` each item has, up to [`MANY`](super::lanes::MANY).
    pub counts: &'a mut [ByteLanes],
    /// Each item's count when the pruning pass last looked at it.
    pub checked: &'a mut [ByteLanes],
    /// With multiplicities, how many more options each item needs, and how many it can take.
    pub need: &'a mut [ByteLanes],
    pub room: &'a mut [ByteLanes],
}

impl<'a> Node<'a> {
    #[inline(always)]
    fn new(sizes: Sizes, words: &'a mut [u64], lanes: &'a mut [ByteLanes]) -> Self {
        let Sizes { w, v } = sizes;
        let (live, words) = words[..node_words(sizes)].split_at_mut(w);
        let (counted, open) = words.split_at_mut(w);
        let (counts, lanes) = lanes[..node_vectors(sizes)].split_at_mut(v);
        let (checked, lanes) = lanes.split_at_mut(v);
        let (need, room) = lanes.split_at_mut(v);
        Self {
            live,
            counted,
            open,
            counts,
            checked,
            need,
            room,
        }
    }
}

/// The nodes from the top of a frame down to the present one.
#[derive(Default)]
pub(crate) struct NodeStack {
    words: Vec<u64>,
    lanes: Vec<ByteLanes>,
}

impl NodeStack {
    /// Makes room for the top node, and clears its lanes.
    pub fn reset(&mut self, table: &Table) {
        self.reserve(table.sizes(), 0);
        self.lanes[..node_vectors(table.sizes())].fill(ByteLanes::ZERO);
    }

    /// Makes room for the nodes down to this depth.
    #[inline(always)]
    fn reserve(&mut self, sizes: Sizes, depth: usize) {
        grow(&mut self.words, (depth + 1) * node_words(sizes), 0);
        grow(
            &mut self.lanes,
            (depth + 1) * node_vectors(sizes),
            ByteLanes::ZERO,
        );
    }

    #[inline(always)]
    pub fn node(&mut self, sizes: Sizes, depth: usize) -> Node<'_> {
        let words = &mut self.words[depth * node_words(sizes)..];
        let lanes = &mut self.lanes[depth * node_vectors(sizes)..];
        Node::new(sizes, words, lanes)
    }

    /// The node at `depth`, and the place for its child.
    #[inline(always)]
    pub fn pair(&mut self, sizes: Sizes, depth: usize) -> (Node<'_>, Node<'_>) {
        self.reserve(sizes, depth + 1);
        let words = &mut self.words[depth * node_words(sizes)..];
        let (words, child_words) = words.split_at_mut(node_words(sizes));
        let lanes = &mut self.lanes[depth * node_vectors(sizes)..];
        let (lanes, child_lanes) = lanes.split_at_mut(node_vectors(sizes));

        let node = Node::new(sizes, words, lanes);
        let child = Node::new(sizes, child_words, child_lanes);
        (node, child)
    }

    /// Makes the node below `depth` a whole copy of it.
    pub fn duplicate(&mut self, sizes: Sizes, depth: usize) {
        let child = depth + 1;
        self.reserve(sizes, child);
        let words = node_words(sizes);
        self.words
            .copy_within(depth * words..child * words, child * words);
        let lanes = node_vectors(sizes);
        self.lanes
            .copy_within(depth * lanes..child * lanes, child * lanes);
    }
}
