//! Finishing a small subtree in one go, by a swarm or by a march.
//!
//! Which is cheaper depends on how much the problem gains from a careful choice of item, and that
//! cannot be read off it. So now and then both search the same subtree, and the winner takes over.

use fearless_simd::Simd;

use super::harvest::{Harvest, MOST_NODES};
use super::march::{self, Marches, Orders};
use super::node::{Kernel, Node};
use super::route::Route;
use super::swarm::{Swarms, Tiles};
use crate::tuning::Tuning;

/// How to finish a subtree.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    Swarm {
        most_nodes: usize,
    },
    March,
    /// By both. The next trial waits for `spacing` times the work of this one.
    Trial {
        spacing: u64,
    },
}

/// A frame's columns as the two kernels want them. Each is made when it is first used.
#[derive(Default)]
pub(super) struct Layouts {
    tiles: Tiles,
    route: Route,
}

impl Layouts {
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.route.clear();
    }
}

#[derive(Default)]
pub(super) struct Finishers {
    swarms: Swarms,
    marches: Marches,
    pub harvest: Harvest,
    /// The harvest of a march on trial, which is thrown away.
    chaff: Harvest,
    /// The work that marches have saved in recent trials; negative if they have lost.
    lead: i64,
    /// The work clock at which the next trial is due.
    next_trial: u64,
}

impl Finishers {
    pub fn reset(&mut self, tuning: &Tuning) {
        (self.lead, self.next_trial) = (tuning.first_lead, tuning.first_trial);
    }

    #[inline(always)]
    pub fn marches_lead(&self) -> bool {
        self.lead > 0
    }

    #[inline(always)]
    pub fn is_trial_due(&self, work: u64) -> bool {
        work >= self.next_trial
    }

    /// Searches below a settled node, and tells whether that finished and so left its solutions in
    /// the harvest. `item` is the best to branch on. Without `listing` they need only be counted.
    #[inline(always)]
    pub fn finish<S: Simd, const W: usize, const V: usize>(
        &mut self,
        kernel: &mut Kernel<'_, S, W, V>,
        (top, item): (&Node<'_>, usize),
        layouts: &mut Layouts,
        finish: Finish,
        listing: bool,
    ) -> bool {
        let Self { swarms, marches, harvest, chaff, .. } = self;
        let (top, start) = ((&*top.live, &*top.open), kernel.record.meter.work);
        let most_nodes = match finish {
            Finish::March => {
                let orders = Orders { top, most_nodes: MOST_NODES, listing };
                return marches.search(kernel.reshaped(), &mut layouts.route, orders, harvest).is_some();
            }
            Finish::Swarm { most_nodes } => most_nodes,
            Finish::Trial { .. } => MOST_NODES,
        };
        let finished = swarms.search(kernel, top, item, &mut layouts.tiles, harvest, most_nodes);
        if let Finish::Trial { spacing } = finish {
            let swarmed = kernel.record.meter.work - start;
            if finished {
                let most_nodes = MOST_NODES.min((2 * swarmed / march::node_work(kernel.table.w)) as usize);
                let orders = Orders { top, most_nodes, listing: false };
                let marched = marches.search(kernel.reshaped(), &mut layouts.route, orders, chaff);
                self.lead += swarmed as i64 - marched.unwrap_or(2 * swarmed) as i64 - self.lead / 4;
                self.next_trial = start + (kernel.record.meter.work - start) * spacing;
            } else {
                self.next_trial = start + 2 * swarmed;
            }
        }
        finished
    }
}
