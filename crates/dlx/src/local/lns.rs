//! Large-neighbourhood search (Shaw, 1998): free a part of a solution that hangs together, and solve that part exactly.
//!
//! There are several [ways](FreeingRule) to choose the part. Each way has a size, which grows while its searches finish and
//! shrinks while they do not. A way is drawn more often the more it has lately gained for its work.
//!
//! Once gains are rare, the search *walks* away from its local optimum: each attempt must give up one option, and may
//! end at a slightly worse solution.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::freeing::{Freeing, FreeingRule};
use crate::engine::Meter;
use crate::problem::{OptionId, Problem, Subproblem};
use crate::propagate::{Constraints, Part};
use crate::tree::{Incumbent, Mode, Root, Tree};
use crate::tuning::Tuning;
use crate::tuning::local::{EXCHANGE_WORK, PATIENCE};

/// How many options a way frees at first, and at the least.
const FIRST_SIZE: f64 = 10.0;
const LEAST_SIZE: f64 = 3.0;
/// A size is multiplied by one of these after a search that finishes, and after one that does not.
const GROWTH: f64 = 1.05;
const SHRINKAGE: f64 = 0.85;
/// The share of a way's past gains and work that still counts after one more attempt.
const DECAY: f64 = 0.98;
/// Every way gets this share of the summed rates on top of its own rate, so that none is starved.
const BONUS_SHARE: f64 = 1.0 / 8.0;
/// The weight of the latest gain in the moving average of the gains.
const SMOOTHING: f64 = 1.0 / 8.0;

/// How well one way of choosing the part has been doing.
#[derive(Clone, Copy)]
struct TrackRecord {
    /// How many options it frees.
    size: f64,
    /// The square roots of its gains, and its work. Both sums fade with each attempt.
    gain: f64,
    work: f64,
}

impl TrackRecord {
    const NEW: Self = Self {
        size: FIRST_SIZE,
        gain: 0.0,
        work: 1.0,
    };

    fn rate(self) -> f64 {
        self.gain / self.work
    }
}

/// The search of one freed part.
struct NeighbourhoodTree {
    /// An index into [`FreeingRule::ALL`].
    way: usize,
    part: Part,
    /// The options of the current solution that were not freed.
    kept: Vec<OptionId>,
    tree: Tree,
    best: BestOfPart,
}

/// The best solution that has been found for a part.
struct BestOfPart {
    unit: i128,
    /// Its cost in units, with that of the kept options. Until there is one, this is the cost to beat.
    cutoff: i128,
    options: Option<Vec<OptionId>>,
}

/// Takes the solutions that the tree of a part finds.
struct PartIncumbent<'a> {
    problem: &'a Problem,
    best: &'a mut BestOfPart,
}

impl Incumbent for PartIncumbent<'_> {
    fn unit(&self) -> Option<i128> {
        Some(self.best.unit)
    }

    fn cutoff(&self) -> Option<i128> {
        Some(self.best.cutoff)
    }

    fn offer(&mut self, options: &[OptionId]) {
        let cost = self.problem.total_cost(options) / self.best.unit;
        if cost < self.best.cutoff {
            self.best.cutoff = cost;
            self.best.options = Some(options.to_vec());
        }
    }
}

impl NeighbourhoodTree {
    /// Searches for about this much work, and tells whether the part is exhausted.
    fn advance(&mut self, work: u64) -> bool {
        let problem = &self.part.problem;
        let mut incumbent = PartIncumbent {
            problem,
            best: &mut self.best,
        };
        if let Some(bound) = self.tree.bound() {
            self.tree.restart_if_due(problem, bound, &incumbent);
        }
        self.tree.advance(problem, work, &mut incumbent)
    }
}

