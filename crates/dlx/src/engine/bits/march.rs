//! A rival to the [`swarm`](super::swarm): a small subtree, searched without counting anything.
//!
//! Every node branches on the first open item of a fixed [`route`](super::route). That makes the
//! tree larger, but a node is then a handful of instructions. As in a swarm, the nodes lie on a stack
//! and are taken in batches, with no branch that depends on what they hold.

use std::array::from_fn;

use fearless_simd::Simd;

use super::harvest::Harvest;
use super::node::Kernel;
use super::route::{ITEMS, Route};
use super::words::Ones;

const BATCH: usize = 64;

/// The work of one node of a march.
pub(super) fn node_work(w: usize) -> u64 {
    1 + 3 * w as u64
}

/// An open node.
#[derive(Clone, Copy)]
struct Marcher<const W: usize> {
    live: [u64; W],
    /// The live options of its item that it has not tried yet. There is at least one.
    untried: [u64; W],
    open: u64,
    node: u32,
}

/// What a march is asked to do.
#[derive(Clone, Copy)]
pub(super) struct Orders<'a> {
    /// The live options and the open items of a settled node.
    pub top: (&'a [u64], &'a [u64]),
    pub most_nodes: usize,
    /// Whether the harvest has to tell the options of each solution, or only their number.
    pub listing: bool,
}

/// The working memory of marches, for each width of frame.
#[derive(Default)]
pub(super) struct Marches(March<1>, March<2>, March<4>);

impl Marches {
    /// Searches a subtree, and gives the work that this took, without the planning, if it finished.
    /// Every primary item of the frame must be an exact one.
    pub fn search<S: Simd>(
        &mut self,
        mut kernel: Kernel<'_, S, 0, 0>,
        route: &mut Route,
        orders: Orders<'_>,
        harvest: &mut Harvest,
    ) -> Option<u64> {
        kernel.simd.vectorize(
            #[inline(always)]
            || match kernel.table.w {
                1 => self.0.search(&mut kernel.reshaped(), route, orders, harvest),
                2 => self.1.search(&mut kernel.reshaped(), route, orders, harvest),
                _ => self.2.search(&mut kernel.reshaped(), route, orders, harvest),
            },
        )
    }
}

#[derive(Default)]
struct March<const W: usize> {
    stack: Vec<Marcher<W>>,
    children: Vec<Marcher<W>>,
}

impl<const W: usize> March<W> {
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        kernel: &mut Kernel<'_, S, W, 1>,
        route: &mut Route,
        Orders { top: (live, open), most_nodes, listing }: Orders<'_>,
        harvest: &mut Harvest,
    ) -> Option<u64> {
        route.plan(kernel);
        let open = route.renumber(open[0]);
        let untried = from_fn(|at| live[at] & route.columns[open.trailing_zeros() as usize * W + at]);
        let top = Marcher { live: from_fn(|at| live[at]), untried, open, node: 0 };
        self.children.resize(BATCH, top);
        self.stack.clear();
        self.stack.push(top);
        harvest.start();
        let (conflicts, mut nodes) = (&kernel.sets.words.as_chunks().0[ITEMS..], 1);
        while !self.stack.is_empty() && nodes + BATCH <= most_nodes {
            nodes += match listing {
                true => self.advance::<true>(route, conflicts, harvest, nodes),
                false => self.advance::<false>(route, conflicts, harvest, nodes),
            };
        }
        let work = 300 + nodes as u64 * node_work(W);
        kernel.record.meter.nodes += nodes as u64 - 1;
        kernel.record.meter.work += work;
        self.stack.is_empty().then_some(work)
    }

    /// Makes one child of each node of a batch, and gives their number. A child is kept by storing
    /// it and then adding 0 or 1 to the number kept.
    #[inline(always)]
    fn advance<const LISTING: bool>(
        &mut self,
        route: &Route,
        conflicts: &[[u64; W]],
        harvest: &mut Harvest,
        first_node: usize,
    ) -> usize {
        let base = self.stack.len().saturating_sub(BATCH);
        let (batch, children) = (&mut self.stack[base..], &mut self.children[..BATCH]);
        let (rows, conflicts) = (&route.rows[..64 * W], &conflicts[..64 * W]);
        let columns = &route.columns.as_chunks::<W>().0[..=ITEMS];
        let (trail, leaves) = harvest.room::<BATCH>(first_node);
        let (made, mut unfinished, mut born, mut found) = (batch.len().min(BATCH), 0, 0, 0);
        for at in (0..made).rev() {
            let parent = &mut batch[at];
            let option = take_first(&mut parent.untried);
            unfinished = 2 * unfinished + u64::from(has_any(parent.untried));

            let live: [u64; W] = from_fn(|word| parent.live[word] & !conflicts[option][word]);
            let open = parent.open & !rows[option];
            let untried = from_fn(|word| live[word] & columns[open.trailing_zeros() as usize][word]);
            let child = &mut children[born % BATCH];
            (child.live, child.untried, child.open) = (live, untried, open);
            if LISTING {
                child.node = (first_node + at) as u32;
                trail[at] = Harvest::link(parent.node, option);
                leaves[found % BATCH] = child.node as u16;
            }
            born += usize::from(has_any(untried));
            found += usize::from(open == 0);
        }
        for (kept, at) in Ones(unfinished).enumerate() {
            batch[kept] = batch[at];
        }
        self.stack.truncate(base + unfinished.count_ones() as usize);
        self.stack.extend_from_slice(&self.children[..born]);
        harvest.count += found;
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
