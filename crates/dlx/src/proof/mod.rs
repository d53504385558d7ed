//! Proofs for an outside checker, VeriPB, about a problem as [`Linear`](crate::problem::Linear) transcribes it.
//!
//! The checker keeps numbered inequalities over 0/1 variables, and lets us add one if propagation refutes its negation, or if it is a sum
//! of others. Its propagation finds all that ours does. So a technique only writes what it has found by other means, and what it has
//! learnt from a conflict. It does that through a [`Prover`], and without one it does nothing.

mod claim;
mod formula;
mod hints;
mod log;
mod prover;

pub(crate) use self::claim::{Claim, ProofLiteral};
pub(crate) use self::log::{Id, Lemma};
pub(crate) use self::prover::{Prover, Summand};
