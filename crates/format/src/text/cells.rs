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
    /// Where `reader` writes the text of a cell without its quotes.
    unquoted: Vec<u8>,
    /// Whether the latest row ended within quotes.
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
        let separator = char::from(self.separator);
        let is_padding = |c: char| c.is_whitespace() && (c != separator || c == ' ');
        self.reader.reset();
        self.unquoted.resize(row.len() + 1, 0);

        let mut cells = Vec::new();
        let mut start = 0;
        loop {
            let rest = row[start..].trim_start_matches(is_padding);
            start = row.len() - rest.len();
            let (result, read, written) =
                self.reader.read_field(rest.as_bytes(), &mut self.unquoted);
            let is_last = rest.is_empty() || !matches!(result, ReadFieldResult::Field { .. });

            // The reader takes the separator along with the cell before it.
            let length = if is_last { read } else { read - 1 };
            // A comma at the end of a row has an empty cell after it, but a space does not.
            if !rest.is_empty() || separator != ' ' {
                cells.push(Cell {
                    text: self.text_of(&rest[..length], written),
                    bytes: start..start + length,
                });
            }
            start += read;

            if is_last {
                let is_in_quotes = self.takes_separator_as_text();
                self.is_open = is_in_quotes && !rest.is_empty();
                return cells;
            }
        }
    }

    /// The text of the latest cell, which is `piece` of its row. The reader has `written` so many bytes of it without quotes.
    fn text_of<'a>(&self, piece: &'a str, written: usize) -> Cow<'a, str> {
        if piece.starts_with('"') {
            let unquoted = String::from_utf8_lossy(&self.unquoted[..written]);
            Cow::Owned(unquoted.trim().to_owned())
        } else {
            Cow::Borrowed(piece.trim_end())
        }
    }

    /// Feeds the reader one more separator. That ends the cell, unless a quote is still open.
    fn takes_separator_as_text(&mut self) -> bool {
        let (result, _, _) = self
            .reader
            .read_field(&[self.separator], &mut self.unquoted);
        result == ReadFieldResult::InputEmpty
    }

    /// Whether the latest row ended within quotes, so that it goes on in the next line.
    pub fn is_open(&self) -> bool {
        self.is_open
    }
}
