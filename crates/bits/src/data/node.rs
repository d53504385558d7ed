//! The state of one node. Nothing is ever undone: a child is a copy.

use super::lanes::Lanes;
use super::table::{Sizes, Table, grow};

pub(crate) struct Node<'a> {
    /// The live options.
    pub live: &'a mut [u64],
    /// The options that were live when `counts` was last brought up to date.
    pub counted: &'a mut [u64],
    /// The items that need another option.
    pub open: &'a mut [u64],
    /// How many options of `counted` each item has, up to [`MANY`].
    pub counts: &'a mut [Lanes],
    /// Each item's count when the pruning pass last looked at it.
    pub checked: &'a mut [Lanes],
    /// With multiplicities, how many more options each item needs, and how many it can take.
    pub need: &'a mut [Lanes],
    pub room: &'a mut [Lanes],
}

impl<'a> Node<'a> {
    #[inline(always)]
    fn new(Sizes { w, v }: Sizes, words: &'a mut [u64], lanes: &'a mut [Lanes]) -> Self {
        let (live, words) = words[..2 * w + v].split_at_mut(w);
        let (counted, open) = words.split_at_mut(w);
        let (counts, lanes) = lanes[..4 * v].split_at_mut(v);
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
pub(crate) struct Stack {
    words: Vec<u64>,
    lanes: Vec<Lanes>,
}

impl Stack {
    /// Makes room for the top node, and clears its lanes.
    pub fn reset(&mut self, table: &Table) {
        self.reserve(table.sizes(), 0);
        self.lanes[..4 * table.v].fill(Lanes::ZERO);
    }

    #[inline(always)]
    fn reserve(&mut self, Sizes { w, v }: Sizes, depth: usize) {
        grow(&mut self.words, (depth + 1) * (2 * w + v), 0);
        grow(&mut self.lanes, (depth + 1) * 4 * v, Lanes::ZERO);
    }

    #[inline(always)]
    pub fn node(&mut self, Sizes { w, v }: Sizes, depth: usize) -> Node<'_> {
        Node::new(
            Sizes { w, v },
            &mut self.words[depth * (2 * w + v)..],
            &mut self.lanes[depth * 4 * v..],
        )
    }

    /// The node at `depth`, and the place for its child.
    #[inline(always)]
    pub fn pair(&mut self, Sizes { w, v }: Sizes, depth: usize) -> (Node<'_>, Node<'_>) {
        self.reserve(Sizes { w, v }, depth + 1);
        let (words, child_words) = self.words[depth * (2 * w + v)..].split_at_mut(2 * w + v);
        let (lanes, child_lanes) = self.lanes[depth * 4 * v..].split_at_mut(4 * v);
        (
            Node::new(Sizes { w, v }, words, lanes),
            Node::new(Sizes { w, v }, child_words, child_lanes),
        )
    }

    /// Makes the node below `depth` a whole copy of it.
    pub fn duplicate(&mut self, Sizes { w, v }: Sizes, depth: usize) {
        self.reserve(Sizes { w, v }, depth + 1);
        let words = 2 * w + v;
        let lanes = 4 * v;
        self.words
            .copy_within(depth * words..(depth + 1) * words, (depth + 1) * words);
        self.lanes
            .copy_within(depth * lanes..(depth + 1) * lanes, (depth + 1) * lanes);
    }
}
