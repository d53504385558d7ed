//! Loading a problem from a file or a job, with the user's assumptions and priorities.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use dlx_cover::{Error, Front, Request};
use dlx_jobs::{Checkpoint, Task};
use dlx_solver::format::Syntax;

use crate::io::input::Input;
use crate::io::{diagnostic, guess};

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct Source {
    /// The problem or job file; none, or `-`, is standard input
    #[arg(default_value = "-", hide_default_value = true)]
    pub file: PathBuf,
    /// The format of the file [default: told from its name and its first lines]
    #[arg(long, value_enum, value_name = "FORMAT")]
    input: Option<InputFormat>,
    /// Whether the first row of a matrix names its columns [default: inferred]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// The columns of a matrix that hold labels, by name or from 1, or `none` [default: inferred]
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    labels: Option<Vec<String>>,
    /// The column of a matrix that holds the costs, by name or from 1
    #[arg(long, value_name = "COLUMN")]
    costs: Option<String>,
    /// Cover each column of a matrix at least so often: a number, or the label of a row that has one for each
    #[arg(long, value_name = "X")]
    at_least: Option<String>,
    /// Cover each at most so often; with either of these, the other side is open
    #[arg(long, value_name = "X")]
    at_most: Option<String>,
    /// The cells of a matrix are whole numbers: how often the row covers the column
    #[arg(long)]
    amounts: bool,
    /// Make all soft bounds hard
    #[arg(long)]
    hard: bool,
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
    /// A labelled table of costs: each row is to get one column
    Assignment,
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
            Self::Orlib => Syntax::Orlib,
            Self::OrlibColumns => Syntax::OrlibColumns,
            Self::Mps => Syntax::Mps,
        }
    }
}

impl Source {
    fn request(&self) -> Request {
        let Self {
            file,
            input,
            header,
            labels,
            costs,
            at_least,
            at_most,
            amounts,
            hard,
            force,
            forbid,
            prefer,
            avoid,
        } = self.clone();
        let mut request = Request::new(Front::Command, &file);
        (request.force, request.forbid, request.prefer, request.avoid) = (force, forbid, prefer, avoid);
        request.hard = hard;
        let reading = &mut request.reading;
        reading.syntax = input.map(InputFormat::syntax).or(reading.syntax);
        (reading.at_least, reading.at_most, reading.amounts) = (at_least, at_most, amounts);
        reading.labels = labels.map(|labels| if labels == ["none"] { Vec::new() } else { labels });
        (reading.header, reading.costs) = (header, costs);
        request
    }

    pub fn load(&self, saved: Option<&Checkpoint>, takes_cases: bool) -> Result<Task> {
        let Input { origin, text } = Input::open(&self.file)?;
        let mut request = self.request();
        request.takes_cases = takes_cases;
        let (task, warnings) = request.open(text.whole(), saved).map_err(|error| match error {
            Error::Fault(error) => {
                let help = guess::other_command(&origin, "cover").or_else(|| Front::Command.advice(&error));
                diagnostic::located(&origin, error, help.as_deref())
            }
            Error::Io(_) | Error::Job(_) => {
                anyhow::Error::new(error).context(format!("cannot read {}", origin.name))
            }
            _ => error.into(),
        })?;
        warnings.iter().for_each(|warning| diagnostic::warn(&warning.in_file(&origin.name)));
        Ok(task)
    }
}
