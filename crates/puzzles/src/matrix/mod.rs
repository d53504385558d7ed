//! A puzzle as a matrix for any solver, and the way back from the rows that it chose.

mod rows;

use std::fmt;
use std::io::{self, Write};
use std::sync::LazyLock;

use dlx_solver::{Builder, OptionId, Problem, format};

pub use self::rows::RowsError;
use crate::error::Error;
use crate::family::Family;

/// The most cells that CSV is written for, at two bytes each.
const MOST_CELLS: usize = 100_000_000;
/// The heading of the labels in CSV.
const LABELS: &str = "option";

/// A file needs an item. So a puzzle that is finished gets this problem, which also has one solution.
static FINISHED: LazyLock<Problem> = LazyLock::new(|| {
    let mut builder = Builder::new();
    let solved = builder.primary();
    builder.option([solved]).expect("the item is the builder's");
    builder.build()
});

/// A kind of puzzle whose cover problem can be shown.
pub trait Exportable: Family {
    /// Encodes a puzzle with every option that fits its givens, in the memory of the one before if there was one.
    ///
    /// # Errors
    /// If the puzzle is too large.
    fn encode_plain(
        &self,
        puzzle: &Self::Puzzle,
        old: Option<Self::Encoding>,
    ) -> Result<Self::Encoding, Error> {
        self.encode(puzzle, old, &dlx_solver::Limits::new())
    }
    /// The cover problem of an encoding.
    fn problem<'a>(&self, encoding: &'a Self::Encoding) -> &'a Problem;
    /// What a solution of that problem stands for.
    fn decode(&self, encoding: &Self::Encoding, options: &[OptionId]) -> Self::Solution;
    /// Lines that say what the puzzle is, and what an option and each kind of item stand for.
    fn legend(&self, encoding: &Self::Encoding) -> Vec<String>;
    /// A short name for each item, in order.
    fn item_names(&self, encoding: &Self::Encoding) -> Vec<String>;
    /// What an option does, in a few words that start with a letter and differ from those of every other option.
    fn option_label(&self, encoding: &Self::Encoding, option: OptionId) -> String;
}

/// The plain cover problem of one puzzle, with names for its items and options.
pub struct Matrix<'a, F: Exportable> {
    family: &'a F,
    encoding: F::Encoding,
    names: Vec<String>,
}

impl<'a, F: Exportable> Matrix<'a, F> {
    /// The matrix of a puzzle.
    ///
    /// # Errors
    /// If the puzzle is too large.
    pub fn new(family: &'a F, puzzle: &F::Puzzle) -> Result<Self, Error> {
        let encoding = family.encode_plain(puzzle, None)?;
        let mut names = family.item_names(&encoding);
        if names.is_empty() {
            names.push("solved".to_owned());
        }
        Ok(Self {
            family,
            encoding,
            names,
        })
    }

    fn is_finished(&self) -> bool {
        self.family.problem(&self.encoding).item_count() == 0
    }

    fn problem(&self) -> &Problem {
        if self.is_finished() {
            &FINISHED
        } else {
            self.family.problem(&self.encoding)
        }
    }

    fn label(&self, option: OptionId) -> String {
        if self.is_finished() {
            "nothing".to_owned()
        } else {
            self.family.option_label(&self.encoding, option)
        }
    }

    /// Writes it as DLX text, under comments that explain its names.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_dlx(&self, mut out: impl Write) -> io::Result<()> {
        for line in self.family.legend(&self.encoding) {
            writeln!(out, "| {line}")?;
        }
        if self.is_finished() {
            writeln!(
                out,
                "| This puzzle has nothing left to cover. The item `solved` stands for that."
            )?;
        }
        format::write(&mut out, self.problem(), |item| {
            self.names[item.index()].clone()
        })?;
        out.flush()
    }

    /// Writes it as CSV: a column for each item, under its name, and a row of zeros and ones for each option, after its label.
    ///
    /// # Errors
    /// If writing fails; or, with [`io::ErrorKind::InvalidInput`] and before anything is written, if not every item is to be covered
    /// exactly once, or the matrix has over 100 million cells.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        if let Some(refusal) = self.why_not_csv() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, refusal));
        }
        let problem = self.problem();
        let mut writer = csv::Writer::from_writer(out);
        writer.write_field(LABELS)?;
        writer.write_record(self.names.iter().map(|name| heading(name)))?;
        for option in problem.options() {
            let mut bits = vec!["0"; problem.item_count()];
            for entry in problem.entries(option) {
                bits[entry.item.index()] = "1";
            }
            writer.write_field(self.label(option))?;
            writer.write_record(bits)?;
        }
        writer.flush()
    }

    fn why_not_csv(&self) -> Option<String> {
        let problem = self.problem();
        for (item, name) in problem.items().zip(&self.names) {
            let times = match problem.bounds(item).map(|bounds| (bounds.lo, bounds.hi)) {
                Some((1, Some(1))) => continue,
                None | Some((0, Some(1))) => "at most once".to_owned(),
                Some((least, None)) => format!("at least {least} times"),
                Some((least, Some(most))) if least == most => format!("{least} times"),
                Some((least, Some(most))) => format!("{least} to {most} times"),
            };
            return Some(format!(
                "zeros and ones cannot say that the item {name} is covered {times}"
            ));
        }
        let rows = problem.option_count();
        let columns = problem.item_count();
        (rows.saturating_mul(columns) > MOST_CELLS).then(|| {
            format!(
                "the matrix has {rows} rows and {columns} columns, which is over 100 million cells"
            )
        })
    }
}

/// A spreadsheet would take a name like `1.10` for a number, and `@3` for a formula.
fn heading(name: &str) -> String {
    if name.starts_with(char::is_alphabetic) {
        name.to_owned()
    } else {
        format!("_{name}")
    }
}

impl<F: Exportable> fmt::Debug for Matrix<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matrix")
            .field("names", &self.names)
            .finish_non_exhaustive()
    }
}
