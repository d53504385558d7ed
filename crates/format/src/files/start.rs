//! Finding the options of a printed solution again, in a problem that may have changed since.

use std::collections::VecDeque;

use foldhash::HashMap;
use serde::Deserialize;

use super::csv_rows::FORMULA_STARTS;
use super::document::{Document, Sheet};
use super::names::folded;
use super::reading::Syntax;
use super::table::row::{Cutter, Row};
use crate::text::Cell;
use dlx_links::{Entry, OptionId};

/// The answer of [`Document::find_start`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Start {
    /// The options that are still there.
    pub options: Vec<OptionId>,
    /// How many are not.
    pub gone: usize,
}

/// What an option is known by: its labels, and its entries in order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct OptionKey {
    labels: Vec<String>,
    entries: Vec<String>,
}

/// What matters here of a solution that was printed as JSON.
#[derive(Deserialize)]
struct JsonSolution {
    options: Vec<usize>,
}

/// Where the labels and the items stand in the rows of a printed solution.
struct PrintedColumns {
    labels: Vec<usize>,
    /// The column of each item, with its name.
    items: Vec<(usize, String)>,
}

impl Document {
    /// The first solution in what an earlier run has printed. JSON goes by number. Text and CSV go by label or else by entries, whatever
    /// the costs, and equal ones are taken in order.
    ///
    /// # Errors
    /// If it is JSON, but no record of a solution.
    pub fn find_start(&self, text: &str) -> Result<Start, serde_json::Error> {
        let text = text.trim_start_matches(['\u{FEFF}', '\r', '\n']);
        let found = if is_json_object(text) {
            self.options_by_number(text)?
        } else {
            self.options_with(self.printed_keys(text))
        };
        Ok(Start {
            gone: found.iter().filter(|option| option.is_none()).count(),
            options: found.into_iter().flatten().collect(),
        })
    }

