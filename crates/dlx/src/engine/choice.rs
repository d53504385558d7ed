//! Both engines behind one type, which picks one for each problem and holds its caller to the contract.

use std::fmt;
use std::num::NonZeroU64;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use dlx_bits::{self as bits, Bits};
use dlx_links::links::{Links, Sums};

use super::contract::{Call, Phase};
use super::{Branch, Descent, Meter, Status, Steps, Subtree};
use crate::problem::Problem;
use crate::tuning::Tuning;
use crate::tuning::schedule::{ITEMS_PER_TICK, LONGEST_TICK};

/// The data structure that a search runs on. All give the same solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// [`Bits`](Self::Bits) if the problem is small enough to suit it, else [`Links`](Self::Links). Until a solution
    /// is known, it takes turns with the other [`Technique`](crate::Technique)s.
    #[default]
    Auto,
    /// Dancing Links. It takes every problem, in memory linear in its size.
    Links,
    /// Bit sets and vector instructions: much faster, for problems that fit in cache and have no amounts.
    Bits,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Links => "links",
            Self::Bits => "bits",
        })
    }
}

/// The limit of `bits` that a problem exceeds, in words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unfit(pub &'static str);

/// The arguments of a call of [`Engines::load`], by which a repeat of it is recognised.
#[derive(Clone, Copy, PartialEq, Eq)]
struct LoadKey {
    problem: NonZeroU64,
    engine: Engine,
    seed: Option<u64>,
}

impl LoadKey {
    fn new(problem: &Problem, engine: Engine, seed: Option<u64>) -> Self {
        Self {
            problem: problem.identity(),
            engine,
            seed,
        }
    }
}

/// Both engines, of which one is loaded. They keep their memory from one problem to the next.
#[derive(Default)]
pub(crate) struct Engines {
    links: Links,
    /// This takes the place of `links` for a problem with amounts.
    summing: Links<(), Sums>,
    has_amounts: bool,
    bits: Bits,
    loaded: Engine,
    /// What the latest call of `load` was for.
    holds: Option<LoadKey>,
    /// The choosable options, in the order to try them.
    order: Vec<u32>,
    /// Work that callers have put on the clock.
    charged: u64,
    /// The phase of the present node. Only debug builds keep track of it.
    phase: Phase,
    /// The phase at each `save` that has not been gone back to.
    saved: Vec<Phase>,
}

/// Lists the choosable options, shuffled if there is a seed.
pub(crate) fn put_in_order(problem: &Problem, seed: Option<u64>, order: &mut Vec<u32>) {
    order.clear();
    order.extend(0..problem.option_count() as u32);
    if !(problem.unchoosable.is_empty() && problem.oversized.is_empty()) {
        order.retain(|&option| problem.is_choosable(option));
    }
    if let Some(seed) = seed {
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    }
}

/// Calls a step of the engine that is loaded.
macro_rules! step {
    ($engines:ident.$($call:tt)*) => {
        if $engines.loaded == Engine::Bits {
            $engines.bits.$($call)*
        } else if $engines.has_amounts {
            $engines.summing.$($call)*
        } else {
            $engines.links.$($call)*
        }
    };
}

impl Engines {
    /// Resolves [`Engine::Auto`], or checks that a forced engine can take the problem.
    pub fn pick(problem: &Problem, engine: Engine) -> Result<Engine, Unfit> {
        let options = problem.option_count();
        match engine {
            Engine::Bits => match bits::POSSIBLE.refusal(problem, options) {
                Some(reason) => Err(Unfit(reason)),
                None => Ok(Engine::Bits),
            },
            Engine::Auto if Self::suits_bits(problem, options) => Ok(Engine::Bits),
            Engine::Auto | Engine::Links => Ok(Engine::Links),
        }
    }

    /// How many standard ticks one tick of an engine lasts. With many items `bits` waits on memory,
    /// and its clock leaves that out.
    pub fn tick(problem: &Problem, engine: Engine) -> f64 {
        if engine != Engine::Bits {
            return 1.0;
        }
        let waiting = problem.item_count() as f64 / ITEMS_PER_TICK;
        1.0 + waiting.min(LONGEST_TICK - 1.0)
    }

    /// Whether `bits` is the better engine for so many of a problem's options.
    pub fn suits_bits(problem: &Problem, options: usize) -> bool {
        bits::WORTHWHILE.refusal(problem, options).is_none()
    }

