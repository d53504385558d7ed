//! Searching independent parts, each with a schedule of its own. They take turns, since any may be the one that has no solution.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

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

/// Says which strategies the search of a part gets.
pub(crate) type PortfolioOf = Arc<dyn Fn(&Part) -> Arc<dyn Portfolio> + Send + Sync>;

/// One thread's way to the parts.
pub(crate) struct Decomposition {
    parts: Arc<Parts>,
    portfolio_of: PortfolioOf,
    team: Team<Shared>,
    spare: Option<Box<Searcher>>,
}

struct Shared {
    /// The parts that have not been begun, and those that wait for their next turn.
    fresh: std::ops::Range<usize>,
    waiting: VecDeque<Open>,
    unfinished: usize,
    /// For each part, its cheapest solutions so far, in the options of the whole; and how many have none yet.
    found: Vec<Vec<Valued>>,
    unsolved: usize,
    /// What every solution costs, together with the bound of each part.
    bound: i128,
    /// Whether there are solutions that have not been put together, and the work since some were.
    is_stale: bool,
    work: u64,
    /// The most work that a finished part has taken, and what answered that one.
    hardest: (u64, Option<Technique>),
}

/// A part that is being searched.
struct Open {
    number: usize,
    part: Part,
    inner: Search,
    /// Its bound, and how often its solutions had changed, when the others last heard.
    bound: i128,
    changes: u64,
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
        let shared = Shared {
            fresh: 0..count,
            waiting: VecDeque::new(),
            unfinished: count,
            found: vec![Vec::new(); count],
            unsolved: count,
            bound: parts.constraints.base.saturating_add(
                parts
                    .constraints
                    .options
                    .iter()
                    .map(|&it| problem.signed_cost(it).min(0))
                    .sum(),
            ),
            is_stale: true,
            work: 0,
            hardest: (0, None),
        };
        Self {
            parts: Arc::new(parts),
            portfolio_of,
            team: Team::new(shared),
            spare: None,
        }
    }

    fn open(&mut self, number: usize, settings: &Settings, turn: &mut Turn<'_, '_>) -> Open {
        let part = self.parts.get(turn.problem, number);
        let ranking = turn
            .aim
            .ranking()
            .map(|whole| Arc::new(Ranking::new(&part.problem, whole.limit)));
        let bound = ranking.as_ref().map_or(0, |ranking| ranking.floor);
        let aim = ranking.map_or(Aim::Any, Aim::Cheapest);
        let inner = Search::new(
            (&part.problem).into(),
            settings,
            aim,
            (self.portfolio_of)(&part),
            self.spare.take(),
        );
        turn.report.meter.work += 2000 + settings.tuning.building * part.problem.size();
        Open {
            number,
            inner: inner.expect("the automatic engine takes every problem"),
            part,
            bound,
            changes: 0,
        }
    }

    /// Gives a part a turn, and tells how the whole stands if the part has no solution.
    fn search(
        &mut self,
        mut open: Open,
        settings: &Settings,
        turn: &mut Turn<'_, '_>,
    ) -> Option<Standing> {
        let Open {
            number,
            part,
            inner,
            bound: known,
            changes,
            ..
        } = &mut open;
        let mut first = std::sync::OnceLock::new();
        let before = inner.tally.meter;
        let work = turn.work
            * if settings.threads > 1 {
                SLICES_TOGETHER
            } else {
                1
            };
        let keep = |options: &[OptionId]| {
            first.get_or_init(|| Valued {
                value: 0,
                options: options.to_vec(),
            });
            ControlFlow::Break(())
        };
        let end = inner.run(
            (&part.problem).into(),
            settings,
            Goal { work, ..Goal::ALL },
            Visitors::Each(&|| Box::new(keep)),
        );
        turn.charge(before, inner.tally.meter);
        turn.report.threads = turn.report.threads.max(inner.tally.threads);

        let is_finished = matches!(end, End::Satisfied | End::Exhausted);
        let in_whole = |own: &Valued| Valued {
            value: own.value,
            options: part.options(&own.options).collect(),
        };
        let mut found = first.take().map(|it| vec![in_whole(&it)]);
        let mut bound = 0;
        if let Some(ranking) = inner.aim().ranking() {
            bound = ranking
                .least()
                .filter(|_| is_finished)
                .unwrap_or(ranking.bound(inner.bound()));
            let now = ranking.found();
            found = (now.changes > *changes).then(|| now.solutions.iter().map(in_whole).collect());
            *changes = now.changes;
        }
        let shared = &mut *self.team.pool();
        shared.bound += (bound - *known).max(0);
        shared.work += inner.tally.meter.work - before.work;
        *known = bound.max(*known);
        if let Some(found) = found {
            shared.unsolved -= usize::from(shared.found[*number].is_empty());
            shared.found[*number] = found;
            shared.is_stale = true;
        }
        if !is_finished {
            shared.waiting.push_back(open);
        } else if shared.found[*number].is_empty() {
            turn.report.by = inner.tally.answered_by;
            turn.board.facts().evidence.item = self.parts.items(*number).next();
            let Some((mut refutation, own)) = inner.evidence().refutation else {
                return Some(Standing::Exhausted);
            };
            refutation.renumber(|item| part.item(item));
            let assumptions =
                part.assumptions(&own, self.parts.constraints.assumptions(turn.problem));
            return Some(turn.refute(refutation, assumptions));
        } else {
            shared.unfinished -= 1;
            shared.hardest = shared
                .hardest
                .max((inner.tally.meter.work, inner.tally.answered_by));
            self.spare = open.inner.into_spare();
        }
        None
    }

    /// Offers the cheapest ways to take a solution of each part, if that is due. Tells whether they are final.
    fn put_together(&self, turn: &mut Turn<'_, '_>) -> bool {
        let shared = &mut *self.team.pool();
        let is_final = shared.unfinished == 0;
        let wanted = turn.aim.ranking().map_or(1, |ranking| ranking.limit);
        turn.raise_bound(shared.bound);
        if shared.unsolved == 0 && shared.is_stale && (is_final || shared.work > 0) {
            let costs = Vec::from_iter(
                shared
                    .found
                    .iter()
                    .map(|own| Vec::from_iter(own.iter().map(|it| it.value))),
            );
            for ranks in cheapest_sums(&costs).take(if is_final {
                wanted
            } else {
                wanted.min(shared.found.len().max(16))
            }) {
                let chosen = shared
                    .found
                    .iter()
                    .zip(ranks)
                    .flat_map(|(own, rank)| &own[rank].options);
                let mut options =
                    Vec::from_iter(chosen.chain(&self.parts.constraints.forced).copied());
                options.sort_unstable();
                turn.offer(&options);
            }
            shared.is_stale = false;
            shared.work = 0;
        }
        turn.report.by = shared.hardest.1;
        is_final
    }
}

