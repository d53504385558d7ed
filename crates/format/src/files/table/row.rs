//! A row of a table, and how it is cut into cells.

use std::cell::RefCell;

use super::score::Score;
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::text::{Cell, ReadError, Splitter};

#[derive(Clone)]
pub(in crate::files) struct Row {
    pub line: usize,
    pub text: String,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.text
            .chars()
            .all(|c| c.is_whitespace() || ",;\"".contains(c))
    }

    pub fn is_hashed(&self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    /// Whether it is bits with nothing between them.
    pub fn is_packed(&self) -> bool {
        self.text.trim().len() > 1 && self.text.trim().bytes().all(|byte| b"01".contains(&byte))
    }

    pub fn fault(&self, cell: Option<&Cell<'_>>, fault: Fault) -> ReadError<Fault> {
        // A row with a quoted line break stands on several lines.
        let bytes = cell.map_or(0..self.text.len(), |cell| cell.bytes.clone());
        let start = self.text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[start..].lines().next().unwrap_or("");
        ReadError::at(
            self.line + self.text[..start].matches('\n').count(),
            text,
            bytes.start - start..bytes.end - start,
            fault,
        )
    }
}

/// What the cells of a table hold, beside its labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::files) enum Values {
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

    pub fn new(separator: u8) -> Self {
        Self::of(separator, Values::Bits)
    }

    /// Its cells for telling values from labels: whatever is a value reads as a bit.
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

    pub fn cells<'a>(&self, text: &'a str) -> Vec<Cell<'a>> {
        if self.is_packed {
            return text
                .match_indices(['0', '1'])
                .map(|(at, bit)| Cell {
                    text: bit.into(),
                    bytes: at..at + 1,
                })
                .collect();
        }
        let cells = self.splitter.borrow_mut().split(text);
        if self.separator != b' ' || !text.contains(|c: char| c.is_whitespace() && c != ' ') {
            return cells;
        }
        let place = |word: &'a str| word.as_ptr().addr() - text.as_ptr().addr();
        let words = |cell: Cell<'a>| match &text[cell.bytes.clone()] {
            quoted if quoted.starts_with('"') => vec![cell],
            piece => piece
                .split_whitespace()
                .map(|word| Cell {
                    text: word.into(),
                    bytes: place(word)..place(word) + word.len(),
                })
                .collect(),
        };
        cells.into_iter().flat_map(words).collect()
    }

    /// Joins the lines of each row that has a line break within quotes. A quote that is never closed joins nothing.
    pub fn join_quoted(&self, lines: Vec<Row>) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut open = Vec::<Row>::new();
        let mut splitter = self.splitter.borrow_mut();
        for line in lines {
            let mut is_open = !open.is_empty();
            if line.text.contains('"') && (is_open || !line.text.starts_with('#')) {
                splitter.split(&if is_open {
                    format!("\"{}", line.text)
                } else {
                    line.text.clone()
                });
                is_open = splitter.is_open();
            }
            open.push(line);
            if !is_open {
                let joined = |row: Row, next: Row| Row {
                    text: row.text + "\n" + &next.text,
                    ..row
                };
                rows.extend(open.drain(..).reduce(joined));
            }
        }
        rows.extend(open);
        rows
    }
}
