//! The files that `dlx cover` reads.

use std::path::{Path, PathBuf};

use dlx_cover::{Error, Front, Request, rounding_in_words, unpacked};
use dlx_solver::format::{self, Quota, Syntax};
use dlx_solver::text::Decoded;
use dlx_solver::{OptionId, Subproblem};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::core::Core;

/// The name of an item, its least and its most.
type NamedBounds = (String, Option<u32>, Option<u32>);

/// The keywords of `Problem.read`.
#[derive(Debug, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    input: Option<String>,
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
    choices: Option<Vec<String>>,
    skip_rows: Option<Vec<String>>,
    at_least: Option<String>,
    at_most: Option<String>,
    bounds: Option<Vec<NamedBounds>>,
    amounts: bool,
}

/// What a file holds.
#[derive(IntoPyObject)]
pub struct Contents {
    core: Core,
    /// The names of the items.
    items: Vec<String>,
    /// The labels of each option.
    labels: Vec<Vec<String>>,
    /// The decimal places of the costs.
    places: usize,
    /// If those have been rounded, that in words.
    rounding: Option<String>,
    maximize: bool,
    /// For a job, the options that each of its parts forces and forbids.
    parts: Option<Vec<(Vec<usize>, Vec<usize>)>>,
    warnings: Vec<String>,
}

/// Reads the bytes of the file at `path`.
#[pyfunction]
pub fn read(py: Python<'_>, path: PathBuf, bytes: &[u8], settings: Settings) -> PyResult<Contents> {
    let request = settings.request(&path)?;
    py.detach(|| contents(&path, bytes, &request))
        .map_err(|error| refusal(&path, &error))
}

/// Reads the bytes of a file of bounds.
#[pyfunction]
pub fn read_bounds(path: PathBuf, bytes: &[u8]) -> PyResult<Vec<NamedBounds>> {
    let read = || {
        Ok(format::read_bounds(
            Decoded::new(unpacked(&path, bytes))?.whole(),
        )?)
    };
    let quotas: Vec<Quota> = read().map_err(|error| refusal(&path, &error))?;
    Ok(quotas
        .into_iter()
        .map(|quota| (quota.name, quota.least, quota.most))
        .collect())
}

fn refusal(path: &Path, error: &Error) -> PyErr {
    let advice = if let Error::Fault(error) = error {
        Front::Python.advice(error)
    } else {
        None
    };
    let advice = advice.map_or(String::new(), |advice| format!("; {advice}"));
    PyValueError::new_err(format!("{}: {error}{advice}", path.display()))
}

impl Settings {
    fn request(self, path: &Path) -> PyResult<Request> {
        let mut request = Request::new(Front::Python, path);
        let reading = &mut request.reading;
        if let Some(input) = &self.input {
            reading.syntax = Some(syntax_named(input)?);
        }
        reading.header = self.header;
        reading.labels = self.labels;
        reading.costs = self.costs;
        reading.choices = self.choices;
        reading.skip_rows = self.skip_rows;
        reading.at_least = self.at_least;
        reading.at_most = self.at_most;
        let quota = |(name, least, most): NamedBounds| Quota::new(name, least, most);
        reading.bounds = self
            .bounds
            .map(|bounds| bounds.into_iter().map(quota).collect());
        reading.amounts = self.amounts;
        Ok(request)
    }
}

fn syntax_named(input: &str) -> PyResult<Syntax> {
    let found = Syntax::NAMED.iter().find(|(_, name)| *name == input);
    found.map(|(syntax, _)| *syntax).ok_or_else(|| {
        let names = Syntax::NAMED.map(|(_, name)| name).join(", ");
        PyValueError::new_err(format!("input must be one of {names}, and not '{input}'"))
    })
}

fn contents(path: &Path, bytes: &[u8], request: &Request) -> Result<Contents, Error> {
    let (task, warnings) = request.open(Decoded::new(unpacked(path, bytes))?.whole(), None)?;
    let numbers = |options: &[OptionId]| options.iter().map(|option| option.index()).collect();
    let listed = |part: &Subproblem| (numbers(part.forced()), numbers(part.forbidden()));
    let document = task.document;
    Ok(Contents {
        items: document
            .problem()
            .items()
            .map(|item| document.item_name(item).to_owned())
            .collect(),
        labels: document
            .problem()
            .options()
            .map(|option| document.option_labels(option).to_vec())
            .collect(),
        places: document.cost_places(),
        rounding: rounding_in_words(&document),
        maximize: document.is_maximising(),
        parts: task
            .job
            .map(|_| task.subproblems.iter().map(listed).collect()),
        warnings: warnings
            .iter()
            .map(|warning| warning.in_file(path.display()))
            .collect(),
        core: Core::new(document.into_problem()),
    })
}
