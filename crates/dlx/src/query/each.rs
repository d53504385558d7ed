//! One question, asked of many subproblems of one problem.

use std::collections::VecDeque;
use std::fmt;
use std::iter::Fuse;
use std::panic::resume_unwind;

use super::lanes::{Found, Lanes};
use crate::problem::{OptionId, Problem, Subproblem};
use crate::query::solver::Solver;
use crate::search::{Error, Stop, Technique, Watch};

/// So many subproblems are read ahead for each thread. At the end of each batch some lanes are idle.
const BATCH: usize = 2048;
/// A thread is not worth starting for fewer.
const LEAST_SHARE: usize = 512;

impl Solver {
    /// For each of many subproblems, in order: its solutions up to a `limit`. A limit of 1 asks for a solution, and one of 2 whether
    /// that is unique.
    ///
    /// It searches hundreds of them at once in [`Lanes`], which is several times as fast as asking one by one. Long subproblems, and all
    /// those of a problem that lanes cannot take, get the ordinary search. So do all under a seed, or if the solver
    /// [is plain](Self::is_plain). On one thread, each result depends on its own subproblem alone.
    ///
    /// It reads some thousands ahead. A subproblem with faulty assumptions gets its error, and the rest go on. A deadline is for
    /// all of them together, and a limit on nodes for each batch. The first [`Error::Stopped`] is the last item.
    ///
    /// ```
    /// use dlx_solver::{Builder, Solver, Subproblem};
    ///
    /// let mut builder = Builder::new();
    /// let [a, b] = [builder.primary(), builder.primary()];
    /// let options = [builder.option([a, b])?, builder.option([a])?, builder.option([b])?];
    /// let problem = builder.build();
    ///
    /// let without_one = options.map(|option| Subproblem::new().forbid([option]));
    /// let found: Vec<_> = Solver::new().each(&problem, without_one, 2).collect::<Result<_, _>>()?;
    /// assert!(found.iter().all(|found| found.count == 1));
    /// assert_eq!(found[0].solution.as_deref(), Some(&options[1..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn each<'a, I: IntoIterator<Item = Subproblem>>(
        &'a mut self,
        problem: &'a Problem,
        subproblems: I,
        limit: u64,
    ) -> Each<'a, I::IntoIter> {
        let is_wanted = limit > 0 && !self.is_plain() && self.settings.seed.is_none();
        let mut lanes = if is_wanted { Lanes::new(problem) } else { None };
        if let Some(lanes) = &mut lanes {
            lanes.level = self.settings.tuning.bits.level;
        }
        Each {
            solver: self,
            problem,
            lanes,
            limit,
            unread: Some(subproblems.into_iter().fuse()),
            read: VecDeque::new(),
        }
    }
}

/// The results of [`Solver::each`].
pub struct Each<'a, I> {
    solver: &'a mut Solver,
    problem: &'a Problem,
    pub(crate) lanes: Option<Lanes<'a>>,
    limit: u64,
    /// The subproblems that have yet to be read. It is `None` once a search has been stopped.
    unread: Option<Fuse<I>>,
    /// Those that have been read ahead, each with its result if the lanes have found that.
    read: VecDeque<(Subproblem, Option<Found>)>,
}

impl<I: Iterator<Item = Subproblem>> Iterator for Each<'_, I> {
    type Item = Result<Found, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let result = match self.read_ahead() {
            Ok(()) => {
                let (part, found) = self.read.pop_front()?;
                self.answer(&part, found)
            }
            Err(stop) => Err(stop.into()),
        };
        if matches!(result, Err(Error::Stopped(_))) {
            self.unread = None;
            self.read.clear();
        }
        Some(result)
    }
}

