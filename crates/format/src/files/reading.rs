//! What a caller can say about a file, where its text would leave a doubt.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::names::position;

/// The ways to write a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Syntax {
    /// A line of items, then a line for each option: see [`read`](super::read()).
    Dlx,
    /// A matrix of zeros and ones: see [`read_matrix`](super::read_matrix).
    Matrix,
    /// A sheet with a row for each person and a column for each thing. A filled cell is an option, at that cost.
    Assignment,
    /// A sheet in which each person lists the things that they want, best first. The cost of each is its place.
    Choices,
    /// A sheet in which each row is an option: a person, a thing and perhaps a cost.
    Pairs,
    /// The OR-Library's set covering, in which each item lists its options.
    Orlib,
    /// The set covering of the OR-Library's `rail` files, in which each option has its cost, its length and its items.
    OrlibColumns,
    /// MPS, with binary variables, and whole coefficients of one sign in each row.
    Mps,
}

impl Syntax {
    /// Each syntax, with the name that the command and Python know it by.
    pub const NAMED: [(Self, &str); 8] = [
        (Self::Dlx, "dlx"),
        (Self::Matrix, "csv"),
        (Self::Assignment, "assignment"),
        (Self::Choices, "choices"),
        (Self::Pairs, "pairs"),
        (Self::Orlib, "orlib"),
        (Self::OrlibColumns, "orlib-columns"),
        (Self::Mps, "mps"),
    ];

    /// Its name among [`NAMED`](Self::NAMED).
    pub fn name(self) -> &'static str {
        Self::NAMED
            .iter()
            .find(|(syntax, _)| *syntax == self)
            .map_or("", |(_, name)| name)
    }

    /// What a file's name says, if it ends in `.dlx`, `.csv`, `.tsv` or `.mps`, with or without `.gz` after that.
    pub fn of_path(path: &Path) -> Option<Self> {
        match &*extension(path)? {
            "dlx" => Some(Self::Dlx),
            "csv" | "tsv" => Some(Self::Matrix),
            "mps" => Some(Self::Mps),
            _ => None,
        }
    }

    /// Whether it is a sheet that gives each person one thing.
    pub fn is_sheet(self) -> bool {
        matches!(self, Self::Assignment | Self::Choices | Self::Pairs)
    }
}

/// The extension that a file has once it is unpacked, in lower case.
fn extension(path: &Path) -> Option<String> {
    let last = path.extension()?.to_string_lossy().to_lowercase();
    if last == "gz" {
        extension(path.file_stem()?.as_ref())
    } else {
        Some(last)
    }
}

/// The bounds of one item of a matrix, or of one thing of a sheet, by its name. [`read_bounds`](super::read_bounds) reads a list of them.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Quota {
    /// Its name. Case and spacing count only where they tell two items apart.
    pub name: String,
    /// How often it must be covered. `None` leaves that to [`Reading::at_least`], or else open.
    pub least: Option<u32>,
    /// How often it may be. `None` leaves that to [`Reading::at_most`], or else open.
    pub most: Option<u32>,
}

impl Quota {
    /// The bounds of the item with this name.
    pub fn new(name: impl Into<String>, least: Option<u32>, most: Option<u32>) -> Self {
        Self {
            name: name.into(),
            least,
            most,
        }
    }
}

/// How to [`read`](Self::read) a file. Whatever is `None` is inferred if there is only one sensible reading, and is otherwise a
/// [`Doubt`](super::Doubt).
///
/// A column is given by its position, from 1, or by its name. A row is given by its label, or as `line:7`. Where a number is also a
/// name, `number:3` is the position and `label:3` the name.
///
/// ```
/// use dlx_format::files::{Quota, Reading, Syntax};
///
/// let mut reading = Reading::default();
/// reading.syntax = Some(Syntax::Choices);
/// reading.bounds = Some(vec![Quota::new("Chess", None, Some(1)), Quota::new("Art", None, Some(2))]);
/// let document = reading.read(&b"Name,1st choice,2nd choice\nAda,Chess,Art\nBen,chess,\n"[..])?;
/// let solution = dlx_links::Search::new(document.problem())?.next().expect("everyone has a place")?;
/// assert_eq!(document.option_labels(solution[0]), ["Ada", "Art"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The syntax.
    pub syntax: Option<Syntax>,
    /// Whether the first row of a table names its columns.
    pub header: Option<bool>,
    /// The columns of a table that hold labels, and so are no items.
    pub labels: Option<Vec<String>>,
    /// The column of a matrix, or of a list of pairs, that holds the costs. In a matrix this is never inferred.
    pub costs: Option<String>,
    /// The columns of a sheet of choices, the first choice first.
    pub choices: Option<Vec<String>>,
    /// The rows of a table to leave out, such as one of totals. Another row can still be in doubt, unless the list is empty or has `none`.
    pub skip_rows: Option<Vec<String>>,
    /// The ASCII character that parts the cells of a table, if any line has it.
    pub separator: Option<u8>,
    /// How often each column must be covered: a whole number, or the row that has one for each column.
    /// Either bound replaces both defaults, so the other side is then open, as is a blank.
    pub at_least: Option<String>,
    /// How often each may be, in the same way.
    pub at_most: Option<String>,
    /// Bounds by name. For a sheet of choices or of pairs, they list all the things that there are.
    pub bounds: Option<Vec<Quota>>,
    /// Whether the cells of a matrix are amounts, and not just 0 or 1.
    pub amounts: bool,
}

impl Reading {
    /// What a file's name says: its [syntax](Syntax::of_path), and that a `.tsv` file has tabs.
    pub fn of_path(path: &Path) -> Self {
        let has_tabs = extension(path).is_some_and(|it| it == "tsv");
        Self {
            syntax: Syntax::of_path(path),
            separator: has_tabs.then_some(b'\t'),
            ..Self::default()
        }
    }

    /// Whether it says anything that only a table has.
    pub fn is_described(&self) -> bool {
        self.has_columns() || self.at_least.is_some() || self.at_most.is_some()
    }

    /// Whether it says anything of a table's columns or rows.
    pub(super) fn has_columns(&self) -> bool {
        self.header.is_some()
            || self.labels.is_some()
            || self.costs.is_some()
            || self.choices.is_some()
            || self.skip_rows.is_some()
            || self.bounds.is_some()
            || self.amounts
    }

    /// The columns that it speaks of.
    pub(super) fn columns(&self) -> impl Iterator<Item = &String> {
        let labels = self.labels.iter().flatten();
        let choices = self.choices.iter().flatten();
        labels.chain(&self.costs).chain(choices)
    }

    /// Whether it gives any of those by name, which takes a header.
    pub(super) fn names_columns(&self) -> bool {
        self.columns().any(|column| position(column).is_none())
    }

    /// The rows that it leaves out.
    pub(super) fn skipped_rows(&self) -> impl Iterator<Item = &String> {
        self.skip_rows.iter().flatten().filter(|row| *row != "none")
    }

    /// Whether it says that all the other rows belong to the table.
    pub(super) fn keeps_other_rows(&self) -> bool {
        self.skip_rows
            .as_ref()
            .is_some_and(|rows| rows.is_empty() || rows.iter().any(|row| row == "none"))
    }
}
