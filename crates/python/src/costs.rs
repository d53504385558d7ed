//! Costs as they print, in the units that the engine adds.

use dlx_solver::format::{Decimal, Units};
use pyo3::prelude::*;

use crate::query::value_error;

/// The costs in their unit, or else what keeps them from having one. Python gets it as a tuple.
#[derive(IntoPyObject)]
pub struct Scaled(
    /// The costs and their decimal places, if they fit.
    Option<(Vec<i128>, usize)>,
    /// Otherwise, the index of a cost that is too wide.
    usize,
    /// And the index of the cost that makes the unit so fine.
    Option<usize>,
);

/// Puts costs into one unit. Each comes with whether it is a float, which may be rounded.
#[pyfunction]
pub fn scale(costs: Vec<(String, bool)>) -> PyResult<Scaled> {
    let (texts, is_float): (Vec<String>, Vec<bool>) = costs.into_iter().unzip();
    let parse = |text: &String| text.parse::<Decimal>().map_err(value_error);
    let decimals = texts.iter().map(parse).collect::<PyResult<Vec<_>>>()?;
    Ok(match Units::rounding(&decimals, |at| is_float[at]) {
        Ok(units) => Scaled(Some((units.costs, units.places)), 0, None),
        Err(error) => Scaled(None, error.wide, error.finest),
    })
}
