//! The things of a sheet of choices or of pairs. People type their names, so those come in any case and spacing, and with slips.

use indexmap::IndexMap;

use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::names::folded;
use crate::files::reading::Reading;
use crate::files::table::row::Row;
use crate::files::table::vocabulary::is_no_choice;
use crate::text::{Cell, ReadError};

/// A slip is made at most so often, and the name itself is written at least so many times as often as that.
const MOST_SLIPS: usize = 2;
const RIGHT_TO_WRONG: usize = 2;
/// Shorter words differ by one letter too often for that to be a slip.
const SHORTEST_WORD: usize = 4;
/// Every rare name is compared with every common one, which is only quick up to so many.
const MOST_COMPARED: usize = 2000;

/// The things that have been met, numbered in that order.
pub(super) struct Things<'a> {
    known: IndexMap<String, Thing<'a>>,
    /// Whether the bounds list them, so that there can be no others.
    are_listed: bool,
}

#[derive(Default)]
struct Thing<'a> {
    /// How often it is written in each way. Its name in the bounds outweighs all others.
    spellings: IndexMap<String, usize>,
    mentions: usize,
    first: Option<(&'a Row, Cell<'a>)>,
}

/// What the name of a person or a thing comes to. pandas writes the number 3 as `3.0` in a column that has blanks.
pub(super) fn key(name: &str) -> String {
    folded(without_point(name))
}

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
            known
                .entry(key(&quota.name))
                .or_default()
                .spellings
                .insert(quota.name.clone(), usize::MAX);
        }
        Self {
            known,
            are_listed: reading.bounds.is_some(),
        }
    }

    /// The number of the thing that a cell names.
    pub fn number(&mut self, row: &'a Row, cell: &Cell<'a>) -> Result<usize, ReadError<Fault>> {
        let entry = self.known.entry(key(&cell.text));
        if self.are_listed && matches!(entry, indexmap::map::Entry::Vacant(_)) {
            return Err(row.fault(Some(cell), Fault::Unlisted(cell.text.to_string())));
        }
        let number = entry.index();
        let thing = entry.or_default();
        let times = thing
            .spellings
            .entry(without_point(&cell.text).to_owned())
            .or_default();
        *times = times.saturating_add(1);
        thing.mentions += 1;
        thing.first.get_or_insert_with(|| (row, cell.clone()));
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
            let is_meant = |(other_key, other): &(&String, &Thing<'_>)| {
                thing.mentions <= MOST_SLIPS
                    && other.mentions >= RIGHT_TO_WRONG * thing.mentions
                    && is_slip(key, other_key)
            };
            let cause = match self.known.iter().find(is_meant) {
                Some((_, other)) => {
                    format!(
                        "`{}` may be a slip for `{}`: if so, mend it",
                        thing.name(),
                        other.name()
                    )
                }
                None if self.lists_others(key) => {
                    format!(
                        "`{}` may be several things: if so, give each a cell",
                        thing.name()
                    )
                }
                None if is_no_choice(key)
                    || ["0", "x"].contains(&&**key) && !is_ever_first(number) =>
                {
                    format!(
                        "`{}` may be no thing: if so, clear the cell, or list the things that would do",
                        thing.name()
                    )
                }
                None => continue,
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
}

impl Thing<'_> {
    fn name(&self) -> String {
        let commonest = self.spellings.iter().rev().max_by_key(|(_, times)| **times);
        commonest.map_or(String::new(), |(name, _)| name.clone())
    }
}

/// Whether two names differ only in their punctuation, or by one letter of a word. `Group A` and `Group B` are two things.
fn is_slip(rare: &str, common: &str) -> bool {
    let letters = |name: &str| {
        String::from_iter(
            name.chars()
                .filter(|c| c.is_alphanumeric() || "+#".contains(*c)),
        )
    };
    let has_digits = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    if rare.len().abs_diff(common.len()) > SHORTEST_WORD {
        return false;
    }
    if letters(rare) == letters(common) {
        return !has_digits(rare) || rare.replace(' ', "") == common.replace(' ', "");
    }
    let mut differing = rare
        .split(' ')
        .zip(common.split(' '))
        .filter(|(a, b)| a != b);
    let (Some((wrong, right)), None) = (differing.next(), differing.next()) else {
        return false;
    };
    let is_word = |word: &str| word.chars().count() >= SHORTEST_WORD && !has_digits(word);
    rare.split(' ').count() == common.split(' ').count()
        && is_word(wrong)
        && is_word(right)
        && strsim::osa_distance(wrong, right) == 1
}
