//! Searches that keep what is already right, and change a little at a time. They find solutions, and prove nothing.

mod exchange;
mod freeing;
mod margins;
mod neighbourhoods;
mod repair;
mod set;
mod thinning;
mod weighting;

pub(crate) use self::exchange::Exchange;
pub(crate) use self::neighbourhoods::{Neighbourhoods, Promise, Relaxed};
pub(crate) use self::repair::Repair;
pub(crate) use self::thinning::thinned;
pub(crate) use self::weighting::Weighting;
