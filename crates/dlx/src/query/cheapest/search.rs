//! One search for the cheapest solutions: who works when, and what the caller hears.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::best::{Best, Priced};
use super::improve::Improver;
use crate::engine::{Engine, Engines};
use crate::problem::{OptionId, Scope};
use crate::propagate::Constraints;
use crate::search::pool::{End, Goal, Pool, Visitors};
use crate::search::race::Aim;
use crate::search::searcher::Searcher;
use crate::search::{Error, Progress, Reporter, Settings, Stop};
use crate::tree::{Incumbent, Mode, Tree};
use crate::tuning::tree::MOST_OPTIONS;

/// Threads meet to share out the open nodes after this many slices, or sooner if one has run out.
const SLICES_APART: u32 = 32;

pub(super) struct Search<'a> {
    pub settings: &'a Settings,
    pub best: &'a Best<'a>,
    pub on_better: &'a mut dyn FnMut(&Priced, u128),
    pub reporter: Reporter,
    /// No solution that has yet to be found costs less.
    pub bound: u128,
    pub nodes: u64,
    pub threads: usize,
}

/// The searches that work on one part of the scope.
struct Team<'a> {
    scope: Scope<'a>,
    mode: Mode,
    tree: Tree,
    /// A copy of the tree for each further thread.
    helpers: Vec<Tree>,
    improver: Improver,
    /// The race for a first solution, in case the relaxation is slow to lead to one, and its work.
    race: Option<Pool>,
    racing: u64,
}

impl Search<'_> {
    /// Searches a scope of one part. Only the bound of the last part holds for all that is left.
    pub fn run(&mut self, scope: Scope<'_>, is_last: bool) -> Result<(), Error> {
        let (Scope { problem, parts }, settings, best) = (scope, self.settings, self.best);
        settings.limits.check(self.nodes)?;
        let mode = Mode::Prove {
            listing: settings.engine != Engine::Links && Engines::suits_bits(problem, MOST_OPTIONS),
        };
        let constraints = Arc::new(Constraints::new(problem, &parts[0]));
        let Some(tree) = Tree::new(problem, constraints, mode, &settings.tuning, &best) else {
            return Ok(());
        };
        let mut team =
            Team { scope, mode, tree, helpers: Vec::new(), improver: Improver::new(), race: None, racing: 0 };
        let mut counted = 0;
        loop {
            if !team.race_is_due(settings, best) {
                team.round(settings, best);
            } else if team.race(settings, best)? {
                return Ok(());
            }
            let bound = team.bound().filter(|&bound| best.cutoff().is_none_or(|cutoff| bound < cutoff));
            let nodes = team.tree.meter().nodes
                + team.improver.meter.nodes
                + team.race.as_ref().map_or(0, |it| it.tally.nodes);
            self.nodes += nodes - std::mem::replace(&mut counted, nodes);
            self.threads = self.threads.max(1 + team.helpers.len());
            self.take_stock(bound.filter(|_| is_last));
            let Some(bound) = bound else { return Ok(()) };
            settings.limits.check(self.nodes)?;
            if best
                .cutoff()
                .is_some_and(|cutoff| settings.limits.is_within_gap(cutoff * best.unit, self.bound))
            {
                return Err(Stop::Gap.into());
            }
            if team.tree.restart_if_due(problem, bound, &best) {
                team.helpers.clear();
            }
        }
    }

    /// Tells the caller what is new.
    fn take_stock(&mut self, bound: Option<u128>) {
        let (news, cost) = {
            let mut found = self.best.found();
            (std::mem::take(&mut found.news), found.solutions.first().map(|best| best.cost))
        };
        self.bound = self.bound.max(bound.unwrap_or(0) * self.best.unit);
        let bound = self.bound.min(cost.unwrap_or(u128::MAX));
        news.iter().for_each(|priced| (self.on_better)(priced, bound));
        let fraction = cost.map_or(0.0, |cost| bound as f64 / (cost as f64).max(1.0));
        self.reporter.report(self.settings, || Progress {
            cost,
            bound: Some(bound),
            ..Progress::new(fraction, 0, self.nodes)
        });
    }
}

impl Team<'_> {
    fn bound(&self) -> Option<u128> {
        self.helpers.iter().chain([&self.tree]).filter_map(Tree::bound).min()
    }

    fn race_is_due(&self, settings: &Settings, best: &Best<'_>) -> bool {
        let size = (self.scope.problem.entry_count() + self.scope.problem.item_count()) as u64;
        let waiting = settings.tuning.head_start.max(2 * settings.tuning.building * size);
        self.racing + waiting < (self.tree.meter().work + self.improver.meter.work) / 2
            && best.found().solutions.is_empty()
    }

    /// Gives the race a turn, and tells whether it has shown that there is no solution.
    fn race(&mut self, settings: &Settings, mut best: &Best<'_>) -> Result<bool, Error> {
        let quiet = settings.quiet();
        let pool = match &mut self.race {
            Some(pool) => pool,
            None => self.race.insert(Pool::new(
                self.scope,
                &quiet,
                Aim::OneWithoutRelaxation,
                Searcher::default(),
            )?),
        };
        let mut keep = |options: &[OptionId]| {
            reached!("first solution from the race");
            best.offer(options);
            ControlFlow::Break(())
        };
        // The rivals' turns come on top of the slice.
        self.racing += 6 * settings.tuning.slice;
        let goal = Goal { work: settings.tuning.slice, ..Goal::ALL };
        Ok(pool.run(self.scope, &quiet, goal, Visitors::One(&mut keep)) == End::Exhausted)
    }

    /// Works on the tree for a while, on as many threads as it has nodes for.
    fn round(&mut self, settings: &Settings, mut best: &Best<'_>) {
        let (problem, slice) = (self.scope.problem, settings.tuning.slice);
        let Self { tree, helpers, improver, mode, .. } = self;
        if tree.meter().work > 4 * settings.tuning.solo
            && helpers.len() + 1 < settings.threads.min(tree.open_nodes())
        {
            reached!("threads in branch and bound");
            helpers.push(tree.fork());
        }
        tree.share(helpers);
        let slices = if !helpers.is_empty() && helpers.iter().all(|helper| helper.bound().is_some()) {
            SLICES_APART
        } else {
            1
        };
        let is_over = &AtomicBool::new(false);
        let goes_on = || !is_over.load(Ordering::Relaxed) && settings.limits.check(0).is_ok();
        std::thread::scope(|threads| {
            for helper in helpers.iter_mut().filter(|helper| helper.bound().is_some()) {
                let work = move || {
                    while !helper.advance(problem, slice, &mut best) && goes_on() {}
                    is_over.store(true, Ordering::Relaxed);
                };
                // Where the system has no thread to give, the nodes go back to the tree.
                let _ = std::thread::Builder::new().spawn_scoped(threads, work);
            }
            for _ in 0..slices {
                if improver.is_due(tree, best) {
                    improver.advance(problem, tree, *mode, slice, best);
                } else if tree.advance(problem, slice, &mut best) {
                    break;
                }
                if !goes_on() {
                    break;
                }
            }
            is_over.store(true, Ordering::Relaxed);
        });
        helpers.iter_mut().for_each(|helper| tree.gather(helper));
    }
}
