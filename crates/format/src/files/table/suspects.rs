//! Finding the row or the column that does not belong with the others.
//!
//! Under a sheet of scores people put capacities and totals, and beside it IDs and years. Those are numbers like any other, so
//! the sheet would read without a fault, as another problem. Their names may give them away, in any of the words of `vocabulary`.
//! Failing that, they stand at an edge, and break a pattern that all the rest keep.
//!
//! A suspect is never dropped, only asked about. So a false alarm costs the user a flag, where a miss costs a wrong answer. A pattern
//! counts only where enough rows keep it that chance is no likely cause.

use foldhash::HashSet;

use super::vocabulary::{CAPACITIES, DETAILS, IDENTIFIERS, NAMESAKES, NEEDS, TOTALS, Words, words};

/// At most so many odd rows or columns are looked for at each edge.
const DEEPEST: usize = 3;
/// So many rows make a pattern, and so many make a weak one.
const SOME: usize = 4;
const MANY: usize = 6;
/// So many names that differ only in a number make a series.
const SERIES: usize = 3;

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

    fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.scores.iter().flatten().copied()
    }

    fn is_full(&self) -> bool {
        self.scores.iter().all(Option::is_some)
    }

    /// Whether it has only such numbers as capacities, IDs and years are.
    fn has_counts(&self) -> bool {
        self.values().next().is_some()
            && self
                .values()
                .all(|value| value >= 0.0 && value.fract() == 0.0)
    }

    fn variety(&self) -> usize {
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

pub(in crate::files) fn row(rows: &[Line], scrutiny: Scrutiny) -> Option<Suspect> {
    let summaries = named_with(rows, TOTALS).map(|at| Suspect {
        at,
        reason: "is named like a total",
        may_be_bounds: true,
    });
    let bounds = named_with(rows, CAPACITIES).chain(named_with(rows, NEEDS));
    let bounds = bounds.chain((0..rows.len()).filter(|&at| is_called_max_or_min(rows, at)));
    // Within the table, only a subtotal is to be expected.
    let is_near_an_edge = |at: &usize| *at < DEEPEST || at + DEEPEST >= rows.len();
    let bounds = bounds.filter(is_near_an_edge).map(|at| Suspect {
        at,
        reason: "is named like a bound",
        may_be_bounds: true,
    });
    let by_numbers = edges(rows).find_map(|edge| edge.odd_row(scrutiny));
    let by_name = summaries.chain(bounds).min_by_key(|suspect| suspect.at);
    match (by_name, by_numbers) {
        // `Total` may be the places that each thing has in all, unless it is plainly a sum.
        (Some(named), Some(odd)) if named.at == odd.at && !odd.may_be_bounds => Some(odd),
        (by_name, by_numbers) => by_name.or(by_numbers),
    }
}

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
                edge.indices.for_each(|at| accuse(at, reason));
            }
        }
    }
    suspects.sort_by_key(|suspect| suspect.at);
    suspects.dedup_by_key(|suspect| suspect.at);
    suspects.retain(|suspect| columns[suspect.at].values().next().is_some());
    suspects
}

/// The lines with one of these words in their names. It does not count where it is in many names, as in `Group A` and `Group B`.
fn named_with(lines: &[Line], list: Words) -> impl Iterator<Item = usize> {
    let mut found = Vec::from_iter((0..lines.len()).filter(|&at| list.are_in(&lines[at].name)));
    let known = |at: usize| {
        words(&lines[at].name)
            .into_iter()
            .find(|word| list.has(word))
    };
    if found.len() > 1 && 2 * found.len() >= lines.len() {
        let commonest = known(found[found.len() / 2]);
        if 2 * found.iter().filter(|&&at| known(at) == commonest).count() > found.len() {
            found.retain(|&at| known(at) != commonest);
        }
    }
    found.into_iter()
}

