//! The puzzles of `dlx sudoku`, and the rules that they are read under.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use dlx_solver::text::ReadError;
use dlx_sudoku::{Entry, Fault, Reading, Rules, RulesFault, Shape, Symbols};

use crate::args::Files;
use crate::io::diagnostic;
use crate::io::input::{self, Text};
use crate::puzzles::source::{self, Source};

#[derive(Args)]
pub struct Input {
    #[command(flatten)]
    pub files: Files,
    /// The rows and columns of a box, such as 2x3, where the file leaves that open
    #[arg(long = "box", value_name = "RxC", conflicts_with = "regions")]
    shape: Option<Shape>,
    /// The symbols of the digits, in order, such as KEYBOARDS
    #[arg(long, value_name = "TEXT")]
    symbols: Option<Symbols>,
    /// Each long diagonal holds each digit once too
    #[arg(long, help_heading = "Variants")]
    diagonal: bool,
    /// Jigsaw: a picture of the regions that take the place of the boxes, with a label for each cell
    #[arg(long, value_name = "FILE", help_heading = "Variants")]
    regions: Option<PathBuf>,
    /// Killer: lines such as `15 A1 A2 B1`, or a picture of labels and then `a=15`; cages that cover the grid need no puzzle
    #[arg(long, value_name = "FILE", help_heading = "Variants")]
    cages: Option<PathBuf>,
}

fn read<T>(path: &Path, parse: fn(Text) -> Result<T, ReadError<RulesFault>>) -> Result<T> {
    let input::Input { origin, text } = input::Input::open(path)?;
    parse(text).map_err(|error| diagnostic::located(&origin, error, None))
}

impl Input {
    pub fn paths(&self) -> Vec<&Path> {
        self.files
            .paths()
            .into_iter()
            .chain(self.regions.as_deref())
            .chain(self.cages.as_deref())
            .collect()
    }

    /// How grids are read, apart from the rules of a variant.
    pub fn plain_reading(&self) -> Reading {
        let mut reading = Reading::default();
        reading.shape = self.shape;
        reading.symbols = self.symbols;
        reading
    }

    pub fn source(&self) -> Result<Source<'static, Entry>> {
        let piped_cages = self.cages.as_deref().is_some_and(input::is_standard);
        let is_blank = self.cages.is_some()
            && self.files.files.is_empty()
            && (piped_cages || io::stdin().is_terminal());
        let piped = self
            .paths()
            .into_iter()
            .filter(|path| input::is_standard(path))
            .count()
            - usize::from(is_blank);
        let has_files = self.regions.is_some() || self.cages.is_some();
        ensure!(
            piped <= 1 || !has_files,
            "only one of the puzzles, the regions and the cages can come from standard input"
        );

        let mut rules = if self.diagonal {
            Rules::new().with_diagonals()
        } else {
            Rules::new()
        };
        if let Some(path) = &self.regions {
            rules = rules.with_regions(read(path, dlx_sudoku::parse_regions)?);
        }
        if let Some(path) = &self.cages {
            rules = rules.with_cages(read(path, dlx_sudoku::parse_cages)?);
        }
        let mut reading = self.plain_reading();
        reading.rules = (self.diagonal || has_files).then(|| Arc::new(rules));
        if is_blank && let Some(entry) = reading.parse(io::empty()).next() {
            return Ok(Source::given(entry.map_err(|error| match error {
                ReadError::Fault(_, fault) => anyhow::anyhow!("{fault}"),
                ReadError::Text(error) => error.into(),
            })?));
        }
        Ok(Source::read(&self.files, move |input| reading.parse(input)))
    }
}

impl source::Fault for Fault {
    const PROBLEM: &'static str = "sudoku";

    fn is_of_whole_file(&self) -> bool {
        *self == Self::Empty
    }

    fn help(&self) -> Option<&'static str> {
        matches!(self, Self::AmbiguousBoxes(..) | Self::AmbiguousSize)
            .then_some("give the rows and columns of a box, as in `--box 2x3`")
    }

    fn suggestion(&self) -> Option<&'static str> {
        match *self {
            Self::Symbol(_) => Some(
                "if the puzzle has symbols of its own, give them in order, as in `--symbols KEYBOARDS`",
            ),
            Self::Length(size @ 5..=25) if Shape::usual(size).is_none() => Some(
                "a grid of prime size has no boxes: for a jigsaw Sudoku, give `--regions FILE`",
            ),
            _ => None,
        }
    }
}
