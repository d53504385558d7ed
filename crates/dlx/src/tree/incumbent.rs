//! What a tree knows of the best solution so far. A query keeps that itself, and so does a search of one part of a solution.

use crate::lp::ONE;
use crate::problem::OptionId;

/// The ceiling while there is no cutoff. It leaves room to subtract any bound.
pub(super) const NO_CEILING: i128 = i128::MAX / 2;

pub(crate) trait Incumbent {
    /// What costs are counted in; `None` if nothing costs anything.
    fn unit(&self) -> Option<i128>;
    /// Only solutions that cost less than this are wanted, if there is such a limit. It never rises.
    fn cutoff(&self) -> Option<i128>;
    /// Takes a solution. The same one may come again.
    fn offer(&mut self, options: &[OptionId]);

    /// The most that a wanted solution costs, in the units of a bound.
    fn ceiling(&self) -> i128 {
        self.cutoff()
            .map_or(NO_CEILING, |cutoff| (cutoff - 1) * ONE)
    }
}
