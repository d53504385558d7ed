//! The engines, and the steps that they supply to every driver.

pub(crate) mod bits;
mod links;

use std::fmt;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use self::bits::Bits;
use self::links::Links;
use crate::search::path::Step;
use crate::search::sink::Sink;
use crate::tuning::Tuning;
use crate::{Error, Problem, Subproblem};

/// The data structure that a search runs on. All give the same solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// [`Bits`](Self::Bits) if the problem is small enough to suit it, else [`Links`](Self::Links).
    #[default]
    Auto,
    /// Dancing Links. It takes every problem, in memory linear in its size.
    Links,
    /// Bit sets and vector instructions: much faster, for problems that fit in cache.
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

/// A node of the search tree once its forced moves are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// Some item has fewer options than it needs.
    Dead,
    /// The chosen options are a solution, and nothing can be added to them.
    Solved,
    /// There is a choice to make.
    Open,
}

/// What to try next at an open node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// Try with this option and, unless `ways` is 1, without it. `ways` counts the branches that
    /// the node has left, this one included.
    Branch { option: u32, ways: u32 },
    /// Every optional extra has been excluded, which leaves the chosen options as a solution.
    Solved,
}

/// What an engine has done since it was loaded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meter {
    /// Options included.
    pub nodes: u64,
    /// A clock that ticks about once a CPU cycle, but alike on every machine and in every run.
    pub work: u64,
}

/// Nodes with about as many live options: four classes for each doubling.
#[derive(Clone, Copy)]
pub(crate) struct SizeClass(u32);

impl SizeClass {
    #[inline(always)]
    pub fn of(live: u32) -> Self {
        let octave = (live | 4).ilog2() - 2;
        Self(4 * octave + (live >> octave))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The steps of a search. An option is *live* while it is neither chosen, excluded nor in conflict
/// with the chosen ones. Every driver is a variation on this:
///
/// ```text
/// visit():  if settle() is Open:
///               while choose() gives an option:
///                   save(); include(option); visit(); back()
///                   if that was the last way: break
///                   exclude(option)
/// ```
pub(crate) trait Steps {
    /// Makes every forced move.
    fn settle(&mut self) -> Status;
    /// Picks the item with the fewest ways to go on, and gives its first live option. Once that
    /// option is excluded, another call gives the same item's next one.
    fn choose(&mut self) -> Choice;
    /// Adds a live option to the solution.
    fn include(&mut self, option: u32);
    /// Rules out a live option.
    fn exclude(&mut self, option: u32);
    /// Stops requiring an item, so that one part of a problem can be searched without the rest.
    fn waive(&mut self, item: u32);
    /// Marks the present state.
    fn save(&mut self);
    /// Goes back to the latest mark, and removes it.
    fn back(&mut self);
    /// Goes back to the problem as it was loaded.
    fn rewind(&mut self);
    /// The options included so far, forced moves among them.
    fn chosen(&self) -> &[u32];
    /// Lists the live options of a settled node.
    fn live(&self, out: &mut Vec<u32>);
    /// Appends words that describe what is left of the problem at a settled, open node. Nodes with
    /// the same words have the same completions.
    fn describe(&self, out: &mut Vec<u64>);
    /// The effort so far.
    fn meter(&self) -> Meter;

    /// Searches below the present node in a loop of the engine's own, if it has one, until the
    /// work clock reaches `until`. The engine is then back at the same node.
    fn sprint(&mut self, _until: u64, _path: &mut Vec<Step>, _sink: &mut Sink<'_>) -> Sprint {
        Sprint::Unsupported
    }

    /// Starts afresh at the top of a validated subproblem.
    fn enter(&mut self, problem: &Problem, part: &Subproblem) {
        self.rewind();
        self.save();
        for option in part.forbidden.iter().filter(|option| problem.is_choosable(option.0)) {
            self.exclude(option.0);
        }
        for option in &part.forced {
            self.include(option.0);
        }
    }
}

/// How a [`Steps::sprint`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sprint {
    /// The engine has no loop of its own.
    Unsupported,
    /// The subtree is exhausted.
    Finished,
    /// The steps added to the path lead to the next node to visit.
    Paused,
    /// The steps added to the path lead to the solution that filled the sink.
    Full,
}

/// Both engines, of which one is loaded. They keep their memory from one problem to the next.
#[derive(Default)]
pub(crate) struct Engines {
    pub links: Links,
    pub bits: Bits,
    loaded: Engine,
    /// The choosable options, in the order to try them.
    order: Vec<u32>,
}

impl Engines {
    /// Loads a problem, with its options shuffled if there is a seed.
    pub fn load(
        &mut self,
        problem: &Problem,
        engine: Engine,
        seed: Option<u64>,
        tuning: &Tuning,
    ) -> Result<(), Error> {
        self.order.clear();
        self.order.extend(0..problem.option_count() as u32);
        if !problem.unchoosable.is_empty() {
            self.order.retain(|&option| problem.is_choosable(option));
        }
        if let Some(seed) = seed {
            self.order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        }
        self.loaded = pick(problem, engine)?;
        match self.loaded {
            Engine::Bits => self.bits.load(problem, &self.order, tuning),
            _ => self.links.load(problem, &self.order, tuning),
        }
        Ok(())
    }

    pub fn loaded(&self) -> Engine {
        self.loaded
    }

    pub fn steps(&mut self) -> &mut dyn Steps {
        match self.loaded {
            Engine::Bits => &mut self.bits,
            _ => &mut self.links,
        }
    }
}

/// The automatic choice, and the check on a forced one.
fn pick(problem: &Problem, engine: Engine) -> Result<Engine, Error> {
    match engine {
        Engine::Links => Ok(Engine::Links),
        Engine::Bits => match bits::POSSIBLE.refusal(problem) {
            None => Ok(Engine::Bits),
            Some(reason) => Err(Error::Unfit { engine, reason }),
        },
        Engine::Auto if bits::WORTHWHILE.refusal(problem).is_none() => Ok(Engine::Bits),
        Engine::Auto => Ok(Engine::Links),
    }
}
