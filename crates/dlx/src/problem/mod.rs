//! What is asked: a problem, the ways to build one, its parts, and what counts as a solution.

mod bounds;
mod builder;
mod count;
mod data;
mod identity;
pub(crate) mod linear;
mod model;
mod subproblem;
mod union_find;
mod verify;

pub use self::bounds::Bounds;
pub use self::builder::{BuildError, Builder};
pub use self::count::{Count, ParseCountError};
pub use self::data::{Entry, ItemId, OptionId, Priority, Problem};
pub(crate) use self::data::{Item, OPEN};
pub(crate) use self::linear::Linear;
pub use self::model::{Model, ModelError};
pub(crate) use self::subproblem::Held;
pub use self::subproblem::{Scope, Subproblem};
pub(crate) use self::union_find::UnionFind;
pub use self::verify::Violation;
