//! The reader of the OR-Library's set covering files, which are just numbers: how many items and options there are, and then
//! either the costs and the options of each item, or the cost and the items of each option. Each list starts with its length.

use std::fmt::Write;
use std::io::BufRead;
use std::ops::{Range, RangeInclusive};

use super::decimal::Decimal;
use super::document::Document;
use super::fault::Fault;
use super::prices::Priced;
use super::reading::{Reading, Syntax};
use crate::text::{Lines, ReadError};
use dlx_links::{Bounds, ItemId};

/// A file of a few bytes could ask for any number of items.
const MOST_ITEMS: usize = 1 << 24;

struct Words<R> {
    lines: Lines<R>,
    /// The latest word, within the present line.
    word: Range<usize>,
}

impl<R: BufRead> Words<R> {
    /// Empty at the end of the file.
    fn next(&mut self) -> Result<&str, ReadError<Fault>> {
        while self.lines.text()[self.word.end..].trim_start().is_empty() {
            self.word = 0..0;
            if !self.lines.advance()? {
                return Ok("");
            }
        }
        let text = self.lines.text();
        let rest = self.lines.text()[self.word.end..].trim_start();
        let start = text.len() - rest.len();
        self.word = start..start + rest.find(char::is_whitespace).unwrap_or(rest.len());
        Ok(&text[self.word.clone()])
    }

    fn fault(&self, fault: Fault) -> ReadError<Fault> {
        self.lines
            .fault(&self.lines.text()[self.word.clone()], fault)
    }

    fn expected(&self, what: String) -> ReadError<Fault> {
        self.fault(Fault::OrLib(
            what + if self.word.is_empty() {
                ", but the file has ended"
            } else {
                ""
            },
        ))
    }

    fn number(
        &mut self,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, ReadError<Fault>> {
        let number = self
            .next()?
            .parse()
            .ok()
            .filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.expected(format!("{what}, from {} to {}", range.start(), range.end()))
        })
    }

    /// A cost, as it is written too, and its line.
    fn cost(&mut self) -> Result<(Decimal, String, usize), ReadError<Fault>> {
        let text = self.next()?.to_owned();
        Ok((
            text.parse()
                .map_err(|_| self.expected("the cost of a column".to_owned()))?,
            text,
            self.lines.number(),
        ))
    }

    /// Numbers from 1 to `most`, as indices, ascending and each once.
    fn list(&mut self, what: &str, most: usize) -> Result<Vec<usize>, ReadError<Fault>> {
        let length = self.number(&format!("how many {what}s follow"), 0..=most)?;
        let what = format!("the number of a {what}");
        let mut list = (0..length)
            .map(|_| Ok(self.number(&what, 1..=most)? - 1))
            .collect::<Result<Vec<_>, ReadError<_>>>()?;
        list.sort_unstable();
        list.dedup();
        Ok(list)
    }
}

pub(super) fn read(
    reader: impl BufRead,
    syntax: Syntax,
    reading: &Reading,
) -> Result<Document, ReadError<Fault>> {
    let mut words = Words {
        lines: Lines::new(reader),
        word: 0..0,
    };
    let items = words.number("the number of rows", 1..=MOST_ITEMS)?;
    let options = words.number("the number of columns", 0..=(1 << 31) - 1)?;
    let mut costs = Vec::new();
    let mut columns = Vec::new();
    for _ in 0..options {
        costs.push(words.cost()?);
        columns.push(if syntax == Syntax::Orlib {
            Vec::new()
        } else {
            words.list("row", items)?
        });
    }
    for item in (0..items).filter(|_| syntax == Syntax::Orlib) {
        words
            .list("column", options)?
            .into_iter()
            .for_each(|option| columns[option].push(item));
    }
    if !words.next()?.is_empty() {
        return Err(words.expected(format!(
            "the end of the file, after {items} rows and {options} columns"
        )));
    }

    let whole = |fault| ReadError::at(1, "", 0..0, fault);
    let bound = |text: &Option<String>| {
        text.as_ref()
            .map(|it| {
                it.trim()
                    .parse()
                    .map_err(|_| whole(Fault::BoundsRow(it.clone())))
            })
            .transpose()
    };
    let bounds = Bounds {
        hi: bound(&reading.at_most)?,
        ..Bounds::at_least(bound(&reading.at_least)?.unwrap_or(1))
    };
    let mut document = Document {
        syntax: Some(syntax),
        ..Document::default()
    };
    let mut prices = Vec::new();
    for item in 1..=items {
        document
            .builder
            .primary_with(bounds)
            .map_err(|error| whole(error.into()))?;
        document.name_item(&format!("r{item}")).map_err(whole)?;
    }
    for (column, (cost, written, line)) in columns.iter().zip(&costs) {
        let option = document
            .builder
            .option(column.iter().copied().map(ItemId::new))
            .map_err(|error| whole(error.into()))?;
        let mut text = String::new();
        column
            .iter()
            .for_each(|item| _ = write!(text, "r{} ", item + 1));
        document.record_option(&(text + "|" + written), *line);
        prices.push((Priced::Option(option), *cost));
    }
    let too_wide = |at: usize| {
        ReadError::at(
            costs[at].2,
            &costs[at].1,
            0..costs[at].1.len(),
            Fault::Digits,
        )
    };
    document
        .add_prices(&prices)
        .map(|()| document)
        .map_err(too_wide)
}
