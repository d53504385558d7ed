//! The size of a search, from random probes (Knuth's estimator).
//!
//! A probe searches a subproblem for a moment. What it saw is known exactly; of the subproblems
//! that are left it picks one at random, and lets that stand for all of them by dividing by the
//! chance of the pick. The result is unbiased, and since a probe runs the real search, it follows
//! the real branching rule.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use web_time::Instant;

use crate::engine::Searcher;
use crate::engine::Sink;
use crate::engine::Steps;
use crate::problem::{Problem, Scope};
use crate::query::solver::Solver;
use crate::search::{Error, Settings, Stop};
use crate::symmetry::Case;

/// An estimated quantity, with a range of two standard errors either side.
///
/// The range comes from the spread of the probes. It is too narrow when most of the tree is in a
/// few branches that no probe found, and the estimate is then too low. `high` is infinite if no probe
/// met what is being counted, and `estimate` is too if the tree has more than about 10^140 nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The mean of the probes.
    pub estimate: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// The answer of [`Solver::estimate`]: what visiting every solution would take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Search nodes.
    pub nodes: Interval,
    /// Solutions.
    pub solutions: Interval,
    /// Running time on one thread of this machine, in seconds.
    pub seconds: Interval,
    /// The number of probes, or 0 if the search ran to its end and the figures are exact.
    pub probes: usize,
}

/// A probe gives up past this weight, so that squares stay finite.
const MOST: f64 = 1e140;

impl Solver {
    /// Estimates the size of the search from probes that take about `effort` in all.
    pub fn estimate<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        effort: Duration,
        seed: u64,
    ) -> Result<Estimate, Error> {
        let scope = scope.into();
        self.estimate_weighted(scope, &vec![1.0; scope.parts.len()], effort, seed)
    }

    /// The same for a plain search of some cases, such as a job of [`split_cases`](Self::split_cases). A solution counts with the weight
    /// of its case.
    pub fn estimate_cases(
        &mut self,
        problem: &Problem,
        cases: &[Case],
        effort: Duration,
        seed: u64,
    ) -> Result<Estimate, Error> {
        let parts = Vec::from_iter(cases.iter().map(|case| case.subproblem.clone()));
        let weights = Vec::from_iter(cases.iter().map(|case| case.weight.roughly().min(MOST)));
        self.estimate_weighted(problem.within(&parts), &weights, effort, seed)
    }

    fn estimate_weighted(
        &mut self,
        scope: Scope<'_>,
        weights: &[f64],
        effort: Duration,
        seed: u64,
    ) -> Result<Estimate, Error> {
        self.with_searcher(scope, |searcher, settings| {
            // The real search runs first. It may finish; if not, it teaches the engine and gives the pace.
            let start = Instant::now();
            let mut solutions = 0.0;
            let mut weight = 1.0;
            let mut waiting = scope.parts.iter().zip(weights);
            searcher.abandon();
            let exhausted = loop {
                if !searcher.is_busy() {
                    let Some((part, its_weight)) = waiting.next() else {
                        break true;
                    };
                    weight = *its_weight;
                    searcher.start(scope.problem, part.clone());
                }
                settings.limits.allow(searcher.engines.meter())?;
                let mut sink = Sink::counting();
                searcher.advance(settings.tuning.slice, &mut sink);
                solutions += weight * sink.found as f64;
                if (searcher.is_busy() || waiting.len() > 0) && start.elapsed() >= effort / 5 {
                    break false;
                }
            };
            let nodes = searcher.engines.meter().nodes as f64;
            let seconds = start.elapsed().as_secs_f64();
            let known = [nodes, solutions];

            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let mut probes = Vec::new();
            while !exhausted && (probes.len() < 2 || start.elapsed() < effort) {
                let at = random.random_range(0..scope.parts.len() as u64) as usize;
                let [nodes, solutions] = probe(searcher, scope, at, settings, &mut random)?;
                probes.push([nodes, solutions * weights[at]]);
            }
            let [node_range, solutions] =
                [0, 1].map(|at| Interval::of(probes.iter().map(|probe| probe[at]), known[at]));
            let time = |of: f64| {
                if exhausted {
                    seconds
                } else {
                    of * seconds / nodes.max(1.0)
                }
            };
            let seconds = Interval {
                estimate: time(node_range.estimate),
                low: time(node_range.low),
                high: time(node_range.high),
            };
            Ok(Estimate {
                nodes: node_range,
                solutions,
                seconds,
                probes: probes.len(),
            })
        })
    }
}

/// One estimate of the nodes and the solutions, from the part at this place.
fn probe(
    searcher: &mut Searcher,
    scope: Scope<'_>,
    at: usize,
    settings: &Settings,
    random: &mut ChaCha8Rng,
) -> Result<[f64; 2], Stop> {
    let mut part = scope.parts[at].clone();
    let mut weight = scope.parts.len() as f64;
    let mut nodes = 0.0;
    let mut solutions = 0.0;
    let mut moment = settings.tuning.slice / 16;
    loop {
        let entering = searcher.engines.meter().work;
        searcher.start(scope.problem, part.with_share(1.0));
        let before = searcher.engines.meter();
        let mut sink = Sink::counting();
        settings.limits.allow(before)?;
        // In a very deep tree, getting back to the subproblem must not be all that a probe does.
        moment = moment.max(before.work - entering);
        searcher.advance(moment, &mut sink);
        nodes += weight * (searcher.engines.meter().nodes - before.nodes) as f64;
        solutions += weight * sink.found as f64;
        let Some((next, chance)) = searcher.driver.path.pick(random.random()) else {
            return Ok([nodes, solutions]);
        };
        part = next;
        weight /= chance;
        if weight > MOST {
            return Ok([f64::INFINITY; 2]);
        }
    }
}

impl Interval {
    /// From the probes' results, and an amount that has been seen for certain.
    fn of(probes: impl ExactSizeIterator<Item = f64> + Clone, known: f64) -> Self {
        let count = probes.len() as f64;
        if probes.len() == 0 {
            return Self {
                estimate: known,
                low: known,
                high: known,
            };
        }
        let mean = probes.clone().sum::<f64>() / count;
        if mean == 0.0 || mean.is_infinite() {
            return Self {
                estimate: mean.max(known),
                low: known,
                high: f64::INFINITY,
            };
        }
        let variance = probes.map(|probe| (probe - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let error = 2.0 * (variance / count).sqrt();
        let estimate = mean.max(known);
        Self {
            estimate,
            low: (mean - error).max(known),
            high: estimate + error,
        }
    }
}
