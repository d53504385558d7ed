//! Why a problem has no solution.
//!
//! There are two kinds of reason. A counting [`argument`] can be checked by hand, but not every
//! problem has one. A minimal set of items to [`blame`] always exists.

mod argument;
mod blame;
mod rotation;

use std::sync::Arc;

use self::blame::{Blame, relay, required};
use crate::argument::Argument;
use crate::problem::{ItemId, OptionId, Problem, Scope};
use crate::propagate::Constraints;
use crate::query::solver::Solver;
use crate::search::{Error, Progress, Settings, Stop, admit_argument};
use crate::tuning::argument::{FINDING, LOOKING};

/// The answer of [`Solver::explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(
    clippy::exhaustive_enums,
    reason = "a problem has a solution or it has none"
)]
pub enum Explanation {
    /// There is nothing to explain: here is a solution.
    Solution(Vec<OptionId>),
    /// These primary items, ascending, cannot all be satisfied even if every other may be left
    /// short. Without any one of them, the rest can. There may be other such sets, and smaller ones.
    Conflict(Vec<ItemId>),
}

/// The answer of [`Solver::diagnose`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// A solution, if there is one. The other fields are then empty.
    pub solution: Option<Vec<OptionId>>,
    /// A counting argument, if one was found.
    pub argument: Option<Argument>,
    /// Failing that, a remainder that first needs some items to be [full](Argument::full), if one was found.
    pub argument_if_full: Option<Argument>,
    /// Primary items, ascending, that cannot all be satisfied even if every other may be left short.
    pub items: Vec<ItemId>,
    /// `None` if none of the items can be spared. Otherwise the limit that ended the search for fewer.
    pub stopped: Option<Stop>,
}

impl Solver {
    /// A solution, or else a set of primary items that is to blame and has none to spare.
    ///
    /// It searches at most about `k log n` relaxed problems to blame `k` items of `n`. On one thread it gives the same
    /// answer in every run.
    pub fn explain<'a>(&mut self, scope: impl Into<Scope<'a>>) -> Result<Explanation, Error> {
        let diagnosis = self.diagnose(scope, |_| {})?;
        if let Some(stop) = diagnosis.stopped {
            return Err(stop.into());
        }
        match diagnosis.solution {
            Some(solution) => Ok(Explanation::Solution(solution)),
            None => Ok(Explanation::Conflict(diagnosis.items)),
        }
    }

    /// Like [`explain`](Self::explain), with a counting argument if it finds one. Once it is known that there
    /// is no solution, it shows `on_none` the argument and goes on to the items; from then on a limit is no
    /// error, but leaves items that could be spared.
    pub fn diagnose<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        on_none: impl FnOnce(Option<&Argument>),
    ) -> Result<Diagnosis, Error> {
        // Each of its searches gets a share of the limits and of the progress, so the settings change meanwhile.
        let whole = self.settings.clone();
        let diagnosis = self.diagnose_within(&whole, scope.into(), on_none);
        self.settings = whole;
        diagnosis
    }

    fn diagnose_within(
        &mut self,
        whole: &Settings,
        scope: Scope<'_>,
        on_none: impl FnOnce(Option<&Argument>),
    ) -> Result<Diagnosis, Error> {
        // The search for a solution is the first half of the progress.
        let start = self.stats.meter();
        self.settings.on_progress = relay(whole, |progress| Progress {
            fraction: progress.fraction / 2.0,
            ..progress
        });
        let mut diagnosis = Diagnosis {
            solution: self.first(scope)?,
            argument: None,
            argument_if_full: None,
            items: Vec::new(),
            stopped: None,
        };
        if diagnosis.solution.is_some() {
            return Ok(diagnosis);
        }
        let answered_by = self.stats.answered_by;

        let constraints = match scope.parts {
            [part] => Some(Arc::new(Constraints::new(scope.problem, part))),
            _ => None,
        };
        let argued = self.argue(scope, constraints.as_ref(), &mut diagnosis);
        on_none(diagnosis.argument.as_ref());

        let mut relaxed = relaxed_by(scope.problem, diagnosis.argument.as_ref());
        let end = match argued {
            Ok(()) => {
                let mut blame = Blame {
                    solver: self,
                    scope,
                    constraints,
                    whole,
                    start,
                };
                blame.narrow(&mut relaxed)
            }
            Err(stop) => Err(stop.into()),
        };
        self.stats.answered_by = answered_by;
        match end {
            Ok(()) => {}
            Err(Error::Stopped(stop)) => diagnosis.stopped = Some(stop),
            Err(error) => return Err(error),
        }
        diagnosis.items = required(&relaxed);
        Ok(diagnosis)
    }

    /// Puts a counting argument into the diagnosis, if there is one that is plain to see. That takes
    /// a scope of one part, and its `constraints`. If a limit stops it, the search's own argument may still be used.
    fn argue(
        &mut self,
        scope: Scope<'_>,
        constraints: Option<&Arc<Constraints>>,
        diagnosis: &mut Diagnosis,
    ) -> Result<(), Stop> {
        let of_search = self.evidence.refutation.take();
        let Some(constraints) = constraints else {
            return Ok(());
        };
        let problem = scope.problem;
        let part = &scope.parts[0];

        // The search's own argument may have large weights, or rely on options that presolve has ruled
        // out. In the second case it does not hold here, but it shows that a long look is worthwhile.
        let mut best = None;
        let mut effort = LOOKING;
        if let Some((refutation, _)) = of_search {
            best = refutation.check(problem, part);
            if best.is_none() {
                effort = FINDING;
            }
        }
        let found = argument::find(constraints, &self.settings, effort);
        if let Ok(Some(small)) = &found {
            best = Some(admit_argument(problem, part, small));
        }

        if let Some(best) = best
            && best.is_plain_to_see(problem)
        {
            if best.full.is_empty() {
                diagnosis.argument = Some(best);
            } else {
                diagnosis.argument_if_full = Some(best);
            }
        }
        found?;
        Ok(())
    }
}

/// A copy of the problem without the lower bounds that an argument shows to be needless. A shortage
/// relies on those of its positive items alone.
fn relaxed_by(problem: &Problem, argument: Option<&Argument>) -> Problem {
    let mut relaxed = problem.clone();
    if let Some(shortage) = argument
        && shortage.modulus.is_none()
    {
        for item in problem.items() {
            relaxed.set_least(item, 0);
        }
        for &(item, weight) in &shortage.weights {
            if weight > 0 {
                relaxed.set_least(item, problem.items[item.index()].lo);
            }
        }
    }
    relaxed
}
