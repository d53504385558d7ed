//! Exactly uniform samples: draw a number below the count, and walk to the solution of that rank.

use std::fmt;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::counter::Counter;
use crate::engine::{Choice, Status};
use crate::solver::Settings;
use crate::{Count, Error, OptionId, Scope, Solver, Stop};

/// An endless stream of independent, exactly uniform solutions, from [`Solver::sample`].
///
/// It is empty if there is no solution, and ends with a [`Stop`] if it reaches a limit.
pub struct Samples<'a> {
    scope: Scope<'a>,
    settings: Settings,
    counter: Counter<'a>,
    /// The count of each part of the scope, and their sum.
    counts: Vec<Count>,
    population: Count,
    random: ChaCha8Rng,
    stopped: bool,
}

impl Solver {
    /// Counts the solutions with [`Method::Memo`](crate::Method::Memo), then draws from them.
    ///
    /// A seed gives the same samples on every CPU, whatever the memory bound.
    ///
    /// ```
    /// let mut builder = dlx_solver::Builder::new();
    /// let team = builder.primary_between(30..=30)?;
    /// for _ in 0..70 {
    ///     builder.option([team])?;
    /// }
    /// let problem = builder.build();
    /// let mut samples = dlx_solver::Solver::new().sample(&problem, 1)?;
    /// assert_eq!(samples.population().to_string(), "55347740058143507128");
    /// assert_eq!(samples.next().unwrap()?.len(), 30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample<'a>(&mut self, scope: impl Into<Scope<'a>>, seed: u64) -> Result<Samples<'a>, Error> {
        let scope = scope.into().validated()?;
        self.forget_leftover();
        let mut samples = Samples {
            scope,
            settings: self.settings.clone(),
            counter: Counter::new(scope, &self.settings)?,
            counts: Vec::new(),
            population: Count::ZERO,
            random: ChaCha8Rng::seed_from_u64(seed),
            stopped: false,
        };
        let mut tally = crate::search::crew::Tally::default();
        let counts = scope.parts.iter().map(|part| {
            samples.counter.engines.steps().enter(scope.problem, part);
            samples.count_node(|counter, settings| {
                tally.nodes = counter.nodes();
                tally.report(settings, |_| counter.fraction());
            })
        });
        let counts: Result<Vec<Count>, Stop> = counts.collect();
        self.stats.note(scope.problem, samples.counter.engines.loaded(), 1, samples.counter.nodes());
        self.stats.remembered = true;
        samples.counts = counts?;
        samples.population = samples.counts.iter().sum();
        Ok(samples)
    }
}

impl<'a> Samples<'a> {
    /// The number of solutions that the samples are drawn from.
    pub fn population(&self) -> &Count {
        &self.population
    }

    /// The count of the engine's node, which is left as it was.
    fn count_node(&mut self, mut between: impl FnMut(&mut Counter<'a>, &Settings)) -> Result<Count, Stop> {
        self.counter.engines.steps().save();
        loop {
            self.settings.limits.check(self.counter.nodes())?;
            if let Some(count) = self.counter.count_node(self.settings.tuning.slice) {
                self.counter.engines.steps().back();
                return Ok(count);
            }
            between(&mut self.counter, &self.settings);
        }
    }

    fn draw(&mut self) -> Result<Vec<OptionId>, Stop> {
        self.settings.limits.check(self.counter.nodes())?;
        let mut rank = self.population.random_below(&mut self.random);
        let mut part = 0;
        while rank >= self.counts[part] {
            rank = rank.minus(&self.counts[part]);
            part += 1;
        }
        self.counter.engines.steps().enter(self.scope.problem, &self.scope.parts[part]);
        'nodes: while self.counter.engines.steps().settle() == Status::Open {
            while let Choice::Branch { option, ways } = self.counter.engines.steps().choose() {
                self.counter.engines.steps().save();
                self.counter.engines.steps().include(option);
                if ways == 1 {
                    continue 'nodes;
                }
                let with = self.count_node(|_, _| {})?;
                if rank < with {
                    continue 'nodes;
                }
                rank = rank.minus(&with);
                self.counter.engines.steps().back();
                self.counter.engines.steps().exclude(option);
            }
            break;
        }
        let mut solution: Vec<_> =
            self.counter.engines.steps().chosen().iter().copied().map(OptionId).collect();
        solution.sort_unstable();
        Ok(solution)
    }
}

impl Iterator for Samples<'_> {
    type Item = Result<Vec<OptionId>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.stopped || self.population == 0 {
            return None;
        }
        let drawn = self.draw();
        self.stopped = drawn.is_err();
        Some(drawn)
    }
}

impl fmt::Debug for Samples<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples").field("population", &self.population).finish_non_exhaustive()
    }
}