/// Max and Min are people too: if they have a surname, stand among the others, or rank the things as all the others do.
fn is_called_max_or_min(rows: &[Line], at: usize) -> bool {
    let is_such = |row: &Line| {
        let words = words(&row.name);
        let is_counted =
            |word: &String| ["per", "of", "no", "number"].contains(&&**word) || word.ends_with('s');
        words.iter().any(|word| NAMESAKES.has(word))
            && words
                .iter()
                .all(|word| NAMESAKES.has(word) || is_counted(word))
    };
    if !is_such(&rows[at]) {
        return false;
    }
    let is_outermost = rows[..at].iter().all(is_such) || rows[at..].iter().all(is_such);
    let all_rank = rows.len() >= SOME && rows.iter().all(|row| is_ranking(row.values()));
    is_outermost && !all_rank
}

/// A few lines at one edge of a table, and all the rest.
struct Edge<'a> {
    indices: std::ops::Range<usize>,
    /// The one of them that is next to the rest.
    innermost: usize,
    outer: &'a [Line],
    rest: &'a [Line],
}

/// Every edge worth looking at, the narrowest first. One whose names go on the series of the rest is not.
fn edges(lines: &[Line]) -> impl Iterator<Item = Edge<'_>> {
    let count = lines.len();
    let both = move |depth: usize| {
        let (front, after) = lines.split_at(depth);
        let (before, back) = lines.split_at(count - depth);
        [
            Edge {
                indices: count - depth..count,
                innermost: count - depth,
                outer: back,
                rest: before,
            },
            Edge {
                indices: 0..depth,
                innermost: depth - 1,
                outer: front,
                rest: after,
            },
        ]
    };
    let is_in_series = |edge: &Edge<'_>| {
        let own = |line: &Line| series(&line.name);
        edge.outer.iter().any(|line| {
            own(line).is_some()
                && edge
                    .rest
                    .iter()
                    .take(2)
                    .any(|other| own(other) == own(line))
        })
    };
    let depths = (1..=DEEPEST).filter(move |depth| count >= 2 * depth && count > depth + 1);
    depths
        .flat_map(both)
        .filter(move |edge| !is_in_series(edge))
}

