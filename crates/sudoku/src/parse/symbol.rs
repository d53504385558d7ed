//! What a character or a word stands for in a cell, before the size and the notation of its grid are known.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// Nothing between two delimiters.
    Empty,
    /// A mark that can only be a blank.
    Blank,
    Number(u8),
    /// A letter, from 0 for `A`.
    Letter(u8),
    /// The pencil marks of one cell: bit 0 for the digit 1.
    Marks(u32),
    /// Anything that no cell can hold.
    Other,
}

/// This letter is a blank, but for the largest grids of letters.
pub(super) const LETTER_X: Symbol = Symbol::Letter(b'X' - b'A');

/// A cell as it is written: its symbol, and where that is in the line.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub symbol: Symbol,
    pub bytes: Range<u32>,
}

impl Token {
    pub fn is_empty(&self) -> bool {
        self.symbol == Symbol::Empty
    }

    pub fn is_stray(&self) -> bool {
        self.symbol == Symbol::Other
    }
}

impl Symbol {
    pub fn of(c: char) -> Self {
        match c {
            '0'..='9' => Self::Number(c as u8 - b'0'),
            'A'..='Z' | 'a'..='z' => Self::Letter(c.to_ascii_uppercase() as u8 - b'A'),
            '.' | '*' | '_' | '·' => Self::Blank,
            _ if is_dash(c) => Self::Blank,
            _ => Self::Other,
        }
    }

    pub fn of_word(word: &str) -> Self {
        let mut chars = word.chars();
        match (chars.next(), chars.next()) {
            (None, _) => Self::Empty,
            (Some(only), None) => Self::of(only),
            _ if matches!(word, "-1" | "-1.0") => Self::Blank,
            _ if word.len() == 2 && word.chars().all(|c| Self::of(c) == Self::Blank) => Self::Blank,
            _ if word.len() == 2 => word.parse().map_or(Self::Other, Self::Number),
            _ => Self::of_float(word).unwrap_or(Self::Other),
        }
    }

    /// A digit, or several that ascend.
    pub fn of_marks(word: &str) -> Option<Self> {
        let are_digits = word.bytes().all(|byte| matches!(byte, b'1'..=b'9'));
        if !are_digits || !word.as_bytes().is_sorted_by(|a, b| a < b) {
            return None;
        }
        if word.len() == 1 {
            return Some(Self::of_word(word));
        }
        let bits = word.bytes().map(|byte| 1 << (byte - b'1')).sum();
        Some(Self::Marks(bits))
    }

    /// A whole number as pandas and NumPy write floats, or their blank, which is NaN.
    pub fn of_float(word: &str) -> Option<Self> {
        let word = word.replace(',', ".");
        let number: f64 = word.parse().ok()?;
        if number.is_nan() {
            return Some(Self::Blank);
        }

        let (whole, fraction) = word.split_once('.')?;
        let is_written_so = (1..=2).contains(&whole.len()) && !fraction.is_empty();
        let is_whole = number.fract() == 0.0 && number >= 0.0;
        (is_written_so && is_whole).then_some(Self::Number(number as u8))
    }

    pub fn is_blank(self) -> bool {
        matches!(self, Self::Empty | Self::Blank | Self::Number(0) | LETTER_X)
    }

    /// Whether it could be in a 9x9 grid.
    pub fn is_plain(self) -> bool {
        self.is_blank() || matches!(self, Self::Number(_) | Self::Marks(_))
    }

    /// The least size of grid that can hold it.
    fn least_size(self) -> usize {
        match self {
            _ if self.is_blank() => 0,
            Self::Number(number) => number.into(),
            Self::Letter(letter) => usize::from(letter + 1).max(10),
            Self::Marks(_) => 9,
            _ => usize::MAX,
        }
    }
}

/// The least size of grid that can hold the symbols of all these cells.
pub(super) fn least_size(cells: &[Token]) -> usize {
    let sizes = cells.iter().map(|cell| cell.symbol.least_size());
    sizes.max().unwrap_or(0)
}

pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐' | '–' | '—' | '−')
}
