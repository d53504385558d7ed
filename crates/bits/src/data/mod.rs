//! The data that `bits` searches on. Each file builds on those before it in this list.
//!
//! | file | holds |
//! | --- | --- |
//! | `words`, `lanes` | sets as words, and a byte for each item as vectors |
//! | `squeeze` | the renumbering of a set |
//! | `table`, `clashes` | the rows and columns of a frame, and the secondary items of the root |
//! | `node` | the state of one node, and the stack of them |
//! | `frame`, `root` | a table with its conflict sets and its stack, made from its parent or from the problem |
//! | `view` | a frame as the search and the leaf kernels use it |
//!
//! Two letters are used throughout. `w` is the number of words in a set of options. `v` is the
//! number of words in a set of items, which is also the number of vectors that hold a byte for each
//! item.

pub(crate) mod clashes;
pub(crate) mod frame;
pub(crate) mod lanes;
pub(crate) mod node;
pub(crate) mod root;
pub(crate) mod squeeze;
pub(crate) mod table;
pub(crate) mod view;
pub(crate) mod words;
