//! Where a depth-first search stands, and what it has left to do.

use crate::problem::{OptionId, Subproblem};

/// Which side of a branch the search is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// With the option; the solutions without it come later.
    With,
    /// With the option; the solutions without it are someone else's, or there are none.
    OnlyWith,
    /// Without the option; the solutions with it have been seen.
    Without,
}

/// One decision. Forced moves follow from the decisions, so a path leaves them out.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The option that it is about.
    pub option: u32,
    /// How many branches the node had left, of which the one with this option is the first.
    pub ways: u32,
    /// Whether the search is with it or without it.
    pub side: Side,
}

impl Step {
    /// The first side of a branch.
    #[inline]
    pub fn with(option: u32, ways: u32) -> Self {
        Self {
            option,
            ways,
            side: if ways > 1 { Side::With } else { Side::OnlyWith },
        }
    }

    /// The part of its node's share that lies on this side, if all branches are taken to be equal.
    #[inline]
    fn share(self) -> f64 {
        let with = 1.0 / f64::from(self.ways);
        if self.side == Side::Without {
            1.0 - with
        } else {
            with
        }
    }
}

/// A part of the tree that the search has yet to visit.
#[derive(Clone, Copy)]
enum Unvisited {
    /// The other side of the step at this depth.
    Alternative { depth: usize },
    /// The node at the end of the path.
    Pending,
}

/// The decisions from the top of a subproblem down to the node that the search is at.
#[derive(Clone, Debug, Default)]
pub struct Path {
    /// The subproblem.
    pub top: Subproblem,
    /// The decisions, from the top down.
    pub steps: Vec<Step>,
    /// Whether the node at the end has yet to be visited.
    pub pending: bool,
}

impl Path {
    /// The subproblem that some steps lead to.
    #[inline]
    fn after(&self, steps: impl Iterator<Item = Step> + Clone) -> Subproblem {
        let with = steps.clone().filter(|step| step.side != Side::Without);
        let without = steps.clone().filter(|step| step.side == Side::Without);
        let share = steps.fold(self.top.share, |share, step| share * step.share());
        self.top
            .clone()
            .force(with.map(|step| OptionId(step.option)))
            .forbid(without.map(|step| OptionId(step.option)))
            .with_share(share)
    }

    /// The subproblem at the end of the path.
    #[inline]
    fn end(&self) -> Subproblem {
        self.after(self.steps.iter().copied())
    }

    /// The other side of the step at this depth.
    #[inline]
    fn alternative(&self, depth: usize) -> Subproblem {
        let turned = Step {
            side: Side::Without,
            ..self.steps[depth]
        };
        self.after(self.steps[..depth].iter().copied().chain([turned]))
    }

    /// Gives away the branch nearest the top, which is likely the largest.
    #[inline]
    pub fn donate(&mut self) -> Option<Subproblem> {
        let depth = self.steps.iter().position(|step| step.side == Side::With)?;
        self.steps[depth].side = Side::OnlyWith;
        Some(self.alternative(depth))
    }

    /// Disjoint subproblems that hold every solution not yet seen, in the order of the search.
    #[inline]
    pub fn remainder(&self) -> impl Iterator<Item = Subproblem> {
        let pending = self.pending.then(|| self.end());
        let deepest_first = (0..self.steps.len()).rev();
        let alternatives = deepest_first
            .filter(|&depth| self.steps[depth].side == Side::With)
            .map(|depth| self.alternative(depth));
        pending.into_iter().chain(alternatives)
    }

    /// Each part of the remainder with its share, from the top down.
    #[inline]
    fn shares(&self) -> impl Iterator<Item = (Unvisited, f64)> {
        let mut steps = self.steps.iter().enumerate();
        let mut is_pending = self.pending;
        // The share of the node that the steps so far lead to.
        let mut share = self.top.share;
        std::iter::from_fn(move || {
            for (depth, step) in steps.by_ref() {
                let other_side = share * (1.0 - step.share());
                share *= step.share();
                if step.side == Side::With {
                    return Some((Unvisited::Alternative { depth }, other_side));
                }
            }
            if is_pending {
                is_pending = false;
                return Some((Unvisited::Pending, share));
            }
            None
        })
    }

    /// The share of the whole that the remainder holds.
    #[inline]
    pub fn share_left(&self) -> f64 {
        self.shares().map(|(_, share)| share).sum()
    }

    /// The subproblem of the remainder that a `dart` from 0 to 1 hits, and the chance of that.
    #[inline]
    pub fn pick(&self, dart: f64) -> Option<(Subproblem, f64)> {
        let total = self.share_left();
        let mut passed = 0.0;
        let mut hit = None;
        for (part, share) in self.shares() {
            hit = Some((part, share / total));
            passed += share;
            if passed > dart * total {
                break;
            }
        }

        let (part, chance) = hit?;
        let subproblem = match part {
            Unvisited::Alternative { depth } => self.alternative(depth),
            Unvisited::Pending => self.end(),
        };
        Some((subproblem, chance))
    }
}
