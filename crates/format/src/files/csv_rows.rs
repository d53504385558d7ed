//! Writing options as rows of CSV, so that an answer opens in the spreadsheet that the problem came from.

use std::borrow::Cow;

use super::document::{Document, Sheet};
use crate::text::Splitter;
use dlx_links::OptionId;

/// A spreadsheet may run a cell that starts with one of these as a formula.
pub(super) const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
/// A writer serves for a single row, so it needs only a small buffer.
const BUFFER_BYTES: usize = 256;

/// Writes rows of a matrix for a spreadsheet, with the file's own separator unless that was a space.
#[derive(Debug)]
pub struct Csv<'a> {
    document: &'a Document,
    sheet: &'a Sheet,
    splitter: Splitter,
}

impl<'a> Csv<'a> {
    pub(super) fn new(document: &'a Document, sheet: &'a Sheet) -> Self {
        Self {
            document,
            sheet,
            splitter: Splitter::new(sheet.separator),
        }
    }

    /// The ASCII character between its cells.
    pub fn separator(&self) -> u8 {
        if self.sheet.separator == b' ' {
            b','
        } else {
            self.sheet.separator
        }
    }

    /// The line of the header; empty if there is none.
    pub fn header(&self) -> String {
        match &self.sheet.header {
            Some(header) => self.line(header.iter().map(Cow::from)),
            None => String::new(),
        }
    }

    /// The line of an option.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn row(&mut self, option: OptionId) -> String {
        let text = self.document.written(option);
        if self.sheet.is_packed {
            return self.line(text.matches(['0', '1']).map(Cow::from));
        }
        let cells = self.splitter.split(text);
        self.line(cells.into_iter().map(|cell| cell.text))
    }

    /// A line of just this remark, which a spreadsheet shows in its first column.
    pub fn remark(&self, text: &str) -> String {
        self.line([Cow::from(text)].into_iter())
    }

    fn line<'c>(&self, cells: impl Iterator<Item = Cow<'c, str>>) -> String {
        csv_line(self.separator(), cells.map(escape_formula))
    }
}

/// Puts an apostrophe before a cell that a spreadsheet would run as a formula.
fn escape_formula(cell: Cow<'_, str>) -> String {
    let is_number = || cell.replace(',', ".").parse::<f64>().is_ok();
    if cell.starts_with(FORMULA_STARTS) && cell.len() > 1 && !is_number() {
        format!("'{cell}")
    } else {
        cell.into_owned()
    }
}

/// A row of CSV, without the end of its line.
pub(super) fn csv_row(separator: u8, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut line = csv_line(separator, cells);
    line.pop();
    line
}

fn csv_line(separator: u8, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .buffer_capacity(BUFFER_BYTES)
        .from_writer(Vec::new());
    writer
        .write_record(cells)
        .expect("writing to memory cannot fail");
    let bytes = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}
