//! A set of symbols that stand for the digits.

use std::str::FromStr;

use crate::Digit;
use crate::grid::LARGEST;

/// The symbols of the digits, in order, as in `KEYBOARDS`. When they are parsed, spaces and commas between them are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbols {
    /// The places beyond `size` repeat the last symbol.
    chars: [char; LARGEST],
    size: u8,
}

/// Why a text is no set of symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SymbolsError {
    /// It has this many.
    #[error("there are {0} symbols: expected one character for each digit, from 4 to 25 of them")]
    Count(usize),
    /// It has this one twice.
    #[error("`{0}` is there twice: expected a different character for each digit")]
    Repeated(char),
}

/// What follows a symbol to say that it is drawn as an emoji, or as text.
pub(crate) fn is_variation(c: char) -> bool {
    matches!(c, '\u{FE0E}' | '\u{FE0F}')
}

impl FromStr for Symbols {
    type Err = SymbolsError;

    fn from_str(text: &str) -> Result<Self, SymbolsError> {
        let is_skipped = |c: char| c.is_whitespace() || c == ',' || is_variation(c);
        let given = Vec::from_iter(text.chars().filter(|&c| !is_skipped(c)));
        if !(4..=LARGEST).contains(&given.len()) {
            return Err(SymbolsError::Count(given.len()));
        }
        if let Some(at) = (1..given.len()).find(|&at| given[..at].contains(&given[at])) {
            return Err(SymbolsError::Repeated(given[at]));
        }
        Ok(Self {
            chars: std::array::from_fn(|at| given[at.min(given.len() - 1)]),
            size: given.len() as u8,
        })
    }
}

impl Symbols {
    /// How many there are.
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// The symbol of a digit, unless it is too large.
    pub fn of(&self, digit: Digit) -> Option<char> {
        self.chars[..self.size()].get(digit.index()).copied()
    }

    /// The digit that a character stands for. A letter that is no symbol itself may be one in the other case.
    pub fn digit(&self, c: char) -> Option<Digit> {
        let symbols = &self.chars[..self.size()];
        let is_same_letter = |symbol: &char| symbol.to_lowercase().eq(c.to_lowercase());
        let exact = symbols.iter().position(|&symbol| symbol == c);
        let at = exact.or_else(|| symbols.iter().position(is_same_letter))?;
        Digit::new(at + 1)
    }
}
