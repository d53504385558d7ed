//! The blocks' turns. In a *sweep* each block moves once, and then the multipliers learn.
//!
//! A *round* is some sweeps over which the stiffness rises from the size of a typical cost to that of the dearest penalty. So it begins by
//! finding what each row is worth, and ends in a good solution. Each round is longer than the last.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::block::Block;
use super::prices::Multipliers;
use crate::problem::Problem;
use crate::propagate::Constraints;
use crate::schedule::Outlook;
use crate::search::{ProofDistance, Ranking, Successes, Turn};
use crate::tuning::lagrangian::{
    ALL_EDGES, BLOCK_EDGES, FIRST_ROUND, LEAST_SCALE, MOST_LEARNING, MOST_SCALE, MOST_STEP, NOISE,
    TRIAL,
};

/// The work that is charged for the end of a sweep, and for each row then.
const SWEEP_WORK: u64 = 100;
const SWEEP_WORK_PER_ROW: u64 = 40;
/// The work that is charged for pricing a block, for each of its variables, and for each of their entries.
const PRICING_WORK: u64 = 500;
const PRICING_WORK_PER_VARIABLE: u64 = 60;
const PRICING_WORK_PER_ENTRY: u64 = 12;

/// The blocks, each at a solution, and the prices that move them.
pub(super) struct BlockSweeps {
    whole: Arc<Constraints>,
    blocks: Vec<Block>,
    prices: Multipliers,
    /// The size of a typical cost.
    scale: f64,
    /// The costs of the blocks' present options, without the penalties.
    cost: i128,
    /// The cost of the best solution that the blocks have been at, with the penalties.
    least: i128,
    /// The blocks that have yet to move in this sweep.
    waiting: Vec<usize>,
    /// How many sweeps this round has had.
    sweep: u32,
    /// How many it is to have. It is 0 for the very first sweep, which is a round by itself.
    round_length: u32,
    /// The most edges that the next diagram may be built from.
    block_edges: usize,
    /// The most edges that all further diagrams may keep.
    edges_left: usize,
    random: Xoshiro256PlusPlus,
    successes: Successes,
}

/// The median of the costs that are not 0, kept near enough to the `dearest` penalty.
fn typical_cost(problem: &Problem, whole: &Constraints, dearest: f64) -> f64 {
    let sizes = whole
        .options
        .iter()
        .map(|&option| problem.signed_cost(option).abs());
    let mut costs = Vec::from_iter(sizes.filter(|&size| size > 0));
    costs.sort_unstable();
    let median = costs.get(costs.len() / 2).map_or(0.0, |&cost| cost as f64);
    median.clamp(LEAST_SCALE * dearest, MOST_SCALE * dearest)
}

impl BlockSweeps {
    /// Starts from the solution that the blocks are at, and offers that.
    pub fn new(blocks: Vec<Block>, turn: &mut Turn<'_, '_>) -> Self {
        reached!("blocks that soft bounds join");
        let whole = turn.constraints();
        let mut prices = Multipliers::new(&whole);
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
            round_length: 0,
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
                turn.report.meter.work +=
                    SWEEP_WORK + SWEEP_WORK_PER_ROW * self.whole.rows.len() as u64;
            }
        }

        // A proof that is near takes less from this heuristic than from the others, so that is left to the end.
        let work = turn.report.meter.work;
        let trial = TRIAL * self.whole.work();
        let outlook = self
            .successes
            .note(work, has_gained, trial, ProofDistance::Far);
        let has_best = turn.aim.ranking().and_then(Ranking::least) == Some(self.least);
        if has_best && outlook >= Outlook::Fair {
            Outlook::Winning
        } else if turn.proof_distance() == ProofDistance::Near {
            outlook.lowered()
        } else {
            outlook
        }
    }

    /// Moves a block to its cheapest solution at the prices that the others leave.
    fn move_block(&mut self, block: usize, problem: &Problem, work: &mut u64) {
        let is_first_sweep = self.round_length == 0;
        if is_first_sweep {
            let most_edges = self.block_edges.min(self.edges_left);
            match self.blocks[block].prepare(most_edges, work) {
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

        if self.sweep == self.round_length {
            self.sweep = 0;
            self.round_length = (self.round_length + self.round_length / 2).max(FIRST_ROUND);
        } else {
            // The step is limited, since at a high stiffness one breach would throw a multiplier far off.
            let safe_share = MOST_STEP * self.scale / self.prices.stiffness;
            self.prices.learn(MOST_LEARNING.min(safe_share));
            self.sweep += 1;
        }

        // The exponent is a cube, so that the stiffness rises slowly at first.
        let progress = f64::from(self.sweep) / f64::from(self.round_length);
        let rise = 2.0 * self.prices.dearest() / self.scale;
        self.prices.stiffness = self.scale * power(rise, progress * progress * progress);
    }

    /// What each variable of a block would add, in typical costs, with a little noise to break ties.
    fn prices_for(&mut self, block: usize, problem: &Problem, work: &mut u64) -> Vec<f32> {
        let whole = &*self.whole;
        let variables = &self.blocks[block].variables;
        *work += PRICING_WORK;

        let mut prices = Vec::with_capacity(variables.len());
        for &variable in variables {
            let entries = whole.columns.entries(variable);
            let soft = entries.filter(|&(row, _)| whole.soft(row).is_some());
            let charges: f64 = soft.map(|(row, amount)| self.prices.of(row, amount)).sum();
            let cost = problem.signed_cost(whole.options[variable as usize]) as f64;
            let noise = NOISE * self.random.random::<f64>();
            prices.push(((cost + charges) / self.scale + noise) as f32);

            let entry_count = whole.columns.span(variable).len() as u64;
            *work += PRICING_WORK_PER_VARIABLE + PRICING_WORK_PER_ENTRY * entry_count;
        }
        prices
    }

    /// Adds a block's solution to the cost and to the sums of the rows.
    fn put_in(&mut self, block: usize, problem: &Problem) {
        for variable in self.blocks[block].solution() {
            self.cost += problem.signed_cost(self.whole.options[variable as usize]);
            for (row, amount) in self.whole.columns.entries(variable) {
                self.prices.add(row, amount);
            }
        }
    }

    /// Undoes [`put_in`](Self::put_in).
    fn take_out(&mut self, block: usize, problem: &Problem) {
        for variable in self.blocks[block].solution() {
            self.cost -= problem.signed_cost(self.whole.options[variable as usize]);
            for (row, amount) in self.whole.columns.entries(variable) {
                self.prices.remove(row, amount);
            }
        }
    }

    /// Offers the present solution if it is the best that the blocks have been at, and tells whether it is.
    fn offer_if_best(&mut self, turn: &mut Turn<'_, '_>) -> bool {
        let cost = self.whole.base + self.cost + self.prices.penalties();
        if cost >= self.least {
            return false;
        }
        self.least = cost;
        let variables = self.blocks.iter().flat_map(Block::solution);
        let mut options = Vec::from_iter(variables.map(|it| self.whole.options[it as usize]));
        options.extend(&self.whole.forced);
        options.sort_unstable();
        turn.offer(&options);
        true
    }
}

/// Raises `base` to an exponent from 0 to 1, with a square root for each binary digit of that.
/// Square roots are the same on every platform, which `powf` is not.
fn power(base: f64, mut exponent: f64) -> f64 {
    const DIGITS: u32 = 12;

    let mut result = 1.0;
    let mut root = base;
    for _ in 0..DIGITS {
        if exponent >= 1.0 {
            result *= root;
            exponent -= 1.0;
        }
        root = root.sqrt();
        exponent *= 2.0;
    }
    result
}
