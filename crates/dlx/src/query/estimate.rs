//! The size of a search, from random probes (Knuth, 1975).
//!
//! A probe searches a subproblem for a moment. What it saw is known exactly; of the subproblems
//! that are left it picks one at random, and lets that stand for all of them by dividing by the
//! chance of the pick. The result is unbiased, and since a probe runs the real search, it follows
//! the real branching rule.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use web_time::Instant;

use crate::engine::{Searcher, Sink, Steps};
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
const MOST_WEIGHT: f64 = 1e140;
/// The real search gets one part in this many of the time, before the probes.
const OPENING_DIVISOR: u32 = 5;
/// A probe searches each subproblem for one part in this many of a slice.
const MOMENT_DIVISOR: u64 = 16;
/// It takes this many probes to tell their spread.
const LEAST_PROBES: usize = 2;

/// The size of a search tree, or of a piece of one.
#[derive(Clone, Copy, Default)]
struct TreeSize {
    nodes: f64,
    solutions: f64,
}

/// What the real search has seen before the probes.
struct Opening {
    seen: TreeSize,
    is_exhausted: bool,
}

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
        let weights = Vec::from_iter(
            cases
                .iter()
                .map(|case| case.weight.roughly().min(MOST_WEIGHT)),
        );
        self.estimate_weighted(problem.within(&parts), &weights, effort, seed)
    }

    /// The solutions of each part of the scope count with its weight.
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
            let is_time_up = || start.elapsed() >= effort / OPENING_DIVISOR;
            let Opening { seen, is_exhausted } =
                open(searcher, scope, weights, settings, is_time_up)?;
            let seconds_so_far = start.elapsed().as_secs_f64();

            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let mut probes = Vec::new();
            while !is_exhausted && (probes.len() < LEAST_PROBES || start.elapsed() < effort) {
                let at = random.random_range(0..scope.parts.len() as u64) as usize;
                let mut size = probe(searcher, scope, at, settings, &mut random)?;
                size.solutions *= weights[at];
                probes.push(size);
            }

            let nodes = Interval::of(probes.iter().map(|probe| probe.nodes), seen.nodes);
            let solutions =
                Interval::of(probes.iter().map(|probe| probe.solutions), seen.solutions);
            let seconds = if is_exhausted {
                Interval::exactly(seconds_so_far)
            } else {
                nodes.map(|nodes| nodes * seconds_so_far / seen.nodes.max(1.0))
            };
            Ok(Estimate {
                nodes,
                solutions,
                seconds,
                probes: probes.len(),
            })
        })
    }
}

/// Runs the real search until it ends, or its time is up.
fn open(
    searcher: &mut Searcher,
    scope: Scope<'_>,
    weights: &[f64],
    settings: &Settings,
    is_time_up: impl Fn() -> bool,
) -> Result<Opening, Stop> {
    let mut solutions = 0.0;
    let mut weight = 1.0;
    let mut waiting = scope.parts.iter().zip(weights);
    searcher.abandon();
    let is_exhausted = loop {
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

        let has_more = searcher.is_busy() || waiting.len() > 0;
        if has_more && is_time_up() {
            break false;
        }
    };
    let nodes = searcher.engines.meter().nodes as f64;
    Ok(Opening {
        seen: TreeSize { nodes, solutions },
        is_exhausted,
    })
}

/// One estimate of the nodes and the solutions, from the part at this place.
fn probe(
    searcher: &mut Searcher,
    scope: Scope<'_>,
    at: usize,
    settings: &Settings,
    random: &mut ChaCha8Rng,
) -> Result<TreeSize, Stop> {
    let mut part = scope.parts[at].clone();
    let mut weight = scope.parts.len() as f64;
    let mut size = TreeSize::default();
    let mut moment = settings.tuning.slice / MOMENT_DIVISOR;
    loop {
        let work_before_entering = searcher.engines.meter().work;
        searcher.start(scope.problem, part.with_share(1.0));
        let before = searcher.engines.meter();
        settings.limits.allow(before)?;
        // In a very deep tree, getting back to the subproblem must not be all that a probe does.
        moment = moment.max(before.work - work_before_entering);

        let mut sink = Sink::counting();
        searcher.advance(moment, &mut sink);
        size.nodes += weight * (searcher.engines.meter().nodes - before.nodes) as f64;
        size.solutions += weight * sink.found as f64;

        let Some((next, chance)) = searcher.driver.path.pick(random.random()) else {
            return Ok(size);
        };
        part = next;
        weight /= chance;
        if weight > MOST_WEIGHT {
            return Ok(TreeSize {
                nodes: f64::INFINITY,
                solutions: f64::INFINITY,
            });
        }
    }
}

impl Interval {
    fn exactly(value: f64) -> Self {
        Self {
            estimate: value,
            low: value,
            high: value,
        }
    }

    fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self {
            estimate: convert(self.estimate),
            low: convert(self.low),
            high: convert(self.high),
        }
    }

    /// The interval from the probes' results. It never reaches below what is `known` to have been seen.
    fn of(probes: impl ExactSizeIterator<Item = f64> + Clone, known: f64) -> Self {
        if probes.len() == 0 {
            return Self::exactly(known);
        }
        let count = probes.len() as f64;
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
