//! Large-neighbourhood search: free a part of a solution that hangs together, and solve that part exactly.
//!
//! There are several ways to choose the part. Each has a size, which grows while its searches finish and shrinks while they do not, and
//! is drawn as often as it has lately gained for its work. Once gains are rare, a search must give up one option and may lose a little,
//! which walks away from a local optimum.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::freeing::{Freeing, Way};
use crate::engine::Meter;
use crate::problem::{OptionId, Problem};
use crate::propagate::{Constraints, Part};
use crate::tree::{Incumbent, Mode, Root, Tree};
use crate::tuning::Tuning;
use crate::tuning::local::{EXCHANGE_WORK, PATIENCE};

/// How a way has been doing.
#[derive(Clone, Copy)]
struct Form {
    size: f64,
    /// Its gains and its work, both fading.
    gain: f64,
    work: f64,
}

/// A search that is under way.
struct Attempt {
    way: usize,
    part: Part,
    forced: Vec<OptionId>,
    tree: Tree,
    best: Best,
}

/// The best solution of a part.
struct Best {
    unit: i128,
    cutoff: i128,
    options: Option<Vec<OptionId>>,
}

struct Judge<'a>(&'a Problem, &'a mut Best);

impl Incumbent for Judge<'_> {
    fn unit(&self) -> Option<i128> {
        Some(self.1.unit)
    }

    fn cutoff(&self) -> Option<i128> {
        Some(self.1.cutoff)
    }

    fn offer(&mut self, options: &[OptionId]) {
        let cost = self.0.total_cost(options) / self.1.unit;
        if cost < self.1.cutoff {
            self.1.cutoff = cost;
            self.1.options = Some(options.to_vec());
        }
    }
}

pub(crate) struct Exchange {
    constraints: Arc<Constraints>,
    unit: i128,
    /// The solution that it is at, with its cost in units; and the least cost that it has known.
    current: (i128, Vec<OptionId>),
    pub least: i128,
    /// What the root of the relaxation says of each option.
    strains: Vec<f32>,
    /// Whether that has kept any cuts.
    cuts_pay: bool,
    attempt: Option<Attempt>,
    forms: [Form; Way::ALL.len()],
    /// The attempts since the least cost last fell, and the size of a typical gain.
    failures: u64,
    step: f64,
    random: Xoshiro256PlusPlus,
    pub meter: Meter,
}

impl Exchange {
    pub fn new(constraints: Arc<Constraints>, unit: i128, seed: u64) -> Self {
        Self {
            strains: vec![0.0; constraints.options.len()],
            constraints,
            unit,
            current: (i128::MAX, Vec::new()),
            least: i128::MAX,
            cuts_pay: false,
            attempt: None,
            forms: [Form {
                size: 10.0,
                gain: 0.0,
                work: 1.0,
            }; Way::ALL.len()],
            failures: 0,
            step: 1.0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            meter: Meter::default(),
        }
    }

    /// Goes on from a solution that is better than any that it has known.
    pub fn adopt(&mut self, cost: i128, options: Vec<OptionId>) {
        self.current = (cost, options);
        self.least = cost;
        self.failures = 0;
    }

    /// Keeps from now on to the options that this root allows a solution that is no worse than the best.
    pub fn heed(&mut self, root: &Root) {
        self.strains = root.strains(&self.constraints.options, self.least + 1);
        self.cuts_pay = root.constraints.cuts > 0;
        self.meter.work += 20 * self.strains.len() as u64;
    }

    /// Searches for about this long, or up to a solution that is better than any that it has known.
    pub fn advance(
        &mut self,
        problem: &Problem,
        work: u64,
        mode: Mode,
        tuning: &Tuning,
    ) -> Option<&[OptionId]> {
        let until = self.meter.work.saturating_add(work);
        while self.meter.work < until {
            let Some(mut attempt) = self.attempt.take() else {
                self.attempt = self.begin(problem, mode, tuning);
                continue;
            };
            let Attempt {
                part, tree, best, ..
            } = &mut attempt;
            let before = tree.meter();
            let judge = &mut Judge(&part.problem, best);
            tree.bound()
                .inspect(|&bound| _ = tree.restart_if_due(&part.problem, bound, judge));
            let is_exhausted = tree.advance(
                &part.problem,
                (until - self.meter.work).min(self.allowed()),
                judge,
            );
            self.meter.nodes += tree.meter().nodes - before.nodes;
            self.meter.work += tree.meter().work - before.work;
            if !is_exhausted && tree.meter().work < self.allowed() {
                self.attempt = Some(attempt);
            } else if self.finish(attempt, is_exhausted) {
                return Some(&self.current.1);
            }
        }
        None
    }

