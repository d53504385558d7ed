//! The puzzles of `dlx sudoku`, and the rules that they are read under.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use dlx_solver::text::ReadError;
use dlx_sudoku::{Entry, Fault, Reading, Rules, RulesFault, Shape, Symbols};

use crate::args::PuzzleFiles;
use crate::io::diagnostic;
use crate::io::input::{self, Input, Text};
use crate::puzzles::source::{ReaderFault, Source};

#[derive(Args)]
pub struct SudokuInput {
    #[command(flatten)]
    pub files: PuzzleFiles,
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

fn read_rules<T>(path: &Path, parse: fn(Text) -> Result<T, ReadError<RulesFault>>) -> Result<T> {
    let Input { origin, text } = Input::open(path)?;
    parse(text).map_err(|error| diagnostic::located(&origin, error, None))
}

impl SudokuInput {
    /// The files that it reads.
    pub fn paths(&self) -> Vec<&Path> {
        let mut paths = self.files.paths();
        if let Some(regions) = &self.regions {
            paths.push(regions);
        }
        if let Some(cages) = &self.cages {
            paths.push(cages);
        }
        paths
    }

    /// How grids are read, apart from the rules of a variant.
    pub fn plain_reading(&self) -> Reading {
        let mut reading = Reading::default();
        reading.shape = self.shape;
        reading.symbols = self.symbols;
        reading
    }

    pub fn source(&self) -> Result<Source<'static, Entry>> {
        let has_rule_files = self.regions.is_some() || self.cages.is_some();
        let is_blank = self.is_blank();
        let paths = self.paths();
        let mut piped = paths.iter().filter(|path| input::is_standard(path)).count();
        if is_blank {
            // Standard input is among the paths for the puzzles, but none is read from it.
            piped -= 1;
        }
        ensure!(
            piped <= 1 || !has_rule_files,
            "only one of the puzzles, the regions and the cages can come from standard input"
        );

        let mut reading = self.plain_reading();
        if self.diagonal || has_rule_files {
            reading.rules = Some(Arc::new(self.rules()?));
        }

        if is_blank && let Some(entry) = reading.parse(io::empty()).next() {
            return match entry {
                Ok(entry) => Ok(Source::given(entry)),
                Err(ReadError::Fault(_, fault)) => Err(anyhow::anyhow!("{fault}")),
                Err(ReadError::Text(error)) => Err(error.into()),
            };
        }
        Ok(Source::read(&self.files, move |input| reading.parse(input)))
    }

    /// Whether the cages are the whole puzzle: no file of puzzles is named, and none can be coming through a pipe.
    fn is_blank(&self) -> bool {
        let Some(cages) = &self.cages else {
            return false;
        };
        self.files.files.is_empty() && (input::is_standard(cages) || io::stdin().is_terminal())
    }

    /// The rules of the variant.
    fn rules(&self) -> Result<Rules> {
        let mut rules = Rules::new();
        if self.diagonal {
            rules = rules.with_diagonals();
        }
        if let Some(path) = &self.regions {
            rules = rules.with_regions(read_rules(path, dlx_sudoku::parse_regions)?);
        }
        if let Some(path) = &self.cages {
            rules = rules.with_cages(read_rules(path, dlx_sudoku::parse_cages)?);
        }
        Ok(rules)
    }
}

impl ReaderFault for Fault {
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
