//! The search over the data of `bits`: the steps on one node, and the loop over a whole subtree.

pub(crate) mod branch;
pub(crate) mod policy;
mod propagate;
mod prune;
pub(crate) mod style;
pub(crate) mod subtree;
mod visit;
