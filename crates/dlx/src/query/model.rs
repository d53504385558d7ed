//! Problems in the caller's own terms, with the whole solver behind them.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use crate::problem::{Count, Scope, Subject, Subproblem};
use crate::query::defaults::UNLIMITED;
use crate::query::solver::Solver;

/// A problem whose items are any values `I`, and whose options carry payloads `P`.
///
/// It is built as a [`dlx_links::Model`] is, whose methods it has. Solutions come back as the payloads, also from a [`Solver`] with
/// settings of your own. The [front page](crate) has examples.
#[derive(Clone, Debug)]
pub struct Model<I, P>(dlx_links::Model<I, P>);

/// The solutions of a [`Model`] that agree with some assumptions.
#[derive(Debug)]
pub struct ModelScope<'a, P> {
    scope: Scope<'a>,
    payloads: &'a [P],
}

impl<I: Eq + Hash, P> Model<I, P> {
    /// A model with no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// One solution, with default settings.
    pub fn first(&self) -> Option<Vec<&P>> {
        Solver::new().first(self).expect(UNLIMITED)
    }

    /// The number of solutions, with default settings.
    pub fn count(&self) -> Count {
        Solver::new().count(self).expect(UNLIMITED)
    }

    /// Every solution, found as it is asked for, with default settings.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<&P>> {
        Solver::new()
            .solutions(self)
            .expect(UNLIMITED)
            .map(|found| found.expect(UNLIMITED))
    }

    /// The solutions that agree with some assumptions, ready for any [`Solver`] query.
    pub fn assuming<'a>(&'a self, assumptions: &'a Subproblem) -> ModelScope<'a, P> {
        ModelScope {
            scope: self.problem().assuming(assumptions),
            payloads: self.all_payloads(),
        }
    }
}

impl<I, P> Default for Model<I, P> {
    fn default() -> Self {
        Self(dlx_links::Model::default())
    }
}

impl<I, P> Deref for Model<I, P> {
    type Target = dlx_links::Model<I, P>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<I, P> DerefMut for Model<I, P> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a, I: Eq + Hash, P> From<&'a Model<I, P>> for Scope<'a> {
    fn from(model: &'a Model<I, P>) -> Self {
        model.problem().into()
    }
}

impl<'a, I: Eq + Hash, P> Subject<'a> for &'a Model<I, P> {
    type Names = &'a [P];

    fn names(&self) -> &'a [P] {
        self.all_payloads()
    }
}

impl<P> Clone for ModelScope<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for ModelScope<'_, P> {}

impl<'a, P> From<ModelScope<'a, P>> for Scope<'a> {
    fn from(part: ModelScope<'a, P>) -> Self {
        part.scope
    }
}

impl<'a, P> Subject<'a> for ModelScope<'a, P> {
    type Names = &'a [P];

    fn names(&self) -> &'a [P] {
        self.payloads
    }
}
