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

/// The text of a file. A file that holds no text, such as a workbook, is a fault.
pub fn text_of(bytes: &[u8]) -> Result<String, Fault> {
    let mut lines = Lines::new(Decoded::new(bytes)?.whole());
    let mut text = String::new();
    while lines.advance()? {
        text.push_str(lines.text());
        text.push('\n');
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
        let opened = request.open(self.text.as_bytes(), None);
        opened.map_err(fault_of)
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

    /// The syntax that the text and the name of its file suggest, where the user has not chosen one.
    fn evident_syntax(&self, by_name: &Reading) -> Option<Syntax> {
        let is_unreadable =
            || !self.amounts && self.costs.is_none() && by_name.read(self.text.as_bytes()).is_err();
        if let Some(sheet) = by_name.evident_sheet(&self.text)
            && is_unreadable()
        {
            return Some(sheet);
        }
        if by_name.syntax.is_none() && self.is_pasted_cells() {
            return Some(Syntax::Matrix);
        }
        by_name.syntax
    }

    /// Whether the text is cells that were copied from a spreadsheet. Those have as many tabs in every line, and are no DLX text.
    fn is_pasted_cells(&self) -> bool {
        let lines = self.text.lines().filter(|line| !line.is_empty());
        let mut tab_counts = lines.map(|line| line.matches('\t').count());
        let Some(first) = tab_counts.next() else {
            return false;
        };
        let is_table = first > 0 && tab_counts.all(|count| count == first);
        is_table && format::read(self.text.as_bytes()).is_err()
    }

    /// Passes on the columns that the user has picked. A pick is ignored once its column is gone from the table, since
    /// there is then no menu in which to take it back.
    fn pick_columns(&self, reading: &mut Reading) {
        if self.labels.is_none() && self.costs.is_none() && self.choices.is_none() {
            return;
        }
        let Some(outline) = reading.outline(self.text.as_bytes(), 0) else {
            return;
        };

        let columns = &outline.columns;
        let is_there = |pick: &String| match pick.trim_start_matches("number:").parse::<usize>() {
            Ok(position) => position <= columns.len(),
            Err(_) => columns.iter().any(|column| column.heading == *pick),
        };
        let are_there = |picks: &Vec<String>| picks.iter().all(is_there);
        reading.labels = self.labels.clone().filter(are_there);
        match outline.syntax {
            Syntax::Matrix | Syntax::Pairs => reading.costs = self.costs.clone().filter(is_there),
            Syntax::Choices => reading.choices = self.choices.clone().filter(are_there),
            _ => {}
        }
    }

    /// Forgets each skipped row that is gone from the table, and the places of each thing that is gone. Where there is a new
    /// thing it forgets all places, so that the page asks for them again.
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

fn fault_of(error: Error) -> Fault {
    match error {
        Error::Fault(ReadError::Fault(span, format::Fault::Doubt(doubt))) => {
            let mut fault = Fault::located(ReadError::Fault(span, &doubt));
            fault.doubt = Some(doubt);
            fault
        }
        Error::Fault(error) => Fault::located(error),
        error => error.into(),
    }
}

/// A list without some of its members, or `None` if no member is left.
fn without<T>(list: Option<Vec<T>>, is_gone: impl Fn(&T) -> bool) -> Option<Vec<T>> {
    let left = Vec::from_iter(list?.into_iter().filter(|member| !is_gone(member)));
    (!left.is_empty()).then_some(left)
}
