//! Linear programming: the dual simplex method, and the relaxation of a subproblem, whose bounds are exact.

mod columns;
mod factor;
mod objective;
mod relaxation;
mod simplex;
mod sparse;
#[cfg(test)]
mod tests;

pub(crate) use self::objective::Objective;
pub(crate) use self::relaxation::{ONE, Relaxation, Role, Solved, least};
pub(crate) use self::simplex::Basis;
