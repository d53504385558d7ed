//! What a search reports about itself.

use std::fmt;

use crate::engine::{Engine, Meter};
use crate::problem::Problem;

/// A way to an answer. Those that suit a query take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// Depth-first search.
    Search,
    /// Short depth-first searches on shuffled options.
    Restarts,
    /// Conflict-driven clause learning.
    Learning,
    /// The linear relaxation, with branching.
    Relaxation,
    /// The equations of the exact items, modulo a small number.
    Remainders,
    /// Clause learning in one fixed order, across the problem.
    Sweep,
    /// Fixing options and dropping items, before or beside the search.
    Presolve,
    /// Changing a few options at a time, led by weights on the items.
    LocalSearch,
    /// Branch and bound on a small part of the problem, near the relaxation or the best solution.
    Neighbourhoods,
    /// Counting with remembered counts.
    Memo,
    /// Counting across a narrow problem, with a count for each state of the frontier.
    Frontier,
    /// Solving each part that only soft bounds join by itself, at prices on those.
    Lagrangian,
    /// Searching one of each set of cases that a symmetry maps to each other.
    Symmetry,
    /// Searching many subproblems at once, one to each bit of a vector.
    Lanes,
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Search => "search",
            Self::Restarts => "restarts",
            Self::Learning => "learning",
            Self::Relaxation => "relaxation",
            Self::Remainders => "remainders",
            Self::Sweep => "sweep",
            Self::Presolve => "presolve",
            Self::LocalSearch => "local search",
            Self::Neighbourhoods => "neighbourhoods",
            Self::Memo => "memo",
            Self::Frontier => "frontier",
            Self::Lagrangian => "lagrangian",
            Self::Symmetry => "symmetry",
            Self::Lanes => "lanes",
        })
    }
}

/// The effort of the queries since a [`Solver`](crate::Solver) was made or its statistics taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The engine of the latest query; `None` if there has been none.
    pub engine: Option<Engine>,
    /// The items of the latest problem.
    pub items: usize,
    /// The options of the latest problem.
    pub options: usize,
    /// The entries of the latest problem.
    pub entries: usize,
    /// The most threads that a query used.
    pub threads: usize,
    /// Search nodes: how many times an option was put into a partial solution.
    pub nodes: u64,
    /// The work of every technique, in ticks of about one CPU cycle. It is counted and not timed, so on one thread it is the same in every
    /// run and on every machine. Lanes count only their steps, as nodes.
    pub work: u64,
    /// Solutions visited one by one. After a stopped count this is a lower bound, never the count.
    pub solutions: u64,
    /// Whether a count came from remembered counts, or from symmetry, rather than from visiting every solution.
    pub remembered: bool,
    /// What found the answer to the latest query; `None` if that was stopped, or is of a kind that does not tell.
    pub answered_by: Option<Technique>,
}

impl Stats {
    /// Adds the effort of a query.
    pub(crate) fn note(&mut self, problem: &Problem, engine: Engine, threads: usize, meter: Meter) {
        self.engine = Some(engine);
        self.answered_by = None;
        self.items = problem.item_count();
        self.options = problem.option_count();
        self.entries = problem.entry_count();
        self.threads = self.threads.max(threads);
        self.nodes += meter.nodes;
        self.work += meter.work;
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter {
            nodes: self.nodes,
            work: self.work,
        }
    }
}

/// How far a query has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The fraction of the search tree that is done, from 0 to 1, if the branches of each node
    /// were of equal size. They are not, so it is a guide and no promise.
    pub fraction: f64,
    /// Solutions visited so far.
    pub solutions: u64,
    /// Nodes visited so far.
    pub nodes: u64,
    /// In [`cheapest`](crate::Solver::cheapest) and [`optimise`](crate::Solver::optimise), the cost of the best solution so far. `fraction`
    /// is then 1 less the gap.
    pub value: Option<i128>,
    /// In those, a bound: no solution has a better value.
    pub value_bound: Option<i128>,
}

impl Progress {
    pub(crate) fn new(fraction: f64, solutions: u64, nodes: u64) -> Self {
        Self {
            fraction,
            solutions,
            nodes,
            value: None,
            value_bound: None,
        }
    }
}
