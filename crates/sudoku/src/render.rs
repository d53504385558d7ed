//! Grids as text.

use crate::{Digit, Grid};

/// How the cells of a grid are set out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arrangement {
    /// All on one line.
    Line,
    /// A line for each row.
    #[default]
    Rows,
    /// A line for each row, with spaces between the cells.
    Spaced,
}

/// How digits are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Symbols {
    /// `1` to `9`, then `A` for 10.
    #[default]
    Digits,
    /// `0` for 1, up to `9`, then `A` for 11.
    Hexadecimal,
    /// `A` for 1.
    Letters,
    /// Decimal numbers, which need spaces between them.
    Numbers,
}

/// A way to write grids. The default is a line for each row, with `1` to `9` and then `A` for 10.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(crate) arrangement: Arrangement,
    pub(crate) symbols: Symbols,
}

impl Layout {
    /// How it sets out the cells.
    pub fn arrangement(self) -> Arrangement {
        self.arrangement
    }

    /// The same symbols, set out in another way.
    #[must_use]
    pub fn arranged(self, arrangement: Arrangement) -> Self {
        Self { arrangement, ..self }
    }

    /// The grid as text that ends with a newline. An empty cell is a dot.
    pub fn render(self, grid: &Grid) -> String {
        let size = grid.shape().size();
        let spaced = self.arrangement == Arrangement::Spaced || self.symbols == Symbols::Numbers;
        let mut text = String::with_capacity(size * (size + 1));
        for (row, digits) in grid.rows().enumerate() {
            for (column, &digit) in digits.iter().enumerate() {
                self.push(&mut text, digit);
                let row_ends =
                    column + 1 == size && (self.arrangement != Arrangement::Line || row + 1 == size);
                if row_ends {
                    text.push('\n');
                } else if spaced {
                    text.push(' ');
                }
            }
        }
        text
    }

    fn push(self, text: &mut String, digit: Option<Digit>) {
        const SYMBOLS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let Some(digit) = digit else { return text.push('.') };
        text.push(char::from(match self.symbols {
            Symbols::Digits => SYMBOLS[digit.get()],
            Symbols::Hexadecimal => SYMBOLS[digit.index()],
            Symbols::Letters => SYMBOLS[10 + digit.index()],
            Symbols::Numbers => return text.push_str(&digit.to_string()),
        }));
    }
}
