//! Depth-first search: Knuth's Algorithm X, on either engine. It is the one technique that lists solutions.
//!
//! Each copy has an engine of its own. A busy copy gives its topmost open branch to one that has run out. The branches are disjoint
//! subproblems, so no solution is seen twice.

mod nogoods;

use self::nogoods::{Nogood, NogoodWriter};
use crate::engine::{Engine, Engines, Meter, Searcher, Sink, Steps};
use crate::problem::Subproblem;
use crate::proof::Prover;
use crate::schedule::{Outlook, Pace, Team};
use crate::search::{Baseline, Leftover, Query, Standing, Strategy, Turn};
use crate::tuning::schedule::{FILLING, GRACE, OVERTAKING, TRIAL};

/// While a copy has no branch, the slices of the others are this many times shorter, so that it soon gets one.
const HURRY: u64 = 16;

/// One thread's copy of the search.
pub(crate) struct DepthFirst {
    searcher: Box<Searcher>,
    engine: Engine,
    /// Whether the problem has been loaded into the engine.
    is_loaded: bool,
    /// Whether it counts among those that wait for a branch.
    is_hungry: bool,
    team: Team<BranchPool>,
    /// Whom it justifies itself to, if there is to be a proof.
    prover: Option<Prover>,
    /// The clauses of that proof for its present path.
    nogoods: Vec<Nogood>,
}

/// What the copies share.
struct BranchPool {
    /// Subproblems that no copy has started; the last is next.
    queue: Vec<Subproblem>,
    /// How many copies have a branch.
    busy: usize,
    /// How many copies wait for one.
    hungry: usize,
    baseline: Baseline,
    pace: Pace,
    /// The work that the copies have before any reinforcements come.
    head_start: u64,
    /// While the end is in sight, the head start grows up to this.
    longest_head_start: u64,
}

/// What a copy is to do in a turn.
struct SlicePlan {
    /// The branch to start on, unless it is in the middle of one.
    fresh: Option<Subproblem>,
    work: u64,
}

/// What one slice of the search has done.
struct Slice {
    meter: Meter,
    solutions: u64,
    /// The share of the whole tree that it has done.
    share: f64,
}

impl DepthFirst {
    pub fn new(query: &Query<'_>, head_start: u64, prover: Option<Prover>) -> Self {
        let parts = query.scope.parts;
        let done = 1.0 - parts.iter().map(Subproblem::share).sum::<f64>();
        let tick = Engines::tick(query.scope.problem, query.engine);
        let head_start = (head_start as f64 / tick) as u64;
        let is_priced = query.aim.ranking().is_some();
        let grace = if is_priced { 1 } else { GRACE };
        let branches = BranchPool {
            queue: parts.iter().rev().cloned().collect(),
            busy: 0,
            hungry: 0,
            baseline: Baseline {
                share: done,
                ..Baseline::default()
            },
            pace: Pace::starting_at(done),
            head_start,
            longest_head_start: grace * head_start,
        };
        let mut searcher = query.spare.take().unwrap_or_default();
        searcher.abandon();
        Self {
            prover,
            ..Self::joining(Team::new(branches), searcher, query.engine)
        }
    }

    fn joining(team: Team<BranchPool>, searcher: Box<Searcher>, engine: Engine) -> Self {
        Self {
            searcher,
            engine,
            is_loaded: false,
            is_hungry: false,
            team,
            prover: None,
            nogoods: Vec::new(),
        }
    }

    /// Plans a turn, or tells how the copy stands if there is no branch to be had. It also makes a copy
    /// for any thread that has none.
    fn plan(&mut self, turn: &mut Turn<'_, '_>) -> Result<SlicePlan, Standing> {
        let branches = &mut *self.team.pool();
        if let Some(team) = self.team.recruit(turn.allowance.threads) {
            branches.hungry += 1;
            let copy = Self {
                is_hungry: true,
                ..Self::joining(team, Box::default(), self.engine)
            };
            turn.report.fork = Some(Box::new(copy));
        }
        turn.report.keeps_lead = branches.lead() > 0;

        if self.is_hungry {
            self.is_hungry = false;
            branches.hungry -= 1;
        }
        let mut fresh = None;
        if !self.searcher.is_busy() {
            let Some(branch) = branches.queue.pop() else {
                self.is_hungry = true;
                branches.hungry += 1;
                let standing = if branches.busy == 0 {
                    Standing::Exhausted
                } else {
                    Standing::Waiting
                };
                return Err(standing);
            };
            branches.busy += 1;
            fresh = Some(branch);
        }

        let work = branches.slice_length(self.engine, turn);
        Ok(SlicePlan { fresh, work })
    }

