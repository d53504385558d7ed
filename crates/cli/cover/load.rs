//! Loading a problem from DLX text, a matrix or a job, with the user's assumptions and priorities.

use std::io::{BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use dlx_jobs::{Checkpoint, Task};
use dlx_puzzles::cover::printable;
use dlx_solver::format::{Document, Fault, Reading, Syntax};
use dlx_solver::text::ReadError;
use dlx_solver::{Error, OptionId, Subproblem};

use crate::io::diagnostic::{self, warn};
use crate::io::guess;
use crate::io::input::{HEAD, Input, Origin};

/// How many items or options a warning names before it gives just their number.
const NAMED: usize = 10;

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
    /// A matrix of zeros and ones
    Csv,
}

impl Source {
    /// A problem that a `saved` checkpoint belongs to is read as it was then.
    pub fn load(&self, saved: Option<&Checkpoint>) -> Result<Task> {
        let Input { origin, text } = Input::open(&self.file)?;
        let mut rest = text.whole();
        let (mut text, cannot_read) = (Vec::new(), || format!("cannot read {}", origin.name));
        rest.by_ref().take(HEAD as u64).read_to_end(&mut text).with_context(cannot_read)?;
        let is_job = Task::is_stored(&String::from_utf8_lossy(&text));
        if is_job || saved.is_some() && !text.contains(&0) {
            rest.read_to_end(&mut text).with_context(cannot_read)?;
        }
        let mut task = if is_job {
            ensure!(
                self.force.is_empty() && self.forbid.is_empty(),
                "a job takes no --force or --forbid, since its result must answer its whole part: give them to `split`"
            );
            ensure!(
                self.header.is_none() && self.labels.is_none() && self.costs.is_none(),
                "a job is read as it was when it was made: give --header, --labels and --costs to `split`"
            );
            Task::from_job(&text).with_context(cannot_read)?
        } else {
            self.read(&text, rest, &origin, saved)?
        };
        task.prefer.extend_from_slice(&self.prefer);
        task.avoid.extend_from_slice(&self.avoid);
        task.prioritise().iter().for_each(|prefix| warn(&format!("no item's name starts with `{prefix}`")));
        Ok(task)
    }

    fn read(
        &self,
        start: &[u8],
        rest: impl BufRead,
        origin: &Origin,
        saved: Option<&Checkpoint>,
    ) -> Result<Task> {
        let mut reading = Reading::of_path(&self.file);
        reading.syntax = self
            .input
            .map(|format| if matches!(format, InputFormat::Csv) { Syntax::Matrix } else { Syntax::Dlx })
            .or(reading.syntax);
        reading.labels =
            self.labels.clone().map(|labels| if labels == ["none"] { Vec::new() } else { labels });
        (reading.header, reading.costs) = (self.header, self.costs.clone());
        let fresh = reading.read(start.chain(rest));
        let saved = saved.filter(|saved| !fresh.as_ref().is_ok_and(|document| saved.is_of(document)));
        let document = match saved.and_then(|saved| saved.reread(&String::from_utf8_lossy(start), &reading)) {
            Some((earlier, _)) => {
                warn(&format!(
                    "{}: it is read as it was when the checkpoint was made, which is not how a fresh run reads it",
                    origin.name
                ));
                earlier
            }
            None => fresh.map_err(|error| located(error, origin))?,
        };
        warn_of_slips(&document, &origin.name);
        let part = Subproblem::new()
            .force(options(&document, &self.force)?)
            .forbid(options(&document, &self.forbid)?);
        let mut task = Task::new(document, reading, String::new());
        task.subproblems = vec![part];
        Ok(task)
    }
}

fn located(error: ReadError<Fault>, origin: &Origin) -> anyhow::Error {
    let help = guess::other_command(origin, "cover").or_else(|| match &error {
        ReadError::Fault(_, Fault::BlankColumn(column)) => Some(format!("`--labels {column}` leaves it out, and `--labels none` makes it an item")),
        ReadError::Fault(_, Fault::UnnamedColumn(_)) => Some("name every column that is no item with --labels, as in `--labels 1,2`".to_owned()),
        ReadError::Fault(_, Fault::Cell) => Some("name a column of costs with --costs, and those of labels with --labels; --header says whether the first row is one".to_owned()),
        _ => None,
    });
    diagnostic::located(origin, error, help.as_deref())
}

/// Commas part several options, unless they are in a label.
fn options(document: &Document, values: &[String]) -> Result<Vec<OptionId>> {
    let (mut options, mut warnings) = (Vec::new(), Vec::new());
    for value in values {
        let is_list = value.contains(',')
            && (value.split(',').all(|piece| piece.trim().parse::<u64>().is_ok())
                || document.find_option(value, &mut Vec::new()).is_err());
        for name in value.split(|c| is_list && c == ',') {
            options.push(document.find_option(name, &mut warnings)?);
        }
    }
    warnings.iter().for_each(|warning| warn(warning));
    Ok(options)
}

fn warn_of_slips(document: &Document, file: &str) {
    document.warnings().iter().for_each(|warning| warn(&format!("{file}: {warning}")));
    let (bare, idle) = (document.problem().uncoverable_items(), document.problem().unchoosable_options());
    for &item in bare.iter().take(NAMED) {
        warn(&format!(
            "{file}: no option covers the primary item `{}`, so there is no solution",
            document.item_name(item)
        ));
    }
    for &option in idle.iter().take(NAMED) {
        warn(&format!(
            "{file}:{}: option {option} has no primary item, so it is never chosen",
            document.option_line(option)
        ));
    }
    for (count, what) in
        [(bare.len(), "items that no option covers"), (idle.len(), "options with no primary item")]
    {
        if count > NAMED {
            warn(&format!("{file}: there are {} more {what}", count - NAMED));
        }
    }
}

/// An error of the solver, in the words of the file.
pub fn worded(document: &Document, error: anyhow::Error) -> anyhow::Error {
    let Some(Error::Clash { options, item, .. }) = error.downcast_ref() else { return error };
    let named: Vec<String> = options
        .iter()
        .map(|&option| format!("{option} (`{}`)", printable(document.option_text(option))))
        .collect();
    anyhow!("the forced options {} clash on the item `{}`", named.join(" and "), document.item_name(*item))
}