    /// Loads some choosable options that suit `bits`, in this order, as if the problem had no others.
    pub fn load_bits(&mut self, problem: &Problem, order: &[u32], tuning: &Tuning) {
        self.loaded = Engine::Bits;
        self.holds = None;
        self.charged = 0;
        self.bits.load(problem, order, &tuning.bits);
        self.rewind();
    }

    /// Loads a problem, with its options shuffled if there is a seed. If that is what it holds already, it
    /// only forgets the last search, and the next is then the same as on a fresh engine.
    pub fn load(
        &mut self,
        problem: &Problem,
        engine: Engine,
        seed: Option<u64>,
        tuning: &Tuning,
    ) -> Result<(), Unfit> {
        let wanted = Some(LoadKey::new(problem, engine, seed));
        self.charged = 0;
        if self.holds == wanted {
            reached!("problem kept");
            self.rewind();
            match self.loaded {
                Engine::Bits => self.bits.forget(&tuning.bits),
                _ if self.has_amounts => self.summing.forget(tuning.scan_budget),
                _ => self.links.forget(tuning.scan_budget),
            }
            return Ok(());
        }

        put_in_order(problem, seed, &mut self.order);
        self.loaded = Self::pick(problem, engine)?;
        self.holds = wanted;
        self.has_amounts = !problem.amounts.is_empty();
        match self.loaded {
            Engine::Bits => self.bits.load(problem, &self.order, &tuning.bits),
            _ if self.has_amounts => self.summing.load(problem, &self.order, tuning.scan_budget),
            _ => self.links.load(problem, &self.order, tuning.scan_budget),
        }
        Ok(())
    }

    /// The engine that is loaded, if a call of [`load`](Self::load) with these arguments would keep it.
    pub fn holding(&self, problem: &Problem, engine: Engine, seed: Option<u64>) -> Option<Engine> {
        let wanted = LoadKey::new(problem, engine, seed);
        (self.holds == Some(wanted)).then_some(self.loaded)
    }

    /// The engine in use. It is [`Engine::Auto`] until a problem is loaded.
    pub fn loaded(&self) -> Engine {
        self.loaded
    }

    /// Puts work that the engine does not see on its clock.
    pub fn charge(&mut self, work: u64) {
        self.charged += work;
    }

    #[inline(always)]
    fn check(&mut self, call: Call) {
        if cfg!(debug_assertions) {
            self.phase = self.phase.after(call);
        }
    }
}

impl Steps for Engines {
    #[inline]
    fn settle(&mut self) -> Status {
        let status = step!(self.settle());
        self.check(Call::Settle(status));
        status
    }

    #[inline]
    fn choose(&mut self) -> Option<Branch> {
        let branch = step!(self.choose());
        self.check(Call::Choose(branch));
        branch
    }

    #[inline]
    fn include(&mut self, option: u32) {
        self.check(Call::Include(option));
        step!(self.include(option));
    }

    #[inline]
    fn exclude(&mut self, option: u32) {
        self.check(Call::Exclude(option));
        step!(self.exclude(option));
    }

    fn waive(&mut self, item: u32) {
        self.check(Call::Waive);
        step!(self.waive(item));
    }

    #[inline]
    fn save(&mut self) {
        if cfg!(debug_assertions) {
            self.saved.push(self.phase);
        }
        step!(self.save());
    }

    #[inline]
    fn back(&mut self) {
        self.phase = self.saved.pop().unwrap_or_default();
        step!(self.back());
    }

    fn rewind(&mut self) {
        self.saved.clear();
        self.phase = Phase::Changed;
        step!(self.rewind());
    }

    #[inline]
    fn chosen(&self) -> &[u32] {
        step!(self.chosen())
    }

    fn live(&mut self, out: &mut Vec<u32>) {
        self.check(Call::Inspect);
        step!(self.live(out));
    }

    fn describe(&mut self, out: &mut Vec<u64>) {
        self.check(Call::Inspect);
        step!(self.describe(out));
    }

    fn open_items(&mut self, out: &mut Vec<u64>) {
        self.check(Call::Inspect);
        step!(self.open_items(out));
    }

    #[inline]
    fn meter(&self) -> Meter {
        let meter = step!(self.meter());
        Meter {
            work: meter.work + self.charged,
            ..meter
        }
    }

    #[inline]
    fn search_subtree(&mut self, descent: Descent<'_, '_>) -> Option<Subtree> {
        self.check(Call::SearchSubtree);
        let until = descent.until.saturating_sub(self.charged);
        step!(self.search_subtree(Descent { until, ..descent }))
    }
}
