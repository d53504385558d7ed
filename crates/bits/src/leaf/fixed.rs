//! The leaf kernel with a fixed branching order, which counts nothing.
//!
//! Every node branches on the first open item of an [`order`](super::order) planned for the frame. That
//! makes the tree larger than that of the [`dynamic`](super::dynamic) kernel, but a node is then a handful of
//! instructions.

use std::array::from_fn;

use fearless_simd::Simd;

use super::found::{Found, Task};
use super::order::{ITEMS, Order};
use crate::data::node::Node;
use crate::data::view::View;
use crate::data::words::Ones;
use dlx_links::reached;

const BATCH: usize = 64;

/// The work of one node of this kernel.
pub(crate) fn node_work(w: usize) -> u64 {
    1 + 3 * w as u64
}

/// An open node.
#[derive(Clone, Copy)]
struct OpenNode<const W: usize> {
    live: [u64; W],
    /// The live options of its item that it has not tried yet. There is at least one.
    untried: [u64; W],
    open: u64,
    node: u32,
}

/// The working memory of this kernel, for each width of frame.
#[derive(Default)]
pub(crate) struct Fixed(Workspace<1>, Workspace<2>, Workspace<4>);

impl Fixed {
    /// Searches a subtree, and gives the work that this took, without the planning, if it finished.
    /// Every primary item of the frame must be an exact one.
    pub fn search<S: Simd>(
        &mut self,
        mut view: View<'_, S, 0, 0>,
        order: &mut Order,
        task: Task<'_>,
        found: &mut Found,
    ) -> Option<u64> {
        view.simd.vectorize(
            #[inline(always)]
            || match view.table.w {
                1 => self.0.search(&mut view.reshaped(), order, task, found),
                2 => self.1.search(&mut view.reshaped(), order, task, found),
                _ => self.2.search(&mut view.reshaped(), order, task, found),
            },
        )
    }
}

#[derive(Default)]
struct Workspace<const W: usize> {
    stack: Vec<OpenNode<W>>,
    children: Vec<OpenNode<W>>,
}

impl<const W: usize> Workspace<W> {
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        view: &mut View<'_, S, W, 1>,
        order: &mut Order,
        Task {
            node: Node { live, open, .. },
            most_nodes,
            listing,
            ..
        }: Task<'_>,
        found: &mut Found,
    ) -> Option<u64> {
        order.plan(view);
        let open = order.renumber(open[0]);
        let untried =
            from_fn(|at| live[at] & order.columns[open.trailing_zeros() as usize * W + at]);
        let top = OpenNode {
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
            nodes += match listing {
                true => self.advance::<true>(order, conflicts, found, nodes),
                false => self.advance::<false>(order, conflicts, found, nodes),
            };
        }
        let work = 300 + nodes as u64 * node_work(W);
        view.record.meter.nodes += nodes as u64 - 1;
        view.record.meter.work += work;
        self.stack.is_empty().then_some(work)
    }

    /// Makes one child of each node of a batch, and gives their number. A child is kept by storing
    /// it and then adding 0 or 1 to the number kept.
    #[inline(always)]
    fn advance<const LISTING: bool>(
        &mut self,
        order: &Order,
        conflicts: &[[u64; W]],
        found: &mut Found,
        first_node: usize,
    ) -> usize {
        let base = self.stack.len().saturating_sub(BATCH);
        let batch = &mut self.stack[base..];
        let children = &mut self.children[..BATCH];
        let rows = &order.rows[..64 * W];
        let conflicts = &conflicts[..64 * W];
        let columns = &order.columns.as_chunks::<W>().0[..=ITEMS];
        let (trail, leaves) = found.room::<BATCH>(first_node);
        let made = batch.len().min(BATCH);
        let mut unfinished = 0;
        let mut born = 0;
        let mut solved = 0;
        for at in (0..made).rev() {
            let parent = &mut batch[at];
            let option = take_first(&mut parent.untried);
            unfinished = 2 * unfinished + u64::from(has_any(parent.untried));

            let live: [u64; W] = from_fn(|word| parent.live[word] & !conflicts[option][word]);
            let open = parent.open & !rows[option];
            let untried =
                from_fn(|word| live[word] & columns[open.trailing_zeros() as usize][word]);
            let child = &mut children[born % BATCH];
            child.live = live;
            child.untried = untried;
            child.open = open;
            if LISTING {
                child.node = (first_node + at) as u32;
                trail[at] = Found::link(parent.node, option);
                leaves[solved % BATCH] = child.node as u16;
            }
            born += usize::from(has_any(untried));
            solved += usize::from(open == 0);
        }
        for (kept, at) in Ones(unfinished).enumerate() {
            batch[kept] = batch[at];
        }
        self.stack.truncate(base + unfinished.count_ones() as usize);
        self.stack.extend_from_slice(&self.children[..born]);
        found.count += solved;
        made
    }
}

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
    // `set & (set - 1)`, as one long number.
    let mut borrow = true;
    for word in set {
        let less;
        (less, borrow) = word.overflowing_sub(borrow.into());
        *word &= less;
    }
    first % (64 * W)
}
