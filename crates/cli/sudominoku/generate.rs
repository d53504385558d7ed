//! `dlx sudominoku generate`.

use std::io::Write;

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};
use dlx_puzzles::{Outcome, Record, Status};
use sudominoku::report::Givens;
use sudominoku::{Grade, Request};

use crate::args::{Effort, Out};
use crate::io::output::json_line;
use crate::puzzles::series::Series;
use crate::run::Run;

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    series: Series,
    /// Give exactly this many dominoes [default: 10, without --grade or --minimal]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=36))]
    dominoes: Option<u8>,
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
    fn request(&self) -> Request {
        let mut request = if self.minimal { Request::new().minimal() } else { Request::new() };
        if self.tilings {
            request = request.tilings();
        }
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
        let (request, json) = (self.request(), self.out.is_json());
        Run::with(&self.effort.into(), &self.out.to, &[], |run| {
            self.series.run(
                run,
                |seed, index, solver| sudominoku::generate(&request, seed, index, solver),
                None,
                |page, number, puzzle| match json {
                    true => json_line(page, &Record::new(number, Status::Generated, Givens::from(puzzle))),
                    false => write!(page, "{puzzle}"),
                },
                if json { "" } else { "0\n" },
            )
        })
    }
}
