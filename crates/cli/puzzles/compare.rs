//! `compare`, for any puzzle: several solvers are timed on the same puzzles.

use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum};
use dlx_puzzles::compare::{Comparison, Contender, Group};
use dlx_puzzles::{Error, Outcome, Setup};

use super::source::Source;
use crate::args::{Effort, Out};
use crate::io::diagnostic;
use crate::io::output::{Output, json_line};
use crate::run::Run;

#[derive(Clone, Copy, ValueEnum)]
enum CompareFormat {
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
    out: Out<CompareFormat>,
}

/// What makes the size of a puzzle.
pub struct SizeMeasure<P> {
    /// What is counted, for the axis of the plot.
    pub name: &'static str,
    pub of: fn(&P) -> usize,
}

impl Compare {
    /// Times the contenders on the puzzles that can be read, on one thread.
    ///
    /// `contenders` is told whether those puzzles are all of the input, in one group.
    pub fn run<'a, P>(
        &self,
        inputs: &[&Path],
        source: Source<'_, P>,
        size: SizeMeasure<P>,
        contenders: impl FnOnce(&Setup, bool) -> Result<Vec<Contender<'a, P>>>,
    ) -> Result<Outcome> {
        self.out.warn_of_extension();
        let search = self.effort.clone().into();
        Run::with(&search, &self.out.to, inputs, |run| {
            let (puzzles, outcome) = read_all(source);
            if puzzles.is_empty() {
                return Ok(outcome);
            }

            let groups = Group::all(&puzzles, |puzzle| self.by_size.then(|| (size.of)(puzzle)));
            let is_whole = groups.len() == 1 && outcome == Outcome::Answered;
            let mut contenders = contenders(&run.setup, is_whole)?;
            let comparison = match Comparison::measure(&groups, &mut contenders) {
                Ok(comparison) => comparison,
                Err(wrong @ Error::Wrong(_)) => {
                    diagnostic::print(&diagnostic::error(&wrong.into()));
                    return Ok(outcome.max(Outcome::No));
                }
                Err(Error::NoTextbook) => {
                    anyhow::bail!("{}, so there is nothing to compare with", Error::NoTextbook)
                }
                Err(error) => return Err(error.into()),
            };

            self.print(&comparison, size.name, &mut run.output)?;
            if comparison.rows().iter().any(|row| row.timed_out > 0) {
                return Ok(outcome.max(Outcome::Unknown));
            }
            Ok(outcome)
        })
    }

    fn print(&self, comparison: &Comparison, size_name: &str, output: &mut Output) -> Result<()> {
        match self.out.format {
            CompareFormat::Text => output.print(comparison)?,
            CompareFormat::Json => {
                for row in comparison.rows().iter() {
                    json_line(output, row)?;
                }
            }
            CompareFormat::Csv => comparison.write_csv(output)?,
            CompareFormat::Svg => output.print(comparison.svg(size_name))?,
        }
        Ok(())
    }
}

/// The puzzles that can be read, with their numbers. The others are reported, and make the outcome bad.
fn read_all<P>(source: Source<'_, P>) -> (Vec<(usize, P)>, Outcome) {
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
    (puzzles, outcome)
}
