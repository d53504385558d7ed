//! Searching independent parts, each with a schedule of its own. They take turns, since any may be the one that has no solution.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use crate::engine::Searcher;
use crate::problem::{OptionId, Problem};
use crate::propagate::{Constraints, Part};
use crate::reduce::{Parts, cheapest_sums};
use crate::schedule::{Outlook, Team};
use crate::search::{
    Aim, End, Goal, Portfolio, Ranking, Search, Settings, Standing, Strategy, Technique, Turn,
    Valued, Visitors,
};
use crate::tuning::schedule::SLICES_TOGETHER;

/// The work that is charged for setting up the search of a part, beside a pass over it.
const SETUP_WORK: u64 = 2000;
/// Until every part is finished, this many solutions are put together at a time, or one for each
/// part if that is more.
const INTERIM_SOLUTIONS: usize = 16;

/// Says which strategies the search of a part gets.
pub(crate) type PortfolioOf = Arc<dyn Fn(&Part) -> Arc<dyn Portfolio> + Send + Sync>;

/// One thread's copy of the strategy. It takes parts from a pool that all the copies share.
pub(crate) struct Decomposition {
    parts: Arc<Parts>,
    portfolio_of: PortfolioOf,
    team: Team<PartPool>,
    /// The engine of the latest part that it finished, for the next.
    spare: Option<Box<Searcher>>,
}

/// What the copies share.
struct PartPool {
    /// The numbers of the parts that have not been begun.
    fresh: std::ops::Range<usize>,
    /// The parts that wait for their next turn.
    waiting: VecDeque<PartSearch>,
    /// How many parts have a search that has not ended.
    unfinished: usize,
    /// For each part, its cheapest solutions so far, in the options of the whole.
    found: Vec<Vec<Valued>>,
    /// How many parts have no solution yet.
    unsolved: usize,
    /// What every solution costs in any case, plus the bound of each part.
    bound: i128,
    /// Whether there are solutions that have not been put together.
    is_stale: bool,
    /// The work since solutions were last put together.
    work: u64,
    /// The finished part that has taken the most work. What answered it gets the credit for the whole.
    hardest: PartEffort,
}

/// What it took to finish a part. Efforts are ordered by their work first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct PartEffort {
    work: u64,
    answered_by: Option<Technique>,
}

/// A part that is being searched.
struct PartSearch {
    number: usize,
    part: Part,
    inner: Search,
    /// Its bound when the pool last heard of it.
    bound: i128,
    /// How often its solutions had changed by then.
    changes: u64,
}

/// What a turn of one part has to tell the pool.
struct PartNews {
    is_finished: bool,
    /// Its cheapest solutions, in the options of the whole, if they have changed.
    solutions: Option<Vec<Valued>>,
    /// How much its bound has risen.
    gain: i128,
}

impl PartSearch {
    /// Searches for about so much work.
    fn advance(&mut self, settings: &Settings, work: u64) -> PartNews {
        let first = OnceLock::new();
        let keep = |options: &[OptionId]| {
            first.get_or_init(|| Valued {
                value: 0,
                options: options.to_vec(),
            });
            ControlFlow::Break(())
        };
        let scope = (&self.part.problem).into();
        let goal = Goal::of_work(work);
        let end = self
            .inner
            .run(scope, settings, goal, Visitors::Each(&|| Box::new(keep)));
        let is_finished = matches!(end, End::Satisfied | End::Exhausted);

        let in_whole = |own: &Valued| Valued {
            value: own.value,
            options: self.part.options(&own.options).collect(),
        };
        let Some(ranking) = self.inner.aim().ranking() else {
            let solutions = first.get().map(|solution| vec![in_whole(solution)]);
            return PartNews {
                is_finished,
                solutions,
                gain: 0,
            };
        };

        let bound = match ranking.least() {
            Some(least) if is_finished => least,
            _ => ranking.bound(self.inner.bound()),
        };
        let gain = (bound - self.bound).max(0);
        self.bound += gain;

        let found = ranking.found();
        let has_changed = found.changes > self.changes;
        self.changes = found.changes;
        let solutions = has_changed.then(|| found.solutions.iter().map(in_whole).collect());
        PartNews {
            is_finished,
            solutions,
            gain,
        }
    }
}

impl PartPool {
    /// Takes the new solutions of a part in place of its old ones.
    fn replace_solutions(&mut self, number: usize, solutions: Vec<Valued>) {
        if self.found[number].is_empty() {
            self.unsolved -= 1;
        }
        self.found[number] = solutions;
        self.is_stale = true;
    }

    /// Offers the `count` cheapest ways to take a solution of each part, with the `forced` options.
    fn offer_combinations(&self, count: usize, forced: &[OptionId], turn: &mut Turn<'_, '_>) {
        let values = |solutions: &Vec<Valued>| Vec::from_iter(solutions.iter().map(|it| it.value));
        let costs = Vec::from_iter(self.found.iter().map(values));
        for ranks in cheapest_sums(&costs).take(count) {
            let mut options = forced.to_vec();
            for (solutions, rank) in self.found.iter().zip(ranks) {
                options.extend(&solutions[rank].options);
            }
            options.sort_unstable();
            turn.offer(&options);
        }
    }
}

impl Decomposition {
    pub fn new(
        problem: &Problem,
        constraints: Arc<Constraints>,
        portfolio_of: PortfolioOf,
    ) -> Self {
        reached!("search in parts");
        let parts = Parts::new(constraints);
        let count = parts.len();
        // The first bound of each part is the sum of its negative costs.
        let options = parts.constraints.options.iter();
        let negative_costs = options.map(|&option| problem.signed_cost(option).min(0));
        let pool = PartPool {
            fresh: 0..count,
            waiting: VecDeque::new(),
            unfinished: count,
            found: vec![Vec::new(); count],
            unsolved: count,
            bound: parts.constraints.base.saturating_add(negative_costs.sum()),
            is_stale: true,
            work: 0,
            hardest: PartEffort::default(),
        };
        Self {
            parts: Arc::new(parts),
            portfolio_of,
            team: Team::new(pool),
            spare: None,
        }
    }

