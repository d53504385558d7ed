//! `dlx queens`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use dlx_puzzles::Outcome;
use dlx_queens::family::{DistinctQueens, Queens};
use dlx_queens::{Completion, Puzzle, contenders};

use crate::args::{Counting, Distinct, Listing, Out, Search, Sizes};
use crate::io::diagnostic;
use crate::io::input::Input;
use crate::puzzles::compare::{self, Compare};
use crate::puzzles::matrix::Export;
use crate::puzzles::source::Source;
use crate::puzzles::verbs::{count, solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Draw a board with N queens that do not attack each other
    #[command(after_help = "Example:\n  dlx queens solve 8")]
    Solve {
        #[command(flatten)]
        start: Start,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        distinct: Distinct,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Print the number of such boards
    #[command(after_help = "Example:\n  dlx queens count 12")]
    Count {
        #[command(flatten)]
        start: Start,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        distinct: Distinct,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Print the cover problem, in the DLX text format
    #[command(after_help = "Example:\n  dlx queens export 8")]
    Export {
        #[command(flatten)]
        start: Start,
        #[command(flatten)]
        export: Export,
    },
    /// Time the engines, the textbook solver and (for small N) brute force, on every solution
    #[command(after_help = "Example:\n  dlx queens compare 7")]
    Compare {
        /// The number of queens, or a range such as 4..10; without it, it is read from standard input
        #[arg(value_name = "N|A..B", value_parser = Sizes::parser(1..=1000))]
        sizes: Option<Sizes>,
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
        self.puzzle
            .is_none()
            .then_some(Path::new("-"))
            .into_iter()
            .collect()
    }

    fn get(&self) -> Result<Puzzle> {
        let read = || {
            puzzle(&io::read_to_string(
                Input::open(Path::new("-"))?.text.take(1 << 12),
            )?)
        };
        self.puzzle.map_or_else(
            || read().context("expected N as an argument, or alone on standard input"),
            Ok,
        )
    }
}

#[derive(Args)]
pub struct Start {
    #[command(flatten)]
    size: Size,
    /// Complete this board: a picture with `Q` for the queens that are placed and `.` for the other squares; it gives N
    #[arg(long, value_name = "FILE")]
    given: Option<PathBuf>,
}

impl Start {
    fn inputs(&self) -> Vec<&Path> {
        self.given
            .as_deref()
            .map_or_else(|| self.size.inputs(), |path| vec![path])
    }

    fn get(&self) -> Result<Completion> {
        let Some(path) = &self.given else {
            return self.size.get().map(Completion::from);
        };
        let Input { origin, text } = Input::open(path)?;
        let board =
            dlx_queens::parse(text).map_err(|error| diagnostic::located(&origin, error, None))?;
        let drawn = board.puzzle().size();
        let asked = self.size.puzzle.unwrap_or(board.puzzle()).size();
        ensure!(
            drawn == asked,
            "N is {asked}, but the board in {} is {drawn}x{drawn}",
            origin.name
        );
        Ok(board)
    }
}

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        let family = &Queens::default();
        let classes = &DistinctQueens::default();
        match self {
            Self::Solve {
                start,
                listing,
                distinct,
                search,
                out,
            } => Run::with(&search, &out.to, &start.inputs(), |run| {
                let source = Source::given(start.get()?);
                match distinct.distinct {
                    true => solve(classes, run, source, &listing, out.is_json()),
                    false => solve(family, run, source, &listing, out.is_json()),
                }
            }),
            Self::Count {
                start,
                counting,
                distinct,
                search,
                out,
            } => Run::with(&search, &out.to, &start.inputs(), |run| {
                let source = Source::given(start.get()?);
                match distinct.distinct {
                    true => count(classes, run, source, &counting, out.is_json()),
                    false => count(family, run, source, &counting, out.is_json()),
                }
            }),
            Self::Export { start, export } => export.run(family, &start.inputs(), || start.get()),
            Self::Compare { sizes, compare } => compare_sizes(sizes, compare),
        }
    }
}

fn compare_sizes(sizes: Option<Sizes>, mut compare: Compare) -> Result<Outcome> {
    let piped = Size { puzzle: None };
    let mut inputs = Vec::new();
    let puzzles = match sizes {
        Some(sizes) => {
            compare.by_size |= sizes.is_range;
            sizes.range.map(Puzzle::new).collect::<Result<_, _>>()?
        }
        None => {
            inputs = piped.inputs();
            vec![piped.get()?]
        }
    };
    let size = compare::Size {
        name: "queens",
        of: |puzzle: &Puzzle| puzzle.size(),
    };
    compare.run(&inputs, Source::listed(puzzles), size, |setup, _| {
        Ok(contenders(&|| setup.worker()))
    })
}
