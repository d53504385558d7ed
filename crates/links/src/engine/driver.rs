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

/// Some live options that share no item with the others, and their primary items.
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

    /// Takes the engine's chosen options, which solve the problem or the present half. A break pauses.
    fn solution(&mut self, engine: &mut E) -> ControlFlow<()>;

    /// Hears that the last of these steps, which is with an option, has been searched. The engine is still at its node.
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

/// A place in the tree below some node of an engine.
#[derive(Debug, Default)]
pub struct Driver {
    /// The way to it.
    pub path: Path,
    divisions: Vec<Division>,
    /// How many steps of the path the engine has taken. After a pause in a subtree of its own it is
    /// behind, and it only catches up if the search goes on.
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

    /// Searches until `work` has been spent or the guide breaks, and tells whether the tree is exhausted.
    /// By then the state of its top node is spent, so a caller that needs it must have saved it.
    pub fn run<E: Steps>(&mut self, engine: &mut E, work: u64, guide: &mut impl Guide<E>) -> bool {
        for &step in &self.path.steps[self.taken..] {
            take(engine, step);
        }
        let until = engine.meter().work.saturating_add(work);
        // Whether the node is settled already, and only its next branch is wanted.
        let mut settled = false;
        loop {
            if !self.path.pending {
                let Some(declined) = self.backtrack(engine, guide) else {
                    return true;
                };
                self.path.pending = true;
                settled = declined;
            }
            self.taken = self.path.steps.len();
            if let Some(end) = guide.delegate(engine, until, &mut self.path.steps) {
                self.path.pending = end == Subtree::Paused;
                if end == Subtree::Finished {
                    continue;
                }
                return false;
            }
            // A settled node is never the place to pause, because the next call would settle it again.
            if !settled && engine.meter().work >= until {
                return false;
            }
            let status = if settled {
                Status::Open
            } else {
                engine.settle()
            };
            let plan = match status {
                Status::Dead => Plan::Cut,
                Status::Open if !settled => guide.open(engine, self.level()),
                _ => Plan::Branch,
            };
            settled = false;
            match plan {
                Plan::Cut => self.path.pending = false,
                Plan::Divide([first, second]) => {
                    set_aside(engine, &second);
                    self.divisions.push(Division {
                        steps: self.path.steps.len(),
                        first: Some(first),
                    });
                }
                Plan::Branch => match if status == Status::Open {
                    engine.choose()
                } else {
                    None
                } {
                    Some(branch) => {
                        let Some(step) = guide.branch(engine, branch) else {
                            return false;
                        };
                        self.path.steps.push(step);
                        take(engine, step);
                        settled = step.side == Side::Without;
                    }
                    None => {
                        self.path.pending = false;
                        if guide.solution(engine).is_break() {
                            return false;
                        }
                    }
                },
            }
        }
    }

    #[inline]
    fn level(&self) -> usize {
        self.path.steps.len() + self.divisions.len()
    }

    /// Goes up to the nearest node that has something left to do, and turns to that. Tells whether it
    /// is the next branch of a settled node, rather than a second half.
    #[inline]
    fn backtrack<E: Steps>(&mut self, engine: &mut E, guide: &mut impl Guide<E>) -> Option<bool> {
        loop {
            let steps = self.path.steps.len();
            if let Some(division) = self
                .divisions
                .last_mut()
                .filter(|division| division.steps == steps)
            {
                engine.back();
                if let Some(first) = division.first.take().filter(|_| guide.second_half()) {
                    set_aside(engine, &first);
                    return Some(false);
                }
                self.divisions.pop();
            } else {
                let Step { option, side, .. } = *self.path.steps.last()?;
                if side != Side::Without {
                    guide.exhausted(engine, &self.path.steps);
                    engine.back();
                }
                if side == Side::With {
                    self.path.steps[steps - 1].side = Side::Without;
                    engine.exclude(option);
                    return Some(true);
                }
                self.path.steps.pop();
            }
            guide.close(self.level());
        }
    }
}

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
    half.options
        .iter()
        .for_each(|&option| engine.exclude(option));
    half.primary_items
        .iter()
        .for_each(|&item| engine.waive(item));
}
