//! `dlx alphabet`.

use std::io::Write;

use anyhow::{Context, Result, bail};
use clap::Subcommand;
use dlx_alphabet::{Fault, Path, Puzzle};
use dlx_solver::{Error, Stop, Watch};
use serde_json::json;

use crate::args::{EngineArg, Files, Out, Search};
use crate::exit::Exit;
use crate::io::output::{Output, json_line};
use crate::puzzles::compare::{Attempt, Compare};
use crate::puzzles::source::{self, Source};
use crate::puzzles::{Style, for_each_puzzle, record};
use crate::run::{Run, Worker};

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

type Method = (&'static str, fn(&Puzzle, &mut Watch) -> Result<Path, Stop>);
const TEXTBOOK: Method = ("backtrack", dlx_alphabet::backtrack::solve);
const PRUNED: Method = ("auto", Puzzle::solve);

fn search(worker: &mut Worker<'_>, (name, solve): Method, puzzle: &Puzzle) -> (Result<Path>, u64) {
    worker.next_puzzle();
    let (path, nodes) = worker.watched(name, |watch| solve(puzzle, watch));
    (path.map_err(|stop| Error::from(stop).into()), nodes)
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve { files, search, out, path } => Run::with(search, &out.to, |run, output| {
                solve((run, output), Source::read(&files, dlx_alphabet::parse), path, out.is_json())
            }),
            Self::Compare { files, compare } => {
                compare.run(Source::read(&files, dlx_alphabet::parse), |run| {
                    let mut worker = run.worker();
                    Box::new(move |puzzle| {
                        let judge = |path: Path| {
                            puzzle
                                .verify(&path)
                                .map(|()| (path.cells().len() as u64).into())
                                .context("an answer breaks the rules")
                        };
                        [TEXTBOOK, PRUNED]
                            .into_iter()
                            .map(|method| {
                                Ok((method.0, Attempt::of(|| search(&mut worker, method, puzzle), judge)?))
                            })
                            .collect()
                    })
                })
            }
        }
    }
}

fn solve(
    (run, output): (&Run, &mut Output),
    source: Source<'_, Puzzle>,
    show_path: bool,
    json: bool,
) -> Result<Exit> {
    let method = match run.engine() {
        EngineArg::Auto => PRUNED,
        EngineArg::Backtrack => TEXTBOOK,
        EngineArg::Links | EngineArg::Bits => {
            bail!("the letter path is not an exact cover: use --engine auto or backtrack")
        }
    };
    for_each_puzzle(
        (run, output),
        source,
        Style::Bare.or_json(json),
        || run.worker(),
        |worker, number, puzzle, page| {
            let path = search(worker, method, puzzle).0?;
            let cells = path.cells();
            let letters: String = cells.iter().filter_map(|&cell| puzzle.letter(cell)).collect();
            if json {
                json_line(
                    page,
                    &record(
                        number,
                        "solved",
                        json!({ "length": cells.len(), "letters": letters, "path": cells }),
                    ),
                )?;
            } else if show_path {
                let places: Vec<String> =
                    cells.iter().map(|(row, column)| format!("{},{}", row + 1, column + 1)).collect();
                writeln!(page, "{}\n{letters}\n{}", cells.len(), places.join(" "))?;
            } else {
                writeln!(page, "{}", cells.len())?;
            }
            Ok(Exit::Answered)
        },
    )
}
