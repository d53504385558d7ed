//! What is asked: a problem, the way to build one, its parts, and what counts as a solution.

mod arrays;
mod assumptions;
mod bounds;
mod builder;
mod data;
mod identity;
mod ids;
mod subproblem;
mod verify;

pub use self::arrays::{Arrays, Item, OPEN};
pub use self::assumptions::AssumptionError;
pub use self::bounds::Bounds;
pub use self::builder::{BuildError, Builder};
pub use self::data::Problem;
pub use self::ids::{Entry, ItemId, OptionId, Priority};
pub use self::subproblem::{Scope, Subproblem};
pub use self::verify::{Use, Violation};
