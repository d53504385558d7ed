//! A row of a table, and how it is cut into cells.

use std::cell::RefCell;

use super::score::Score;
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::text::{Cell, ReadError, Splitter};

/// A row as it is written.
#[derive(Clone)]
pub(in crate::files) struct Row {
    /// The line that it starts on, from 1.
    pub line: usize,
    pub text: String,
}

impl Row {
    /// Whether it has nothing but separators and quotes.
    pub fn is_blank(&self) -> bool {
        self.text
            .chars()
            .all(|c| c.is_whitespace() || ",;\"".contains(c))
    }

    /// Whether it starts with `#`, as a comment does.
    pub fn is_hashed(&self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    /// Whether it is bits with nothing between them.
    pub fn is_packed(&self) -> bool {
        let text = self.text.trim();
        text.len() > 1 && text.bytes().all(|byte| b"01".contains(&byte))
    }

    /// A fault in one of its cells, or else in all of it.
    pub fn fault(&self, cell: Option<&Cell<'_>>, fault: Fault) -> ReadError<Fault> {
        let bytes = cell.map_or(0..self.text.len(), |cell| cell.bytes.clone());
        // A row with a quoted line break stands on several lines, of which only the cell's own is shown.
        let start = self.text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[start..].lines().next().unwrap_or("");
        let line = self.line + self.text[..start].matches('\n').count();
        ReadError::at(line, text, bytes.start - start..bytes.end - start, fault)
    }

    /// The fault that it has `found` cells, which is not as many as `expected`.
    pub fn wrong_length(&self, found: usize, expected: usize) -> ReadError<Fault> {
        self.fault(None, Fault::RowLength { found, expected })
    }
}

/// What the cells of a table hold, beside its labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::files) enum Values {
    /// Zeros and ones.
    Bits,
    /// Amounts.
    Numbers,
    /// Numbers, places, ticks and dashes.
    Scores,
    /// The names of things, which nothing tells from labels.
    Names,
}

impl Values {
    pub fn of(syntax: Syntax, reading: &Reading) -> Self {
        match syntax {
            Syntax::Assignment => Self::Scores,
            Syntax::Choices | Syntax::Pairs => Self::Names,
            _ if reading.amounts => Self::Numbers,
            _ => Self::Bits,
        }
    }
}

/// How rows are cut into cells. A space as the separator stands for any white space.
pub(in crate::files) struct Cutter {
    pub separator: u8,
    /// Whether each character is a cell.
    pub is_packed: bool,
    pub values: Values,
    splitter: RefCell<Splitter>,
}

impl Cutter {
    pub fn of(separator: u8, values: Values) -> Self {
        Self {
            separator,
            is_packed: false,
            values,
            splitter: Splitter::new(separator).into(),
        }
    }

    /// A cutter for a table of bits.
    pub fn new(separator: u8) -> Self {
        Self::of(separator, Values::Bits)
    }

    /// The cells of a row with each value replaced by `1`. The tests that tell bits from labels then serve for any kind of value.
    pub fn shapes<'a>(&self, text: &'a str) -> Vec<Cell<'a>> {
        let is_value = |cell: &Cell<'_>| match self.values {
            Values::Bits | Values::Names => false,
            Values::Numbers => cell.is_name() && cell.is_figure(),
            Values::Scores => cell.is_name() && Score::of(cell) != Score::Words,
        };
        let mut cells = self.cells(text);
        for cell in cells.iter_mut().filter(|cell| is_value(cell)) {
            cell.text = "1".into();
        }
        cells
    }

    /// The cells of a row.
    pub fn cells<'a>(&self, text: &'a str) -> Vec<Cell<'a>> {
        if self.is_packed {
            let bits = text.match_indices(['0', '1']);
            return bits.map(|(_, bit)| cell_at(text, bit)).collect();
        }
        let cells = self.splitter.borrow_mut().split(text);
        if self.separator != b' ' || !text.contains(|c: char| c.is_whitespace() && c != ' ') {
            return cells;
        }

        // The splitter knows only the space itself, so other white space has yet to part the cells.
        let mut words = Vec::new();
        for cell in cells {
            let piece = &text[cell.bytes.clone()];
            if piece.starts_with('"') {
                words.push(cell);
            } else {
                words.extend(piece.split_whitespace().map(|word| cell_at(text, word)));
            }
        }
        words
    }

    /// Joins the lines of each row that has a line break within quotes. A quote that is never closed joins nothing.
    pub fn join_quoted(&self, lines: Vec<Row>) -> Vec<Row> {
        let mut rows = Vec::new();
        // The lines of a row that has not ended yet.
        let mut pending = Vec::<Row>::new();
        for line in lines {
            let is_open = self.ends_in_quotes(&line.text, !pending.is_empty());
            pending.push(line);
            if !is_open {
                let row = pending.drain(..).reduce(join);
                rows.push(row.expect("a line has just been added"));
            }
        }
        rows.extend(pending);
        rows
    }

    /// Whether a line ends within quotes. A quote in a comment opens nothing.
    fn ends_in_quotes(&self, line: &str, starts_in_quotes: bool) -> bool {
        let is_comment = !starts_in_quotes && line.starts_with('#');
        if is_comment || !line.contains('"') {
            return starts_in_quotes;
        }

        let mut splitter = self.splitter.borrow_mut();
        if starts_in_quotes {
            splitter.split(&format!("\"{line}"));
        } else {
            splitter.split(line);
        }
        splitter.is_open()
    }
}

/// The cell that is `part`, which is a slice of `row`.
fn cell_at<'a>(row: &str, part: &'a str) -> Cell<'a> {
    let start = part.as_ptr().addr() - row.as_ptr().addr();
    Cell {
        text: part.into(),
        bytes: start..start + part.len(),
    }
}

/// A row with the next line added to it.
fn join(row: Row, next: Row) -> Row {
    Row {
        line: row.line,
        text: row.text + "\n" + &next.text,
    }
}
