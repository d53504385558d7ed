//! `dlx sudominoku`.

mod answers;
mod generate;
mod hint;
mod render;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use dlx_puzzles::{Outcome, Runner};
use sudominoku::family::Sudominoku;
use sudominoku::{By, Encoding, Fault, parse};

use crate::args::{Counting, Destination, Files, Listing, Out, Search};
use crate::puzzles::source::{self, Source};
use crate::puzzles::verbs::{Compare, Export, check, count, solve};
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

impl source::Fault for Fault {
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
            Self::Solve { files, listing, tilings, search, out } => {
                Run::with(&search, &out.to, &files.paths(), |run| {
                    let mut family = tilings.family();
                    (family.drawn, family.colour) =
                        (out.format == SolveFormat::Pretty, run.output.takes_colour());
                    solve(
                        &family,
                        run,
                        Source::read(&files, parse),
                        &listing,
                        out.format == SolveFormat::Json,
                    )
                })
            }
            Self::Count { files, counting, tilings, search, out } => {
                Run::with(&search, &out.to, &files.paths(), |run| {
                    count(&tilings.family(), run, Source::read(&files, parse), &counting, out.is_json())
                })
            }
            Self::Check { files, answer, tilings, search, out } => {
                let inputs: Vec<_> = files.paths().into_iter().chain(answer.as_deref()).collect();
                Run::with(&search, &out.to, &inputs, |run| match &answer {
                    Some(answers) => answers::judge(run, &files, answers, out.is_json()),
                    None => check(&tilings.family(), run, Source::read(&files, parse), out.is_json()),
                })
            }
            Self::Hint(hint) => hint.run(),
            Self::Generate(generate) => generate.run(),
            Self::Render(render) => render.run(),
            Self::Export { files, to } => {
                let (output, (number, puzzle)) =
                    (to.open(&files.paths())?, Source::read(&files, parse).only("a cover problem")?);
                let (encoding, comment) = (
                    Encoding::plain(&puzzle),
                    format!("Su-domino-ku {number}: an option is a domino in a place"),
                );
                Export { comment: &comment, problem: encoding.problem(), names: &encoding.item_names() }
                    .write(output)
            }
            Self::Compare { files, compare } => {
                let family = Sudominoku::default();
                compare.run(
                    &files.paths(),
                    Source::read(&files, parse),
                    |worker| Runner::new(&family, worker),
                    Runner::attempts,
                )
            }
        }
    }
}
