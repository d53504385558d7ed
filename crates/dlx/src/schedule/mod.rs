//! Sharing the work between strategies, and the strategies between threads. It does not know what any of them does.
//!
//! | file | decides |
//! | --- | --- |
//! | `outlook` | what share of the work a strategy's progress earns it |
//! | `stride` | whose turn is next |
//! | `threads` | how several threads take those turns |
//! | `team` | how one strategy uses several threads |

mod outlook;
mod stride;
mod team;
mod threads;

pub(crate) use self::outlook::{Outlook, Pace, Plateau};
pub(crate) use self::stride::{Schedule, Ticket};
pub(crate) use self::team::Team;
pub(crate) use self::threads::{Next, Turns, on_threads};
