//! A document as data, which no reader has to make sense of again. Jobs hold one, so a field is never renamed or dropped.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::decimal::Decimal;
use super::document::{Document, Sheet};
use super::fault::Fault;
use super::prices::Decimals;
use super::reading::Syntax;
use dlx_links::{Bounds, Entry, ItemId, OptionId};

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    items: Vec<StoredItem<'a>>,
    options: Vec<StoredOption<'a>>,
    labels: Cow<'a, [Vec<String>]>,
    syntax: Syntax,
    decimals: Decimals,
    constant: i128,
    is_maximising: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sheet: Option<Cow<'a, Sheet>>,
}

/// An item. It is a tuple, since it is stored as a JSON list.
#[derive(Serialize, Deserialize)]
struct StoredItem<'a>(
    /// Its name.
    Cow<'a, str>,
    /// Its lower and its upper bound, if it is primary.
    Option<(u32, Option<u32>)>,
    /// Its penalties for being short and for being over.
    [Option<u64>; 2],
);

/// An option, which is stored as a list too.
#[derive(Serialize, Deserialize)]
struct StoredOption<'a>(
    /// Its items.
    Vec<u32>,
    /// Their colours; empty if none has one.
    Vec<Option<u32>>,
    /// Their amounts; empty if all are 1.
    Vec<u32>,
    /// Its cost.
    i128,
    /// Its text.
    Cow<'a, str>,
    /// Its line.
    usize,
);

impl<'a> StoredItem<'a> {
    fn of(document: &'a Document, item: ItemId) -> Self {
        let name = document.item_name(item).into();
        match document.problem().bounds(item) {
            Some(Bounds {
                lo,
                hi,
                short,
                over,
            }) => Self(name, Some((lo, hi)), [short, over]),
            None => Self(name, None, [None, None]),
        }
    }
}

impl<'a> StoredOption<'a> {
    fn of(document: &'a Document, option: OptionId) -> Self {
        let entries = || document.problem().entries(option);
        let items = entries().map(|entry| entry.item.0).collect();
        let mut colours = Vec::new();
        if entries().any(|entry| entry.colour.is_some()) {
            colours.extend(entries().map(|entry| entry.colour));
        }
        let mut amounts = Vec::new();
        if entries().any(|entry| entry.amount > 1) {
            amounts.extend(entries().map(|entry| entry.amount));
        }

        let cost = document.problem().signed_cost(option);
        let text = document.written(option).into();
        Self(
            items,
            colours,
            amounts,
            cost,
            text,
            document.option_line(option),
        )
    }
}

/// It keeps the problem and the words, but neither the priorities nor the warnings.
impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let problem = self.problem();
        let items = problem.items().map(|item| StoredItem::of(self, item));
        let options = problem
            .options()
            .map(|option| StoredOption::of(self, option));
        let stored = Stored {
            items: items.collect(),
            options: options.collect(),
            labels: Cow::from(&self.labels),
            syntax: self.syntax(),
            decimals: self.decimals,
            constant: problem.constant,
            is_maximising: self.is_maximising,
            sheet: self.sheet.as_ref().map(Cow::Borrowed),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?
            .into_document()
            .map_err(D::Error::custom)
    }
}

impl Stored<'_> {
    fn into_document(self) -> Result<Document, Fault> {
        if self.decimals.places > Decimal::MOST_PLACES {
            return Err(Fault::Digits);
        }
        let mut document = Document {
            labels: self.labels.into_owned(),
            syntax: Some(self.syntax),
            sheet: self.sheet.map(Cow::into_owned),
            is_maximising: self.is_maximising,
            decimals: self.decimals,
            ..Document::default()
        };
        document.builder.set_constant_cost(self.constant)?;

        for StoredItem(name, bounds, [short, over]) in self.items {
            match bounds {
                Some((lo, hi)) => document.builder.primary_with(Bounds {
                    lo,
                    hi,
                    short,
                    over,
                })?,
                None => document.builder.secondary(),
            };
            document.name_item(&name)?;
        }

        for StoredOption(items, colours, amounts, cost, text, line) in self.options {
            let entries = items.iter().enumerate().map(|(at, &item)| Entry {
                item: ItemId(item),
                colour: colours.get(at).copied().flatten(),
                amount: amounts.get(at).copied().unwrap_or(1),
            });
            let option = document.builder.option(entries)?;
            if cost != 0 {
                document.builder.set_signed_cost(option, cost)?;
            }
            document.record_option(&text, line);
        }
        Ok(document)
    }
}
