//! Finding the row or the column that does not belong with the others.
//!
//! Under a sheet of scores people put capacities and totals, and beside it IDs and years. Those are numbers like any other, so
//! the sheet would read without a fault, as another problem. Their names may give them away, in any of the words of `vocabulary`.
//! Failing that, they stand at an edge, and break a pattern that all the rest keep.
//!
//! A suspect is never dropped, only asked about. So a false alarm costs the user a flag, where a miss costs a wrong answer. A pattern
//! counts only where enough rows keep it that chance is no likely cause.

use foldhash::HashSet;

use super::edges::{DEEPEST, SOME, edges, is_ranking};
use super::vocabulary::{CAPACITIES, DETAILS, IDENTIFIERS, NAMESAKES, NEEDS, TOTALS, Words, words};

/// A row or a column of scores.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its label or its heading, which may be empty.
    pub name: String,
    /// Its cells, with `None` for a blank.
    pub scores: Vec<Option<f64>>,
    /// Whether something else sets it apart, such as a blank row above it.
    pub(in crate::files) is_apart: bool,
}

/// A row or a column that may not belong with the others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// Its index.
    pub at: usize,
    /// Why, as the end of a sentence about it.
    pub reason: &'static str,
    /// Whether it could be a row of bounds.
    pub(in crate::files) may_be_bounds: bool,
}

/// How much a table's numbers can tell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::files) enum Scrutiny {
    /// Nothing: an option may well cover every item, or just what the others do together.
    Names,
    /// Amounts differ widely from item to item, but a sum still stands out.
    Sums,
    /// Scores are all on one scale.
    Patterns,
}

impl Line {
    /// A row or a column with this name.
    pub fn new(name: impl Into<String>, scores: Vec<Option<f64>>) -> Self {
        Self {
            name: name.into(),
            scores,
            is_apart: false,
        }
    }

    /// Its scores without the blanks.
    pub(super) fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.scores.iter().flatten().copied()
    }

    /// Whether it has no score at all.
    pub(super) fn is_blank(&self) -> bool {
        self.scores.iter().all(Option::is_none)
    }

    pub(super) fn is_full(&self) -> bool {
        self.scores.iter().all(Option::is_some)
    }

    /// Whether it has only such numbers as capacities, IDs and years are.
    pub(super) fn has_counts(&self) -> bool {
        let is_count = |value: f64| value >= 0.0 && value.fract() == 0.0;
        !self.is_blank() && self.values().all(is_count)
    }

    /// How many different scores it has.
    pub(super) fn variety(&self) -> usize {
        HashSet::from_iter(self.values().map(f64::to_bits)).len()
    }
}

/// A row of a sheet of scores that may be no person, such as one of totals or of capacities.
pub fn suspect_row(rows: &[Line]) -> Option<Suspect> {
    row(rows, Scrutiny::Patterns)
}

/// The columns of a sheet of scores that may be no things, such as IDs or years.
pub fn suspect_columns(columns: &[Line]) -> Vec<Suspect> {
    self::columns(columns, Scrutiny::Patterns)
}

/// The row to ask about, if any: the first with a telling name, or else one that its numbers give away.
pub(in crate::files) fn row(rows: &[Line], scrutiny: Scrutiny) -> Option<Suspect> {
    let by_name = row_by_name(rows);
    let by_numbers = edges(rows).find_map(|edge| edge.odd_row(scrutiny));
    match (by_name, by_numbers) {
        // `Total` may be the places that each thing has in all, unless it is plainly a sum.
        (Some(named), Some(odd)) if named.at == odd.at && !odd.may_be_bounds => Some(odd),
        (by_name, by_numbers) => by_name.or(by_numbers),
    }
}

/// The first row that is named like a total or like a bound.
fn row_by_name(rows: &[Line]) -> Option<Suspect> {
    let suspect = |at, reason| Suspect {
        at,
        reason,
        may_be_bounds: true,
    };
    let totals = named_with(rows, TOTALS).map(|at| suspect(at, "is named like a total"));

    // Within the table, only a subtotal is to be expected.
    let is_near_an_edge = |at: &usize| *at < DEEPEST || at + DEEPEST >= rows.len();
    let called_max_or_min = (0..rows.len()).filter(|&at| holds_max_or_min(rows, at));
    let bounds = named_with(rows, CAPACITIES)
        .chain(named_with(rows, NEEDS))
        .chain(called_max_or_min)
        .filter(is_near_an_edge)
        .map(|at| suspect(at, "is named like a bound"));
    totals.chain(bounds).min_by_key(|suspect| suspect.at)
}

/// The columns to ask about, from the left. Each has the first reason that was found for it.
pub(in crate::files) fn columns(columns: &[Line], scrutiny: Scrutiny) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    let mut accuse = |at: usize, reason: &'static str| {
        suspects.push(Suspect {
            at,
            reason,
            may_be_bounds: false,
        })
    };
    let is_hash = |at: &usize| columns[*at].name == "#";
    for at in named_with(columns, IDENTIFIERS).chain((0..columns.len()).filter(is_hash)) {
        accuse(at, "is named like an ID");
    }
    for at in named_with(columns, TOTALS) {
        accuse(at, "is named like a total");
    }
    if scrutiny == Scrutiny::Patterns {
        for at in named_with(columns, DETAILS) {
            accuse(at, "is named like a detail of each person");
        }
        for edge in edges(columns) {
            if let Some(reason) = edge.odd_columns() {
                for at in edge.indices {
                    accuse(at, reason);
                }
            }
        }
    }

    suspects.sort_by_key(|suspect| suspect.at);
    suspects.dedup_by_key(|suspect| suspect.at);
    suspects.retain(|suspect| !columns[suspect.at].is_blank());
    suspects
}

/// The lines with one of these words in their names. It does not count where it is in many names, as in `Group A` and `Group B`.
fn named_with(lines: &[Line], list: Words) -> impl Iterator<Item = usize> {
    let mut found = Vec::from_iter((0..lines.len()).filter(|&at| list.are_in(&lines[at].name)));
    let word_of = |at: usize| {
        words(&lines[at].name)
            .into_iter()
            .find(|word| list.has(word))
    };

    let are_many = found.len() > 1 && 2 * found.len() >= lines.len();
    if are_many {
        // The word of the middle one is taken for the commonest.
        let commonest = word_of(found[found.len() / 2]);
        let sharing = found.iter().filter(|&&at| word_of(at) == commonest).count();
        if 2 * sharing > found.len() {
            found.retain(|&at| word_of(at) != commonest);
        }
    }
    found.into_iter()
}

/// Whether a row that is called `Max` or `Min` holds bounds. Those are given names too. The row is a person's if it has a surname,
/// stands among the others, or ranks the things as all the others do.
fn holds_max_or_min(rows: &[Line], at: usize) -> bool {
    if !is_named_max_or_min(&rows[at]) {
        return false;
    }
    let is_outermost =
        rows[..at].iter().all(is_named_max_or_min) || rows[at..].iter().all(is_named_max_or_min);
    let all_rank = rows.len() >= SOME && rows.iter().all(|row| is_ranking(row.values()));
    is_outermost && !all_rank
}

/// Whether a name is such as `Max`, `Min pupils` or `Max number of places`.
fn is_named_max_or_min(row: &Line) -> bool {
    let words = words(&row.name);
    let says_what_is_counted =
        |word: &str| ["per", "of", "no", "number"].contains(&word) || word.ends_with('s');
    words.iter().any(|word| NAMESAKES.has(word))
        && words
            .iter()
            .all(|word| NAMESAKES.has(word) || says_what_is_counted(word))
}
