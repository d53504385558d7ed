//! `dlx queens`.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use dlx_puzzles::{Outcome, Runner};
use dlx_queens::family::{Queens, attempts};
use dlx_queens::{Encoding, Puzzle};

use crate::args::{Counting, Destination, Listing, Out, Search};
use crate::io::input::Input;
use crate::puzzles::source::Source;
use crate::puzzles::verbs::{Compare, Export, count, solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Draw a board with N queens that do not attack each other
    #[command(after_help = "Example:\n  dlx queens solve 8")]
    Solve {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Print the number of such boards
    #[command(after_help = "Example:\n  dlx queens count 12")]
    Count {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Print the cover problem, in the DLX text format
    #[command(after_help = "Example:\n  dlx queens export 8")]
    Export {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        to: Destination,
    },
    /// Time the engines, the textbook solver and (for small N) brute force, on every solution
    #[command(after_help = "Example:\n  dlx queens compare 7")]
    Compare {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        compare: Compare,
    },
}

#[derive(Args)]
pub struct Size {
    /// The number of queens, and of rows and columns: 1 to 1000; without it, it is read from standard input
    #[arg(value_name = "N", value_parser = puzzle)]
    puzzle: Option<Puzzle>,
}

fn puzzle(text: &str) -> Result<Puzzle> {
    Ok(Puzzle::new(text.trim().parse().unwrap_or(0))?)
}

impl Size {
    fn inputs(&self) -> Vec<&Path> {
        self.puzzle.is_none().then_some(Path::new("-")).into_iter().collect()
    }

    fn get(&self) -> Result<Puzzle> {
        let read = || puzzle(&io::read_to_string(Input::open(Path::new("-"))?.text.take(1 << 12))?);
        self.puzzle
            .map_or_else(|| read().context("expected N as an argument, or alone on standard input"), Ok)
    }
}

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        let family = &Queens::default();
        match self {
            Self::Solve { size, listing, search, out } => {
                Run::with(&search, &out.to, &size.inputs(), |run| {
                    solve(family, run, Source::given(size.get()?), &listing, out.is_json())
                })
            }
            Self::Count { size, counting, search, out } => {
                Run::with(&search, &out.to, &size.inputs(), |run| {
                    count(family, run, Source::given(size.get()?), &counting, out.is_json())
                })
            }
            Self::Export { size, to } => {
                let (output, puzzle) = (to.open(&size.inputs())?, size.get()?);
                let (encoding, comment) =
                    (Encoding::new(&puzzle), format!("{} queens: an option is a square", puzzle.size()));
                Export { comment: &comment, problem: encoding.problem(), names: &encoding.item_names() }
                    .write(output)
            }
            Self::Compare { size, compare } => compare.run(
                &size.inputs(),
                Source::given(size.get()?),
                |worker| Runner::new(family, worker),
                attempts,
            ),
        }
    }
}
