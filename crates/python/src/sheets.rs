//! What the reader of sheets knows, for tables that Python already holds.

use dlx_solver::format::{self, Line};
use pyo3::prelude::*;

/// The names of some rows or columns, each with its scores.
type Lines = Vec<(String, Vec<Option<f64>>)>;

fn lines(named: Lines) -> Vec<Line> {
    named
        .into_iter()
        .map(|(name, scores)| Line::new(name, scores))
        .collect()
}

/// The index of a row that may be no person, and why.
#[pyfunction]
pub fn suspect_row(rows: Lines) -> Option<(usize, &'static str)> {
    format::suspect_row(&lines(rows)).map(|suspect| (suspect.at, suspect.reason))
}

/// The index of each column that may be no thing, and why.
#[pyfunction]
pub fn suspect_columns(columns: Lines) -> Vec<(usize, &'static str)> {
    format::suspect_columns(&lines(columns))
        .iter()
        .map(|suspect| (suspect.at, suspect.reason))
        .collect()
}

/// Whether a cell is a dash, `NA` or the like.
#[pyfunction]
pub fn is_blank(cell: &str) -> bool {
    format::is_blank(cell)
}

/// The place that a text such as `2nd choice` gives.
#[pyfunction]
pub fn place_in(text: &str) -> Option<u32> {
    format::place_in_heading(text)
}
