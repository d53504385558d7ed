//! Depth-first search: Knuth's Algorithm X, on either engine. It is the one technique that lists solutions.
//!
//! Each copy has an engine of its own. A busy copy gives its topmost open branch to one that has run out. The branches are disjoint
//! subproblems, so no solution is seen twice.

mod nogoods;

use self::nogoods::Nogoods;
use crate::engine::{Engine, Engines, Meter, Searcher, Sink, Steps};
use crate::problem::Subproblem;
use crate::proof::{Lemma, Prover};
use crate::schedule::{Outlook, Pace, Team};
use crate::search::{Baseline, Leftover, Query, Standing, Strategy, Turn};
use crate::tuning::schedule::{FILLING, GRACE, OVERTAKING, TRIAL};

/// While a copy has no branch, the others look up this many times as often.
const HURRY: u64 = 16;

pub(crate) struct DepthFirst {
    searcher: Box<Searcher>,
    engine: Engine,
    is_loaded: bool,
    /// Whether it counts among those that wait for a branch.
    is_hungry: bool,
    team: Team<Branches>,
    /// Whom it justifies itself to, and the clauses for its present path.
    prover: Option<Prover>,
    lemmas: Vec<(usize, Lemma)>,
}

/// What the copies share.
struct Branches {
    /// Subproblems that no copy has started; the last is next.
    queue: Vec<Subproblem>,
    /// How many copies have a branch, and how many wait for one.
    busy: usize,
    hungry: usize,
    baseline: Baseline,
    pace: Pace,
    /// The work that they have before any reinforcements come. While the end is in sight, it grows up to the longest.
    head_start: u64,
    longest_head_start: u64,
}

/// One slice of the search.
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
        let head_start =
            (head_start as f64 / Engines::tick(query.scope.problem, query.engine)) as u64;
        let branches = Branches {
            queue: parts.iter().rev().cloned().collect(),
            busy: 0,
            hungry: 0,
            baseline: Baseline {
                share: done,
                ..Baseline::default()
            },
            pace: Pace::starting_at(done),
            head_start,
            longest_head_start: if query.aim.ranking().is_some() {
                head_start
            } else {
                GRACE * head_start
            },
        };
        let mut searcher = query.spare.take().unwrap_or_default();
        searcher.abandon();
        Self {
            prover,
            ..Self::joining(Team::new(branches), searcher, query.engine)
        }
    }

    fn joining(team: Team<Branches>, searcher: Box<Searcher>, engine: Engine) -> Self {
        Self {
            searcher,
            engine,
            is_loaded: false,
            is_hungry: false,
            team,
            prover: None,
            lemmas: Vec::new(),
        }
    }

    /// Any branch that it is to start on, and the work for this turn; or else how it stands, if there is no branch to be had.
    fn prepare(&mut self, turn: &mut Turn<'_, '_>) -> Result<(Option<Subproblem>, u64), Standing> {
        let branches = &mut *self.team.pool();
        if let Some(team) = self.team.recruit(turn.allowance.threads) {
            branches.hungry += 1;
            let copy = Self {
                is_hungry: true,
                ..Self::joining(team, Box::default(), self.engine)
            };
            turn.report.fork = Some(Box::new(copy));
        }
        let fresh = if self.searcher.is_busy() {
            None
        } else {
            branches.queue.pop()
        };
        branches.busy += usize::from(fresh.is_some());
        branches.hungry -= usize::from(self.is_hungry);
        self.is_hungry = !self.searcher.is_busy() && fresh.is_none();
        branches.hungry += usize::from(self.is_hungry);

        let lead = branches.lead();
        turn.report.keeps_lead = lead > 0;
        if self.is_hungry {
            return Err(if branches.busy == 0 {
                Standing::Exhausted
            } else {
                Standing::Waiting
            });
        }
        let fair = if lead > 0 {
            lead
        } else if turn.allowance.is_alone {
            u64::MAX
        } else {
            (turn.work as f64 / Engines::tick(turn.problem, self.engine)) as u64
        };
        let slice = turn.settings.tuning.slice;
        let longest = if branches.hungry > branches.queue.len() {
            slice / HURRY
        } else {
            slice
        };
        Ok((fresh, fair.min(longest).min(turn.allowance.work).max(1)))
    }

    fn search(&mut self, fresh: Option<Subproblem>, work: u64, turn: &mut Turn<'_, '_>) -> Slice {
        let Self {
            searcher,
            prover,
            lemmas,
            ..
        } = self;
        let Turn {
            problem, settings, ..
        } = *turn;
        if !std::mem::replace(&mut self.is_loaded, true) {
            let loaded =
                searcher
                    .engines
                    .load(problem, settings.engine, settings.seed, &settings.tuning);
            loaded.expect("the engine has been found fit for this problem");
        }
        let before = searcher.engines.meter();
        if let Some(part) = fresh {
            searcher.start(problem, part);
        }
        let share_left = searcher.driver.path.share_left();
        let solutions = turn.list(&mut |sink: &mut Sink<'_>| match prover {
            Some(prover) => searcher.advance(
                work,
                &mut Nogoods {
                    problem,
                    prover,
                    lemmas,
                    sink,
                },
            ),
            None => searcher.advance(work, sink),
        });
        let share = share_left - searcher.driver.path.share_left();
        Slice {
            meter: searcher.engines.meter() - before,
            solutions,
            share,
        }
    }
}

impl Branches {
    /// What is left of the head start.
    fn lead(&self) -> u64 {
        self.head_start.saturating_sub(self.baseline.meter.work)
    }

    fn note(&mut self, slice: &Slice) {
        let had_lead = self.lead() > 0;
        let baseline = &mut self.baseline;
        baseline.meter = baseline.meter + slice.meter;
        baseline.solutions += slice.solutions;
        baseline.share += slice.share;
        self.pace.note(baseline.meter.work, baseline.share);
        baseline.is_ending = self.pace.outlook == Outlook::Winning;
        if had_lead && baseline.is_ending && baseline.meter.work >= self.head_start {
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
        match self.pace.outlook {
            _ if turn.report.is_paying => Outlook::Fair,
            outlook if !turn.bulletin.has_solution => outlook,
            // A count that remembers is measured against this search, and so tells by itself which is ahead.
            _ if turn.aim.is_exhaustive() => Outlook::Fair,
            Outlook::Winning => Outlook::Winning,
            Outlook::Good => Outlook::Fair,
            _ => Outlook::Hopeless,
        }
    }
}

impl Strategy for DepthFirst {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let (fresh, work) = match self.prepare(turn) {
            Ok(prepared) => prepared,
            Err(standing) => return standing,
        };
        let aim = turn.aim;
        let changes = || aim.ranking().map_or(0, |ranking| ranking.found().changes);
        let earlier = changes();
        let slice = self.search(fresh, work, turn);
        turn.report.meter = slice.meter;
        turn.report.is_paying = changes() - earlier > FILLING;

        let branches = &mut *self.team.pool();
        branches.busy -= usize::from(!self.searcher.is_busy());
        while branches.hungry > branches.queue.len()
            && let Some(branch) = self.searcher.driver.path.donate()
        {
            reached!("work sharing");
            branches.queue.push(branch);
        }
        // The slice is paid for at the share that it was given for.
        let outlook = branches.outlook(turn);
        branches.note(&slice);
        let is_overtaking = aim.ranking().is_some() && branches.is_overtaking(turn.bulletin.work);
        turn.report.is_paying |= is_overtaking;
        let outlook = if is_overtaking {
            Outlook::Winning
        } else {
            outlook
        };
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
