//! The search for a minimal set of items that cannot all be satisfied.
//!
//! An item is *let off* by dropping its lower bound. Items are let off for as long as the problem
//! still has no solution, and those that are left are to blame.

use std::sync::Arc;

use super::rotation::rotate;
use crate::engine::Meter;
use crate::portfolio::StandardPortfolio;
use crate::problem::{ItemId, OptionId, Problem, Scope};
use crate::propagate::Constraints;
use crate::query::solver::Solver;
use crate::reduce::Parts;
use crate::search::{Error, OnProgress, Progress, Reporter, Settings, Technique};

/// Passes on the reports of one search, as `adjust` makes them those of the whole query.
pub(super) fn relay(
    whole: &Settings,
    adjust: impl Fn(Progress) -> Progress + Send + Sync + 'static,
) -> Option<OnProgress> {
    let on_progress = whole.on_progress.clone()?;
    Some(Arc::new(move |progress| on_progress(adjust(progress))))
}

/// The items that have not been let off.
pub(super) fn required(problem: &Problem) -> Vec<ItemId> {
    problem
        .items()
        .filter(|item| problem.items[item.index()].lo > 0)
        .collect()
}

/// The search for the items to blame. It changes the settings of its solver.
pub(super) struct Blame<'a> {
    pub solver: &'a mut Solver,
    pub scope: Scope<'a>,
    /// The constraints of the scope, if that has just one part.
    pub constraints: Option<Arc<Constraints>>,
    /// The settings for all the searches together.
    pub whole: &'a Settings,
    /// The solver's effort before the first of them.
    pub start: Meter,
}

impl Blame<'_> {
    /// Lets off every item that can be spared. `relaxed` has no solution at any time, so it is of use
    /// even if a limit stops this.
    pub fn narrow(&mut self, relaxed: &mut Problem) -> Result<(), Error> {
        self.whole.limits.check(0)?;
        self.keep_to_one_part(relaxed)?;
        self.minimise(relaxed)
    }

    /// The effort of all the searches so far.
    fn spent(&self) -> Meter {
        self.solver.stats.meter() - self.start
    }

    /// Where the problem falls into independent parts, lets off all but one that has no solution. The others may be hard to solve.
    fn keep_to_one_part(&mut self, relaxed: &mut Problem) -> Result<(), Error> {
        let parts = match &self.constraints {
            Some(constraints) if !self.whole.is_plain() => Some(Parts::new(constraints.clone())),
            _ => None,
        };
        self.whole.limits.check(0)?;
        let Some(parts) = parts.filter(|parts| parts.len() > 1) else {
            return Ok(());
        };
        let Some(culprit) = self.item_of_failing_part(relaxed)? else {
            return Ok(());
        };

        reached!("explanation in parts");
        for part in 0..parts.len() {
            let is_innocent = parts.items(part).all(|item| item != culprit);
            if is_innocent {
                for item in parts.items(part) {
                    relaxed.set_least(item, 0);
                }
            }
        }
        Ok(())
    }

    /// Searches the independent parts each by itself, and gives an item of one that has no solution.
    fn item_of_failing_part(&mut self, relaxed: &Problem) -> Result<Option<ItemId>, Error> {
        self.solver.settings = self.whole.quiet();
        self.solver.set_limits(self.whole.limits.less(self.spent()));
        let by_parts = StandardPortfolio {
            focus: Some(Technique::Presolve),
            ..StandardPortfolio::clone(&self.solver.portfolio)
        };
        let usual = std::mem::replace(&mut self.solver.portfolio, Arc::new(by_parts));
        let searched = self.solver.first(relaxed.within(self.scope.parts));
        self.solver.portfolio = usual;
        searched?;
        Ok(self.solver.evidence.item)
    }

    /// Lets off each group of suspects if there is then still no solution, and halves the group if
    /// there is one. Letting others off later only makes a culprit more necessary.
    fn minimise(&mut self, relaxed: &mut Problem) -> Result<(), Error> {
        let suspects = required(relaxed);
        let suspect_count = suspects.len();
        let mut groups = vec![suspects];
        let mut needed = vec![false; relaxed.item_count()];
        let mut reporter = Reporter::default();
        while let Some(mut group) = groups.pop() {
            group.retain(|item| !needed[item.index()]);
            if group.is_empty() {
                continue;
            }

            // Clearing the suspects is the second half of the progress.
            let left = group.len() + groups.iter().map(Vec::len).sum::<usize>();
            let fraction = 1.0 - left as f64 / (2 * suspect_count) as f64;
            self.prepare_search(fraction, &mut reporter);
            let Some(solution) = self.try_without(&group, relaxed)? else {
                continue;
            };

            if let Some(constraints) = &self.constraints {
                rotate(
                    relaxed,
                    constraints,
                    solution,
                    &mut needed,
                    &self.whole.limits,
                )?;
            }
            if group.len() > 1 {
                let second_half = group.split_off(group.len() / 2);
                groups.push(group);
                groups.push(second_half);
            }
        }
        Ok(())
    }

    /// Gives the next search what is left of the limits, and has it report this fraction of the whole query.
    fn prepare_search(&mut self, fraction: f64, reporter: &mut Reporter) {
        let spent = self.spent();
        reporter.report(self.whole, || Progress::new(fraction, 0, spent.nodes));
        self.solver.settings.on_progress = relay(self.whole, move |progress| {
            Progress::new(fraction, 0, spent.nodes + progress.nodes)
        });
        self.solver.set_limits(self.whole.limits.less(spent));
    }

    /// Lets a group off and looks for a solution. The group stays let off only if there is shown to be none.
    fn try_without(
        &mut self,
        group: &[ItemId],
        relaxed: &mut Problem,
    ) -> Result<Option<Vec<OptionId>>, Error> {
        for &item in group {
            relaxed.set_least(item, 0);
        }
        let found = self.solver.first(relaxed.within(self.scope.parts));
        if !matches!(found, Ok(None)) {
            for &item in group {
                relaxed.set_least(item, self.scope.problem.items[item.index()].lo);
            }
        }
        found
    }
}
