//! A problem with some options forced and some forbidden.

use foldhash::{HashMap, HashMapExt};

use crate::{Error, OptionId, Problem};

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

    /// Checks that the options exist and that the forced ones can stand together.
    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        let unknown = |option: &&OptionId| option.index() >= problem.option_count();
        if let Some(&option) = self.forced.iter().chain(&self.forbidden).find(unknown) {
            return Err(Error::UnknownOption(option));
        }
        if self.forced.is_empty() {
            return Ok(());
        }
        let mut users = HashMap::new();
        for &option in &self.forced {
            if self.forbidden.binary_search(&option).is_ok() {
                return Err(Error::ForcedAndForbidden(option));
            }
            if !problem.is_choosable(option.0) {
                return Err(Error::Unchoosable(option));
            }
            for entry in problem.entries(option) {
                let (colour, options) = users.entry(entry.item).or_insert((entry.colour, Vec::new()));
                options.push(option);
                let agrees = colour.is_some() && *colour == entry.colour;
                if !agrees && options.len() > problem.items[entry.item.index()].hi as usize {
                    return Err(Error::Clash { options: options.clone(), item: entry.item });
                }
            }
        }
        Ok(())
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

impl Scope<'_> {
    pub(crate) fn validated(self) -> Result<Self, Error> {
        self.parts.iter().try_for_each(|part| part.validate(self.problem))?;
        Ok(self)
    }
}
