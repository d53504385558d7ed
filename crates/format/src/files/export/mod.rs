//! A problem for another solver: as DLX text, MPS or OPB.

mod dlx;
mod mps;
mod opb;

use std::io::{self, Write};

use super::document::Document;
use super::prices::Decimals;
use crate::linear::Constraint;
use dlx_links::{ItemId, Problem, Subproblem};

/// The formats that a problem can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// DLX text, which cannot say that the greatest value is wanted.
    Dlx,
    /// MPS, for integer solvers.
    Mps,
    /// OPB, for pseudo-Boolean solvers. Its objective is in whole units, and negated for a maximum.
    Opb,
}

/// A problem as it is to be written. Options keep their numbers: in MPS and OPB, `x1` is option 0.
#[derive(Clone, Debug)]
pub struct Export<'a> {
    problem: &'a Problem,
    names: Vec<String>,
    /// What is forced and forbidden, which must be [valid](dlx_links::Scope::validated).
    pub assumptions: Subproblem,
    /// Costs count in units of the last of so many decimal places.
    pub places: usize,
    /// Whether the greatest value is wanted.
    pub is_maximised: bool,
}

impl Document {
    /// The problem with its names, its decimals and its sense.
    pub fn export(&self) -> Export<'_> {
        let export = Export::new(self.problem(), |item| self.item_name(item).to_owned());
        Export {
            places: self.cost_places(),
            is_maximised: self.is_maximising,
            ..export
        }
    }
}

impl<'a> Export<'a> {
    /// The whole of a problem, with its items named by `name`.
    pub fn new(problem: &'a Problem, name: impl FnMut(ItemId) -> String) -> Self {
        Self {
            problem,
            names: problem.items().map(name).collect(),
            assumptions: Subproblem::new(),
            places: 0,
            is_maximised: false,
        }
    }

    /// Writes it.
    ///
    /// # Errors
    /// If writing fails; or, with [`io::ErrorKind::InvalidInput`] and before anything is written, if DLX text cannot say the problem.
    pub fn write(&self, mut out: impl Write, target: Target) -> io::Result<()> {
        match target {
            Target::Dlx => dlx::write(&mut out, self),
            Target::Mps => mps::write(&mut out, self),
            Target::Opb => opb::write(&mut out, self),
        }
    }

    fn decimals(&self) -> Decimals {
        Decimals {
            places: self.places,
            ..Decimals::default()
        }
    }

    /// A comment that says what a constraint is about. The name is escaped, so that it cannot break out of the comment.
    fn comment_on(&self, constraint: &Constraint) -> String {
        let (item, what) = constraint.about;
        format!("{what} {}", self.names[item.index()].escape_default())
    }
}
