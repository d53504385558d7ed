//! Searches that keep what is already right, and change a little at a time. They find solutions, and prove nothing.

mod neighbourhoods;
mod repair;

pub(crate) use self::neighbourhoods::{Neighbourhoods, Promise, Relaxed};
pub(crate) use self::repair::Repair;
