//! The engines: the data structures that a depth-first search runs on.
//!
//! [`steps`] says what an engine must do, [`links`] and [`bits`] do it, and [`Engines`] picks one.

mod bits;
mod choice;
mod links;
pub(crate) mod path;
pub(crate) mod sink;
pub(crate) mod steps;

pub(crate) use self::bits::SizeClass;
pub use self::choice::Engine;
pub(crate) use self::choice::{Engines, Unfit, put_in_order};
pub(crate) use self::links::Links;
pub(crate) use self::links::amounts::Sums;
pub use self::links::events::{Event, Reason};
