//! The blocks' turns. In a *sweep* each block moves once, and then the multipliers learn.
//!
//! A *round* is some sweeps over which the stiffness rises from the size of a typical cost to that of the dearest penalty. So it begins by
//! finding what each row is worth, and ends in a good solution. Each round is longer than the last.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::block::Block;
use super::prices::Prices;
use crate::problem::Problem;
use crate::propagate::Constraints;
use crate::schedule::Outlook;
use crate::search::{Closure, Ranking, Successes, Turn};
use crate::tuning::lagrangian::{
    ALL_EDGES, BLOCK_EDGES, FIRST_ROUND, LEARNING, NOISE, SCALES, TRIAL,
};

pub(super) struct Sweeps {
    whole: Arc<Constraints>,
    blocks: Vec<Block>,
    prices: Prices,
    /// The size of a typical cost.
    scale: f64,
    /// The costs of the blocks' options, without the penalties; and the least cost in all that it has been at.
    cost: i128,
    least: i128,
    /// The blocks that have yet to move in this sweep.
    waiting: Vec<usize>,
    /// The sweeps that this round has had, and is to have. The very first sweep is a round by itself.
    sweep: u32,
    round: u32,
    /// The most edges that the next diagram may be built from, and that all may still keep.
    block_edges: usize,
    edges_left: usize,
    random: Xoshiro256PlusPlus,
    successes: Successes,
}

/// The median of the costs that are not 0, kept near enough to the `dearest` penalty.
fn typical_cost(problem: &Problem, whole: &Constraints, dearest: f64) -> f64 {
    let mut costs = Vec::from_iter(
        whole
            .options
            .iter()
            .map(|&option| problem.signed_cost(option).abs()),
    );
    costs.retain(|&cost| cost > 0);
    costs.sort_unstable();
    let median = costs.get(costs.len() / 2).map_or(0.0, |&cost| cost as f64);
    median.clamp(SCALES[0] * dearest, SCALES[1] * dearest)
}

impl Sweeps {
    /// It offers the solution that the blocks are at.
    pub fn new(blocks: Vec<Block>, turn: &mut Turn<'_, '_>) -> Self {
        reached!("blocks that soft bounds join");
        let whole = turn.constraints();
        let mut prices = Prices::new(&whole);
        prices.stiffness = 2.0 * prices.dearest();
        let mut this = Self {
            scale: typical_cost(turn.problem, &whole, prices.dearest()),
            prices,
            whole,
            waiting: Vec::from_iter(0..blocks.len()),
            blocks,
            cost: 0,
            least: i128::MAX,
            sweep: 0,
            round: 0,
            block_edges: BLOCK_EDGES,
            edges_left: ALL_EDGES,
            random: Xoshiro256PlusPlus::seed_from_u64(turn.seed()),
            successes: Successes::default(),
        };
        for block in 0..this.blocks.len() {
            this.put_in(block, turn.problem);
        }
        this.offer_if_best(turn);
        this
    }

    pub fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Outlook {
        let mut has_gained = false;
        while turn.report.meter.work < turn.work {
            if let Some(block) = self.waiting.pop() {
                self.move_block(block, turn.problem, &mut turn.report.meter.work);
            } else {
                has_gained |= self.offer_if_best(turn);
                self.begin_sweep();
                turn.report.meter.work += 100 + 40 * self.whole.rows.len() as u64;
            }
        }
        let trial = TRIAL * self.whole.work();
        let closure = turn.board.facts().closure;
        let is_leading = turn.aim.ranking().and_then(Ranking::least) == Some(self.least);
        let outlook = self
            .successes
            .note(turn.report.meter.work, has_gained, trial, Closure::Far);
        match outlook {
            Outlook::Good | Outlook::Fair if is_leading => Outlook::Winning,
            _ => outlook.lowered(usize::from(closure == Closure::Near)),
        }
    }

    fn move_block(&mut self, block: usize, problem: &Problem, work: &mut u64) {
        if self.round == 0 {
            match self.blocks[block].prepare(self.block_edges.min(self.edges_left), work) {
                Some(edges) => self.edges_left -= edges,
                // Blocks tend to be alike, so less is risked on the next.
                None => self.block_edges -= self.block_edges / 4,
            }
        }
        self.take_out(block, problem);
        let prices = self.prices_for(block, problem, work);
        self.blocks[block].respond(&prices, &mut self.random, work);
        self.put_in(block, problem);
    }

    fn begin_sweep(&mut self) {
        self.waiting.extend(0..self.blocks.len());
        self.waiting.shuffle(&mut self.random);
        if self.sweep == self.round {
            self.sweep = 0;
            self.round = (self.round + self.round / 2).max(FIRST_ROUND);
        } else {
            // At a high stiffness one breach would throw a multiplier far off.
            let [most, by_scale] = LEARNING;
            self.prices
                .learn(most.min(by_scale * self.scale / self.prices.stiffness));
            self.sweep += 1;
        }
        // It rises slowly at first.
        let progress = f64::from(self.sweep) / f64::from(self.round);
        let rise = 2.0 * self.prices.dearest() / self.scale;
        self.prices.stiffness = self.scale * power(rise, progress * progress * progress);
    }

    /// What each variable of a block would add, in typical costs, with a little noise to break ties.
    fn prices_for(&mut self, block: usize, problem: &Problem, work: &mut u64) -> Vec<f32> {
        let whole = &*self.whole;
        *work += 500;
        let price = |&variable: &u32| {
            let soft = whole
                .columns
                .entries(variable)
                .filter(|&(row, _)| whole.soft(row).is_some());
            let charges: f64 = soft.map(|(row, amount)| self.prices.of(row, amount)).sum();
            let cost = problem.signed_cost(whole.options[variable as usize]) as f64;
            *work += 60 + 12 * whole.columns.span(variable).len() as u64;
            ((cost + charges) / self.scale + NOISE * self.random.random::<f64>()) as f32
        };
        self.blocks[block].variables.iter().map(price).collect()
    }

    fn put_in(&mut self, block: usize, problem: &Problem) {
        for variable in self.blocks[block].solution() {
            self.cost += problem.signed_cost(self.whole.options[variable as usize]);
            self.whole
                .columns
                .entries(variable)
                .for_each(|(row, amount)| self.prices.add(row, amount));
        }
    }

    fn take_out(&mut self, block: usize, problem: &Problem) {
        for variable in self.blocks[block].solution() {
            self.cost -= problem.signed_cost(self.whole.options[variable as usize]);
            self.whole
                .columns
                .entries(variable)
                .for_each(|(row, amount)| self.prices.remove(row, amount));
        }
    }

    /// Tells whether the present solution is better than any that it has been at.
    fn offer_if_best(&mut self, turn: &mut Turn<'_, '_>) -> bool {
        let cost = self.whole.base + self.cost + self.prices.penalties();
        if cost >= self.least {
            return false;
        }
        self.least = cost;
        let chosen = self
            .blocks
            .iter()
            .flat_map(Block::solution)
            .map(|it| self.whole.options[it as usize]);
        let mut options = Vec::from_iter(chosen.chain(self.whole.forced.iter().copied()));
        options.sort_unstable();
        turn.offer(&options);
        true
    }
}

/// For an exponent from 0 to 1, by square roots. Those are the same on every platform, which `powf` is not.
fn power(base: f64, mut exponent: f64) -> f64 {
    let mut result = 1.0;
    let mut root = base;
    for _ in 0..12 {
        if exponent >= 1.0 {
            result *= root;
            exponent -= 1.0;
        }
        root = root.sqrt();
        exponent *= 2.0;
    }
    result
}
