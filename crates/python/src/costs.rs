//! Costs as they print, in the units that the engine adds.

use dlx_solver::format::{Decimal, Units};
use pyo3::prelude::*;

/// Floats that cannot all be kept exactly are rounded to this many digits of the largest cost.
const DIGITS: i64 = 18;

/// The costs and their decimal places; or else a cost that is too wide, and the one that makes the unit so fine.
#[derive(IntoPyObject)]
pub struct Scaled(Option<(Vec<i128>, usize)>, usize, Option<usize>);

/// Each cost comes with whether it is a float.
#[pyfunction]
pub fn scale(costs: Vec<(String, bool)>) -> PyResult<Scaled> {
    let parse = |(text, _): &(String, bool)| text.parse::<Decimal>();
    let decimals = costs.iter().map(parse).collect::<Result<Vec<_>, _>>();
    let decimals = decimals.map_err(|fault| pyo3::exceptions::PyValueError::new_err(fault.to_string()))?;
    let rounded = |_| {
        let places = (DIGITS - decimals.iter().map(Decimal::magnitude).max().unwrap_or(0)).max(0) as usize;
        let round = |(it, cost): (&Decimal, &(_, bool))| if cost.1 { it.rounded(places) } else { *it };
        Units::new(&Vec::from_iter(decimals.iter().zip(&costs).map(round)))
    };
    Ok(match Units::new(&decimals).or_else(rounded) {
        Ok(units) => Scaled(Some((units.costs, units.places)), 0, None),
        Err(error) => Scaled(None, error.wide, error.finest),
    })
}
