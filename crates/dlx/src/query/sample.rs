//! Exactly uniform samples: draw a number below the count, and walk to the solution of that rank.
//! Where a node falls into independent halves, each gets a draw of its own.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::engine::Engines;
use crate::engine::Searcher;
use crate::engine::{Branch, Steps};
use crate::engine::{Guide, Plan};
use crate::engine::{Side, Step};
use crate::problem::{Count, Held, Names, Numbers, OptionId, Problem, Scope, Subject, Subproblem};
use crate::query::solver::Solver;
use crate::search::Gate;
use crate::search::{Aim, Error, Progress, Reporter, Settings, Stop, Technique};
use crate::search::{End, Goal, Visitors};
use crate::techniques::memo::counter::MemoCounter;
use crate::techniques::memo::parts::Splitter;

/// An endless stream of independent, exactly uniform solutions, from [`Solver::sample`].
///
/// It is empty if there is no solution, and ends with a [`Stop`] if it reaches a limit.
pub struct Samples<'a, N = Numbers> {
    held: Held<'a>,
    names: N,
    searcher: Searcher,
    dice: Dice,
    /// The count of each part of the scope, and their sum.
    counts: Vec<Count>,
    population: Count,
    stopped: bool,
    gate: Gate,
}

/// What draws are made with.
struct Dice {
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
        let Scope { problem, parts } = held.scope().validated()?;
        let settings = self.settings.clone();
        let mut searcher = Searcher::default();
        let mut reporter = Reporter::default();
        let engine = &mut searcher.engines;
        engine.load(problem, settings.engine, None, &settings.tuning)?;
        let counter = MemoCounter::new(held.scope(), &settings);
        let splitter = Splitter::new(problem);
        let mut dice = Dice {
            settings,
            counter,
            splitter,
            random: ChaCha8Rng::seed_from_u64(seed),
        };
        // Until a solution is known, the other techniques run beside the count, since they may show that there is none.
        let counts = self.with_search(held.scope(), Aim::Any, |search, settings| {
            let goal = Goal {
                solutions: 1,
                work: 4 * settings.tuning.slice,
            };
            let mut others = End::Paused;
            let quiet = settings.quiet();
            let counts = parts.iter().enumerate().map(|(done, part)| {
                engine.enter(problem, part);
                dice.count(
                    engine,
                    problem,
                    |Progress {
                         fraction, nodes, ..
                     }| {
                        let fraction = (done as f64 + fraction) / parts.len() as f64;
                        reporter.report(settings, || {
                            Progress::new(fraction, 0, nodes + search.totals.meter.nodes)
                        });
                        if others == End::Paused {
                            others = search.run(held.scope(), &quiet, goal, Visitors::None);
                        }
                        others != End::Exhausted || search.totals.solutions > 0
                    },
                )
            });
            let counts = counts.collect::<Result<Option<Vec<Count>>, Stop>>();
            search.totals.solutions = 0;
            Ok(counts?.unwrap_or_else(|| vec![Count::ZERO; parts.len()]))
        });
        self.stats.note(problem, engine.loaded(), 1, engine.meter());
        self.stats.remembered = true;
        let counts = counts?;
        Ok(Samples {
            held,
            names,
            searcher,
            dice,
            population: counts.iter().sum(),
            counts,
            stopped: false,
            gate: Gate::default(),
        })
    }
}

impl Dice {
    /// The count of the engine's node, which is left as it was; or `None`, once `carry_on` says no.
    fn count(
        &mut self,
        engine: &mut Engines,
        problem: &Problem,
        mut carry_on: impl FnMut(Progress) -> bool,
    ) -> Result<Option<Count>, Stop> {
        engine.save();
        loop {
            self.settings.limits.allow(engine.meter())?;
            if let Some(count) = self
                .counter
                .advance(engine, problem, self.settings.tuning.slice)
            {
                engine.back();
                return Ok(Some(count));
            }
            if !carry_on(Progress::new(
                self.counter.fraction(),
                0,
                engine.meter().nodes,
            )) {
                return Ok(None);
            }
        }
    }
}

/// Steers the driver to one solution.
struct Draw<'a> {
    dice: &'a mut Dice,
    problem: &'a Problem,
    /// The rank of that solution below the present node; `None` at the top of a half.
    rank: Option<Count>,
    /// Looking for halves costs more than a node does, so it waits a little longer after each failure.
    wait: u32,
    patience: u32,
    chosen: Vec<OptionId>,
    /// How many of the engine's chosen options are in `chosen` already; and that, for each second half to come.
    known: usize,
    divisions: Vec<usize>,
    stop: Option<Stop>,
}

impl Draw<'_> {
    fn note_chosen(&mut self, engine: &Engines) {
        self.chosen
            .extend(engine.chosen()[self.known..].iter().copied().map(OptionId));
        self.known = engine.chosen().len();
    }

    fn count(&mut self, engine: &mut Engines) -> Option<Count> {
        self.dice
            .count(engine, self.problem, |_| true)
            .map_err(|stop| self.stop = Some(stop))
            .ok()?
    }
}

impl Guide<Engines> for Draw<'_> {
    fn open(&mut self, engine: &mut Engines, _: usize) -> Plan {
        self.wait = self.wait.saturating_sub(1);
        if self.wait == 0 {
            if let Some(halves) = self.dice.splitter.split(engine, self.problem) {
                self.note_chosen(engine);
                self.divisions.push(self.known);
                self.rank = None;
                self.patience = 0;
                return Plan::Divide(halves);
            }
            self.patience = 2 * self.patience + 1;
            self.wait = self.patience;
        }
        if self.rank.is_none() {
            self.rank = self
                .count(engine)
                .map(|count| count.random_below(&mut self.dice.random));
        }
        Plan::Branch
    }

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
        let Self {
            held,
            searcher: Searcher {
                engines, driver, ..
            },
            dice,
            counts,
            population,
            gate,
            ..
        } = self;
        dice.settings.limits.allow(engines.meter())?;
        let mut rank = population.random_below(&mut dice.random);
        let mut part = 0;
        while rank >= counts[part] {
            rank = rank.minus(&counts[part]);
            part += 1;
        }
        let Scope { problem, parts } = held.scope();
        engines.enter(problem, &parts[part]);
        driver.reset();
        let rank = Some(rank);
        let chosen = Vec::new();
        let divisions = Vec::new();
        let mut draw = Draw {
            dice,
            problem,
            rank,
            wait: 0,
            patience: 0,
            chosen,
            known: 0,
            divisions,
            stop: None,
        };
        driver.run(engines, u64::MAX, &mut draw);
        draw.chosen.sort_unstable();
        draw.stop.map_or(Ok(()), Err)?;
        gate.admit(
            problem.assuming(&parts[part]),
            &draw.chosen,
            Technique::Memo,
        );
        Ok(draw.chosen)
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
