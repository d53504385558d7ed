//! The leaf kernels: a small subtree, searched many nodes at a time and with no unpredictable branch.
//!
//! Near the leaves a depth-first search spends its time waiting: each node needs the one before it,
//! and the CPU guesses wrong about most dead ends. Here the open nodes lie on a stack. A round takes
//! a batch off the top, makes one child of each, and pushes back whatever is still open. The nodes
//! of a batch do not depend on each other, so the CPU overlaps them, and a push is a store followed
//! by adding 0 or 1 to the height of the stack. Such a search has no single path, so it cannot pause.
//! If it outgrows its budget it is thrown away.
//!
//! One kernel has a [`dynamic`] branching order and the other a [`fixed`] one. Which is cheaper depends
//! on how much the problem gains from a careful choice of item, and that cannot be read off it. So now
//! and then both search the same subtree, and the winner takes over.

pub(crate) mod dynamic;
mod fixed;
mod found;
pub(crate) mod order;

use fearless_simd::Simd;

use self::dynamic::{Dynamic, Tiles};
use self::fixed::Fixed;
use self::found::Found;
pub(crate) use self::found::{MOST_NODES, Task};
use self::order::Order;
use crate::data::view::View;
use crate::tuning::Tuning;
use dlx_links::reached;

/// Which kernel to run.
#[derive(Clone, Copy)]
pub(crate) enum Kernel {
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
    order: Order,
}

impl Layouts {
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.order.clear();
    }
}

#[derive(Default)]
pub(crate) struct Kernels {
    dynamic: Dynamic,
    fixed: Fixed,
    pub found: Found,
    /// What the fixed kernel finds in a trial, which is thrown away.
    discarded: Found,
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
        kernel: Kernel,
        mut task: Task<'_>,
    ) -> bool {
        let Self {
            dynamic,
            fixed,
            found,
            discarded,
            ..
        } = &mut *self;
        let start = view.record.meter.work;
        match kernel {
            Kernel::Fixed => {
                return fixed
                    .search(view.reshaped(), &mut layouts.order, task, found)
                    .is_some();
            }
            Kernel::Dynamic { most_nodes } => task.most_nodes = most_nodes,
            Kernel::Trial { .. } => {}
        }
        let finished = dynamic.search(view, task, &mut layouts.tiles, found);
        if let Kernel::Trial { spacing } = kernel {
            let spent = view.record.meter.work - start;
            if finished {
                reached!("kernel trial");
                let most_nodes =
                    MOST_NODES.min((2 * spent / fixed::node_work(view.table.w)) as usize);
                let task = Task {
                    most_nodes,
                    listing: false,
                    ..task
                };
                let rival = fixed.search(view.reshaped(), &mut layouts.order, task, discarded);
                self.lead += spent as i64 - rival.unwrap_or(2 * spent) as i64 - self.lead / 4;
                self.next_trial = start + (view.record.meter.work - start) * spacing;
            } else {
                self.next_trial = start + 2 * spent;
            }
        }
        finished
    }
}
