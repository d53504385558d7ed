//! Finding good solutions early, by short searches of small parts of the problem.
//!
//! Where options are many, it searches *cores* of growing size: the options with the least reduced costs.
//! It fixes the options that the relaxation favours and searches the rest (RENS), and it dives until it has
//! a fair solution. From then on it fixes options on which the best solution and the latest relaxation agree,
//! and searches the rest (RINS), fixing fewer when that is over quickly and more when it is not.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::best::Best;
use crate::engine::steps::Meter;
use crate::problem::Problem;
use crate::tree::{Incumbent, Mode, Tree};
use crate::tuning::tree::CATCHING_UP;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Kind {
    Core,
    Rounding,
    Dive,
    Agreement,
}

/// A search that is under way.
struct Attempt {
    kind: Kind,
    tree: Tree,
    /// The work that it may take, and the cutoff when it began.
    allowed: u64,
    cutoff: Option<u128>,
}

pub(super) struct Improver {
    attempt: Option<Attempt>,
    /// The options for each row in the next core.
    core: usize,
    has_dived: bool,
    has_rounded: bool,
    /// The chance that an option on which they agree is fixed.
    fixing: f64,
    /// The same for one that the relaxation favours, before a dive.
    diving: f64,
    /// The work since the last attempt that found something.
    fruitless: u64,
    random: ChaCha8Rng,
    pub meter: Meter,
}

impl Improver {
    pub fn new() -> Self {
        Self {
            attempt: None,
            core: 6,
            has_dived: false,
            has_rounded: false,
            fixing: 1.0,
            diving: 1.0,
            fruitless: 0,
            random: ChaCha8Rng::seed_from_u64(0),
            meter: Meter::default(),
        }
    }

    /// Whether it should have the next turn rather than the main tree.
    pub fn is_due(&self, main: &Tree, best: &Best<'_>) -> bool {
        let (own, work) = (self.meter.work, main.meter().work);
        let is_busy = self.attempt.is_some() || !self.has_dived;
        // It gets as much work as the tree while it succeeds, and a sixth once it does not.
        let has_earned = (is_busy || 8 * self.fruitless < work) && own < work
            || own + 5 * self.fruitless < work
            || self.is_behind(main, best, 20);
        main.has_root() && (is_busy || best.cutoff().is_some()) && has_earned
    }

    /// Whether the best solution is more than one part in so many above the bound, and it may still catch up.
    fn is_behind(&self, main: &Tree, best: &Best<'_>, parts: u128) -> bool {
        let is_poor = |cutoff| main.bound().is_some_and(|bound| cutoff > bound + bound / parts);
        self.meter.work < CATCHING_UP * main.root_work && best.cutoff().is_none_or(is_poor)
    }

    pub fn advance(&mut self, problem: &Problem, main: &Tree, mode: Mode, work: u64, mut best: &Best<'_>) {
        let before = self.attempt.as_ref().map_or(Meter::default(), |attempt| attempt.tree.meter());
        if self.attempt.is_none() {
            self.start(problem, main, mode, best);
        }
        let Some(Attempt { kind, tree, allowed, cutoff }) = &mut self.attempt else { return };
        tree.bound().inspect(|&bound| _ = tree.restart_if_due(problem, bound, &best));
        let exhausted = tree.advance(problem, work, &mut best);
        self.meter.nodes += tree.meter().nodes - before.nodes;
        self.meter.work += tree.meter().work - before.work;
        let improved = best.cutoff() != *cutoff;
        if exhausted
            || tree.meter().work > *allowed
            || *kind == Kind::Dive && (improved || cutoff.is_some() && tree.jumps > 10)
        {
            self.fruitless = if improved { 0 } else { self.fruitless + tree.meter().work };
            if *kind == Kind::Agreement && !improved {
                self.fixing = (self.fixing + if exhausted { -0.05 } else { 0.1 }).clamp(0.2, 1.0);
            }
            self.attempt = None;
        }
    }

    fn start(&mut self, problem: &Problem, main: &Tree, mode: Mode, best: &Best<'_>) {
        let (constraints, cutoff) = (main.constraints(), best.cutoff());
        let (core_size, mut taken) = (self.core * (constraints.rows.len() + 10), Vec::new());
        let kind = if 4 * core_size < constraints.options.len() {
            self.core *= 2;
            Kind::Core
        } else if !std::mem::replace(&mut self.has_rounded, true) {
            taken.extend(main.support.iter().filter(|it| it.1 > 0.6).map(|it| it.0));
            Kind::Rounding
        } else if !std::mem::replace(&mut self.has_dived, true) || self.is_behind(main, best, 4) {
            let favoured = main.support.iter().filter(|it| it.1 > 0.75);
            taken.extend(favoured.map(|it| it.0).filter(|_| self.random.random_bool(self.diving)));
            self.diving *= 0.8;
            Kind::Dive
        } else {
            let found = best.found();
            let is_in_best = |variable: u32| {
                found.solutions.first().is_some_and(|best| {
                    best.options.binary_search(&constraints.options[variable as usize]).is_ok()
                })
            };
            let agreed = main.support.iter().filter(|it| it.1 > 0.3 && is_in_best(it.0));
            taken.extend(agreed.map(|it| it.0).filter(|_| self.random.random_bool(self.fixing)));
            Kind::Agreement
        };
        let count = if kind == Kind::Core { core_size } else { usize::MAX };
        let tree =
            main.core(problem, count, &taken, if kind == Kind::Dive { Mode::Dive } else { mode }, &best);
        let work = constraints.work() / 4 + 100_000;
        self.meter.work += work;
        if tree.is_none() {
            (self.fruitless, self.fixing) = (self.fruitless + work, (self.fixing - 0.05).max(0.2));
        }
        let allowed = match kind {
            Kind::Agreement => main.meter().work / 10,
            Kind::Dive => main.meter().work * 2,
            Kind::Core | Kind::Rounding => main.meter().work,
        };
        let allowed = allowed.max(10_000_000);
        self.attempt = tree.map(|tree| Attempt { kind, tree, allowed, cutoff });
    }
}
