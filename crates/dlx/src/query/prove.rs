//! The queries that write a proof of their answer.

use std::io::{self, Write};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use super::objective::Objective;
use super::optimise::Optimum;
use crate::portfolio::StandardPortfolio;
use crate::problem::{OptionId, Problem, Scope};
use crate::proof::Prover;
use crate::query::solver::Solver;
use crate::search::{Error, Ranking};

/// The search waits for the writer once it is this many pages ahead.
const PAGES_AHEAD: usize = 4;

/// The answer of a query, with what its proof is to conclude.
struct Proved<T> {
    answer: T,
    /// A lower bound on the costs of the formula, if the query has one.
    bound: Option<i128>,
}

impl Solver {
    /// Like [`first`](Self::first), and writes a proof that VeriPB can check, in its format 3.0. The formula is the one that
    /// `format::Export` writes as OPB, of the [hardened](Problem::hardened) problem unless it is [relaxed](Problem::relaxed). Of the `objective` only the sense matters, which must be that of the formula.
    ///
    /// The search keeps to one thread, and goes without the techniques that cannot justify themselves. If it is stopped, the proof is
    /// still whole, and claims what is known by then. `out` gets large pages, on a thread of its own.
    ///
    /// ```
    /// use dlx_solver::{Builder, Objective, Solver};
    ///
    /// // Three people cannot be put in pairs.
    /// let mut builder = Builder::new();
    /// let [a, b, c] = [(); 3].map(|()| builder.primary());
    /// for pair in [[a, b], [b, c], [a, c]] {
    ///     builder.option(pair)?;
    /// }
    /// let mut proof = Vec::new();
    /// assert_eq!(Solver::new().prove_first(builder.problem(), &Objective::minimise(), &mut proof)?, None);
    /// assert!(String::from_utf8(proof)?.contains("conclusion UNSAT"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As any query; and [`Error::Unprovable`] or [`Error::Unwritten`].
    pub fn prove_first<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        objective: &Objective,
        out: impl Write + Send,
    ) -> Result<Option<Vec<OptionId>>, Error> {
        let Scope { problem, parts } = scope.into();
        let hardened = problem
            .keeps_soft_bounds()
            .then(|| problem.clone().hardened());
        let scope = hardened.as_ref().unwrap_or(problem).within(parts);
        self.prove(scope, objective, out, |solver, prover, applied| {
            let first = solver.first(scope)?;
            match &first {
                Some(options) => prover.note_solution(applied, options),
                None => prover.refute(),
            }
            Ok(Proved {
                answer: first,
                bound: None,
            })
        })
    }

    /// Like [`optimise`](Self::optimise), and writes a proof of the best value and the bound as [`prove_first`](Self::prove_first) does.
    ///
    /// # Errors
    /// As that. The objective must be for one solution, with no cost of change.
    pub fn prove_optimum<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        objective: &Objective,
        out: impl Write + Send,
    ) -> Result<Optimum, Error> {
        let scope = scope.into();
        self.prove(scope, objective, out, |solver, prover, _| {
            let best = solver.optimise(scope, objective)?;
            if best.solutions.is_empty() {
                prover.refute();
            }
            let bound = Some(objective.sign * best.bound);
            Ok(Proved {
                answer: best,
                bound,
            })
        })
    }

    /// Runs a query with a proof. `query` is given a solver that writes to the prover, and the problem
    /// with the costs of the formula.
    fn prove<T>(
        &mut self,
        scope: Scope<'_>,
        objective: &Objective,
        out: impl Write + Send,
        query: impl FnOnce(&mut Self, &Prover, &Problem) -> Result<Proved<T>, Error>,
    ) -> Result<T, Error> {
        let applied = objective.applied(scope.problem)?;
        let [part] = applied.within(scope.parts).validated()?.parts else {
            return Err(Error::Unprovable(
                "there are several subproblems, which no one formula can say",
            ));
        };
        if objective.limit != 1 || objective.change() != 0 {
            return Err(Error::Unprovable(
                "it can only be of one best solution, with no cost of change",
            ));
        }
        let Ranking { unit, floor, .. } = Ranking::new(&applied, 1);

        std::thread::scope(|threads| {
            let (sender, pages) = sync_channel(PAGES_AHEAD);
            let writer = std::thread::Builder::new()
                .spawn_scoped(threads, move || write_pages(pages, out))
                .map_err(unwritten)?;
            let prover = Prover::new(&applied, part, unit, &self.settings.tuning, sender);
            let mut solver = self.proving(&prover);

            let result = query(&mut solver, &prover, &applied);
            let bound = result.as_ref().ok().and_then(|proved| proved.bound);
            prover.conclude(bound.unwrap_or(floor));
            self.stats = solver.stats;
            self.forget_leftover();

            let written = writer.join().unwrap_or_else(|panic| resume_unwind(panic));
            written.map_err(unwritten)?;
            Ok(result?.answer)
        })
    }

    /// A copy of the solver that justifies itself to a prover, on one thread. It stops if the proof cannot be written.
    fn proving(&self, prover: &Prover) -> Self {
        let mut solver = self.clone();
        solver.stats = self.stats;
        solver.portfolio = Arc::new(StandardPortfolio {
            prover: Some(prover.clone()),
            ..StandardPortfolio::clone(&self.portfolio)
        });

        let prover = prover.clone();
        let limits = self.limits().clone();
        solver.set_limits(limits.or_cancel_when(move || prover.has_failed()));
        solver.set_threads(1);
        solver
    }
}

/// Writes each page as it comes, until the prover hangs up.
fn write_pages(pages: Receiver<String>, mut out: impl Write) -> io::Result<()> {
    for page in pages {
        out.write_all(page.as_bytes())?;
    }
    out.flush()
}

fn unwritten(error: io::Error) -> Error {
    Error::Unwritten {
        kind: error.kind(),
        cause: error.to_string(),
    }
}