pub(crate) struct LnsSearch {
    constraints: Arc<Constraints>,
    unit: i128,
    /// The solution whose parts are freed, and its cost in units. After a walk it may not be the best.
    current: Vec<OptionId>,
    current_cost: i128,
    /// The least cost that the search has known.
    pub least: i128,
    /// For each variable, the share of the gap that its reduced cost uses up. See [`Root::strains`].
    strains: Vec<f32>,
    /// Whether the root of the main tree has kept any cuts. If so, the parts look for cuts too.
    cuts_pay: bool,
    search: Option<NeighbourhoodTree>,
    records: [TrackRecord; FreeingRule::ALL.len()],
    /// The attempts since the least cost last fell.
    failures: u64,
    /// A moving average of the gains. It limits what a walk may lose.
    typical_gain: f64,
    random: Xoshiro256PlusPlus,
    pub meter: Meter,
}

impl LnsSearch {
    /// [`adopt`](Self::adopt) must give it a solution before it can advance.
    pub fn new(constraints: Arc<Constraints>, unit: i128, seed: u64) -> Self {
        Self {
            strains: vec![0.0; constraints.options.len()],
            constraints,
            unit,
            current: Vec::new(),
            current_cost: i128::MAX,
            least: i128::MAX,
            cuts_pay: false,
            search: None,
            records: [TrackRecord::NEW; FreeingRule::ALL.len()],
            failures: 0,
            typical_gain: 1.0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            meter: Meter::default(),
        }
    }

    /// Goes on from a solution that is better than any that it has known.
    pub fn adopt(&mut self, cost: i128, options: Vec<OptionId>) {
        self.current = options;
        self.current_cost = cost;
        self.least = cost;
        self.failures = 0;
    }

    /// From now on, leaves out the options that this root shows to be only in solutions worse than the best.
    pub fn heed(&mut self, root: &Root) {
        self.strains = root.strains(&self.constraints.options, self.least + 1);
        self.cuts_pay = root.constraints.cuts > 0;
        self.meter.work += 20 * self.strains.len() as u64;
    }

    /// Searches for about this much work. It stops early at a solution that is better than any that it has known.
    pub fn advance(
        &mut self,
        problem: &Problem,
        work: u64,
        mode: Mode,
        tuning: &Tuning,
    ) -> Option<&[OptionId]> {
        let until = self.meter.work.saturating_add(work);
        while self.meter.work < until {
            let Some(mut search) = self.search.take() else {
                self.search = self.begin(problem, mode, tuning);
                continue;
            };

            let allowed = self.work_per_search();
            let before = search.tree.meter();
            let is_exhausted = search.advance(allowed.min(until - self.meter.work));
            let after = search.tree.meter();
            self.meter.nodes += after.nodes - before.nodes;
            self.meter.work += after.work - before.work;

            if !is_exhausted && after.work < allowed {
                self.search = Some(search);
                continue;
            }
            let is_best = self.finish(search, is_exhausted);
            if is_best {
                return Some(&self.current);
            }
        }
        None
    }

    /// The work that one part may take. It is several times that of setting one up, and grows as attempts fail.
    fn work_per_search(&self) -> u64 {
        let base = EXCHANGE_WORK.max(2 * self.constraints.work());
        let stretch = (1.0 + self.failures as f64 / PATIENCE as f64).sqrt();
        (base as f64 * stretch) as u64
    }

    fn is_walking(&self) -> bool {
        self.failures > PATIENCE
    }

    /// Draws a way by roulette, with odds that follow its gain for its work.
    fn draw_way(&mut self) -> usize {
        let rates = self.records.map(TrackRecord::rate);
        let bonus = rates.iter().sum::<f64>() * BONUS_SHARE + f64::MIN_POSITIVE;
        let odds = rates.map(|rate| rate + bonus);

        let mut rest = self.random.random::<f64>() * odds.iter().sum::<f64>();
        for (way, share) in odds.into_iter().enumerate() {
            rest -= share;
            if rest <= 0.0 {
                return way;
            }
        }
        // Rounding has left a little over.
        odds.len() - 1
    }

    /// Draws the cost that the next part has to beat. On a walk, that is a little above the current cost.
    fn draw_cutoff(&mut self) -> i128 {
        if !self.is_walking() {
            return self.current_cost;
        }
        let loss = (self.typical_gain * self.random.random::<f64>()) as i128;
        self.current_cost + 1 + loss
    }

