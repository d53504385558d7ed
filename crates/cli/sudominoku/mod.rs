//! `dlx sudominoku`.

mod answers;
mod family;
mod generate;
mod hint;
mod render;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use sudominoku::{By, Encoding, Fault, Puzzle};

use self::family::{PLAIN, Sudominoku};
use crate::args::{Counting, Destination, Files, Listing, Out, Search};
use crate::exit::Exit;
use crate::puzzles::compare::Compare;
use crate::puzzles::source::{self, Source};
use crate::puzzles::{check::check, count::count, export::export, solve::solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Print a solution of each puzzle, as the contest asks
    #[command(after_help = "Example:\n  dlx sudominoku solve examples/puzzles.txt --format pretty")]
    Solve {
        #[command(flatten)]
        files: Files,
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
        files: Files,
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
        files: Files,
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
    /// Print a puzzle as a cover problem, in the DLX text format; its solutions are the tilings
    #[command(after_help = "Example:\n  dlx sudominoku export examples/puzzles.txt --puzzle 1")]
    Export {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        to: Destination,
    },
    /// Time the engines and the textbook solver on the same puzzles
    #[command(after_help = "Example:\n  dlx sudominoku compare examples/puzzles.txt")]
    Compare {
        #[command(flatten)]
        files: Files,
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
        Sudominoku { by: if self.tilings { By::Tilings } else { By::Grids }, ..PLAIN }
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

impl source::Fault for Fault {
    const PROBLEM: &'static str = "sudominoku";

    fn is_of_whole_file(&self) -> bool {
        *self == Self::Empty
    }

    fn help(&self) -> Option<&'static str> {
        (*self == Self::Sudoku).then_some("for a Sudoku, use `dlx sudoku solve`")
    }
}

fn read(files: &Files) -> Source<'static, Puzzle> {
    Source::read(files, sudominoku::parse)
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve { files, listing, tilings, search, out } => {
                Run::with(search, &out.to, |run, output| {
                    let drawn = (out.format == SolveFormat::Pretty).then(|| output.takes_colour());
                    solve(
                        &Sudominoku { drawn, ..tilings.family() },
                        (run, output),
                        read(&files),
                        &listing,
                        out.format == SolveFormat::Json,
                    )
                })
            }
            Self::Count { files, counting, tilings, search, out } => {
                Run::with(search, &out.to, |run, output| {
                    count(&tilings.family(), (run, output), read(&files), &counting, out.is_json())
                })
            }
            Self::Check { files, answer, tilings, search, out } => {
                Run::with(search, &out.to, |run, output| match answer {
                    Some(answers) => answers::judge((run, output), &files, &answers, out.is_json()),
                    None => check(&tilings.family(), (run, output), read(&files), out.is_json()),
                })
            }
            Self::Hint(hint) => hint.run(),
            Self::Generate(generate) => generate.run(),
            Self::Render(render) => render.run(),
            Self::Export { files, to } => {
                let (number, puzzle) = read(&files).only("a cover problem")?;
                let encoding = Encoding::plain(&puzzle);
                export(
                    &to,
                    &format!("Su-domino-ku {number}: an option is a domino in a place"),
                    encoding.problem(),
                    &encoding.item_names(),
                )
            }
            Self::Compare { files, compare } => compare.solving(&PLAIN, read(&files)),
        }
    }
}
