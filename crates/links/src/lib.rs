#![doc = include_str!("../README.md")]

// Each module imports only from those above it.
#[doc(hidden)]
pub mod probes;

mod count;
mod problem;

pub mod engine;

mod limits;
pub mod links;

mod search;
mod trace;

mod model;

pub use count::Count;
pub use limits::{Limits, Stop, Watch};
pub use links::{Event, Reason};
pub use model::{Model, ModelError};
pub use problem::{
    AssumptionError, Bounds, BuildError, Builder, Entry, ItemId, OptionId, Priority, Problem,
    Scope, Subproblem, Violation,
};
pub use search::Search;
pub use trace::Trace;
