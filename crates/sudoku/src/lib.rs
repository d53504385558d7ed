//! Sudoku, from 4x4 to 25x25, as an exact-cover problem.
//!
//! Text becomes a [`Puzzle`] ([`parse`]), a puzzle becomes a cover problem ([`Encoding`]), and the
//! chosen options become a [`Grid`], which a [`Layout`] turns back into text.
//!
//! ```
//! let entry = dlx_sudoku::parse("...3..4114..3...".as_bytes(), None).next().unwrap()?;
//! let solution = entry.puzzle.solve().expect("it has a solution");
//! assert_eq!(entry.layout.render(&solution), "4123234114323214\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Puzzles that add rules to Sudoku can build on its [`Items`].

pub mod backtrack;
mod encode;
pub mod family;
mod grid;
mod items;
mod parse;
mod puzzle;
mod render;
mod solve;

pub use dlx_puzzles::Verdict;
pub use encode::Encoding;
pub use grid::{Cell, Digit, Digits, Grid, Shape, ShapeError, Unit};
pub use items::{Constraint, Items};
pub use parse::{Entry, Fault, parse};
pub use puzzle::{Clash, Puzzle, Violation};
pub use render::{Arrangement, Layout};