    fn search(&mut self, plan: SlicePlan, turn: &mut Turn<'_, '_>) -> Slice {
        let problem = turn.problem;
        let settings = turn.settings;
        let searcher = &mut *self.searcher;
        if !self.is_loaded {
            searcher
                .engines
                .load(problem, settings.engine, settings.seed, &settings.tuning)
                .expect("the engine has been found fit for this problem");
            self.is_loaded = true;
        }

        let before = searcher.engines.meter();
        if let Some(branch) = plan.fresh {
            searcher.start(problem, branch);
        }
        let share_before = searcher.driver.path.share_left();
        let solutions = turn.list(&mut |sink: &mut Sink<'_>| match &self.prover {
            Some(prover) => {
                let mut guide = NogoodWriter {
                    problem,
                    prover,
                    nogoods: &mut self.nogoods,
                    sink,
                };
                searcher.advance(plan.work, &mut guide);
            }
            None => searcher.advance(plan.work, sink),
        });
        Slice {
            meter: searcher.engines.meter() - before,
            solutions,
            share: share_before - searcher.driver.path.share_left(),
        }
    }
}

impl BranchPool {
    /// What is left of the head start.
    fn lead(&self) -> u64 {
        self.head_start.saturating_sub(self.baseline.meter.work)
    }

    /// Whether more copies wait for a branch than the queue can feed.
    fn is_starving(&self) -> bool {
        self.hungry > self.queue.len()
    }

    /// The work for a copy's next slice, in ticks of its engine.
    fn slice_length(&self, engine: Engine, turn: &Turn<'_, '_>) -> u64 {
        let fair = if self.lead() > 0 {
            self.lead()
        } else if turn.allowance.is_alone {
            u64::MAX
        } else {
            (turn.work as f64 / Engines::tick(turn.problem, engine)) as u64
        };
        let slice = turn.settings.tuning.slice;
        let longest = if self.is_starving() {
            slice / HURRY
        } else {
            slice
        };
        fair.min(longest).min(turn.allowance.work).max(1)
    }

    /// Adds a slice to the baseline. If the head start has just run out with the end in sight, it is doubled.
    fn note(&mut self, slice: &Slice) {
        let had_lead = self.lead() > 0;
        let baseline = &mut self.baseline;
        baseline.meter = baseline.meter + slice.meter;
        baseline.solutions += slice.solutions;
        baseline.share += slice.share;
        self.pace.note(baseline.meter.work, baseline.share);
        baseline.is_ending = self.pace.outlook == Outlook::Winning;

        let has_lost_lead = had_lead && baseline.meter.work >= self.head_start;
        if has_lost_lead && baseline.is_ending {
            self.head_start = self.longest_head_start.min(2 * baseline.meter.work + 1);
        }
    }

    /// Whether listing every solution looks like taking little more than the other strategies have had already, out of all that is `spent`.
    fn is_overtaking(&self, spent: u64) -> bool {
        let own = self.baseline.meter.work as f64;
        let others = spent as f64 - own;
        // The mean pace is enough for a trial. It flatters a tree whose first branches are its smallest, so then the latest pace counts.
        let end = if own < TRIAL * others {
            own / self.baseline.share
        } else {
            self.pace.end
        };
        own < end && end < OVERTAKING * others
    }

    fn outlook(&self, turn: &Turn<'_, '_>) -> Outlook {
        if turn.report.is_paying {
            return Outlook::Fair;
        }
        if !turn.bulletin.has_solution {
            return self.pace.outlook;
        }
        if turn.aim.is_exhaustive() {
            // A count that remembers is measured against this search, and so tells by itself which is ahead.
            return Outlook::Fair;
        }
        // Only cheaper solutions are wanted now, so listing is of use only if it will get to its end.
        match self.pace.outlook {
            Outlook::Winning => Outlook::Winning,
            Outlook::Good => Outlook::Fair,
            _ => Outlook::Hopeless,
        }
    }
}

impl Strategy for DepthFirst {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let plan = match self.plan(turn) {
            Ok(plan) => plan,
            Err(standing) => return standing,
        };
        let ranking = turn.aim.ranking();
        let changes = || ranking.map_or(0, |ranking| ranking.found().changes);
        let changes_before = changes();
        let slice = self.search(plan, turn);
        turn.report.meter = slice.meter;
        turn.report.is_paying = changes() - changes_before > FILLING;

        let branches = &mut *self.team.pool();
        if !self.searcher.is_busy() {
            branches.busy -= 1;
        }
        while branches.is_starving() {
            let Some(branch) = self.searcher.driver.path.donate() else {
                break;
            };
            reached!("work sharing");
            branches.queue.push(branch);
        }

        // The outlook is from before the slice, so that the slice is paid for at the share that it was given for.
        let mut outlook = branches.outlook(turn);
        branches.note(&slice);
        if ranking.is_some() && branches.is_overtaking(turn.bulletin.work) {
            turn.report.is_paying = true;
            outlook = Outlook::Winning;
        }

        turn.report.baseline = Some(branches.baseline);
        turn.report.keeps_lead = branches.lead() > 0;
        let is_done = branches.busy == 0 && branches.queue.is_empty();
        if is_done && !turn.is_satisfied() {
            Standing::Exhausted
        } else {
            Standing::Running(outlook)
        }
    }

    fn leave(&self, leftover: &mut Leftover) {
        if self.searcher.is_busy() {
            leftover.paths.push(self.searcher.driver.path.clone());
        }
        if self.team.rank() == 0 {
            leftover.queue.clone_from(&self.team.pool().queue);
        }
    }

    fn into_spare(self: Box<Self>) -> Option<Box<Searcher>> {
        Some(self.searcher)
    }
}
