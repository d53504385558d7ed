//! What a search reports about itself.

use crate::{Engine, Problem};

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
    /// Solutions visited one by one. After a stopped count this is a lower bound, never the count.
    pub solutions: u64,
    /// Whether a count came from remembered counts rather than from visiting every solution.
    pub remembered: bool,
}

impl Stats {
    pub(crate) fn note(&mut self, problem: &Problem, engine: Engine, threads: usize, nodes: u64) {
        self.engine = Some(engine);
        (self.items, self.options, self.entries) =
            (problem.item_count(), problem.option_count(), problem.entry_count());
        self.threads = self.threads.max(threads);
        self.nodes += nodes;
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
}
