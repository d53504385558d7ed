//! Costs as they print, in the units that the engine adds.

use dlx_solver::format::{Decimal, Units};
use pyo3::prelude::*;

/// The costs and their decimal places; or else a cost that is too wide, and the one that makes the unit so fine.
#[derive(IntoPyObject)]
pub struct Scaled(Option<(Vec<i128>, usize)>, usize, Option<usize>);

/// Each cost comes with whether it is a float, which may be rounded.
#[pyfunction]
pub fn scale(costs: Vec<(String, bool)>) -> PyResult<Scaled> {
    let parse = |(text, _): &(String, bool)| text.parse::<Decimal>();
    let decimals = costs.iter().map(parse).collect::<Result<Vec<_>, _>>();
    let decimals =
        decimals.map_err(|fault| pyo3::exceptions::PyValueError::new_err(fault.to_string()))?;
    Ok(match Units::rounding(&decimals, |at| costs[at].1) {
        Ok(units) => Scaled(Some((units.costs, units.places)), 0, None),
        Err(error) => Scaled(None, error.wide, error.finest),
    })
}
