//! One search, from its start to its answer. It runs the strategies that a [`Portfolio`] gives it, and knows none of them by name.
//!
//! Each file imports only from those above it here.
//!
//! | file | holds |
//! | --- | --- |
//! | `error`, `stats`, `settings` | what a caller sees |
//! | `gate`, `ranking`, `aim` | which solutions are let through, and which are wanted |
//! | `trend`, `blackboard` | what the strategies tell each other |
//! | `strategy` | what a strategy is given for a turn, and what it reports |
//! | `entrant` | how it gets into a search |
//! | `state`, `run` | the search between turns, and the loop that takes them |

mod aim;
mod blackboard;
mod entrant;
mod error;
mod gate;
mod ranking;
mod run;
mod settings;
mod state;
mod stats;
mod strategy;
mod trend;

pub(crate) use dlx_links::{Limits, Stop, Watch};

pub(crate) use self::aim::Aim;
pub(crate) use self::blackboard::{Baseline, Evidence};
pub(crate) use self::entrant::{Entrant, Intake, Lifespan, Portfolio, Query, Role};
pub use self::error::Error;
pub(crate) use self::gate::{Gate, admit_argument};
pub(crate) use self::ranking::Ranking;
pub use self::ranking::Valued;
pub(crate) use self::run::{Goal, Visitors};
pub use self::settings::Method;
pub(crate) use self::settings::{OnProgress, Reporter, Settings};
pub(crate) use self::state::{End, Referee, Search};
pub use self::stats::{Progress, Stats, Technique};
pub(crate) use self::strategy::{Leftover, Standing, Strategy, Turn};
pub(crate) use self::trend::{BoundTrend, ProofDistance, Successes};
