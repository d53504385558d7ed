//! `dlx sudoku`.

mod generate;
mod input;

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use dlx_puzzles::{Outcome, Runner};
use dlx_sudoku::family::Sudoku;
use dlx_sudoku::{Arrangement, Encoding};

use self::input::Input;
use crate::args::{Counting, Destination, Listing, Out, Search};
use crate::puzzles::verbs::{Compare, Export, check, count, solve};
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
    /// Print a puzzle as a cover problem, in the DLX text format
    #[command(after_help = "Example:\n  dlx sudoku export examples/sudoku.txt --puzzle 1")]
    Export {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        to: Destination,
    },
    /// Time the engines and the textbook solver on the same puzzles
    #[command(after_help = "Example:\n  dlx sudoku compare examples/sudoku.txt")]
    Compare {
        #[command(flatten)]
        input: Input,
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

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        let mut family = Sudoku::default();
        match self {
            Self::Solve { input, listing, smallest, search, out } => {
                family.smallest = smallest;
                family.arrangement = match out.format {
                    SolveFormat::Line => Some(Arrangement::Line),
                    SolveFormat::Grid => Some(Arrangement::Rows),
                    SolveFormat::Text | SolveFormat::Json => None,
                };
                Run::with(&search, &out.to, &input.paths(), |run| {
                    solve(&family, run, input.source()?, &listing, out.format == SolveFormat::Json)
                })
            }
            Self::Count { input, counting, search, out } => {
                Run::with(&search, &out.to, &input.paths(), |run| {
                    count(&family, run, input.source()?, &counting, out.is_json())
                })
            }
            Self::Check { input, search, out } => Run::with(&search, &out.to, &input.paths(), |run| {
                check(&family, run, input.source()?, out.is_json())
            }),
            Self::Generate(generate) => generate.run(),
            Self::Export { input, to } => {
                let (output, (number, entry)) =
                    (to.open(&input.paths())?, input.source()?.only("a cover problem")?);
                let (encoding, comment) = (
                    Encoding::new(&entry.puzzle),
                    format!("Sudoku {number}: an option is a digit in a cell"),
                );
                Export { comment: &comment, problem: encoding.problem(), names: &encoding.item_names() }
                    .write(output)
            }
            Self::Compare { input, compare } => compare.run(
                &input.paths(),
                input.source()?,
                |worker| Runner::new(&family, worker),
                Runner::attempts,
            ),
        }
    }
}
