//! `dlx polyomino`.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use dlx_polyomino::family::Polyominoes;
use dlx_polyomino::{By, Fault, Piece, Puzzle, Shape};
use dlx_puzzles::{Error, Family, Outcome, Runner};
use dlx_solver::Limits;
use dlx_solver::text::ReadError;

use crate::args::{Counting, Destination, Listing, Out, Search};
use crate::explain::{Subject, explain};
use crate::io::diagnostic;
use crate::io::input::{Input, Text};
use crate::puzzles::source::Source;
use crate::puzzles::verbs::{Export, count, solve};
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
    /// Say why the board cannot be tiled, with the argument drawn on it
    #[command(
        after_help = "Example:\n  dlx polyomino explain --board examples/board.txt --pieces pentominoes"
    )]
    Explain {
        #[command(flatten)]
        setup: Setup,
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

fn read<T>(path: &str, parse: fn(Text) -> Result<T, ReadError<Fault>>, or_else: &str) -> Result<T> {
    let Input { origin, text } =
        Input::open(Path::new(path)).with_context(|| format!("`{path}` is not {or_else}"))?;
    parse(text).map_err(|error| diagnostic::located(&origin, error, None))
}

impl Setup {
    fn rectangle(&self) -> Option<(usize, usize)> {
        self.board
            .split_once(['x', 'X', '×'])
            .and_then(|(rows, columns)| rows.parse().ok().zip(columns.parse().ok()))
    }

    fn inputs(&self) -> Vec<&Path> {
        let files = [
            (&self.board, self.rectangle().is_none()),
            (&self.pieces, !["pentominoes", "tetrominoes"].contains(&&*self.pieces)),
        ];
        files.into_iter().filter_map(|(path, is_file)| is_file.then_some(Path::new(path))).collect()
    }

    fn puzzle(&self) -> Result<Puzzle> {
        let board = match self.rectangle() {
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
            diagnostic::warn(&format!("the board has {cells} cells, but the pieces cover {cover}"));
        }
        Ok(if self.no_flip { puzzle.without_flips() } else { puzzle })
    }
}

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        let (mut family, by) =
            (
                Polyominoes::default(),
                |distinct: Distinct| if distinct.distinct { By::Symmetry } else { By::Tilings },
            );
        match self {
            Self::Solve { setup, listing, distinct, search, out } => {
                Run::with(&search, &out.to, &setup.inputs(), |run| {
                    out.warn_of_extension();
                    (family.by, family.svg, family.colour) =
                        (by(distinct), out.format == SolveFormat::Svg, run.output.takes_colour());
                    ensure!(
                        !family.svg || listing.most() == 1,
                        "an SVG picture holds one tiling: leave out --all and --limit, and vary --seed for others"
                    );
                    solve(
                        &family,
                        run,
                        Source::given(setup.puzzle()?),
                        &listing,
                        out.format == SolveFormat::Json,
                    )
                })
            }
            Self::Count { setup, counting, distinct, search, out } => {
                Run::with(&search, &out.to, &setup.inputs(), |run| {
                    family.by = by(distinct);
                    count(&family, run, Source::given(setup.puzzle()?), &counting, out.is_json())
                })
            }
            Self::Explain { setup, search, out } => Run::with(&search, &out.to, &setup.inputs(), |run| {
                ensure!(!run.setup.textbook, Error::NoTextbook);
                let mut runner = Runner::new(&family, run.setup.worker());
                let (encoding, solver) = runner.encode(&setup.puzzle()?)?;
                let names = encoding.item_names();
                let subject = Subject {
                    scope: encoding.problem().into(),
                    name: &|item| &names[item.index()],
                    argument: &|argument| encoding.argument_in_words(argument),
                    items: &|diagnosis| encoding.items_in_words(diagnosis),
                };
                explain(&subject, solver, &mut run.output, out.is_json())
            }),
            Self::Export { setup, to } => {
                let (output, encoding) =
                    (to.open(&setup.inputs())?, family.encode(&setup.puzzle()?, None, &Limits::new())?);
                Export {
                    comment: "Polyominoes: an option is a piece in a place",
                    problem: encoding.problem(),
                    names: &encoding.item_names(),
                }
                .write(output)
            }
        }
    }
}