    /// The work of one search. It is several times that of setting one up, and grows as they fail.
    fn allowed(&self) -> u64 {
        let base = EXCHANGE_WORK.max(2 * self.constraints.work());
        (base as f64 * (1.0 + self.failures as f64 / PATIENCE as f64).sqrt()) as u64
    }

    fn begin(&mut self, problem: &Problem, mode: Mode, tuning: &Tuning) -> Option<Attempt> {
        let rates = self.forms.map(|form| form.gain / form.work);
        let even = rates.iter().sum::<f64>() / 8.0 + f64::MIN_POSITIVE;
        let mut dart =
            self.random.random::<f64>() * rates.iter().map(|rate| rate + even).sum::<f64>();
        let way = rates
            .iter()
            .take_while(|&rate| {
                dart -= rate + even;
                dart > 0.0
            })
            .count()
            .min(rates.len() - 1);

        let mut freeing = Freeing::new(
            problem,
            &self.constraints,
            &self.current.1,
            &self.strains,
            &mut self.random,
        );
        freeing.free(Way::ALL[way], self.forms[way].size as usize);
        let walks = self.failures > PATIENCE;
        let (narrowed, work) = freeing.what_is_left(walks);
        let loss = if walks {
            1 + (self.step * self.random.random::<f64>()) as i128
        } else {
            0
        };
        let part = Part::whole(problem, &narrowed);
        let mut best = Best {
            unit: self.unit,
            cutoff: self.current.0 + loss,
            options: None,
        };
        let mut tree = Tree::new(
            &part.problem,
            Arc::new(Constraints::new(&part.problem, &Default::default())),
            mode,
            &Tuning {
                pivots: tuning.pivots / 2,
                ..*tuning
            },
            &Judge(&part.problem, &mut best),
        );
        tree.iter_mut()
            .filter(|_| self.cuts_pay)
            .for_each(Tree::begin_cutting);
        let work = work + 3 * narrowed.work() + tree.as_ref().map_or(0, |tree| tree.meter().work);
        self.meter.work += work;
        self.forms[way].work += work as f64;
        if tree.is_none() {
            self.note(way, 0, true);
        }
        Some(Attempt {
            way,
            part,
            forced: narrowed.forced.clone(),
            tree: tree?,
            best,
        })
    }

    /// Tells whether it has found a solution better than any before.
    fn finish(
        &mut self,
        Attempt {
            way,
            part,
            mut forced,
            tree,
            best,
        }: Attempt,
        is_exhausted: bool,
    ) -> bool {
        let gain = best
            .options
            .as_ref()
            .map_or(0, |_| (self.current.0 - best.cutoff).max(0));
        self.forms[way].work += tree.meter().work as f64;
        self.note(way, gain, is_exhausted);
        let Some(own) = best.options.filter(|_| gain > 0 || self.failures > 1) else {
            return false;
        };
        forced.extend(part.options(&own));
        forced.sort_unstable();
        self.current = (best.cutoff, forced);
        let is_best = best.cutoff < self.least;
        if is_best {
            self.least = best.cutoff;
            self.failures = if self.failures > PATIENCE {
                self.failures / 2
            } else {
                0
            };
        }
        is_best
    }

    fn note(&mut self, way: usize, gain: i128, is_exhausted: bool) {
        // Choosing each option to free takes a pass over the solution, and there is no pause in that.
        let chosen = self.current.1.len() as f64 + 10.0;
        let form = &mut self.forms[way];
        let most = chosen.min(EXCHANGE_WORK as f64 / chosen).max(10.0);
        form.size = (form.size * if is_exhausted { 1.05 } else { 0.85 }).clamp(3.0, most);
        form.gain = 0.98 * form.gain + (gain as f64).sqrt();
        form.work *= 0.98;
        self.step += if gain > 0 {
            (gain as f64 - self.step) / 8.0
        } else {
            0.0
        };
        self.failures += 1;
    }
}
