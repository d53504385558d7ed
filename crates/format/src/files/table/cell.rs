//! What the text of a cell can stand for: a bit, a number, a name or a time.

use std::borrow::Cow;

use super::costs::may_be_grouped;
use crate::text::Cell;

/// Headings that say that a column numbers or names the rows.
const INDEX_NAMES: [&str; 8] = ["#", "id", "index", "row", "no", "option", "name", "label"];
/// Words that stand for a bit or for no value, and so are no labels.
const ANSWERS: [&str; 13] = [
    "yes", "no", "y", "n", "t", "f", "nan", "na", "n/a", "#n/a", "<na>", "null", "none",
];

/// The value of a number with either decimal mark. `inf` and `nan` are words.
fn number(text: &str) -> Option<f64> {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    text.replace(',', ".").parse().ok()
}

impl<'a> Cell<'a> {
    /// A cell that stands in no row.
    pub(in crate::files) fn of(text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// Its value in a matrix of zeros and ones. A blank is 0, and a mark is 1.
    pub(in crate::files) fn bit(&self) -> Option<bool> {
        match &*self.text {
            "1" | "x" | "X" => Some(true),
            "0" | "" => Some(false),
            text if text.eq_ignore_ascii_case("true") => Some(true),
            text if text.eq_ignore_ascii_case("false") => Some(false),
            _ => match self.number()? {
                0.0 => Some(false),
                1.0 => Some(true),
                _ => None,
            },
        }
    }

    pub(in crate::files) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether it is anything but a bit.
    pub(in crate::files) fn is_name(&self) -> bool {
        self.bit().is_none()
    }

    /// Whether it is a bit, and not just by being blank.
    pub(in crate::files) fn is_written_bit(&self) -> bool {
        !self.is_empty() && !self.is_name()
    }

    /// Whether it is an `x`.
    pub(in crate::files) fn is_mark(&self) -> bool {
        self.text.eq_ignore_ascii_case("x")
    }

    pub(in crate::files) fn number(&self) -> Option<f64> {
        number(&self.text)
    }

    /// Its value as an amount or a bound. A blank is 0, and a mark is 1.
    pub(in crate::files) fn whole(&self) -> Option<u32> {
        // A mark before three digits could as well part the thousands.
        if may_be_grouped(&self.text) {
            return None;
        }
        if let Some(bit) = self.bit() {
            return Some(bit.into());
        }
        let number = self.number()?;
        let is_whole = number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number);
        is_whole.then_some(number as u32)
    }

    /// Its text without any sign of currency, and with a plain hyphen for a minus sign.
    pub(in crate::files) fn bare(&self) -> String {
        let (sign, rest) = match self.text.strip_prefix(['-', '\u{2212}']) {
            Some(rest) => ("-", rest),
            None => ("", &*self.text),
        };
        let digits = rest.trim_matches(|c: char| c.is_whitespace() || "$€£¥".contains(c));
        sign.to_owned() + digits
    }

    /// Its value as a cost, which may have a sign of currency.
    pub(in crate::files) fn figure(&self) -> Option<f64> {
        number(&self.bare())
    }

    pub(in crate::files) fn is_figure(&self) -> bool {
        self.figure().is_some()
    }

    /// Whether it is a name with a letter in it, and no number such as `1e3`.
    pub(in crate::files) fn is_word(&self) -> bool {
        self.is_name() && self.text.contains(char::is_alphabetic) && self.number().is_none()
    }

    /// Whether it starts as a date or a time of day does: `8:10`, `2026-09-01`, `1/9/26` or `1.9.2026`.
    pub(in crate::files) fn is_time(&self) -> bool {
        let start = self.text.split([' ', 'T', ',']).next().unwrap_or("");
        let is_run =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let is_clock = start
            .split_once(':')
            .is_some_and(|(hours, _)| is_run(hours));
        let parts = Vec::from_iter(start.split(['-', '/', '.']));
        let is_date =
            parts.len() == 3 && parts[1].len() <= 2 && parts.iter().all(|part| is_run(part));
        is_clock || is_date
    }

    /// Whether it is a word such as `yes` or `null`.
    pub(in crate::files) fn is_answer(&self) -> bool {
        ANSWERS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(&self.text))
    }

    /// Whether it is a heading such as `id`, or what pandas calls an index that has no name.
    pub(in crate::files) fn is_index_name(&self) -> bool {
        INDEX_NAMES
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&self.text))
            || self.text.starts_with("Unnamed: ")
    }
}

/// The number of cells that are no bits.
pub(in crate::files) fn count_names(cells: &[Cell<'_>]) -> usize {
    cells.iter().filter(|cell| cell.is_name()).count()
}

/// The number of cells that are not empty.
pub(in crate::files) fn count_filled(cells: &[Cell<'_>]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The number of cells up to the last that is not empty.
pub(in crate::files) fn extent(cells: &[Cell<'_>]) -> usize {
    cells
        .iter()
        .rposition(|cell| !cell.is_empty())
        .map_or(0, |last| last + 1)
}
