//! The solutions of a swarm or a march, which wait here until it is known to have finished.

use super::frame::{Table, grow};
use super::node::Record;
use crate::search::sink::Sink;

/// The most nodes in one swarm or march.
pub(super) const MOST_NODES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Harvest {
    /// For each node, its [`link`](Self::link). Node 0 is the top.
    trail: Vec<u32>,
    /// The nodes that are solutions, and their number.
    leaves: Vec<u16>,
    pub count: usize,
}

impl Harvest {
    #[inline(always)]
    pub fn start(&mut self) {
        grow(&mut self.trail, MOST_NODES, 0);
        grow(&mut self.leaves, MOST_NODES, 0);
        self.count = 0;
    }

    /// A node's parent, and the option that leads from there to it.
    #[inline(always)]
    pub fn link(parent: u32, option: usize) -> u32 {
        parent << 16 | option as u32
    }

    /// Where to write the links of a batch of nodes, and those of them that are solutions.
    #[inline(always)]
    pub fn room<const BATCH: usize>(&mut self, first_node: usize) -> (&mut [u32; BATCH], &mut [u16; BATCH]) {
        (
            self.trail[first_node..].first_chunk_mut().expect("the budget leaves room for a batch"),
            self.leaves[self.count..].first_chunk_mut().expect("there are no more leaves than nodes"),
        )
    }

    /// Hands the solutions to the sink, and tells whether its visitor has had enough.
    pub fn deliver(&self, table: &Table, record: &mut Record, sink: &mut Sink<'_>) -> bool {
        if !sink.is_visiting() {
            sink.found += self.count as u64;
            return false;
        }
        let above = record.chosen.len();
        self.leaves[..self.count].iter().any(|&leaf| {
            record.chosen.truncate(above);
            let mut node = usize::from(leaf);
            while node != 0 {
                record.chosen.push(table.options[usize::from(self.trail[node] as u16)]);
                node = (self.trail[node] >> 16) as usize;
            }
            sink.take(&record.chosen, &mut record.meter.work)
        })
    }
}