    /// Frees some options of the current solution. Gives what is then left to decide, and the work of finding that.
    fn free(&mut self, problem: &Problem, way: usize) -> (Arc<Constraints>, u64) {
        let is_walking = self.is_walking();
        let mut freeing = Freeing::new(
            problem,
            &self.constraints,
            &self.current,
            &self.strains,
            &mut self.random,
        );
        freeing.free(FreeingRule::ALL[way], self.records[way].size as usize);
        freeing.what_is_left(is_walking)
    }

    /// Sets up the search of a new part, unless that part plainly has no solution.
    fn begin(
        &mut self,
        problem: &Problem,
        mode: Mode,
        tuning: &Tuning,
    ) -> Option<NeighbourhoodTree> {
        let way = self.draw_way();
        let (narrowed, freeing_work) = self.free(problem, way);
        let part = Part::whole(problem, &narrowed);
        let mut best = BestOfPart {
            unit: self.unit,
            cutoff: self.draw_cutoff(),
            options: None,
        };
        let tree = self.tree_for(&part.problem, &mut best, mode, tuning);

        let tree_work = tree.as_ref().map_or(0, |tree| tree.meter().work);
        let work = freeing_work + 3 * narrowed.work() + tree_work;
        self.meter.work += work;
        self.records[way].work += work as f64;

        let Some(tree) = tree else {
            self.note_attempt(way, 0, true);
            return None;
        };
        Some(NeighbourhoodTree {
            way,
            part,
            kept: narrowed.forced.clone(),
            tree,
            best,
        })
    }

    /// A tree for the problem of a part. Its strong branching takes half the usual pivots.
    fn tree_for(
        &self,
        problem: &Problem,
        best: &mut BestOfPart,
        mode: Mode,
        tuning: &Tuning,
    ) -> Option<Tree> {
        let constraints = Arc::new(Constraints::new(problem, &Subproblem::new()));
        let tuning = Tuning {
            pivots: tuning.pivots / 2,
            ..*tuning
        };
        let incumbent = PartIncumbent { problem, best };
        let mut tree = Tree::new(problem, constraints, mode, &tuning, &incumbent)?;
        if self.cuts_pay {
            tree.begin_cutting();
        }
        Some(tree)
    }

    /// Ends the search of a part, and moves to what it has found. Tells whether that is better than any solution before.
    fn finish(&mut self, search: NeighbourhoodTree, is_exhausted: bool) -> bool {
        let cost = search.best.cutoff;
        let gain = match search.best.options {
            Some(_) => (self.current_cost - cost).max(0),
            None => 0,
        };
        self.records[search.way].work += search.tree.meter().work as f64;
        self.note_attempt(search.way, gain, is_exhausted);

        let Some(found) = search.best.options else {
            return false;
        };
        // A solution that was adopted during this search is not given up for one that is no better.
        if gain == 0 && self.failures <= 1 {
            return false;
        }
        self.current = search.kept;
        self.current.extend(search.part.options(&found));
        self.current.sort_unstable();
        self.current_cost = cost;

        if cost >= self.least {
            return false;
        }
        self.least = cost;
        if self.is_walking() {
            self.failures /= 2;
        } else {
            self.failures = 0;
        }
        true
    }

    /// Updates the record of a way after an attempt. That counts as a failure until it turns out to lower the least cost.
    fn note_attempt(&mut self, way: usize, gain: i128, is_exhausted: bool) {
        let largest = self.largest_size();
        let record = &mut self.records[way];
        let factor = if is_exhausted { GROWTH } else { SHRINKAGE };
        record.size = (record.size * factor).clamp(LEAST_SIZE, largest);
        record.gain = DECAY * record.gain + (gain as f64).sqrt();
        record.work *= DECAY;

        if gain > 0 {
            self.typical_gain += (gain as f64 - self.typical_gain) * SMOOTHING;
        }
        self.failures += 1;
    }

    /// The most options that a way may free. Choosing each takes a pass over the solution, and that work cannot be paused.
    fn largest_size(&self) -> f64 {
        let length = self.current.len() as f64 + FIRST_SIZE;
        let affordable = EXCHANGE_WORK as f64 / length;
        length.min(affordable).max(FIRST_SIZE)
    }
}
