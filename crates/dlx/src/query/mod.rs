//! The questions beyond listing, each as methods of the solver.

mod cheapest;
mod count;
mod defaults;
mod estimate;
mod explain;
mod sample;
mod split;
mod trace;

pub use self::cheapest::Cheapest;
pub use self::count::{Count, ParseCountError};
pub use self::estimate::{Estimate, Interval};
pub use self::explain::{Diagnosis, Explanation};
pub use self::sample::Samples;
