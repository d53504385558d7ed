//! Whether the few rows or columns at an edge of a table break a pattern that all the rest keep.
//!
//! This is the half of `suspects` that looks at the numbers. A [`Line`] is a row or a column, so most tests serve for both.

use std::ops::Range;

use super::suspects::{Line, Scrutiny, Suspect};

/// At most so many odd rows or columns are looked for at each edge.
pub(super) const DEEPEST: usize = 3;
/// A pattern counts only if at least so many rows keep it.
pub(super) const SOME: usize = 4;
/// A weak pattern needs so many.
const MANY: usize = 6;
/// So many names that differ only in a number make a series.
const SERIES: usize = 3;
/// A sum may be off by this share of itself, through floating point.
const SUM_TOLERANCE: f64 = 1e-9;
/// A spreadsheet may have saved a mean with one decimal, which is then off by up to this much.
const MEAN_TOLERANCE: f64 = 0.051;
/// Numbers that are so many times the greatest of the rest stand out even in a short table.
const DWARFING: f64 = 10.0;

/// A few lines at one edge of a table, and all the rest.
pub(super) struct Edge<'a> {
    /// The indices of those few lines.
    pub indices: Range<usize>,
    /// The index of the one that is next to the rest.
    innermost: usize,
    outer: &'a [Line],
    rest: &'a [Line],
}

/// Every edge worth looking at, the narrowest first.
pub(super) fn edges(lines: &[Line]) -> impl Iterator<Item = Edge<'_>> {
    let count = lines.len();
    (1..=DEEPEST)
        .filter(move |depth| count >= 2 * depth && count > depth + 1)
        .flat_map(move |depth| {
            [
                Edge::at_the_end(lines, depth),
                Edge::at_the_start(lines, depth),
            ]
        })
        .filter(|edge| !edge.continues_a_series())
}

impl<'a> Edge<'a> {
    fn at_the_start(lines: &'a [Line], depth: usize) -> Self {
        let (outer, rest) = lines.split_at(depth);
        Self {
            indices: 0..depth,
            innermost: depth - 1,
            outer,
            rest,
        }
    }

    fn at_the_end(lines: &'a [Line], depth: usize) -> Self {
        let start = lines.len() - depth;
        let (rest, outer) = lines.split_at(start);
        Self {
            indices: start..lines.len(),
            innermost: start,
            outer,
            rest,
        }
    }

    /// The outer line that is next to the rest.
    fn inner(&self) -> &Line {
        &self.outer[self.innermost - self.indices.start]
    }

    /// The innermost of these rows, if they do not belong with the rest.
    pub fn odd_row(&self, scrutiny: Scrutiny) -> Option<Suspect> {
        let suspect = |reason, may_be_bounds| Suspect {
            at: self.innermost,
            reason,
            may_be_bounds,
        };
        if scrutiny >= Scrutiny::Sums && self.sums_up() {
            return Some(suspect("sums up the other rows", false));
        }
        if scrutiny < Scrutiny::Patterns {
            return None;
        }
        if self.outer.iter().all(Line::is_blank) && !self.rest.iter().any(Line::is_blank) {
            return Some(suspect("has no scores", false));
        }
        let reason = self.why_rows_may_be_bounds()?;
        Some(suspect(reason, true))
    }

