//! `dlx cover export`: a problem, with the user's assumptions, as a file for another solver.

use std::io::{BufWriter, ErrorKind, Write};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use dlx_puzzles::Outcome;
use dlx_solver::format::{self, Target};

use super::cheapest::Worth;
use super::load::ProblemFile;
use super::query::with_clash_in_words;
use crate::args::Destination;
use crate::io::diagnostic;
use crate::io::output::{BUFFER_BYTES, Output};

#[derive(Clone, Copy, ValueEnum)]
enum ExportFormat {
    /// DLX text
    Dlx,
    /// MPS, for integer solvers
    Mps,
    /// OPB, for pseudo-Boolean solvers
    Opb,
}

impl From<ExportFormat> for Target {
    fn from(format: ExportFormat) -> Self {
        match format {
            ExportFormat::Dlx => Self::Dlx,
            ExportFormat::Mps => Self::Mps,
            ExportFormat::Opb => Self::Opb,
        }
    }
}

#[derive(Args)]
pub struct ExportProblem {
    /// What to write; in MPS and OPB, x1 is option 0
    #[arg(long, value_enum, default_value = "dlx")]
    format: ExportFormat,
    #[command(flatten)]
    worth: Worth,
    #[command(flatten)]
    source: ProblemFile,
    #[command(flatten)]
    to: Destination,
}

impl ExportProblem {
    pub fn run(&self) -> Result<Outcome> {
        let mut output = self.to.open(&self.source.files())?;
        let mut task = self.source.load(None, false)?;
        let pricing = self.worth.pricing();
        let (_, warnings) = pricing.apply(&mut task.document)?;
        for warning in &warnings {
            diagnostic::warn(&warning.text);
        }

        // What is written has the soft bounds, so forced options may break them.
        task.document.relax();
        let document = &task.document;
        let [part] = &task.subproblems[..] else {
            bail!(
                "this job has several subproblems, which no one file can say: export the problem that it was made from"
            );
        };
        if let Err(error) = task.scope().validated() {
            let error = dlx_solver::Error::from(error);
            return Err(with_clash_in_words(document, error.into()));
        }

        let mut export = document.export();
        export.assumptions = part.clone();
        export.is_maximised = pricing.is_maximising(document);
        write(&export, self.format.into(), &mut output)?;
        output.commit()?;
        Ok(Outcome::Answered)
    }
}

fn write(export: &format::Export<'_>, target: Target, output: &mut Output) -> Result<()> {
    let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, output);
    match export.write(&mut buffer, target) {
        Ok(()) => Ok(buffer.flush()?),
        Err(cause) if cause.kind() == ErrorKind::InvalidInput => {
            bail!("DLX text cannot say this problem, though --format mps or opb can: {cause}")
        }
        Err(cause) => Err(cause.into()),
    }
}
