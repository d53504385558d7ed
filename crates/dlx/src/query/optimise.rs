//! The best solutions. Maximising, and a price on change, are only other costs, so the search always minimises.

use std::borrow::Cow;
use std::sync::Arc;

use crate::problem::{Name, Names, OptionId, Problem, Scope, Subject, Subproblem};
use crate::query::solver::Solver;
use crate::reduce::divided;
use crate::search::{Aim, Error, Limits, Progress, Ranking, Referee, Stop, Valued};
use crate::search::{End, Goal, Visitors};

/// What [`Solver::optimise`] is after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    pub(super) sign: i128,
    pub(super) limit: usize,
    start: Option<Vec<OptionId>>,
    change_cost: u64,
}

impl Objective {
    /// The least sum of costs and penalties.
    pub const fn minimise() -> Self {
        Self {
            sign: 1,
            limit: 1,
            start: None,
            change_cost: 0,
        }
    }

    /// The greatest sum of costs less penalties.
    pub const fn maximise() -> Self {
        Self {
            sign: -1,
            limit: 1,
            start: None,
            change_cost: 0,
        }
    }

    /// Asks for so many of the best solutions, and not just one.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Begins from these options, such as an earlier plan. They need not be a solution; if they are, no worse one is given as the best.
    #[must_use]
    pub fn start(self, options: impl IntoIterator<Item = OptionId>) -> Self {
        Self {
            start: Some(Subproblem::new().force(options).forced().to_vec()),
            ..self
        }
    }

    /// Adds this penalty for each option that is taken or dropped against the [`start`](Self::start), if there is one.
    #[must_use]
    pub fn change_cost(self, change_cost: u64) -> Self {
        Self {
            change_cost,
            ..self
        }
    }

    pub(super) fn change(&self) -> i128 {
        self.start.as_ref().map_or(0, |_| self.change_cost.into())
    }

    /// The relaxed problem whose cheapest solutions are the best.
    pub(super) fn applied<'a>(&self, problem: &'a Problem) -> Result<Cow<'a, Problem>, Error> {
        let start = self.start.as_deref().unwrap_or(&[]);
        if let Some(&option) = start
            .last()
            .filter(|it| it.index() >= problem.option_count())
        {
            return Err(Error::UnknownOption(option));
        }
        let all = problem.soft_sums(&Vec::from_iter(
            problem.options().take_while(|_| !problem.soft.is_empty()),
        ));
        let dearest = problem
            .soft_items()
            .map(|(item, it)| it.penalty(0).max(it.penalty(all[item.index()])));
        if dearest.fold(0, i128::saturating_add) >= 1 << 94 {
            return Err(Error::PenaltiesTooLarge);
        }
        let change = self.change();
        if (self.sign, change) == (1, 0) {
            return Ok(problem.to_relaxed());
        }
        let mut costs = Vec::from_iter(
            problem
                .options()
                .map(|it| self.sign * problem.signed_cost(it) + change),
        );
        start
            .iter()
            .for_each(|option| costs[option.index()] -= 2 * change);
        let constant = self.sign * problem.constant + change * start.len() as i128;
        Ok(Cow::Owned(
            problem.clone().relaxed().with_costs(costs, constant),
        ))
    }
}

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

type OnBetter<'a> = &'a mut dyn FnMut(Valued, i128);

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
        Ok(self
            .rank(subject.into(), objective, Some(&mut show))?
            .named(names))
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
        let divided = may_divide.then(|| divided(asked)).flatten();
        let problem = divided.as_ref().unwrap_or(asked);
        let sign = objective.sign;
        // With nothing to search, there are still the engine to check and the statistics to note.
        let parts = if objective.limit > 0 {
            scope.parts
        } else {
            &[]
        };
        let ranking = Arc::new(self.ranking(problem.within(parts), objective, on_better.is_some()));
        let signed = |found: Valued| {
            let is_as_asked = || {
                asked.verify(&found.options).is_ok()
                    && asked.total_cost(&found.options) == found.value
            };
            assert!(
                divided.is_none() || is_as_asked(),
                "dlx-solver has a fault: dividing an item has changed a solution"
            );
            Valued {
                value: sign * found.value,
                ..found
            }
        };
        let start = self.stats.meter();
        let mut bound = 0;
        let end = (0..parts.len().max(1)).try_for_each(|at| {
            let scope = problem.within(parts.get(at..=at).unwrap_or(&[]));
            let gap = Gap {
                ranking: ranking.clone(),
                sign,
                is_last_part: at + 1 >= parts.len(),
            };
            let earlier = self.stats.meter() - start;
            self.with_search(scope, Aim::Cheapest(ranking.clone()), |search, settings| {
                search.totals.earlier = earlier;
                search.referee = Some(Box::new(gap.clone()));
                loop {
                    let end = search.run(scope, settings, Goal::ALL, Visitors::None);
                    bound = sign * gap.bound(search.bound());
                    let news = ranking
                        .found()
                        .news
                        .as_mut()
                        .map(std::mem::take)
                        .unwrap_or_default();
                    if let Some(show) = &mut on_better {
                        news.into_iter()
                            .for_each(|better| show(signed(better), bound));
                    }
                    if end != End::Paused {
                        search.wind_up();
                        return if let End::Stopped(stop) = end {
                            Err(stop.into())
                        } else {
                            Ok(())
                        };
                    }
                }
            })
        });
        let solutions = Vec::from_iter(
            std::mem::take(&mut ranking.found().solutions)
                .into_iter()
                .map(signed),
        );
        let stopped = match end {
            Ok(()) => None,
            Err(Error::Stopped(stop)) if !solutions.is_empty() => Some(stop),
            Err(error) => return Err(error),
        };
        let best = solutions.first().map_or(0, |first| first.value);
        Ok(Optimum {
            solutions,
            stopped,
            bound: if stopped.is_some() { bound } else { best },
        })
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
        if let Some(start) = objective
            .start
            .as_ref()
            .filter(|it| problem.verify(it).is_ok())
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
        self.ranking.bound(if self.is_last_part {
            of_search
        } else {
            i128::MIN
        })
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
        self.ranking
            .found()
            .news
            .as_ref()
            .filter(|news| !news.is_empty())
            .map(|_| End::Paused)
    }

    fn annotate(&self, progress: Progress, bound: i128) -> Progress {
        let least = self.ranking.least();
        let bound = self.bound(bound);
        let fraction = least.map_or(0.0, |least| {
            1.0 - (least - bound) as f64 / (least.abs() as f64).max(1.0)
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
