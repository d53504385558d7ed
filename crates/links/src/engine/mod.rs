//! The parts of a search, for someone who writes an engine or a query of their own.
//!
//! An engine is a data structure that supplies the [`Steps`] of a search, as
//! [`Links`](crate::links::Links) does. The [`Driver`] is the one depth-first loop over those, and
//! a query steers it with a [`Guide`].

#![expect(
    clippy::exhaustive_structs,
    clippy::exhaustive_enums,
    reason = "engines make and match these"
)]

mod driver;
mod path;
mod sink;
mod steps;

pub use self::driver::{Driver, Guide, Half, Plan};
pub use self::path::{Path, Side, Step};
pub use self::sink::{Sink, Visit};
pub use self::steps::{Branch, Budget, Descent, Meter, Status, Steps, Subtree};
pub use crate::problem::{Arrays, Item, OPEN, Use};
