//! `dlx sudominoku`: the verbs for Su-domino-ku.

mod answers;
mod compare;
mod generate;
mod hint;
mod render;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use dlx_puzzles::Outcome;
use sudominoku::family::Sudominoku;
use sudominoku::{By, Fault, parse};

use crate::args::{Counting, Listing, Out, PuzzleFiles, Search};
use crate::puzzles::compare::Compare;
use crate::puzzles::matrix::{ChosenRows, ExportMatrix};
use crate::puzzles::program::Programs;
use crate::puzzles::source::{ReaderFault, Source};
use crate::puzzles::verbs::{check, count, solve};
use crate::run::Run;

/// The last line of a file of puzzles in the contest's format.
const END_OF_PUZZLES: &str = "0\n";

#[derive(Subcommand)]
pub enum Verb {
    /// Print a solution of each puzzle, as the contest asks
    #[command(after_help = "Example:\n  dlx sudominoku solve examples/puzzles.txt --format pretty")]
    Solve {
        #[command(flatten)]
        files: PuzzleFiles,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        tilings: Tilings,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out<SolveFormat>,
    },
    /// Print the number of grids that solve each puzzle
    #[command(after_help = "Example:\n  dlx sudominoku count examples/puzzles.txt --tilings")]
    Count {
        #[command(flatten)]
        files: PuzzleFiles,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        tilings: Tilings,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Tell whether each puzzle has exactly one grid, and how hard it is or what is wrong with it
    #[command(after_help = "Example:\n  dlx sudominoku check examples/puzzles.txt")]
    Check {
        #[command(flatten)]
        files: PuzzleFiles,
        /// Judge the answers in this file instead, as a contest does
        #[arg(long, value_name = "FILE", conflicts_with = "tilings")]
        answer: Option<PathBuf>,
        #[command(flatten)]
        tilings: Tilings,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Print the next step that a person could take, and the reason
    #[command(after_help = "Example:\n  dlx sudominoku hint examples/puzzles.txt --puzzle 1 --all")]
    Hint(hint::Hint),
    /// Make new puzzles that have exactly one grid
    #[command(after_help = "Example:\n  dlx sudominoku generate --count 2 --grade medium --seed 7")]
    Generate(generate::Generate),
    /// Draw puzzles as text, as SVG, or as an HTML booklet to print
    #[command(
        after_help = "Example:\n  dlx sudominoku render examples/puzzles.txt --format html --output booklet.html"
    )]
    Render(render::Render),
    /// Print a puzzle as a cover problem, whose solutions are the tilings: as DLX text, or as a matrix of zeros and ones
    #[command(after_help = "Example:\n  dlx sudominoku export examples/puzzles.txt --puzzle 1")]
    Export {
        #[command(flatten)]
        files: PuzzleFiles,
        #[command(flatten)]
        export: ExportMatrix,
    },
    /// Turn the rows that a solver chose from that cover problem into the grid
    #[command(
        after_help = "Example:\n  dlx sudominoku export examples/grid.txt | dlx cover solve | dlx sudominoku decode examples/grid.txt --rows -"
    )]
    Decode {
        #[command(flatten)]
        files: PuzzleFiles,
        #[command(flatten)]
        rows: ChosenRows,
        #[command(flatten)]
        out: Out<SolveFormat>,
    },
    /// Time the engines and the textbook solver on the same puzzles
    #[command(after_help = "Example:\n  dlx sudominoku compare examples/puzzles.txt")]
    Compare {
        #[command(flatten)]
        files: PuzzleFiles,
        #[command(flatten)]
        programs: Programs,
        #[command(flatten)]
        compare: Compare,
    },
}

#[derive(Args)]
pub struct Tilings {
    /// Take each tiling of a grid as a solution of its own
    #[arg(long)]
    tilings: bool,
}

impl Tilings {
    fn family(&self) -> Sudominoku {
        let mut family = Sudominoku::default();
        family.by = if self.tilings { By::Tilings } else { By::Grids };
        family
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SolveFormat {
    /// The contest's: nine lines of nine digits
    Text,
    /// A drawing with the dominoes
    Pretty,
    /// JSON Lines, with the grid and the dominoes
    Json,
}

impl ReaderFault for Fault {
    const PROBLEM: &'static str = "sudominoku";

    fn is_of_whole_file(&self) -> bool {
        *self == Self::Empty
    }

    fn help(&self) -> Option<&'static str> {
        (*self == Self::Sudoku).then_some("for a Sudoku, use `dlx sudoku solve`")
    }
}

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Solve {
                files,
                listing,
                tilings,
                search,
                out,
            } => Run::with(&search, &out.to, &files.paths(), |run| {
                let mut family = tilings.family();
                family.drawn = out.format == SolveFormat::Pretty;
                family.colour = run.output.takes_colour();
                let source = Source::read(&files, parse);
                let json = out.format == SolveFormat::Json;
                solve(&family, run, source, &listing, json)
            }),
            Self::Count {
                files,
                counting,
                tilings,
                search,
                out,
            } => Run::with(&search, &out.to, &files.paths(), |run| {
                let source = Source::read(&files, parse);
                count(&tilings.family(), run, source, &counting, out.is_json())
            }),
            Self::Check {
                files,
                answer,
                tilings,
                search,
                out,
            } => {
                let mut inputs = files.paths();
                if let Some(path) = &answer {
                    inputs.push(path);
                }
                Run::with(&search, &out.to, &inputs, |run| match &answer {
                    Some(path) => answers::judge(run, &files, path, out.is_json()),
                    None => {
                        let source = Source::read(&files, parse);
                        check(&tilings.family(), run, source, out.is_json())
                    }
                })
            }
            Self::Hint(hint) => hint.run(),
            Self::Generate(generate) => generate.run(),
            Self::Render(render) => render.run(),
            Self::Export { files, export } => {
                let read = || Source::read(&files, parse).only_puzzle("a cover problem");
                export.run(&Sudominoku::default(), &files.paths(), read)
            }
            Self::Decode { files, rows, out } => {
                let output = rows.open(&out.to, &files.paths())?;
                let mut family = Sudominoku::default();
                family.drawn = out.format == SolveFormat::Pretty;
                family.colour = output.takes_colour();
                let json = out.format == SolveFormat::Json;
                rows.decode(&family, Source::read(&files, parse), output, json)
            }
            Self::Compare {
                files,
                programs,
                compare,
            } => compare::run(&files, &programs, &compare),
        }
    }
}
