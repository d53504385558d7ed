//! `dlx sudominoku hint`.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use dlx_puzzles::{Outcome, Record, Runner, Status};
use dlx_sudoku::Layout;
use dlx_sudoku::family::Rows;
use sudominoku::family::Sudominoku;
use sudominoku::report::Step;
use sudominoku::{Hints, Puzzle};

use crate::args::{Files, Out, Search};
use crate::io::output::json_line;
use crate::puzzles::answers::{Style, for_each_puzzle};
use crate::puzzles::source::Source;
use crate::run::{Page, Run};

#[derive(Args)]
pub struct Hint {
    /// Print every step to the end, and then the grid
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    out: Out,
}

impl Hint {
    pub fn run(self) -> Result<Outcome> {
        let (family, style) = (Sudominoku::default(), Style::Headed.or_json(self.out.is_json()));
        Run::with(&self.search, &self.out.to, &self.files.paths(), |run| {
            let source = Source::read(&self.files, sudominoku::parse);
            for_each_puzzle(
                run,
                source,
                style,
                |worker| Runner::new(&family, worker),
                |runner, number, puzzle, page| match Status::from(&runner.verdict(puzzle)?) {
                    Status::Unique => self.steps(runner, number, puzzle, page),
                    status => {
                        if status == Status::Multiple {
                            page.note(&format!("puzzle {number}: it has several grids, so no steps lead to the one solution\n"));
                        }
                        style.status(page, number, status)
                    }
                },
            )
        })
    }

    fn steps(
        &self,
        runner: &mut Runner<'_, Sudominoku>,
        number: usize,
        puzzle: &Puzzle,
        page: &mut Page<'_, '_>,
    ) -> Result<Outcome> {
        let (mut hints, mut steps) = (Hints::new(puzzle), Vec::new());
        while (self.all || steps.is_empty())
            && let Some(hint) = hints.step(&mut runner.worker.solver)?
        {
            steps.push(Step::new(steps.len() + 1, hint));
        }
        let mut grid = (self.all || steps.is_empty()).then(|| hints.grid()).into_iter();
        if self.out.is_json() {
            steps.iter().try_for_each(|step| json_line(page, &Record::new(number, Status::Hint, step)))?;
            grid.try_for_each(|grid| {
                json_line(page, &Record::new(number, Status::Solved, Rows::from(grid)))
            })?;
        } else {
            writeln!(page, "Puzzle {number}")?;
            steps.iter().try_for_each(|step| writeln!(page, "{step}"))?;
            grid.try_for_each(|grid| {
                write!(page, "every digit is known:\n{}", Layout::default().render(grid))
            })?;
        }
        Ok(Outcome::Answered)
    }
}
