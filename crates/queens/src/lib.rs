//! N-Queens (Baekjoon 9663) as an exact-cover problem: each row and each column needs a queen, and
//! each diagonal is a secondary item.
//!
//! ```
//! use dlx_queens::{Encoding, Puzzle};
//!
//! let puzzle = Puzzle::new(8)?;
//! assert_eq!(Encoding::new(&puzzle).count(&mut dlx_solver::Solver::new())?, 92);
//! assert_eq!(puzzle.verify(&puzzle.solve().unwrap()), Ok(()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod backtrack;
mod compare;
mod distinct;
mod encode;
mod export;
pub mod family;
mod parse;
mod puzzle;
mod solve;

pub use compare::contenders;
pub use encode::Encoding;
pub use parse::{Fault, parse};
pub use puzzle::{Board, Completion, Puzzle, SizeError, Square, Violation};
