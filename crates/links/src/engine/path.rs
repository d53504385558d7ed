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

    /// The parts of a node's share that lie on this side and on the other, if branches were equal.
    #[inline]
    fn shares(self) -> (f64, f64) {
        let with = 1.0 / f64::from(self.ways);
        if self.side == Side::Without {
            (1.0 - with, with)
        } else {
            (with, 1.0 - with)
        }
    }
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
        let options = |without| {
            let on_side = steps
                .clone()
                .filter(move |step| (step.side == Side::Without) == without);
            on_side.map(|step| OptionId(step.option))
        };
        let share = steps
            .clone()
            .fold(self.top.share, |share, step| share * step.shares().0);
        self.top
            .clone()
            .force(options(false))
            .forbid(options(true))
            .with_share(share)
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
        let here = self.pending.then(|| self.after(self.steps.iter().copied()));
        let open = (0..self.steps.len())
            .rev()
            .filter(|&depth| self.steps[depth].side == Side::With);
        here.into_iter()
            .chain(open.map(|depth| self.alternative(depth)))
    }

    /// The share of each subproblem of the remainder, with the depth of its step; `None` stands for
    /// the pending node.
    #[inline]
    fn shares(&self) -> impl Iterator<Item = (Option<usize>, f64)> + Clone {
        let steps = self.steps.iter().map(Some).chain([None]).enumerate();
        let shares = steps.scan(self.top.share, |here, (depth, step)| {
            let Some(step) = step else {
                return Some(self.pending.then_some((None, *here)));
            };
            let (this_side, other_side) = step.shares();
            let open = (step.side == Side::With).then_some((Some(depth), *here * other_side));
            *here *= this_side;
            Some(open)
        });
        shares.flatten()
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
        for (depth, share) in self.shares() {
            hit = Some((depth, share / total));
            passed += share;
            if passed > dart * total {
                break;
            }
        }
        let (depth, chance) = hit?;
        Some((
            depth.map_or_else(
                || self.after(self.steps.iter().copied()),
                |depth| self.alternative(depth),
            ),
            chance,
        ))
    }
}
