//! `dlx sudominoku generate`.

use std::io::Write;

use anyhow::Result;
use clap::{Args, ValueEnum};
use dlx_puzzles::{Outcome, Record, Status};
use sudominoku::report::Givens;
use sudominoku::{Grade, Request};

use crate::args::{Effort, Out, Sizes};
use crate::io::output::json_line;
use crate::puzzles::series::Series;
use crate::run::Run;

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    series: Series,
    /// Give exactly this many dominoes; for a range such as 10..35, make --count puzzles of each size [default: 10, without --grade or --minimal]
    #[arg(long, value_name = "N|A..B", value_parser = Sizes::parser(0..=36))]
    dominoes: Option<Sizes>,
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

impl Generate {
    /// For the puzzle with this index.
    fn request(&self, index: u64) -> Request {
        let mut request = if self.minimal {
            Request::new().minimal()
        } else {
            Request::new()
        };
        if self.tilings {
            request = request.tilings();
        }
        if let Some(sizes) = &self.dominoes {
            request = request
                .dominoes(sizes.range.start() + (index / self.series.count() as u64) as usize);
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
        let json = self.out.is_json();
        let sizes = self
            .dominoes
            .as_ref()
            .map_or(1, |sizes| sizes.range.clone().count());
        Run::with(&self.effort.clone().into(), &self.out.to, &[], |run| {
            self.series.times(sizes).run(
                run,
                |seed, index, solver| {
                    sudominoku::generate(&self.request(index), seed, index, solver)
                },
                None,
                |page, number, puzzle| match json {
                    true => json_line(
                        page,
                        &Record::new(number, Status::Generated, Givens::from(puzzle)),
                    ),
                    false => write!(page, "{puzzle}"),
                },
                if json { "" } else { "0\n" },
            )
        })
    }
}