impl Edge<'_> {
    fn inner(&self) -> &Line {
        &self.outer[self.innermost - self.indices.start]
    }

    fn odd_row(&self, scrutiny: Scrutiny) -> Option<Suspect> {
        let suspect = |reason, may_be_bounds| {
            Some(Suspect {
                at: self.innermost,
                reason,
                may_be_bounds,
            })
        };
        if scrutiny >= Scrutiny::Sums && self.sums_up() {
            return suspect("sums up the other rows", false);
        }
        if scrutiny < Scrutiny::Patterns {
            return None;
        }
        let is_empty = |row: &Line| row.values().next().is_none();
        if self.outer.iter().all(is_empty) && !self.rest.iter().any(is_empty) {
            return suspect("has no scores", false);
        }
        if !self.outer.iter().all(Line::has_counts) {
            return None;
        }
        let reason = if self.outer.iter().any(|row| row.is_apart) {
            "stands apart from the other rows"
        } else if self.ends_a_series() {
            "is not named as the other rows are"
        } else if self.rest.len() < SOME {
            return None;
        } else if self.breaks_the_ranks() {
            "does not rank the columns as the other rows do"
        } else if self.outer.iter().all(Line::is_full)
            && self.rest.len() >= MANY
            && !self.rest.iter().any(Line::is_full)
        {
            "has no blanks, as the other rows have"
        } else if self.inner().values().count() >= SERIES && self.is_out_of_range() {
            "has numbers of another size than the other rows"
        } else {
            return None;
        };
        suspect(reason, true)
    }

    fn odd_columns(&self) -> Option<&'static str> {
        if self.outer.len() == 1 && self.inner().scores.len() >= SERIES && self.sums_up() {
            return Some("sums up the other columns");
        }
        let height = self.inner().scores.len();
        let is_nearly_full = |column: &Line| SOME * column.values().count() >= (SOME - 1) * height;
        if !self
            .outer
            .iter()
            .all(|column| column.has_counts() && is_nearly_full(column))
        {
            return None;
        }
        let is_leading = self.indices.start == 0;
        let is_alone = self.outer.len() == 1;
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
        let holds = |is_summary: &dyn Fn(f64, f64, f64) -> bool| {
            own.scores.iter().enumerate().all(|(at, score)| {
                let others = self.rest.iter().filter_map(|line| line.scores[at]);
                score.is_none_or(|score| {
                    is_summary(score, others.clone().sum(), others.count() as f64)
                })
            })
        };
        let is_sum = |score: f64, sum: f64, _: f64| (score - sum).abs() <= 1e-9 * sum.abs();
        // A spreadsheet may have saved a mean with one decimal.
        let is_mean = |score: f64, sum: f64, count: f64| (score - sum / count).abs() <= 0.051;
        let is_count = |score: f64, _: f64, count: f64| score == count;
        let is_telling = (own.is_full() || own.values().count() >= SERIES)
            && own.values().count() > 1
            && own.values().any(|value| value != 1.0 && value != 0.0);
        let may_be_mean = !own.has_counts() && self.rest.iter().all(Line::has_counts);
        let is_extreme = |pick: fn(f64, f64) -> f64| {
            let extreme = |at: usize| {
                self.rest
                    .iter()
                    .filter_map(|line| line.scores[at])
                    .reduce(pick)
            };
            let is_alone = self.rest.iter().all(|line| line.scores != own.scores);
            own.scores.len() >= SOME
                && is_alone
                && (0..)
                    .zip(&own.scores)
                    .all(|(at, &score)| score == extreme(at))
        };
        is_telling
            && (holds(&is_sum)
                || self.rest.len() >= MANY && (is_extreme(f64::min) || is_extreme(f64::max))
                || self.rest.len() >= SOME && (holds(&is_count) || may_be_mean && holds(&is_mean)))
    }

    /// Whether all the rest are named like `Pupil 1`, `Pupil 2` and so on.
    fn ends_a_series(&self) -> bool {
        let first = series(&self.rest[0].name);
        self.rest.len() >= SERIES
            && first.is_some()
            && self.rest.iter().all(|line| series(&line.name) == first)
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
        let rankings = |more: Option<&Line>| {
            let row = |at: usize| {
                self.rest
                    .iter()
                    .chain(more)
                    .filter_map(move |column| column.scores[at])
            };
            (0..height)
                .filter(|&at| row(at).count() > 1 && is_ranking(row(at)))
                .count()
        };
        let is_ranked = SOME * rankings(None) >= (SOME - 1) * height;
        is_ranked
            && self
                .outer
                .iter()
                .all(|column| 2 * rankings(Some(column)) <= height)
    }

    /// Whether each of these lines lies wholly above the rest, or wholly below.
    fn is_out_of_range(&self) -> bool {
        let (least, most) = range(self.rest);
        least <= most
            && self
                .outer
                .iter()
                .all(|line| line.values().all(|it| it > most) || line.values().all(|it| it < least))
    }

    fn dwarfs_the_rest(&self) -> bool {
        range(self.outer).0 >= 10.0 * range(self.rest).1
    }

    fn has_few_values(&self) -> bool {
        let variety = self.inner().variety();
        self.inner().is_full()
            && variety <= SERIES
            && self
                .rest
                .iter()
                .all(|column| column.variety() >= 2 * variety.max(2))
    }
}

/// What is left of a name such as `Pupil 12`, `w3` or `Task B` without the part that counts.
fn series(name: &str) -> Option<String> {
    if name.contains(|c: char| c.is_ascii_digit()) {
        return Some(
            name.chars()
                .filter(|c| !c.is_ascii_digit())
                .collect::<String>()
                + "0",
        );
    }
    let (stem, last) = name.rsplit_once([' ', '_', '-']).unwrap_or(("", name));
    (last.chars().count() == 1 && last.is_ascii()).then(|| stem.to_owned() + "A")
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}

/// Whether these are 1, 2, 3 and so on, in some order.
fn is_ranking(values: impl Iterator<Item = f64>) -> bool {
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
    column.is_full() && (rises_by_one && values.len() >= SOME || rises && values.len() >= MANY)
}

/// The least and the greatest score of some lines.
fn range(lines: &[Line]) -> (f64, f64) {
    let values = lines.iter().flat_map(Line::values);
    (
        values.clone().fold(f64::INFINITY, f64::min),
        values.fold(f64::NEG_INFINITY, f64::max),
    )
}
