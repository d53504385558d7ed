//! Refusing assumptions that make no sense.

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
                    write!(f, "{} {option}", if at > 0 { "," } else { "" })?;
                }
                write!(f, " clash on item {item}")
            }
        }
    }
}

impl std::error::Error for AssumptionError {}

impl Scope<'_> {
    /// Checks that the options of the assumptions exist, and that the forced ones can stand together. Every query does so first.
    ///
    /// # Errors
    /// The first fault in them.
    #[inline]
    pub fn validated(self) -> Result<Self, AssumptionError> {
        self.parts
            .iter()
            .try_for_each(|part| validate(self.problem, part))
            .map(|()| self)
    }
}

#[inline]
fn validate(
    problem: &Problem,
    Subproblem {
        forced, forbidden, ..
    }: &Subproblem,
) -> Result<(), AssumptionError> {
    if let Some(&option) = forced
        .iter()
        .chain(forbidden)
        .find(|it| it.index() >= problem.option_count())
    {
        return Err(AssumptionError::UnknownOption(option));
    }
    if let Some(&option) = forced
        .iter()
        .find(|option| forbidden.binary_search(option).is_ok())
    {
        return Err(AssumptionError::ForcedAndForbidden(option));
    }
    match (!are_disjoint(problem, forced)).then(|| problem.uses_by(forced)) {
        Some(Err(Violation::Unchoosable(option))) => Err(AssumptionError::Unchoosable(option)),
        Some(Err(Violation::Overused(item))) => {
            let uses_it = |option: &OptionId| problem.row(option.0).contains(&item.0);
            let mut options: Vec<OptionId> = forced.iter().copied().filter(uses_it).collect();
            let counts: Vec<usize> = (0..options.len()).collect();
            options.truncate(
                counts.partition_point(|&count| problem.uses_by(&options[..count]).is_ok()),
            );
            Err(AssumptionError::Clash { options, item })
        }
        _ => Ok(()),
    }
}

/// A quick test that most forced options pass: each is choosable, and no two share an item.
#[inline]
fn are_disjoint(problem: &Problem, options: &[OptionId]) -> bool {
    let mut used = vec![
        false;
        if options.is_empty() {
            0
        } else {
            problem.item_count()
        }
    ];
    options.iter().all(|option| {
        let is_new = |&item: &u32| !std::mem::replace(&mut used[item as usize], true);
        problem.is_choosable(option.0) && problem.row(option.0).iter().all(is_new)
    })
}
