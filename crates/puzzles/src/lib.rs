//! The verbs that all puzzles share, for any front end.
//!
//! A puzzle crate implements [`Family`], and [`Checkable`] if its solutions should be unique. A [`Runner`]
//! then solves, counts and checks its puzzles, and a [`batch`] spreads many of them over threads. If it is
//! [`Exportable`], a puzzle can be written as a [`Matrix`], and the engines [compared](compare) on that.
//!
//! Answers are [`Record`]s, which serialise as the JSON of the `dlx` command.
//! Nothing here reads a file or prints.

pub mod batch;
pub mod compare;
mod error;
mod family;
mod lanes;
mod matrix;
mod record;
mod runner;
mod worker;

pub use error::{Error, stop_in_words};
pub use family::{Checkable, Family, Verdict, Visit};
pub use lanes::{Foresight, Question};
pub use matrix::{Exportable, Matrix, RowsError};
pub use record::{Counted, Outcome, Record, Status};
pub use runner::Runner;
pub use worker::{Effort, Setup, Worker, within_nodes};