impl Strategy for Decomposition {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        // Beside a listing it keeps to one thread. Otherwise it has them all, and a part gets several once few are left.
        let threads = if turn.aim.is_exhaustive() || turn.scope.parts.len() > 1 {
            1
        } else {
            turn.settings.threads
        };
        let mut settings = turn.settings.quiet();
        let mut standing = Standing::Waiting;
        while turn.report.meter.work < turn.work {
            let mut shared = self.team.pool();
            settings.threads = (threads / shared.unfinished.max(1)).max(1);
            if turn.report.fork.is_none()
                && let Some(team) = self.team.recruit(threads.min(shared.unfinished))
            {
                let copy = Self {
                    parts: self.parts.clone(),
                    portfolio_of: self.portfolio_of.clone(),
                    team,
                    spare: None,
                };
                turn.report.fork = Some(Box::new(copy));
            }
            let next = shared
                .fresh
                .next()
                .ok_or_else(|| shared.waiting.pop_front());
            drop(shared);
            let Some(open) = next.map_or_else(
                |open| open,
                |number| Some(self.open(number, &settings, turn)),
            ) else {
                break;
            };
            if let Some(refuted) = self.search(open, &settings, turn) {
                return refuted;
            }
            standing = Standing::Running(Outlook::Good);
            if turn.is_stopped() {
                break;
            }
        }
        match self.put_together(turn) {
            true if turn.aim.ranking().is_some() => Standing::Exhausted,
            true => Standing::Retired,
            false => standing,
        }
    }
}
