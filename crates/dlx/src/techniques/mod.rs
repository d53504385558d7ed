//! Each technique as a [`Strategy`](crate::search::Strategy), under its name in the literature. None knows another, or who else is in its search.
//!
//! The algorithms that several of them share, such as the simplex method, are in the modules above `schedule`.

pub(crate) mod branch_and_bound;
pub(crate) mod cdcl;
pub(crate) mod decomposition;
pub(crate) mod depth_first;
pub(crate) mod diving;
pub(crate) mod frontier;
pub(crate) mod lagrangian;
pub(crate) mod lns;
pub(crate) mod memo;
pub(crate) mod min_conflicts;
pub(crate) mod modular_elimination;
pub(crate) mod orbital;
pub(crate) mod presolving;
pub(crate) mod restarts;
pub(crate) mod rins;
pub(crate) mod row_weighting;
