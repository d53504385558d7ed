//! The reader of 0/1 matrices, as spreadsheets, pandas and NumPy write them.

use std::io::BufRead;
use std::ops::Range;

use super::{Document, Fault};
use crate::ItemId;
use crate::text::{Lines, ReadError};

/// Reads a 0/1 matrix: each column is a primary item, and each row an option.
///
/// Cells are parted by commas, semicolons, tabs or spaces, and may be quoted. `1`, `1.0`, `true` and
/// `x` are ones; `0`, `0.0`, `false` and an empty cell are zeros. Blank lines, `#` comments and titles
/// above the matrix are skipped.
///
/// The first row is a header if its cells are names, or count up from 0 or 1. The first column holds
/// labels if the header leaves its corner empty, or its cells are names or count up. Without a
/// header, the items are named `c1`, `c2` and so on.
///
/// # Errors
/// The first fault, with its place.
pub fn read_matrix(reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut rows = Vec::new();
    while lines.advance()? {
        let text = lines.text();
        if !text.trim().is_empty() && !text.starts_with("sep=") {
            rows.push((lines.number(), text.to_owned()));
        }
    }
    let is_hashed = |text: &str| text.trim_start().starts_with('#');
    let mut written = rows.iter().rev().map(|(_, text)| text).filter(|text| !is_blank(text));
    let Some(last) = written.clone().find(|text| !is_hashed(text)).or_else(|| written.next()).cloned() else {
        return Err(lines.fault("", Fault::Empty));
    };
    let last = &last;
    let separator = ['\t', ';', ',']
        .into_iter()
        .max_by_key(|&c| cells(last, Some(c)).len())
        .filter(|&c| last.contains(c));
    // A line such as `#1,1,0` is a row with a label, not a comment.
    let is_data = |text: &str| {
        let row = cells(text, separator);
        row[1..].iter().all(|cell| cell.bit().is_some()) && row[1..].iter().any(|cell| !cell.text.is_empty())
    };
    rows.retain(|(_, text)| !is_hashed(text) || is_data(text));
    let Some(end) = rows.iter().rposition(|(_, text)| !is_blank(text)) else {
        return Err(lines.fault("", Fault::Empty));
    };
    rows.truncate(end + 1);
    let filled = |text: &str| cells(text, separator).iter().filter(|cell| !cell.text.is_empty()).count();
    let is_title = |text: &str| {
        separator.is_some() && filled(text) == 1 && cells(text, separator)[0].is_name() && filled(last) > 1
    };
    let titles = rows.iter().take(end).take_while(|(_, text)| is_blank(text) || is_title(text)).count();
    Matrix::survey(&rows[titles..], separator).build()
}

fn is_blank(row: &str) -> bool {
    row.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
}

struct Cell {
    text: String,
    bytes: Range<usize>,
}

impl Cell {
    fn bit(&self) -> Option<bool> {
        match &*self.text {
            "1" | "x" | "X" => Some(true),
            "0" | "" => Some(false),
            text if text.eq_ignore_ascii_case("true") => Some(true),
            text if text.eq_ignore_ascii_case("false") => Some(false),
            text => {
                text.replace(',', ".").parse::<f64>().ok().filter(|&n| n == 0.0 || n == 1.0).map(|n| n == 1.0)
            }
        }
    }

    fn is_name(&self) -> bool {
        self.bit().is_none()
    }

    fn is_number(&self) -> bool {
        self.text.parse::<f64>().is_ok() && self.text.contains(|c: char| c.is_ascii_digit())
    }
}

/// Splits a row on the separator, or on runs of white space if there is none.
fn cells(text: &str, separator: Option<char>) -> Vec<Cell> {
    let mut quoted = false;
    let pieces = text.split(|c: char| {
        quoted ^= c == '"';
        !quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
    });
    let cell = |piece: &str| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        let trimmed = piece.trim();
        let inner = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = inner.map_or_else(|| trimmed.to_owned(), |inner| inner.trim().replace("\"\"", "\""));
        Cell { text, bytes: start..start + piece.len() }
    };
    pieces.filter(|piece| separator.is_some() || !piece.is_empty()).map(cell).collect()
}

/// Whether the cells count up from 0 or 1, far enough not to be bits.
fn counts_up<'a>(cells: impl ExactSizeIterator<Item = &'a Cell> + Clone) -> bool {
    [0, 1].into_iter().any(|first| first + cells.len() > 2 && counts_from(first, cells.clone()))
}

fn counts_from<'a>(first: usize, cells: impl Iterator<Item = &'a Cell>) -> bool {
    cells.zip(first..).all(|(cell, n)| cell.text.parse() == Ok(n))
}

