//! Searches that keep what is already right, and change a little at a time. They find solutions, and prove nothing.

mod freeing;
mod lns;
mod margins;
mod min_conflicts;
mod rins;
mod row_weighting;
mod set;
mod thinning;

pub(crate) use self::lns::LnsSearch;
pub(crate) use self::min_conflicts::MinConflictsSearch;
pub(crate) use self::rins::{Promise, Relaxed, RinsSearch};
pub(crate) use self::row_weighting::RowWeightingSearch;
pub(crate) use self::thinning::thinned;
