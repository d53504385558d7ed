//! `dlx sudominoku generate`.

use std::io::Write;
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};
use dlx_puzzles::{Outcome, Record, Status, stop_in_words};
use dlx_solver::Error;
use sudominoku::report::Givens;
use sudominoku::{GenerateError, Grade, Request};

use crate::args::{Effort, Out, Seed, positive};
use crate::io::diagnostic;
use crate::io::output::json_line;
use crate::run::Run;

#[derive(Args)]
pub struct Generate {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value = "1", value_parser = positive::<NonZeroU64>)]
    count: NonZeroU64,
    #[command(flatten)]
    seed: Seed,
    /// Give exactly this many dominoes [default: 10, without --grade or --minimal]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=36))]
    dominoes: Option<u8>,
    /// Make puzzles of exactly this grade
    #[arg(long, value_enum)]
    grade: Option<GradeArg>,
    /// Give no domino that could be spared
    #[arg(long)]
    minimal: bool,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    out: Out,
}

#[derive(Clone, Copy, ValueEnum)]
enum GradeArg {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Generate {
    fn request(&self) -> Request {
        let mut request = if self.minimal { Request::new().minimal() } else { Request::new() };
        if let Some(dominoes) = self.dominoes {
            request = request.dominoes(dominoes.into());
        }
        match self.grade {
            None => request,
            Some(GradeArg::Easy) => request.grade(Grade::Easy),
            Some(GradeArg::Medium) => request.grade(Grade::Medium),
            Some(GradeArg::Hard) => request.grade(Grade::Hard),
            Some(GradeArg::Expert) => request.grade(Grade::Expert),
        }
    }

    pub fn run(self) -> Result<Outcome> {
        let (request, seed, json) = (self.request(), self.seed.get(), self.out.is_json());
        Run::with(&self.effort.into(), &self.out.to, &[], |run| {
            let first_failure = AtomicU64::new(u64::MAX);
            let outcome = run.batch(
                0..self.count.get(),
                false,
                |worker| worker,
                |worker, index, page| {
                    worker.next_puzzle();
                    let reason = match sudominoku::generate(&request, seed, index, &mut worker.solver) {
                        Ok(puzzle) => {
                            let record =
                                Record::new(index as usize + 1, Status::Generated, Givens::from(&puzzle));
                            if json { json_line(page, &record) } else { write!(page, "{puzzle}") }?;
                            return Ok(Outcome::Answered);
                        }
                        Err(GenerateError::Search(Error::Stopped(stop))) => stop_in_words(stop).to_owned(),
                        Err(error) => error.to_string(),
                    };
                    page.note(&diagnostic::error(&anyhow::anyhow!(
                        "cannot make puzzle {}: {reason}",
                        index + 1
                    )));
                    page.end_batch();
                    first_failure.fetch_min(index, Ordering::Relaxed);
                    Ok(Outcome::Unknown)
                },
            )?;
            if !json && first_failure.into_inner() > 0 {
                run.output.print("0\n")?;
            }
            Ok(outcome)
        })
    }
}
