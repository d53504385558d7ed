//! What a query is about, and what it calls the options in its answer.

use dlx_links::{OptionId, Problem, Scope};

/// What a query that gives solutions can be asked about. For a `&Problem` or a [`Scope`], their options are numbers. For a
/// [`&Model`](crate::Model), or [a part](crate::Model::assuming) of one, they are its payloads.
pub trait Subject<'a>: Into<Scope<'a>> {
    /// What gives the options their names.
    type Names: Names;

    /// The names of this subject's options.
    fn names(&self) -> Self::Names;
}

/// What the answers about a subject call an option: an [`OptionId`], or a reference to a payload.
pub type Name<'a, S> = <<S as Subject<'a>>::Names as Names>::Name;

/// A name for each option.
pub trait Names: Copy {
    /// One name.
    type Name;

    /// The name of an option.
    fn name(self, option: OptionId) -> Self::Name;

    /// The names of a solution's options.
    fn of(self, options: Vec<OptionId>) -> Vec<Self::Name> {
        options
            .into_iter()
            .map(|option| self.name(option))
            .collect()
    }

    /// The names of a solution's options, as a slice. They are put in `spare` if they need room of their own.
    fn lend<'b>(self, options: &'b [OptionId], spare: &'b mut Vec<Self::Name>) -> &'b [Self::Name] {
        spare.clear();
        spare.extend(options.iter().map(|&option| self.name(option)));
        spare
    }
}

/// Options go by their numbers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Numbers;

impl Names for Numbers {
    type Name = OptionId;

    #[inline]
    fn name(self, option: OptionId) -> OptionId {
        option
    }

    #[inline]
    fn lend<'b>(self, options: &'b [OptionId], _: &'b mut Vec<OptionId>) -> &'b [OptionId] {
        options
    }
}

impl<'a, P> Names for &'a [P] {
    type Name = &'a P;

    fn name(self, option: OptionId) -> &'a P {
        &self[option.index()]
    }
}

impl<'a> Subject<'a> for Scope<'a> {
    type Names = Numbers;

    fn names(&self) -> Numbers {
        Numbers
    }
}

impl<'a> Subject<'a> for &'a Problem {
    type Names = Numbers;

    fn names(&self) -> Numbers {
        Numbers
    }
}
