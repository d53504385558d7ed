//! `dlx polyomino`.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand, ValueEnum};
use dlx_polyomino::{By, Encoding, Fault, Piece, Puzzle, Shape, Tiling};
use dlx_solver::text::ReadError;
use dlx_solver::{Count, Error, Solver, Stop, Watch};
use serde_json::{Value, json};

use crate::args::{Counting, Destination, Listing, Out, Search};
use crate::exit::Exit;
use crate::io::diagnostic;
use crate::io::input::Input;
use crate::puzzles::source::Source;
use crate::puzzles::{Family, Visit, count::count, export::export, solve::solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Print a tiling of the board
    #[command(after_help = "Example:\n  dlx polyomino solve --board examples/board.txt --pieces pentominoes")]
    Solve {
        #[command(flatten)]
        setup: Setup,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        distinct: Distinct,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out<SolveFormat>,
    },
    /// Print the number of tilings
    #[command(after_help = "Example:\n  dlx polyomino count --board 3x20 --pieces pentominoes --distinct")]
    Count {
        #[command(flatten)]
        setup: Setup,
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
    #[command(after_help = "Example:\n  dlx polyomino export --board 4x6 --pieces examples/pieces.txt")]
    Export {
        #[command(flatten)]
        setup: Setup,
        #[command(flatten)]
        to: Destination,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Setup {
    /// A rectangle such as 6x10, or a file with a picture: `#` for a cell, `.` for a hole
    #[arg(long, value_name = "RxC|FILE")]
    board: String,
    /// `pentominoes`, `tetrominoes`, or a file of pictures, each under a line `NAME [COPIES]`
    #[arg(long, value_name = "SET|FILE", default_value = "pentominoes")]
    pieces: String,
    /// Use this many copies of every piece: a number, a range such as 0-3, or `any`
    #[arg(long, value_parser = dlx_polyomino::parse_copies)]
    copies: Option<RangeInclusive<u32>>,
    /// Turn pieces, but never flip them over
    #[arg(long)]
    no_flip: bool,
}

#[derive(Args)]
pub struct Distinct {
    /// Take tilings that the board's symmetries turn into each other as one
    #[arg(long)]
    distinct: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SolveFormat {
    /// Letters, in colour on a terminal
    Text,
    /// A picture of one tiling
    Svg,
    /// JSON Lines
    Json,
}

fn read<T>(path: &str, parse: fn(Input) -> Result<T, ReadError<Fault>>, or_else: &str) -> Result<T> {
    let input = Input::open(Path::new(path)).with_context(|| format!("`{path}` is not {or_else}"))?;
    let origin = input.origin();
    parse(input).map_err(|error| diagnostic::located(&origin, error, None))
}

impl Setup {
    fn puzzle(&self) -> Result<Puzzle> {
        let rectangle = self
            .board
            .split_once(['x', 'X', '×'])
            .and_then(|(rows, columns)| rows.parse().ok().zip(columns.parse().ok()));
        let board = match rectangle {
            Some((rows, columns)) => Shape::rectangle(rows, columns)
                .with_context(|| format!("cannot make the board {}", self.board))?,
            None => read(&self.board, dlx_polyomino::parse_board, "a rectangle such as 6x10")?,
        };
        let pieces = match &*self.pieces {
            "pentominoes" => Piece::pentominoes(),
            "tetrominoes" => Piece::tetrominoes(),
            path => read(path, dlx_polyomino::parse_pieces, "`pentominoes` or `tetrominoes`")?,
        };
        let with_copies = |piece: Piece| self.copies.iter().cloned().fold(piece, Piece::with_copies);
        let puzzle = Puzzle::new(board, pieces.into_iter().map(with_copies));
        let (cells, (least, most)) = (puzzle.board().cells().len() as u64, puzzle.area().into_inner());
        if cells < least || cells > most {
            let cover = if cells < least { format!("at least {least}") } else { format!("at most {most}") };
            diagnostic::print(&diagnostic::warning(&format!(
                "the board has {cells} cells, but the pieces cover {cover}"
            )));
        }
        Ok(if self.no_flip { puzzle.without_flips() } else { puzzle })
    }
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        let by = |distinct: Distinct| if distinct.distinct { By::Symmetry } else { By::Tilings };
        match self {
            Self::Solve { setup, listing, distinct, search, out } => {
                Run::with(search, &out.to, |run, output| {
                    out.warn_of_extension();
                    let svg = out.format == SolveFormat::Svg;
                    if svg && listing.most() > 1 {
                        bail!(
                            "an SVG picture holds one tiling: leave out --all and --limit, and vary --seed for others"
                        );
                    }
                    let family = Polyominoes { by: by(distinct), svg, colour: output.takes_colour() };
                    solve(
                        &family,
                        (run, output),
                        Source::given(setup.puzzle()?),
                        &listing,
                        out.format == SolveFormat::Json,
                    )
                })
            }
            Self::Count { setup, counting, distinct, search, out } => {
                Run::with(search, &out.to, |run, output| {
                    let family = Polyominoes { by: by(distinct), svg: false, colour: false };
                    count(&family, (run, output), Source::given(setup.puzzle()?), &counting, out.is_json())
                })
            }
            Self::Export { setup, to } => {
                let encoding = encode(&setup.puzzle()?)?;
                export(
                    &to,
                    "Polyominoes: an option is a piece in a place",
                    encoding.problem(),
                    &encoding.item_names(),
                )
            }
        }
    }
}

fn encode(puzzle: &Puzzle) -> Result<Encoding> {
    Encoding::new(puzzle).ok().context(
        "the board is too large for these pieces: their placements could cover over 100 million cells in all",
    )
}

struct Polyominoes {
    by: By,
    svg: bool,
    colour: bool,
}

impl Family for Polyominoes {
    type Puzzle = Puzzle;
    type Encoding = Encoding;
    type Solution = Tiling;

    fn encode(&self, puzzle: &Puzzle, _: Option<Encoding>) -> Result<Encoding> {
        encode(puzzle)
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Tiling>, Error> {
        encoding.solve(solver)
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver, self.by)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Tiling>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, self.by, visit)
    }

    fn backtrack(&self, _: &Puzzle, _: &mut Watch, _: Visit<'_, Tiling>) -> Option<Result<(), Stop>> {
        None
    }

    fn verify(&self, puzzle: &Puzzle, tiling: &Tiling) -> Result<()> {
        Ok(puzzle.verify(tiling)?)
    }

    fn text(&self, puzzle: &Puzzle, tiling: &Tiling) -> String {
        if self.svg { tiling.svg(puzzle) } else { tiling.text(puzzle, self.colour) }
    }

    fn json(&self, puzzle: &Puzzle, tiling: &Tiling) -> Value {
        let pieces = tiling
            .placements()
            .iter()
            .map(|placed| json!({ "name": puzzle.pieces()[placed.piece].name(), "cells": placed.cells }));
        json!({ "pieces": pieces.collect::<Value>() })
    }
}
