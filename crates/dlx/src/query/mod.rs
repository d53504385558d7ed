//! The solver, and each question as its methods.

mod cheapest;
mod count;
mod defaults;
mod distinct;
mod each;
mod estimate;
mod explain;
mod lanes;
mod model;
mod objective;
mod optimise;
mod prove;
mod sample;
mod solutions;
mod solver;
mod split;
mod trace;

pub use self::cheapest::{Cheapest, Priced};
pub use self::defaults::Solve;
pub use self::distinct::{Class, Distinct};
pub use self::each::Each;
pub use self::estimate::{Estimate, Interval};
pub use self::explain::{Diagnosis, Explanation};
pub use self::lanes::{Found, Lanes};
pub use self::model::{Model, ModelScope};
pub use self::objective::Objective;
pub use self::optimise::Optimum;
pub use self::sample::Samples;
pub use self::solutions::Solutions;
pub use self::solver::Solver;
