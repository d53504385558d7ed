//! Decimal costs as whole numbers of one unit, which the solver adds exactly.

use std::str::FromStr;

use super::fault::Fault;

/// A cost as it was written, such as `2.50` or `1e-7`. It is not negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    /// Without zeros at either end, so empty for 0; and the power of ten that the last of them counts.
    digits: String,
    exponent: i64,
    /// The decimal places that were written, zeros included.
    places: usize,
}

/// Costs that count in units of the last of so many decimal places.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Units {
    /// The costs.
    pub costs: Vec<u64>,
    /// The places.
    pub places: usize,
}

/// A cost is 2^64 or more in the unit that the finest one needs. Each is given by its position.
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
        let (whole, fraction) = plain.split_once('.').unwrap_or((plain, ""));
        let (all, power) = ([whole, fraction].concat(), power.parse::<i32>().map_err(|_| Fault::Amount)?);
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Fault::Amount);
        }
        let (last, kept) = (i64::from(power) - fraction.len() as i64, all.trim_end_matches('0'));
        let exponent = if kept.is_empty() { 0 } else { last + (all.len() - kept.len()) as i64 };
        Ok(Self {
            digits: kept.trim_start_matches('0').to_owned(),
            exponent,
            places: (-last).max(0) as usize,
        })
    }
}

impl Decimal {
    /// The most decimal places that a unit has.
    pub(super) const MOST_PLACES: usize = 400;

    /// How many digits stand before its point; less than 1 by the zeros that follow that.
    pub fn magnitude(&self) -> i64 {
        if self.digits.is_empty() { i64::from(i32::MIN) } else { self.digits.len() as i64 + self.exponent }
    }

    /// The nearest cost with so many decimal places, or itself if it has no more. A half is rounded up.
    #[must_use]
    pub fn rounded(&self, places: usize) -> Self {
        let kept = self.magnitude() + places as i64;
        if self.exponent >= -(places as i64) || kept > 38 {
            return self.clone();
        }
        let digit = |at: i64| usize::try_from(at).map_or(0, |at| self.digits.as_bytes()[at] - b'0');
        let units =
            (0..kept).fold(0, |units, at| 10 * units + u128::from(digit(at))) + u128::from(digit(kept) >= 5);
        let rounded: Self = format!("{units}e-{places}").parse().expect("that is a decimal");
        Self { places: rounded.needed_places(), ..rounded }
    }

    fn needed_places(&self) -> usize {
        (-self.exponent).max(0) as usize
    }

    fn in_units(&self, places: usize) -> Option<u64> {
        if self.digits.is_empty() {
            return Some(0);
        }
        let scale = 10_u64.checked_pow((self.exponent + places as i64).try_into().ok()?)?;
        self.digits.parse::<u64>().ok()?.checked_mul(scale)
    }
}

impl Units {
    /// The costs exactly, with as many places as any was written with, or else with as few as they need.
    ///
    /// # Errors
    /// If they do not fit 64 bits even so.
    pub fn new(decimals: &[Decimal]) -> Result<Self, TooWide> {
        let with = |places: fn(&Decimal) -> usize| {
            let most = decimals.iter().map(places).max().unwrap_or(0);
            let finest = decimals.iter().position(|it| places(it) == most).filter(|_| most > 0);
            let places = most.min(Decimal::MOST_PLACES);
            let cost =
                |(wide, decimal): (usize, &Decimal)| decimal.in_units(places).ok_or(TooWide { wide, finest });
            decimals
                .iter()
                .enumerate()
                .map(cost)
                .collect::<Result<_, _>>()
                .map(|costs| Self { costs, places })
        };
        with(|decimal| decimal.places).or_else(|_| with(Decimal::needed_places))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(texts: &str, rounding: usize) -> Result<(Vec<u64>, usize), TooWide> {
        let decimals = texts.split(' ').map(|text| text.parse::<Decimal>().unwrap().rounded(rounding));
        Units::new(&Vec::from_iter(decimals)).map(|units| (units.costs, units.places))
    }

    #[test]
    fn costs_are_exact_unless_they_are_rounded() {
        assert_eq!(units("2.50 0 1e2 .5", 99), Ok((vec![250, 0, 10_000, 50], 2)));
        assert_eq!(units("1.000000000000000000000 25E-1", 99), Ok((vec![10, 25], 1)));
        assert_eq!(units("0.30000000000000004 250", 99), Err(TooWide { wide: 1, finest: Some(0) }));
        assert_eq!(units("0.30000000000000004 250", 15), Ok((vec![3, 2500], 1)));
        assert_eq!(units("0.996 0.005 0.0049 1e-30", 2), Ok((vec![100, 1, 0, 0], 2)));
        assert_eq!(units("1e999999", 0), Err(TooWide { wide: 0, finest: None }));
        assert!(["", ".", "-1", "1e", "nan", "1.2.3"].iter().all(|text| text.parse::<Decimal>().is_err()));
    }
}
