//! The file of `--proof`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use dlx_puzzles::Outcome;
use dlx_solver::Error;

use super::print::Layout;
use super::query::Query;
use crate::io::file;
use crate::io::output::Output;
use crate::signals;

/// That of a run which is stopped before it has read the problem.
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
    pub fn begin(&mut self) -> Option<&mut Output> {
        self.is_begun = true;
        self.output.as_mut()
    }
}

impl Proof {
    /// Runs a verb, which may read one more input. Its proof is put in place unless it fails or is interrupted.
    pub fn around(
        &self,
        query: &Query<Layout>,
        input: Option<&Path>,
        verb: impl FnOnce(&mut ProofFile) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let open = |path: &PathBuf| {
            let is_shared = query
                .out
                .to
                .output
                .as_ref()
                .is_some_and(|output| file::is_same(output, path));
            ensure!(
                !is_shared,
                "--proof and --output cannot both be {}",
                path.display()
            );
            Output::open(
                Some(path),
                &Vec::from_iter(query.inputs().into_iter().chain(input)),
            )
        };
        let mut file = ProofFile {
            output: self.path.as_ref().map(open).transpose()?,
            is_begun: false,
        };
        let outcome = verb(&mut file);
        let is_whole = outcome
            .as_ref()
            .err()
            .is_none_or(|it| matches!(it.downcast_ref(), Some(Error::Stopped(_))));
        if let Some(mut output) = file.output.filter(|_| is_whole && !signals::has_come()) {
            if !file.is_begun {
                output.print(EMPTY)?;
            }
            output.commit()?;
        }
        outcome
    }
}
