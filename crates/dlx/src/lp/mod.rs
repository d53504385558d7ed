//! Linear programming: the dual simplex method, and the relaxation of a subproblem, whose bounds are exact.

mod factor;
mod relaxation;
mod simplex;
mod sparse;

pub(crate) use self::relaxation::{ONE, Relaxation, Solved, least};
pub(crate) use self::simplex::Basis;
