//! `dlx sudoku`.

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use dlx_solver::{Count, Error, Solver, Stop, Watch};
use dlx_sudoku::{Arrangement, Encoding, Entry, Fault, Grid, Shape, Verdict};
use serde_json::{Value, json};

use crate::args::{Counting, Destination, Files, Listing, Out, Search};
use crate::exit::Exit;
use crate::puzzles::check::{Checkable, check};
use crate::puzzles::compare::Compare;
use crate::puzzles::source::{self, Source};
use crate::puzzles::{Family, Visit, count::count, export::export, solve::solve};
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

#[derive(Args)]
pub struct Input {
    #[command(flatten)]
    files: Files,
    /// The rows and columns of a box, such as 2x3, where the file leaves that open
    #[arg(long = "box", value_name = "RxC")]
    shape: Option<Shape>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SolveFormat {
    /// The layout of the puzzle
    Text,
    /// One line for each solution
    Line,
    /// One line for each row
    Grid,
    /// JSON Lines
    Json,
}

impl Input {
    fn source(&self) -> Source<'static, Entry> {
        let shape = self.shape;
        Source::read(&self.files, move |input| dlx_sudoku::parse(input, shape))
    }
}

impl source::Fault for Fault {
    const PROBLEM: &'static str = "sudoku";

    fn is_of_whole_file(&self) -> bool {
        *self == Self::Empty
    }

    fn help(&self) -> Option<&'static str> {
        matches!(self, Self::AmbiguousBoxes(..) | Self::AmbiguousSize)
            .then_some("give the rows and columns of a box, as in `--box 2x3`")
    }
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve { input, listing, smallest, search, out } => {
                let family = Sudoku { smallest, format: out.format };
                Run::with(search, &out.to, |run, output| {
                    solve(&family, (run, output), input.source(), &listing, out.format == SolveFormat::Json)
                })
            }
            Self::Count { input, counting, search, out } => Run::with(search, &out.to, |run, output| {
                count(&PLAIN, (run, output), input.source(), &counting, out.is_json())
            }),
            Self::Check { input, search, out } => Run::with(search, &out.to, |run, output| {
                check(&PLAIN, (run, output), input.source(), out.is_json())
            }),
            Self::Export { input, to } => {
                let (number, entry) = input.source().only("a cover problem")?;
                let encoding = Encoding::new(&entry.puzzle);
                export(
                    &to,
                    &format!("Sudoku {number}: an option is a digit in a cell"),
                    encoding.problem(),
                    &encoding.item_names(),
                )
            }
            Self::Compare { input, compare } => compare.solving(&PLAIN, input.source()),
        }
    }
}

struct Sudoku {
    smallest: bool,
    format: SolveFormat,
}

const PLAIN: Sudoku = Sudoku { smallest: false, format: SolveFormat::Text };

impl Sudoku {
    fn arrangement(&self, entry: &Entry) -> Arrangement {
        match self.format {
            SolveFormat::Line => Arrangement::Line,
            SolveFormat::Grid => Arrangement::Rows,
            SolveFormat::Text | SolveFormat::Json => entry.layout.arrangement(),
        }
    }
}

/// A grid in JSON: rows of numbers, with 0 for an empty cell.
pub fn grid_json(grid: &Grid) -> Value {
    grid.rows()
        .map(|row| row.iter().map(|digit| digit.map_or(0, |digit| digit.get())).collect::<Value>())
        .collect()
}

impl Family for Sudoku {
    type Puzzle = Entry;
    type Encoding = Encoding;
    type Solution = Grid;

    fn encode(&self, entry: &Entry, old: Option<Encoding>) -> Result<Encoding> {
        let Some(mut encoding) = old else { return Ok(Encoding::new(&entry.puzzle)) };
        encoding.load(&entry.puzzle);
        Ok(encoding)
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        if self.smallest { encoding.smallest(solver) } else { encoding.solve(solver) }
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Grid>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, visit)
    }

    fn backtrack(
        &self,
        entry: &Entry,
        watch: &mut Watch,
        visit: Visit<'_, Grid>,
    ) -> Option<Result<(), Stop>> {
        Some(dlx_sudoku::backtrack::for_each(&entry.puzzle, watch, visit))
    }

    fn verify(&self, entry: &Entry, grid: &Grid) -> Result<()> {
        Ok(entry.puzzle.verify(grid)?)
    }

    fn text(&self, entry: &Entry, grid: &Grid) -> String {
        entry.layout.arranged(self.arrangement(entry)).render(grid)
    }

    fn json(&self, _: &Entry, grid: &Grid) -> Value {
        json!({ "grid": grid_json(grid) })
    }

    fn is_block(&self, entry: &Entry) -> bool {
        self.arrangement(entry) != Arrangement::Line
    }
}

impl Checkable for Sudoku {
    fn check(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Verdict<Grid>, Error> {
        encoding.check(solver)
    }

    fn grid<'a>(&self, grid: &'a Grid) -> &'a Grid {
        grid
    }
}
