//! `dlx sudominoku hint`: the steps that a person could take, from the givens or from a part-filled grid.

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
use sudominoku::{Hints, Progress, Puzzle, Verdict};

use crate::args::{Out, PuzzleFiles, Search};
use crate::io::diagnostic;
use crate::io::input::Input;
use crate::io::output::json_line;
use crate::puzzles::answers::{StatusStyle, for_each_puzzle};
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
    files: PuzzleFiles,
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
        let mut inputs = self.files.paths();
        if let Some(path) = &self.progress {
            inputs.push(path);
        }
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
                self.style(),
                |worker| Runner::new(&family, worker),
                |runner, number, puzzle, page| {
                    self.answer(runner, number, puzzle, progress.as_ref(), page)
                },
            )
        })
    }

    fn style(&self) -> StatusStyle {
        StatusStyle::Headed.or_json(self.out.is_json())
    }

    fn answer(
        &self,
        runner: &mut Runner<'_, Sudominoku>,
        number: usize,
        puzzle: &Puzzle,
        progress: Option<&Progress>,
        page: &mut Page<'_, '_>,
    ) -> Result<Outcome> {
        let verdict = runner.verdict(puzzle)?;
        let Verdict::Unique(board) = &verdict else {
            if verdict != Verdict::NoSolution {
                page.note(&format!(
                    "puzzle {number}: it has several grids, so no steps lead to the one solution\n"
                ));
            }
            return self.style().status(page, number, Status::from(&verdict));
        };

        let reviewed = match progress {
            Some(progress) => puzzle.review(progress, board),
            None => Ok(Hints::new(puzzle)),
        };
        match reviewed {
            Ok(hints) => self.print_steps(hints, &mut runner.worker.solver, number, page),
            Err(mistake) => {
                let record = Record::new(number, Status::Wrong, Slip::from(mistake));
                self.style().record(page, &record)
            }
        }
    }

    /// The next step; or those up to the next entry of a part-filled grid; or all of them.
    fn take_steps(&self, hints: &mut Hints, solver: &mut Solver) -> Result<Vec<Step>> {
        let mut taken = if self.progress.is_some() {
            hints.steps_to_an_entry(solver)?
        } else {
            Vec::new()
        };
        while self.all || taken.is_empty() {
            let Some(hint) = hints.step(solver)? else {
                break;
            };
            taken.push(hint);
        }
        let numbered = (1..).zip(taken);
        Ok(numbered.map(|(step, hint)| Step::new(step, hint)).collect())
    }

    fn print_steps(
        &self,
        mut hints: Hints,
        solver: &mut Solver,
        number: usize,
        page: &mut Page<'_, '_>,
    ) -> Result<Outcome> {
        let steps = self.take_steps(&mut hints, solver)?;
        let is_solved = self.all || steps.is_empty();
        if self.out.is_json() {
            for step in &steps {
                json_line(page, &Record::new(number, Status::Hint, step))?;
            }
            if is_solved {
                let rows = Rows::from(hints.grid());
                json_line(page, &Record::new(number, Status::Solved, rows))?;
            }
        } else {
            writeln!(page, "Puzzle {number}")?;
            for step in &steps {
                writeln!(page, "{step}")?;
            }
            if is_solved {
                let grid = Layout::default().render(hints.grid());
                write!(page, "every digit is known:\n{grid}")?;
            }
        }
        Ok(Outcome::Answered)
    }
}
