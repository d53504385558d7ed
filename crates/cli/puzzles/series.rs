//! `generate`, for any puzzle.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, anyhow};
use clap::Args;
use dlx_puzzles::{Outcome, stop_in_words};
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

impl Series {
    /// Makes the puzzles from the seed and their indices, and writes them with their numbers, up to the first that
    /// cannot be made. `end` follows them, if there are any.
    pub fn run<P, E: std::error::Error>(
        &self,
        run: &mut Run,
        make: impl Fn(u64, u64, &mut Solver) -> Result<P, E> + Sync,
        write: impl Fn(&mut Page<'_, '_>, usize, &P) -> std::io::Result<()> + Sync,
        end: &str,
    ) -> Result<Outcome> {
        let (seed, first_failure) = (self.seed.get(), AtomicU64::new(u64::MAX));
        let outcome = run.batch(
            0..self.count.get(),
            false,
            |worker| worker,
            None,
            |worker, index, page| {
                worker.next_puzzle();
                let reason = match make(seed, index, &mut worker.solver) {
                    Ok(puzzle) => {
                        return Ok(write(page, index as usize + 1, &puzzle).map(|()| Outcome::Answered)?);
                    }
                    Err(error) => match worker.solver.limits().check(0) {
                        Err(stop) => stop_in_words(stop).to_owned(),
                        Ok(()) => error.to_string(),
                    },
                };
                page.note(&diagnostic::error(&anyhow!("cannot make puzzle {}: {reason}", index + 1)));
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
