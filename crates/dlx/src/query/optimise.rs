//! The best solutions. The [`Objective`] turns the problem into one of least cost, and each part of
//! the scope is then searched in turn, with one ranking for all.

use std::sync::Arc;

use super::objective::Objective;
use crate::problem::{Name, Names, OptionId, Scope, Subject};
use crate::query::solver::Solver;
use crate::reduce::divided;
use crate::search::{
    Aim, End, Error, Goal, Limits, Progress, Ranking, Referee, Search, Settings, Stop, Valued,
    Visitors,
};

/// The answer of [`Solver::optimise`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimum<O = OptionId> {
    /// The solutions, the best first. Empty only if there is none, or none was asked for.
    pub solutions: Vec<Valued<O>>,
    /// `None` if no solution that was left out is better than one of these. Otherwise the limit
    /// that ended the search, and the solutions are only the best so far.
    pub stopped: Option<Stop>,
    /// No solution has a better value. Unless the search was stopped, it is that of the first.
    pub bound: i128,
}

/// Is shown each solution that is better than all before it, with the bound at that time.
type OnBetter<'a> = &'a mut dyn FnMut(Valued, i128);

/// How a limit has ended a search.
struct Interruption {
    stop: Stop,
    /// The bound by then, in the caller's values.
    bound: i128,
}

impl Solver {
    /// The best solutions, by the costs from [`Builder::set_signed_cost`](crate::Builder::set_signed_cost) and the penalties of soft
    /// [`Bounds`](crate::Bounds).
    ///
    /// A search that is stopped after it has found a solution still has something to show, so that is
    /// not an error here: look at [`Optimum::stopped`].
    ///
    /// ```
    /// use dlx_solver::{Bounds, Builder, Objective, Solver};
    ///
    /// // A bag takes 10 kg, and each further one costs 4.
    /// let mut builder = Builder::new();
    /// let bag = builder.primary_with(Bounds::at_most(10).over(4))?;
    /// for (weight, worth) in [(6, 30), (5, 20), (4, 14)] {
    ///     let thing = builder.option([bag.times(weight)])?;
    ///     builder.set_cost(thing, worth)?;
    /// }
    /// let best = Solver::new().optimise(builder.problem(), &Objective::maximise())?;
    /// assert_eq!(best.solutions[0].value, 30 + 20 - 4);
    /// assert_eq!(builder.problem().broken(&best.solutions[0].options), [(bag, 1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimise<'a, S: Subject<'a>>(
        &mut self,
        subject: S,
        objective: &Objective,
    ) -> Result<Optimum<Name<'a, S>>, Error> {
        let names = subject.names();
        Ok(self.rank(subject.into(), objective, None)?.named(names))
    }

    /// Like [`optimise`](Self::optimise). It shows `on_better` each solution that is better than all
    /// before it, with the bound at that time, on the calling thread.
    pub fn optimise_with<'a, S: Subject<'a>>(
        &mut self,
        subject: S,
        objective: &Objective,
        mut on_better: impl FnMut(&Valued<Name<'a, S>>, i128),
    ) -> Result<Optimum<Name<'a, S>>, Error> {
        let names = subject.names();
        let mut show = |better: Valued, bound| on_better(&better.named(names), bound);
        let optimum = self.rank(subject.into(), objective, Some(&mut show))?;
        Ok(optimum.named(names))
    }

    fn rank(
        &mut self,
        scope: Scope<'_>,
        objective: &Objective,
        mut on_better: Option<OnBetter<'_>>,
    ) -> Result<Optimum, Error> {
        let asked = &*objective.applied(scope.problem)?;
        asked.within(scope.parts).validated()?;
        // A proof is about the items as they were asked, and so is the refusal of an engine.
        let may_divide = self.portfolio.prover.is_none() && !self.settings.is_plain();
        let divided = if may_divide { divided(asked) } else { None };
        let problem = divided.as_ref().unwrap_or(asked);
        let parts = if objective.limit > 0 {
            scope.parts
        } else {
            &[]
        };
        let scope = problem.within(parts);

        // The gate has only seen a solution against the divided problem.
        let for_caller = |found: Valued| {
            if divided.is_some() {
                let is_as_asked = asked.verify(&found.options).is_ok()
                    && asked.total_cost(&found.options) == found.value;
                assert!(
                    is_as_asked,
                    "dlx-solver has a fault: dividing an item has changed a solution"
                );
            }
            Valued {
                value: objective.sign * found.value,
                ..found
            }
        };

        let ranking = Arc::new(self.ranking(scope, objective, on_better.is_some()));
        let mut show = |better: Valued, bound: i128| {
            if let Some(on_better) = &mut on_better {
                on_better(for_caller(better), bound);
            }
        };
        let interruption = self.search_parts(scope, &ranking, objective.sign, &mut show)?;

        let found = std::mem::take(&mut ranking.found().solutions);
        let solutions = Vec::from_iter(found.into_iter().map(for_caller));
        match interruption {
            None => {
                let bound = solutions.first().map_or(0, |best| best.value);
                Ok(Optimum {
                    solutions,
                    stopped: None,
                    bound,
                })
            }
            Some(Interruption { stop, .. }) if solutions.is_empty() => Err(stop.into()),
            Some(Interruption { stop, bound }) => Ok(Optimum {
                solutions,
                stopped: Some(stop),
                bound,
            }),
        }
    }

    /// Fills the ranking from each part of the scope in turn, until they are done or a limit is reached.
    fn search_parts(
        &mut self,
        scope: Scope<'_>,
        ranking: &Arc<Ranking>,
        sign: i128,
        show: OnBetter<'_>,
    ) -> Result<Option<Interruption>, Error> {
        let start = self.stats.meter();
        // With no part to search, there are still the engine to check and the statistics to note.
        let searches = scope.parts.len().max(1);
        for at in 0..searches {
            let part = scope.parts.get(at..=at).unwrap_or(&[]);
            let part = scope.problem.within(part);
            let gap = Gap {
                ranking: ranking.clone(),
                sign,
                is_last_part: at + 1 == searches,
            };
            let earlier = self.stats.meter() - start;
            let aim = Aim::Cheapest(ranking.clone());
            let interruption = self.with_search(part, aim, |search, settings| {
                search.totals.earlier = earlier;
                Ok(gap.supervise(search, part, settings, show))
            })?;
            if interruption.is_some() {
                return Ok(interruption);
            }
        }
        Ok(None)
    }

    /// The ranking for a query, with its start in it if that is a solution.
    fn ranking(
        &self,
        Scope { problem, parts }: Scope<'_>,
        objective: &Objective,
        has_audience: bool,
    ) -> Ranking {
        let mut ranking = Ranking::new(problem, objective.limit);
        ranking.start = objective.start.clone().unwrap_or_default();
        ranking.prover = self.portfolio.prover.clone();
        ranking.found().news = has_audience.then(Vec::new);
        if let Some(start) = &objective.start
            && problem.verify(start).is_ok()
            && let Some(part) = parts.iter().find(|part| part.allows(start))
        {
            ranking.offer(problem, part.forced(), start, |_| {});
        }
        ranking
    }
}

