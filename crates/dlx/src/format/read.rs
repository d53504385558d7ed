//! The reader of Knuth's DLX text format.

use std::io::BufRead;

use foldhash::HashMap;

use super::document::Document;
use super::fault::Fault;
use crate::problem::{BuildError, Entry};
use crate::text::{Lines, ReadError};

const LONGEST_NAME: usize = 4096;

/// A fault, and the part of the line that has it.
type Found<'a> = (&'a str, Fault);

/// `allows_slashes` says whether a file that opens with `//` has comments that start so.
pub(super) fn read(reader: impl BufRead, allows_slashes: bool) -> Result<Document, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let (mut reader, mut has_slashes) = (Reader::default(), None);
    while lines.advance()? {
        let mut text = lines.text().trim_start();
        if !text.is_empty() && *has_slashes.get_or_insert(text.starts_with("//") && allows_slashes) {
            let starts_word = |&at: &usize| at == 0 || text[..at].ends_with(char::is_whitespace);
            text = &text[..text.match_indices("//").map(|it| it.0).find(starts_word).unwrap_or(text.len())];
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
    }
    if reader.document.names.is_empty() {
        return Err(lines.fault("", Fault::Empty));
    }
    Ok(reader.document)
}

#[derive(Default)]
struct Reader {
    document: Document,
    colours: HashMap<Box<str>, u32>,
    entries: Vec<Entry>,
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
        let (times, name) = match word.split_once('|') {
            None => (1..=1, word),
            Some((bounds, name)) => {
                let (lo, hi) = bounds.split_once(':').unwrap_or((bounds, bounds));
                let times = number(lo).zip(number(hi)).map(|(lo, hi)| lo..=hi).ok_or(Fault::Multiplicity)?;
                (if secondary { Err(Fault::SecondaryMultiplicity) } else { Ok(times) }?, name)
            }
        };
        if !is_name(name) {
            return Err(Fault::Name);
        }
        if secondary {
            self.document.builder.secondary();
        } else {
            self.document.builder.primary_between(times)?;
        }
        self.document.name_item(name)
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
        if cost > 0 {
            self.document.builder.set_cost(option, cost).map_err(|error| (text, error.into()))?;
        }
        self.document.record_option(text.trim_end(), line);
        Ok(())
    }

    fn word(&mut self, word: &str, cost: &mut u64) -> Result<(), Fault> {
        if let Some(digits) = word.strip_prefix('|') {
            *cost = number(digits).and_then(|more| cost.checked_add(more)).ok_or(Fault::Cost)?;
            return Ok(());
        }
        let (name, colour) = match word.bytes().position(|byte| byte == b':') {
            Some(colon) => (&word[..colon], Some(self.colour(&word[colon + 1..])?)),
            None => (word, None),
        };
        let item = self.document.item(name).ok_or_else(|| self.unknown(name))?;
        self.entries.push(Entry { item, colour });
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
        if self.document.item("<").and(self.document.item(">")).is_some() {
            return Fault::Bracketed;
        }
        let is_hashed = |name: &str| name.starts_with('#');
        if self.document.item("#").is_some()
            || is_hashed(name) && !self.document.names.iter().any(|known| is_hashed(known))
        {
            return Fault::HashComment(name.to_owned());
        }
        // An edit distance takes quadratic time, so long names get no suggestion.
        let (folded, slips) = (name.to_lowercase(), 1 + name.len() / 6);
        let alike = self
            .document
            .names
            .iter()
            .filter(|known| name.len() <= 64 && known.len().abs_diff(name.len()) <= slips);
        let scored = alike.map(|known| (strsim::osa_distance(&known.to_lowercase(), &folded), known));
        let best = scored
            .filter(|&(distance, _)| distance <= slips && distance < name.len())
            .min_by_key(|&(distance, _)| distance);
        Fault::UnknownItem { name: name.to_owned(), suggestion: best.map(|(_, known)| known.to_string()) }
    }

    /// Finds the word that the builder objects to.
    fn locate<'a>(&self, text: &'a str, error: BuildError) -> Found<'a> {
        let (BuildError::RepeatedItem(item) | BuildError::ColouredPrimary(item)) = error else {
            return (text, error.into());
        };
        let name = self.document.item_name(item);
        let mut uses = text.split_whitespace().filter(|word| word.split(':').next() == Some(name));
        match error {
            BuildError::RepeatedItem(_) => {
                (uses.nth(1).unwrap_or(text), Fault::RepeatedItem(name.to_owned()))
            }
            _ => (uses.next().unwrap_or(text), Fault::ColouredPrimary(name.to_owned())),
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
