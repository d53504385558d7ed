//! `dlx queens`: N queens that do not attack each other. It is the shortest example of a puzzle's command.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use dlx_puzzles::Outcome;
use dlx_queens::family::{DistinctQueens, Queens};
use dlx_queens::{Completion, Puzzle, contenders};

use crate::args::{Counting, Distinct, Listing, Out, Search, SizeRange};
use crate::io::diagnostic;
use crate::io::input::Input;
use crate::puzzles::compare::{Compare, SizeMeasure};
use crate::puzzles::matrix::ExportMatrix;
use crate::puzzles::source::Source;
use crate::puzzles::verbs::{count, solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Draw a board with N queens that do not attack each other
    #[command(after_help = "Example:\n  dlx queens solve 8")]
    Solve {
        #[command(flatten)]
        start: StartingBoard,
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
        start: StartingBoard,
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
        start: StartingBoard,
        #[command(flatten)]
        export: ExportMatrix,
    },
    /// Time the engines, the textbook solver and (for small N) brute force, on every solution
    #[command(after_help = "Example:\n  dlx queens compare 7")]
    Compare {
        /// The number of queens, or a range such as 4..10; without it, it is read from standard input
        #[arg(value_name = "N|A..B", value_parser = SizeRange::parser(1..=1000))]
        sizes: Option<SizeRange>,
        #[command(flatten)]
        compare: Compare,
    },
}

#[derive(Args)]
pub struct BoardSize {
    /// The number of queens, and of rows and columns: 1 to 1000; without it, it is read from standard input
    #[arg(value_name = "N", value_parser = parse_size)]
    puzzle: Option<Puzzle>,
}

fn parse_size(text: &str) -> Result<Puzzle> {
    // What is no number gets the same error as 0, which gives the sizes that are allowed.
    let size = text.trim().parse().unwrap_or(0);
    Ok(Puzzle::new(size)?)
}

fn read_piped_size() -> Result<Puzzle> {
    const MOST_BYTES: u64 = 1 << 12;

    let input = Input::open(Path::new("-"))?;
    let text = io::read_to_string(input.text.take(MOST_BYTES))?;
    parse_size(&text)
}

impl BoardSize {
    fn inputs(&self) -> Vec<&Path> {
        match self.puzzle {
            Some(_) => Vec::new(),
            None => vec![Path::new("-")],
        }
    }

    fn get(&self) -> Result<Puzzle> {
        match self.puzzle {
            Some(puzzle) => Ok(puzzle),
            None => {
                read_piped_size().context("expected N as an argument, or alone on standard input")
            }
        }
    }
}

#[derive(Args)]
pub struct StartingBoard {
    #[command(flatten)]
    size: BoardSize,
    /// Complete this board: a picture with `Q` for the queens that are placed and `.` for the other squares; it gives N
    #[arg(long, value_name = "FILE")]
    given: Option<PathBuf>,
}

impl StartingBoard {
    fn inputs(&self) -> Vec<&Path> {
        match &self.given {
            Some(path) => vec![path],
            None => self.size.inputs(),
        }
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
                if distinct.distinct {
                    solve(classes, run, source, &listing, out.is_json())
                } else {
                    solve(family, run, source, &listing, out.is_json())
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
                if distinct.distinct {
                    count(classes, run, source, &counting, out.is_json())
                } else {
                    count(family, run, source, &counting, out.is_json())
                }
            }),
            Self::Export { start, export } => export.run(family, &start.inputs(), || start.get()),
            Self::Compare { sizes, compare } => compare_sizes(sizes, compare),
        }
    }
}

fn compare_sizes(sizes: Option<SizeRange>, mut compare: Compare) -> Result<Outcome> {
    let piped = BoardSize { puzzle: None };
    let mut inputs = Vec::new();
    let puzzles = match sizes {
        Some(sizes) => {
            if sizes.is_range {
                compare.by_size = true;
            }
            sizes.range.map(Puzzle::new).collect::<Result<_, _>>()?
        }
        None => {
            inputs = piped.inputs();
            vec![piped.get()?]
        }
    };

    let size = SizeMeasure {
        name: "queens",
        of: |puzzle: &Puzzle| puzzle.size(),
    };
    compare.run(&inputs, Source::listed(puzzles), size, |setup, _| {
        Ok(contenders(&|| setup.worker()))
    })
}
