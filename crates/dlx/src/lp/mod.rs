//! Linear programming: the dual simplex method, and the relaxation of a subproblem, whose bounds are exact.

mod columns;
mod factor;
mod relaxation;
mod simplex;
mod sparse;
#[cfg(test)]
mod tests;

pub(crate) use self::relaxation::{ONE, Relaxation, Solved, least};
pub(crate) use self::simplex::Basis;
