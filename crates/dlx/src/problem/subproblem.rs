//! A problem with some options forced and some forbidden.

use std::sync::Arc;

use super::data::{OptionId, Problem};

/// The solutions that hold some options and lack some others.
///
/// It states assumptions, and it is also how work is handed to another thread, process or day:
/// it speaks only of options, so it means the same to every engine and every release.
#[derive(Clone, Debug, PartialEq)]
pub struct Subproblem {
    pub(crate) forced: Vec<OptionId>,
    pub(crate) forbidden: Vec<OptionId>,
    pub(crate) share: f64,
}

/// The scope of a query that assumes nothing.
static WHOLE: Subproblem = Subproblem::new();

impl Default for Subproblem {
    fn default() -> Self {
        Self::new()
    }
}

impl Subproblem {
    /// The whole problem.
    pub const fn new() -> Self {
        Self { forced: Vec::new(), forbidden: Vec::new(), share: 1.0 }
    }

    /// Keeps only the solutions that hold all of these options.
    #[must_use]
    pub fn force(mut self, options: impl IntoIterator<Item = OptionId>) -> Self {
        insert(&mut self.forced, options);
        self
    }

    /// Keeps only the solutions that hold none of these options.
    #[must_use]
    pub fn forbid(mut self, options: impl IntoIterator<Item = OptionId>) -> Self {
        insert(&mut self.forbidden, options);
        self
    }

    /// The forced options, ascending.
    pub fn forced(&self) -> &[OptionId] {
        &self.forced
    }

    /// The forbidden options, ascending.
    pub fn forbidden(&self) -> &[OptionId] {
        &self.forbidden
    }

    /// Whether these options, which ascend, agree with it.
    pub(crate) fn allows(&self, options: &[OptionId]) -> bool {
        self.forced.iter().all(|option| options.binary_search(option).is_ok())
            && (self.forbidden.is_empty()
                || options.iter().all(|option| self.forbidden.binary_search(option).is_err()))
    }

    /// The estimated fraction of a whole search that lies in here. It only weighs progress reports.
    pub fn share(&self) -> f64 {
        self.share
    }

    /// Sets the [`share`](Self::share), clamped to the range from 0 to 1.
    #[must_use]
    pub fn with_share(mut self, share: f64) -> Self {
        self.share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        self
    }
}

fn insert(set: &mut Vec<OptionId>, options: impl IntoIterator<Item = OptionId>) {
    set.extend(options);
    set.sort_unstable();
    set.dedup();
}

/// What a query ranges over: a whole problem (`&problem` converts), or the part of one given by
/// [`Problem::assuming`] or [`Problem::within`].
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) parts: &'a [Subproblem],
}

impl<'a> From<&'a Problem> for Scope<'a> {
    fn from(problem: &'a Problem) -> Self {
        problem.assuming(&WHOLE)
    }
}

impl Problem {
    /// The solutions that agree with some assumptions, ready for any [`Solver`](crate::Solver) query.
    pub fn assuming<'a>(&'a self, assumptions: &'a Subproblem) -> Scope<'a> {
        self.within(std::slice::from_ref(assumptions))
    }

    /// The solutions of several subproblems together. A solution that is in two of them counts
    /// twice; those from [`split`](crate::Solver::split) and
    /// [`remainder`](crate::Solver::remainder) share none.
    pub fn within<'a>(&'a self, parts: &'a [Subproblem]) -> Scope<'a> {
        Scope { problem: self, parts }
    }
}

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
