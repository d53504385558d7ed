//! What a caller can say about a file, where its text would leave a doubt.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The ways to write a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Syntax {
    /// A line of items, then a line for each option: see [`read`](super::read).
    Dlx,
    /// A matrix of zeros and ones: see [`read_matrix`](super::read_matrix).
    Matrix,
    /// A labelled table of costs. Each filled cell is an option that covers its row and its column.
    Assignment,
    /// The OR-Library's set covering, in which each item lists its options.
    Orlib,
    /// The same as in its `rail` files, in which each option has its cost, its length and its items.
    OrlibColumns,
    /// MPS, with binary variables, and whole coefficients of one sign in each row.
    Mps,
}

impl Syntax {
    /// What a file's name says, if it ends in `.dlx`, `.csv`, `.tsv` or `.mps`.
    pub fn of_path(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "dlx" => Some(Self::Dlx),
            "csv" | "tsv" => Some(Self::Matrix),
            "mps" => Some(Self::Mps),
            _ => None,
        }
    }
}

/// How to [`read`](Self::read) a file. Whatever is `None` is inferred, where there is only one honest reading.
///
/// A column is given by its position, from 1, or by its name; `label:3` is the name `3`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The syntax.
    pub syntax: Option<Syntax>,
    /// Whether the first row of a matrix names its columns.
    pub header: Option<bool>,
    /// The columns of a matrix that hold labels, and so are no items.
    pub labels: Option<Vec<String>>,
    /// The column of a matrix that holds the costs. This is never inferred.
    pub costs: Option<String>,
    /// The ASCII character that parts the cells of a matrix, if any line has it.
    pub separator: Option<u8>,
    /// How often each column must be covered: a whole number, or the label of a row that has one for each column.
    /// Either bound replaces both defaults, so the other side is then open, as is a blank.
    pub at_least: Option<String>,
    /// How often each may be, in the same way.
    pub at_most: Option<String>,
    /// Whether the cells of a matrix are amounts, and not just 0 or 1.
    pub amounts: bool,
}

impl Reading {
    /// What a file's name says: its [syntax](Syntax::of_path), and that a `.tsv` file has tabs.
    pub fn of_path(path: &Path) -> Self {
        let has_tabs = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tsv"));
        Self { syntax: Syntax::of_path(path), separator: has_tabs.then_some(b'\t'), ..Self::default() }
    }

    /// Whether it says anything that only a matrix has.
    pub fn is_described(&self) -> bool {
        self.has_columns() || self.at_least.is_some() || self.at_most.is_some()
    }

    pub(super) fn has_columns(&self) -> bool {
        self.header.is_some() || self.labels.is_some() || self.costs.is_some() || self.amounts
    }

    /// Whether any number in a table is a value, where otherwise only a bit is.
    pub(super) fn has_numbers(&self) -> bool {
        self.amounts || self.syntax == Some(Syntax::Assignment)
    }

    /// The columns that it says are no items.
    pub(super) fn columns(&self) -> impl Iterator<Item = &String> {
        self.labels.iter().flatten().chain(&self.costs)
    }

    /// Whether it gives any of those by name, which takes a header.
    pub(super) fn names_columns(&self) -> bool {
        self.columns().any(|column| column.parse::<usize>().is_err())
    }
}

/// A number or a name picks out no option or column, or several.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NameError(String);

/// The index that a user means. A whole number is one of `numbers`; anything else, and anything after
/// `label:`, is among the `names` of just one: in the same case, or else in any.
pub(super) fn resolve<'a>(
    text: &str,
    noun: &str,
    numbers: Range<usize>,
    names: impl Iterator<Item = impl IntoIterator<Item = &'a str>>,
    warnings: &mut Vec<String>,
) -> Result<usize, NameError> {
    let (name, first) = (text.strip_prefix("label:").unwrap_or(text).trim(), numbers.start);
    let names = Vec::from_iter(names.map(Vec::from_iter));
    let named_by = |is_name: &dyn Fn(&str) -> bool| {
        let is_named = |names: &[&str]| names.iter().any(|it| is_name(it)) || is_name(&names.join("/"));
        Vec::from_iter((0..names.len()).filter(|&at| !name.is_empty() && is_named(&names[at])).take(2))
    };
    let mut named = named_by(&|it| it == name);
    if named.is_empty() {
        let folded = name.to_lowercase();
        named = named_by(&|it| it.to_lowercase() == folded);
    }
    let digits = text.trim().trim_start_matches('+');
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return match named[..] {
            [at] => Ok(at),
            [a, b] => Err(NameError(format!(
                "`{name}` names several {noun}s, {} and {} among them: give its number",
                a + first,
                b + first
            ))),
            _ => Err(NameError(format!("no {noun} is named `{name}`"))),
        };
    }
    let at = digits.parse().ok().filter(|number| numbers.contains(number)).map(|number| number - first);
    let other = named
        .iter()
        .find(|&&other| Some(other) != at)
        .map(|other| format!("; the {noun} named `{name}` is number {}, or `label:{name}`", other + first));
    warnings.extend(
        other
            .as_ref()
            .filter(|_| at.is_some())
            .map(|other| format!("`{digits}` is taken as {noun} number {digits}{other}")),
    );
    at.ok_or_else(|| {
        NameError(format!(
            "there is no {noun} {digits}: there are {}, counted from {first}{}",
            numbers.len(),
            other.unwrap_or_default()
        ))
    })
}
