//! The task of a leaf kernel, and its solutions, which wait here until it is known to have
//! finished.

use crate::data::node::Node;
use crate::data::table::{Table, grow};
use crate::data::view::Record;
use dlx_links::engine::Sink;

/// The most nodes in one run of a leaf kernel, so that the number of each fits 16 bits.
pub(crate) const MOST_NODES: usize = 1 << 16;

/// What a leaf kernel is asked to search.
#[derive(Clone, Copy)]
pub(crate) struct LeafTask<'a> {
    /// A settled node with open items.
    pub node: &'a Node<'a>,
    /// Whether every item is covered exactly once.
    pub exact: bool,
    /// The best item to branch on there.
    pub item: usize,
    /// The run is given up if it would need more nodes than this.
    pub most_nodes: usize,
    /// Whether the options of each solution are wanted, or only their number.
    pub listing: bool,
}

/// How a node was reached: its parent, and the option that leads from there to it.
pub(crate) struct Link {
    pub parent: usize,
    pub option: usize,
}

impl Link {
    /// Both in one number, with 16 bits for each.
    #[inline(always)]
    pub fn pack(parent: u32, option: usize) -> u32 {
        (parent << 16) | option as u32
    }

    #[inline(always)]
    pub fn unpack(link: u32) -> Self {
        Self {
            parent: (link >> 16) as usize,
            option: usize::from(link as u16),
        }
    }
}

/// The solutions of one run. Each is a leaf, from which the links lead up to the top.
#[derive(Default)]
pub(crate) struct LeafSolutions {
    /// For each node, its packed [`Link`]. Node 0 is the top.
    trail: Vec<u32>,
    /// The nodes that are solutions, and their number.
    leaves: Vec<u16>,
    pub count: usize,
}

impl LeafSolutions {
    #[inline(always)]
    pub fn start(&mut self) {
        grow(&mut self.trail, MOST_NODES, 0);
        grow(&mut self.leaves, MOST_NODES, 0);
        self.count = 0;
    }

    /// Where to write the links of a batch of nodes, and those of them that are solutions.
    #[inline(always)]
    pub fn room<const BATCH: usize>(
        &mut self,
        first_node: usize,
    ) -> (&mut [u32; BATCH], &mut [u16; BATCH]) {
        let trail = self.trail[first_node..]
            .first_chunk_mut()
            .expect("the budget leaves room for a batch");
        let leaves = self.leaves[self.count..]
            .first_chunk_mut()
            .expect("there are no more leaves than nodes");
        (trail, leaves)
    }

    /// Hands the solutions to the sink, all of them unless its visitor has had enough.
    pub fn deliver(&self, table: &Table, record: &mut Record, sink: &mut Sink<'_>) {
        if !sink.is_visiting() {
            sink.found += self.count as u64;
            return;
        }

        let above = record.chosen.len();
        for &leaf in &self.leaves[..self.count] {
            record.chosen.truncate(above);
            let mut node = usize::from(leaf);
            while node != 0 {
                let link = Link::unpack(self.trail[node]);
                record.chosen.push(table.options[link.option]);
                node = link.parent;
            }
            if sink.take(&record.chosen, &mut record.meter.work).is_break() {
                return;
            }
        }
    }
}
