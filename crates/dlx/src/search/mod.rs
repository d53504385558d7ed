//! The drivers that visit solutions one by one: on one thread, on several, with restarts, lazily.

pub(crate) mod crew;
pub(crate) mod iter;
pub(crate) mod path;
pub(crate) mod restart;
pub(crate) mod sink;
pub(crate) mod walk;
