//! The types in which a question is asked. Most of them come from [`dlx_links`].

mod count;
mod held;
mod subject;
mod union_find;

pub(crate) use dlx_format::linear::Linear;
pub(crate) use dlx_links::engine::OPEN;
pub(crate) use dlx_links::{Bounds, Builder, Entry, ItemId, OptionId, Problem, Scope, Subproblem};

pub use self::count::{Count, ParseCountError};
pub(crate) use self::held::Held;
pub use self::subject::{Name, Names, Numbers, Subject};
pub(crate) use self::union_find::UnionFind;
