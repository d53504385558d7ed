//! `dlx cover export`.

use std::io::{BufWriter, ErrorKind, Write};

use anyhow::{Result, anyhow, bail};
use clap::{Args, ValueEnum};
use dlx_cover::clash_in_words;
use dlx_puzzles::Outcome;
use dlx_solver::format::Target;

use super::cheapest::Worth;
use super::load::Source;
use crate::args::Destination;
use crate::io::diagnostic;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// DLX text
    Dlx,
    /// MPS, for integer solvers
    Mps,
    /// OPB, for pseudo-Boolean solvers
    Opb,
}

#[derive(Args)]
pub struct Export {
    /// What to write; in MPS and OPB, x1 is option 0
    #[arg(long, value_enum, default_value = "dlx")]
    format: Format,
    #[command(flatten)]
    worth: Worth,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    to: Destination,
}

impl Export {
    pub fn run(&self) -> Result<Outcome> {
        let mut output = self.to.open(&self.source.files())?;
        let mut task = self.source.load(None, false)?;
        let pricing = self.worth.pricing();
        let (_, warnings) = pricing.apply(&mut task.document)?;
        warnings
            .iter()
            .for_each(|warning| diagnostic::warn(&warning.text));
        // What is written has the soft bounds, so forced options may break them.
        task.document.relax();
        let (document, [part]) = (&task.document, &task.subproblems[..]) else {
            bail!(
                "this job has several subproblems, which no one file can say: export the problem that it was made from"
            );
        };
        task.scope()
            .validated()
            .map_err(dlx_solver::Error::from)
            .map_err(|error| {
                clash_in_words(document, &error).map_or(error.into(), anyhow::Error::msg)
            })?;
        let format = match self.format {
            Format::Dlx => Target::Dlx,
            Format::Mps => Target::Mps,
            Format::Opb => Target::Opb,
        };
        let mut export = document.export();
        export.assumptions = part.clone();
        export.is_maximised = pricing.is_maximising(document);
        let mut buffer = BufWriter::with_capacity(1 << 16, &mut output);
        match export.write(&mut buffer, format) {
            Err(cause) if cause.kind() == ErrorKind::InvalidInput => Err(anyhow!(
                "DLX text cannot say this problem, though --format mps or opb can: {cause}"
            )),
            written => Ok(written.and_then(|()| buffer.flush())?),
        }?;
        drop(buffer);
        output.commit().map(|()| Outcome::Answered)
    }
}
