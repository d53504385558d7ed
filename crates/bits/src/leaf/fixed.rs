//! The leaf kernel with a fixed branching order, which counts nothing.
//!
//! Every node branches on the first open item of an [`order`](super::order) planned for the frame.
//! That makes the tree larger than that of the [`dynamic`](super::dynamic) kernel, but a node is
//! then a handful of instructions.

use std::array::from_fn;

use fearless_simd::Simd;

use super::found::{LeafSolutions, LeafTask, Link};
use super::order::{ITEMS, ItemOrder};
use crate::data::node::Node;
use crate::data::view::View;
use crate::data::words::Ones;
use dlx_links::reached;

/// The most nodes that a round takes off the stack.
const BATCH: usize = 64;

/// The work of starting a run.
const START_WORK: u64 = 300;

/// The work of one node of this kernel.
pub(crate) fn node_work(w: usize) -> u64 {
    1 + 3 * w as u64
}

/// A node that has options left to try.
#[derive(Clone, Copy)]
struct FixedNode<const W: usize> {
    live: [u64; W],
    /// The live options of its item that it has not tried yet. There is at least one.
    untried: [u64; W],
    /// The open items, by their places in the order. The lowest is the one that it branches on.
    open: u64,
    /// Its number in this run.
    node: u32,
}

/// The kernel, with working memory for each width of frame.
#[derive(Default)]
pub(crate) struct FixedKernel {
    one_word: FixedWorkspace<1>,
    two_words: FixedWorkspace<2>,
    four_words: FixedWorkspace<4>,
}

impl FixedKernel {
    /// Searches a subtree. If that finishes, it gives the work that it took, without the planning.
    /// Every primary item of the frame must be an exact one.
    pub fn search<S: Simd>(
        &mut self,
        mut view: View<'_, S, 0, 0>,
        order: &mut ItemOrder,
        task: LeafTask<'_>,
        found: &mut LeafSolutions,
    ) -> Option<u64> {
        view.simd.vectorize(
            #[inline(always)]
            || match view.table.w {
                1 => self
                    .one_word
                    .search(&mut view.reshaped(), order, task, found),
                2 => self
                    .two_words
                    .search(&mut view.reshaped(), order, task, found),
                _ => self
                    .four_words
                    .search(&mut view.reshaped(), order, task, found),
            },
        )
    }
}

#[derive(Default)]
struct FixedWorkspace<const W: usize> {
    stack: Vec<FixedNode<W>>,
    children: Vec<FixedNode<W>>,
}

impl<const W: usize> FixedWorkspace<W> {
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        view: &mut View<'_, S, W, 1>,
        order: &mut ItemOrder,
        task: LeafTask<'_>,
        found: &mut LeafSolutions,
    ) -> Option<u64> {
        let LeafTask {
            node: Node { live, open, .. },
            most_nodes,
            listing,
            ..
        } = task;
        order.plan(view);

        let open = order.renumber(open[0]);
        let item = open.trailing_zeros() as usize;
        let untried = from_fn(|at| live[at] & order.columns[item * W + at]);
        let top = FixedNode {
            live: from_fn(|at| live[at]),
            untried,
            open,
            node: 0,
        };
        self.children.resize(BATCH, top);
        self.stack.clear();
        self.stack.push(top);
        reached!("fixed kernel");
        found.start();

        let conflicts = view.conflicts.words.as_chunks().0;
        let mut nodes = 1;
        while !self.stack.is_empty() && nodes + BATCH <= most_nodes {
            nodes += if listing {
                self.advance::<true>(order, conflicts, found, nodes)
            } else {
                self.advance::<false>(order, conflicts, found, nodes)
            };
        }

        let work = START_WORK + nodes as u64 * node_work(W);
        view.record.meter.nodes += nodes as u64 - 1;
        view.record.meter.work += work;
        self.stack.is_empty().then_some(work)
    }

    /// Makes one child of each node of a batch, and gives their number.
    #[inline(always)]
    fn advance<const LISTING: bool>(
        &mut self,
        order: &ItemOrder,
        conflicts: &[[u64; W]],
        found: &mut LeafSolutions,
        first_node: usize,
    ) -> usize {
        let base = self.stack.len().saturating_sub(BATCH);
        let batch = &mut self.stack[base..];
        let children = &mut self.children[..BATCH];
        // With these lengths known, the loop needs no bounds check.
        let rows = &order.rows[..64 * W];
        let conflicts = &conflicts[..64 * W];
        let columns = &order.columns.as_chunks::<W>().0[..=ITEMS];
        let (trail, leaves) = found.room::<BATCH>(first_node);

        let made = batch.len().min(BATCH);
        // A bit for each node of the batch, which is set if it has more options to try.
        let mut unfinished = 0;
        let mut open_children = 0;
        let mut solved = 0;
        for at in (0..made).rev() {
            let parent = &mut batch[at];
            let option = take_first(&mut parent.untried);
            unfinished = 2 * unfinished + u64::from(has_any(parent.untried));

            let live: [u64; W] = from_fn(|word| parent.live[word] & !conflicts[option][word]);
            let open = parent.open & !rows[option];
            let item = open.trailing_zeros() as usize;
            let untried = from_fn(|word| live[word] & columns[item][word]);

            // The child is always stored, and then 0 or 1 is added to each count. That needs no
            // branch.
            let child = &mut children[open_children % BATCH];
            child.live = live;
            child.untried = untried;
            child.open = open;
            if LISTING {
                child.node = (first_node + at) as u32;
                trail[at] = Link::pack(parent.node, option);
                leaves[solved % BATCH] = child.node as u16;
            }
            open_children += usize::from(has_any(untried));
            solved += usize::from(open == 0);
        }

        for (kept, at) in Ones(unfinished).enumerate() {
            batch[kept] = batch[at];
        }
        self.stack.truncate(base + unfinished.count_ones() as usize);
        self.stack
            .extend_from_slice(&self.children[..open_children]);
        found.count += solved;
        made
    }
}

/// Whether a set has a member. An OR of all its words needs no branch.
#[inline(always)]
fn has_any<const W: usize>(set: [u64; W]) -> bool {
    set.into_iter().fold(0, |any, word| any | word) != 0
}

/// Removes the lowest member of a set that has one, and gives it.
#[inline(always)]
fn take_first<const W: usize>(set: &mut [u64; W]) -> usize {
    let lowest = |word: usize| 64 * word + set[word].trailing_zeros() as usize;
    let mut first = lowest(W - 1);
    for word in (0..W - 1).rev() {
        first = std::hint::select_unpredictable(set[word] != 0, lowest(word), first);
    }

    // Clear the lowest bit by `set & (set - 1)`, with the set as one long number.
    let mut borrow = true;
    for word in set {
        let (less, borrows_again) = word.overflowing_sub(borrow.into());
        *word &= less;
        borrow = borrows_again;
    }
    // The `%` changes nothing, but it spares the caller its bounds checks.
    first % (64 * W)
}
