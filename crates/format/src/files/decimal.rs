//! Decimal costs as whole numbers of one unit, which the solver adds exactly.

use std::str::FromStr;

use super::fault::Fault;

/// A further digit is taken only while the digits are below this, so that they stay within an `i128`.
const ROOM_FOR_A_DIGIT: i128 = 1 << 120;
/// Costs that cannot be kept exactly keep this many digits of the largest.
const ROUNDED_DIGITS: i64 = 18;

/// Whether a cost is less than 2^64 from 0, as the solver needs.
pub(super) fn fits_64_bits(cost: i128) -> bool {
    cost.unsigned_abs() < 1 << 64
}

/// A cost as it was written, such as `2.50`, `-3` or `1e-7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    /// Its digits up to the last that is not 0.
    digits: i128,
    /// The power of ten that the last of those counts.
    exponent: i64,
    /// The decimal places that were written, zeros included.
    places: usize,
}

/// Costs that count in units of the last of so many decimal places.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Units {
    /// The costs.
    pub costs: Vec<i128>,
    /// The places.
    pub places: usize,
    /// The places that some costs were rounded to, if they were.
    pub rounded_to: Option<usize>,
}

/// A cost is 2^64 or more from 0 in the unit that the finest one needs. Each is given by its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cost {wide} needs more than 64 bits")]
#[non_exhaustive]
pub struct TooWide {
    /// The first cost that does not fit.
    pub wide: usize,
    /// The first with the most decimals, if any has some.
    pub finest: Option<usize>,
}

impl FromStr for Decimal {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let (signed, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let power: i32 = power.parse().map_err(|_| Fault::Amount)?;
        let (sign, unsigned) = match signed.strip_prefix('-') {
            Some(rest) => (-1, rest),
            None => (1, signed.strip_prefix('+').unwrap_or(signed)),
        };
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if whole.is_empty() && fraction.is_empty() {
            return Err(Fault::Amount);
        }

        let exponent_of_last_digit = i64::from(power) - fraction.len() as i64;
        let mut digits = 0_i128;
        let mut exponent = exponent_of_last_digit;
        for byte in whole.bytes().chain(fraction.bytes()) {
            let digit = char::from(byte).to_digit(10).ok_or(Fault::Amount)?;
            if digits < ROOM_FOR_A_DIGIT {
                digits = 10 * digits + i128::from(digit);
            } else {
                exponent += 1;
                // A digit so far down only matters in that it makes the cost too wide. An odd last digit does that as well.
                if digit > 0 {
                    digits |= 1;
                }
            }
        }
        Ok(Self {
            places: (-exponent_of_last_digit).max(0) as usize,
            ..Self::scaled(sign * digits, exponent)
        })
    }
}

impl Decimal {
    /// The most decimal places that a unit has.
    pub(super) const MOST_PLACES: usize = 400;

    /// So many units of the last of so many decimal places.
    pub fn new(units: i128, places: usize) -> Self {
        Self {
            places,
            ..Self::scaled(units, -(places as i64))
        }
    }

    /// `digits` times 10 to the `exponent`, with no more places than it needs.
    fn scaled(mut digits: i128, mut exponent: i64) -> Self {
        while digits != 0 && digits % 10 == 0 {
            digits /= 10;
            exponent += 1;
        }
        let exponent = if digits == 0 { 0 } else { exponent };
        Self {
            digits,
            exponent,
            places: (-exponent).max(0) as usize,
        }
    }

    /// Whether it is below 0.
    pub fn is_negative(&self) -> bool {
        self.digits < 0
    }

    /// How many digits stand before its point: 3 for 250, 0 for 0.5 and -1 for 0.05. That of 0 is far below any other.
    fn magnitude(&self) -> i64 {
        match self.digits.unsigned_abs().checked_ilog10() {
            Some(log) => i64::from(log) + 1 + self.exponent,
            None => i32::MIN.into(),
        }
    }

    /// The nearest cost with so many decimal places, or itself if it has no more. A half is rounded away from 0.
    fn rounded(&self, places: usize) -> Self {
        if self.needed_places() <= places {
            return *self;
        }
        let scale = ten_to(-self.exponent - places as i64);
        let units = match scale {
            Some(scale) => (self.digits + self.digits.signum() * scale / 2) / scale,
            // The scale is beyond any digits that there can be.
            None => 0,
        };
        Self::scaled(units, -(places as i64))
    }

    pub(super) fn checked_add(self, other: Self) -> Option<Self> {
        let places = self.needed_places().max(other.needed_places());
        let own_units = self.in_units(places)?;
        let other_units = other.in_units(places)?;
        let sum = Self::new(own_units.checked_add(other_units)?, places);
        Some(Self {
            places: self.places.max(other.places),
            ..sum
        })
    }

    /// Without the zeros that were written at its end.
    pub(super) fn trimmed(self) -> Self {
        Self::scaled(self.digits, self.exponent)
    }

