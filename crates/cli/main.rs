//! The `dlx` command.
//!
//! Each problem has a module that declares its verbs. The puzzles share the verbs in [`puzzles`],
//! and everything reads and writes through [`io`].

mod alphabet;
mod args;
mod cover;
mod exit;
mod explain;
mod io;
mod polyomino;
mod puzzles;
mod queens;
mod run;
mod signals;
mod slips;
mod sudoku;
mod sudominoku;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use dlx_puzzles::Outcome;

use crate::io::output::Output;

/// Solve exact-cover problems, and the puzzles that are made of them
#[derive(Parser)]
#[command(name = "dlx", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  dlx sudominoku solve examples/puzzles.txt
  dlx cover count examples/rota.dlx
  dlx queens solve 8

Exit codes: 0 answered, 1 the answer is no, 2 bad input or usage, 3 timed out.";

// The subcommands are deferred, since building the flags of every problem would be a good part of a short run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Su-domino-ku: a Sudoku covered by nine single digits and the 36 dominoes
    #[command(
        subcommand,
        after_help = "Example:\n  dlx sudominoku solve examples/puzzles.txt"
    )]
    Sudominoku(sudominoku::Verb),
    /// Sudoku, from 4x4 to 25x25
    #[command(
        subcommand,
        after_help = "Example:\n  dlx sudoku solve examples/sudoku.txt"
    )]
    Sudoku(sudoku::Verb),
    /// Your own exact-cover problem, as DLX text, a spreadsheet or MPS
    #[command(
        subcommand,
        after_help = "Example:\n  dlx cover solve examples/rota.dlx"
    )]
    Cover(Box<cover::Verb>),
    /// N queens on a board of N by N squares
    #[command(subcommand, after_help = "Example:\n  dlx queens count 8")]
    Queens(queens::Verb),
    /// Tile a board with polyominoes
    #[command(
        subcommand,
        after_help = "Example:\n  dlx polyomino solve --board 6x10 --pieces pentominoes"
    )]
    Polyomino(polyomino::Verb),
    /// The longest path of distinct letters on a board
    #[command(
        subcommand,
        after_help = "Example:\n  dlx alphabet solve examples/letters.txt"
    )]
    Alphabet(alphabet::Verb),
    /// Print a script that completes `dlx` commands in a shell
    #[command(after_help = "Example:\n  dlx completions bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => slips::explain(error, &Cli::command()).exit(),
    };
    signals::install();
    let result = match cli.command {
        Command::Sudominoku(verb) => verb.run(),
        Command::Sudoku(verb) => verb.run(),
        Command::Cover(verb) => verb.run(),
        Command::Queens(verb) => verb.run(),
        Command::Polyomino(verb) => verb.run(),
        Command::Alphabet(verb) => verb.run(),
        Command::Completions { shell } => completions(shell),
    };
    exit::conclude(result)
}

fn completions(shell: clap_complete::Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "dlx", &mut script);
    Output::standard().write_all(&script)?;
    Ok(Outcome::Answered)
}
