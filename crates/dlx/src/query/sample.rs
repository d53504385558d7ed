//! Exactly uniform samples: draw a number below the count, and walk to the solution of that rank.
//! Where a node falls into independent halves, each gets a draw of its own.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::engine::{Branch, Engines, Guide, Plan, Searcher, Side, Step, Steps};
use crate::problem::{Count, Held, Names, Numbers, OptionId, Problem, Scope, Subject, Subproblem};
use crate::query::solver::Solver;
use crate::search::{
    Aim, End, Error, Gate, Goal, Progress, Reporter, Search, Settings, Stop, Technique, Visitors,
};
use crate::techniques::memo::counter::MemoCounter;
use crate::techniques::memo::parts::Splitter;

/// Until a solution is known, the other techniques get this many slices for each slice of the count.
const SLICES_OF_OTHERS: u64 = 4;

/// An endless stream of independent, exactly uniform solutions, from [`Solver::sample`].
///
/// It is empty if there is no solution, and ends with a [`Stop`] if it reaches a limit.
pub struct Samples<'a, N = Numbers> {
    held: Held<'a>,
    names: N,
    searcher: Searcher,
    sampler: Sampler,
    /// The count of each part of the scope.
    counts: Vec<Count>,
    /// The sum of those.
    population: Count,
    stopped: bool,
    gate: Gate,
}

/// What draws are made with.
struct Sampler {
    settings: Settings,
    counter: MemoCounter,
    splitter: Splitter,
    random: ChaCha8Rng,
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
    pub fn sample<'a, S: Subject<'a>>(
        &mut self,
        subject: S,
        seed: u64,
    ) -> Result<Samples<'a, S::Names>, Error> {
        let names = subject.names();
        self.samples(Held::Borrowed(subject.into()), names, seed)
    }

    /// Like [`sample`](Self::sample), but the stream shares ownership of the problem, so it can be stored
    /// or sent to another thread. `Subproblem::new()` assumes nothing.
    pub fn owned_sample(
        &mut self,
        problem: impl Into<Arc<Problem>>,
        assumptions: Subproblem,
        seed: u64,
    ) -> Result<Samples<'static>, Error> {
        self.samples(Held::Owned(problem.into(), assumptions), Numbers, seed)
    }

    fn samples<'a, N>(
        &mut self,
        held: Held<'a>,
        names: N,
        seed: u64,
    ) -> Result<Samples<'a, N>, Error> {
        let scope = held.scope().validated()?;
        let problem = scope.problem;
        let settings = self.settings.clone();
        let mut searcher = Searcher::default();
        let engine = &mut searcher.engines;
        engine.load(problem, settings.engine, None, &settings.tuning)?;
        let mut sampler = Sampler {
            counter: MemoCounter::new(scope, &settings),
            splitter: Splitter::new(problem),
            random: ChaCha8Rng::seed_from_u64(seed),
            settings,
        };

        let counts = self.with_search(scope, Aim::Any, |others, settings| {
            let counts = sampler.count_parts(engine, scope, others, settings);
            // A solution that the others have found is not one that the query has visited.
            others.totals.solutions = 0;
            Ok(counts?)
        });
        self.stats.note(problem, engine.loaded(), 1, engine.meter());
        self.stats.remembered = true;
        let counts = counts?;
        Ok(Samples {
            held,
            names,
            searcher,
            sampler,
            population: counts.iter().sum(),
            counts,
            stopped: false,
            gate: Gate::default(),
        })
    }
}

impl Sampler {
    /// The count of each part of the scope. Until a solution is known, the search of the `others` runs
    /// beside the count, since it may show that there is none.
    fn count_parts(
        &mut self,
        engine: &mut Engines,
        scope: Scope<'_>,
        others: &mut Search,
        settings: &Settings,
    ) -> Result<Vec<Count>, Stop> {
        let Scope { problem, parts } = scope;
        let goal = Goal {
            solutions: 1,
            work: SLICES_OF_OTHERS * settings.tuning.slice,
        };
        let quiet = settings.quiet();
        let mut reporter = Reporter::default();
        let mut end_of_others = End::Paused;

        let mut counts = Vec::new();
        for (done, part) in parts.iter().enumerate() {
            let between_slices = |progress: Progress| {
                let fraction = (done as f64 + progress.fraction) / parts.len() as f64;
                let nodes = progress.nodes + others.totals.meter.nodes;
                reporter.report(settings, || Progress::new(fraction, 0, nodes));

                if end_of_others == End::Paused {
                    end_of_others = others.run(scope, &quiet, goal, Visitors::None);
                }
                let is_refuted = end_of_others == End::Exhausted && others.totals.solutions == 0;
                !is_refuted
            };
            engine.enter(problem, part);
            match self.count(engine, problem, between_slices)? {
                Some(count) => counts.push(count),
                None => return Ok(vec![Count::ZERO; parts.len()]),
            }
        }
        Ok(counts)
    }

