//! Su-domino-ku: a Sudoku covered by nine single digits and the 36 dominoes, one for each pair of
//! different digits (ICPC Mid-Central 2011; Baekjoon 4574).
//!
//! Text becomes a [`Puzzle`] ([`parse`]), a puzzle becomes a cover problem ([`Encoding`]), and the
//! chosen options become a [`Board`], which [`render`] draws.
//!
//! ```
//! use dlx_solver::Solver;
//! use sudominoku::{By, Encoding, Request, Verdict};
//!
//! let mut solver = Solver::new();
//! let made = sudominoku::generate(&Request::new().dominoes(12), 2024, 0, &mut solver)?;
//! let text = made.to_string();
//!
//! let puzzle = sudominoku::parse(text.as_bytes()).next().unwrap()?;
//! let Verdict::Unique(board) = Encoding::new(&puzzle).check(&mut solver, By::Grids)? else { panic!() };
//! assert_eq!(puzzle.verify(&board), Ok(()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! **A solution is a grid of digits.** One grid can have several tilings, so the queries say what
//! they go [`By`].

pub mod backtrack;
mod blame;
mod board;
mod cover;
mod domino;
mod encode;
mod export;
pub mod family;
mod generate;
mod hint;
mod join;
mod lanes;
mod matching;
mod parse;
mod puzzle;
pub mod render;
pub mod report;
mod solve;
mod suggest;

pub use board::{Board, Violation};
pub use dlx_sudoku::{Cell, Digit, Grid, Verdict};
pub use domino::{Domino, Flaw, Pair};
pub use encode::Encoding;
pub use generate::{GenerateError, Request, generate};
pub use hint::{Conclusion, Grade, GradeError, Hint, Hints, Mistake, Progress, Rule};
pub use parse::{Answer, Fault, parse, parse_answers, parse_progress};
pub use puzzle::Puzzle;
pub use solve::By;

use self::domino::SHAPE;
