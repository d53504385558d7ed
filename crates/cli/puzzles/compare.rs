//! `compare`, for any puzzle.

use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum};
use dlx_puzzles::compare::{Comparison, Contender, Group};
use dlx_puzzles::{Error, Outcome, Setup};

use super::source::Source;
use crate::args::{Effort, Out};
use crate::io::diagnostic;
use crate::io::output::json_line;
use crate::run::Run;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A table
    Text,
    /// JSON Lines
    Json,
    /// A table with the keys of the JSON as its header
    Csv,
    /// A plot of the time and the nodes
    Svg,
}

#[derive(Args)]
#[group(skip)]
pub struct Compare {
    /// Time the puzzles of each size apart: by their given dominoes, their clues, their queens or their cells
    #[arg(long)]
    pub by_size: bool,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    out: Out<Format>,
}

/// What makes the size of a puzzle.
pub struct Size<P> {
    /// What is counted, for the axis of the plot.
    pub name: &'static str,
    pub of: fn(&P) -> usize,
}

impl Compare {
    /// Times the contenders on the puzzles that can be read, on one thread. `contenders` is told whether those are all of the
    /// input, in one group.
    pub fn run<'a, P>(
        &self,
        inputs: &[&Path],
        source: Source<'_, P>,
        size: Size<P>,
        contenders: impl FnOnce(&Setup, bool) -> Result<Vec<Contender<'a, P>>>,
    ) -> Result<Outcome> {
        self.out.warn_of_extension();
        Run::with(&self.effort.clone().into(), &self.out.to, inputs, |run| {
            let mut puzzles = Vec::new();
            let mut outcome = Outcome::Answered;
            for task in source.tasks {
                match task.puzzle {
                    Ok(puzzle) => puzzles.push((task.number.unwrap_or(0), puzzle)),
                    Err(error) => {
                        diagnostic::print(&diagnostic::error(&error));
                        outcome = Outcome::Bad;
                    }
                }
            }
            if puzzles.is_empty() {
                return Ok(outcome);
            }
            let groups = Group::all(&puzzles, |puzzle| self.by_size.then(|| (size.of)(puzzle)));
            let is_whole = groups.len() == 1 && outcome == Outcome::Answered;
            let comparison =
                match Comparison::measure(&groups, &mut contenders(&run.setup, is_whole)?) {
                    Err(wrong @ Error::Wrong(_)) => {
                        diagnostic::print(&diagnostic::error(&wrong.into()));
                        return Ok(outcome.max(Outcome::No));
                    }
                    Err(Error::NoTextbook) => {
                        anyhow::bail!("{}, so there is nothing to compare with", Error::NoTextbook)
                    }
                    comparison => comparison?,
                };
            match self.out.format {
                Format::Text => run.output.print(&comparison),
                Format::Json => comparison
                    .rows()
                    .iter()
                    .try_for_each(|row| json_line(&mut run.output, row)),
                Format::Csv => comparison.write_csv(&mut run.output),
                Format::Svg => run.output.print(comparison.svg(size.name)),
            }?;
            let has_timed_out = comparison.rows().iter().any(|row| row.timed_out > 0);
            Ok(if has_timed_out {
                outcome.max(Outcome::Unknown)
            } else {
                outcome
            })
        })
    }
}
