//! `export` and `decode`: from a puzzle to its matrix, and from chosen rows back to a solution.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use dlx_puzzles::{Exportable, Matrix, Outcome, Record, Status};

use super::source::Source;
use crate::args::Destination;
use crate::io::diagnostic;
use crate::io::input::{Input, is_standard};
use crate::io::output::{BUFFER_BYTES, Output, json_line};

#[derive(Clone, Copy, ValueEnum)]
enum MatrixFormat {
    /// DLX text, under comments that explain its names
    Dlx,
    /// The matrix of zeros and ones, with a header and a label for each row
    Csv,
}

#[derive(Args)]
#[group(skip)]
pub struct ExportMatrix {
    /// What to write
    #[arg(long, value_enum, default_value = "dlx", help_heading = "Output")]
    format: MatrixFormat,
    #[command(flatten)]
    to: Destination,
}

impl ExportMatrix {
    /// `read` gives the puzzle, once the output is claimed.
    pub fn run<F: Exportable>(
        &self,
        family: &F,
        inputs: &[&Path],
        read: impl FnOnce() -> Result<F::Puzzle>,
    ) -> Result<Outcome> {
        let mut output = self.to.open(inputs)?;
        let matrix = Matrix::new(family, &read()?)?;

        let buffer = BufWriter::with_capacity(BUFFER_BYTES, &mut output);
        let written = match self.format {
            MatrixFormat::Dlx => matrix.write_dlx(buffer),
            MatrixFormat::Csv => matrix.write_csv(buffer),
        };
        match written {
            Ok(()) => {}
            Err(cause) if cause.kind() == ErrorKind::InvalidInput => {
                bail!("{cause}: use --format dlx")
            }
            Err(cause) => return Err(cause.into()),
        }
        output.commit()?;
        Ok(Outcome::Answered)
    }
}

#[derive(Args)]
pub struct ChosenRows {
    /// The rows that a solver chose from this puzzle's export, as `dlx cover solve` prints them in any format
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    rows: PathBuf,
}

impl ChosenRows {
    /// Claims the output of a run that reads its puzzle from `inputs`.
    pub fn open(&self, to: &Destination, inputs: &[&Path]) -> Result<Output> {
        let is_puzzle_piped = inputs.iter().copied().any(is_standard);
        ensure!(
            !(is_puzzle_piped && is_standard(&self.rows)),
            "the puzzle and the rows cannot both come from standard input"
        );
        let mut inputs = inputs.to_vec();
        inputs.push(&self.rows);
        to.open(&inputs)
    }

    /// Prints the solutions that the rows stand for, as `solve` does.
    pub fn decode<F: Exportable<Puzzle: Send>>(
        &self,
        family: &F,
        source: Source<'_, F::Puzzle>,
        mut output: Output,
        json: bool,
    ) -> Result<Outcome> {
        let (number, puzzle) = source.only("a matrix")?;
        let Input { origin, text } = Input::open(&self.rows)?;
        let text =
            io::read_to_string(text).with_context(|| format!("cannot read {}", origin.name))?;

        let solutions = match Matrix::new(family, &puzzle)?.decode(&text) {
            Ok(solutions) => solutions,
            Err(reason) => {
                diagnostic::print(&diagnostic::error(&anyhow!("{}: {reason}", origin.name)));
                if json {
                    let details = serde_json::json!({ "reason": reason.to_string() });
                    json_line(&mut output, &Record::new(number, Status::Wrong, details))?;
                }
                output.commit()?;
                return Ok(Outcome::No);
            }
        };

        for (at, solution) in solutions.iter().enumerate() {
            if json {
                let details = family.details(&puzzle, solution);
                json_line(&mut output, &Record::new(number, Status::Solved, details))?;
                continue;
            }
            if at == 0 && F::HEADINGS {
                writeln!(output, "Puzzle {number}")?;
            } else if at > 0 && family.is_block(&puzzle) {
                writeln!(output)?;
            }
            output.print(family.text(&puzzle, solution))?;
        }
        output.commit()?;
        Ok(Outcome::Answered)
    }
}
