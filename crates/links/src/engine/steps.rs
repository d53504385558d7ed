//! The steps that an engine supplies to the driver, and the contract between the two.

use std::cell::Cell;
use std::ops::{Add, Sub};

use super::path::Step;
use super::sink::Sink;
use crate::problem::{Problem, Subproblem};

/// A node of the search tree once its forced moves are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Some item has fewer options than it needs.
    Dead,
    /// The chosen options are a solution, and nothing can be added to them.
    Solved,
    /// There is a choice to make.
    Open,
}

/// An option to search with and then, unless that was the last way, without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    /// The option.
    pub option: u32,
    /// The branches that the node has left, this one included.
    pub ways: u32,
}

/// What an engine has done since it was loaded.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    /// Options included.
    pub nodes: u64,
    /// A clock that ticks about once a CPU cycle, but alike on every machine and in every run.
    pub work: u64,
}

impl Add for Meter {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            work: self.work + other.work,
        }
    }
}

impl Sub for Meter {
    type Output = Self;

    #[inline]
    fn sub(self, earlier: Self) -> Self {
        Self {
            nodes: self.nodes - earlier.nodes,
            work: self.work - earlier.work,
        }
    }
}

/// What [`Steps::search_subtree`] is given.
#[derive(Debug)]
pub struct Descent<'a, 'sink> {
    /// The work clock at which to pause.
    pub until: u64,
    /// The steps that lead to the present node.
    pub path: &'a mut Vec<Step>,
    /// Where solutions go.
    pub sink: &'a mut Sink<'sink>,
    /// What may be skipped.
    pub budget: Option<Budget<'a>>,
}

/// Lets a search skip the solutions whose options weigh too much together.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    /// The weight of each option, by its number. The engine must have been loaded with the lightest
    /// first.
    pub weights: &'a [u64],
    /// The most that a solution may weigh. It may fall while the search runs.
    pub allowed: &'a Cell<u64>,
}

/// How [`Steps::search_subtree`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subtree {
    /// It is exhausted.
    Finished,
    /// The steps added to the path lead to the next node to visit.
    Paused,
    /// The steps added to the path lead to the node whose solutions filled the sink.
    Full,
}

/// The steps of a search. An option is *live* while it is neither chosen, excluded nor in conflict
/// with the chosen ones. The driver does this:
///
/// ```text
/// visit():  if settle() is Open:
///               while choose() gives an option:
///                   save(); include(option); visit(); back()
///                   if that was the last way: break
///                   exclude(option)
/// ```
///
/// # Contract
///
/// A node is always in one phase, which says what may come next.
///
/// | phase | allows | which leads to |
/// | --- | --- | --- |
/// | changed, open | `include` or `exclude` of any live option; `waive` | changed |
/// | changed, open | `settle` | open, or closed if dead or solved |
/// | open | `live`, `describe`, `open_items` | open |
/// | open, declined | `choose` | offered, or closed if it gives nothing |
/// | offered | `include` of the option offered | changed |
/// | offered | `exclude` of that option, unless it was the last way | declined |
/// | changed, open, declined | `search_subtree` | the same |
/// | any | `save`, `chosen`, `meter` | the same |
/// | any | `back`; `rewind` | the phase at the `save`; changed |
///
/// So from `choose` until the next `include`, an engine may count on staying with one item: `links`
/// covers it ahead of time, and `bits` does not count again.
pub trait Steps {
    /// Makes every forced move.
    fn settle(&mut self) -> Status;
    /// Picks the item with the fewest ways to go on, and offers its first live option. Once that is
    /// declined, it offers the next option of the same item.
    ///
    /// When no item needs an option, it offers the optional extras. After the last of those it
    /// offers nothing, and the chosen options are then a solution.
    fn choose(&mut self) -> Option<Branch>;
    /// Adds an option to the solution.
    fn include(&mut self, option: u32);
    /// Rules out an option.
    fn exclude(&mut self, option: u32);
    /// Stops requiring an item that has no live option, so that one part of a problem can be
    /// searched without the rest.
    fn waive(&mut self, item: u32);
    /// Marks the present state.
    fn save(&mut self);
    /// Goes back to the latest mark, and removes it.
    fn back(&mut self);
    /// Goes back to the problem as it was loaded. Every change must have come after some `save`.
    fn rewind(&mut self);
    /// The options included so far, in order, forced moves among them.
    fn chosen(&self) -> &[u32];
    /// Lists the live options.
    fn live(&mut self, out: &mut Vec<u32>);
    /// Appends words that describe what is left of the problem. Nodes with the same words have the
    /// same completions.
    fn describe(&mut self, out: &mut Vec<u64>);
    /// Appends the set of the items that still need an option, as bits. Every item must be an exact
    /// one.
    fn open_items(&mut self, out: &mut Vec<u64>);
    /// The effort so far.
    fn meter(&self) -> Meter;

    /// Searches below the present node in a loop of the engine's own, if it has one. The engine is
    /// then back at the same node.
    fn search_subtree(&mut self, _: Descent<'_, '_>) -> Option<Subtree> {
        None
    }

    /// Starts afresh at the top of a subproblem whose forced options can stand together.
    fn enter(&mut self, problem: &Problem, part: &Subproblem) {
        self.rewind();
        self.save();
        for option in &part.forbidden {
            if problem.is_choosable(option.0) {
                self.exclude(option.0);
            }
        }
        for option in &part.forced {
            self.include(option.0);
        }
    }
}
