//! The longest path of distinct letters (Baekjoon 1987): from the top left corner of a board, moving
//! to side neighbours, never meeting a letter twice.
//!
//! This is backtracking but no exact cover, so there is no encoding: just the textbook search in
//! [`backtrack`], and [`Puzzle::solve`], which prunes it.
//!
//! ```
//! let puzzle = dlx_alphabet::parse("2 3\nABC\nADA\n".as_bytes()).next().unwrap()?;
//! let path = puzzle.solve(&mut dlx_solver::Watch::default())?;
//! assert_eq!(path.cells().len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod backtrack;
mod parse;
mod puzzle;
pub mod report;
mod solve;

pub use parse::{Fault, parse};
pub use puzzle::{BoardError, Path, Puzzle, Violation};
