//! The one depth-first loop. Listing, counting, sampling and estimating are each a [`Guide`] to it.
//!
//! Its stack is the [`Path`], so depth is bounded by memory alone, and it can pause at any node.

use std::ops::ControlFlow;

use super::path::{Path, Side, Step};
use super::steps::{Branch, Status, Steps, Subtree};

/// What to do at an open node.
#[derive(Debug)]
pub enum Plan {
    /// Branch as the engine proposes.
    Branch,
    /// Leave it: its solutions are known, or not wanted.
    Cut,
    /// Search these two independent halves, one after the other.
    Divide([Half; 2]),
}

/// Some live options that share no item with the others, and the primary items of those options.
#[derive(Debug, Default)]
pub struct Half {
    /// The options.
    pub options: Vec<u32>,
    /// The items.
    pub primary_items: Vec<u32>,
}

/// How a query steers the driver. A *level* is the number of steps and divisions above a node.
pub trait Guide<E> {
    /// May hand the node, not yet settled, to [`Steps::search_subtree`].
    fn delegate(&mut self, _: &mut E, _until: u64, _path: &mut Vec<Step>) -> Option<Subtree> {
        None
    }

    /// Looks at a node that has just been settled, and is open.
    fn open(&mut self, _: &mut E, _level: usize) -> Plan {
        Plan::Branch
    }

    /// Says which sides of a branch to search. `None` gives up the search.
    fn branch(&mut self, _: &mut E, branch: Branch) -> Option<Step> {
        Some(Step::with(branch.option, branch.ways))
    }

    /// Takes the engine's chosen options, which solve the problem or the present half. A break
    /// pauses.
    fn solution(&mut self, engine: &mut E) -> ControlFlow<()>;

    /// Hears that the last of these steps, which is with an option, has been searched. The engine
    /// is still at its node.
    fn exhausted(&mut self, _: &mut E, _steps: &[Step]) {}

    /// Hears that a first half is done, and says whether to search the second.
    fn second_half(&mut self) -> bool {
        true
    }

    /// Hears that everything below the node at this level is done.
    fn close(&mut self, _level: usize) {}
}

/// A node that is being searched in two halves.
#[derive(Debug)]
struct Division {
    /// The number of steps above it.
    steps: usize,
    /// The first half, for as long as that is the one being searched.
    first: Option<Half>,
}

/// What the driver does at a node.
enum Action {
    /// Leave it, since it is a dead end or the guide has cut it.
    Leave,
    /// Give the chosen options to the guide.
    Solution,
    Branch(Branch),
    Divide([Half; 2]),
}

/// Where backtracking has led.
enum Turn {
    /// To a settled node, which is ready for its next branch.
    NextBranch,
    /// To the second half of a division, which has yet to be settled.
    SecondHalf,
    /// To the top, with nothing left to search.
    Exhausted,
}

/// A place in the tree below some node of an engine.
#[derive(Debug, Default)]
pub struct Driver {
    /// The way to it.
    pub path: Path,
    /// The divisions on that way, from the top down.
    divisions: Vec<Division>,
    /// How many steps of the path the engine has taken. An engine that has paused in a subtree of
    /// its own is behind the path. It catches up only if the search goes on.
    taken: usize,
}

impl Driver {
    /// Makes the engine's present node, whatever that is, the next to visit.
    #[inline]
    pub fn reset(&mut self) {
        self.path.steps.clear();
        self.divisions.clear();
        self.path.pending = true;
        self.taken = 0;
    }

