//! `generate`, for any puzzle.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, anyhow};
use clap::Args;
use dlx_puzzles::{Outcome, Worker, stop_in_words};
use dlx_solver::Solver;

use crate::args::{Seed, positive};
use crate::io::diagnostic;
use crate::run::{Page, Run};

#[derive(Args)]
pub struct Series {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value = "1", value_parser = positive::<NonZeroU64>)]
    count: NonZeroU64,
    #[command(flatten)]
    seed: Seed,
}

/// Makes the puzzles of many indices together, or fails for all.
pub type MakeMany<'a, P> = &'a (dyn Fn(u64, &[u64], &mut Solver) -> Option<Vec<P>> + Sync);

impl Series {
    pub fn count(&self) -> usize {
        self.count.get().try_into().unwrap_or(usize::MAX)
    }

    /// The same series, so many times as long.
    pub fn times(&self, factor: usize) -> Self {
        let factor = NonZeroU64::new(factor as u64).unwrap_or(NonZeroU64::MIN);
        Self {
            count: self.count.saturating_mul(factor),
            seed: self.seed,
        }
    }

    /// Makes the puzzles from the seed and their indices, and writes them with their numbers, up to the first that
    /// cannot be made. `end` follows them, if there are any.
    pub fn run<P: Send, E: std::error::Error>(
        &self,
        run: &mut Run,
        make: impl Fn(u64, u64, &mut Solver) -> Result<P, E> + Sync,
        make_many: Option<MakeMany<'_, P>>,
        write: impl Fn(&mut Page<'_, '_>, usize, &P) -> std::io::Result<()> + Sync,
        end: &str,
    ) -> Result<Outcome> {
        let seed = self.seed.get();
        let first_failure = AtomicU64::new(u64::MAX);
        let prepare = |worker: &mut Worker, tasks: &mut [(u64, Option<P>)]| {
            worker.next_puzzles(tasks.len());
            let indices = Vec::from_iter(tasks.iter().map(|(index, _)| *index));
            let made =
                make_many.and_then(|make_many| make_many(seed, &indices, &mut worker.solver));
            for ((_, place), puzzle) in tasks.iter_mut().zip(made.unwrap_or_default()) {
                *place = Some(puzzle);
            }
        };
        let outcome = run.batch(
            (0..self.count.get()).map(|index| (index, None)),
            false,
            |worker| worker,
            if make_many.is_some() {
                Some(&prepare)
            } else {
                None
            },
            |worker, (index, made), page| {
                worker.next_puzzle();
                let reason = match made.map_or_else(|| make(seed, index, &mut worker.solver), Ok) {
                    Ok(puzzle) => {
                        return Ok(
                            write(page, index as usize + 1, &puzzle).map(|()| Outcome::Answered)?
                        );
                    }
                    Err(error) => match worker.solver.limits().check(0) {
                        Err(stop) => stop_in_words(stop).to_owned(),
                        Ok(()) => error.to_string(),
                    },
                };
                page.note(&diagnostic::error(&anyhow!(
                    "cannot make puzzle {}: {reason}",
                    index + 1
                )));
                page.end_batch();
                first_failure.fetch_min(index, Ordering::Relaxed);
                Ok(Outcome::Unknown)
            },
        )?;
        if first_failure.into_inner() > 0 {
            run.output.print(end)?;
        }
        Ok(outcome)
    }
}
