//! `dlx sudoku`: the verbs for Sudoku and its variants.

mod compare;
mod generate;
mod input;

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use dlx_puzzles::Outcome;
use dlx_sudoku::Arrangement;
use dlx_sudoku::family::Sudoku;

use self::input::SudokuInput;
use crate::args::{Counting, Listing, Out, Search};
use crate::puzzles::compare::Compare;
use crate::puzzles::matrix::{ChosenRows, ExportMatrix};
use crate::puzzles::program::Programs;
use crate::puzzles::verbs::{check, count, solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Print a solution of each puzzle, in the layout that it came in
    #[command(after_help = "Example:\n  dlx sudoku solve examples/sudoku.txt")]
    Solve {
        #[command(flatten)]
        input: SudokuInput,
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
        input: SudokuInput,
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
        input: SudokuInput,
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
        input: SudokuInput,
        #[command(flatten)]
        export: ExportMatrix,
    },
    /// Turn the rows that a solver chose from that cover problem into the grid
    #[command(
        after_help = "Example:\n  dlx sudoku export examples/sudoku.txt --puzzle 1 | dlx cover solve | dlx sudoku decode examples/sudoku.txt --puzzle 1 --rows -"
    )]
    Decode {
        #[command(flatten)]
        input: SudokuInput,
        #[command(flatten)]
        rows: ChosenRows,
        #[command(flatten)]
        out: Out<SolveFormat>,
    },
    /// Time the engines and the textbook solver on the same puzzles
    #[command(after_help = "Example:\n  dlx sudoku compare examples/sudoku.txt")]
    Compare {
        #[command(flatten)]
        input: SudokuInput,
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
                let json = out.format == SolveFormat::Json;
                Run::with(&search, &out.to, &input.paths(), |run| {
                    solve(&family, run, input.source()?, &listing, json)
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
                input.source()?.only_puzzle("a cover problem")
            }),
            Self::Decode { input, rows, out } => {
                let output = rows.open(&out.to, &input.paths())?;
                family.arrangement = out.format.arrangement();
                let json = out.format == SolveFormat::Json;
                rows.decode(&family, input.source()?, output, json)
            }
            Self::Compare {
                input,
                programs,
                compare,
            } => compare::run(&input, &programs, &compare),
        }
    }
}