    fn why_rows_may_be_bounds(&self) -> Option<&'static str> {
        if !self.outer.iter().all(Line::has_counts) {
            return None;
        }
        if self.outer.iter().any(|row| row.is_apart) {
            Some("stands apart from the other rows")
        } else if self.ends_a_series() {
            Some("is not named as the other rows are")
        } else if self.rest.len() < SOME {
            None
        } else if self.breaks_the_ranks() {
            Some("does not rank the columns as the other rows do")
        } else if self.rest.len() >= MANY && self.is_alone_in_being_full() {
            Some("has no blanks, as the other rows have")
        } else if self.inner().values().count() >= SERIES && self.is_out_of_range() {
            Some("has numbers of another size than the other rows")
        } else {
            None
        }
    }

    /// Why these columns do not belong with the rest, if they do not.
    pub fn odd_columns(&self) -> Option<&'static str> {
        let height = self.inner().scores.len();
        let is_alone = self.outer.len() == 1;
        if is_alone && height >= SERIES && self.sums_up() {
            return Some("sums up the other columns");
        }

        let may_be_detail =
            |column: &Line| column.has_counts() && is_nearly_all(column.values().count(), height);
        if !self.outer.iter().all(may_be_detail) {
            return None;
        }
        let is_leading = self.indices.start == 0;
        if self.ends_a_series() {
            Some("is not named as the other columns are")
        } else if is_alone && is_leading && counts_up(self.inner()) {
            Some("counts up, as IDs do")
        } else if self.is_out_of_range() && (height >= SOME || self.dwarfs_the_rest()) {
            Some("has numbers of another size than the other columns")
        } else if height >= SOME && self.spoils_the_ranks() {
            Some("is no part of the ranking that each row has")
        } else if is_alone && height >= MANY && self.has_few_values() {
            Some("has only a few values, as a year or a class has")
        } else {
            None
        }
    }

    /// Whether the inner line is the sum of the rest in each place, their mean, their least or their greatest, or the
    /// number of them that are filled.
    fn sums_up(&self) -> bool {
        let own = self.inner();
        let is_telling = (own.is_full() || own.values().count() >= SERIES)
            && own.values().count() > 1
            && own.values().any(|value| value != 1.0 && value != 0.0);
        if !is_telling {
            return false;
        }

        let is_sum = |score: f64, at: usize| {
            let sum: f64 = self.rest_at(at).sum();
            (score - sum).abs() <= SUM_TOLERANCE * sum.abs()
        };
        let is_count = |score: f64, at: usize| score == self.rest_at(at).count() as f64;
        let is_mean = |score: f64, at: usize| {
            let mean = self.rest_at(at).sum::<f64>() / self.rest_at(at).count() as f64;
            (score - mean).abs() <= MEAN_TOLERANCE
        };
        let may_be_mean = !own.has_counts() && self.rest.iter().all(Line::has_counts);

        if self.each_score(is_sum) {
            return true;
        }
        if self.rest.len() >= MANY && (self.is_extreme(f64::min) || self.is_extreme(f64::max)) {
            return true;
        }
        self.rest.len() >= SOME
            && (self.each_score(is_count) || (may_be_mean && self.each_score(is_mean)))
    }

    /// The scores that the rest have in one place.
    fn rest_at(&self, at: usize) -> impl Iterator<Item = f64> {
        self.rest.iter().filter_map(move |line| line.scores[at])
    }

    /// Whether a test `holds` for each score of the inner line, with its place.
    fn each_score(&self, holds: impl Fn(f64, usize) -> bool) -> bool {
        let mut scores = self.inner().scores.iter().enumerate();
        scores.all(|(at, score)| score.is_none_or(|score| holds(score, at)))
    }

    /// Whether the inner line has in each place what `pick` picks from the rest, and is not just a copy of one of them.
    fn is_extreme(&self, pick: fn(f64, f64) -> f64) -> bool {
        let own = &self.inner().scores;
        let is_a_copy = self.rest.iter().any(|line| line.scores == *own);
        let is_picked = |at: usize| own[at] == self.rest_at(at).reduce(pick);
        own.len() >= SOME && !is_a_copy && (0..own.len()).all(is_picked)
    }

    /// Whether one of these lines is named in the same series as one of the first two of the rest.
    fn continues_a_series(&self) -> bool {
        let is_of_the_rest = |own: String| {
            let mut first_two = self.rest.iter().take(2);
            first_two.any(|other| series(&other.name).as_ref() == Some(&own))
        };
        self.outer
            .iter()
            .filter_map(|line| series(&line.name))
            .any(is_of_the_rest)
    }

    /// Whether all the rest are named like `Pupil 1`, `Pupil 2` and so on.
    fn ends_a_series(&self) -> bool {
        let first = series(&self.rest[0].name);
        self.rest.len() >= SERIES
            && first.is_some()
            && self.rest.iter().all(|line| series(&line.name) == first)
    }

    /// Whether these lines have no blanks, and each of the rest has some.
    fn is_alone_in_being_full(&self) -> bool {
        self.outer.iter().all(Line::is_full) && !self.rest.iter().any(Line::is_full)
    }

    /// Whether the rest of the rows all number their choices from 1, or all give the same points, and these rows do not.
    fn breaks_the_ranks(&self) -> bool {
        let points = sorted(self.rest[0].values());
        let gives_points = |row: &Line| sorted(row.values()) == points;
        let ranks = |row: &Line| is_ranking(row.values());
        let breaks = |keeps: &dyn Fn(&Line) -> bool| {
            self.rest.iter().all(keeps) && !self.outer.iter().any(keeps)
        };
        breaks(&ranks) || breaks(&gives_points)
    }

    /// Whether nearly all rows are rankings without these columns, and few are with any one of them.
    fn spoils_the_ranks(&self) -> bool {
        let height = self.inner().scores.len();
        let spoils = |column: &Line| 2 * self.ranked_rows(Some(column)) <= height;
        is_nearly_all(self.ranked_rows(None), height) && self.outer.iter().all(spoils)
    }

    /// How many rows are rankings in the rest of the columns, together with any `further` one.
    fn ranked_rows(&self, further: Option<&Line>) -> usize {
        let is_ranked = |&at: &usize| {
            let mut row = Vec::from_iter(self.rest_at(at));
            if let Some(column) = further
                && let Some(score) = column.scores[at]
            {
                row.push(score);
            }
            row.len() > 1 && is_ranking(row.into_iter())
        };
        (0..self.inner().scores.len()).filter(is_ranked).count()
    }

    /// Whether each of these lines lies wholly above the rest, or wholly below.
    fn is_out_of_range(&self) -> bool {
        let least = least(self.rest);
        let most = greatest(self.rest);
        let is_outside = |line: &Line| {
            line.values().all(|value| value > most) || line.values().all(|value| value < least)
        };
        least <= most && self.outer.iter().all(is_outside)
    }

    fn dwarfs_the_rest(&self) -> bool {
        least(self.outer) >= DWARFING * greatest(self.rest)
    }

    /// Whether the inner column has only a few different scores, and each of the rest has at least twice as many.
    fn has_few_values(&self) -> bool {
        let variety = self.inner().variety();
        let is_varied = |column: &Line| column.variety() >= 2 * variety.max(2);
        self.inner().is_full() && variety <= SERIES && self.rest.iter().all(is_varied)
    }
}