    /// Searches until `work` has been spent or the guide breaks, and tells whether the tree is
    /// exhausted.
    ///
    /// The search changes the state of its top node. A caller that needs that state again must save
    /// it first.
    pub fn run<E: Steps>(&mut self, engine: &mut E, work: u64, guide: &mut impl Guide<E>) -> bool {
        for &step in &self.path.steps[self.taken..] {
            take(engine, step);
        }
        let until = engine.meter().work.saturating_add(work);

        // Whether the node is settled already, and only its next branch is wanted.
        let mut is_settled = false;
        loop {
            if !self.path.pending {
                is_settled = match self.backtrack(engine, guide) {
                    Turn::NextBranch => true,
                    Turn::SecondHalf => false,
                    Turn::Exhausted => return true,
                };
                self.path.pending = true;
            }
            self.taken = self.path.steps.len();

            if let Some(end) = guide.delegate(engine, until, &mut self.path.steps) {
                self.path.pending = end == Subtree::Paused;
                match end {
                    Subtree::Finished => continue,
                    Subtree::Paused | Subtree::Full => return false,
                }
            }

            // A settled node is never the place to pause, because the next call would settle it
            // again.
            if !is_settled && engine.meter().work >= until {
                return false;
            }

            let action = self.decide(engine, guide, is_settled);
            is_settled = false;
            match action {
                Action::Leave => self.path.pending = false,
                Action::Solution => {
                    self.path.pending = false;
                    if guide.solution(engine).is_break() {
                        return false;
                    }
                }
                Action::Branch(branch) => {
                    let Some(step) = guide.branch(engine, branch) else {
                        return false;
                    };
                    self.path.steps.push(step);
                    take(engine, step);
                    is_settled = step.side == Side::Without;
                }
                Action::Divide(halves) => self.divide(engine, halves),
            }
        }
    }

    /// Settles the present node unless that has been done, and says what to do there.
    #[inline(always)]
    fn decide<E: Steps>(
        &self,
        engine: &mut E,
        guide: &mut impl Guide<E>,
        is_settled: bool,
    ) -> Action {
        if !is_settled {
            match engine.settle() {
                Status::Dead => return Action::Leave,
                Status::Solved => return Action::Solution,
                Status::Open => {}
            }
            match guide.open(engine, self.level()) {
                Plan::Cut => return Action::Leave,
                Plan::Divide(halves) => return Action::Divide(halves),
                Plan::Branch => {}
            }
        }
        match engine.choose() {
            Some(branch) => Action::Branch(branch),
            None => Action::Solution,
        }
    }

    /// Goes down into the first half of the present node.
    #[inline]
    fn divide(&mut self, engine: &mut impl Steps, [first, second]: [Half; 2]) {
        set_aside(engine, &second);
        self.divisions.push(Division {
            steps: self.path.steps.len(),
            first: Some(first),
        });
    }

    /// The number of steps and divisions above the present node.
    #[inline]
    fn level(&self) -> usize {
        self.path.steps.len() + self.divisions.len()
    }

    /// Goes up to the nearest node that has something left to do, and turns to that.
    #[inline]
    fn backtrack<E: Steps>(&mut self, engine: &mut E, guide: &mut impl Guide<E>) -> Turn {
        loop {
            let depth = self.path.steps.len();
            match self.divisions.last_mut() {
                // A half is done.
                Some(division) if division.steps == depth => {
                    engine.back();
                    let first = division.first.take();
                    if let Some(first) = first
                        && guide.second_half()
                    {
                        set_aside(engine, &first);
                        return Turn::SecondHalf;
                    }
                    self.divisions.pop();
                }
                // One side of a branch is done.
                _ => {
                    let Some(&Step { option, side, .. }) = self.path.steps.last() else {
                        return Turn::Exhausted;
                    };
                    if side != Side::Without {
                        guide.exhausted(engine, &self.path.steps);
                        engine.back();
                    }
                    if side == Side::With {
                        self.path.steps[depth - 1].side = Side::Without;
                        engine.exclude(option);
                        return Turn::NextBranch;
                    }
                    self.path.steps.pop();
                }
            }
            guide.close(self.level());
        }
    }
}

/// Makes the engine take a step. Only a step with an option is saved, since going back past that
/// also undoes the exclusions after it.
#[inline]
fn take(engine: &mut impl Steps, step: Step) {
    if step.side == Side::Without {
        engine.exclude(step.option);
    } else {
        engine.save();
        engine.include(step.option);
    }
}

/// Goes down to a node that lacks this half, which leaves the other to be searched alone.
fn set_aside(engine: &mut impl Steps, half: &Half) {
    engine.save();
    for &option in &half.options {
        engine.exclude(option);
    }
    for &item in &half.primary_items {
        engine.waive(item);
    }
}
