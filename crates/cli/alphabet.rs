//! `dlx alphabet`.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::Subcommand;
use dlx_alphabet::{Fault, Puzzle, report};
use dlx_puzzles::{Outcome, Record, Status};

use crate::args::{EngineArg, Files, Out, Search};
use crate::io::output::json_line;
use crate::puzzles::answers::{Style, for_each_puzzle};
use crate::puzzles::compare::{Compare, Size};
use crate::puzzles::source::{self, Source};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Print the most cells that a path from the top left corner can visit without meeting a letter twice
    #[command(after_help = "Example:\n  dlx alphabet solve examples/letters.txt --path")]
    Solve {
        #[command(flatten)]
        files: Files,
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
        files: Files,
        #[command(flatten)]
        compare: Compare,
    },
}

impl source::Fault for Fault {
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
                    solve(
                        run,
                        Source::read(&files, dlx_alphabet::parse),
                        path,
                        out.is_json(),
                    )
                })
            }
            Self::Compare { files, compare } => compare.run(
                &files.paths(),
                Source::read(&files, dlx_alphabet::parse),
                Size {
                    name: "cells",
                    of: Puzzle::cell_count,
                },
                |setup, _| Ok(report::contenders(&|| setup.worker())),
            ),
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
        Style::Bare.or_json(json),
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
                writeln!(
                    page,
                    "{}\n{}\n{}",
                    longest.length,
                    longest.letters,
                    places.join(" ")
                )?;
            } else {
                writeln!(page, "{}", longest.length)?;
            }
            Ok(Outcome::Answered)
        },
    )
}
