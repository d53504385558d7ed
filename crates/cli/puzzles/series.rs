//! `generate`, for any puzzle. A puzzle depends only on the seed and its index, so the threads do not change the series.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, anyhow};
use clap::Args;
use dlx_puzzles::{Outcome, Worker, stop_in_words};
use dlx_solver::Solver;

use crate::args::{Seed, positive};
use crate::io::diagnostic;
use crate::run::{Page, Prepare, Run};

#[derive(Args)]
pub struct Series {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value = "1", value_parser = positive::<NonZeroU64>)]
    count: NonZeroU64,
    #[command(flatten)]
    seed: Seed,
}

/// Makes the puzzles of a seed and many indices together, or fails for all.
pub type MakeMany<'a, P> = &'a (dyn Fn(u64, &[u64], &mut Solver) -> Option<Vec<P>> + Sync);

/// A place in the series.
struct Slot<P> {
    index: u64,
    /// Its puzzle, if that has been made together with others.
    puzzle: Option<P>,
}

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
        let prepare = |worker: &mut Worker, slots: &mut [Slot<P>]| {
            if let Some(make_many) = make_many {
                fill_slots(slots, make_many, seed, worker);
            }
        };
        let first_failure = AtomicU64::new(u64::MAX);
        let work = |worker: &mut Worker, slot: Slot<P>, page: &mut Page<'_, '_>| {
            worker.next_puzzle();
            let number = slot.index + 1;
            let made = match slot.puzzle {
                Some(puzzle) => Ok(puzzle),
                None => make(seed, slot.index, &mut worker.solver),
            };
            match made {
                Ok(puzzle) => {
                    write(page, number as usize, &puzzle)?;
                    Ok(Outcome::Answered)
                }
                Err(error) => {
                    note_failure(page, number, &error, &worker.solver);
                    page.end_batch();
                    first_failure.fetch_min(slot.index, Ordering::Relaxed);
                    Ok(Outcome::Unknown)
                }
            }
        };

        let slots = (0..self.count.get()).map(|index| Slot {
            index,
            puzzle: None,
        });
        let prepare: Option<Prepare<'_, _, _>> = if make_many.is_some() {
            Some(&prepare)
        } else {
            None
        };
        let outcome = run.batch(slots, false, |worker| worker, prepare, work)?;

        let has_puzzles = first_failure.into_inner() > 0;
        if has_puzzles {
            run.output.print(end)?;
        }
        Ok(outcome)
    }
}

/// Makes the puzzles of many slots together. If that fails, the slots stay empty, and each is tried alone.
fn fill_slots<P>(
    slots: &mut [Slot<P>],
    make_many: MakeMany<'_, P>,
    seed: u64,
    worker: &mut Worker,
) {
    worker.next_puzzles(slots.len());
    let indices: Vec<u64> = slots.iter().map(|slot| slot.index).collect();
    let Some(puzzles) = make_many(seed, &indices, &mut worker.solver) else {
        return;
    };
    for (slot, puzzle) in slots.iter_mut().zip(puzzles) {
        slot.puzzle = Some(puzzle);
    }
}

fn note_failure(page: &mut Page<'_, '_>, number: u64, error: &impl ToString, solver: &Solver) {
    let reason = match solver.limits().check(0) {
        Err(stop) => stop_in_words(stop).to_owned(),
        Ok(()) => error.to_string(),
    };
    page.note(&diagnostic::error(&anyhow!(
        "cannot make puzzle {number}: {reason}"
    )));
}
