//! The state of a search by cases, which outlasts a query.

use std::fmt;
use std::sync::{Arc, MutexGuard};

use super::pool::CasePool;
use super::task::Division;
use crate::problem::{Count, Problem};
use crate::schedule::Team;
use crate::search::{Error, Settings, Stop};
use crate::symmetry::{Brancher, Case, ExaminedCase, Sliced, Wanted};

/// A count by symmetry that can be stopped, stored and taken up again: see [`Solver::count_cases`](crate::Solver::count_cases).
///
/// At any moment the whole count is what has been [`counted`](Self::counted), plus that of each [`open`](Self::open) case times its weight.
pub struct Cases {
    brancher: Arc<Brancher>,
    team: Team<CasePool>,
}

impl Cases {
    /// A count that has not begun. It keeps a copy of the problem.
    pub fn new(problem: &Problem, cases: impl IntoIterator<Item = Case>) -> Self {
        Self::wanting(problem, cases, Wanted::Count)
    }

    /// A search that has not begun, for a count or for something else.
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
            team: Team::new(CasePool::new(cases)),
        }
    }

    /// The solutions that the finished cases stand for.
    pub fn counted(&self) -> Count {
        let pool = self.pool();
        let mut counted = pool.counted.clone();
        for active in &pool.parked {
            counted += &active.counted();
        }
        counted
    }

    /// The cases that hold the rest.
    pub fn open(&self) -> Vec<Case> {
        self.pool().open()
    }

    /// Divides the cases that have symmetries, the largest first, until there are so many. It searches none.
    pub(crate) fn spread(self, wanted: usize, settings: &Settings) -> Result<Vec<Case>, Stop> {
        let mut pool = self.pool();
        let brancher = self.brancher();
        while let Some(case) = pool.fresh.pop() {
            let nodes = run_to_end(examining(brancher, case), settings)?;
            for node in nodes.unwrap_or_default() {
                pool.push(node);
            }
        }

        while pool.len() < wanted {
            let Some(node) = pool.pop(usize::MAX) else {
                break;
            };
            let case = node.case.clone();
            let pieces = if node.order > 1.0 {
                run_to_end(dividing(brancher, node, pool.order), settings)?
            } else {
                None
            };
            match pieces {
                Some(pieces) => {
                    for piece in pieces {
                        pool.push(piece);
                    }
                }
                None => pool.plain.push(case),
            }
        }
        Ok(pool.open())
    }

    /// Checks the assumptions of the cases that it was given.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let problem = &self.brancher.problem;
        for case in &self.pool().fresh {
            problem.assuming(&case.subproblem).validated()?;
        }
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

    /// A handle for a further thread, unless so many threads have one.
    pub(super) fn recruit(&self, threads: usize) -> Option<Self> {
        Some(Self {
            brancher: self.brancher.clone(),
            team: self.team.recruit(threads)?,
        })
    }

    pub(super) fn pool(&self) -> MutexGuard<'_, CasePool> {
        self.team.pool()
    }
}

/// Looks for the symmetries of a case. That gives one node, or none if the case plainly has no solution.
pub(super) fn examining(brancher: &Arc<Brancher>, case: Case) -> Division {
    let brancher = brancher.clone();
    Sliced::new(|clock| async move {
        let node = brancher.examine(case, &clock).await;
        Some(Vec::from_iter(node))
    })
}

/// Divides a node under its symmetries. `greatest` is the size of the largest group so far.
pub(super) fn dividing(brancher: &Arc<Brancher>, node: ExaminedCase, greatest: f64) -> Division {
    let brancher = brancher.clone();
    Sliced::new(|clock| async move { brancher.divide(&node, greatest, &clock).await })
}

/// Runs a division to its end, with a look at the limits before each slice.
fn run_to_end(
    mut division: Division,
    settings: &Settings,
) -> Result<Option<Vec<ExaminedCase>>, Stop> {
    loop {
        settings.limits.check(0)?;
        if let Some(nodes) = division.advance(settings.tuning.slice, &mut 0) {
            return Ok(nodes);
        }
    }
}

impl fmt::Debug for Cases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cases")
            .field("counted", &self.counted())
            .finish_non_exhaustive()
    }
}
