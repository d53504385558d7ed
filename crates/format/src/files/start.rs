//! Finding the options of a printed solution again, in a problem that may have changed since.

use std::collections::VecDeque;

use foldhash::HashMap;
use serde::Deserialize;

use super::document::{Document, Sheet};
use super::names::folded;
use super::reading::Syntax;
use super::table::row::{Cutter, Row};
use crate::text::Cell;
use dlx_links::OptionId;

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
struct Key {
    labels: Vec<String>,
    entries: Vec<String>,
}

#[derive(Deserialize)]
struct Record {
    options: Vec<usize>,
}

impl Document {
    /// The first solution in what an earlier run has printed. JSON goes by number. Text and CSV go by label or else by entries, whatever
    /// the costs, and equal ones are taken in order.
    ///
    /// # Errors
    /// If it is JSON, but no record of a solution.
    pub fn find_start(&self, text: &str) -> Result<Start, serde_json::Error> {
        let text = text.trim_start_matches(['\u{FEFF}', '\r', '\n']);
        let found: Vec<Option<OptionId>> = if text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|it| it.trim_start().starts_with('"'))
        {
            let Record { options } =
                Record::deserialize(&mut serde_json::Deserializer::from_str(text))?;
            options
                .into_iter()
                .map(|at| (at < self.ends.len()).then_some(OptionId::new(at)))
                .collect()
        } else {
            let lines = text.lines().skip_while(|line| line.starts_with("| "));
            self.matching(match &self.sheet {
                Some(sheet) => self.rows(sheet, lines),
                None => lines
                    .take_while(|line| !line.trim().is_empty())
                    .filter_map(|line| self.line(line))
                    .collect(),
            })
        };
        Ok(Start {
            gone: found.iter().filter(|it| it.is_none()).count(),
            options: found.into_iter().flatten().collect(),
        })
    }

    fn matching(&self, keys: Vec<Key>) -> Vec<Option<OptionId>> {
        let (mut exact, mut labelled) = (
            HashMap::<Key, VecDeque<OptionId>>::default(),
            HashMap::default(),
        );
        let cutter = Cutter::new(self.sheet.as_ref().map_or(b',', |sheet| sheet.separator));
        let columns = self.sheet.as_ref().map_or(&[][..], |sheet| &sheet.labels);
        for option in self.problem().options() {
            let labels = self.option_labels(option).to_vec();
            let entries = self.problem().entries(option);
            let key = match self.syntax() {
                Syntax::Assignment => Key {
                    labels,
                    entries: Vec::new(),
                },
                Syntax::Choices | Syntax::Pairs => {
                    Key::of_wish(self.cells_in(&cutter, option, columns))
                }
                Syntax::Matrix => Key::new(
                    labels,
                    entries.map(|it| format!("{}|{}", it.amount, self.item_name(it.item))),
                ),
                _ => self.line(self.option_text(option)).unwrap_or_default(),
            };
            labelled
                .entry(key.labels.clone())
                .and_modify(|it| *it = None)
                .or_insert(Some(option));
            exact.entry(key).or_default().push_back(option);
        }
        // A label that only one option has is enough, though its entries have changed.
        let find = |key: Key| match labelled
            .get(&key.labels)
            .filter(|_| key.labels.iter().any(|it| !it.is_empty()))
        {
            Some(&Some(only)) => Some(only),
            _ => exact.get_mut(&key)?.pop_front(),
        };
        keys.into_iter().map(find).collect()
    }

    fn cells_in(&self, cutter: &Cutter, option: OptionId, columns: &[usize]) -> Vec<String> {
        let cells = cutter.cells(self.written(option));
        columns
            .iter()
            .filter_map(|&column| Some(cells.get(column)?.text.to_string()))
            .collect()
    }

    /// A line of DLX text, or the name of a variable.
    fn line(&self, line: &str) -> Option<Key> {
        if self.syntax() == Syntax::Mps {
            return Some(Key {
                labels: vec![line.trim().to_owned()],
                entries: Vec::new(),
            });
        }
        let words = line
            .split_whitespace()
            .filter(|word| !word.starts_with('|'));
        let entries = words.map(|word| word.strip_prefix("1|").unwrap_or(word).to_owned());
        (!line.trim_start().starts_with('|')).then(|| Key::new(Vec::new(), entries))
    }

    /// Rows as they were written, or as CSV under a header, which then says where each column is.
    fn rows<'a>(&self, sheet: &Sheet, lines: impl Iterator<Item = &'a str> + Clone) -> Vec<Key> {
        let first = lines.clone().next().unwrap_or("");
        // A spreadsheet may have saved it again with another separator.
        let own = Cutter::new(sheet.separator).cells(first).len();
        let width = sheet.items.len() + sheet.labels.len();
        let cutters = [b'\t', b';', b',', sheet.separator]
            .map(Cutter::new)
            .into_iter();
        let most = cutters.max_by_key(|it| {
            it.cells(first).len() * usize::from(it.separator == sheet.separator || own < width)
        });
        let mut cutter = most.expect("there are separators");
        cutter.is_packed = sheet.is_packed && cutter.separator == sheet.separator;
        let rows = cutter.join_quoted(
            lines
                .map(|text| Row {
                    line: 0,
                    text: text.to_owned(),
                })
                .collect(),
        );
        // CSV has a mark before what a spreadsheet would run as a formula.
        let text = |cell: &Cell<'_>| {
            cell.text
                .strip_prefix('\'')
                .filter(|it| it.starts_with(['=', '+', '-', '@']))
                .unwrap_or(&cell.text)
                .to_owned()
        };
        let mut rows = rows
            .iter()
            .take_while(|row| !row.text.trim().is_empty())
            .map(|row| cutter.cells(&row.text))
            .peekable();
        let headings = sheet.header.as_deref().unwrap_or(&[]);
        let mut labels = sheet.labels.clone();
        let mut items = Vec::from_iter(
            sheet
                .items
                .iter()
                .copied()
                .zip(self.names.iter().map(ToString::to_string)),
        );
        let is_header = |cells: &Vec<Cell<'_>>| {
            let has = |at: &usize| {
                cells
                    .iter()
                    .any(|cell| cell.is_name() && headings.get(*at) == Some(&text(cell)))
            };
            cells.iter().map(text).eq(headings.iter().cloned())
                || self.syntax().is_sheet() && sheet.labels.iter().filter(|at| has(at)).count() > 1
                || sheet.items.iter().any(has) && !cells.iter().any(Cell::is_written_bit)
        };
        if let Some(header) = rows
            .next_if(is_header)
            .filter(|it| !it.iter().map(text).eq(headings.iter().cloned()))
        {
            let place = |name: &String| header.iter().position(|cell| text(cell) == *name);
            labels
                .iter_mut()
                .for_each(|at| *at = headings.get(*at).and_then(place).unwrap_or(*at));
            items = items
                .into_iter()
                .filter_map(|(_, name)| Some((place(&name)?, name)))
                .collect();
        }
        let key = |cells: Vec<Cell<'_>>| {
            let amounts = items.iter().filter_map(|(at, name)| {
                Some((
                    cells
                        .get(*at)?
                        .whole()
                        .or(cells[*at].bit().map(u32::from))?,
                    name,
                ))
            });
            let entries = amounts
                .filter(|it| it.0 > 0)
                .map(|(amount, name)| format!("{amount}|{name}"));
            let labels = labels
                .iter()
                .map(|&at| cells.get(at).map_or(String::new(), text))
                .collect();
            match self.syntax() {
                Syntax::Choices | Syntax::Pairs => Key::of_wish(labels),
                _ => Key::new(labels, entries),
            }
        };
        rows.map(key).collect()
    }
}

impl Key {
    /// Of a row of choices or of pairs. A thing stays the same when it moves to another place among someone's choices.
    fn of_wish(cells: Vec<String>) -> Self {
        let labels = cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .map(|cell| folded(cell))
            .collect();
        Self {
            labels,
            entries: Vec::new(),
        }
    }

    fn new(labels: Vec<String>, entries: impl Iterator<Item = String>) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable();
        Self { labels, entries }
    }
}