    pub(super) fn negated(self) -> Self {
        Self {
            digits: -self.digits,
            ..self
        }
    }

    pub(super) fn needed_places(&self) -> usize {
        (-self.exponent).max(0) as usize
    }

    /// How many units of the last of so many places it is. `None` if that is no whole number, or overflows.
    fn in_units(&self, places: usize) -> Option<i128> {
        if self.digits == 0 {
            return Some(0);
        }
        let scale = ten_to(self.exponent + places as i64)?;
        self.digits.checked_mul(scale)
    }
}

fn ten_to(power: i64) -> Option<i128> {
    10_i128.checked_pow(power.try_into().ok()?)
}

impl Units {
    /// The costs exactly, with as many places as any was written with, or else with as few as they need.
    ///
    /// # Errors
    /// If they do not fit 64 bits even so.
    pub fn new(decimals: &[Decimal]) -> Result<Self, TooWide> {
        Self::with_places(decimals, |decimal| decimal.places)
            .or_else(|_| Self::with_places(decimals, Decimal::needed_places))
    }

    /// The costs exactly, with the most places that `places_of` gives for any of them.
    fn with_places(
        decimals: &[Decimal],
        places_of: fn(&Decimal) -> usize,
    ) -> Result<Self, TooWide> {
        let most = decimals.iter().map(places_of).max().unwrap_or(0);
        let finest = if most > 0 {
            decimals
                .iter()
                .position(|decimal| places_of(decimal) == most)
        } else {
            None
        };
        let places = most.min(Decimal::MOST_PLACES);

        let mut costs = Vec::with_capacity(decimals.len());
        for (at, decimal) in decimals.iter().enumerate() {
            match decimal.in_units(places) {
                Some(cost) if fits_64_bits(cost) => costs.push(cost),
                _ => return Err(TooWide { wide: at, finest }),
            }
        }
        Ok(Self {
            costs,
            places,
            rounded_to: None,
        })
    }

    /// Like [`new`](Self::new), but where the costs cannot all be kept exactly, it rounds those whose index `may_round`. They are
    /// rounded at the 18th digit of the largest cost, but never to tens.
    ///
    /// # Errors
    /// If they do not fit 64 bits even so.
    pub fn rounding(
        decimals: &[Decimal],
        may_round: impl Fn(usize) -> bool,
    ) -> Result<Self, TooWide> {
        if let Ok(exact) = Self::new(decimals) {
            return Ok(exact);
        }

        let largest = decimals.iter().map(Decimal::magnitude).max().unwrap_or(0);
        let places = ((ROUNDED_DIGITS - largest).max(0) as usize).min(Decimal::MOST_PLACES);
        let round = |(at, decimal): (usize, &Decimal)| {
            if may_round(at) {
                decimal.rounded(places)
            } else {
                *decimal
            }
        };
        let rounded = Vec::from_iter(decimals.iter().enumerate().map(round));
        let units = Self::new(&rounded)?;
        Ok(Self {
            rounded_to: Some(places),
            ..units
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(texts: &str, rounding: usize) -> Result<(Vec<i128>, usize), TooWide> {
        let decimals = texts
            .split(' ')
            .map(|text| text.parse::<Decimal>().unwrap().rounded(rounding));
        Units::new(&Vec::from_iter(decimals)).map(|units| (units.costs, units.places))
    }

    #[test]
    fn costs_are_exact_unless_they_are_rounded() {
        assert_eq!(
            units("2.50 0 1e2 .5", 99),
            Ok((vec![250, 0, 10_000, 50], 2))
        );
        assert_eq!(
            units("1.000000000000000000000 25E-1", 99),
            Ok((vec![10, 25], 1))
        );
        assert_eq!(
            units("0.30000000000000004 250", 99),
            Err(TooWide {
                wide: 1,
                finest: Some(0)
            })
        );
        assert_eq!(units("0.30000000000000004 250", 15), Ok((vec![3, 2500], 1)));
        assert_eq!(
            units("0.996 0.005 0.0049 1e-30", 2),
            Ok((vec![100, 1, 0, 0], 2))
        );
        assert_eq!(
            units("-2.5 +1 -0.125 -0", 2),
            Ok((vec![-250, 100, -13, 0], 2))
        );
        assert_eq!(
            units(&format!("1.{}", "0".repeat(60)), 99),
            Ok((vec![1], 0))
        );
        assert!(units(&format!("1.{}2", "0".repeat(60)), 99).is_err());
        assert_eq!(
            units("1e999999", 0),
            Err(TooWide {
                wide: 0,
                finest: None
            })
        );
        assert!(
            ["", ".", "-", "--1", "1e", "nan", "1.2.3"]
                .iter()
                .all(|text| text.parse::<Decimal>().is_err())
        );
    }
}
