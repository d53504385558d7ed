//! What clause learning, branch and bound and presolve share: a subproblem as bounds on sums of 0/1 variables, and
//! unit propagation on those.

mod clauses;
mod constraints;
mod dominance;
mod grounds;
mod lists;
mod part;
mod propagator;

pub(crate) use self::clauses::Literal;
pub(crate) use self::constraints::{Constraints, Cut, Row, Use};
pub(crate) use self::dominance::tightened;
pub(crate) use self::grounds::Proving;
pub(crate) use self::lists::Lists;
pub(crate) use self::part::Part;
pub(crate) use self::propagator::{Antecedent, Conflict, Propagator};
