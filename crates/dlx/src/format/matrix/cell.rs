//! What the cells of a matrix mean.

use super::costs::may_be_grouped;
use crate::text::Cell;

/// Headings that say that a column numbers or names the rows.
const INDEX_NAMES: [&str; 8] = ["#", "id", "index", "row", "no", "option", "name", "label"];
/// Words that stand for a bit or for no value, and so are no labels.
const ANSWERS: [&str; 13] =
    ["yes", "no", "y", "n", "t", "f", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"];

impl Cell<'_> {
    pub(in crate::format) fn bit(&self) -> Option<bool> {
        match &*self.text {
            "1" | "x" | "X" => Some(true),
            "0" | "" => Some(false),
            text if text.eq_ignore_ascii_case("true") => Some(true),
            text if text.eq_ignore_ascii_case("false") => Some(false),
            _ => self.number().filter(|&n| n == 0.0 || n == 1.0).map(|n| n == 1.0),
        }
    }

    pub(in crate::format) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether it is anything but a bit.
    pub(in crate::format) fn is_name(&self) -> bool {
        self.bit().is_none()
    }

    pub(in crate::format) fn is_written_bit(&self) -> bool {
        !self.is_empty() && !self.is_name()
    }

    pub(super) fn is_mark(&self) -> bool {
        self.text.eq_ignore_ascii_case("x")
    }

    /// Its value, with either decimal mark.
    pub(super) fn number(&self) -> Option<f64> {
        self.text.contains(|c: char| c.is_ascii_digit()).then(|| self.text.replace(',', ".").parse().ok())?
    }

    /// Its value as an amount or a bound. A blank is 0, and a mark is 1.
    pub(in crate::format) fn whole(&self) -> Option<u32> {
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(number);
        // A mark before three digits could as well part the thousands.
        let number = || self.number().filter(|it| is_whole(it) && !may_be_grouped(&self.text));
        self.bit().filter(|_| !may_be_grouped(&self.text)).map(u32::from).or_else(|| Some(number()? as u32))
    }

    /// Without a sign of currency.
    pub(super) fn bare(&self) -> String {
        let (sign, rest) =
            self.text.strip_prefix(['-', '\u{2212}']).map_or(("", &*self.text), |rest| ("-", rest));
        sign.to_owned() + rest.trim_matches(|c: char| c.is_whitespace() || "$€£¥".contains(c))
    }

    pub(super) fn is_figure(&self) -> bool {
        Cell { text: self.bare().into(), ..Cell::default() }.number().is_some()
    }

    /// Whether it is a name with a letter in it, and no number such as `1e3`.
    pub(super) fn is_word(&self) -> bool {
        self.is_name() && self.text.contains(char::is_alphabetic) && self.number().is_none()
    }

    pub(super) fn is_answer(&self) -> bool {
        ANSWERS.iter().any(|word| word.eq_ignore_ascii_case(&self.text))
    }

    pub(in crate::format) fn is_index_name(&self) -> bool {
        INDEX_NAMES.iter().any(|name| name.eq_ignore_ascii_case(&self.text))
            || self.text.starts_with("Unnamed: ")
    }
}

pub(in crate::format) fn names(cells: &[Cell<'_>]) -> usize {
    cells.iter().filter(|cell| cell.is_name()).count()
}

/// The number of cells up to the last that is not empty.
pub(in crate::format) fn extent(cells: &[Cell<'_>]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}
