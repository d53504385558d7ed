//! What clause learning, branch and bound and presolve share: a subproblem as bounds on sums of 0/1 variables, and
//! unit propagation on those.

mod build;
mod clauses;
mod constraints;
mod cut;
mod dominance;
mod encoding;
mod grounds;
mod lists;
mod part;
mod propagator;

pub(crate) use self::clauses::{Literal, PERMANENT};
pub(crate) use self::constraints::{Constraints, Row, RowUse};
pub(crate) use self::cut::Cut;
pub(crate) use self::dominance::tightened;
pub(crate) use self::grounds::ConstraintProver;
pub(crate) use self::lists::Lists;
pub(crate) use self::part::Part;
pub(crate) use self::propagator::{Antecedent, Conflict, Propagator};
