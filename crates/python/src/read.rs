//! The files that `dlx cover` reads.

use std::path::{Path, PathBuf};

use dlx_cover::{Error, Front, Request};
use dlx_solver::format::Syntax;
use dlx_solver::text::Decoded;
use dlx_solver::{OptionId, Subproblem};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::core::Core;

/// What a file holds.
#[derive(IntoPyObject)]
pub struct Contents(
    Core,
    /// The names of the items, and the labels of each option.
    Vec<String>,
    Vec<Vec<String>>,
    /// The decimal places of the costs, and whether the greatest value is wanted.
    (usize, bool),
    /// For a job, the options that each of its parts forces and forbids.
    Option<Vec<(Vec<usize>, Vec<usize>)>>,
    /// The warnings.
    Vec<String>,
);

/// The syntax, by its name; the lower and the upper bound; and whether cells are amounts.
type More = (Option<String>, Option<String>, Option<String>, bool);

/// Reads the bytes of the file at `path`.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    bytes: &[u8],
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
    more: More,
) -> PyResult<Contents> {
    let mut request = Request::new(Front::Python, &path);
    let reading = &mut request.reading;
    (reading.header, reading.labels, reading.costs) = (header, labels, costs);
    (reading.at_least, reading.at_most, reading.amounts) = (more.1, more.2, more.3);
    reading.syntax = match more.0.as_deref() {
        None => reading.syntax,
        Some("dlx") => Some(Syntax::Dlx),
        Some("csv") => Some(Syntax::Matrix),
        Some("assignment") => Some(Syntax::Assignment),
        Some("orlib") => Some(Syntax::Orlib),
        Some("orlib-columns") => Some(Syntax::OrlibColumns),
        Some("mps") => Some(Syntax::Mps),
        Some(other) => {
            return Err(PyValueError::new_err(format!(
                "input must be dlx, csv, assignment, orlib, orlib-columns or mps, not '{other}'"
            )));
        }
    };
    py.detach(|| contents(&path, bytes, &request)).map_err(|error| {
        let advice = if let Error::Fault(error) = &error { Front::Python.advice(error) } else { None };
        let advice = advice.map_or(String::new(), |advice| format!("; {advice}"));
        PyValueError::new_err(format!("{}: {error}{advice}", path.display()))
    })
}

fn contents(path: &Path, bytes: &[u8], request: &Request) -> Result<Contents, Error> {
    let (task, warnings) = request.open(Decoded::new(bytes)?.whole(), None)?;
    let numbers = |options: &[OptionId]| options.iter().map(|option| option.index()).collect();
    let listed = |part: &Subproblem| (numbers(part.forced()), numbers(part.forbidden()));
    let (parts, document) = (task.job.map(|_| task.subproblems.iter().map(listed).collect()), task.document);
    let items = document.problem().items().map(|item| document.item_name(item).to_owned()).collect();
    let labels = document.problem().options().map(|option| document.option_labels(option).to_vec()).collect();
    let (places, warnings) = (
        (document.cost_places(), document.is_maximising()),
        warnings.iter().map(|it| it.in_file(path.display())).collect(),
    );
    Ok(Contents(Core::new(document.into_problem()), items, labels, places, parts, warnings))
}
