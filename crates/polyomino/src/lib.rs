//! Tiling a board with polyominoes, or filling a box with polycubes, as an exact-cover problem. The geometry is done for you.
//!
//! A board is a [`Shape`] and so is each [`Piece`]; [`parse_board`] and [`parse_pieces`] read them
//! from pictures. A [`Puzzle`] becomes a cover problem ([`Encoding`]), and the chosen options become
//! a [`Tiling`], which can draw itself.
//!
//! ```
//! use dlx_polyomino::{By, Encoding, Piece, Puzzle, Shape};
//!
//! let puzzle = Puzzle::new(Shape::rectangle(3, 20)?, Piece::pentominoes());
//! let encoding = Encoding::new(&puzzle)?;
//! let mut solver = dlx_solver::Solver::new();
//! assert_eq!(encoding.count(&mut solver, By::Tilings)?, 8);
//! assert_eq!(encoding.count(&mut solver, By::Symmetry)?, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod encode;
mod explain;
mod export;
pub mod family;
mod motion;
mod parse;
mod piece;
mod puzzle;
mod render;
mod shape;
mod solve;
mod symmetry;

pub use encode::Encoding;
pub use motion::Turning;
pub use parse::{Fault, parse_board, parse_copies, parse_pieces, parse_puzzle};
pub use piece::Piece;
pub use puzzle::{Placement, Puzzle, Tiling, Violation};
pub use shape::{Cell, Point, Shape, ShapeError};
pub use solve::By;
