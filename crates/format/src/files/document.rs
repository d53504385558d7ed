//! A problem together with the words that it was written in.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::csv_rows::Csv;
use super::fault::Fault;
use super::names::{NameError, resolve};
use super::prices::Decimals;
use super::reading::Syntax;
use dlx_links::{Bounds, BuildError, Builder, ItemId, OptionId, Priority, Problem};

/// What it takes to print options as the rows of a table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sheet {
    pub separator: u8,
    /// Whether each character is a cell, as in `0110`.
    pub is_packed: bool,
    pub header: Option<Vec<String>>,
    /// The columns that hold the labels.
    pub labels: Vec<usize>,
    /// The columns that hold the items.
    pub items: Vec<usize>,
}

/// What someone who has just opened a sheet may be asked about.
#[derive(Clone, Debug, Default)]
pub(super) struct SheetSummary {
    pub things: Vec<String>,
    /// Whether a high cost may be good as well as a low one.
    pub has_scores: bool,
}

/// A problem together with the words that it was written in.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(super) builder: Builder,
    /// The names of the items, in the order of their numbers.
    pub(super) names: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// The options as they were written, end to end.
    pub(super) texts: String,
    /// Where each option ends in `texts`.
    pub(super) ends: Vec<usize>,
    /// The line that each option was on.
    pub(super) lines: Vec<usize>,
    /// The labels of each option, unless none has any.
    pub(super) labels: Vec<Vec<String>>,
    pub(super) syntax: Option<Syntax>,
    pub(super) sheet: Option<Sheet>,
    pub(super) is_maximising: bool,
    pub(super) decimals: Decimals,
    pub(super) summary: SheetSummary,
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

    /// An option just as it was written. In a table, white space at its ends may part cells.
    pub(super) fn written(&self, option: OptionId) -> &str {
        let start = match option.index() {
            0 => 0,
            index => self.ends[index - 1],
        };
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
        let mut labels = Vec::new();
        for own in &self.labels {
            labels.push(own.iter().map(String::as_str).collect());
        }
        resolve(text, "option", 0..self.ends.len(), &labels).map(OptionId::new)
    }

    /// Whether the file says that the greatest value is wanted.
    pub fn is_maximising(&self) -> bool {
        self.is_maximising
    }

    /// A writer of its rows as CSV, if it is a matrix or a sheet.
    pub fn csv(&self) -> Option<Csv<'_>> {
        let sheet = self.sheet.as_ref()?;
        Some(Csv::new(self, sheet))
    }

    /// Makes every bound hard.
    pub fn harden(&mut self) {
        let problem = std::mem::take(&mut self.builder).build();
        self.builder = problem.hardened().into_builder();
    }

    /// Lets every query break the soft bounds: see [`Problem::relaxed`].
    pub fn relax(&mut self) {
        let problem = std::mem::take(&mut self.builder).build();
        self.builder = problem.relaxed().into_builder();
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

    /// Adds a primary item with its name.
    pub(super) fn add_item(&mut self, name: &str, bounds: Bounds) -> Result<ItemId, Fault> {
        let item = self.builder.primary_with(bounds)?;
        self.name_item(name)?;
        Ok(item)
    }

    /// Names the item that the builder has just been given.
    pub(super) fn name_item(&mut self, name: &str) -> Result<(), Fault> {
        let is_new = self.names.insert(name.into());
        if !is_new {
            return Err(Fault::DuplicateItem(name.to_owned()));
        }
        Ok(())
    }

    /// Keeps the text and the line of the option that the builder has just been given.
    pub(super) fn record_option(&mut self, text: &str, line: usize) {
        self.texts.push_str(text);
        self.ends.push(self.texts.len());
        self.lines.push(line);
    }
}
