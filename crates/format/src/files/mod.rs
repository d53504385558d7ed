//! Problems as text: Knuth's DLX format, matrices and sheets in CSV, the OR-Library's covering files, MPS and OPB.
//!
//! A file gets its one sensible reading. Where it has several, it is refused with a [`Doubt`], which names the settings of a
//! [`Reading`] that settle it.
//!
//! ```
//! let text = "| Two shifts. Ann can take one or both.
//!             mon tue 1:2|ann | van
//!             mon ann van:old |3
//!             tue ann van:old |4
//!             tue van:new";
//! let document = dlx_format::files::read(text.as_bytes())?;
//! let solution = dlx_links::Search::new(document.problem())?.next().expect("there is a rota")?;
//! assert_eq!(document.option_text(solution[1]), "tue ann van:old |4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod csv_rows;
mod decimal;
mod document;
mod doubt;
mod earlier;
mod export;
mod fault;
mod matrix;
mod mps;
mod names;
mod orlib;
mod outline;
mod prices;
mod read;
mod reading;
mod sheet;
mod sniff;
mod start;
mod stored;
mod table;
mod write;

use std::io::{self, BufRead, Read};

pub use self::csv_rows::Csv;
pub use self::decimal::{Decimal, TooWide, Units};
pub use self::document::Document;
pub use self::doubt::{Answer, Doubt, Setting};
pub use self::export::{Export, Target};
pub use self::fault::Fault;
pub use self::names::{NameError, as_number};
pub use self::outline::{Column, Outline, OutlinedRow};
pub use self::reading::{Quota, Reading, Syntax};
pub use self::sheet::read_bounds;
pub use self::start::Start;
pub use self::table::layout::Role;
pub use self::table::score::is_blank;
pub use self::table::suspects::{Line, Suspect, suspect_columns, suspect_row};
pub use self::table::vocabulary::place_in_heading;
pub use self::write::{colour_name, write};
use crate::text::ReadError;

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
    read::read(reader, read::Slashes::MayStartComments)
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
        let head = sniff::head(&mut reader)?;
        let syntax = sniff::syntax(&head, self)?;
        let text = head.as_bytes().chain(reader);
        let document = match syntax {
            Syntax::Matrix => matrix::read(text, self),
            Syntax::Assignment | Syntax::Choices | Syntax::Pairs => sheet::read(text, syntax, self),
            Syntax::Orlib | Syntax::OrlibColumns if !self.has_columns() => {
                orlib::read(text, syntax, self)
            }
            _ if self.is_described() => Err(Fault::NoMatrix.on_line(1)),
            Syntax::Mps => mps::read(text),
            _ => read(text),
        };

        // A fault may only mean that the file is in another format, which is then the clearer thing to say.
        document.map_err(|error| match error {
            ReadError::Text(_) | ReadError::Fault(_, Fault::Doubt(_)) => error,
            ReadError::Fault(..) => sniff::other_format(&head, syntax, self).unwrap_or(error),
        })
    }

    /// The kind of sheet that a text plainly is, if it is one of choices or of pairs. [`read`](Self::read) takes neither unless it is told to.
    pub fn evident_sheet(&self, text: &str) -> Option<Syntax> {
        let head = sniff::head(text.as_bytes()).ok()?;
        sniff::evident_sheet(&head, self)
    }

    /// The table in a file as [`read`](Self::read) sees it, though that may then find a fault in it. `None` if it holds no matrix or sheet.
    ///
    /// ```
    /// use dlx_format::files::{Reading, Role};
    ///
    /// let outline = Reading::default().outline(&b"plan,price,mon\nlong,50,1\n"[..], 10).unwrap();
    /// assert_eq!(outline.columns[0].role, Role::Labels);
    /// assert!(outline.columns[1].is_misread && outline.columns[1].is_numeric);
    /// ```
    pub fn outline(&self, reader: impl BufRead, rows_at_each_end: usize) -> Option<Outline> {
        let text = io::read_to_string(reader).ok()?;
        let head = sniff::head(text.as_bytes()).ok()?;
        let syntax = sniff::syntax(&head, self).ok()?;
        if syntax != Syntax::Matrix && !syntax.is_sheet() {
            return None;
        }
        outline::outline(&text, syntax, self, rows_at_each_end)
    }
}
