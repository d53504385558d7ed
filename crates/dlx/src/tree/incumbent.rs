//! Whoever a tree finds solutions for.

use crate::lp::ONE;
use crate::problem::OptionId;

pub(crate) trait Incumbent {
    /// The cost of an option, by its number.
    fn cost(&self, option: usize) -> u64;
    /// Only solutions that cost less than this are wanted, if there is such a limit. It never rises.
    fn cutoff(&self) -> Option<u128>;
    /// Takes a solution. The same one may come again.
    fn offer(&mut self, options: &[OptionId]);

    /// The most that a wanted solution costs, in the units of a bound.
    fn ceiling(&self) -> i128 {
        self.cutoff().map_or(i128::MAX / 2, |cutoff| (cutoff as i128 - 1) * ONE)
    }
}
