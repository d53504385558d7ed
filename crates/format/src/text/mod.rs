//! Lines, cells, positions and errors for readers of text. The readers in this workspace are built on it,
//! so they all have the same limits and their errors can all be shown in the same way.

mod cells;
#[cfg(feature = "files")]
mod decode;
mod lines;

pub use self::cells::{Cell, Splitter};
#[cfg(feature = "files")]
pub use self::decode::Decoded;
pub use self::lines::{Lines, ReadError, Span, TextError};
