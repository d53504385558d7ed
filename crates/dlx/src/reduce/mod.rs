//! Turning a problem into smaller ones, with the way back.
//!
//! [`Presolve`] fixes options, by a list of small rules. What it leaves falls into independent
//! [`Parts`]. No rule changes an option, so the way back is to renumber each part's options and add the forced ones.

mod colours;
mod divisors;
mod doomed;
mod options;
mod parts;
mod presolve;
mod sums;

pub(crate) use self::divisors::divided;
pub(crate) use self::parts::Parts;
pub(crate) use self::presolve::{Keep, Presolve, Presolved, Rule};
pub(crate) use self::sums::cheapest_sums;
