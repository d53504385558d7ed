//! The reader of Knuth's DLX text format.

use std::io::BufRead;

use foldhash::HashMap;

use super::decimal::{Decimal, fits_64_bits};
use super::document::Document;
use super::fault::Fault;
use super::prices::Priced;
use crate::text::{Lines, ReadError};
use dlx_links::{Bounds, BuildError, Entry, ItemId, OptionId};

/// The most bytes in the name of an item or of a colour.
const LONGEST_NAME: usize = 4096;
/// An edit distance takes quadratic time, so a longer name than this gets no suggestion.
const LONGEST_TO_CORRECT: usize = 64;
/// A mistyped name may have one slip, and one more for each so many bytes.
const BYTES_TO_A_SLIP: usize = 6;

/// The part of a line that has a fault, and that fault.
type FaultyPart<'a> = (&'a str, Fault);

/// What `//` means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slashes {
    /// It starts a comment in a file that opens with it.
    MayStartComments,
    /// It is part of a name, as it was to early releases.
    AreText,
}

pub(super) fn read(reader: impl BufRead, slashes: Slashes) -> Result<Document, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut reader = DlxReader::default();
    // The first line with anything in it decides this.
    let mut has_slash_comments = None;
    while lines.advance()? {
        let mut text = lines.text().trim_start();
        if has_slash_comments.is_none() && !text.is_empty() {
            has_slash_comments =
                Some(slashes == Slashes::MayStartComments && text.starts_with("//"));
        }
        if has_slash_comments == Some(true) {
            text = before_slash_comment(text);
        }
        if text.is_empty() || text.starts_with('|') {
            continue;
        }

        let outcome = if reader.document.names.is_empty() {
            reader.read_items(text)
        } else {
            reader.read_option(text, lines.number())
        };
        outcome.map_err(|(part, fault)| lines.fault(part, fault))?;
        // Any decimals that have just been added are of this line.
        reader
            .lines_of_decimals
            .resize(reader.decimals.len(), lines.number());
    }
    if reader.document.names.is_empty() {
        return Err(lines.fault("", Fault::Empty));
    }

    let too_wide = |at: usize| Fault::Digits.on_line(reader.lines_of_decimals[at]);
    reader
        .document
        .add_prices(&reader.decimals)
        .map_err(too_wide)?;
    Ok(reader.document)
}

/// A line up to its first word that starts with `//`.
fn before_slash_comment(text: &str) -> &str {
    for (at, _) in text.match_indices("//") {
        if at == 0 || text[..at].ends_with(char::is_whitespace) {
            return &text[..at];
        }
    }
    text
}

#[derive(Default)]
struct DlxReader {
    document: Document,
    /// The number of each colour that has been met.
    colours: HashMap<Box<str>, u32>,
    /// The entries of the option that is being read.
    entries: Vec<Entry>,
    /// The prices with a point or an exponent, which wait until their unit is known.
    decimals: Vec<(Priced, Decimal)>,
    /// The line of each of those.
    lines_of_decimals: Vec<usize>,
}

