//! `dlx sudominoku hint`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use dlx_puzzles::{Outcome, Record, Runner, Status};
use dlx_solver::Solver;
use dlx_sudoku::Layout;
use dlx_sudoku::family::Rows;
use sudominoku::family::Sudominoku;
use sudominoku::report::{Slip, Step};
use sudominoku::{Hints, Progress, Verdict};

use crate::args::{Files, Out, Search};
use crate::io::diagnostic;
use crate::io::input::Input;
use crate::io::output::json_line;
use crate::puzzles::answers::{Style, for_each_puzzle};
use crate::puzzles::source::Source;
use crate::run::{Page, Run};

#[derive(Args)]
pub struct Hint {
    /// Print every step to the end, and then the grid
    #[arg(long)]
    all: bool,
    /// Go on from this part-filled grid, or name its first wrong entry
    #[arg(long, value_name = "FILE")]
    progress: Option<PathBuf>,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    out: Out,
}

fn read_progress(path: &Path) -> Result<Progress> {
    let Input { origin, text } = Input::open(path)?;
    sudominoku::parse_progress(text).map_err(|error| diagnostic::located(&origin, error, None))
}

impl Hint {
    pub fn run(self) -> Result<Outcome> {
        let family = Sudominoku::default();
        let style = Style::Headed.or_json(self.out.is_json());
        let inputs = Vec::from_iter(
            self.files
                .paths()
                .into_iter()
                .chain(self.progress.as_deref()),
        );
        Run::with(&self.search, &self.out.to, &inputs, |run| {
            let mut source = Source::read(&self.files, sudominoku::parse);
            let progress = self.progress.as_deref().map(read_progress).transpose()?;
            if progress.is_some() {
                let (number, puzzle) = source.only("a part-filled grid")?;
                source = Source::numbered(number, puzzle);
            }
            for_each_puzzle(
                run,
                source,
                style,
                |worker| Runner::new(&family, worker),
                |runner, number, puzzle, page| {
                    let verdict = runner.verdict(puzzle)?;
                    let Verdict::Unique(board) = &verdict else {
                        if verdict != Verdict::NoSolution {
                            page.note(&format!("puzzle {number}: it has several grids, so no steps lead to the one solution\n"));
                        }
                        return style.status(page, number, Status::from(&verdict));
                    };
                    match progress.as_ref().map_or_else(
                        || Ok(Hints::new(puzzle)),
                        |progress| puzzle.review(progress, board),
                    ) {
                        Ok(hints) => self.steps(hints, &mut runner.worker.solver, number, page),
                        Err(mistake) => style.record(
                            page,
                            &Record::new(number, Status::Wrong, Slip::from(mistake)),
                        ),
                    }
                },
            )
        })
    }

    fn steps(
        &self,
        mut hints: Hints,
        solver: &mut Solver,
        number: usize,
        page: &mut Page<'_, '_>,
    ) -> Result<Outcome> {
        let mut steps = if self.progress.is_some() {
            hints.steps_to_an_entry(solver)?
        } else {
            Vec::new()
        };
        while (self.all || steps.is_empty())
            && let Some(hint) = hints.step(solver)?
        {
            steps.push(hint);
        }
        let steps = Vec::from_iter((1..).zip(steps).map(|(step, hint)| Step::new(step, hint)));
        let mut grid = (self.all || steps.is_empty())
            .then(|| hints.grid())
            .into_iter();
        if self.out.is_json() {
            steps
                .iter()
                .try_for_each(|step| json_line(page, &Record::new(number, Status::Hint, step)))?;
            grid.try_for_each(|grid| {
                json_line(page, &Record::new(number, Status::Solved, Rows::from(grid)))
            })?;
        } else {
            writeln!(page, "Puzzle {number}")?;
            steps.iter().try_for_each(|step| writeln!(page, "{step}"))?;
            grid.try_for_each(|grid| {
                write!(
                    page,
                    "every digit is known:\n{}",
                    Layout::default().render(grid)
                )
            })?;
        }
        Ok(Outcome::Answered)
    }
}
