//! `dlx alphabet`: the longest path of distinct letters. It is the one puzzle that is no exact cover.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::Subcommand;
use dlx_alphabet::{Fault, Puzzle, report};
use dlx_puzzles::{Outcome, Record, Status};

use crate::args::{EngineArg, Out, PuzzleFiles, Search};
use crate::io::output::json_line;
use crate::puzzles::answers::{StatusStyle, for_each_puzzle};
use crate::puzzles::compare::{Compare, SizeMeasure};
use crate::puzzles::source::{ReaderFault, Source};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Print the most cells that a path from the top left corner can visit without meeting a letter twice
    #[command(after_help = "Example:\n  dlx alphabet solve examples/letters.txt --path")]
    Solve {
        #[command(flatten)]
        files: PuzzleFiles,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
        /// Show the path too: its letters, then the row and column of each cell, from 1
        #[arg(long)]
        path: bool,
    },
    /// Time the pruned search and the textbook one on the same boards
    #[command(after_help = "Example:\n  dlx alphabet compare examples/letters.txt")]
    Compare {
        #[command(flatten)]
        files: PuzzleFiles,
        #[command(flatten)]
        compare: Compare,
    },
}

impl ReaderFault for Fault {
    const PROBLEM: &'static str = "alphabet";

    fn is_of_whole_file(&self) -> bool {
        *self == Self::Empty
    }
}

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Solve {
                files,
                search,
                out,
                path,
            } => {
                ensure!(
                    matches!(search.engine, EngineArg::Auto | EngineArg::Backtrack),
                    "the letter path is not an exact cover: use --engine auto or backtrack"
                );
                Run::with(&search, &out.to, &files.paths(), |run| {
                    let source = Source::read(&files, dlx_alphabet::parse);
                    solve(run, source, path, out.is_json())
                })
            }
            Self::Compare { files, compare } => {
                let source = Source::read(&files, dlx_alphabet::parse);
                let size = SizeMeasure {
                    name: "cells",
                    of: Puzzle::cell_count,
                };
                compare.run(&files.paths(), source, size, |setup, _| {
                    Ok(report::contenders(&|| setup.worker()))
                })
            }
        }
    }
}

fn solve(
    run: &mut Run,
    source: Source<'_, Puzzle>,
    show_path: bool,
    json: bool,
) -> Result<Outcome> {
    let textbook = run.setup.textbook;
    for_each_puzzle(
        run,
        source,
        StatusStyle::Bare.or_json(json),
        |worker| worker,
        |worker, number, puzzle, page| {
            let longest = report::longest(worker, textbook, puzzle)?;
            if json {
                json_line(page, &Record::new(number, Status::Solved, longest))?;
            } else if show_path {
                let places: Vec<String> = longest
                    .path
                    .iter()
                    .map(|(row, column)| format!("{},{}", row + 1, column + 1))
                    .collect();
                writeln!(page, "{}", longest.length)?;
                writeln!(page, "{}", longest.letters)?;
                writeln!(page, "{}", places.join(" "))?;
            } else {
                writeln!(page, "{}", longest.length)?;
            }
            Ok(Outcome::Answered)
        },
    )
}
