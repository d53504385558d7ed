//! Pictures of puzzles and their solutions: text, SVG, and an HTML booklet to print.

mod booklet;
mod picture;
mod svg;
mod text;

pub use self::booklet::booklet;
pub use self::picture::Picture;
use self::picture::{escaped, without_controls};
