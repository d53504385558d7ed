//! The cheapest solutions, by branch and bound.

mod bound;
mod stakes;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use self::bound::{Bound, Verdict};
use self::stakes::Stakes;
use crate::engine::{Sprint, Status, Steps};
use crate::search::crew::Tally;
use crate::search::path::{Path, Side, Step};
use crate::search::sink::Sink;
use crate::search::walk::backtrack;
use crate::solver::Settings;
use crate::tuning::Tuning;
use crate::{Error, OptionId, Problem, Scope, Solver, Stop, Subproblem};

/// A solution with its cost. Costs are 64-bit and options number under 2^31, so the sum is exact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Priced {
    /// The summed cost of the options.
    pub cost: u128,
    /// The options, ascending.
    pub options: Vec<OptionId>,
}

/// The answer of [`Solver::cheapest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cheapest {
    /// The solutions, cheapest first. Empty only if there is none, or none was asked for.
    pub solutions: Vec<Priced>,
    /// `None` if no solution that was left out is cheaper than one of these. Otherwise the limit
    /// that ended the search, and the solutions are only the best so far.
    pub stopped: Option<Stop>,
}

impl Solver {
    /// The `limit` cheapest solutions, or all if there are fewer, by the costs from
    /// [`Builder::set_cost`](crate::Builder::set_cost).
    ///
    /// A search that is stopped after it has found a solution still has something to show, so that is
    /// not an error here: look at [`Cheapest::stopped`].
    pub fn cheapest<'a>(&mut self, scope: impl Into<Scope<'a>>, limit: usize) -> Result<Cheapest, Error> {
        let scope = scope.into();
        let mut best = Best { problem: scope.problem, found: BTreeSet::new(), limit };
        // Any solution gives a first cutoff. One thread finds it, so that ties fall the same way each time.
        let threads = std::mem::replace(&mut self.settings.threads, 1);
        let first = self.first(scope);
        self.settings.threads = threads;
        let end = first.and_then(|first| {
            let Some(first) = first.filter(|_| limit > 0) else { return Ok(()) };
            best.offer(&first);
            self.with_walk(scope, |walk, settings| {
                let mut search = Search {
                    best: &mut best,
                    bound: Bound::new(scope.problem),
                    stakes: Stakes::default(),
                    settings,
                    tally: Tally::default(),
                };
                Ok(scope.parts.iter().try_for_each(|part| search.run(walk.engines.steps(), part))?)
            })
        });
        let stopped = match end {
            Ok(()) => None,
            Err(Error::Stopped(stop)) if !best.found.is_empty() => Some(stop),
            Err(error) => return Err(error),
        };
        Ok(Cheapest { solutions: best.found.into_iter().collect(), stopped })
    }
}

/// The cheapest solutions so far. Offering one twice does no harm.
struct Best<'a> {
    problem: &'a Problem,
    found: BTreeSet<Priced>,
    limit: usize,
}

impl Best<'_> {
    /// A solution is only of interest if it costs less than this.
    fn cutoff(&self) -> u128 {
        self.found.last().filter(|_| self.found.len() >= self.limit).map_or(u128::MAX, |worst| worst.cost)
    }

    fn cost(&self, options: impl Iterator<Item = OptionId>) -> u128 {
        options.map(|option| u128::from(self.problem.cost(option))).sum()
    }

    fn offer(&mut self, options: &[OptionId]) {
        let cost = self.cost(options.iter().copied());
        if cost < self.cutoff() {
            self.found.insert(Priced { cost, options: options.to_vec() });
            if self.found.len() > self.limit {
                self.found.pop_last();
            }
        }
    }
}

struct Search<'a, 'p> {
    best: &'a mut Best<'p>,
    bound: Bound<'p>,
    stakes: Stakes,
    settings: &'a Settings,
    tally: Tally,
}

impl Search<'_, '_> {
    fn run(&mut self, engine: &mut dyn Steps, part: &Subproblem) -> Result<(), Stop> {
        engine.enter(self.best.problem, part);
        let mut path = Path { pending: true, ..Path::default() };
        loop {
            self.tally.nodes = engine.meter().nodes;
            self.settings.limits.check(self.tally.nodes)?;
            self.tally.report(self.settings, |_| 1.0 - path.share_left());
            if let Some((option, ways)) = self.visit(engine) {
                self.bound.save(path.steps.len());
                self.stakes.enter(self.bound.live(), self.clock(engine));
                path.steps.push(Step { option, ways, side: Side::With });
                engine.save();
                engine.include(option);
            } else if backtrack(engine, &mut path.steps) {
                self.bound.restore(path.steps.len() - 1);
                self.stakes.leave(path.steps.len(), self.clock(engine));
            } else {
                self.bound.restore(0);
                self.stakes.leave(0, self.clock(engine));
                return Ok(());
            }
        }
    }

    /// Deals with the engine's node, or gives an option to branch on and the ways of its item.
    fn visit(&mut self, engine: &mut dyn Steps) -> Option<(u32, u32)> {
        loop {
            let status = engine.settle();
            let chosen = engine.chosen().iter().copied().map(OptionId);
            let spent = self.best.cost(chosen.clone());
            if status == Status::Dead || spent >= self.best.cutoff() {
                return None;
            }
            if status == Status::Solved {
                let mut options: Vec<_> = chosen.collect();
                options.sort_unstable();
                self.best.offer(&options);
                return None;
            }
            match self.bound.examine(engine, self.best.cutoff() - 1 - spent) {
                Verdict::TooDear => return None,
                Verdict::Narrowed => {}
                Verdict::Branch { option, ways } => return (!self.exhaust(engine)).then_some((option, ways)),
            }
        }
    }

    fn clock(&self, engine: &dyn Steps) -> u64 {
        engine.meter().work + self.bound.work
    }

    /// Lists the whole subtree if that is worth a try, and tells whether it finished.
    fn exhaust(&mut self, engine: &mut dyn Steps) -> bool {
        let mut offer = |options: &[OptionId]| {
            self.best.offer(options);
            ControlFlow::Continue(())
        };
        self.stakes.try_sprint(self.bound.live(), |budget| {
            let Tuning { sprint_per_bound, longest_sprint, .. } = self.settings.tuning;
            let until = engine.meter().work + budget.saturating_mul(sprint_per_bound).min(longest_sprint);
            engine.sprint(until, &mut Vec::new(), &mut Sink::visiting(&mut offer)) == Sprint::Finished
        })
    }
}
