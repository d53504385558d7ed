//! Loading a problem from DLX text, a matrix or a job, with the user's assumptions and priorities.

use std::io::{BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum};
use dlx_solver::format::{self, Document};
use dlx_solver::{Error, OptionId, Priority, Scope, Subproblem};
use serde::{Deserialize, Serialize};

use super::stored::{self, Job, Part, Stored};
use crate::io::diagnostic;
use crate::io::input::{Input, Origin};

/// How many items or options a warning names before it gives just their number.
const NAMED: usize = 10;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Source {
    /// The problem or job file; none, or `-`, is standard input
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// The format of the file [default: told from its name and its first lines]
    #[arg(long, value_enum, value_name = "FORMAT")]
    input: Option<InputFormat>,
    /// Keep only the solutions with this option, counted from 0; may be repeated
    #[arg(long, value_name = "N", value_delimiter = ',')]
    force: Vec<u32>,
    /// Keep only the solutions without this option; may be repeated
    #[arg(long, value_name = "N", value_delimiter = ',')]
    forbid: Vec<u32>,
    /// Branch first on the items whose names start with this; may be repeated
    #[arg(long, value_name = "PREFIX")]
    prefer: Vec<String>,
    /// Branch last on the items whose names start with this; may be repeated
    #[arg(long, value_name = "PREFIX")]
    avoid: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputFormat {
    /// Knuth's text format
    Dlx,
    /// A matrix of zeros and ones
    Csv,
}

pub struct Loaded {
    pub document: Document,
    /// The subproblems to search.
    pub parts: Vec<Subproblem>,
    /// Which part of a split this is, if the file is a job.
    pub job: Option<Part>,
    pub prefer: Vec<String>,
    pub avoid: Vec<String>,
    pub format: InputFormat,
    /// The text of the file, if that was asked for.
    pub text: String,
}

impl Source {
    pub fn load(&self, keep_text: bool) -> Result<Loaded> {
        let mut input = Input::open(&self.file)?;
        let cannot_read = format!("cannot read {}", input.origin().name);
        input.fill_head().context(cannot_read.clone())?;
        let origin = input.origin();
        let is_stored = origin.head.trim_start().starts_with('{') && origin.head.contains("\"dlx-");
        let mut text = String::new();
        if is_stored || keep_text && !origin.head.contains('\0') {
            input.read_to_string(&mut text).context(cannot_read.clone())?;
        }
        let mut loaded = if is_stored {
            self.load_job(Job::parse(text.as_bytes()).context(cannot_read)?, &origin)?
        } else {
            let format = self.input.unwrap_or_else(|| self.tell_format(&origin.head));
            let document = parse(&mut text.as_bytes().chain(input), format, &origin)?;
            warn_of_slips(&document, &origin);
            let numbers = |numbers: &[u32]| {
                numbers.iter().map(|&number| OptionId::new(number as usize)).collect::<Vec<_>>()
            };
            let parts = vec![Subproblem::new().force(numbers(&self.force)).forbid(numbers(&self.forbid))];
            Loaded { document, parts, job: None, prefer: Vec::new(), avoid: Vec::new(), format, text }
        };
        loaded.prefer.extend_from_slice(&self.prefer);
        loaded.avoid.extend_from_slice(&self.avoid);
        loaded.prioritise()?;
        Ok(loaded)
    }

    fn load_job(&self, job: Job, origin: &Origin) -> Result<Loaded> {
        if !self.force.is_empty() || !self.forbid.is_empty() {
            bail!(
                "a job takes no --force or --forbid, since its result must answer its whole part: give them to `split`"
            );
        }
        let document = parse(&mut job.text.as_bytes(), job.input, origin)?;
        let Job { part, subproblems, prefer, avoid, input, text } = job;
        Ok(Loaded {
            document,
            parts: stored::subproblems(&subproblems),
            job: Some(part),
            prefer,
            avoid,
            format: input,
            text,
        })
    }

    /// A file is a matrix if its name says so, or if its rows are zeros and ones and it is not DLX
    /// text as well. Text with nothing but commas between its words is taken as a matrix in any case.
    fn tell_format(&self, head: &str) -> InputFormat {
        let extension = self.file.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let is_matrix = || {
            let has_rows = format::read_matrix(head.as_bytes())
                .is_ok_and(|matrix| matrix.problem().entry_count() > 0 && matrix.problem().item_count() > 1);
            let first_line = head.lines().find(|line| !line.trim().is_empty()).unwrap_or("").trim();
            let is_delimited = first_line.contains([',', ';']) && !first_line.contains([' ', '\t', '|']);
            (has_rows || is_delimited && head.lines().count() > 1)
                && (is_delimited && has_rows || format::read(head.as_bytes()).is_err())
        };
        match extension.as_deref() {
            Some("dlx") => InputFormat::Dlx,
            Some("csv" | "tsv") => InputFormat::Csv,
            _ if is_matrix() => InputFormat::Csv,
            _ => InputFormat::Dlx,
        }
    }
}

fn parse(reader: &mut dyn BufRead, format: InputFormat, origin: &Origin) -> Result<Document> {
    let document = match format {
        InputFormat::Dlx => format::read(reader),
        InputFormat::Csv => format::read_matrix(reader),
    };
    document.map_err(|error| {
        diagnostic::located(origin, error, diagnostic::other_command(origin, "cover").as_deref())
    })
}

fn warn_of_slips(document: &Document, origin: &Origin) {
    let warn =
        |message: String| diagnostic::print(&diagnostic::warning(&format!("{}{message}", origin.name)));
    let (bare, idle) = (document.problem().uncoverable_items(), document.problem().unchoosable_options());
    for &item in bare.iter().take(NAMED) {
        warn(format!(
            ": no option covers the primary item `{}`, so there is no solution",
            document.item_name(item)
        ));
    }
    for &option in idle.iter().take(NAMED) {
        warn(format!(
            ":{}: option {option} has no primary item, so it is never chosen",
            document.option_line(option)
        ));
    }
    for (count, what) in
        [(bare.len(), "items that no option covers"), (idle.len(), "options with no primary item")]
    {
        if count > NAMED {
            warn(format!(": there are {} more {what}", count - NAMED));
        }
    }
}

impl Loaded {
    pub fn scope(&self) -> Scope<'_> {
        self.document.problem().within(&self.parts)
    }

    fn prioritise(&mut self) -> Result<()> {
        let prefixes = self
            .avoid
            .iter()
            .map(|prefix| (prefix, Priority::Last))
            .chain(self.prefer.iter().map(|prefix| (prefix, Priority::First)));
        for (prefix, priority) in prefixes {
            let items: Vec<_> = self
                .document
                .problem()
                .items()
                .filter(|&item| self.document.item_name(item).starts_with(prefix))
                .collect();
            if items.is_empty() {
                diagnostic::print(&diagnostic::warning(&format!("no item's name starts with `{prefix}`")));
            }
            items.into_iter().try_for_each(|item| self.document.set_priority(item, priority))?;
        }
        Ok(())
    }

    /// An error of the solver, in the words of the file.
    pub fn worded(&self, error: Error) -> anyhow::Error {
        let document = &self.document;
        match error {
            Error::Clash { options, item, .. } => {
                let named: Vec<String> = options
                    .iter()
                    .map(|&option| format!("{option} (`{}`)", document.option_text(option)))
                    .collect();
                anyhow!(
                    "the forced options {} clash on the item `{}`",
                    named.join(" and "),
                    document.item_name(item)
                )
            }
            Error::UnknownOption(option) => {
                anyhow!(
                    "there is no option {option}: the problem has {}, counted from 0",
                    document.problem().option_count()
                )
            }
            other => other.into(),
        }
    }
}
