//! Why a problem has no solution.

mod argument;
mod rotation;

use std::sync::Arc;

use self::rotation::rotate;
use crate::argument::Argument;
use crate::engine::Meter;
use crate::portfolio::StandardPortfolio;
use crate::problem::{ItemId, OptionId, Problem, Scope};
use crate::propagate::Constraints;
use crate::query::solver::Solver;
use crate::reduce::Parts;
use crate::search::admit_argument;
use crate::search::{Error, OnProgress, Progress, Reporter, Settings, Stop, Technique};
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
        let Diagnosis {
            solution,
            items,
            stopped,
            ..
        } = self.diagnose(scope, |_| {})?;
        stopped.map_or(
            Ok(solution.map_or(Explanation::Conflict(items), Explanation::Solution)),
            |stop| Err(stop.into()),
        )
    }

    /// Like [`explain`](Self::explain), with a counting argument if it finds one. Once it is known that there
    /// is no solution, it shows `on_none` the argument and goes on to the items; from then on a limit is no
    /// error, but leaves items that could be spared.
    pub fn diagnose<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        on_none: impl FnOnce(Option<&Argument>),
    ) -> Result<Diagnosis, Error> {
        // Each of its searches gets a share of the limits and of the progress.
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
        let start = self.stats.meter();
        self.settings.on_progress = relay(whole, |it| Progress {
            fraction: it.fraction / 2.0,
            ..it
        });
        if let solution @ Some(_) = self.first(scope)? {
            return Ok(Diagnosis {
                solution,
                argument: None,
                argument_if_full: None,
                items: Vec::new(),
                stopped: None,
            });
        }
        let answered_by = self.stats.answered_by;
        let constraints = if let [part] = scope.parts {
            Some(Arc::new(Constraints::new(scope.problem, part)))
        } else {
            None
        };
        // The search's own argument may have large weights, or rely on options that presolve has ruled out.
        let kept = self.evidence.refutation.take().map(|it| it.0);
        let own = kept
            .as_ref()
            .filter(|_| constraints.is_some())
            .and_then(|it| it.check(scope.problem, &scope.parts[0]));
        let effort = if own.is_none() && kept.is_some() {
            FINDING
        } else {
            LOOKING
        };
        let found = constraints
            .as_ref()
            .map_or(Ok(None), |it| argument::find(it, &self.settings, effort));
        let small = found
            .iter()
            .flatten()
            .next()
            .map(|it| admit_argument(scope.problem, &scope.parts[0], it));
        let (argument, argument_if_full) =
            match small.or(own).filter(|it| it.is_plain_to_see(scope.problem)) {
                Some(argument) if !argument.full.is_empty() => (None, Some(argument)),
                argument => (argument, None),
            };
        on_none(argument.as_ref());

        // A shortage relies on the lower bounds of its positive items alone.
        let mut relaxed = scope.problem.clone();
        if let Some(Argument {
            weights,
            modulus: None,
            ..
        }) = &argument
        {
            scope
                .problem
                .items()
                .for_each(|item| relaxed.set_least(item, 0));
            weights
                .iter()
                .filter(|it| it.1 > 0)
                .for_each(|it| relaxed.set_least(it.0, scope.problem.items[it.0.index()].lo));
        }
        let found = found.and_then(|_| self.settings.limits.check(0));
        let mut search = Blame {
            solver: self,
            scope,
            constraints,
            whole,
            start,
        };
        let end = found
            .map_err(Error::from)
            .and_then(|()| search.keep_to_one_part(&mut relaxed))
            .and_then(|()| search.minimise(&mut relaxed));
        self.stats.answered_by = answered_by;
        let stopped = match end {
            Err(Error::Stopped(stop)) => Some(stop),
            end => end.map(|()| None)?,
        };
        Ok(Diagnosis {
            solution: None,
            argument,
            argument_if_full,
            items: required(&relaxed),
            stopped,
        })
    }
}

