//! Finishing a node on the `bits` engine, where a step costs a thousandth of a relaxation.
//!
//! The reduced costs of a solution add up to no more than the gap between the node's bound and the ceiling.
//! So the engine takes the options cheapest first, and drops those that the rest of the gap cannot pay for.
//! An attempt gets the work of a few nodes. If it fails, the next one on so many options or more waits four times as long.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::incumbent::Incumbent;
use crate::engine::{Budget, Descent, Engines, Meter, Sink, SizeClass, Steps, Subtree};
use crate::lp::Relaxation;
use crate::problem::{OptionId, Problem};
use crate::propagate::Propagator;
use crate::tuning::Tuning;
use crate::tuning::tree::MOST_OPTIONS;

/// The most nodes that are passed over between two attempts.
const LONGEST_PAUSE: u32 = 1023;
/// The gap is scaled down to about this many bits, and no weight is more than the heaviest, so that sums of weights fit 64 bits.
const GAP_BITS: u32 = 30;
const HEAVIEST: i128 = 1 << 32;

/// How many nodes are passed over after an attempt, and how many of those are still to come.
#[derive(Clone, Copy, Default)]
struct Backoff {
    pause: u32,
    waiting: u32,
}

/// Turns costs into the engine's weights. They are rounded down, so none is overstated.
#[derive(Clone, Copy)]
struct WeightScale {
    shift: u32,
}

impl WeightScale {
    fn for_gap(gap: i128) -> Self {
        Self {
            shift: gap.max(1).ilog2().saturating_sub(GAP_BITS),
        }
    }

    fn weigh(self, cost: i128) -> u64 {
        (cost >> self.shift).clamp(0, HEAVIEST) as u64
    }
}

#[derive(Default)]
pub(super) struct Listing {
    engine: Engines,
    /// For each option of the node, its reduced cost as a weight.
    weights: Vec<u64>,
    /// For each size class.
    backoffs: Vec<Backoff>,
    pub meter: Meter,
}

/// A clone has learnt nothing yet.
impl Clone for Listing {
    fn clone(&self) -> Self {
        Self {
            meter: self.meter,
            ..Self::default()
        }
    }
}

/// A node whose relaxation is solved.
pub(super) struct SolvedNode<'a> {
    pub problem: &'a Problem,
    pub state: &'a Propagator,
    pub relaxation: &'a Relaxation,
}

impl SolvedNode<'_> {
    /// The variables that still have no value.
    fn free(&self) -> impl Iterator<Item = u32> {
        let free = self.relaxation.free.iter().copied();
        free.filter(|&variable| self.state.value(variable).is_none())
    }
}

impl Listing {
    /// If an attempt is due, offers the incumbent the solutions of a node that it wants. Tells whether that was finished within `work`.
    pub fn finish(
        &mut self,
        node: &SolvedNode<'_>,
        tuning: &Tuning,
        work: u64,
        incumbent: &mut dyn Incumbent,
    ) -> bool {
        let count = node.free().count();
        let class = SizeClass::of(count as u32).index();
        if self.backoffs.len() <= class {
            self.backoffs.resize(class + 1, Backoff::default());
        }
        let backoff = &mut self.backoffs[class];
        if count > MOST_OPTIONS || backoff.waiting > 0 {
            backoff.waiting = backoff.waiting.saturating_sub(1);
            return false;
        }

        let bound = node.relaxation.bound;
        let scale = WeightScale::for_gap(incumbent.ceiling() - bound);
        self.load(node, scale, tuning);
        let is_finished = self.search(bound, scale, work, incumbent);
        self.back_off(class, is_finished);
        is_finished
    }

    /// Loads the engine with the options of a node, the cheapest first, and includes those that are taken.
    fn load(&mut self, node: &SolvedNode<'_>, scale: WeightScale, tuning: &Tuning) {
        let taken = node.state.chosen();
        let mut order = Vec::new();
        self.weights.resize(node.problem.option_count(), 0);
        for option in &taken {
            self.weights[option.index()] = 0;
            order.push(option.0);
        }
        for variable in node.free() {
            let option = node.state.constraints.options[variable as usize];
            self.weights[option.index()] = scale.weigh(node.relaxation.reduced[variable as usize]);
            order.push(option.0);
        }
        order.sort_by_key(|&option| self.weights[option as usize]);

        self.engine.load_bits(node.problem, &order, tuning);
        self.engine.save();
        for option in &taken {
            self.engine.include(option.0);
        }
        self.meter.work += (200 * order.len() + 30 * node.problem.item_count()) as u64;
    }

    /// Searches the node that is loaded, and tells whether that has finished. The budget shrinks with each better solution.
    fn search(
        &mut self,
        bound: i128,
        scale: WeightScale,
        work: u64,
        incumbent: &mut dyn Incumbent,
    ) -> bool {
        let allowed = Cell::new(scale.weigh(incumbent.ceiling() - bound));
        let mut offer = |options: &[OptionId]| {
            incumbent.offer(options);
            allowed.set(scale.weigh(incumbent.ceiling() - bound));
            ControlFlow::Continue(())
        };
        let descent = Descent {
            until: work,
            path: &mut Vec::new(),
            sink: &mut Sink::visiting(&mut offer),
            budget: Some(Budget {
                weights: &self.weights,
                allowed: &allowed,
            }),
        };
        let outcome = self.engine.search_subtree(descent);
        self.meter.nodes += self.engine.meter().nodes;
        self.meter.work += self.engine.meter().work;
        outcome == Some(Subtree::Finished)
    }

    /// Sets the pause after an attempt. After a failure, the larger size classes wait at least as long.
    fn back_off(&mut self, class: usize, is_finished: bool) {
        let backoff = &mut self.backoffs[class];
        let pause = if is_finished {
            backoff.pause / 2
        } else {
            (4 * backoff.pause + 3).min(LONGEST_PAUSE)
        };
        backoff.pause = pause;
        backoff.waiting = pause;
        if !is_finished {
            for larger in &mut self.backoffs[class + 1..] {
                larger.waiting = larger.waiting.max(pause);
            }
        }
    }
}
