//! The files that outlive a run: checkpoints, jobs and results.
//!
//! A [`Task`] is a problem as a run has it. A [`Checkpoint`] lets a search of one survive a kill. A
//! [`Split`] cuts one into jobs, each of which opens as a task again, and [`merge`] adds up their
//! [`JobResult`]s. Each is stored as one line of JSON, which every later release reads. Nothing here
//! touches a file: lines come and go as bytes.

mod checkpoint;
mod error;
mod job;
mod result;
mod split;
mod stored;

pub use checkpoint::{Checkpoint, Host, Query};
pub use error::Error;
pub use job::{Part, Task};
pub use result::{JobResult, Tally, merge};
pub use split::Split;
