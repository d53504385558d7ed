//! The check that assumptions make sense. An engine can then force and forbid their options without
//! checks of its own.

use std::fmt;

use super::data::Problem;
use super::ids::{ItemId, OptionId};
use super::subproblem::{Scope, Subproblem};
use super::verify::Violation;

/// Why a [`Subproblem`] cannot be searched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(
    clippy::exhaustive_enums,
    reason = "`dlx-solver` has an error for each"
)]
pub enum AssumptionError {
    /// It names an option that the problem does not have.
    UnknownOption(OptionId),
    /// An option is both forced and forbidden.
    ForcedAndForbidden(OptionId),
    /// A forced option has no primary item, so no solution can hold it.
    Unchoosable(OptionId),
    /// Forced options cannot all be in one solution.
    Clash {
        /// Forced options that together overuse the item.
        options: Vec<OptionId>,
        /// The item.
        item: ItemId,
    },
}

impl fmt::Display for AssumptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownOption(option) => write!(f, "option {option} does not exist"),
            Self::ForcedAndForbidden(option) => {
                write!(f, "option {option} is both forced and forbidden")
            }
            Self::Unchoosable(option) => {
                write!(
                    f,
                    "option {option} cannot be forced: it has no primary item"
                )
            }
            Self::Clash { options, item } => {
                f.write_str("the forced options")?;
                for (at, option) in options.iter().enumerate() {
                    let comma = if at > 0 { "," } else { "" };
                    write!(f, "{comma} {option}")?;
                }
                write!(f, " clash on item {item}")
            }
        }
    }
}

impl std::error::Error for AssumptionError {}

impl Scope<'_> {
    /// Checks that the options of the assumptions exist, and that the forced ones can stand
    /// together. Every query does so first.
    ///
    /// # Errors
    /// The first fault in them.
    #[inline]
    pub fn validated(self) -> Result<Self, AssumptionError> {
        for part in self.parts {
            validate(self.problem, part)?;
        }
        Ok(self)
    }
}

#[inline]
fn validate(problem: &Problem, part: &Subproblem) -> Result<(), AssumptionError> {
    let Subproblem {
        forced, forbidden, ..
    } = part;
    for &option in forced.iter().chain(forbidden) {
        if option.index() >= problem.option_count() {
            return Err(AssumptionError::UnknownOption(option));
        }
    }
    for &option in forced {
        if forbidden.binary_search(&option).is_ok() {
            return Err(AssumptionError::ForcedAndForbidden(option));
        }
    }

    if are_disjoint(problem, forced) {
        return Ok(());
    }
    match problem.uses_by(forced) {
        Err(Violation::Unchoosable(option)) => Err(AssumptionError::Unchoosable(option)),
        Err(Violation::Overused(item)) => Err(clash(problem, forced, item)),
        _ => Ok(()),
    }
}

/// The error for an overused item. It names that item's forced options, up to the first that is one
/// too many.
#[inline]
fn clash(problem: &Problem, forced: &[OptionId], item: ItemId) -> AssumptionError {
    let has_item = |option: &OptionId| problem.row(option.0).contains(&item.0);
    let mut options: Vec<OptionId> = forced.iter().copied().filter(has_item).collect();

    // A binary search finds the shortest prefix that cannot stand together.
    let lengths: Vec<usize> = (0..options.len()).collect();
    let shortest = lengths.partition_point(|&length| problem.uses_by(&options[..length]).is_ok());
    options.truncate(shortest);
    AssumptionError::Clash { options, item }
}

/// A quick test that most forced options pass: each is choosable, and no two share an item.
#[inline]
fn are_disjoint(problem: &Problem, options: &[OptionId]) -> bool {
    if options.is_empty() {
        return true;
    }
    let mut is_used = vec![false; problem.item_count()];
    for option in options {
        if !problem.is_choosable(option.0) {
            return false;
        }
        for &item in problem.row(option.0) {
            if is_used[item as usize] {
                return false;
            }
            is_used[item as usize] = true;
        }
    }
    true
}
