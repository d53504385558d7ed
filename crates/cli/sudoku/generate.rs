//! `dlx sudoku generate`.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::Args;
use dlx_puzzles::{Outcome, Record, Status};
use dlx_solver::Solver;
use dlx_sudoku::family::Rows;
use dlx_sudoku::{Arrangement, Layout, Request, Shape};

use super::SolveFormat;
use crate::args::{Effort, Out};
use crate::io::output::json_line;
use crate::puzzles::series::Series;
use crate::run::Run;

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
        let request = Request::new().shape(shape);
        let request = if self.diagonal {
            request.diagonal()
        } else {
            request
        };
        let request = if self.minimal {
            request.minimal()
        } else {
            request
        };
        // Only a frame says which way round the boxes are.
        let arrangement = match self.out.format {
            SolveFormat::Text if shape.box_rows() != shape.box_columns() => Arrangement::Framed,
            SolveFormat::Grid => Arrangement::Rows,
            _ => Arrangement::Line,
        };
        let make_many = |seed, indices: &[u64], solver: &mut Solver| {
            dlx_sudoku::generate_many(&request, seed, indices, solver).ok()
        };
        Run::with(&self.effort.into(), &self.out.to, &[], |run| {
            self.series.run(
                run,
                |seed, index, solver| dlx_sudoku::generate(&request, seed, index, solver),
                if request.pays_in_bulk(self.series.count()) {
                    Some(&make_many)
                } else {
                    None
                },
                |page, number, puzzle| {
                    if self.out.format == SolveFormat::Json {
                        return json_line(
                            page,
                            &Record::new(number, Status::Generated, Rows::from(puzzle.givens())),
                        );
                    }
                    let gap = if number > 1 && arrangement != Arrangement::Line {
                        "\n"
                    } else {
                        ""
                    };
                    write!(
                        page,
                        "{gap}{}",
                        Layout::default()
                            .arranged(arrangement)
                            .render(puzzle.givens())
                    )
                },
                "",
            )
        })
    }
}