/// Whether `part` is all of `whole` but at most one in [`SOME`].
fn is_nearly_all(part: usize, whole: usize) -> bool {
    SOME * part >= (SOME - 1) * whole
}

/// The series that a name is in, if any: `Pupil 12` is in `Pupil 0`, `w3` in `w0`, and `Task B` in `TaskA`.
fn series(name: &str) -> Option<String> {
    if name.contains(|c: char| c.is_ascii_digit()) {
        let stem = name.replace(|c: char| c.is_ascii_digit(), "");
        return Some(stem + "0");
    }
    let (stem, last) = name.rsplit_once([' ', '_', '-']).unwrap_or(("", name));
    let is_one_character = last.chars().count() == 1 && last.is_ascii();
    is_one_character.then(|| stem.to_owned() + "A")
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}

/// Whether these are 1, 2, 3 and so on, in some order.
pub(super) fn is_ranking(values: impl Iterator<Item = f64>) -> bool {
    sorted(values)
        .into_iter()
        .zip(1_u32..)
        .all(|(value, place)| value == f64::from(place))
}

/// Whether a column rises by one from row to row, or rises for too long for that to be chance.
fn counts_up(column: &Line) -> bool {
    let values = Vec::from_iter(column.values());
    let rises_by_one = values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let rises = values.is_sorted_by(|a, b| a < b);
    let is_long_enough = (rises_by_one && values.len() >= SOME) || (rises && values.len() >= MANY);
    column.is_full() && is_long_enough
}

/// The least score of some lines.
fn least(lines: &[Line]) -> f64 {
    lines
        .iter()
        .flat_map(Line::values)
        .fold(f64::INFINITY, f64::min)
}

/// The greatest score of some lines.
fn greatest(lines: &[Line]) -> f64 {
    lines
        .iter()
        .flat_map(Line::values)
        .fold(f64::NEG_INFINITY, f64::max)
}
