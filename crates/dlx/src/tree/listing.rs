//! Finishing a node on the `bits` engine, where a step costs a thousandth of a relaxation.
//!
//! The reduced costs of a solution add up to no more than the gap between the node's bound and the ceiling.
//! So the engine takes the options cheapest first, and drops those that the rest of the gap cannot pay for.
//! An attempt gets the work of a few nodes. If it fails, the next one on so many options or more waits four times as long.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::incumbent::Incumbent;
use crate::engine::Sink;
use crate::engine::{Budget, Descent, Meter, Steps, Subtree};
use crate::engine::{Engines, SizeClass};
use crate::lp::Relaxation;
use crate::problem::{OptionId, Problem};
use crate::propagate::Propagator;
use crate::tuning::Tuning;
use crate::tuning::tree::MOST_OPTIONS;

/// How many nodes are passed over after an attempt, and how many of those are still to come.
#[derive(Clone, Copy, Default)]
struct Backoff {
    pause: u32,
    waiting: u32,
}

#[derive(Default)]
pub(super) struct Listing {
    engine: Engines,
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

/// The node to finish.
pub(super) struct Attempt<'a> {
    pub problem: &'a Problem,
    pub state: &'a Propagator,
    pub relaxation: &'a Relaxation,
    pub tuning: &'a Tuning,
    pub work: u64,
}

impl Listing {
    /// Offers the incumbent every solution of the node that it wants, if an attempt is due and finishes.
    pub fn finish(
        &mut self,
        Attempt {
            problem,
            state,
            relaxation,
            tuning,
            work,
        }: Attempt<'_>,
        incumbent: &mut dyn Incumbent,
    ) -> bool {
        let constraints = &state.constraints;
        let bound = relaxation.bound;
        let free = relaxation
            .free
            .iter()
            .copied()
            .filter(|&variable| state.value(variable).is_none());
        let count = free.clone().count();
        let class = SizeClass::of(count as u32).index();
        self.backoffs
            .resize(self.backoffs.len().max(class + 1), Backoff::default());
        let backoff = &mut self.backoffs[class];
        if count > MOST_OPTIONS || backoff.waiting > 0 {
            backoff.waiting = backoff.waiting.saturating_sub(1);
            return false;
        }
        // Weights are rounded down to fit 64 bits, so none is overstated.
        let shift = (incumbent.ceiling() - bound)
            .max(1)
            .ilog2()
            .saturating_sub(30);
        let weigh = |cost: i128| (cost >> shift).clamp(0, 1 << 32) as u64;
        let taken = constraints.chosen(|variable| state.value(variable) == Some(true));
        self.weights.resize(problem.option_count(), 0);
        taken
            .iter()
            .for_each(|option| self.weights[option.index()] = 0);
        let mut order: Vec<u32> = taken.iter().map(|option| option.0).collect();
        for variable in free {
            let option = constraints.options[variable as usize];
            self.weights[option.index()] = weigh(relaxation.reduced[variable as usize]);
            order.push(option.0);
        }
        order.sort_by_key(|&option| self.weights[option as usize]);
        self.engine.load_bits(problem, &order, tuning);
        self.engine.save();
        taken
            .iter()
            .for_each(|option| self.engine.include(option.0));

        let allowed = Cell::new(weigh(incumbent.ceiling() - bound));
        let mut offer = |options: &[OptionId]| {
            incumbent.offer(options);
            allowed.set(weigh(incumbent.ceiling() - bound));
            ControlFlow::Continue(())
        };
        let budget = Some(Budget {
            weights: &self.weights,
            allowed: &allowed,
        });
        let descent = Descent {
            until: work,
            path: &mut Vec::new(),
            sink: &mut Sink::visiting(&mut offer),
            budget,
        };
        let finished = self.engine.search_subtree(descent) == Some(Subtree::Finished);
        self.meter.nodes += self.engine.meter().nodes;
        self.meter.work +=
            self.engine.meter().work + (200 * order.len() + 30 * problem.item_count()) as u64;
        backoff.pause = if finished {
            backoff.pause / 2
        } else {
            (4 * backoff.pause + 3).min(1023)
        };
        backoff.waiting = backoff.pause;
        let pause = if finished { 0 } else { backoff.pause };
        self.backoffs[class..]
            .iter_mut()
            .for_each(|larger| larger.waiting = larger.waiting.max(pause));
        finished
    }
}