impl Valued {
    fn named<N: Names>(self, names: N) -> Valued<N::Name> {
        Valued {
            value: self.value,
            options: names.of(self.options),
        }
    }
}

impl Optimum {
    fn named<N: Names>(self, names: N) -> Optimum<N::Name> {
        let solutions = self
            .solutions
            .into_iter()
            .map(|found| found.named(names))
            .collect();
        Optimum {
            solutions,
            stopped: self.stopped,
            bound: self.bound,
        }
    }
}

/// Watches the gap between the best solution and the bound, while one part of the scope is searched.
#[derive(Clone)]
struct Gap {
    ranking: Arc<Ranking>,
    /// -1 if the caller's values are the negated costs.
    sign: i128,
    /// The bound of a part says nothing of those that are still to come.
    is_last_part: bool,
}

impl Gap {
    /// What no solution of the whole scope costs less than, given the bound of the present search.
    fn bound(&self, of_search: i128) -> i128 {
        let of_unseen = if self.is_last_part {
            of_search
        } else {
            i128::MIN
        };
        self.ranking.bound(of_unseen)
    }

    /// Runs a search to its end, as its referee. The search pauses for each better solution, so that
    /// this can be shown on the calling thread.
    fn supervise(
        &self,
        search: &mut Search,
        scope: Scope<'_>,
        settings: &Settings,
        show: OnBetter<'_>,
    ) -> Option<Interruption> {
        search.referee = Some(Box::new(self.clone()));
        loop {
            let end = search.run(scope, settings, Goal::ALL, Visitors::None);
            let bound = self.sign * self.bound(search.bound());
            for better in self.ranking.take_news() {
                show(better, bound);
            }
            if end == End::Paused {
                continue;
            }

            search.wind_up();
            return match end {
                End::Stopped(stop) => Some(Interruption { stop, bound }),
                _ => None,
            };
        }
    }
}

impl Referee for Gap {
    fn reason_to_end(&self, bound: i128, limits: &Limits) -> Option<End> {
        let bound = bound.max(self.ranking.floor);
        // A gap that has closed is no stop, but a proof.
        let is_near = |cost| cost > bound && limits.is_within_gap(cost, bound);
        if self.is_last_part && self.ranking.cutoff().is_some_and(is_near) {
            return Some(End::Stopped(Stop::Gap));
        }
        self.ranking.has_news().then_some(End::Paused)
    }

    fn annotate(&self, progress: Progress, bound: i128) -> Progress {
        let least = self.ranking.least();
        let bound = self.bound(bound);
        let fraction = least.map_or(0.0, |least| {
            let gap = (least - bound) as f64;
            1.0 - gap / (least.abs() as f64).max(1.0)
        });
        let value = least.map(|least| self.sign * least);
        Progress {
            fraction,
            value,
            value_bound: Some(self.sign * bound),
            ..progress
        }
    }
}
