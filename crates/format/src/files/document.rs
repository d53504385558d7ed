//! A problem together with the words that it was written in.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::names::{NameError, resolve};
use super::prices::Decimals;
use super::reading::Syntax;
use crate::text::Splitter;
use dlx_links::{Bounds, BuildError, Builder, ItemId, OptionId, Priority, Problem};

/// What it takes to print options as the rows of a table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sheet {
    pub separator: u8,
    pub is_packed: bool,
    pub header: Option<Vec<String>>,
    /// The columns that hold the labels, and those of the items.
    pub labels: Vec<usize>,
    pub items: Vec<usize>,
}

/// What someone who has just opened a sheet may be asked about.
#[derive(Clone, Debug, Default)]
pub(super) struct Outset {
    pub things: Vec<String>,
    /// Whether a high cost may be good as well as a low one.
    pub has_scores: bool,
}

/// A problem together with the words that it was written in.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(super) builder: Builder,
    pub(super) names: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// The options as they were written, end to end; where each ends; and the line it was on.
    pub(super) texts: String,
    pub(super) ends: Vec<usize>,
    pub(super) lines: Vec<usize>,
    /// The labels of each option, unless none has any.
    pub(super) labels: Vec<Vec<String>>,
    pub(super) syntax: Option<Syntax>,
    pub(super) sheet: Option<Sheet>,
    pub(super) is_maximising: bool,
    pub(super) decimals: Decimals,
    pub(super) outset: Outset,
    pub(super) warnings: Vec<String>,
}

impl Document {
    /// The problem.
    pub fn problem(&self) -> &Problem {
        self.builder.problem()
    }

    /// The problem, without the words.
    pub fn into_problem(self) -> Problem {
        self.builder.build()
    }

    /// The item with this name.
    pub fn item(&self, name: &str) -> Option<ItemId> {
        self.names.get_index_of(name).map(ItemId::new)
    }

    /// The name of an item.
    ///
    /// # Panics
    /// If the item is not of this problem.
    pub fn item_name(&self, item: ItemId) -> &str {
        &self.names[item.index()]
    }

    /// An option as it was written, without the white space at its ends.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn option_text(&self, option: OptionId) -> &str {
        self.written(option).trim()
    }

    pub(super) fn written(&self, option: OptionId) -> &str {
        let start = option
            .index()
            .checked_sub(1)
            .map_or(0, |before| self.ends[before]);
        &self.texts[start..self.ends[option.index()]]
    }

    /// The labels of an option, if it has any: those of a row of a matrix, the person and the thing of a sheet, or the name of a variable.
    pub fn option_labels(&self, option: OptionId) -> &[String] {
        self.labels.get(option.index()).map_or(&[], Vec::as_slice)
    }

    /// The line that an option is on, from 1.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn option_line(&self, option: OptionId) -> usize {
        self.lines[option.index()]
    }

    /// The syntax that it was read in.
    pub fn syntax(&self) -> Syntax {
        self.syntax.unwrap_or(Syntax::Dlx)
    }

    /// What the reader has found odd, in words. It never bears on how the file was read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The option that a user means, by its number or its label. Labels in several columns may be joined by `/`. A number that is
    /// also another option's label must be written as `number:3` or `label:3`.
    ///
    /// # Errors
    /// If that is no option, or several.
    pub fn find_option(&self, text: &str) -> Result<OptionId, NameError> {
        let labels = Vec::from_iter(
            self.labels
                .iter()
                .map(|labels| labels.iter().map(String::as_str).collect()),
        );
        resolve(text, "option", 0..self.ends.len(), &labels).map(OptionId::new)
    }

    /// Whether the file says that the greatest value is wanted.
    pub fn is_maximising(&self) -> bool {
        self.is_maximising
    }

    /// A writer of its rows as CSV, if it is a matrix or a sheet.
    pub fn csv(&self) -> Option<Csv<'_>> {
        self.sheet.as_ref().map(|sheet| Csv {
            document: self,
            sheet,
            splitter: Splitter::new(sheet.separator),
        })
    }

    /// Makes every bound hard.
    pub fn harden(&mut self) {
        self.builder = std::mem::take(&mut self.builder)
            .build()
            .hardened()
            .into_builder();
    }

    /// Lets every query break the soft bounds: see [`Problem::relaxed`].
    pub fn relax(&mut self) {
        self.builder = std::mem::take(&mut self.builder)
            .build()
            .relaxed()
            .into_builder();
    }

    /// Changes what an option costs: see [`Builder::set_cost`].
    ///
    /// # Errors
    /// If the option is unknown.
    pub fn set_cost(&mut self, option: OptionId, cost: u64) -> Result<(), BuildError> {
        self.builder.set_cost(option, cost)
    }

    /// Sets how soon the search branches on an item: see [`Builder::set_priority`].
    ///
    /// # Errors
    /// If the item is unknown.
    pub fn set_priority(&mut self, item: ItemId, priority: Priority) -> Result<(), BuildError> {
        self.builder.set_priority(item, priority)
    }

    pub(super) fn add_item(&mut self, name: &str, bounds: Bounds) -> Result<ItemId, Fault> {
        let item = self.builder.primary_with(bounds)?;
        self.name_item(name).map(|()| item)
    }

    pub(super) fn name_item(&mut self, name: &str) -> Result<(), Fault> {
        if self.names.insert(name.into()) {
            Ok(())
        } else {
            Err(Fault::DuplicateItem(name.to_owned()))
        }
    }

    pub(super) fn record_option(&mut self, text: &str, line: usize) {
        self.texts.push_str(text);
        self.ends.push(self.texts.len());
        self.lines.push(line);
    }
}

/// Writes rows of a matrix for a spreadsheet, with the file's own separator unless that was a space.
#[derive(Debug)]
pub struct Csv<'a> {
    document: &'a Document,
    sheet: &'a Sheet,
    splitter: Splitter,
}

impl Csv<'_> {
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
        self.sheet.header.as_ref().map_or(String::new(), |header| {
            self.line(header.iter().map(Cow::from))
        })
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

    fn line<'a>(&self, cells: impl Iterator<Item = Cow<'a, str>>) -> String {
        // A spreadsheet would run these as formulas.
        let is_formula = |cell: &str| {
            cell.starts_with(['=', '+', '-', '@'])
                && cell.len() > 1
                && cell.replace(',', ".").parse::<f64>().is_err()
        };
        csv_line(
            self.separator(),
            cells.map(|cell| {
                if is_formula(&cell) {
                    format!("'{cell}")
                } else {
                    cell.into_owned()
                }
            }),
        )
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
        .buffer_capacity(256)
        .from_writer(Vec::new());
    writer
        .write_record(cells)
        .expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
