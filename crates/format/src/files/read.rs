//! The reader of Knuth's DLX text format.

use std::io::BufRead;

use foldhash::HashMap;

use super::decimal::Decimal;
use super::document::Document;
use super::fault::Fault;
use super::prices::Priced;
use crate::text::{Lines, ReadError};
use dlx_links::{Bounds, BuildError, Entry, ItemId, OptionId};

const LONGEST_NAME: usize = 4096;

/// A fault, and the part of the line that has it.
type Found<'a> = (&'a str, Fault);

/// `allows_slashes` says whether a file that opens with `//` has comments that start so.
pub(super) fn read(
    reader: impl BufRead,
    allows_slashes: bool,
) -> Result<Document, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut reader = Reader::default();
    let mut has_slashes = None;
    while lines.advance()? {
        let mut text = lines.text().trim_start();
        if !text.is_empty() && *has_slashes.get_or_insert(text.starts_with("//") && allows_slashes)
        {
            let starts_word = |&at: &usize| at == 0 || text[..at].ends_with(char::is_whitespace);
            text = &text[..text
                .match_indices("//")
                .map(|it| it.0)
                .find(starts_word)
                .unwrap_or(text.len())];
        }
        if text.is_empty() || text.starts_with('|') {
            continue;
        }
        let read = if reader.document.names.is_empty() {
            reader.items(text)
        } else {
            reader.option(text, lines.number())
        };
        read.map_err(|(part, fault)| lines.fault(part, fault))?;
        reader
            .lines_of_decimals
            .resize(reader.decimals.len(), lines.number());
    }
    if reader.document.names.is_empty() {
        return Err(lines.fault("", Fault::Empty));
    }
    let too_wide = |at: usize| ReadError::at(reader.lines_of_decimals[at], "", 0..0, Fault::Digits);
    reader
        .document
        .add_prices(&reader.decimals)
        .map_err(too_wide)?;
    Ok(reader.document)
}

#[derive(Default)]
struct Reader {
    document: Document,
    colours: HashMap<Box<str>, u32>,
    entries: Vec<Entry>,
    /// The prices with a point or an exponent, which wait until their unit is known; and the line of each.
    decimals: Vec<(Priced, Decimal)>,
    lines_of_decimals: Vec<usize>,
}

