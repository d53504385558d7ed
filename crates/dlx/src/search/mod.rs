//! Getting to an answer: the depth-first search over an engine's steps, the scheduler that gives turns to it and to the
//! other techniques, on one thread or several, and the gate that checks what they find.

pub(crate) mod cases;
pub(crate) mod driver;
mod error;
pub(crate) mod gate;
mod iter;
mod limits;
mod nogoods;
mod outlook;
pub(crate) mod pool;
mod ranking;
mod schedule;
pub(crate) mod searcher;
mod settings;
mod solver;
mod stats;
mod strategy;
mod techniques;
mod worker;

pub use self::cases::Cases;
pub use self::error::Error;
pub use self::iter::Solutions;
pub use self::limits::{Limits, Stop, Watch};
pub(crate) use self::outlook::Outlook;
pub(crate) use self::ranking::Ranking;
pub use self::ranking::Valued;
pub(crate) use self::schedule::{Slot, Term};
pub use self::settings::Method;
pub(crate) use self::settings::{OnProgress, Reporter, Settings};
pub use self::solver::Solver;
pub use self::stats::{Progress, Stats, Technique};
pub(crate) use self::strategy::{Aim, Searched, Standing, Strategy, Turn};
pub(crate) use self::techniques::ByCases;
