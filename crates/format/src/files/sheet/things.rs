//! The things of a sheet of choices or of pairs. People type their names, so those come in any case and spacing, and with slips.

use indexmap::IndexMap;

use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::names::folded;
use crate::files::reading::Reading;
use crate::files::table::row::Row;
use crate::files::table::score::Score;
use crate::files::table::vocabulary::is_no_choice;
use crate::text::{Cell, ReadError};

/// A slip is made at most so often.
const MOST_SLIPS: usize = 2;
/// The right name is written at least so many times as often as a slip for it.
const RIGHT_TO_WRONG: usize = 2;
/// Shorter words differ by one letter too often for that to be a slip.
const SHORTEST_WORD: usize = 4;
/// Every rare name is compared with every common one, which is only quick up to so many.
const MOST_COMPARED: usize = 2000;

/// The things that have been met, numbered in that order.
pub(super) struct Things<'a> {
    /// Each thing, by its [`key`].
    known: IndexMap<String, Thing<'a>>,
    /// Whether the bounds list them, so that there can be no others.
    are_listed: bool,
}

#[derive(Default)]
struct Thing<'a> {
    /// How often it is written in each way. Its name in the bounds outweighs all others.
    spellings: IndexMap<String, usize>,
    mentions: usize,
    /// Where it is first mentioned.
    first: Option<(&'a Row, Cell<'a>)>,
}

/// Whether a cell is blank, as a dash or `NA` is. A single letter is a name.
pub(super) fn names_nothing(cell: &Cell<'_>) -> bool {
    Score::of(cell) == Score::Blank && !cell.text.eq_ignore_ascii_case("n")
}

/// What the name of a person or a thing comes to. pandas writes the number 3 as `3.0` in a column that has blanks.
pub(super) fn key(name: &str) -> String {
    folded(without_point(name))
}

/// `3` for `3.0` or `3,0`, and any other name as it is.
fn without_point(name: &str) -> &str {
    let whole = name.strip_suffix(".0").or_else(|| name.strip_suffix(",0"));
    whole
        .filter(|digits| digits.parse::<u64>().is_ok())
        .unwrap_or(name)
}

impl<'a> Things<'a> {
    pub fn new(reading: &Reading) -> Self {
        let mut known = IndexMap::<String, Thing<'a>>::new();
        for quota in reading.bounds.iter().flatten() {
            let thing = known.entry(key(&quota.name)).or_default();
            thing.spellings.insert(quota.name.clone(), usize::MAX);
        }
        Self {
            known,
            are_listed: reading.bounds.is_some(),
        }
    }

    /// Counts a mention of the thing that a cell names, and gives the number of that thing.
    pub fn number(&mut self, row: &'a Row, cell: &Cell<'a>) -> Result<usize, ReadError<Fault>> {
        let entry = self.known.entry(key(&cell.text));
        if self.are_listed && matches!(entry, indexmap::map::Entry::Vacant(_)) {
            return Err(row.fault(Some(cell), Fault::Unlisted(cell.text.to_string())));
        }
        let number = entry.index();
        let thing = entry.or_default();
        let spelling = without_point(&cell.text).to_owned();
        let times = thing.spellings.entry(spelling).or_default();
        *times = times.saturating_add(1);
        thing.mentions += 1;
        if thing.first.is_none() {
            thing.first = Some((row, cell.clone()));
        }
        Ok(number)
    }

    pub fn has(&self, name: &str) -> bool {
        self.known.contains_key(&key(name))
    }

    /// The name of each, as it is most often written.
    pub fn names(&self) -> Vec<String> {
        self.known.values().map(Thing::name).collect()
    }

    /// Whether a name is such as `chess, art` or `chess or art`, where each of those is a thing.
    fn lists_others(&self, name: &str) -> bool {
        let listed = name.replace(" or ", ",");
        listed.contains([',', ';', '/'])
            && listed
                .split([',', ';', '/'])
                .all(|part| self.has(part.trim()))
    }

    /// Fails if one of them may be a slip for another, or no thing at all. It would have places that do not exist.
    /// People pad their lists with `0` or `x`, so those are in doubt unless they are someone's first choice.
    pub fn check(&self, is_ever_first: impl Fn(usize) -> bool) -> Result<(), ReadError<Fault>> {
        if self.are_listed || self.known.len() > MOST_COMPARED {
            return Ok(());
        }
        for (number, (key, thing)) in self.known.iter().enumerate() {
            let is_padding = ["0", "x"].contains(&key.as_str()) && !is_ever_first(number);
            let Some(cause) = self.cause_for_doubt(key, thing, is_padding) else {
                continue;
            };
            let doubt =
                Doubt::new(cause).or("it is a thing of its own", Setting::Bounds(self.names()));
            let (row, cell) = thing
                .first
                .as_ref()
                .expect("a thing that is not listed has been mentioned");
            return Err(row.fault(Some(cell), doubt.into()));
        }
        Ok(())
    }

    /// Why the thing with this key may not be one of its own.
    fn cause_for_doubt(&self, key: &str, thing: &Thing<'_>, is_padding: bool) -> Option<String> {
        let is_meant = |(other_key, other): &(&String, &Thing<'_>)| {
            thing.mentions <= MOST_SLIPS
                && other.mentions >= RIGHT_TO_WRONG * thing.mentions
                && is_slip(key, other_key)
        };
        let name = thing.name();
        if let Some((_, other)) = self.known.iter().find(is_meant) {
            Some(format!(
                "`{name}` may be a slip for `{}`: if so, mend it",
                other.name()
            ))
        } else if self.lists_others(key) {
            Some(format!(
                "`{name}` may be several things: if so, give each a cell"
            ))
        } else if is_no_choice(key) || is_padding {
            Some(format!(
                "`{name}` may be no thing: if so, clear the cell, or list the things that would do"
            ))
        } else {
            None
        }
    }
}

impl Thing<'_> {
    /// Its commonest spelling. Of equals, that is the first to have been met.
    fn name(&self) -> String {
        let commonest = self.spellings.iter().rev().max_by_key(|(_, times)| **times);
        commonest.map_or(String::new(), |(name, _)| name.clone())
    }
}

/// Whether two names differ only in their punctuation, or by one letter of a word. `Group A` and `Group B` are two things.
fn is_slip(rare: &str, common: &str) -> bool {
    let letters =
        |name: &str| name.replace(|c: char| !c.is_alphanumeric() && !"+#".contains(c), "");
    let has_digits = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    if rare.len().abs_diff(common.len()) > SHORTEST_WORD {
        return false;
    }
    if letters(rare) == letters(common) {
        // Punctuation between digits tells `1.10` from `11.0`.
        return !has_digits(rare) || rare.replace(' ', "") == common.replace(' ', "");
    }

    if rare.split(' ').count() != common.split(' ').count() {
        return false;
    }
    let pairs = rare.split(' ').zip(common.split(' '));
    let differing = Vec::from_iter(pairs.filter(|(a, b)| a != b));
    let [(wrong, right)] = differing[..] else {
        return false;
    };
    let is_word = |word: &str| word.chars().count() >= SHORTEST_WORD && !has_digits(word);
    is_word(wrong) && is_word(right) && strsim::osa_distance(wrong, right) == 1
}
