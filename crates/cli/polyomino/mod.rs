//! `dlx polyomino`.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use dlx_polyomino::family::Polyominoes;
use dlx_polyomino::{By, Fault, Piece, Point, Puzzle, Shape, Turning};
use dlx_puzzles::{Error, Outcome, Runner};
use dlx_solver::text::ReadError;

use crate::args::{Counting, Listing, Out, Search};
use crate::explain::{Subject, explain};
use crate::io::diagnostic;
use crate::io::input::{Input, Text};
use crate::puzzles::matrix::Export;
use crate::puzzles::source::Source;
use crate::puzzles::verbs::{count, solve};
use crate::run::Run;

#[derive(Subcommand)]
pub enum Verb {
    /// Print a tiling of the board
    #[command(
        after_help = "Example:\n  dlx polyomino solve --board examples/board.txt --pieces pentominoes"
    )]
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
    #[command(
        after_help = "Example:\n  dlx polyomino count --board 3x20 --pieces pentominoes --distinct"
    )]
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
    /// Print the cover problem: as DLX text, or as a matrix of zeros and ones
    #[command(
        after_help = "Example:\n  dlx polyomino export --board 4x6 --pieces examples/pieces.txt"
    )]
    Export {
        #[command(flatten)]
        setup: Setup,
        #[command(flatten)]
        export: Export,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Setup {
    /// A rectangle such as 6x10, a box such as 3x4x5, or a file with a picture: `#` for a cell, `.` for a hole, a letter for a laid piece
    #[arg(long, value_name = "RxC[xL]|FILE")]
    board: String,
    /// `pentominoes`, `tetrominoes`, `soma`, or a file of pictures, each under a line `NAME [COPIES]`
    #[arg(long, value_name = "SET|FILE", default_value = "pentominoes")]
    pieces: String,
    /// Use this many copies of every piece: a number, a range such as 0-3, or `any`
    #[arg(long, value_parser = dlx_polyomino::parse_copies)]
    copies: Option<RangeInclusive<u32>>,
    /// Turn pieces, but never flip them over; for flat boards
    #[arg(long)]
    no_flip: bool,
    /// Lay pieces as they are drawn, neither turned nor flipped
    #[arg(long)]
    no_turn: bool,
    /// Let any cell stay empty
    #[arg(long)]
    gaps: bool,
    /// Keep this cell empty; rows, columns and layers count from 1; may be repeated
    #[arg(long, value_name = "ROW,COLUMN[,LAYER]", value_parser = place)]
    leave: Vec<Place>,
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

fn read<T>(
    path: &str,
    parse: impl FnOnce(Text) -> Result<T, ReadError<Fault>>,
    or_else: &str,
) -> Result<T> {
    let Input { origin, text } =
        Input::open(Path::new(path)).with_context(|| format!("`{path}` is not {or_else}"))?;
    parse(text).map_err(|error| diagnostic::located(&origin, error, None))
}

/// A cell as it was typed, and whether that named its layer.
#[derive(Clone, Copy)]
struct Place(Point, bool);

fn place(text: &str) -> Result<Place, &'static str> {
    let numbers = text
        .split(',')
        .map(|number| number.trim().parse::<usize>().ok()?.checked_sub(1));
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[row, column]) => Ok(Place([0, row, column], false)),
        Some(&[row, column, layer]) => Ok(Place([layer, row, column], true)),
        _ => Err("expected a row and a column, counted from 1, such as 2,5"),
    }
}

impl Setup {
    /// The rows, columns and layers of the board, unless it is a file.
    fn sides(&self) -> Option<[usize; 3]> {
        match *self
            .board
            .split(['x', 'X', '×'])
            .map(|side| side.parse().ok())
            .collect::<Option<Vec<_>>>()?
        {
            [rows, columns] => Some([rows, columns, 1]),
            [rows, columns, layers] => Some([rows, columns, layers]),
            _ => None,
        }
    }

    /// The pieces, unless they are a file.
    fn set(&self) -> Option<Vec<Piece>> {
        match &*self.pieces {
            "pentominoes" => Some(Piece::pentominoes()),
            "tetrominoes" => Some(Piece::tetrominoes()),
            "soma" => Some(Piece::soma()),
            _ => None,
        }
    }

