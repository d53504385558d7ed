//! Grids as text.

use crate::{Digit, Grid, Symbols};

/// `0` to `9`, and then letters.
pub(crate) const FIGURES: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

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
    /// The same, with `|` between the boxes.
    Framed,
}

/// How digits are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Notation {
    /// `1` to `9`, then `A` for 10.
    #[default]
    Digits,
    /// `0` for 1, up to `9`, then `A` for 11.
    Hexadecimal,
    /// `A` for 1.
    Letters,
    /// Decimal numbers, which need spaces between them.
    Numbers,
    /// The user's own.
    Own(Symbols),
}

/// A way to write grids. The default is a line for each row, with `1` to `9` and then `A` for 10.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(crate) arrangement: Arrangement,
    pub(crate) notation: Notation,
}

impl Layout {
    /// How it sets out the cells.
    pub fn arrangement(self) -> Arrangement {
        self.arrangement
    }

    /// The same symbols, set out in another way.
    #[must_use]
    pub fn arranged(self, arrangement: Arrangement) -> Self {
        Self {
            arrangement,
            ..self
        }
    }

    /// The grid as text that ends with a newline. An empty cell is a dot.
    pub fn render(self, grid: &Grid) -> String {
        let size = grid.shape().size();
        let width = if self.arrangement == Arrangement::Line {
            size * size
        } else {
            size
        };
        let is_spaced = matches!(self.arrangement, Arrangement::Spaced | Arrangement::Framed)
            || self.notation == Notation::Numbers;
        if !is_spaced && self.notation == Notation::Digits {
            return plain(grid, width);
        }

        let is_framed = self.arrangement == Arrangement::Framed;
        let mut text = String::new();
        for line in grid.cells.chunks(width) {
            for (column, &digit) in line.iter().enumerate() {
                self.push(&mut text, digit);
                let written = column + 1;
                if written == width {
                    text.push('\n');
                } else if is_framed && written % grid.shape().box_columns() == 0 {
                    text.push_str(" | ");
                } else if is_spaced {
                    text.push(' ');
                }
            }
        }
        text
    }

    fn push(&self, text: &mut String, digit: Option<Digit>) {
        let Some(digit) = digit else {
            return text.push('.');
        };
        match self.notation {
            Notation::Digits => text.push(FIGURES[digit.get()].into()),
            Notation::Hexadecimal => text.push(FIGURES[digit.index()].into()),
            Notation::Letters => text.push(FIGURES[10 + digit.index()].into()),
            Notation::Own(symbols) => text.push(symbols.of(digit).unwrap_or('?')),
            Notation::Numbers => text.push_str(&digit.to_string()),
        }
    }
}

/// The commonest notation, with so many cells on a line. A batch spends a tenth of its time here otherwise.
fn plain(grid: &Grid, width: usize) -> String {
    let figure = |digit: &Option<Digit>| {
        digit.map_or(b'.', |digit| {
            let base = if digit.get() > 9 { b'A' - 10 } else { b'0' };
            digit.get() as u8 + base
        })
    };
    let mut bytes = Vec::with_capacity(grid.cells.len() + grid.shape().size());
    for line in grid.cells.chunks(width) {
        bytes.extend(line.iter().map(figure));
        bytes.push(b'\n');
    }
    String::from_utf8(bytes).expect("the figures are ASCII")
}
