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
const MOST_OPTIONS: usize = (1 << 31) - 1;

/// An option, which the OR-Library calls a column.
struct ListedOption {
    cost: Decimal,
    /// The cost as it is written.
    cost_text: String,
    /// The line of the cost.
    line: usize,
    items: Vec<usize>,
}

/// The words of a file, one at a time. Line breaks mean nothing in this format.
struct Words<R> {
    lines: Lines<R>,
    /// The latest word, within the present line.
    word: Range<usize>,
}

impl<R: BufRead> Words<R> {
    /// Moves to the next word, which is empty at the end of the file.
    fn next(&mut self) -> Result<&str, ReadError<Fault>> {
        while self.lines.text()[self.word.end..].trim_start().is_empty() {
            self.word = 0..0;
            if !self.lines.advance()? {
                return Ok("");
            }
        }
        let text = self.lines.text();
        let rest = text[self.word.end..].trim_start();
        let start = text.len() - rest.len();
        let length = rest.find(char::is_whitespace).unwrap_or(rest.len());
        self.word = start..start + length;
        Ok(&text[self.word.clone()])
    }

    /// The fault that the latest word is not `what` it should be.
    fn expected(&self, mut what: String) -> ReadError<Fault> {
        if self.word.is_empty() {
            what.push_str(", but the file has ended");
        }
        let word = &self.lines.text()[self.word.clone()];
        self.lines.fault(word, Fault::OrLib(what))
    }

    fn number(
        &mut self,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, ReadError<Fault>> {
        match self.next()?.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(self.expected(format!("{what}, from {} to {}", range.start(), range.end()))),
        }
    }

    /// Reads a cost, and gives an option with that cost and no items yet.
    fn priced_option(&mut self) -> Result<ListedOption, ReadError<Fault>> {
        let cost_text = self.next()?.to_owned();
        let Ok(cost) = cost_text.parse() else {
            return Err(self.expected("the cost of a column".to_owned()));
        };
        Ok(ListedOption {
            cost,
            cost_text,
            line: self.lines.number(),
            items: Vec::new(),
        })
    }

    /// Reads a list of numbers from 1 to `most`. It gives them as indices, ascending and each once.
    fn list(&mut self, what: &str, most: usize) -> Result<Vec<usize>, ReadError<Fault>> {
        let length = self.number(&format!("how many {what}s follow"), 0..=most)?;
        let what = format!("the number of a {what}");
        let mut list = Vec::new();
        for _ in 0..length {
            let number = self.number(&what, 1..=most)?;
            list.push(number - 1);
        }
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
    let count = words.number("the number of columns", 0..=MOST_OPTIONS)?;
    let is_by_item = syntax == Syntax::Orlib;

    let mut options = Vec::new();
    for _ in 0..count {
        let mut option = words.priced_option()?;
        if !is_by_item {
            option.items = words.list("row", items)?;
        }
        options.push(option);
    }
    if is_by_item {
        for item in 0..items {
            for option in words.list("column", count)? {
                options[option].items.push(item);
            }
        }
    }
    let after_the_end = words.next()?;
    if !after_the_end.is_empty() {
        return Err(words.expected(format!(
            "the end of the file, after {items} rows and {count} columns"
        )));
    }

    let bounds = bounds_of_items(reading).map_err(|fault| fault.on_line(1))?;
    document(syntax, items, bounds, &options)
}

/// Each item is covered at least once, unless the reading gives other numbers.
fn bounds_of_items(reading: &Reading) -> Result<Bounds, Fault> {
    let parse = |text: &str| {
        text.trim()
            .parse()
            .map_err(|_| Fault::BoundsRow(text.to_owned()))
    };
    let hi = reading.at_most.as_deref().map(parse).transpose()?;
    let lo = reading.at_least.as_deref().map(parse).transpose()?;
    Ok(Bounds {
        hi,
        ..Bounds::at_least(lo.unwrap_or(1))
    })
}

/// The items are named `r1`, `r2` and so on, and each option gets the text that it would have in a DLX file.
fn document(
    syntax: Syntax,
    items: usize,
    bounds: Bounds,
    options: &[ListedOption],
) -> Result<Document, ReadError<Fault>> {
    let mut document = Document {
        syntax: Some(syntax),
        ..Document::default()
    };
    for item in 1..=items {
        document
            .add_item(&format!("r{item}"), bounds)
            .map_err(|fault| fault.on_line(1))?;
    }

    let mut prices = Vec::new();
    for listed in options {
        let entries = listed.items.iter().copied().map(ItemId::new);
        let option = document
            .builder
            .option(entries)
            .map_err(|error| Fault::from(error).on_line(1))?;
        let mut text = String::new();
        for item in &listed.items {
            _ = write!(text, "r{} ", item + 1);
        }
        _ = write!(text, "|{}", listed.cost_text);
        document.record_option(&text, listed.line);
        prices.push((Priced::Option(option), listed.cost));
    }

    let too_wide = |at: usize| Fault::Digits.in_word(&options[at].cost_text, options[at].line);
    document.add_prices(&prices).map_err(too_wide)?;
    Ok(document)
}
