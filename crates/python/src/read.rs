//! Reading the files that `dlx cover` reads, from bytes that Python has fetched.

use std::path::{Path, PathBuf};

use dlx_cover::{Error, Front, Request, rounding_in_words, unpacked};
use dlx_solver::format::{self, Quota, Syntax};
use dlx_solver::text::Decoded;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::core::Core;
use crate::query::{Part, to_part};

/// The name of an item, its least and its most.
type NamedBounds = (String, Option<u32>, Option<u32>);

/// The keywords of `Problem.read`.
#[derive(Debug, FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadSettings {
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
pub struct FileContents {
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
    /// The parts of a job.
    parts: Option<Vec<Part>>,
    warnings: Vec<String>,
}

/// Reads the bytes of the file at `path`.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    bytes: &[u8],
    settings: ReadSettings,
) -> PyResult<FileContents> {
    let request = settings.request(&path)?;
    py.detach(|| contents(&path, bytes, &request))
        .map_err(|error| refusal(&path, &error))
}

/// Reads the bytes of a file of bounds.
#[pyfunction]
pub fn read_bounds(path: PathBuf, bytes: &[u8]) -> PyResult<Vec<NamedBounds>> {
    let quotas = quotas(&path, bytes).map_err(|error| refusal(&path, &error))?;
    let named = |quota: Quota| (quota.name, quota.least, quota.most);
    Ok(quotas.into_iter().map(named).collect())
}

fn quotas(path: &Path, bytes: &[u8]) -> Result<Vec<Quota>, Error> {
    let text = Decoded::new(unpacked(path, bytes))?;
    Ok(format::read_bounds(text.whole())?)
}

/// Python's exception for a file that cannot be used, with any advice.
fn refusal(path: &Path, error: &Error) -> PyErr {
    let mut message = format!("{}: {error}", path.display());
    if let Error::Fault(fault) = error
        && let Some(advice) = Front::Python.advice(fault)
    {
        message += &format!("; {advice}");
    }
    PyValueError::new_err(message)
}

impl ReadSettings {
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
    if let Some(&(syntax, _)) = Syntax::NAMED.iter().find(|(_, name)| *name == input) {
        return Ok(syntax);
    }
    let names = Syntax::NAMED.map(|(_, name)| name).join(", ");
    Err(PyValueError::new_err(format!(
        "input must be one of {names}, and not '{input}'"
    )))
}

fn contents(path: &Path, bytes: &[u8], request: &Request) -> Result<FileContents, Error> {
    let text = Decoded::new(unpacked(path, bytes))?;
    let (task, warnings) = request.open(text.whole(), None)?;

    let document = task.document;
    let problem = document.problem();
    let items = problem
        .items()
        .map(|item| document.item_name(item).to_owned());
    let labels = problem
        .options()
        .map(|option| document.option_labels(option).to_vec());
    let parts = task.subproblems.iter().map(to_part);
    let warnings = warnings
        .iter()
        .map(|warning| warning.in_file(path.display()));
    Ok(FileContents {
        items: items.collect(),
        labels: labels.collect(),
        places: document.cost_places(),
        rounding: rounding_in_words(&document),
        maximize: document.is_maximising(),
        parts: task.job.is_some().then(|| parts.collect()),
        warnings: warnings.collect(),
        core: Core::new(document.into_problem()),
    })
}
