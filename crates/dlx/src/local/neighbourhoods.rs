//! Finding good solutions early, by short searches of small parts of the problem.
//!
//! Where options are many, it searches *cores* of growing size: the options with the least reduced costs.
//! It fixes the options that the relaxation favours and searches the rest (RENS), and it dives until it has
//! a fair solution. From then on it fixes options on which the best solution and the latest relaxation agree,
//! and searches the rest (RINS), fixing fewer when that is over quickly and more when it is not.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::Meter;
use crate::problem::{OptionId, Problem};
use crate::tree::{Incumbent, Mode, Root, Tree};
use crate::tuning::Tuning;
use crate::tuning::tree::CATCHING_UP;

/// What branch and bound has to show: its root, the options of its latest relaxation, its bound and cutoff, and its work.
#[derive(Clone)]
pub(crate) struct Relaxed {
    pub root: Arc<Root>,
    pub support: Arc<[(u32, f64)]>,
    pub bound: i128,
    pub cutoff: Option<i128>,
    pub work: u64,
}

/// What more of these searches look like bringing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promise {
    /// The best solution is far from the bound, and there has been little time to mend that.
    Urgent,
    /// The first searches are under way, or one has lately found something.
    Fresh,
    Stale,
    /// There is no solution to search near.
    None,
}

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
    cutoff: Option<i128>,
}

pub(crate) struct Neighbourhoods {
    attempt: Option<Attempt>,
    /// The options for each row in the next core.
    core: usize,
    has_dived: bool,
    has_rounded: bool,
    /// The bound when it last rounded.
    bound: i128,
    /// The chance that an option on which they agree is fixed.
    fixing: f64,
    /// The same for one that the relaxation favours, before a dive.
    diving: f64,
    /// The work since the last attempt that found something.
    fruitless: u64,
    random: ChaCha8Rng,
    pub meter: Meter,
}

impl Neighbourhoods {
    pub fn new(seed: u64) -> Self {
        Self {
            attempt: None,
            core: 6,
            has_dived: false,
            has_rounded: false,
            bound: 0,
            fixing: 1.0,
            diving: 1.0,
            fruitless: 0,
            random: ChaCha8Rng::seed_from_u64(seed),
            meter: Meter::default(),
        }
    }

    pub fn promise(&self, main: &Relaxed, incumbent: &dyn Incumbent) -> Promise {
        let is_busy = self.is_searching() || !self.has_dived;
        if !is_busy && incumbent.cutoff().is_none() {
            Promise::None
        } else if self.is_behind(main, incumbent, 20) {
            Promise::Urgent
        } else if !self.has_dived || incumbent.cutoff().is_none() || 8 * self.fruitless < main.work
        {
            Promise::Fresh
        } else {
            Promise::Stale
        }
    }

    /// Whether the best solution is more than one part in so many above the bound, and it may still catch up.
    fn is_behind(
        &self,
        Relaxed { root, bound, .. }: &Relaxed,
        incumbent: &dyn Incumbent,
        parts: i128,
    ) -> bool {
        self.meter.work < CATCHING_UP * root.work
            && incumbent
                .cutoff()
                .is_none_or(|cutoff| cutoff > bound + bound.abs() / parts)
    }

    pub fn is_searching(&self) -> bool {
        self.attempt.is_some()
    }

    pub fn advance(&mut self, problem: &Problem, work: u64, best: &mut dyn Incumbent) {
        let Some(Attempt {
            kind,
            tree,
            allowed,
            cutoff,
        }) = &mut self.attempt
        else {
            return;
        };
        let before = tree.meter();
        tree.bound()
            .inspect(|&bound| _ = tree.restart_if_due(problem, bound, best));
        let exhausted = tree.advance(problem, work, best);
        self.meter.nodes += tree.meter().nodes - before.nodes;
        self.meter.work += tree.meter().work - before.work;
        let improved = best.cutoff() != *cutoff;
        if exhausted
            || tree.meter().work > *allowed
            || *kind == Kind::Dive && (improved || cutoff.is_some() && tree.jumps > 10)
        {
            self.fruitless = if improved {
                0
            } else {
                self.fruitless + tree.meter().work
            };
            if *kind == Kind::Agreement && !improved {
                self.fixing = (self.fixing + if exhausted { -0.05 } else { 0.1 }).clamp(0.2, 1.0);
            }
            self.attempt = None;
        }
    }

    /// Begins the next search. `best` is the best solution so far.
    pub fn start(
        &mut self,
        problem: &Problem,
        main: &Relaxed,
        best: &[OptionId],
        (mode, tuning): (Mode, &Tuning),
        incumbent: &dyn Incumbent,
    ) {
        let constraints = &main.root.constraints;
        let cutoff = incumbent.cutoff();
        let core_size = self.core * (constraints.rows.len() + 10);
        let mut taken = Vec::new();
        // Cuts that have closed much of the gap have made it another relaxation.
        if self.has_dived
            && constraints.cuts > 0
            && cutoff.is_some_and(|cutoff| main.bound - self.bound > cutoff - main.bound)
        {
            self.has_rounded = false;
            self.has_dived = false;
            self.diving = 1.0;
            self.fruitless = 0;
        }
        let kind = if 4 * core_size < constraints.options.len() {
            self.core *= 2;
            Kind::Core
        } else if !std::mem::replace(&mut self.has_rounded, true) {
            taken.extend(main.support.iter().filter(|it| it.1 > 0.6).map(|it| it.0));
            self.bound = main.bound;
            Kind::Rounding
        } else if !std::mem::replace(&mut self.has_dived, true)
            || self.is_behind(main, incumbent, 4)
        {
            let favoured = main.support.iter().filter(|it| it.1 > 0.75);
            taken.extend(
                favoured
                    .map(|it| it.0)
                    .filter(|_| self.random.random_bool(self.diving)),
            );
            self.diving *= 0.8;
            Kind::Dive
        } else {
            let is_in_best = |variable: u32| {
                best.binary_search(&constraints.options[variable as usize])
                    .is_ok()
            };
            let agreed = main
                .support
                .iter()
                .filter(|it| it.1 > 0.3 && is_in_best(it.0));
            taken.extend(
                agreed
                    .map(|it| it.0)
                    .filter(|_| self.random.random_bool(self.fixing)),
            );
            Kind::Agreement
        };
        let count = if kind == Kind::Core {
            core_size
        } else {
            usize::MAX
        };
        let mode = if kind == Kind::Dive { Mode::Dive } else { mode };
        let tree = main
            .root
            .core(problem, count, &taken, (mode, tuning), None, incumbent);
        let work =
            constraints.work() / 4 + 100_000 + tree.as_ref().map_or(0, |tree| tree.meter().work);
        self.meter.work += work;
        if tree.is_none() {
            self.fruitless += work;
            self.fixing = (self.fixing - 0.05).max(0.2);
        }
        let allowed = match kind {
            Kind::Agreement => main.work / 10,
            Kind::Dive => main.work * 2,
            Kind::Core | Kind::Rounding => main.work,
        };
        let allowed = allowed.max(10_000_000);
        self.attempt = tree.map(|tree| Attempt {
            kind,
            tree,
            allowed,
            cutoff,
        });
    }
}
