//! The commonest queries, straight on a problem, with default settings.

use crate::problem::{Count, OptionId, Problem};
use crate::query::solver::Solver;

pub(super) const UNLIMITED: &str =
    "a search with no limits, assumptions or forced engine cannot fail";

/// Asks a [`Problem`] with default settings. For other settings use a [`Solver`].
///
/// ```
/// use dlx_solver::{Builder, Solve};
///
/// let mut builder = Builder::new();
/// let trip = builder.primary();
/// let bus = builder.option([trip])?;
/// assert_eq!(builder.build().first(), Some(vec![bus]));
/// # Ok::<(), dlx_solver::BuildError>(())
/// ```
pub trait Solve {
    /// One solution.
    fn first(&self) -> Option<Vec<OptionId>>;

    /// The number of solutions.
    fn count(&self) -> Count;

    /// Every solution, found as it is asked for.
    fn solutions(&self) -> impl Iterator<Item = Vec<OptionId>>;
}

impl Solve for Problem {
    fn first(&self) -> Option<Vec<OptionId>> {
        Solver::new().first(self).expect(UNLIMITED)
    }

    fn count(&self) -> Count {
        Solver::new().count(self).expect(UNLIMITED)
    }

    fn solutions(&self) -> impl Iterator<Item = Vec<OptionId>> {
        Solver::new()
            .solutions(self)
            .expect(UNLIMITED)
            .map(|found| found.expect(UNLIMITED))
    }
}