impl DlxReader {
    /// Reads the line that names the items.
    fn read_items<'a>(&mut self, text: &'a str) -> Result<(), FaultyPart<'a>> {
        let mut is_secondary = false;
        for mut word in text.split_whitespace() {
            if let Some(rest) = word.strip_prefix('|') {
                if is_secondary {
                    return Err((word, Fault::SecondSeparator));
                }
                is_secondary = true;
                if rest.is_empty() {
                    continue;
                }
                word = rest;
            }
            self.read_item(word, is_secondary)
                .map_err(|fault| (word, fault))?;
        }
        Ok(())
    }

    /// Reads a word of the item line, such as `a`, `1:3|a` or `2:3|a|50:5`.
    fn read_item(&mut self, word: &str, is_secondary: bool) -> Result<(), Fault> {
        let mut bounds = Bounds::exactly(1);
        let mut rest = word;
        if let Some((range, after)) = word.split_once('|') {
            bounds = multiplicity(range)?;
            rest = after;
            if is_secondary {
                return Err(Fault::SecondaryMultiplicity);
            }
        }

        let (name, penalties) = match rest.split_once('|') {
            Some((name, penalties)) => (name, Some(penalties)),
            None => (rest, None),
        };
        if !is_name(name) {
            return Err(Fault::Name);
        }
        if let Some(penalties) = penalties {
            self.read_penalties(penalties, &mut bounds)?;
        }

        if is_secondary {
            self.document.builder.secondary();
        } else if bounds.hi == Some(0) && bounds.over.is_none() {
            return Err(BuildError::Multiplicity {
                lo: bounds.lo,
                hi: 0,
            }
            .into());
        } else {
            self.document.builder.primary_with(bounds)?;
        }
        self.document.name_item(name)
    }

    /// Reads penalties such as `50` or `50:5` into the bounds of the next item.
    fn read_penalties(&mut self, text: &str, bounds: &mut Bounds) -> Result<(), Fault> {
        let item = ItemId::new(self.document.names.len());
        let earlier_decimals = self.decimals.len();
        let (short, over) = text.split_once(':').unwrap_or((text, text));
        bounds.short = self.read_penalty(short, Priced::Short(item))?;
        bounds.over = self.read_penalty(over, Priced::Over(item))?;
        if bounds.short.is_none() && bounds.over.is_none() {
            return Err(Fault::Penalty);
        }

        // Bounds that cannot be broken keep no penalty, so there is nothing to add to later.
        if !bounds.is_soft() {
            self.decimals.truncate(earlier_decimals);
        }
        Ok(())
    }

    /// The penalty of one side, unless that is left hard.
    fn read_penalty(&mut self, text: &str, priced: Priced) -> Result<Option<u64>, Fault> {
        if text.is_empty() {
            return Ok(None);
        }
        if text.starts_with('-') {
            return Err(Fault::Penalty);
        }
        let penalty = self.read_price(text, priced).ok_or(Fault::Penalty)?;
        Ok(Some(penalty as u64))
    }

    /// The price if it is a whole number. A decimal is kept to be added later, and counts as 0 until then.
    fn read_price(&mut self, text: &str, priced: Priced) -> Option<i128> {
        if !text.contains(['.', 'e', 'E']) {
            return number(text).filter(|&whole| fits_64_bits(whole));
        }
        self.decimals.push((priced, number(text)?));
        Some(0)
    }

    fn read_option<'a>(&mut self, text: &'a str, line: usize) -> Result<(), FaultyPart<'a>> {
        self.entries.clear();
        let mut cost = 0;
        let mut take = |word| {
            self.read_word(word, &mut cost)
                .map_err(|fault| (word, fault))
        };
        // Splitting on ASCII alone is several times faster. It gives the same words, unless there is a vertical tab.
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

    /// Reads a word of an option: `a`, `x:c` or `8|a` into its entries, and `|7` into its cost.
    fn read_word(&mut self, word: &str, cost: &mut i128) -> Result<(), Fault> {
        if let Some(digits) = word.strip_prefix('|') {
            let option = OptionId::new(self.document.ends.len());
            let price = self.read_price(digits, Priced::Option(option));
            *cost += price.ok_or(Fault::Cost)?;
            if !fits_64_bits(*cost) {
                return Err(Fault::Cost);
            }
            return Ok(());
        }

        let (name, colour) = match word.bytes().position(|byte| byte == b':' || byte == b'|') {
            Some(bar) if word.as_bytes()[bar] == b'|' => {
                return self.read_amount(&word[..bar], &word[bar + 1..]);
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

    /// Reads an entry such as `8|a`, from what stands before its bar and after it.
    fn read_amount(&mut self, times: &str, rest: &str) -> Result<(), Fault> {
        let amount = number(times)
            .filter(|&amount| amount > 0)
            .ok_or(Fault::Times)?;
        let name = rest.split(':').next().unwrap_or(rest);
        let item = self.document.item(name).ok_or_else(|| self.unknown(name))?;
        if self.document.problem().bounds(item).is_none() {
            return Err(Fault::SecondaryAmount(name.to_owned()));
        }
        if name != rest {
            return Err(Fault::ColouredPrimary(name.to_owned()));
        }
        self.entries.push(item.times(amount));
        Ok(())
    }

    /// The number of a colour, which is added if it is new.
    fn colour(&mut self, name: &str) -> Result<u32, Fault> {
        if let Some(&known) = self.colours.get(name) {
            return Ok(known);
        }
        let has_stray_bar = name.contains('|') && name != "|";
        if name.is_empty() || name.len() > LONGEST_NAME || has_stray_bar {
            return Err(Fault::Colour);
        }
        let colour = self.colours.len() as u32;
        self.colours.insert(name.into(), colour);
        Ok(colour)
    }

    /// The likeliest reason why no item has this name.
    fn unknown(&self, name: &str) -> Fault {
        if !is_name(name) {
            return Fault::Name;
        }
        let has_item = |name: &str| self.document.item(name).is_some();
        if has_item("<") && has_item(">") {
            return Fault::Bracketed;
        }
        let has_hashed_names = || {
            self.document
                .names
                .iter()
                .any(|known| known.starts_with('#'))
        };
        if has_item("#") || (name.starts_with('#') && !has_hashed_names()) {
            return Fault::HashComment(name.to_owned());
        }
        Fault::UnknownItem {
            name: name.to_owned(),
            suggestion: self.nearest_name(name),
        }
    }

    /// The name of an item that this one may be a slip for.
    fn nearest_name(&self, name: &str) -> Option<String> {
        if name.len() > LONGEST_TO_CORRECT {
            return None;
        }
        let lower = name.to_lowercase();
        let slips = 1 + name.len() / BYTES_TO_A_SLIP;

        let names = self.document.names.iter();
        let (_, nearest) = names
            .filter(|known| known.len().abs_diff(name.len()) <= slips)
            .map(|known| (strsim::osa_distance(&known.to_lowercase(), &lower), known))
            .filter(|&(distance, _)| distance <= slips && distance < name.len())
            .min_by_key(|&(distance, _)| distance)?;
        Some(nearest.to_string())
    }

    /// Finds the word that the builder objects to.
    fn locate<'a>(&self, text: &'a str, error: BuildError) -> FaultyPart<'a> {
        let (BuildError::RepeatedItem(item) | BuildError::ColouredPrimary(item)) = error else {
            return (text, error.into());
        };
        let name = self.document.item_name(item);
        let mut uses = text
            .split_whitespace()
            .filter(|word| item_in(word) == Some(name));
        if matches!(error, BuildError::RepeatedItem(_)) {
            let second = uses.nth(1).unwrap_or(text);
            (second, Fault::RepeatedItem(name.to_owned()))
        } else {
            let first = uses.next().unwrap_or(text);
            (first, Fault::ColouredPrimary(name.to_owned()))
        }
    }
}

/// The name of the item in a word of an option, unless that is a cost.
fn item_in(word: &str) -> Option<&str> {
    if word.starts_with('|') {
        return None;
    }
    let without_colour = word.split(':').next()?;
    without_colour.rsplit('|').next()
}

/// The bounds that a multiplicity such as `2`, `1:3` or `1:` gives.
fn multiplicity(text: &str) -> Result<Bounds, Fault> {
    let side = |text: &str| {
        if text.is_empty() {
            Ok(None)
        } else {
            number(text).map(Some).ok_or(Fault::Multiplicity)
        }
    };
    let (lo, hi) = text.split_once(':').unwrap_or((text, text));
    let lo = side(lo)?.unwrap_or(0);
    let hi = side(hi)?;
    Ok(Bounds {
        hi,
        ..Bounds::at_least(lo)
    })
}

pub(super) fn is_name(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len())
        && !name.contains(|c: char| c == '|' || c == ':' || c.is_whitespace())
}

/// A number as Rust reads it, but never with a plus sign.
fn number<T: std::str::FromStr>(digits: &str) -> Option<T> {
    if digits.starts_with('+') {
        return None;
    }
    digits.parse().ok()
}