/// Passes on the reports of one search, as `adjust` makes them those of the whole query.
fn relay(
    whole: &Settings,
    adjust: impl Fn(Progress) -> Progress + Send + Sync + 'static,
) -> Option<OnProgress> {
    let on_progress = whole.on_progress.clone()?;
    Some(Arc::new(move |progress| on_progress(adjust(progress))))
}

fn required(problem: &Problem) -> Vec<ItemId> {
    problem
        .items()
        .filter(|item| problem.items[item.index()].lo > 0)
        .collect()
}

/// The search for a minimal set of items.
struct Blame<'a> {
    solver: &'a mut Solver,
    scope: Scope<'a>,
    constraints: Option<Arc<Constraints>>,
    /// The settings for all the searches together, and the solver's effort before the first.
    whole: &'a Settings,
    start: Meter,
}

impl Blame<'_> {
    /// Where the problem falls into independent parts, lets off all but one that has no solution. The others may be hard to solve.
    fn keep_to_one_part(&mut self, relaxed: &mut Problem) -> Result<(), Error> {
        let parts = self
            .constraints
            .clone()
            .filter(|_| !self.whole.is_plain())
            .map(Parts::new);
        self.whole.limits.check(0)?;
        let Some(parts) = parts.filter(|parts| parts.len() > 1) else {
            return Ok(());
        };
        self.solver.settings = self.whole.quiet();
        self.solver.set_limits(
            self.whole
                .limits
                .less(self.solver.stats.meter() - self.start),
        );
        let by_parts = StandardPortfolio {
            focus: Some(Technique::Presolve),
            ..StandardPortfolio::clone(&self.solver.portfolio)
        };
        let usual = std::mem::replace(&mut self.solver.portfolio, Arc::new(by_parts));
        let searched = self.solver.first(relaxed.within(self.scope.parts));
        self.solver.portfolio = usual;
        searched?;
        let Some(culprit) = self.solver.evidence.item else {
            return Ok(());
        };
        reached!("explanation in parts");
        for part in (0..parts.len()).filter(|&part| parts.items(part).all(|item| item != culprit)) {
            parts
                .items(part)
                .for_each(|item| relaxed.set_least(item, 0));
        }
        Ok(())
    }

    /// `relaxed` never has a solution. Each group of suspects is let off if that stays true, and is halved
    /// if not. Letting others off later only makes a culprit more necessary.
    fn minimise(&mut self, relaxed: &mut Problem) -> Result<(), Error> {
        let mut groups = vec![required(relaxed)];
        let mut needed = vec![false; relaxed.item_count()];
        let suspects = groups[0].len();
        let mut reporter = Reporter::default();
        while let Some(mut group) = groups.pop() {
            group.retain(|item| !needed[item.index()]);
            if group.is_empty() {
                continue;
            }
            group.iter().for_each(|&item| relaxed.set_least(item, 0));
            // Clearing the suspects is the second half of the progress.
            let left = group.len() + groups.iter().map(Vec::len).sum::<usize>();
            let fraction = 1.0 - left as f64 / (2 * suspects) as f64;
            let spent = self.solver.stats.meter() - self.start;
            let nodes = spent.nodes;
            reporter.report(self.whole, || Progress::new(fraction, 0, nodes));
            self.solver.settings.on_progress = relay(self.whole, move |it| {
                Progress::new(fraction, 0, nodes + it.nodes)
            });
            self.solver.set_limits(self.whole.limits.less(spent));
            let Some(found) = self
                .solver
                .first(relaxed.within(self.scope.parts))
                .transpose()
            else {
                continue;
            };
            group.iter().for_each(|&item| {
                relaxed.set_least(item, self.scope.problem.items[item.index()].lo)
            });
            let options = found?;
            if let Some(constraints) = &self.constraints {
                rotate(
                    relaxed,
                    constraints,
                    options,
                    &mut needed,
                    &self.whole.limits,
                )?;
            }
            if group.len() > 1 {
                let later = group.split_off(group.len() / 2);
                groups.extend([group, later]);
            }
        }
        Ok(())
    }
}