    fn inputs(&self) -> Vec<&Path> {
        let files = [
            (&self.board, self.sides().is_none()),
            (&self.pieces, self.set().is_none()),
        ];
        files
            .into_iter()
            .filter_map(|(path, is_file)| is_file.then_some(Path::new(path)))
            .collect()
    }

    fn puzzle(&self) -> Result<Puzzle> {
        let from_file = || {
            read(
                &self.pieces,
                dlx_polyomino::parse_pieces,
                "`pentominoes`, `tetrominoes` or `soma`",
            )
        };
        let with_copies =
            |piece: Piece| self.copies.iter().cloned().fold(piece, Piece::with_copies);
        let pieces = self
            .set()
            .map_or_else(from_file, Ok)?
            .into_iter()
            .map(with_copies);
        let turning = match (self.no_turn, self.no_flip) {
            (true, _) => Turning::Never,
            (false, true) => Turning::WithoutFlips,
            (false, false) => Turning::Freely,
        };
        let mut puzzle = match self.sides() {
            Some([rows, columns, layers]) => {
                let board = Shape::cuboid(rows, columns, layers)
                    .with_context(|| format!("cannot make the board {}", self.board))?;
                Puzzle::new(board, pieces).with_turning(turning)
            }
            None => read(
                &self.board,
                |text| dlx_polyomino::parse_puzzle(text, pieces, turning),
                "a rectangle such as 6x10",
            )?,
        };
        let is_flat = puzzle.board().layers() == 1;
        ensure!(
            is_flat || !self.no_flip,
            "--no-flip is for flat boards: in a box, a flip is one of the ways to turn a piece"
        );
        for &Place(point, has_layer) in &self.leave {
            ensure!(
                is_flat || has_layer,
                "the board has layers, so --leave takes ROW,COLUMN,LAYER"
            );
            let layer = if has_layer {
                format!(" in layer {}", point[0] + 1)
            } else {
                String::new()
            };
            puzzle = puzzle
                .leaving(point)
                .with_context(|| format!("cannot leave this cell empty{layer}"))?;
        }
        let is_solid = |shape: &Shape| shape.layers().min(shape.size().0).min(shape.size().1) > 1;
        if let Some(piece) = puzzle
            .pieces()
            .iter()
            .find(|piece| is_flat && is_solid(piece.shape()))
        {
            diagnostic::warn(&format!(
                "the piece `{}` is solid, so it fits nowhere on a flat board",
                piece.name().escape_debug()
            ));
        }
        let puzzle = if self.gaps {
            puzzle.with_gaps()
        } else {
            puzzle
        };
        let (needed, cells) = puzzle.room().into_inner();
        let (least, most) = puzzle.area().into_inner();
        if cells < least {
            diagnostic::warn(&format!(
                "the board has {cells} cells to cover, but the pieces cover at least {least}"
            ));
        } else if needed > most {
            diagnostic::warn(&format!(
                "the board has {cells} cells to cover, but the pieces cover at most {most}; --gaps lets cells stay empty"
            ));
        }
        Ok(puzzle)
    }
}

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        let mut family = Polyominoes::default();
        let by = |distinct: Distinct| {
            if distinct.distinct {
                By::Symmetry
            } else {
                By::Tilings
            }
        };
        match self {
            Self::Solve {
                setup,
                listing,
                distinct,
                search,
                out,
            } => Run::with(&search, &out.to, &setup.inputs(), |run| {
                out.warn_of_extension();
                family.by = by(distinct);
                family.svg = out.format == SolveFormat::Svg;
                family.colour = run.output.takes_colour();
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
            }),
            Self::Count {
                setup,
                counting,
                distinct,
                search,
                out,
            } => Run::with(&search, &out.to, &setup.inputs(), |run| {
                family.by = by(distinct);
                count(
                    &family,
                    run,
                    Source::given(setup.puzzle()?),
                    &counting,
                    out.is_json(),
                )
            }),
            Self::Explain { setup, search, out } => {
                Run::with(&search, &out.to, &setup.inputs(), |run| {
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
                })
            }
            Self::Export { setup, export } => {
                export.run(&family, &setup.inputs(), || setup.puzzle())
            }
        }
    }
}