    /// The options of the first solution in some JSON, with `None` for each that is gone.
    fn options_by_number(&self, json: &str) -> Result<Vec<Option<OptionId>>, serde_json::Error> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let solution = JsonSolution::deserialize(&mut deserializer)?;
        let option = |at: usize| (at < self.ends.len()).then_some(OptionId::new(at));
        Ok(solution.options.into_iter().map(option).collect())
    }

    /// The option that has each of these keys, with `None` for each that is gone.
    fn options_with(&self, keys: Vec<OptionKey>) -> Vec<Option<OptionId>> {
        let cutter = Cutter::new(self.sheet.as_ref().map_or(b',', |sheet| sheet.separator));
        let mut by_key = HashMap::<OptionKey, VecDeque<OptionId>>::default();
        // Labels that several options share lead to `None`.
        let mut by_labels = HashMap::default();
        for option in self.problem().options() {
            let key = self.key_of_option(option, &cutter);
            by_labels
                .entry(key.labels.clone())
                .and_modify(|only| *only = None)
                .or_insert(Some(option));
            by_key.entry(key).or_default().push_back(option);
        }

        let mut found = Vec::new();
        for key in keys {
            let is_labelled = key.labels.iter().any(|label| !label.is_empty());
            let option = match by_labels.get(&key.labels) {
                // A label that only one option has is enough, though its entries have changed.
                Some(&Some(only)) if is_labelled => Some(only),
                _ => by_key.get_mut(&key).and_then(VecDeque::pop_front),
            };
            found.push(option);
        }
        found
    }

    fn key_of_option(&self, option: OptionId, cutter: &Cutter) -> OptionKey {
        match self.syntax() {
            Syntax::Assignment => OptionKey::of_labels(self.option_labels(option).to_vec()),
            Syntax::Choices | Syntax::Pairs => {
                let columns = self.sheet.as_ref().map_or(&[][..], |sheet| &sheet.labels);
                let cells = cutter.cells(self.written(option));
                let labels = columns.iter().filter_map(|&column| cells.get(column));
                OptionKey::of_wish(labels.map(|cell| cell.text.to_string()).collect())
            }
            Syntax::Matrix => {
                let text =
                    |entry: Entry| format!("{}|{}", entry.amount, self.item_name(entry.item));
                let entries = self.problem().entries(option).map(text);
                OptionKey::new(self.option_labels(option).to_vec(), entries.collect())
            }
            _ => self
                .key_of_line(self.option_text(option))
                .unwrap_or_default(),
        }
    }

    /// The keys of the first solution in some text or CSV. A blank line ends it.
    fn printed_keys(&self, text: &str) -> Vec<OptionKey> {
        let lines = text.lines().skip_while(|line| line.starts_with("| "));
        match &self.sheet {
            Some(sheet) => self.keys_of_rows(sheet, lines),
            None => lines
                .take_while(|line| !line.trim().is_empty())
                .filter_map(|line| self.key_of_line(line))
                .collect(),
        }
    }

    /// The key of a line of DLX text, or of the name of a variable. A comment has none.
    fn key_of_line(&self, line: &str) -> Option<OptionKey> {
        if self.syntax() == Syntax::Mps {
            return Some(OptionKey::of_labels(vec![line.trim().to_owned()]));
        }
        if line.trim_start().starts_with('|') {
            return None;
        }
        let words = line
            .split_whitespace()
            .filter(|word| !word.starts_with('|'));
        let entries = words.map(|word| word.strip_prefix("1|").unwrap_or(word).to_owned());
        Some(OptionKey::new(Vec::new(), entries.collect()))
    }

    /// The keys of rows as they were written, or of CSV under a header, which then says where each column is.
    fn keys_of_rows<'a>(
        &self,
        sheet: &Sheet,
        lines: impl Iterator<Item = &'a str>,
    ) -> Vec<OptionKey> {
        let lines = Vec::from_iter(lines.map(|text| Row {
            line: 0,
            text: text.to_owned(),
        }));
        let cutter = cutter_for(sheet, lines.first().map_or("", |row| &row.text));
        let rows = cutter.join_quoted(lines);
        let mut rows = rows
            .iter()
            .take_while(|row| !row.text.trim().is_empty())
            .map(|row| cutter.cells(&row.text))
            .peekable();

        let names = self.names.iter().map(ToString::to_string);
        let mut columns = PrintedColumns {
            labels: sheet.labels.clone(),
            items: sheet.items.iter().copied().zip(names).collect(),
        };
        let headings = sheet.header.as_deref().unwrap_or(&[]);
        let header = rows.next_if(|cells| self.is_header(cells, sheet, headings));
        if let Some(header) = header
            && !repeats(&header, headings)
        {
            columns.follow(&header, headings);
        }
        rows.map(|cells| self.key_of_row(&cells, &columns))
            .collect()
    }

    /// Whether a printed row is a header: the document's own `headings`, or some of them in any order.
    fn is_header(&self, cells: &[Cell<'_>], sheet: &Sheet, headings: &[String]) -> bool {
        let has_heading_of = |column: &usize| {
            let is_heading = |cell: &Cell<'_>| headings.get(*column) == Some(&unescaped(cell));
            cells.iter().any(|cell| cell.is_name() && is_heading(cell))
        };
        let headed_labels = sheet.labels.iter().copied().filter(has_heading_of).count();
        let heads_a_sheet = self.syntax().is_sheet() && headed_labels > 1;
        let heads_items =
            sheet.items.iter().any(has_heading_of) && !cells.iter().any(Cell::is_written_bit);
        repeats(cells, headings) || heads_a_sheet || heads_items
    }

    fn key_of_row(&self, cells: &[Cell<'_>], columns: &PrintedColumns) -> OptionKey {
        let label = |&column: &usize| cells.get(column).map_or(String::new(), unescaped);
        let labels = columns.labels.iter().map(label).collect();
        if matches!(self.syntax(), Syntax::Choices | Syntax::Pairs) {
            return OptionKey::of_wish(labels);
        }

        let mut entries = Vec::new();
        for (column, name) in &columns.items {
            let Some(cell) = cells.get(*column) else {
                continue;
            };
            let amount = cell.whole().or(cell.bit().map(u32::from));
            if let Some(amount @ 1..) = amount {
                entries.push(format!("{amount}|{name}"));
            }
        }
        OptionKey::new(labels, entries)
    }
}

fn is_json_object(text: &str) -> bool {
    match text.trim_start().strip_prefix('{') {
        Some(fields) => fields.trim_start().starts_with('"'),
        None => false,
    }
}

/// How to cut a printed solution that starts with this line. A spreadsheet may have saved it again with another separator.
fn cutter_for(sheet: &Sheet, first_line: &str) -> Cutter {
    let cells_with = |separator: &u8| Cutter::new(*separator).cells(first_line).len();
    let width = sheet.items.len() + sheet.labels.len();
    let mut separator = sheet.separator;
    if cells_with(&separator) < width {
        let candidates = [b'\t', b';', b',', sheet.separator].into_iter();
        separator = candidates
            .max_by_key(cells_with)
            .expect("there are separators");
    }

    let mut cutter = Cutter::new(separator);
    cutter.is_packed = sheet.is_packed && separator == sheet.separator;
    cutter
}

/// The text of a cell, without the apostrophe that CSV has before what a spreadsheet would run as a formula.
fn unescaped(cell: &Cell<'_>) -> String {
    match cell.text.strip_prefix('\'') {
        Some(formula) if formula.starts_with(FORMULA_STARTS) => formula.to_owned(),
        _ => cell.text.to_string(),
    }
}

/// Whether a row is just these headings.
fn repeats(cells: &[Cell<'_>], headings: &[String]) -> bool {
    cells.iter().map(unescaped).eq(headings.iter().cloned())
}

impl PrintedColumns {
    /// Moves each column to where a printed `header` has it. An item that is not there is dropped, and a label stays where it was.
    fn follow(&mut self, header: &[Cell<'_>], own_headings: &[String]) {
        let place = |name: &String| header.iter().position(|cell| unescaped(cell) == *name);
        for column in &mut self.labels {
            if let Some(moved) = own_headings.get(*column).and_then(place) {
                *column = moved;
            }
        }
        for (_, name) in std::mem::take(&mut self.items) {
            if let Some(moved) = place(&name) {
                self.items.push((moved, name));
            }
        }
    }
}

impl OptionKey {
    fn new(labels: Vec<String>, mut entries: Vec<String>) -> Self {
        entries.sort_unstable();
        Self { labels, entries }
    }

    fn of_labels(labels: Vec<String>) -> Self {
        Self::new(labels, Vec::new())
    }

    /// The key of a row of choices or of pairs. A thing stays the same when it moves to another place among someone's choices.
    fn of_wish(cells: Vec<String>) -> Self {
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        Self::of_labels(filled.map(|cell| folded(cell)).collect())
    }
}