    /// The count of the engine's node, which is left as it was. After each slice it asks whether to
    /// `carry_on`, and gives `None` if not.
    fn count(
        &mut self,
        engine: &mut Engines,
        problem: &Problem,
        mut carry_on: impl FnMut(Progress) -> bool,
    ) -> Result<Option<Count>, Stop> {
        engine.save();
        loop {
            self.settings.limits.allow(engine.meter())?;
            let slice = self.settings.tuning.slice;
            if let Some(count) = self.counter.advance(engine, problem, slice) {
                engine.back();
                return Ok(Some(count));
            }
            let progress = Progress::new(self.counter.fraction(), 0, engine.meter().nodes);
            if !carry_on(progress) {
                return Ok(None);
            }
        }
    }
}

/// Steers the driver to one solution.
struct Draw<'a> {
    sampler: &'a mut Sampler,
    problem: &'a Problem,
    /// The rank of that solution below the present node; `None` at the top of a half.
    rank: Option<Count>,
    /// How many nodes it is until the next look for halves.
    wait: u32,
    /// Looking for halves costs more than a node does, so the wait is longer after each failure.
    patience: u32,
    /// The options of the solution so far.
    chosen: Vec<OptionId>,
    /// How many of the engine's chosen options are in `chosen` already.
    known: usize,
    /// For each second half that is still to come, `known` where its node was divided.
    divisions: Vec<usize>,
    /// The limit that has cut the draw short, if one has.
    stop: Option<Stop>,
}

impl<'a> Draw<'a> {
    fn new(sampler: &'a mut Sampler, problem: &'a Problem, rank: Count) -> Self {
        Self {
            sampler,
            problem,
            rank: Some(rank),
            wait: 0,
            patience: 0,
            chosen: Vec::new(),
            known: 0,
            divisions: Vec::new(),
            stop: None,
        }
    }

    /// Copies the options that the engine has chosen since the last call.
    fn note_chosen(&mut self, engine: &Engines) {
        let new = &engine.chosen()[self.known..];
        self.chosen.extend(new.iter().copied().map(OptionId));
        self.known = engine.chosen().len();
    }

    /// The count of the engine's node, unless a limit stops that.
    fn count(&mut self, engine: &mut Engines) -> Option<Count> {
        match self.sampler.count(engine, self.problem, |_| true) {
            Ok(count) => count,
            Err(stop) => {
                self.stop = Some(stop);
                None
            }
        }
    }
}

impl Guide<Engines> for Draw<'_> {
    fn open(&mut self, engine: &mut Engines, _: usize) -> Plan {
        self.wait = self.wait.saturating_sub(1);
        if self.wait == 0 {
            if let Some(halves) = self.sampler.splitter.split(engine, self.problem) {
                self.note_chosen(engine);
                self.divisions.push(self.known);
                self.rank = None;
                self.patience = 0;
                return Plan::Divide(halves);
            }
            self.patience = 2 * self.patience + 1;
            self.wait = self.patience;
        }
        if self.rank.is_none()
            && let Some(count) = self.count(engine)
        {
            self.rank = Some(count.random_below(&mut self.sampler.random));
        }
        Plan::Branch
    }

    /// The solutions with the option have the lowest ranks, and those without it follow.
    fn branch(&mut self, engine: &mut Engines, Branch { option, ways }: Branch) -> Option<Step> {
        let mut rank = self.rank.take()?;
        let mut side = Side::OnlyWith;
        if ways > 1 {
            engine.save();
            engine.include(option);
            let with = self.count(engine)?;
            engine.back();
            if rank >= with {
                rank = rank.minus(&with);
                side = Side::Without;
            }
        }
        self.rank = Some(rank);
        Some(Step { option, ways, side })
    }

    fn solution(&mut self, engine: &mut Engines) -> ControlFlow<()> {
        self.note_chosen(engine);
        let Some(known) = self.divisions.pop() else {
            return ControlFlow::Break(());
        };
        self.known = known;
        self.rank = None;
        self.wait = 0;
        self.patience = 0;
        ControlFlow::Continue(())
    }
}

impl<N> Samples<'_, N> {
    /// The number of solutions that the samples are drawn from.
    pub fn population(&self) -> &Count {
        &self.population
    }

    fn draw(&mut self) -> Result<Vec<OptionId>, Stop> {
        let Searcher {
            engines, driver, ..
        } = &mut self.searcher;
        self.sampler.settings.limits.allow(engines.meter())?;

        // The rank among all solutions gives a part, and a rank within that.
        let mut rank = self.population.random_below(&mut self.sampler.random);
        let mut at = 0;
        while rank >= self.counts[at] {
            rank = rank.minus(&self.counts[at]);
            at += 1;
        }
        let Scope { problem, parts } = self.held.scope();
        let part = &parts[at];

        engines.enter(problem, part);
        driver.reset();
        let mut draw = Draw::new(&mut self.sampler, problem, rank);
        driver.run(engines, u64::MAX, &mut draw);
        if let Some(stop) = draw.stop {
            return Err(stop);
        }

        let mut solution = draw.chosen;
        solution.sort_unstable();
        self.gate
            .admit(problem.assuming(part), &solution, Technique::Memo);
        Ok(solution)
    }
}

impl<N: Names> Iterator for Samples<'_, N> {
    type Item = Result<Vec<N::Name>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.stopped || self.population == 0 {
            return None;
        }
        let drawn = self.draw();
        self.stopped = drawn.is_err();
        Some(drawn.map(|options| self.names.of(options)))
    }
}

impl<N> fmt::Debug for Samples<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples")
            .field("population", &self.population)
            .finish_non_exhaustive()
    }
}
