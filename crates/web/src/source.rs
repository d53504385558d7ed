//! The text of the user's own problem, and how to read it.

use std::path::PathBuf;

use dlx_cover::{Error, Front, Request, SoftBounds, Warning};
use dlx_jobs::Task;
use dlx_solver::format::{self, Outline, Quota, Reading, Syntax};
use dlx_solver::text::{Decoded, Lines, ReadError};
use serde::Deserialize;

use crate::fault::Fault;

const ROWS_AT_EACH_END: usize = 15;

#[derive(Deserialize)]
pub struct Source {
    text: String,
    /// The name of its file, or nothing.
    name: PathBuf,
    syntax: Option<Syntax>,
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
    choices: Option<Vec<String>>,
    skip_rows: Option<Vec<String>>,
    at_least: Option<String>,
    at_most: Option<String>,
    bounds: Option<Vec<Quota>>,
    amounts: bool,
}

/// The text of a file, unless it holds none.
pub fn text_of(bytes: &[u8]) -> Result<String, Fault> {
    let mut lines = Lines::new(Decoded::new(bytes)?.whole());
    let mut text = String::new();
    while lines.advance()? {
        text.extend([lines.text(), "\n"]);
    }
    Ok(text)
}

impl Source {
    pub fn outline(&self) -> Option<Outline> {
        self.reading()
            .outline(self.text.as_bytes(), ROWS_AT_EACH_END)
    }

    pub fn open(&self, soft: SoftBounds) -> Result<(Task, Vec<Warning>), Fault> {
        let mut request = Request::new(Front::Page, &self.name);
        request.reading = self.reading();
        request.soft = soft;
        request
            .open(self.text.as_bytes(), None)
            .map_err(|error| match error {
                Error::Fault(ReadError::Fault(span, format::Fault::Doubt(doubt))) => {
                    let mut fault = Fault::located(ReadError::Fault(span, &doubt));
                    fault.doubt = Some(doubt);
                    fault
                }
                Error::Fault(error) => Fault::located(error),
                error => error.into(),
            })
    }

    fn reading(&self) -> Reading {
        let mut reading = Reading::of_path(&self.name);
        reading.syntax = self.syntax.or_else(|| self.evident_syntax(&reading));
        reading.header = self.header;
        reading.amounts = self.amounts;
        reading.skip_rows.clone_from(&self.skip_rows);
        reading.at_least.clone_from(&self.at_least);
        reading.at_most.clone_from(&self.at_most);
        self.pick_columns(&mut reading);
        if reading.syntax.is_some_and(Syntax::is_sheet) {
            reading.bounds.clone_from(&self.bounds);
        }
        self.drop_stale_rows_and_places(&mut reading);
        reading
    }

    /// What the text and the name of its file say, where nobody has said what it is.
    fn evident_syntax(&self, by_name: &Reading) -> Option<Syntax> {
        let is_unread =
            || !self.amounts && self.costs.is_none() && by_name.read(self.text.as_bytes()).is_err();
        let sheet = by_name.evident_sheet(&self.text).filter(|_| is_unread());
        sheet
            .or(by_name.syntax)
            .or_else(|| self.is_pasted_cells().then_some(Syntax::Matrix))
    }

    /// Whether it is as a spreadsheet copies cells, with as many tabs in every line, and is no DLX text.
    fn is_pasted_cells(&self) -> bool {
        let mut tabs = self
            .text
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| line.matches('\t').count());
        tabs.next()
            .is_some_and(|first| first > 0 && tabs.all(|count| count == first))
            && format::read(self.text.as_bytes()).is_err()
    }

    /// A column that was picked has no say once it is gone from the table, since there is then no menu to unpick it in.
    fn pick_columns(&self, reading: &mut Reading) {
        if self.labels.is_none() && self.costs.is_none() && self.choices.is_none() {
            return;
        }
        let Some(Outline {
            columns, syntax, ..
        }) = reading.outline(self.text.as_bytes(), 0)
        else {
            return;
        };
        let is_there = |pick: &String| match pick.trim_start_matches("number:").parse::<usize>() {
            Ok(position) => position <= columns.len(),
            Err(_) => columns.iter().any(|column| column.heading == *pick),
        };
        let are_there = |picks: &Vec<String>| picks.iter().all(is_there);
        let has_costs = matches!(syntax, Syntax::Matrix | Syntax::Pairs);
        reading.labels = self.labels.clone().filter(are_there);
        reading.costs = self
            .costs
            .clone()
            .filter(|pick| has_costs && is_there(pick));
        reading.choices = self
            .choices
            .clone()
            .filter(|picks| syntax == Syntax::Choices && are_there(picks));
    }

    /// The same for a skipped row, and for the places of a thing. Where there is a new thing, the page asks for all places again.
    fn drop_stale_rows_and_places(&self, reading: &mut Reading) {
        while reading.bounds.is_some() || reading.skip_rows.is_some() {
            let Err(ReadError::Fault(_, fault)) = reading.read(self.text.as_bytes()) else {
                return;
            };
            match fault {
                format::Fault::SkippedRow(gone) => {
                    reading.skip_rows = without(reading.skip_rows.take(), |row| *row == gone);
                }
                format::Fault::UnknownBound(gone) => {
                    reading.bounds = without(reading.bounds.take(), |quota| quota.name == gone);
                }
                format::Fault::Unlisted(_) => reading.bounds = None,
                _ => return,
            }
        }
    }
}

/// A list without some of its members; or none, if they were all that it had.
fn without<T>(list: Option<Vec<T>>, is_gone: impl Fn(&T) -> bool) -> Option<Vec<T>> {
    let left = Vec::from_iter(list?.into_iter().filter(|member| !is_gone(member)));
    (!left.is_empty()).then_some(left)
}
