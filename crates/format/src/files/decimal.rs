//! Decimal costs as whole numbers of one unit, which the solver adds exactly.

use std::str::FromStr;

use super::fault::Fault;

/// A cost as it was written, such as `2.50`, `-3` or `1e-7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    /// Its digits up to the last that is not 0, and the power of ten that the last counts.
    digits: i128,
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
        let (plain, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (sign, plain) = plain
            .strip_prefix('-')
            .map_or((1, plain.strip_prefix('+').unwrap_or(plain)), |it| (-1, it));
        let (whole, fraction) = plain.split_once('.').unwrap_or((plain, ""));
        let last =
            i64::from(power.parse::<i32>().map_err(|_| Fault::Amount)?) - fraction.len() as i64;
        let mut digits = 0_i128;
        let mut exponent = last;
        for byte in whole.bytes().chain(fraction.bytes()) {
            let digit = char::from(byte).to_digit(10).ok_or(Fault::Amount)?;
            if digits < 1 << 120 {
                digits = 10 * digits + i128::from(digit);
            } else {
                // Digits so far down can only make it too wide, which an odd one here does as well.
                digits |= i128::from(digit > 0);
                exponent += 1;
            }
        }
        let decimal = Self {
            places: (-last).max(0) as usize,
            ..Self::scaled(sign * digits, exponent)
        };
        Some(decimal)
            .filter(|_| whole.len() + fraction.len() > 0)
            .ok_or(Fault::Amount)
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

    /// How many digits stand before its point; less than 1 by the zeros that follow that.
    fn magnitude(&self) -> i64 {
        self.digits
            .unsigned_abs()
            .checked_ilog10()
            .map_or(i32::MIN.into(), |log| i64::from(log) + 1 + self.exponent)
    }

    /// The nearest cost with so many decimal places, or itself if it has no more. A half is rounded away from 0.
    fn rounded(&self, places: usize) -> Self {
        if self.needed_places() <= places {
            return *self;
        }
        let scale = ten_to(-self.exponent - places as i64);
        let units = scale.map_or(0, |scale| {
            (self.digits + self.digits.signum() * scale / 2) / scale
        });
        Self::scaled(units, -(places as i64))
    }

    pub(super) fn checked_add(self, other: Self) -> Option<Self> {
        let places = self.needed_places().max(other.needed_places());
        let sum = Self::new(
            self.in_units(places)?
                .checked_add(other.in_units(places)?)?,
            places,
        );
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

    fn in_units(&self, places: usize) -> Option<i128> {
        if self.digits == 0 {
            Some(0)
        } else {
            self.digits
                .checked_mul(ten_to(self.exponent + places as i64)?)
        }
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
        let with = |places: fn(&Decimal) -> usize| {
            let most = decimals.iter().map(places).max().unwrap_or(0);
            let finest = decimals
                .iter()
                .position(|it| places(it) == most)
                .filter(|_| most > 0);
            let places = most.min(Decimal::MOST_PLACES);
            let cost = |(wide, decimal): (usize, &Decimal)| {
                decimal
                    .in_units(places)
                    .filter(|it| it.unsigned_abs() < 1 << 64)
                    .ok_or(TooWide { wide, finest })
            };
            decimals
                .iter()
                .enumerate()
                .map(cost)
                .collect::<Result<_, _>>()
                .map(|costs| Self {
                    costs,
                    places,
                    rounded_to: None,
                })
        };
        with(|decimal| decimal.places).or_else(|_| with(Decimal::needed_places))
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
        const DIGITS: i64 = 18;
        Self::new(decimals).or_else(|_| {
            let largest = decimals.iter().map(Decimal::magnitude).max().unwrap_or(0);
            let places = ((DIGITS - largest).max(0) as usize).min(Decimal::MOST_PLACES);
            let round = |(at, decimal): (usize, &Decimal)| {
                if may_round(at) {
                    decimal.rounded(places)
                } else {
                    *decimal
                }
            };
            let units = Self::new(&Vec::from_iter(decimals.iter().enumerate().map(round)))?;
            Ok(Self {
                rounded_to: Some(places),
                ..units
            })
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
