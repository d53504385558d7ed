//! The files that `dlx cover` reads.

use std::io::Read;
use std::path::PathBuf;

use dlx_jobs::Task;
use dlx_solver::format::{Fault, Reading};
use dlx_solver::text::{Decoded, ReadError};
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
    /// The decimal places of the costs.
    usize,
    /// For a job, the options that each of its parts forces and forbids.
    Option<Vec<(Vec<usize>, Vec<usize>)>>,
    /// Where the reader had a doubt.
    Vec<String>,
);

/// Reads the bytes of the file at `path`.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    bytes: &[u8],
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
) -> PyResult<Contents> {
    let mut reading = Reading::of_path(&path);
    (reading.header, reading.labels, reading.costs) = (header, labels, costs);
    py.detach(|| {
        contents(bytes, &reading)
            .map_err(|error| PyValueError::new_err(format!("{}: {error}", path.display())))
    })
}

fn contents(bytes: &[u8], reading: &Reading) -> Result<Contents, Box<dyn std::error::Error>> {
    let mut text = String::new();
    Decoded::new(bytes)?.whole().read_to_string(&mut text)?;
    let numbers = |options: &[OptionId]| options.iter().map(|option| option.index()).collect();
    let listed = |part: &Subproblem| (numbers(part.forced()), numbers(part.forbidden()));
    let (document, parts) = match Task::is_stored(&text) {
        true => Task::from_job(text.as_bytes())
            .map(|task| (task.document, Some(task.subproblems.iter().map(listed).collect())))?,
        false => (reading.read(text.as_bytes()).map_err(with_advice)?, None),
    };
    let items = document.problem().items().map(|item| document.item_name(item).to_owned()).collect();
    let labels = document.problem().options().map(|option| document.option_labels(option).to_vec()).collect();
    let (places, warnings) = (document.cost_places(), document.warnings().to_vec());
    Ok(Contents(Core::new(document.into_problem()), items, labels, places, parts, warnings))
}

fn with_advice(error: ReadError<Fault>) -> String {
    match error {
        ReadError::Fault(_, Fault::Cell | Fault::BlankColumn(_) | Fault::UnnamedColumn(_)) => {
            format!("{error}; `costs=` and `labels=` name the columns that are no items")
        }
        _ => error.to_string(),
    }
}
