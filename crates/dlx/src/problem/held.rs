//! A scope that an iterator can keep, whether it borrows its problem or shares the ownership of it.

use std::sync::Arc;

use dlx_links::{Problem, Scope, Subproblem};

/// The scope of a query that outlasts its call: borrowed, or with its own share of the problem.
pub(crate) enum Held<'a> {
    Borrowed(Scope<'a>),
    Owned(Arc<Problem>, Subproblem),
}

impl Held<'_> {
    pub fn scope(&self) -> Scope<'_> {
        match self {
            Self::Borrowed(scope) => *scope,
            Self::Owned(problem, part) => problem.assuming(part),
        }
    }
}
