//! The linear relaxation, and counting arguments: one sum can settle what no tree can.

mod branch;
mod core;
mod factor;
mod full;
mod judge;
mod listing;
mod presolve;
mod relaxation;
mod remainder;
mod shortage;
mod simplex;
mod sparse;
mod tree;

pub(crate) use self::full::FullRows;
pub(crate) use self::judge::Judge;
pub(crate) use self::listing::MOST_OPTIONS;
pub(crate) use self::remainder::{MODULI, Remainder, Remainders, gcd};
pub(crate) use self::shortage::{Shortage, Sums};
pub(crate) use self::tree::{Style, Tree};
