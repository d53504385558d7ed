//! The manual's Rust examples are tested here, since a published crate reads nothing outside itself.
#![cfg_attr(doctest, doc = include_str!("../../../docs/library.md"))]

/// The README's example is tested here too.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
