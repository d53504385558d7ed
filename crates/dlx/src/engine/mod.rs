//! The engines that a depth-first search runs on. [`dlx_links`] has one and the driver, [`dlx_bits`] has the other, and [`Engines`] picks.

mod choice;
mod contract;
mod searcher;

pub(crate) use dlx_bits::SizeClass;
pub(crate) use dlx_links::engine::*;

pub use self::choice::Engine;
pub(crate) use self::choice::{Engines, Unfit, put_in_order};
pub(crate) use self::searcher::Searcher;
