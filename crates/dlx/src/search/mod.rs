//! The depth-first search over an engine's steps: on one thread, on several, in a race, and lazily.

pub(crate) mod driver;
mod entrants;
mod error;
mod iter;
mod limits;
pub(crate) mod pool;
pub(crate) mod race;
mod restart;
mod rival;
pub(crate) mod searcher;
mod settings;
mod solver;
mod stats;

pub use self::error::Error;
pub use self::iter::Solutions;
pub use self::limits::{Limits, Stop, Watch};
pub use self::settings::Method;
pub(crate) use self::settings::{OnProgress, Reporter, Settings};
pub use self::solver::Solver;
pub use self::stats::{Progress, Stats, Technique};