    /// A copy for a further thread, unless there are `most` copies already.
    fn fork(&self, most: usize) -> Option<Box<dyn Strategy>> {
        let team = self.team.recruit(most)?;
        Some(Box::new(Self {
            parts: self.parts.clone(),
            portfolio_of: self.portfolio_of.clone(),
            team,
            spare: None,
        }))
    }

    /// Begins a fresh part, or else takes the one that has waited longest.
    fn take_part(&mut self, settings: &Settings, turn: &mut Turn<'_, '_>) -> Option<PartSearch> {
        let mut pool = self.team.pool();
        let Some(number) = pool.fresh.next() else {
            return pool.waiting.pop_front();
        };
        drop(pool);

        let part = self.parts.get(turn.problem, number);
        let aim = match turn.aim.ranking() {
            Some(whole) => Aim::Cheapest(Arc::new(Ranking::new(&part.problem, whole.limit))),
            None => Aim::Any,
        };
        let bound = aim.ranking().map_or(0, |ranking| ranking.floor);
        let scope = (&part.problem).into();
        let portfolio = (self.portfolio_of)(&part);
        let inner = Search::new(scope, settings, aim, portfolio, self.spare.take())
            .expect("the automatic engine takes every problem");
        turn.report.meter.work += SETUP_WORK + settings.tuning.building * part.problem.size();
        Some(PartSearch {
            number,
            part,
            inner,
            bound,
            changes: 0,
        })
    }

    /// Gives a part a turn. If the part has no solution, it breaks with the standing of the whole.
    fn search(
        &mut self,
        mut search: PartSearch,
        settings: &Settings,
        turn: &mut Turn<'_, '_>,
    ) -> ControlFlow<Standing> {
        let slices = if settings.threads > 1 {
            SLICES_TOGETHER
        } else {
            1
        };
        let before = search.inner.totals.meter;
        let news = search.advance(settings, slices * turn.work);
        let totals = &search.inner.totals;
        turn.charge(before, totals.meter);
        turn.report.threads = turn.report.threads.max(totals.threads);

        let mut pool = self.team.pool();
        pool.bound += news.gain;
        pool.work += totals.meter.work - before.work;
        if let Some(solutions) = news.solutions {
            pool.replace_solutions(search.number, solutions);
        }

        if !news.is_finished {
            pool.waiting.push_back(search);
        } else if pool.found[search.number].is_empty() {
            return ControlFlow::Break(self.refute(&search, turn));
        } else {
            let effort = PartEffort {
                work: totals.meter.work,
                answered_by: totals.answered_by,
            };
            pool.hardest = pool.hardest.max(effort);
            pool.unfinished -= 1;
            self.spare = search.inner.into_spare();
        }
        ControlFlow::Continue(())
    }

    /// Passes on why a part has no solution, in the terms of the whole.
    fn refute(&self, search: &PartSearch, turn: &mut Turn<'_, '_>) -> Standing {
        turn.report.by = search.inner.totals.answered_by;
        turn.board.facts().evidence.item = self.parts.items(search.number).next();
        let Some((mut refutation, of_part)) = search.inner.evidence().refutation else {
            return Standing::Exhausted;
        };
        refutation.renumber(|item| search.part.item(item));
        let of_whole = self.parts.constraints.assumptions(turn.problem);
        turn.refute(refutation, search.part.assumptions(&of_part, of_whole))
    }

    /// Puts the solutions of the parts together, if that is due. Tells whether they are final.
    fn put_together(&self, turn: &mut Turn<'_, '_>) -> bool {
        let mut pool = self.team.pool();
        let is_final = pool.unfinished == 0;
        turn.raise_bound(pool.bound);

        let is_due = pool.is_stale && (is_final || pool.work > 0);
        if pool.unsolved == 0 && is_due {
            let mut count = turn.aim.ranking().map_or(1, |ranking| ranking.limit);
            if !is_final {
                count = count.min(pool.found.len().max(INTERIM_SOLUTIONS));
            }
            pool.offer_combinations(count, &self.parts.constraints.forced, turn);
            pool.is_stale = false;
            pool.work = 0;
        }
        turn.report.by = pool.hardest.answered_by;
        is_final
    }
}

impl Strategy for Decomposition {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        // Beside a listing it keeps to one thread. Otherwise it has them all.
        let is_beside_listing = turn.aim.is_exhaustive() || turn.scope.parts.len() > 1;
        let threads = if is_beside_listing {
            1
        } else {
            turn.settings.threads
        };

        let mut settings = turn.settings.nested();
        let mut standing = Standing::Waiting;
        while turn.report.meter.work < turn.work {
            // A part gets several threads once few parts are left.
            let unfinished = self.team.pool().unfinished;
            settings.threads = (threads / unfinished.max(1)).max(1);
            if turn.report.fork.is_none() {
                turn.report.fork = self.fork(threads.min(unfinished));
            }

            let Some(search) = self.take_part(&settings, turn) else {
                break;
            };
            if let ControlFlow::Break(refuted) = self.search(search, &settings, turn) {
                return refuted;
            }
            standing = Standing::Running(Outlook::Good);
            if turn.is_stopped() {
                break;
            }
        }

        let is_final = self.put_together(turn);
        if !is_final {
            standing
        } else if turn.aim.ranking().is_some() {
            Standing::Exhausted
        } else {
            Standing::Retired
        }
    }
}
