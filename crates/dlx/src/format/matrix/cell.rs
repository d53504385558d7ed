//! What the cells of a matrix mean.

use foldhash::HashSet;

use crate::text::Cell;

/// Headings that say that a column numbers or names the rows.
const INDEX_NAMES: [&str; 7] = ["id", "index", "row", "no", "option", "name", "label"];
/// Words that stand for a bit or for no value, and so are no labels.
const NO_LABELS: [&str; 13] =
    ["yes", "no", "y", "n", "t", "f", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"];

impl Cell<'_> {
    pub(super) fn bit(&self) -> Option<bool> {
        match &*self.text {
            "1" | "x" | "X" => Some(true),
            "0" | "" => Some(false),
            text if text.eq_ignore_ascii_case("true") => Some(true),
            text if text.eq_ignore_ascii_case("false") => Some(false),
            text => {
                text.replace(',', ".").parse::<f64>().ok().filter(|&n| n == 0.0 || n == 1.0).map(|n| n == 1.0)
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn is_name(&self) -> bool {
        self.bit().is_none()
    }

    pub(super) fn is_number(&self) -> bool {
        self.text.parse::<f64>().is_ok() && self.text.contains(|c: char| c.is_ascii_digit())
    }

    /// A name that is no number, with either decimal mark.
    pub(super) fn is_word(&self) -> bool {
        self.is_name() && self.text.contains(|c: char| c.is_alphabetic()) && !self.is_number()
    }

    pub(super) fn is_index_name(&self) -> bool {
        INDEX_NAMES.iter().any(|name| name.eq_ignore_ascii_case(&self.text))
    }
}

pub(super) fn names(cells: &[Cell<'_>]) -> usize {
    cells.iter().filter(|cell| cell.is_name()).count()
}

/// The number of cells up to the last that is not empty.
pub(super) fn extent(cells: &[Cell<'_>]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Whether the cells count up from 0 or 1, far enough not to be bits.
pub(super) fn counts_up(cells: &[Cell<'_>]) -> bool {
    [0, 1].into_iter().any(|first| first + cells.len() > 2 && counts_from(first, cells))
}

pub(super) fn counts_from(first: usize, cells: &[Cell<'_>]) -> bool {
    cells.iter().zip(first..).all(|(cell, n)| cell.text.parse() == Ok(n))
}

pub(super) fn are_distinct(cells: &[Cell<'_>]) -> bool {
    let mut seen = HashSet::default();
    cells.iter().all(|cell| !cell.is_empty() && seen.insert(&cell.text))
}

/// Whether the cells are names. A few may be `x` or empty, which could be bits too, but none a 0 or a 1.
pub(super) fn are_labels(cells: &[Cell<'_>]) -> bool {
    !cells.is_empty() && names(cells) == cells.len()
        || cells.iter().any(|cell| cell.is_name() && !cell.is_number())
            && !cells.iter().any(|cell| cell.is_number() && !cell.is_name())
            && cells.len() - names(cells) <= 1 + cells.len() / 20
}

/// Whether all its names are words such as `yes` and `NaN`.
pub(super) fn are_answers(cells: &[Cell<'_>]) -> bool {
    cells
        .iter()
        .filter(|cell| cell.is_name())
        .all(|cell| NO_LABELS.iter().any(|word| word.eq_ignore_ascii_case(&cell.text)))
}