impl<I: Iterator<Item = Subproblem>> Each<'_, I> {
    /// Once all that has been read is answered, reads a batch and searches it in lanes. Without lanes
    /// it reads one subproblem.
    fn read_ahead(&mut self) -> Result<(), Stop> {
        if !self.read.is_empty() {
            return Ok(());
        }
        let Some(unread) = &mut self.unread else {
            return Ok(());
        };
        let Some(lanes) = &self.lanes else {
            if let Some(part) = unread.next() {
                self.read.push_back((part, None));
            }
            return Ok(());
        };

        let threads = self.solver.settings.threads;
        let parts = Vec::from_iter(unread.take(BATCH * threads));
        // Lanes would panic at an unknown option, so such a subproblem is left to the ordinary search.
        let is_known = |part: &Subproblem| has_only_known_options(self.problem, part);
        let mut found = Vec::new();
        for run in parts.chunk_by(|a, b| is_known(a) == is_known(b)) {
            if is_known(&run[0]) {
                found.extend(in_lanes(self.solver, lanes, run, self.limit)?);
            } else {
                found.resize(found.len() + run.len(), None);
            }
        }
        self.read.extend(parts.into_iter().zip(found));
        Ok(())
    }

    /// The result that the lanes have `found` for a subproblem, or else that of the ordinary search.
    fn answer(&mut self, part: &Subproblem, found: Option<Found>) -> Result<Found, Error> {
        let scope = self.problem.assuming(part);
        if let Some(found) = found {
            // Assumptions that have a solution have no fault.
            if found.count == 0 {
                scope.validated()?;
            }
            self.solver.stats.answered_by = Some(Technique::Lanes);
            return Ok(found);
        }
        if self.limit == 1 {
            let solution = self.solver.first(scope)?;
            let count = if solution.is_some() { 1 } else { 0 };
            return Ok(Found { count, solution });
        }
        let count = self.solver.count_up_to(scope, self.limit)?;
        let solution = if count == 1 {
            self.solver.first(scope)?
        } else {
            None
        };
        Ok(Found { count, solution })
    }
}

/// Whether the problem has every option that a subproblem names. Those ascend, so the last tells.
fn has_only_known_options(problem: &Problem, part: &Subproblem) -> bool {
    let is_known = |option: &OptionId| option.index() < problem.option_count();
    part.forced().last().is_none_or(is_known) && part.forbidden().last().is_none_or(is_known)
}

/// What one thread has made of its share of a batch.
struct ShareResult {
    found: Result<Vec<Option<Found>>, Stop>,
    nodes: u64,
}

/// Searches some subproblems in lanes, on the solver's threads and within its limits.
fn in_lanes(
    solver: &mut Solver,
    lanes: &Lanes<'_>,
    parts: &[Subproblem],
    limit: u64,
) -> Result<Vec<Option<Found>>, Stop> {
    let limits = solver.limits();
    let search = |share: &[Subproblem]| {
        let mut watch = Watch::new(limits.clone());
        let found = lanes.search(share, limit, &mut watch, <[OptionId]>::to_vec);
        ShareResult {
            found,
            nodes: watch.nodes(),
        }
    };
    let most_threads = parts.len() / LEAST_SHARE;
    let threads = solver.settings.threads.min(most_threads).max(1);
    let results = in_shares(parts, threads, &search);

    solver.stats.threads = solver.stats.threads.max(threads);
    solver.stats.nodes += results.iter().map(|result| result.nodes).sum::<u64>();
    let mut found = Vec::with_capacity(parts.len());
    for result in results {
        found.extend(result.found?);
    }
    Ok(found)
}

/// Divides the subproblems evenly among so many threads, of which this is one, and gives the results in order.
fn in_shares(
    parts: &[Subproblem],
    threads: usize,
    search: &(impl Fn(&[Subproblem]) -> ShareResult + Sync),
) -> Vec<ShareResult> {
    let mut shares = parts.chunks(parts.len().div_ceil(threads));
    let own = shares.next().unwrap_or_default();
    std::thread::scope(|scope| {
        let mut others = Vec::new();
        for share in shares {
            let thread = std::thread::Builder::new().spawn_scoped(scope, move || search(share));
            others.push((share, thread));
        }

        let mut results = vec![search(own)];
        for (share, thread) in others {
            let result = match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                // The system had no thread to give.
                Err(_) => search(share),
            };
            results.push(result);
        }
        results
    })
}

impl<I> fmt::Debug for Each<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Each")
            .field("limit", &self.limit)
            .finish_non_exhaustive()
    }
}
