//! A document as data, which no reader has to make sense of again. Jobs hold one, so a field is never renamed or dropped.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::decimal::Decimal;
use super::document::{Document, Sheet};
use super::fault::Fault;
use super::prices::Decimals;
use super::reading::Syntax;
use dlx_links::{Bounds, Entry, ItemId};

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

/// Its name, and its bounds if it is primary, and its penalties.
#[derive(Serialize, Deserialize)]
struct StoredItem<'a>(Cow<'a, str>, Option<(u32, Option<u32>)>, [Option<u64>; 2]);

/// Its items; their colours and their amounts, if any has one; its cost; its text; and its line.
#[derive(Serialize, Deserialize)]
struct StoredOption<'a>(
    Vec<u32>,
    Vec<Option<u32>>,
    Vec<u32>,
    i128,
    Cow<'a, str>,
    usize,
);

/// It keeps the problem and the words, but neither the priorities nor the warnings.
impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let problem = self.problem();
        let item = |item| {
            let bounds = problem.bounds(item);
            StoredItem(
                self.item_name(item).into(),
                bounds.map(|it| (it.lo, it.hi)),
                bounds.map_or([None; 2], |it| [it.short, it.over]),
            )
        };
        let option = |option| {
            let colours = problem.entries(option).map(|entry| entry.colour);
            let amounts = problem.entries(option).map(|entry| entry.amount);
            StoredOption(
                problem.entries(option).map(|entry| entry.item.0).collect(),
                if colours.clone().any(|it| it.is_some()) {
                    colours.collect()
                } else {
                    Vec::new()
                },
                if amounts.clone().any(|it| it > 1) {
                    amounts.collect()
                } else {
                    Vec::new()
                },
                problem.signed_cost(option),
                self.written(option).into(),
                self.option_line(option),
            )
        };
        let items = problem.items().map(item).collect();
        let options = problem.options().map(option).collect();
        let labels = Cow::from(&self.labels);
        let sheet = self.sheet.as_ref().map(Cow::Borrowed);
        let syntax = self.syntax();
        let constant = problem.constant;
        let Self {
            decimals,
            is_maximising,
            ..
        } = self;
        Stored {
            items,
            options,
            labels,
            syntax,
            decimals: *decimals,
            constant,
            is_maximising: *is_maximising,
            sheet,
        }
        .serialize(serializer)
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
        let sheet = self.sheet.map(Cow::into_owned);
        let decimals = self.decimals;
        let labels = self.labels.into_owned();
        let syntax = Some(self.syntax);
        let is_maximising = self.is_maximising;
        let mut document = Document {
            labels,
            syntax,
            sheet,
            is_maximising,
            decimals,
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
            let colours = colours.into_iter().chain(std::iter::repeat(None));
            let entries = items
                .into_iter()
                .zip(colours)
                .zip(amounts.into_iter().chain(std::iter::repeat(1)));
            let entries = entries.map(|((item, colour), amount)| Entry {
                item: ItemId(item),
                colour,
                amount,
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
