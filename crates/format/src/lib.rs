//! Exact-cover problems as text. `dlx-solver` has [`files`] under the name `format`, and [`text`] under its own.

pub mod linear;
pub mod text;

#[cfg(feature = "files")]
pub mod files;