impl Reader {
    fn items<'a>(&mut self, text: &'a str) -> Result<(), Found<'a>> {
        let mut secondary = false;
        for mut word in text.split_whitespace() {
            if let Some(rest) = word.strip_prefix('|') {
                if std::mem::replace(&mut secondary, true) {
                    return Err((word, Fault::SecondSeparator));
                }
                if rest.is_empty() {
                    continue;
                }
                word = rest;
            }
            self.item(word, secondary).map_err(|fault| (word, fault))?;
        }
        Ok(())
    }

    fn item(&mut self, word: &str, secondary: bool) -> Result<(), Fault> {
        let (mut bounds, rest) = match word.split_once('|') {
            None => (Bounds::exactly(1), word),
            Some((range, rest)) => {
                let side = |text: &str| {
                    if text.is_empty() {
                        Ok(None)
                    } else {
                        number(text).map(Some).ok_or(Fault::Multiplicity)
                    }
                };
                let (lo, hi) = range.split_once(':').unwrap_or((range, range));
                let bounds = Bounds {
                    hi: side(hi)?,
                    ..Bounds::at_least(side(lo)?.unwrap_or(0))
                };
                (
                    if secondary {
                        Err(Fault::SecondaryMultiplicity)
                    } else {
                        Ok(bounds)
                    }?,
                    rest,
                )
            }
        };
        let name = rest.split('|').next().unwrap_or(rest);
        let item = ItemId::new(self.document.names.len());
        if !is_name(name) {
            return Err(Fault::Name);
        } else if let Some(penalties) = rest.get(name.len() + 1..) {
            let (short, over) = penalties.split_once(':').unwrap_or((penalties, penalties));
            let waiting = self.decimals.len();
            let mut side = |text: &str, priced| match text {
                "" => Ok(None),
                _ => self
                    .price(text, priced)
                    .filter(|_| !text.starts_with('-'))
                    .map(|it| Some(it as u64))
                    .ok_or(Fault::Penalty),
            };
            bounds.short = side(short, Priced::Short(item))?;
            bounds.over = side(over, Priced::Over(item))?;
            bounds.short.or(bounds.over).ok_or(Fault::Penalty)?;
            self.decimals.truncate(if bounds.is_soft() {
                usize::MAX
            } else {
                waiting
            });
        }
        match bounds {
            _ if secondary => self.document.builder.secondary(),
            Bounds {
                lo,
                hi: Some(0),
                over: None,
                ..
            } => {
                return Err(BuildError::Multiplicity { lo, hi: 0 }.into());
            }
            _ => self.document.builder.primary_with(bounds)?,
        };
        self.document.name_item(name)
    }

    /// A whole number; or 0 for a decimal, which is added later.
    fn price(&mut self, text: &str, priced: Priced) -> Option<i128> {
        if !text.contains(['.', 'e', 'E']) {
            return number(text).filter(|whole: &i128| whole.unsigned_abs() < 1 << 64);
        }
        self.decimals.push((priced, number(text)?));
        Some(0)
    }

    fn option<'a>(&mut self, text: &'a str, line: usize) -> Result<(), Found<'a>> {
        self.entries.clear();
        let mut cost = 0;
        let mut take = |word| self.word(word, &mut cost).map_err(|fault| (word, fault));
        // Splitting on ASCII alone is several times faster, and gives the same words where it applies.
        if text.is_ascii() && !text.contains('\x0B') {
            text.split_ascii_whitespace().try_for_each(&mut take)?;
        } else {
            text.split_whitespace().try_for_each(&mut take)?;
        }
        let added = self.document.builder.option(self.entries.iter().copied());
        let option = added.map_err(|error| self.locate(text, error))?;
        if cost != 0 {
            self.document
                .builder
                .set_signed_cost(option, cost)
                .map_err(|error| (text, error.into()))?;
        }
        self.document.record_option(text.trim_end(), line);
        Ok(())
    }

    fn word(&mut self, word: &str, cost: &mut i128) -> Result<(), Fault> {
        if let Some(digits) = word.strip_prefix('|') {
            *cost += self
                .price(
                    digits,
                    Priced::Option(OptionId::new(self.document.ends.len())),
                )
                .ok_or(Fault::Cost)?;
            return if cost.unsigned_abs() < 1 << 64 {
                Ok(())
            } else {
                Err(Fault::Cost)
            };
        }
        let (name, colour) = match word.bytes().position(|byte| byte == b':' || byte == b'|') {
            Some(bar) if word.as_bytes()[bar] == b'|' => {
                return self.amount(&word[..bar], &word[bar + 1..]);
            }
            Some(colon) => (&word[..colon], Some(self.colour(&word[colon + 1..])?)),
            None => (word, None),
        };
        let item = self.document.item(name).ok_or_else(|| self.unknown(name))?;
        self.entries.push(Entry {
            item,
            colour,
            amount: 1,
        });
        Ok(())
    }

    fn amount(&mut self, times: &str, rest: &str) -> Result<(), Fault> {
        let amount = number(times).filter(|&it| it > 0).ok_or(Fault::Times)?;
        let name = rest.split(':').next().unwrap_or(rest);
        let item = self.document.item(name).ok_or_else(|| self.unknown(name))?;
        match self.document.problem().bounds(item) {
            None => return Err(Fault::SecondaryAmount(name.to_owned())),
            Some(_) if name != rest => return Err(Fault::ColouredPrimary(name.to_owned())),
            Some(_) => self.entries.push(item.times(amount)),
        }
        Ok(())
    }

    fn colour(&mut self, name: &str) -> Result<u32, Fault> {
        if let Some(&known) = self.colours.get(name) {
            return Ok(known);
        }
        if name.is_empty() || name.len() > LONGEST_NAME || name.contains('|') && name != "|" {
            return Err(Fault::Colour);
        }
        let colour = self.colours.len() as u32;
        self.colours.insert(name.into(), colour);
        Ok(colour)
    }

    fn unknown(&self, name: &str) -> Fault {
        if !is_name(name) {
            return Fault::Name;
        }
        if self
            .document
            .item("<")
            .and(self.document.item(">"))
            .is_some()
        {
            return Fault::Bracketed;
        }
        let is_hashed = |name: &str| name.starts_with('#');
        if self.document.item("#").is_some()
            || is_hashed(name) && !self.document.names.iter().any(|known| is_hashed(known))
        {
            return Fault::HashComment(name.to_owned());
        }
        // An edit distance takes quadratic time, so long names get no suggestion.
        let folded = name.to_lowercase();
        let slips = 1 + name.len() / 6;
        let alike = self
            .document
            .names
            .iter()
            .filter(|known| name.len() <= 64 && known.len().abs_diff(name.len()) <= slips);
        let scored =
            alike.map(|known| (strsim::osa_distance(&known.to_lowercase(), &folded), known));
        let best = scored
            .filter(|&(distance, _)| distance <= slips && distance < name.len())
            .min_by_key(|&(distance, _)| distance);
        Fault::UnknownItem {
            name: name.to_owned(),
            suggestion: best.map(|(_, known)| known.to_string()),
        }
    }

    /// Finds the word that the builder objects to.
    fn locate<'a>(&self, text: &'a str, error: BuildError) -> Found<'a> {
        let (BuildError::RepeatedItem(item) | BuildError::ColouredPrimary(item)) = error else {
            return (text, error.into());
        };
        let name = self.document.item_name(item);
        let mut uses = text.split_whitespace().filter(|word| {
            word.split(':')
                .next()
                .and_then(|it| it.rsplit('|').next())
                .filter(|_| !word.starts_with('|'))
                == Some(name)
        });
        match error {
            BuildError::RepeatedItem(_) => (
                uses.nth(1).unwrap_or(text),
                Fault::RepeatedItem(name.to_owned()),
            ),
            _ => (
                uses.next().unwrap_or(text),
                Fault::ColouredPrimary(name.to_owned()),
            ),
        }
    }
}

pub(super) fn is_name(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len())
        && !name.contains(|c: char| c == '|' || c == ':' || c.is_whitespace())
}

fn number<T: std::str::FromStr>(digits: &str) -> Option<T> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}
