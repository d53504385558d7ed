//! Problems as text: Knuth's DLX format, matrices and assignments in CSV, the OR-Library's covering files, MPS and OPB.
//!
//! ```
//! let text = "| Two shifts. Ann can take one or both.
//!             mon tue 1:2|ann | van
//!             mon ann van:old |3
//!             tue ann van:old |4
//!             tue van:new";
//! let document = dlx_solver::format::read(text.as_bytes())?;
//! let solution = document.problem().first().expect("there is a rota");
//! assert_eq!(document.option_text(solution[1]), "tue ann van:old |4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decimal;
mod document;
mod earlier;
mod export;
mod fault;
mod matrix;
mod mps;
mod orlib;
mod prices;
mod read;
mod reading;
mod start;
mod stored;
mod write;

use std::io::{BufRead, Read};

pub use self::decimal::{Decimal, TooWide, Units};
pub use self::document::{Csv, Document};
pub use self::export::{Export, Target};
pub use self::fault::Fault;
pub use self::matrix::layout::Role;
pub use self::matrix::outline::{Column, Outline};
pub use self::reading::{NameError, Reading, Syntax};
pub use self::start::Start;
pub use self::write::write;
use crate::text::{Lines, ReadError};

/// The syntax of a file is told from at least this many lines, and this many bytes.
const HEAD_LINES: usize = 32;
const HEAD_BYTES: usize = 1 << 13;

/// Reads a problem in the DLX text format, in time and memory linear in its size.
///
/// - A line whose first visible character is `|` is a comment. Blank lines are skipped.
/// - The first other line names the primary items, then optionally `|` and the secondary ones.
///   `2|a` must be covered twice, `1:3|a` one to three times, and `1:|a` at least once. `2:3|a|50:5` has soft bounds: each unit
///   short costs 50, and each unit over 5.
/// - Each later line is an option. `x:c` colours a secondary item, `8|a` covers a primary one eight times, and `|7` or `|-2.50` adds to the cost.
/// - In a file that opens with `//`, that starts a comment too.
///
/// # Errors
/// The first fault, with its place.
pub fn read(reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
    read::read(reader, true)
}

/// Reads a 0/1 matrix: each column is a primary item, and each row an option.
///
/// Cells are parted by commas, semicolons, tabs or spaces, and may be quoted. `1`, `1.0`, `true` and
/// `x` are ones; `0`, `0.0`, `false` and an empty cell are zeros. Blank lines, `#` comments and titles
/// above the matrix are skipped.
///
/// The first row is a header if its cells are names, or numbers that are no bits. Columns at the left
/// hold labels if the header leaves them unnamed, or their cells are names or distinct numbers; so does a
/// last column of distinct words. Without a header, the items are named `c1`, `c2` and so on. A
/// [`Reading`] says any of this outright, and names a column of costs.
///
/// # Errors
/// The first fault, with its place.
pub fn read_matrix(reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
    matrix::read(reader, &Reading::default())
}

impl Reading {
    /// Reads a problem in any syntax. Unless it is told which, that is DLX text, a matrix or MPS.
    ///
    /// # Errors
    /// The first fault, with its place.
    pub fn read(&self, mut reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
        let (syntax, head) = self.syntax_of(&mut reader)?;
        match (syntax, head.as_bytes().chain(reader)) {
            (Syntax::Matrix | Syntax::Assignment, text) => matrix::read(text, self),
            (Syntax::Orlib | Syntax::OrlibColumns, text) if !self.has_columns() => {
                orlib::read(text, syntax, self)
            }
            _ if self.is_described() => Err(ReadError::at(1, "", 0..0, Fault::NoMatrix)),
            (Syntax::Mps, text) => mps::read(text),
            (_, text) => read::read(text, true),
        }
    }

    /// The table in a file as [`read`](Self::read) sees it, though that may then find a fault in it. `None` if it holds no matrix or assignment.
    ///
    /// ```
    /// use dlx_solver::format::{Reading, Role};
    ///
    /// let outline = Reading::default().outline(&b"plan,price,mon\nlong,50,1\n"[..], 10).unwrap();
    /// assert_eq!(outline.columns[0].role, Role::Labels);
    /// assert!(outline.columns[1].is_misread && outline.columns[1].is_numeric);
    /// ```
    pub fn outline(&self, mut reader: impl BufRead, rows_at_each_end: usize) -> Option<Outline> {
        let (Syntax::Matrix | Syntax::Assignment, head) = self.syntax_of(&mut reader).ok()? else {
            return None;
        };
        matrix::outline::outline(head.as_bytes().chain(reader), self, rows_at_each_end)
    }

    /// The syntax of a file, and the start of it that was read to tell.
    fn syntax_of(&self, reader: impl BufRead) -> Result<(Syntax, String), ReadError<Fault>> {
        let (mut lines, mut head, mut written) = (Lines::new(reader), String::new(), 0);
        let is_list = |head: &str| head.trim_start().starts_with('[');
        while (written < HEAD_LINES || head.len() < HEAD_BYTES || is_list(&head)) && lines.advance()? {
            head.extend([lines.text(), "\n"]);
            written += usize::from(!lines.text().trim().is_empty());
        }
        let is_printed_array = head.starts_with("[[") && head.chars().all(|c| "[]01. \nTrueFals".contains(c));
        if is_list(&head)
            && (is_printed_array || serde_json::from_str::<serde::de::IgnoredAny>(&head).is_ok())
        {
            return Err(ReadError::at(1, head.lines().next().unwrap_or(""), 0..1, Fault::Json));
        }
        let is_described = self.is_described();
        let syntax = self
            .syntax
            .or_else(|| mps::is_start(&head).then_some(Syntax::Mps))
            .unwrap_or_else(|| if is_described || is_matrix(&head) { Syntax::Matrix } else { Syntax::Dlx });
        Ok((syntax, head))
    }
}

/// Whether the start of a file is that of a matrix: it cannot be DLX text, or only as text that no one would write.
fn is_matrix(head: &str) -> bool {
    let mut written = head.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = written.clone().next().unwrap_or("");
    let is_delimited =
        first.contains([',', ';']) && !first.contains([' ', '\t', '|']) && head.lines().count() > 1;
    let last = head.lines().rfind(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    if !is_delimited && !last.is_some_and(matrix::may_be_row) && head.len() > 16 * HEAD_BYTES {
        return false;
    }
    let is_text = || read(head.as_bytes()).is_ok();
    match read_matrix(head.as_bytes()) {
        Ok(matrix)
            if matrix.problem().entry_count() > 0
                && (matrix.problem().item_count() > 1 || first.contains('.')) =>
        {
            // As DLX text, rows of two bits are options that all cover two items called 0 and 1.
            let is_bare = matrix.sheet.is_some_and(|sheet| sheet.header.is_none() && sheet.labels.is_empty());
            is_delimited
                || is_bare && (first.contains('.') || written.any(|line| line != first))
                || !is_text()
        }
        Err(ReadError::Fault(_, Fault::BlankColumn(_) | Fault::UnnamedColumn(_))) => {
            is_delimited || !is_text()
        }
        _ => {
            (is_delimited
                || last.is_some_and(|last| matrix::may_be_row(last) && last.matches(['0', '1']).count() > 2))
                && !is_text()
        }
    }
}
