//! The state of a search by cases, which outlasts a query.

use std::fmt;
use std::sync::{Arc, MutexGuard};

use super::frontier::Frontier;
use crate::problem::{Count, Problem};
use crate::schedule::Team;
use crate::search::{Error, Settings, Stop};
use crate::symmetry::{Brancher, Case, Node, Sliced, Wanted};

/// A count by symmetry that can be stopped, stored and taken up again: see [`Solver::count_cases`](crate::Solver::count_cases).
///
/// At any moment the whole count is what has been [`counted`](Self::counted), plus that of each [`open`](Self::open) case times its weight.
pub struct Cases {
    brancher: Arc<Brancher>,
    team: Team<Frontier>,
}

impl Cases {
    /// A count that has not begun. It keeps a copy of the problem.
    pub fn new(problem: &Problem, cases: impl IntoIterator<Item = Case>) -> Self {
        Self::wanting(problem, cases, Wanted::Count)
    }

    pub(crate) fn wanting(
        problem: &Problem,
        cases: impl IntoIterator<Item = Case>,
        wanted: Wanted,
    ) -> Self {
        let brancher = Arc::new(Brancher {
            problem: problem.clone(),
            wanted,
        });
        Self {
            brancher,
            team: Team::new(Frontier::new(cases)),
        }
    }

    /// The solutions that the finished cases stand for.
    pub fn counted(&self) -> Count {
        let frontier = self.frontier();
        let mut counted = frontier.counted.clone();
        frontier
            .parked
            .iter()
            .for_each(|task| counted += &task.counted());
        counted
    }

    /// The cases that hold the rest.
    pub fn open(&self) -> Vec<Case> {
        self.frontier().open()
    }

    /// Divides the cases that have symmetries, the largest first, until there are so many. It searches none.
    pub(crate) fn spread(self, wanted: usize, settings: &Settings) -> Result<Vec<Case>, Stop> {
        let finish = |mut division: Sliced<Option<Vec<Node>>>| loop {
            settings.limits.check(0)?;
            if let Some(nodes) = division.advance(settings.tuning.slice, &mut 0) {
                return Ok(nodes);
            }
        };
        let mut frontier = self.frontier();
        let brancher = self.brancher();
        while let Some(case) = frontier.fresh.pop() {
            finish(examining(brancher, case))?
                .into_iter()
                .flatten()
                .for_each(|node| frontier.push(node));
        }
        while frontier.len() < wanted
            && let Some(node) = frontier.pop(usize::MAX)
        {
            let case = node.case.clone();
            match if node.order > 1.0 {
                finish(dividing(brancher, node, frontier.order))?
            } else {
                None
            } {
                Some(nodes) => nodes.into_iter().for_each(|node| frontier.push(node)),
                None => frontier.plain.push(case),
            }
        }
        Ok(frontier.open())
    }

    /// Checks the assumptions of the cases that it was given.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let problem = &self.brancher.problem;
        self.frontier()
            .fresh
            .iter()
            .try_for_each(|case| problem.assuming(&case.subproblem).validated().map(drop))?;
        Ok(())
    }

    pub(crate) fn brancher(&self) -> &Arc<Brancher> {
        &self.brancher
    }

    /// Another handle on the same search.
    pub(crate) fn share(&self) -> Self {
        Self {
            brancher: self.brancher.clone(),
            team: self.team.refounded(),
        }
    }

    /// One for a further thread, unless so many have one.
    pub(super) fn recruit(&self, threads: usize) -> Option<Self> {
        Some(Self {
            brancher: self.brancher.clone(),
            team: self.team.recruit(threads)?,
        })
    }

    pub(super) fn frontier(&self) -> MutexGuard<'_, Frontier> {
        self.team.pool()
    }
}

/// The case as a node, unless it plainly has no solution.
pub(super) fn examining(brancher: &Arc<Brancher>, case: Case) -> Sliced<Option<Vec<Node>>> {
    let brancher = brancher.clone();
    Sliced::new(|clock| async move { Some(Vec::from_iter(brancher.examine(case, &clock).await)) })
}

pub(super) fn dividing(
    brancher: &Arc<Brancher>,
    node: Node,
    greatest: f64,
) -> Sliced<Option<Vec<Node>>> {
    let brancher = brancher.clone();
    Sliced::new(|clock| async move { brancher.divide(&node, greatest, &clock).await })
}

impl fmt::Debug for Cases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cases")
            .field("counted", &self.counted())
            .finish_non_exhaustive()
    }
}
