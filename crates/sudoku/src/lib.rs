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
//! [`Rules`] make it a diagonal, jigsaw or killer Sudoku. Puzzles with other rules can build on its [`Items`].

pub mod backtrack;
mod cover;
mod encode;
mod export;
pub mod family;
mod generate;
mod grid;
mod imbalance;
mod items;
mod lanes;
mod parse;
mod puzzle;
mod render;
mod rules;
mod solve;
mod sums;
mod symbols;
mod totals;

pub use dlx_puzzles::Verdict;
pub use encode::Encoding;
pub use generate::{GenerateError, Request, generate, generate_many};
pub use grid::{Cell, Digit, Digits, Grid, Shape, ShapeError, Unit};
pub use imbalance::Imbalance;
pub use items::{Constraint, Items};
pub use parse::{Entry, Fault, Reading, RulesFault, parse, parse_cages, parse_regions};
pub use puzzle::{Clash, Puzzle, Violation};
pub use render::{Arrangement, Layout};
pub use rules::{Cage, Flaw, Regions, Rules};
pub use symbols::{Symbols, SymbolsError};
