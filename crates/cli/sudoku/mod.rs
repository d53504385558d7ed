//! `dlx sudoku`.

mod compare;
mod generate;
mod input;

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use dlx_puzzles::Outcome;
use dlx_sudoku::Arrangement;
use dlx_sudoku::family::Sudoku;

use self::input::Input;
use crate::args::{Counting, Listing, Out, Search};
use crate::puzzles::compare::Compare;
use crate::puzzles::matrix::{Export, Rows};
use crate::puzzles::program::Programs;
use crate::puzzles::verbs::{check, count, solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Print a solution of each puzzle, in the layout that it came in
    #[command(after_help = "Example:\n  dlx sudoku solve examples/sudoku.txt")]
    Solve {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        listing: Listing,
        /// Print the solution that comes first when grids are read row by row
        #[arg(long, conflicts_with_all = ["all", "limit", "seed"])]
        smallest: bool,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out<SolveFormat>,
    },
    /// Print the number of solutions of each puzzle
    #[command(after_help = "Example:\n  dlx sudoku count examples/sudoku.txt")]
    Count {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Tell whether each puzzle has exactly one solution
    #[command(after_help = "Example:\n  dlx sudoku check examples/sudoku.txt")]
    Check {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Make new puzzles that have exactly one solution
    #[command(after_help = "Example:\n  dlx sudoku generate --count 2 --diagonal --seed 7")]
    Generate(generate::Generate),
    /// Print a puzzle as a cover problem: as DLX text, or as a matrix of zeros and ones
    #[command(after_help = "Example:\n  dlx sudoku export examples/sudoku.txt --puzzle 1")]
    Export {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        export: Export,
    },
    /// Turn the rows that a solver chose from that cover problem into the grid
    #[command(
        after_help = "Example:\n  dlx sudoku export examples/sudoku.txt --puzzle 1 | dlx cover solve | dlx sudoku decode examples/sudoku.txt --puzzle 1 --rows -"
    )]
    Decode {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        rows: Rows,
        #[command(flatten)]
        out: Out<SolveFormat>,
    },
    /// Time the engines and the textbook solver on the same puzzles
    #[command(after_help = "Example:\n  dlx sudoku compare examples/sudoku.txt")]
    Compare {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        programs: Programs,
        #[command(flatten)]
        compare: Compare,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SolveFormat {
    /// The layout of the puzzle; for a new one a line or, if its boxes are not square, a framed grid
    Text,
    /// One line for each grid
    Line,
    /// One line for each row
    Grid,
    /// JSON Lines
    Json,
}

impl SolveFormat {
    fn arrangement(self) -> Option<Arrangement> {
        match self {
            Self::Line => Some(Arrangement::Line),
            Self::Grid => Some(Arrangement::Rows),
            Self::Text | Self::Json => None,
        }
    }
}

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        let mut family = Sudoku::default();
        match self {
            Self::Solve {
                input,
                listing,
                smallest,
                search,
                out,
            } => {
                family.smallest = smallest;
                family.arrangement = out.format.arrangement();
                Run::with(&search, &out.to, &input.paths(), |run| {
                    solve(
                        &family,
                        run,
                        input.source()?,
                        &listing,
                        out.format == SolveFormat::Json,
                    )
                })
            }
            Self::Count {
                input,
                counting,
                search,
                out,
            } => Run::with(&search, &out.to, &input.paths(), |run| {
                count(&family, run, input.source()?, &counting, out.is_json())
            }),
            Self::Check { input, search, out } => {
                Run::with(&search, &out.to, &input.paths(), |run| {
                    check(&family, run, input.source()?, out.is_json())
                })
            }
            Self::Generate(generate) => generate.run(),
            Self::Export { input, export } => export.run(&family, &input.paths(), || {
                Ok(input.source()?.only("a cover problem")?.1)
            }),
            Self::Decode { input, rows, out } => {
                let output = rows.open(&out.to, &input.paths())?;
                family.arrangement = out.format.arrangement();
                rows.decode(
                    &family,
                    input.source()?,
                    output,
                    out.format == SolveFormat::Json,
                )
            }
            Self::Compare {
                input,
                programs,
                compare,
            } => compare::run(&input, &programs, &compare),
        }
    }
}