/// Whether the cells are words. A few may be `x` or empty, which could be bits too, but none a 0 or a 1.
fn are_labels(cells: &[Cell]) -> bool {
    let is_word = |cell: &&Cell| cell.is_name() && !cell.is_number();
    let all_names = !cells.is_empty() && cells.iter().all(Cell::is_name);
    all_names
        || cells.iter().any(|cell| is_word(&cell))
            && !cells.iter().any(|cell| cell.is_number() && !cell.is_name())
            && cells.iter().filter(|cell| !cell.is_name()).count() <= 1 + cells.len() / 20
}

struct Matrix<'a> {
    header: Option<&'a (usize, String)>,
    rows: &'a [(usize, String)],
    separator: Option<char>,
    /// The columns that are items: those after the labels and before any that are wholly empty.
    columns: Range<usize>,
    /// Whether the header has no cell above the labels, as R writes it.
    short_header: bool,
}

impl<'a> Matrix<'a> {
    fn survey(all: &'a [(usize, String)], separator: Option<char>) -> Self {
        let filled =
            |row: &[Cell]| row.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1);
        let (mut firsts, mut width, mut shortest) = (Vec::new(), 0, usize::MAX);
        for (_, text) in all[1..].iter().filter(|(_, text)| !is_blank(text)) {
            let mut row = cells(text, separator);
            (width, shortest) = (width.max(filled(&row)), shortest.min(row.len()));
            firsts.push(row.swap_remove(0));
        }
        let mut top = cells(&all[0].1, separator);
        top.truncate(filled(&top).max(1));
        let after_corner = &top[usize::from(top.len() > 1)..];
        // `x` is a one, but beside real names it is a name too.
        let wordy = |cell: &Cell| !cell.text.is_empty() && (cell.is_name() || !cell.is_number());
        let named = after_corner.iter().all(wordy)
            && top.iter().any(Cell::is_name)
            && after_corner.iter().any(|cell| cell.is_name() || top.len() == 2);
        let pandas = top[0].text.is_empty()
            && after_corner.iter().zip(0..).all(|(cell, n)| cell.text.parse() == Ok(n));
        let has_header = named || pandas || counts_up(top.iter()) || counts_up(after_corner.iter());
        let short_header = has_header
            && shortest == top.len() + 1
            && width == shortest
            && (separator.is_none() || are_labels(&firsts) || counts_up(firsts.iter()));
        let corner = has_header && (top[0].text.is_empty() || short_header);
        let corner_name = top[0].text.clone();
        width = width.max(top.len());
        if !has_header {
            firsts.insert(0, top.swap_remove(0));
        }
        // Under a header, 0, 1, 2 may as well be a slip in a column of bits, unless it is named as an index.
        let is_index = ["id", "index", "row", "no", "option", "name", "label"]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&corner_name));
        let numbered = if is_index {
            firsts.len() > 1 && (counts_from(0, firsts.iter()) || counts_from(1, firsts.iter()))
        } else {
            counts_up(firsts.iter()) && firsts.iter().filter(|cell| cell.is_name()).count() > 1
        };
        let labelled = width > 1 && (corner || numbered || are_labels(&firsts));
        let (header, rows) = if has_header { (all.first(), &all[1..]) } else { (None, all) };
        Self { header, rows, separator, columns: usize::from(labelled)..width, short_header }
    }

    fn row(&self, (line, text): &(usize, String), missing: usize) -> Result<Vec<Cell>, ReadError<Fault>> {
        let mut row = cells(text, self.separator);
        let expected = self.columns.end - missing;
        if row.len() < expected {
            return Err(ReadError::at(
                *line,
                text,
                0..text.len(),
                Fault::RowLength { found: row.len(), expected },
            ));
        }
        Ok(row.drain(self.columns.start - missing..expected).collect())
    }

    fn build(&self) -> Result<Document, ReadError<Fault>> {
        let mut document = Document::default();
        let names = self.header.map(|header| self.row(header, self.short_header.into())).transpose()?;
        for column in 0..self.columns.len() {
            document.builder.primary();
            let cell = names.as_ref().map(|names| &names[column]).filter(|cell| !cell.text.is_empty());
            if let Err(fault) =
                document.name_item(&cell.map_or_else(|| format!("c{}", column + 1), |cell| cell.text.clone()))
            {
                let (line, text) = self.header.expect("made-up names differ from each other");
                return Err(ReadError::at(*line, text, cell.map_or(0..0, |cell| cell.bytes.clone()), fault));
            }
        }
        for row @ (line, text) in self.rows {
            // A row of empty cells is an option with no items, unless it also lacks the label that the others have.
            if is_blank(text) && self.columns.start > 0 {
                continue;
            }
            let mut items = Vec::new();
            for (column, cell) in
                if is_blank(text) { Vec::new() } else { self.row(row, 0)? }.into_iter().enumerate()
            {
                if cell.bit().ok_or_else(|| ReadError::at(*line, text, cell.bytes.clone(), Fault::Cell))? {
                    items.push(ItemId::new(column));
                }
            }
            document.builder.option(items).map_err(|error| ReadError::at(*line, text, 0..0, error.into()))?;
            document.record_option(text, *line);
        }
        Ok(document)
    }
}
