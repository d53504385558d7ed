//! `dlx sudominoku generate`: new puzzles that have exactly one grid.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use dlx_puzzles::{Outcome, Record, Status};
use dlx_solver::Solver;
use sudominoku::report::Givens;
use sudominoku::{Grade, Puzzle, Request};

use super::END_OF_PUZZLES;
use crate::args::{Effort, Out, SizeRange};
use crate::io::output::json_line;
use crate::puzzles::series::Series;
use crate::run::{Page, Run};

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    series: Series,
    /// Give exactly this many dominoes; for a range such as 10..35, make --count puzzles of each size [default: 10, without --grade or --minimal]
    #[arg(long, value_name = "N|A..B", value_parser = SizeRange::parser(0..=36))]
    dominoes: Option<SizeRange>,
    /// Make puzzles of exactly this grade
    #[arg(long, value_enum)]
    grade: Option<GradeArg>,
    /// Give no domino that could be spared
    #[arg(long)]
    minimal: bool,
    /// Make the tiling unique too, not only the grid
    #[arg(long)]
    tilings: bool,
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

impl From<GradeArg> for Grade {
    fn from(grade: GradeArg) -> Self {
        match grade {
            GradeArg::Easy => Self::Easy,
            GradeArg::Medium => Self::Medium,
            GradeArg::Hard => Self::Hard,
            GradeArg::Expert => Self::Expert,
        }
    }
}

impl Generate {
    pub fn run(self) -> Result<Outcome> {
        let size_count = match &self.dominoes {
            Some(sizes) => sizes.range.clone().count(),
            None => 1,
        };
        let series = self.series.times(size_count);
        let make = |seed, index, solver: &mut Solver| {
            sudominoku::generate(&self.request(index), seed, index, solver)
        };
        let write =
            |page: &mut Page<'_, '_>, number, puzzle: &Puzzle| self.write(page, number, puzzle);
        let end = if self.out.is_json() {
            ""
        } else {
            END_OF_PUZZLES
        };

        let search = self.effort.clone().into();
        Run::with(&search, &self.out.to, &[], |run| {
            series.run(run, make, None, write, end)
        })
    }

    /// What is asked of the puzzle with this index.
    fn request(&self, index: u64) -> Request {
        let mut request = Request::new();
        if self.minimal {
            request = request.minimal();
        }
        if self.tilings {
            request = request.tilings();
        }
        if let Some(sizes) = &self.dominoes {
            // There are `--count` puzzles of each size, the smallest first.
            let sizes_done = index / self.series.count() as u64;
            request = request.dominoes(sizes.range.start() + sizes_done as usize);
        }
        if let Some(grade) = self.grade {
            request = request.grade(grade.into());
        }
        request
    }

    fn write(&self, page: &mut Page<'_, '_>, number: usize, puzzle: &Puzzle) -> io::Result<()> {
        if self.out.is_json() {
            let record = Record::new(number, Status::Generated, Givens::from(puzzle));
            json_line(page, &record)
        } else {
            write!(page, "{puzzle}")
        }
    }
}
