//! The command's side of the verbs that the puzzles share: their inputs, and their answers as text.

pub mod answers;
pub mod compare;
pub mod matrix;
pub mod program;
pub mod series;
pub mod source;
pub mod verbs;
