//! The leaf kernels: a small subtree, searched many nodes at a time and with no unpredictable
//! branch.
//!
//! Near the leaves a depth-first search spends its time waiting: each node needs the one before it,
//! and the CPU guesses wrong about most dead ends. Here the open nodes lie on a stack. A round
//! takes a batch off the top, makes one child of each, and pushes back whatever is still open. The
//! nodes of a batch do not depend on each other, so the CPU overlaps them, and a push is a store
//! followed by adding 0 or 1 to the height of the stack. Such a search has no single path, so it
//! cannot pause. If it outgrows its budget it is thrown away.
//!
//! One kernel has a [`dynamic`] branching order and the other a [`fixed`] one. Which is cheaper
//! depends on how much the problem gains from a careful choice of item, and that cannot be read off
//! it. So now and then both search the same subtree, and the winner takes over.

pub(crate) mod dynamic;
mod fixed;
mod found;
pub(crate) mod order;
mod tiles;

use fearless_simd::Simd;

use self::dynamic::DynamicKernel;
use self::fixed::FixedKernel;
use self::found::LeafSolutions;
pub(crate) use self::found::{LeafTask, MOST_NODES};
use self::order::ItemOrder;
use self::tiles::Tiles;
use crate::data::view::View;
use crate::tuning::Tuning;
use dlx_links::reached;

/// Which kernel to run.
#[derive(Clone, Copy)]
pub(crate) enum KernelChoice {
    Dynamic {
        most_nodes: usize,
    },
    Fixed,
    /// Both. The next trial waits for `spacing` times the work of this one.
    Trial {
        spacing: u64,
    },
}

/// A frame's columns as the two kernels want them. Each is made when it is first used.
#[derive(Default)]
pub(crate) struct Layouts {
    tiles: Tiles,
    order: ItemOrder,
}

impl Layouts {
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.order.clear();
    }
}

/// Both kernels, and how they have done against each other.
#[derive(Default)]
pub(crate) struct Kernels {
    dynamic: DynamicKernel,
    fixed: FixedKernel,
    pub found: LeafSolutions,
    /// What the fixed kernel finds in a trial, which is thrown away.
    discarded: LeafSolutions,
    /// The work that the fixed kernel has saved in recent trials; negative if it has lost.
    lead: i64,
    /// The work clock at which the next trial is due.
    next_trial: u64,
}

impl Kernels {
    pub fn reset(&mut self, tuning: &Tuning) {
        self.lead = tuning.first_lead;
        self.next_trial = tuning.first_trial;
    }

    #[inline(always)]
    pub fn fixed_leads(&self) -> bool {
        self.lead > 0
    }

    #[inline(always)]
    pub fn is_trial_due(&self, work: u64) -> bool {
        work >= self.next_trial
    }

    /// Searches a subtree, and tells whether that finished and so left its solutions in `found`.
    #[inline(always)]
    pub fn run<S: Simd, const W: usize, const V: usize>(
        &mut self,
        view: &mut View<'_, S, W, V>,
        layouts: &mut Layouts,
        kernel: KernelChoice,
        mut task: LeafTask<'_>,
    ) -> bool {
        let start = view.record.meter.work;
        match kernel {
            KernelChoice::Fixed => {
                let work =
                    self.fixed
                        .search(view.reshaped(), &mut layouts.order, task, &mut self.found);
                return work.is_some();
            }
            KernelChoice::Dynamic { most_nodes } => task.most_nodes = most_nodes,
            KernelChoice::Trial { .. } => {}
        }
        let finished = self
            .dynamic
            .search(view, task, &mut layouts.tiles, &mut self.found);

        if let KernelChoice::Trial { spacing } = kernel {
            let spent = view.record.meter.work - start;
            if finished {
                self.hold_trial(view, &mut layouts.order, task, spent);
                let both_spent = view.record.meter.work - start;
                self.next_trial = start + both_spent * spacing;
            } else {
                self.next_trial = start + 2 * spent;
            }
        }
        finished
    }

    /// Has the fixed kernel search a subtree on which the dynamic one has spent so much work, and
    /// updates its lead.
    #[inline(always)]
    fn hold_trial<S: Simd, const W: usize, const V: usize>(
        &mut self,
        view: &mut View<'_, S, W, V>,
        order: &mut ItemOrder,
        task: LeafTask<'_>,
        dynamic_work: u64,
    ) {
        reached!("kernel trial");
        // The fixed kernel is stopped at twice the work, and then counts as having taken that.
        let allowed = 2 * dynamic_work;
        let affordable_nodes = (allowed / fixed::node_work(view.table.w)) as usize;
        let task = LeafTask {
            most_nodes: MOST_NODES.min(affordable_nodes),
            listing: false,
            ..task
        };
        let fixed_work = self
            .fixed
            .search(view.reshaped(), order, task, &mut self.discarded)
            .unwrap_or(allowed);

        // The earlier trials fade by a quarter.
        let saved = dynamic_work as i64 - fixed_work as i64;
        self.lead += saved - self.lead / 4;
    }
}
