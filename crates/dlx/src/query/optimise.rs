//! The best solutions. Maximising, and a price on change, are only other costs, so the search always minimises.

use std::borrow::Cow;
use std::sync::Arc;

use crate::problem::{OptionId, Problem, Scope, Subproblem};
use crate::search::pool::{End, Goal, Visitors};
use crate::search::{Aim, Error, Ranking, Solver, Stop, Valued};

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
        Self { sign: 1, limit: 1, start: None, change_cost: 0 }
    }

    /// The greatest sum of costs less penalties.
    pub const fn maximise() -> Self {
        Self { sign: -1, limit: 1, start: None, change_cost: 0 }
    }

    /// Asks for so many of the best solutions, and not just one.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Begins from these options, such as an earlier plan. They need not be a solution; if they are, no worse one is given as the best.
    #[must_use]
    pub fn start(self, options: impl IntoIterator<Item = OptionId>) -> Self {
        Self { start: Some(Subproblem::new().force(options).forced), ..self }
    }

    /// Adds this penalty for each option that is taken or dropped against the [`start`](Self::start), if there is one.
    #[must_use]
    pub fn change_cost(self, change_cost: u64) -> Self {
        Self { change_cost, ..self }
    }

    pub(super) fn change(&self) -> i128 {
        self.start.as_ref().map_or(0, |_| self.change_cost.into())
    }

    /// The relaxed problem whose cheapest solutions are the best.
    pub(super) fn applied<'a>(&self, problem: &'a Problem) -> Result<Cow<'a, Problem>, Error> {
        let start = self.start.as_deref().unwrap_or(&[]);
        if let Some(&option) = start.last().filter(|it| it.index() >= problem.option_count()) {
            return Err(Error::UnknownOption(option));
        }
        let all =
            problem.soft_sums(&Vec::from_iter(problem.options().take_while(|_| !problem.soft.is_empty())));
        let dearest = problem
            .soft_items()
            .map(|(item, it)| it.penalty(0).max(it.penalty(all.get(&item).map_or(0, |it| *it))));
        if dearest.fold(0, i128::saturating_add) >= 1 << 94 {
            return Err(Error::PenaltiesTooLarge);
        }
        let change = self.change();
        if (self.sign, change) == (1, 0) {
            return Ok(problem.to_relaxed());
        }
        let mut costs =
            Vec::from_iter(problem.options().map(|it| self.sign * problem.signed_cost(it) + change));
        start.iter().for_each(|option| costs[option.index()] -= 2 * change);
        let constant = self.sign * problem.constant + change * start.len() as i128;
        Ok(Cow::Owned(Problem { costs, constant, ..problem.clone().relaxed() }))
    }
}

/// The answer of [`Solver::optimise`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimum {
    /// The solutions, the best first. Empty only if there is none, or none was asked for.
    pub solutions: Vec<Valued>,
    /// `None` if no solution that was left out is better than one of these. Otherwise the limit
    /// that ended the search, and the solutions are only the best so far.
    pub stopped: Option<Stop>,
    /// No solution has a better value. Unless the search was stopped, it is that of the first.
    pub bound: i128,
}

type OnBetter<'a> = &'a mut dyn FnMut(&Valued, i128);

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
    pub fn optimise<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        objective: &Objective,
    ) -> Result<Optimum, Error> {
        self.rank(scope.into(), objective, None)
    }

    /// Like [`optimise`](Self::optimise). It shows `on_better` each solution that is better than all
    /// before it, with the bound at that time, on the calling thread.
    pub fn optimise_with<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        objective: &Objective,
        mut on_better: impl FnMut(&Valued, i128),
    ) -> Result<Optimum, Error> {
        self.rank(scope.into(), objective, Some(&mut on_better))
    }

    fn rank(
        &mut self,
        scope: Scope<'_>,
        objective: &Objective,
        mut on_better: Option<OnBetter<'_>>,
    ) -> Result<Optimum, Error> {
        let problem = &*objective.applied(scope.problem)?;
        problem.within(scope.parts).validated()?;
        let Objective { sign, limit, .. } = *objective;
        // With nothing to search, there are still the engine to check and the statistics to note.
        let (parts, mut ranking) = (if limit > 0 { scope.parts } else { &[] }, Ranking::new(problem, limit));
        (ranking.sign, ranking.start) = (sign, objective.start.clone().unwrap_or_default());
        ranking.prover = self.settings.prover.clone();
        ranking.found().news = on_better.is_some().then(Vec::new);
        if let Some(start) = objective.start.as_ref().filter(|it| problem.verify(it).is_ok())
            && let Some(part) = parts.iter().find(|part| part.allows(start))
        {
            ranking.offer(problem, &part.forced, start, |_| {});
        }
        let (ranking, start, mut bound) = (Arc::new(ranking), self.stats.meter(), 0);
        let signed = |found: Valued| Valued { value: sign * found.value, ..found };
        let end = (0..parts.len().max(1)).try_for_each(|at| {
            let (scope, is_last) = (problem.within(parts.get(at..=at).unwrap_or(&[])), at + 1 >= parts.len());
            let earlier = self.stats.meter() - start;
            self.with_pool(scope, Aim::Cheapest { ranking: ranking.clone(), is_last }, |pool, settings| {
                pool.tally.earlier = earlier;
                loop {
                    let end = pool.run(scope, settings, Goal::ALL, Visitors::None);
                    bound = sign * ranking.bound(if is_last { pool.bound() } else { i128::MIN });
                    let news = ranking.found().news.as_mut().map(std::mem::take).unwrap_or_default();
                    for better in news.into_iter().map(signed) {
                        on_better.iter_mut().for_each(|show| show(&better, bound));
                    }
                    if end != End::Paused {
                        pool.tally.schedule.wind_up();
                        return if let End::Stopped(stop) = end { Err(stop.into()) } else { Ok(()) };
                    }
                }
            })
        });
        self.forget_leftover();
        let solutions =
            Vec::from_iter(std::mem::take(&mut ranking.found().solutions).into_iter().map(signed));
        let stopped = match end {
            Ok(()) => None,
            Err(Error::Stopped(stop)) if !solutions.is_empty() => Some(stop),
            Err(error) => return Err(error),
        };
        let best = solutions.first().map_or(0, |first| first.value);
        Ok(Optimum { solutions, stopped, bound: if stopped.is_some() { bound } else { best } })
    }
}
