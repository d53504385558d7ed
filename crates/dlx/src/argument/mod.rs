//! Counting arguments: one sum can settle what no tree can.

mod full;
mod remainder;
mod shortage;

pub(crate) use self::full::FullRows;
pub(crate) use self::remainder::{Remainder, Remainders, gcd};
pub(crate) use self::shortage::{Shortage, Sums};
