//! A problem with some options forced and some forbidden.

use super::data::Problem;
use super::ids::OptionId;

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
        Self {
            forced: Vec::new(),
            forbidden: Vec::new(),
            share: 1.0,
        }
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
    #[inline]
    pub fn forced(&self) -> &[OptionId] {
        &self.forced
    }

    /// The forbidden options, ascending.
    #[inline]
    pub fn forbidden(&self) -> &[OptionId] {
        &self.forbidden
    }

    /// Whether these options, which ascend, agree with it.
    #[inline]
    pub fn allows(&self, options: &[OptionId]) -> bool {
        let is_present = |option| options.binary_search(option).is_ok();
        let is_forbidden = |option| self.forbidden.binary_search(option).is_ok();
        if !self.forced.iter().all(is_present) {
            return false;
        }
        self.forbidden.is_empty() || !options.iter().any(is_forbidden)
    }

    /// The estimated fraction of a whole search that lies in here. It only weighs progress reports.
    #[inline]
    pub fn share(&self) -> f64 {
        self.share
    }

    /// Sets the [`share`](Self::share), clamped to the range from 0 to 1.
    #[must_use]
    pub fn with_share(mut self, share: f64) -> Self {
        self.set_share(share);
        self
    }

    /// Like [`with_share`](Self::with_share), but in place.
    pub fn set_share(&mut self, share: f64) {
        self.share = if share.is_nan() {
            0.0
        } else {
            share.clamp(0.0, 1.0)
        };
    }
}

/// Adds options to a list that is ascending and has no repeats, and keeps it so.
fn insert(set: &mut Vec<OptionId>, options: impl IntoIterator<Item = OptionId>) {
    set.extend(options);
    set.sort_unstable();
    set.dedup();
}

/// What a query ranges over: a whole problem (`&problem` converts), or the part of one given by
/// [`Problem::assuming`] or [`Problem::within`].
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_structs, reason = "an engine takes it apart")]
pub struct Scope<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// The parts of it that are wanted.
    pub parts: &'a [Subproblem],
}

impl<'a> From<&'a Problem> for Scope<'a> {
    fn from(problem: &'a Problem) -> Self {
        problem.assuming(&WHOLE)
    }
}

impl Problem {
    /// The solutions that agree with some assumptions, ready for any query.
    #[inline]
    pub fn assuming<'a>(&'a self, assumptions: &'a Subproblem) -> Scope<'a> {
        self.within(std::slice::from_ref(assumptions))
    }

    /// The solutions of several subproblems together. A solution that is in two of them counts
    /// twice.
    #[inline]
    pub fn within<'a>(&'a self, parts: &'a [Subproblem]) -> Scope<'a> {
        Scope {
            problem: self,
            parts,
        }
    }
}
