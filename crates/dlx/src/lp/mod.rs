//! Linear programming: the dual simplex method, and the relaxation of a subproblem, whose bounds are exact.
//!
//! The others use [`Relaxation`]. It drives a [`Simplex`](simplex::Simplex), which keeps its basis as a [`Factor`](factor::Factor).

mod columns;
mod factor;
mod iteration;
mod markowitz;
mod objective;
mod portable;
mod relaxation;
mod scaling;
mod simplex;
mod sparse;
mod start;
#[cfg(test)]
mod tests;
mod vertex;

pub(crate) use self::objective::LpObjective;
pub(crate) use self::portable::{PortableBasis, VariableRole};
pub(crate) use self::relaxation::{ONE, Relaxation, Solved, least};
pub(crate) use self::simplex::Basis;
