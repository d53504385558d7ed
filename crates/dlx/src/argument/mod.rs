//! Counting arguments: one sum can settle what no tree can.
//!
//! Each gives the items weights under which no solution can add up. [`shortage`] and [`remainder`] search for the two kinds,
//! and [`check`] says what it takes for one to hold.

mod check;
mod full;
mod proving;
mod remainder;
mod shortage;
mod words;

pub use self::check::Argument;
pub(crate) use self::check::Refutation;
pub(crate) use self::full::{FullRows, Fullness};
pub(crate) use self::remainder::{Remainder, Remainders, gcd};
pub(crate) use self::shortage::Shortage;
