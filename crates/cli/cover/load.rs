//! Loading a problem from a file or a job, with the user's assumptions and priorities.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use dlx_cover::{Error, Front, Request, SoftBounds};
use dlx_jobs::{Checkpoint, Task};
use dlx_solver::format::{self, Fault, Quota, Syntax};
use dlx_solver::text::ReadError;

use crate::io::input::{Input, Origin, is_standard};
use crate::io::{diagnostic, guess};

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct ProblemFile {
    /// The problem or job file; none, or `-`, is standard input
    #[arg(default_value = "-", hide_default_value = true)]
    pub file: PathBuf,
    /// The format of the file [default: told from its name and its first lines]
    #[arg(long, value_enum, value_name = "FORMAT")]
    input: Option<InputFormat>,
    /// Whether the first row of a table names its columns [default: inferred]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// The columns of a table that hold labels, by name or from 1, or `none` [default: inferred]
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    labels: Option<Vec<String>>,
    /// The column of a matrix or a list of pairs that holds the costs, by name or from 1
    #[arg(long, value_name = "COLUMN")]
    costs: Option<String>,
    /// The columns of a sheet of choices, best first [default: those headed like `1st choice`]
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    choices: Option<Vec<String>>,
    /// The rows of a table to leave out, by label or as `line:7`; `none` says that no other is in doubt
    #[arg(long, value_name = "LABEL,...", value_delimiter = ',')]
    skip_rows: Option<Vec<String>>,
    /// Cover each item of a table at least so often: a number, or the label of a row that has one for each
    #[arg(long, value_name = "X")]
    at_least: Option<String>,
    /// Cover each at most so often; with either of these, the other side is open
    #[arg(long, value_name = "X")]
    at_most: Option<String>,
    /// A table with a row for each item: its name and its most, or its name, its least and its most
    #[arg(long, value_name = "FILE")]
    bounds: Option<PathBuf>,
    /// The cells of a matrix are whole numbers: how often the row covers the column
    #[arg(long)]
    amounts: bool,
    /// Make all soft bounds hard, so that not even `cheapest` breaks one
    #[arg(long)]
    hard: bool,
    /// Let a solution break soft bounds, as only those of `cheapest` otherwise may
    #[arg(long, conflicts_with = "hard")]
    ignore_soft: bool,
    /// Keep only the solutions with this option: its number, from 0, or its label; may be repeated
    #[arg(long, value_name = "OPTION")]
    force: Vec<String>,
    /// Keep only the solutions without this option; may be repeated
    #[arg(long, value_name = "OPTION")]
    forbid: Vec<String>,
    /// Branch first on the items whose names start with this; may be repeated
    #[arg(long, value_name = "PREFIX")]
    prefer: Vec<String>,
    /// Branch last on the items whose names start with this; may be repeated
    #[arg(long, value_name = "PREFIX")]
    avoid: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    /// DLX text
    Dlx,
    /// A matrix of zeros and ones, or of amounts
    Csv,
    /// A row for each person, with a score under each thing; each is to get one thing
    Assignment,
    /// A row for each person, with the things that they want, best first
    Choices,
    /// A row for each person and thing that may go together, and perhaps a cost
    Pairs,
    /// The OR-Library's set covering, in which each row lists its columns
    Orlib,
    /// The same as in its `rail` files, in which each column lists its rows
    OrlibColumns,
    /// MPS, with binary variables
    Mps,
}

impl InputFormat {
    fn syntax(self) -> Syntax {
        match self {
            Self::Dlx => Syntax::Dlx,
            Self::Csv => Syntax::Matrix,
            Self::Assignment => Syntax::Assignment,
            Self::Choices => Syntax::Choices,
            Self::Pairs => Syntax::Pairs,
            Self::Orlib => Syntax::Orlib,
            Self::OrlibColumns => Syntax::OrlibColumns,
            Self::Mps => Syntax::Mps,
        }
    }
}

impl ProblemFile {
    /// The files that it reads.
    pub fn files(&self) -> Vec<&Path> {
        let mut files = vec![self.file.as_path()];
        if let Some(bounds) = &self.bounds {
            files.push(bounds);
        }
        files
    }

    fn request(&self) -> Result<Request> {
        let mut request = Request::new(Front::Command, &self.file);
        request.force.clone_from(&self.force);
        request.forbid.clone_from(&self.forbid);
        request.prefer.clone_from(&self.prefer);
        request.avoid.clone_from(&self.avoid);
        if self.hard {
            request.soft = SoftBounds::Hard;
        } else if self.ignore_soft {
            request.soft = SoftBounds::Ignored;
        }

        let reading = &mut request.reading;
        if let Some(input) = self.input {
            reading.syntax = Some(input.syntax());
        }
        reading.header = self.header;
        reading.labels = match &self.labels {
            Some(labels) if labels == &["none"] => Some(Vec::new()),
            labels => labels.clone(),
        };
        reading.costs.clone_from(&self.costs);
        reading.choices.clone_from(&self.choices);
        reading.skip_rows.clone_from(&self.skip_rows);
        reading.at_least.clone_from(&self.at_least);
        reading.at_most.clone_from(&self.at_most);
        if let Some(path) = &self.bounds {
            reading.bounds = Some(self.read_bounds(path)?);
        }
        reading.amounts = self.amounts;
        Ok(request)
    }

    fn read_bounds(&self, path: &Path) -> Result<Vec<Quota>> {
        ensure!(
            !(is_standard(path) && is_standard(&self.file)),
            "the problem and --bounds cannot both be standard input"
        );
        let Input { origin, text } = Input::open(path)?;
        format::read_bounds(text.whole()).map_err(|error| diagnostic::located(&origin, error, None))
    }

    /// Reads the problem or the job, and prints any warnings. A problem that a `saved` checkpoint belongs to is read as it was then.
    pub fn load(&self, saved: Option<&Checkpoint>, takes_cases: bool) -> Result<Task> {
        let mut request = self.request()?;
        request.takes_cases = takes_cases;
        let Input { origin, text } = Input::open(&self.file)?;
        let (task, warnings) = request
            .open(text.whole(), saved)
            .map_err(|error| in_file(&origin, error))?;
        for warning in &warnings {
            diagnostic::warn(&warning.in_file(&origin.name));
        }
        Ok(task)
    }
}

/// An error with the name of its file and, for a fault, with its line and any advice.
fn in_file(origin: &Origin, error: Error) -> anyhow::Error {
    match error {
        Error::Fault(fault) => {
            let help = help(origin, &fault);
            diagnostic::located(origin, fault, help.as_deref())
        }
        Error::Io(_) | Error::Job(_) => {
            anyhow::Error::new(error).context(format!("cannot read {}", origin.name))
        }
        _ => error.into(),
    }
}

/// Another command that the file seems to be for, or else the flags that may mend the fault.
fn help(origin: &Origin, fault: &ReadError<Fault>) -> Option<String> {
    // With these faults, the reader has already told what kind of file it is.
    let is_kind_known = matches!(
        fault,
        ReadError::Fault(_, Fault::Doubt(_) | Fault::Foreign(_))
    );
    if !is_kind_known && let Some(pointer) = guess::other_command(origin, "cover") {
        return Some(pointer);
    }
    Front::Command.advice(fault)
}
