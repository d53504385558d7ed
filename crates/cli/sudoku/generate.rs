//! `dlx sudoku generate`: new puzzles that have exactly one solution.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::Args;
use dlx_puzzles::{Outcome, Record, Status};
use dlx_solver::Solver;
use dlx_sudoku::family::Rows;
use dlx_sudoku::{Arrangement, Layout, Puzzle, Request, Shape};

use super::SolveFormat;
use crate::args::{Effort, Out};
use crate::io::output::json_line;
use crate::puzzles::series::{MakeMany, Series};
use crate::run::{Page, Run};

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    series: Series,
    /// The number of rows, of columns and of digits [default: 9]
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<Shape>,
    /// The rows and columns of a box, such as 3x2 [default: the squarest, and wider than tall]
    #[arg(long = "box", value_name = "RxC")]
    shape: Option<Shape>,
    /// Each long diagonal holds each digit once too
    #[arg(long)]
    diagonal: bool,
    /// Give no digit that could be spared
    #[arg(long)]
    minimal: bool,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    out: Out<SolveFormat>,
}

fn size(text: &str) -> Result<Shape, &'static str> {
    text.parse()
        .ok()
        .and_then(Shape::usual)
        .ok_or("expected a size from 4 to 25 that is no prime, so that there are boxes")
}

impl Generate {
    pub fn run(self) -> Result<Outcome> {
        let shape = self.shape.or(self.size).unwrap_or(Shape::CLASSIC);
        let size = self.size.unwrap_or(shape).size();
        ensure!(
            size == shape.size(),
            "boxes of {shape} do not fit a {size}x{size} grid"
        );

        let request = self.request(shape);
        let make =
            |seed, index, solver: &mut Solver| dlx_sudoku::generate(&request, seed, index, solver);
        let make_many = |seed, indices: &[u64], solver: &mut Solver| {
            dlx_sudoku::generate_many(&request, seed, indices, solver).ok()
        };
        let make_many: Option<MakeMany<'_, Puzzle>> = if request.pays_in_bulk(self.series.count()) {
            Some(&make_many)
        } else {
            None
        };
        let write = |page: &mut Page<'_, '_>, number, puzzle: &Puzzle| {
            self.write(page, number, puzzle, shape)
        };

        let search = self.effort.clone().into();
        Run::with(&search, &self.out.to, &[], |run| {
            self.series.run(run, make, make_many, write, "")
        })
    }

    fn request(&self, shape: Shape) -> Request {
        let mut request = Request::new().shape(shape);
        if self.diagonal {
            request = request.diagonal();
        }
        if self.minimal {
            request = request.minimal();
        }
        request
    }

    fn write(
        &self,
        page: &mut Page<'_, '_>,
        number: usize,
        puzzle: &Puzzle,
        shape: Shape,
    ) -> io::Result<()> {
        let arrangement = match self.out.format {
            SolveFormat::Json => {
                let rows = Rows::from(puzzle.givens());
                return json_line(page, &Record::new(number, Status::Generated, rows));
            }
            // Only a frame says which way round the boxes are.
            SolveFormat::Text if shape.box_rows() != shape.box_columns() => Arrangement::Framed,
            SolveFormat::Text | SolveFormat::Line => Arrangement::Line,
            SolveFormat::Grid => Arrangement::Rows,
        };
        if number > 1 && arrangement != Arrangement::Line {
            writeln!(page)?;
        }
        let layout = Layout::default().arranged(arrangement);
        write!(page, "{}", layout.render(puzzle.givens()))
    }
}
