//! A document as data, which no reader has to make sense of again. Jobs hold one, so a field is never renamed or dropped.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::decimal::Decimal;
use super::document::{Decimals, Document, Sheet};
use super::fault::Fault;
use crate::problem::{Entry, ItemId};

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    items: Vec<StoredItem<'a>>,
    options: Vec<StoredOption<'a>>,
    decimals: Decimals,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sheet: Option<Cow<'a, Sheet>>,
}

/// Its name, and its bounds if it is primary.
#[derive(Serialize, Deserialize)]
struct StoredItem<'a>(Cow<'a, str>, Option<(u32, u32)>);

/// Its items; their colours, if any has one; its cost; its text; and its line.
#[derive(Serialize, Deserialize)]
struct StoredOption<'a>(Vec<u32>, Vec<Option<u32>>, u64, Cow<'a, str>, usize);

/// It keeps the problem and the words, but neither the priorities nor the warnings.
impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let problem = self.problem();
        let item = |item| {
            StoredItem(self.item_name(item).into(), problem.multiplicity(item).map(|it| it.into_inner()))
        };
        let option = |option| {
            let colours = problem.entries(option).map(|entry| entry.colour);
            StoredOption(
                problem.entries(option).map(|entry| entry.item.0).collect(),
                if colours.clone().any(|it| it.is_some()) { colours.collect() } else { Vec::new() },
                problem.cost(option),
                self.written(option).into(),
                self.option_line(option),
            )
        };
        let (items, options) = (problem.items().map(item).collect(), problem.options().map(option).collect());
        Stored { items, options, decimals: self.decimals, sheet: self.sheet.as_ref().map(Cow::Borrowed) }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.into_document().map_err(D::Error::custom)
    }
}

impl Stored<'_> {
    fn into_document(self) -> Result<Document, Fault> {
        if self.decimals.places > Decimal::MOST_PLACES {
            return Err(Fault::Digits);
        }
        let (sheet, decimals) = (self.sheet.map(Cow::into_owned), self.decimals);
        let mut document = Document { sheet, decimals, ..Document::default() };
        for StoredItem(name, bounds) in self.items {
            match bounds {
                Some((lo, hi)) => document.builder.primary_between(lo..=hi)?,
                None => document.builder.secondary(),
            };
            document.name_item(&name)?;
        }
        for StoredOption(items, colours, cost, text, line) in self.options {
            let colours = colours.into_iter().chain(std::iter::repeat(None));
            let entries =
                items.into_iter().zip(colours).map(|(item, colour)| Entry { item: ItemId(item), colour });
            let option = document.builder.option(entries)?;
            if cost > 0 {
                document.builder.set_cost(option, cost)?;
            }
            document.record_option(&text, line);
        }
        Ok(document)
    }
}
