//! What a cell of a sheet says of a person and a thing.

use super::vocabulary::place_in_cell;
use crate::text::Cell;

/// What people and programs write for "not this one".
const BLANKS: [&str; 17] = [
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "none",
    "inf",
    "+inf",
    "-inf",
    "infinity",
    "-infinity",
    "∞",
    "no",
    "n",
    "false",
];
/// The hyphens, dashes and minus signs.
const DASHES: &str = "-‐‑‒–—−";
const TICKS: [&str; 7] = ["yes", "y", "true", "✓", "✔", "✅", "☑"];
const CROSSES: [&str; 5] = ["✗", "✘", "❌", "✖", "×"];

/// What a cell of a sheet says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::files) enum Score {
    /// Nothing, a dash, `NA` or `no`: the two do not go together.
    Blank,
    Number(f64),
    /// Such as `2nd choice`.
    Place(u32),
    Tick,
    /// The letter `x`, which people write for yes and for no.
    Mark,
    /// A drawn cross, which beside a tick or a score means no.
    Cross,
    /// Anything else.
    Words,
}

impl Score {
    pub fn of(cell: &Cell<'_>) -> Self {
        if cell.text.chars().all(|c| DASHES.contains(c)) {
            return Self::Blank;
        }
        if let Some(number) = cell.figure() {
            return Self::Number(number);
        }
        // An emoji may carry a selector that is not seen.
        let text = cell.text.trim_end_matches('\u{FE0F}').to_lowercase();
        match &*text {
            "x" => Self::Mark,
            text if BLANKS.contains(&text) => Self::Blank,
            text if TICKS.contains(&text) => Self::Tick,
            text if CROSSES.contains(&text) => Self::Cross,
            _ => place_in_cell(&cell.text).map_or(Self::Words, Self::Place),
        }
    }

    /// Its value, if it is a number or a place.
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Place(place) => Some(place.into()),
            _ => None,
        }
    }

    pub fn is_tick(self) -> bool {
        matches!(self, Self::Tick | Self::Mark)
    }

    /// Whether it makes no option.
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Blank | Self::Cross)
    }
}

/// Whether a cell of a sheet says that a person and a thing do not go together, as a dash, `NA` and `no` do.
pub fn is_blank(cell: &str) -> bool {
    Score::of(&Cell::of(cell.trim())).is_blank()
}
