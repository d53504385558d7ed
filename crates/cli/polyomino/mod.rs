//! `dlx polyomino`: tiling a board with pieces.

mod board;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use dlx_polyomino::By;
use dlx_polyomino::family::Polyominoes;
use dlx_puzzles::{Error, Outcome, Runner};

use self::board::BoardAndPieces;
use crate::args::{Counting, Listing, Out, Search};
use crate::explain::{Subject, explain};
use crate::puzzles::matrix::ExportMatrix;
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
        setup: BoardAndPieces,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        distinct: DistinctTilings,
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
        setup: BoardAndPieces,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        distinct: DistinctTilings,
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
        setup: BoardAndPieces,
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
        setup: BoardAndPieces,
        #[command(flatten)]
        export: ExportMatrix,
    },
}

#[derive(Args)]
pub struct DistinctTilings {
    /// Take tilings that the board's symmetries turn into each other as one
    #[arg(long)]
    distinct: bool,
}

impl DistinctTilings {
    fn family(&self) -> Polyominoes {
        let mut family = Polyominoes::default();
        family.by = if self.distinct {
            By::Symmetry
        } else {
            By::Tilings
        };
        family
    }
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

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Solve {
                setup,
                listing,
                distinct,
                search,
                out,
            } => Run::with(&search, &out.to, &setup.inputs(), |run| {
                out.warn_of_extension();
                let mut family = distinct.family();
                family.svg = out.format == SolveFormat::Svg;
                family.colour = run.output.takes_colour();
                ensure!(
                    !family.svg || listing.most() == 1,
                    "an SVG picture holds one tiling: leave out --all and --limit, and vary --seed for others"
                );
                let source = Source::given(setup.puzzle()?);
                let json = out.format == SolveFormat::Json;
                solve(&family, run, source, &listing, json)
            }),
            Self::Count {
                setup,
                counting,
                distinct,
                search,
                out,
            } => Run::with(&search, &out.to, &setup.inputs(), |run| {
                let source = Source::given(setup.puzzle()?);
                count(&distinct.family(), run, source, &counting, out.is_json())
            }),
            Self::Explain { setup, search, out } => {
                Run::with(&search, &out.to, &setup.inputs(), |run| {
                    explain_board(run, &setup, out.is_json())
                })
            }
            Self::Export { setup, export } => {
                export.run(&Polyominoes::default(), &setup.inputs(), || setup.puzzle())
            }
        }
    }
}

fn explain_board(run: &mut Run, setup: &BoardAndPieces, json: bool) -> Result<Outcome> {
    ensure!(!run.setup.textbook, Error::NoTextbook);
    let family = Polyominoes::default();
    let mut runner = Runner::new(&family, run.setup.worker());
    let (encoding, solver) = runner.encode(&setup.puzzle()?)?;

    let names = encoding.item_names();
    let subject = Subject {
        scope: encoding.problem().into(),
        item_name: &|item| &names[item.index()],
        argument_in_words: &|argument| encoding.argument_in_words(argument),
        items_in_words: &|diagnosis| encoding.items_in_words(diagnosis),
    };
    explain(&subject, solver, &mut run.output, json)
}
