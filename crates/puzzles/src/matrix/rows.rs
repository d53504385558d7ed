//! Reading the rows that a solver chose.

use std::collections::HashMap;

use dlx_solver::{ItemId, OptionId, Violation};
use serde::Deserialize;

use super::{Exportable, LABELS, Matrix};

/// Why some rows are no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RowsError {
    /// There are none, as when the solver found no solution.
    #[error("there are no rows, so the solver has found no solution")]
    Empty,
    /// This line, from 1, is not a row of the matrix.
    #[error("line {0} is not a row of this puzzle's matrix")]
    Unknown(usize),
    /// The matrix has no row with this number.
    #[error("this puzzle's matrix has no row {0}: they are counted from 0")]
    Missing(usize),
    /// The row with this label is there twice.
    #[error("the row {0} is taken twice")]
    Repeated(String),
    /// The rows with these labels have this item in common.
    #[error("the rows {0} and {1} both cover {2}")]
    Clash(String, String, String),
    /// No row has this item.
    #[error("no row covers {0}")]
    Uncovered(String),
}

/// What `dlx cover` prints as JSON. It has no options if there is no solution.
#[derive(Deserialize)]
struct PrintedSolution {
    #[serde(default)]
    options: Vec<usize>,
}

/// The words of a line, whatever a spreadsheet has put between them.
fn words(line: &str) -> Vec<&str> {
    let is_between = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    line.split(is_between)
        .filter(|word| !word.is_empty())
        .collect()
}

/// The words in a fixed order, so that a row is known however they were ordered.
fn key(mut words: Vec<&str>) -> String {
    words.sort_unstable();
    words.join(" ")
}

impl<F: Exportable> Matrix<'_, F> {
    /// The solutions that some rows of this matrix stand for.
    ///
    /// The text is what `dlx cover solve` printed for either export, in any format. Otherwise, each line gives a row by the names of its items, by
    /// its label, or by its number from 0.
    ///
    /// # Errors
    /// If the rows are no solution.
    pub fn decode(&self, text: &str) -> Result<Vec<F::Solution>, RowsError> {
        let rows = self.rows_by_key();
        let mut solutions = Vec::new();
        let mut chosen = Vec::new();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if line.starts_with('{') {
                let record: PrintedSolution =
                    serde_json::from_str(line).map_err(|_| RowsError::Unknown(number))?;
                let options = record.options.into_iter().map(|at| self.row_at(at));
                let options = options.collect::<Result<Vec<_>, _>>()?;
                solutions.push(self.solution(&options)?);
            } else if let Ok(at) = line.parse() {
                chosen.push(self.row_at(at)?);
            } else if !is_remark(line) {
                let row = rows.get(&self.key_of_line(line));
                chosen.push(*row.ok_or(RowsError::Unknown(number))?);
            } else if let Ok(solution) = self.solution(&chosen) {
                // A blank line parts two solutions, but may also stand within one.
                solutions.push(solution);
                chosen.clear();
            }
        }
        if solutions.is_empty() || !chosen.is_empty() {
            solutions.push(self.solution(&chosen)?);
        }
        Ok(solutions)
    }

    /// Each row under its items, and under its label.
    fn rows_by_key(&self) -> HashMap<String, OptionId> {
        let mut rows = HashMap::new();
        for option in self.problem().options() {
            let names = self
                .problem()
                .entries(option)
                .map(|entry| self.names[entry.item.index()].as_str());
            rows.insert(key(names.collect()), option);
            rows.insert(key(words(&self.label(option))), option);
        }
        rows
    }

    /// The key of the row that a line gives.
    fn key_of_line(&self, line: &str) -> String {
        // Knuth's programs add a remark such as `(1 of 3)` to the items.
        let before_remark = line.split('(').next().unwrap_or(line);
        let words = words(before_remark);

        // A row of the CSV ends with a bit for each item, and goes by those.
        let bits = &words[words.len().saturating_sub(self.names.len())..];
        let is_csv =
            bits.len() == self.names.len() && bits.iter().all(|&bit| bit == "0" || bit == "1");
        if !is_csv {
            return key(words);
        }
        let ones = self.names.iter().zip(bits).filter(|(_, bit)| **bit == "1");
        key(ones.map(|(name, _)| name.as_str()).collect())
    }

    fn row_at(&self, at: usize) -> Result<OptionId, RowsError> {
        if at < self.problem().option_count() {
            Ok(OptionId::new(at))
        } else {
            Err(RowsError::Missing(at))
        }
    }

    fn solution(&self, options: &[OptionId]) -> Result<F::Solution, RowsError> {
        if options.is_empty() {
            return Err(RowsError::Empty);
        }
        let name = |item: ItemId| self.names[item.index()].clone();
        let label = |option| format!("`{}`", self.label(option));
        match self.problem().verify(options) {
            Ok(()) if self.is_finished() => Ok(self.family.decode(&self.encoding, &[])),
            Ok(()) => Ok(self.family.decode(&self.encoding, options)),
            Err(Violation::Short(item)) => Err(RowsError::Uncovered(name(item))),
            Err(Violation::RepeatedOption(option)) => Err(RowsError::Repeated(label(option))),
            Err(Violation::Overused(item)) => {
                let covers =
                    |option: &&OptionId| self.problem().entries(**option).any(|it| it.item == item);
                let mut labels = options.iter().filter(covers).map(|&option| label(option));
                let first = labels.next().unwrap_or_default();
                let second = labels.next().unwrap_or_default();
                Err(RowsError::Clash(first, second, name(item)))
            }
            Err(other) => {
                unreachable!("each row is of the matrix, and has a primary item: {other}")
            }
        }
    }
}

/// Whether a line is blank, a comment, the header of the CSV, a verdict, or the `1:` above a solution of Knuth's programs.
fn is_remark(line: &str) -> bool {
    let is_numbering = line
        .strip_suffix(':')
        .is_some_and(|number| number.parse::<u64>().is_ok());
    is_numbering
        || line.starts_with(['|', '#'])
        || matches!(
            words(line)[..],
            [] | [LABELS, ..] | ["no", "solution"] | ["unknown"]
        )
}
