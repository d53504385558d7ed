//! The cells of one row of a table, quoted as in CSV.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

/// One cell of a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell<'a> {
    /// Its text, without quotes or the white space at its ends.
    pub text: Cow<'a, str>,
    /// Where it stands in the row, quotes included.
    pub bytes: Range<usize>,
}

/// Splits rows into cells. White space before a cell is skipped, so a quote may follow it.
#[derive(Debug)]
pub struct Splitter {
    reader: Reader,
    separator: u8,
    unquoted: Vec<u8>,
    is_open: bool,
}

impl Splitter {
    /// For cells parted by this ASCII character. If it is a space, any run of spaces parts them.
    pub fn new(separator: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .terminator(Terminator::Any(0))
            .build();
        Self {
            reader,
            separator,
            unquoted: Vec::new(),
            is_open: false,
        }
    }

    /// The cells of a row.
    pub fn split<'a>(&mut self, row: &'a str) -> Vec<Cell<'a>> {
        let mut cells = Vec::new();
        let mut start = 0;
        let separator = char::from(self.separator);
        self.reader.reset();
        self.unquoted.resize(row.len() + 1, 0);
        loop {
            let rest = row[start..]
                .trim_start_matches(|c: char| c.is_whitespace() && (c != separator || c == ' '));
            start = row.len() - rest.len();
            let (result, read, written) =
                self.reader.read_field(rest.as_bytes(), &mut self.unquoted);
            let is_last = rest.is_empty() || !matches!(result, ReadFieldResult::Field { .. });
            let piece = &rest[..read - usize::from(!is_last)];
            let unquoted = || {
                String::from_utf8_lossy(&self.unquoted[..written])
                    .trim()
                    .to_owned()
                    .into()
            };
            if !rest.is_empty() || separator != ' ' {
                let text = if piece.starts_with('"') {
                    unquoted()
                } else {
                    piece.trim_end().into()
                };
                cells.push(Cell {
                    text,
                    bytes: start..start + piece.len(),
                });
            }
            start += read;
            if is_last {
                let after = self
                    .reader
                    .read_field(&[self.separator], &mut self.unquoted)
                    .0;
                self.is_open = !rest.is_empty() && after == ReadFieldResult::InputEmpty;
                return cells;
            }
        }
    }

    /// Whether the latest row ended within quotes, so that it goes on in the next line.
    pub fn is_open(&self) -> bool {
        self.is_open
    }
}
