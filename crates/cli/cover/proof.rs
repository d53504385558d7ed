//! The file of `--proof`. A run that times out still leaves a well-formed proof of what it has shown.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use dlx_puzzles::Outcome;
use dlx_solver::Error;

use super::print::LayoutArg;
use super::query::QueryArgs;
use crate::io::file;
use crate::io::output::Output;
use crate::signals;

/// The proof of a run that is stopped before it has read the problem. It concludes nothing.
const EMPTY: &str =
    "pseudo-Boolean proof version 3.0\noutput NONE;\nconclusion NONE;\nend pseudo-Boolean proof;\n";

#[derive(Args)]
pub struct Proof {
    /// Write a proof of the answer, which VeriPB can check against `export --format opb`
    #[arg(
        id = "proof",
        long,
        value_name = "FILE",
        conflicts_with = "limit",
        help_heading = "Output"
    )]
    path: Option<PathBuf>,
}

/// Where a verb gets the output for its proof, if there is to be one.
pub struct ProofFile {
    output: Option<Output>,
    is_begun: bool,
}

impl ProofFile {
    /// The output for the proof. From now on, the solver answers for what is in it.
    pub fn begin(&mut self) -> Option<&mut Output> {
        self.is_begun = true;
        self.output.as_mut()
    }
}

impl Proof {
    /// Runs a verb, which may read one more input. Its proof is put in place unless it fails or is interrupted.
    pub fn around(
        &self,
        query: &QueryArgs<LayoutArg>,
        input: Option<&Path>,
        verb: impl FnOnce(&mut ProofFile) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let mut file = ProofFile {
            output: self.open(query, input)?,
            is_begun: false,
        };

        let outcome = verb(&mut file);

        let is_whole = match &outcome {
            Ok(_) => true,
            Err(error) => matches!(error.downcast_ref(), Some(Error::Stopped(_))),
        };
        if is_whole
            && !signals::has_come()
            && let Some(mut output) = file.output
        {
            if !file.is_begun {
                output.print(EMPTY)?;
            }
            output.commit()?;
        }
        outcome
    }

    /// Claims the file, if a proof is wanted.
    fn open(&self, query: &QueryArgs<LayoutArg>, input: Option<&Path>) -> Result<Option<Output>> {
        let Some(path) = &self.path else {
            return Ok(None);
        };
        if let Some(output) = &query.out.to.output {
            ensure!(
                !file::is_same(output, path),
                "--proof and --output cannot both be {}",
                path.display()
            );
        }

        let mut inputs = query.inputs();
        if let Some(input) = input {
            inputs.push(input);
        }
        Output::open(Some(path), &inputs).map(Some)
    }
}
