//! Reading pictures of boards and pieces.

mod board;
mod fault;
mod picture;
mod pieces;

pub use self::board::{parse_board, parse_puzzle};
pub use self::fault::Fault;
pub use self::pieces::{parse_copies, parse_pieces};
