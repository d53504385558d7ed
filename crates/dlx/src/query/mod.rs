//! The questions beyond listing, each as methods of the solver.

mod cheapest;
mod count;
mod defaults;
mod distinct;
mod each;
mod estimate;
mod explain;
mod lanes;
mod optimise;
mod prove;
mod sample;
mod split;
mod trace;

pub use self::cheapest::{Cheapest, Priced};
pub use self::distinct::{Class, Distinct};
pub use self::each::Each;
pub use self::estimate::{Estimate, Interval};
pub use self::explain::{Diagnosis, Explanation};
pub use self::lanes::{Found, Lanes};
pub use self::optimise::{Objective, Optimum};
pub use self::sample::Samples;
