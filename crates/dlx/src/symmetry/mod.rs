//! Symmetries: finding them, and branching so that of the cases which they map to each other only one is left.
//!
//! A problem is drawn as a [`Graph`], whose automorphisms are its symmetries. A [`Finder`] gives their [`Group`], and a
//! canonical [`Form`], which two graphs share just if they are isomorphic. A [`Brancher`] uses both to divide a [`Case`], and
//! [`Classes`] tells whether a solution is an image of an earlier one.

mod branch;
mod case;
mod classes;
mod drawing;
mod finder;
mod focus;
mod graph;
mod group;
mod listed;
mod order;
mod partition;
mod residual;
mod sliced;

pub(crate) use self::branch::{Brancher, Wanted};
pub use self::case::Case;
pub(crate) use self::case::ExaminedCase;
pub(crate) use self::classes::Classes;
pub(crate) use self::graph::Form;
pub use self::order::Order;
pub(crate) use self::sliced::Sliced;
