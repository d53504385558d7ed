//! `solve`, `count` and `check`, for any family.

use std::fmt;
use std::ops::ControlFlow;

use dlx_solver::{Count, Solver};

use crate::error::Error;
use crate::family::{Checkable, Family, Verdict};
use crate::lanes::Foresight;
use crate::record::{Counted, Record, Status};
use crate::worker::Worker;

/// Answers puzzles of one family, one after another, in the same memory.
pub struct Runner<'a, F: Family> {
    /// The kind of puzzle.
    pub family: &'a F,
    /// The worker. Each verb starts its clock afresh.
    pub worker: Worker,
    /// The solutions that the latest `solve`, or `count` with a limit, has met, even if it was stopped.
    pub seen: u64,
    /// What [`foresee`](Self::foresee) has found for the puzzle that the next verb is given. That verb uses it up.
    pub foresight: Foresight<F::Solution>,
    pub(crate) encoding: Option<F::Encoding>,
}

impl<'a, F: Family> Runner<'a, F> {
    /// A runner that has met no puzzle yet.
    pub fn new(family: &'a F, worker: Worker) -> Self {
        Self {
            family,
            worker,
            seen: 0,
            foresight: Foresight::Untried,
            encoding: None,
        }
    }

    /// Starts the clock, and encodes a puzzle.
    ///
    /// # Errors
    /// If the puzzle is too large, or a limit is reached.
    pub fn encode(&mut self, puzzle: &F::Puzzle) -> Result<(&F::Encoding, &mut Solver), Error> {
        self.worker.next_puzzle();
        self.seen = 0;
        let old = self.encoding.take();
        let encoding = self
            .family
            .encode(puzzle, old, self.worker.solver.limits())?;
        Ok((self.encoding.insert(encoding), &mut self.worker.solver))
    }

    /// Shows up to `most` solutions to `visit`.
    ///
    /// # Errors
    /// If a limit is reached, or the engine of the setup cannot take the puzzle.
    pub fn solve(
        &mut self,
        puzzle: &F::Puzzle,
        most: u64,
        mut visit: impl FnMut(&F::Solution),
    ) -> Result<(), Error> {
        let family = self.family;
        let mut seen = 0;
        let mut show = |solution: &F::Solution| {
            visit(solution);
            seen += 1;
            if seen < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let foresight = std::mem::take(&mut self.foresight);

        let end = if most == 0 {
            Ok(())
        } else if let Foresight::Found(found) = foresight {
            if let Some(solution) = &found.solution {
                let _ = show(solution);
            }
            Ok(())
        } else if self.worker.setup.textbook {
            self.worker.next_puzzle();
            let end = self.worker.watched("backtrack", |watch| {
                family.backtrack(puzzle, watch, &mut show)
            });
            end.ok_or(Error::NoTextbook)?.map_err(Into::into)
        } else if most > 1 {
            let (encoding, solver) = self.encode(puzzle)?;
            family.for_each(encoding, solver, &mut show)
        } else {
            if let Some(solution) = self.search_first(puzzle, &foresight)? {
                let _ = show(&solution);
            }
            Ok(())
        };
        self.seen = seen;
        Ok(end?)
    }

    /// Searches for one solution of a puzzle that lanes have not answered.
    fn search_first(
        &mut self,
        puzzle: &F::Puzzle,
        foresight: &Foresight<F::Solution>,
    ) -> Result<Option<F::Solution>, Error> {
        let family = self.family;
        let is_for_lanes = matches!(foresight, Foresight::Untried)
            && self.uses_lanes()
            && self.worker.solver.seed().is_none()
            && family.suits_lanes(puzzle);
        if is_for_lanes {
            return self.first_as_in_lanes(puzzle);
        }
        let (encoding, solver) = self.encode(puzzle)?;
        Ok(family.first(encoding, solver)?)
    }

    /// One solution.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn first(&mut self, puzzle: &F::Puzzle) -> Result<Option<F::Solution>, Error> {
        let mut found = None;
        self.solve(puzzle, 1, |solution| found = Some(solution.clone()))?;
        Ok(found)
    }

    /// The number of solutions, up to any limit.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn count(
        &mut self,
        number: usize,
        puzzle: &F::Puzzle,
        limit: Option<u64>,
    ) -> Result<Record<Counted>, Error> {
        let family = self.family;
        let count = if let Foresight::Found(found) = std::mem::take(&mut self.foresight) {
            Count::from(found.count)
        } else if self.worker.setup.textbook || limit.is_some() {
            // Any solution counts, so it need not be the one that lanes would find.
            self.foresight = Foresight::Left;
            self.solve(puzzle, limit.unwrap_or(u64::MAX), |_| {})?;
            Count::from(self.seen)
        } else {
            let (encoding, solver) = self.encode(puzzle)?;
            family.count(encoding, solver)?
        };
        Ok(Record::new(number, Status::Counted, Counted { count }))
    }
}

impl<F: Checkable> Runner<'_, F> {
    /// Whether the puzzle has one solution.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn verdict(&mut self, puzzle: &F::Puzzle) -> Result<Verdict<F::Solution>, Error> {
        let family = self.family;
        if let Foresight::Found(found) = std::mem::take(&mut self.foresight) {
            self.worker.next_puzzle();
            return Ok(found.solution.map_or(Verdict::NoSolution, Verdict::Unique));
        }
        if !self.worker.setup.textbook {
            let (encoding, solver) = self.encode(puzzle)?;
            return Ok(family.check(encoding, solver)?);
        }

        let mut found = Vec::new();
        self.solve(puzzle, 2, |solution| found.push(solution.clone()))?;
        let mut found = found.into_iter();
        Ok(match (found.next(), found.next()) {
            (None, _) => Verdict::NoSolution,
            (Some(only), None) => Verdict::Unique(only),
            (Some(first), Some(second)) => Verdict::Multiple(first, second),
        })
    }

    /// The verdict with its evidence.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn check(
        &mut self,
        number: usize,
        puzzle: &F::Puzzle,
    ) -> Result<Record<F::Evidence>, Error> {
        let verdict = self.verdict(puzzle)?;
        let evidence = self
            .family
            .evidence(puzzle, &verdict, &mut self.worker.solver)?;
        Ok(Record::new(number, Status::from(&verdict), evidence))
    }
}

impl<S> From<&Verdict<S>> for Status {
    fn from(verdict: &Verdict<S>) -> Self {
        match verdict {
            Verdict::NoSolution => Self::NoSolution,
            Verdict::Unique(_) => Self::Unique,
            Verdict::Multiple(..) => Self::Multiple,
        }
    }
}

impl<F: Family> fmt::Debug for Runner<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("worker", &self.worker)
            .finish_non_exhaustive()
    }
}
