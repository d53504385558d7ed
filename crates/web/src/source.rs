//! The text of the user's own problem, and how to read it.

use std::path::PathBuf;

use dlx_cover::{Error, Front, Request, Warning};
use dlx_jobs::Task;
use dlx_solver::format::{Outline, Reading, Syntax};
use dlx_solver::text::{Decoded, Lines};
use serde::Deserialize;

use crate::fault::Fault;

const ROWS_AT_EACH_END: usize = 15;

#[derive(Deserialize)]
pub struct Source {
    text: String,
    /// The name of its file, or nothing.
    name: PathBuf,
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
    syntax: Option<Syntax>,
    at_least: Option<String>,
    at_most: Option<String>,
    amounts: bool,
}

/// The text of a file, unless it holds none.
pub fn text_of(bytes: &[u8]) -> Result<String, Fault> {
    let (mut lines, mut text) = (Lines::new(Decoded::new(bytes)?.whole()), String::new());
    while lines.advance()? {
        text.extend([lines.text(), "\n"]);
    }
    Ok(text)
}

impl Source {
    pub fn outline(&self) -> Option<Outline> {
        self.reading().outline(self.text.as_bytes(), ROWS_AT_EACH_END)
    }

    pub fn open(&self, hard: bool) -> Result<(Task, Vec<Warning>), Fault> {
        let mut request = Request::new(Front::Page, &self.name);
        (request.reading, request.hard) = (self.reading(), hard);
        request.open(self.text.as_bytes(), None).map_err(|error| match error {
            Error::Fault(error) => {
                let advice = Front::Page.advice(&error);
                advice.iter().fold(Fault::located(error), |fault, advice| fault.advising(advice))
            }
            error => error.into(),
        })
    }

    /// A column that was picked has no say once it is gone from the table, since there is then no menu to unpick it in.
    fn reading(&self) -> Reading {
        let mut reading = Reading::of_path(&self.name);
        reading.syntax =
            self.syntax.or(reading.syntax).or_else(|| self.is_pasted_cells().then_some(Syntax::Matrix));
        (reading.header, reading.amounts) = (self.header, self.amounts);
        (reading.at_least, reading.at_most) = (self.at_least.clone(), self.at_most.clone());
        if (self.labels.is_some() || self.costs.is_some())
            && let Some(Outline { columns, .. }) = reading.outline(self.text.as_bytes(), 0)
        {
            let is_there = |pick: &String| match pick.parse::<usize>() {
                Ok(position) => position <= columns.len(),
                Err(_) => columns.iter().any(|column| column.heading == *pick),
            };
            reading.labels = self.labels.clone().filter(|labels| labels.iter().all(is_there));
            reading.costs =
                self.costs.clone().filter(is_there).filter(|_| self.syntax != Some(Syntax::Assignment));
        }
        reading
    }

    /// Whether it is as a spreadsheet copies cells, with as many tabs in every line, and is no DLX text.
    fn is_pasted_cells(&self) -> bool {
        let mut tabs =
            self.text.lines().filter(|line| !line.is_empty()).map(|line| line.matches('\t').count());
        tabs.next().is_some_and(|first| first > 0 && tabs.all(|count| count == first))
            && dlx_solver::format::read(self.text.as_bytes()).is_err()
    }
}
