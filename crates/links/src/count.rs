//! The number of solutions, in a type that lets a program move to `dlx-solver` unchanged.

use std::fmt;

/// A number of solutions.
///
/// It prints, compares and converts as the `Count` of `dlx-solver` does, which can be of any size.
/// This crate visits solutions one by one, so its counts fit 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(u64);

impl Count {
    /// The count as a `u64`. It always fits.
    pub fn to_u64(&self) -> Option<u64> {
        Some(self.0)
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(count)
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
