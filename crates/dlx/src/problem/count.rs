//! Exact counts of any size.

use std::fmt;
use std::iter::Sum;
use std::ops::{AddAssign, MulAssign};
use std::str::FromStr;

use num_bigint::BigUint;
use rand::Rng;

/// An exact number of solutions, of any size. It prints and parses as a decimal number, and converts into
/// the [`BigUint`] of `num-bigint`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(Repr);

/// Small counts need no allocation. `Big` never holds a value that fits `Small`, which is what
/// makes the derived comparisons right.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Repr {
    Small(u128),
    Big(BigUint),
}

/// The text was not a decimal number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a count is one or more decimal digits")]
#[non_exhaustive]
pub struct ParseCountError;

impl Count {
    /// No solutions.
    pub const ZERO: Self = Self(Repr::Small(0));
    pub(crate) const ONE: Self = Self(Repr::Small(1));

    /// The count as a `u64`, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Repr::Small(small) => small.try_into().ok(),
            Repr::Big(_) => None,
        }
    }

    /// The nearest float, which may be infinite.
    pub(crate) fn roughly(&self) -> f64 {
        const BASE: f64 = (1_u128 << 64) as f64;

        let mut words = Vec::new();
        self.write_words(&mut words);
        let mut value = 0.0;
        for &word in words.iter().rev() {
            value = value * BASE + word as f64;
        }
        value
    }

    fn from_big(big: BigUint) -> Self {
        match u128::try_from(&big) {
            Ok(small) => Self(Repr::Small(small)),
            Err(_) => Self(Repr::Big(big)),
        }
    }

    fn to_big(&self) -> BigUint {
        match &self.0 {
            Repr::Small(small) => BigUint::from(*small),
            Repr::Big(big) => big.clone(),
        }
    }

    /// Applies an operation in its `small` form, or in its `big` form if that would overflow.
    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl Fn(u128, u128) -> Option<u128>,
        big: impl Fn(BigUint, BigUint) -> BigUint,
    ) -> Self {
        if let (Repr::Small(a), Repr::Small(b)) = (&self.0, &other.0)
            && let Some(result) = small(*a, *b)
        {
            return Self(Repr::Small(result));
        }
        Self::from_big(big(self.to_big(), other.to_big()))
    }

    /// `self - other`, which must not be negative.
    pub(crate) fn minus(&self, other: &Self) -> Self {
        self.combine(other, u128::checked_sub, |a, b| a - b)
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        self.combine(other, u128::checked_mul, |a, b| a * b)
    }

    /// The product of many, by halves, so that few of the steps are on long numbers.
    pub(crate) fn product(factors: &[Self]) -> Self {
        match factors {
            [] => Self::ONE,
            [only] => only.clone(),
            _ => {
                let (first, second) = factors.split_at(factors.len() / 2);
                Self::product(first).times(&Self::product(second))
            }
        }
    }

    /// `self / other`, rounded down.
    pub(crate) fn over(&self, other: &Self) -> Self {
        self.combine(other, u128::checked_div, |a, b| a / b)
    }

    /// How many words [`write_words`](Self::write_words) appends.
    pub(crate) fn word_count(&self) -> usize {
        match &self.0 {
            Repr::Small(small) if small >> 64 == 0 => 1,
            Repr::Small(_) => 2,
            Repr::Big(big) => big.iter_u64_digits().len(),
        }
    }

    /// Appends the count's 64-bit digits, lowest first.
    pub(crate) fn write_words(&self, out: &mut Vec<u64>) {
        match &self.0 {
            Repr::Small(small) => match u64::try_from(*small) {
                Ok(word) => out.push(word),
                Err(_) => out.extend([*small as u64, (small >> 64) as u64]),
            },
            Repr::Big(big) => out.extend(big.iter_u64_digits()),
        }
    }

    pub(crate) fn from_words(words: &[u64]) -> Self {
        match *words {
            [low] => low.into(),
            [low, high] => Self(Repr::Small(u128::from(high) << 64 | u128::from(low))),
            _ => {
                let halves = words
                    .iter()
                    .flat_map(|&word| [word as u32, (word >> 32) as u32]);
                Self::from_big(BigUint::new(halves.collect()))
            }
        }
    }

    /// An exactly uniform number below this one, which must not be zero.
    pub(crate) fn random_below(&self, random: &mut impl Rng) -> Self {
        let mut words = Vec::new();
        self.write_words(&mut words);
        let top = words.len() - 1;
        let spare_bits = words[top].leading_zeros();
        // A draw has as many bits as the count, so at least half of the draws are below it.
        loop {
            words.fill_with(|| random.next_u64());
            words[top] >>= spare_bits;
            let drawn = Self::from_words(&words);
            if drawn < *self {
                return drawn;
            }
        }
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(Repr::Small(count.into()))
    }
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        count.to_big()
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl AddAssign<&Count> for Count {
    fn add_assign(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Repr::Big(sum), Repr::Big(more)) => *sum += more,
            (Repr::Small(0), _) => self.clone_from(other),
            _ => *self = self.combine(other, u128::checked_add, |a, b| a + b),
        }
    }
}

impl MulAssign<&Count> for Count {
    fn mul_assign(&mut self, other: &Self) {
        *self = self.times(other);
    }
}

impl<'a> Sum<&'a Count> for Count {
    fn sum<I: Iterator<Item = &'a Self>>(counts: I) -> Self {
        let mut total = Self::ZERO;
        for count in counts {
            total += count;
        }
        total
    }
}

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, ParseCountError> {
        // `BigUint` would also take a sign, and underscores.
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(ParseCountError);
        }
        let big = text.parse().map_err(|_| ParseCountError)?;
        Ok(Self::from_big(big))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(small) => small.fmt(f),
            Repr::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
